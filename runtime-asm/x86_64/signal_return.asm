; Where a signal handler returns to.
signal_return:
    mov eax, 15                 ; rt_sigreturn
    syscall
