; Ends a signal handler, given the context that the kernel passed to it in rdi. It does not return.
signal_return:
    mov rsp, rdi
    mov eax, 15                 ; rt_sigreturn
    syscall
