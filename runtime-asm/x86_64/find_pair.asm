; find_pair(address: rdi, count: rsi, part: rdx, last: rcx) gives the least offset below count at
; which the bytes 0 and `last` on are those of `part`, or count.
; It reads nothing past address[count-1+last].
find_pair:
    movzx r8d, byte [rdx+rcx]
    movzx edx, byte [rdx]
    add rcx, rdi
    xor eax, eax
    lea r9, [rsi-16]            ; the last offset at which a whole block fits
    test r9, r9
    js .bytes
    movd xmm0, edx
    movd xmm1, r8d
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    punpcklbw xmm0, xmm0
    punpcklbw xmm1, xmm1
    punpcklbw xmm1, xmm1
    punpcklbw xmm1, xmm1
    punpcklbw xmm1, xmm1
.block:
    movups xmm2, [rdi+rax]
    movups xmm3, [rcx+rax]
    pcmpeqb xmm2, xmm0
    pcmpeqb xmm3, xmm1
    pand xmm2, xmm3
    pmovmskb edx, xmm2
    test edx, edx
    jne .found
    add rax, 16
    cmp rax, r9
    jbe .block
    cmp rax, rsi
    je .done
    mov rax, r9                 ; the last block overlaps the one before
    jmp .block
.found:
    bsf edx, edx
    add rax, rdx
.done:
    ret
.next:
    inc eax
.bytes:
    cmp eax, esi
    je .done
    cmp [rdi+rax], dl
    jne .next
    cmp [rcx+rax], r8b
    jne .next
    ret
