; find_byte(address: rdi, count: rsi, byte: rdx) gives the offset of the first match, or count.
; It reads aligned blocks of 16, each with a byte in the range, so it never enters another page.
find_byte:
    test rsi, rsi
    je .absent
    movd xmm0, edx
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    mov eax, edi
    and eax, 15
    mov ecx, eax
    neg rax                     ; the offset of the first block
    or edx, -1
    shl edx, cl                 ; which of its bytes are in the range
.next:
    movups xmm1, [rdi+rax]
    pcmpeqb xmm1, xmm0
    pmovmskb ecx, xmm1
    and ecx, edx
    jne .found
    or edx, -1
    add rax, 16
    cmp rax, rsi
    jb .next
.absent:
    mov rax, rsi
    ret
.found:
    bsf ecx, ecx
    add rax, rcx
    cmp rax, rsi
    jae .absent
    ret
