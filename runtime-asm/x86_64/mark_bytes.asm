; mark_bytes(address: rdi, count: rsi, least: rdx, span: rcx) gives a bit for each of 1 to 48 bytes,
; set if the byte is from `least` to `least + span`. Those two hold the same in all eight bytes.
; It reads aligned blocks of 16, each with a byte in the range, so it never enters another page.
mark_bytes:
    movq xmm0, rdx
    movq xmm1, rcx
    punpcklqdq xmm0, xmm0
    punpcklqdq xmm1, xmm1
    pxor xmm3, xmm3
    lea rdx, [rdi+rsi+15]
    and rdx, -16
    xor eax, eax
.next:
    sub rdx, 16
    movups xmm2, [rdx]
    psubb xmm2, xmm0
    psubusb xmm2, xmm1
    pcmpeqb xmm2, xmm3
    pmovmskb ecx, xmm2
    shl rax, 16
    or rax, rcx
    cmp rdx, rdi
    ja .next
    mov ecx, edi
    and ecx, 15
    shr rax, cl                 ; drops the bytes before the range
    mov ecx, esi
    mov edx, 1
    shl rdx, cl
    dec rdx
    and rax, rdx                ; and those after it
    ret
