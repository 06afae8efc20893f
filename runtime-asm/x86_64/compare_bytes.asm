; compare_bytes(left: rdi, right: rsi, count: rdx) gives a negative number, 0 or a positive number.
; Whole words are skipped while they agree; single bytes decide.
compare_bytes:
    cmp rdx, 8
    jb .bytes
    mov rax, [rdi]
    xor rax, [rsi]
    jne .differ
    add rdi, 8
    add rsi, 8
    sub rdx, 8
    jmp compare_bytes
.differ:
    bsf rax, rax
    shr eax, 3                  ; the first byte that differs
    add rdi, rax
    add rsi, rax
.bytes:
    xor eax, eax
.next:
    dec rdx
    js .done
    movzx eax, byte [rdi]
    movzx ecx, byte [rsi]
    inc rdi
    inc rsi
    sub rax, rcx
    je .next
.done:
    ret
