; copy_bytes(to: rdi, from: rsi, count: rdx). The two ranges may overlap.
; Each size reads its first and its last piece before it writes either.
copy_bytes:
    cmp rdx, 16
    ja .long
    cmp edx, 4
    jb .under_four
    cmp edx, 8
    jb .under_eight
    mov rax, [rsi]
    mov rcx, [rsi+rdx-8]
    mov [rdi], rax
    mov [rdi+rdx-8], rcx
    ret
.under_eight:
    mov eax, [rsi]
    mov ecx, [rsi+rdx-4]
    mov [rdi], eax
    mov [rdi+rdx-4], ecx
    ret
.under_four:
    cmp edx, 1
    jb .done
    mov al, [rsi]
    je .one
    movzx ecx, word [rsi+rdx-2]
    mov [rdi+rdx-2], cx
.one:
    mov [rdi], al
.done:
    ret
.long:
    sub rdx, 16
    movups xmm0, [rsi]
    movups xmm1, [rsi+rdx]
    push 16                     ; rax walks by rcx, away from the bytes already overwritten
    pop rcx
    xor eax, eax
    cmp rdi, rsi
    jb .next
    neg rcx
    mov rax, rdx
.next:
    movups xmm2, [rsi+rax]
    movups [rdi+rax], xmm2
    add rax, rcx
    cmp rax, rdx
    jb .next
    movups [rdi], xmm0
    movups [rdi+rdx], xmm1
    ret
