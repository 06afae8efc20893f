; fill_bytes(to: rdi, byte: rsi, count: rdx)
fill_bytes:
    mov eax, esi
    mov rcx, rdx
    rep stosb
    ret
