sample:
    mov eax, 60
    syscall
.again:
    lea r9, [rsi+rdi*8-16]
    movzx edx, byte [rdx]
    add qword [rsp+0x80], -129
    rep movsb
    jne .again
    call sample
    ret
