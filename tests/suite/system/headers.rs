//! On every machine, the flags and records of `src/runtime/sys/` are those of its kernel's headers.

use vox::abi::Machine;

use super::kernel::{renamed, runtime_constants};
use crate::harness::Folder;

const KERNEL_HEADERS: &str = "linux/types.h linux/errno.h linux/eventpoll.h linux/fcntl.h linux/fs.h linux/futex.h \
    linux/in.h linux/in6.h linux/limits.h linux/loop.h linux/magic.h linux/memfd.h linux/mman.h \
    linux/module.h linux/mount.h linux/netlink.h linux/openat2.h linux/poll.h linux/prctl.h \
    linux/random.h linux/reboot.h linux/resource.h linux/sched.h linux/sockios.h linux/stat.h \
    linux/tcp.h linux/time.h linux/un.h linux/utsname.h linux/wait.h asm/signal.h asm/socket.h \
    asm/statfs.h asm/termios.h";

/// The starts of the names that the kernel leaves to the C library's headers, or that need those.
const LEFT_TO_LIBC: [&str; 10] = [
    "AF_", "F_OK", "IFNAMSIZ", "ifreq", "MNT_", "MSG_", "SHUT_", "SOCK_", "UMOUNT_", "UTIME_",
];
const LIBC_HEADERS: &str = "linux/if.h sys/mount.h sys/socket.h sys/stat.h unistd.h";

/// No header has these.
const UNDEFINED: [&str; 3] = ["MAX_ERRNO", "ST_NOSYMFOLLOW", "_NSIG"];

/// Records that the headers keep to the kernel, or declare in a form that it no longer uses.
const UNDECLARED: [&str; 4] = ["sigaction", "sigset", "linux_dirent64", "sigaltstack"];

/// What C calls a constant, if the headers have it.
fn in_c(name: &str) -> Option<String> {
    let record = |name| match name {
        "timespec" => Some("struct __kernel_timespec".to_owned()),
        "statfs" => Some("struct statfs64".to_owned()),
        "siginfo" | "ucontext" => None,
        _ => (!UNDECLARED.contains(&name)).then(|| format!("struct {name}")),
    };
    match (name.strip_prefix("sizeof "), name.split_once('.')) {
        (Some(name), _) => Some(format!("sizeof({})", record(name)?)),
        (_, Some((name, field))) => Some(format!("offsetof({}, {field})", record(name)?)),
        _ if name.starts_with(char::is_uppercase) => Some(name.into()),
        // This is 0 where it is not needed.
        _ if name == "restorer flag" => None,
        _ => {
            let (_, _, spelled) = renamed().into_iter().find(|row| row.0 == name)?;
            (!spelled.contains(char::is_lowercase)).then(|| spelled.into())
        }
    }
}

#[track_caller]
fn compiles(machine: Machine, source: String) {
    let folder = Folder::new();
    folder.write("claims.c", format!("#include <stddef.h>\n{source}"));
    let gcc = folder.tool(&format!("{}-gcc", machine.triple()));
    gcc.args(["-fsyntax-only", "claims.c"]).run().success();
}

fn claim(spelled: &str, value: i64) -> String {
    format!("_Static_assert(({spelled}) == {value}, \"{spelled} is not {value}\");\n")
}

#[test]
#[ignore = "needs a cross gcc and the kernel's headers for each machine"]
fn flags_and_records_are_the_kernels_on_every_machine() {
    for machine in Machine::LINUX {
        let [mut kernel, mut libc] = [KERNEL_HEADERS, LIBC_HEADERS].map(|headers| {
            String::from_iter(headers.split(' ').map(|it| format!("#include <{it}>\n")))
        });
        for (name, value) in runtime_constants(machine) {
            if let Some(spelled) = in_c(&name).filter(|it| !UNDEFINED.contains(&it.as_str())) {
                let starts_a_word = |start| spelled.split(' ').any(|word| word.starts_with(start));
                let is_libc = LEFT_TO_LIBC.into_iter().any(starts_a_word);
                let source = if is_libc { &mut libc } else { &mut kernel };
                *source += &claim(&spelled, value);
            }
        }
        compiles(machine, kernel);
        compiles(machine, libc);
    }
}

/// The C library hands a handler the kernel's own records.
#[test]
#[ignore = "needs a cross gcc and C library for each machine"]
fn the_records_of_signals_are_the_kernels_on_every_machine() {
    for machine in Machine::LINUX {
        let stack_pointer = match machine {
            Machine::X86_64 => "gregs[REG_RSP]",
            Machine::Aarch64 => "sp",
            Machine::Riscv64 => "__gregs[REG_SP]",
            Machine::Arm => "arm_sp",
            Machine::Wasm32 => unreachable!("it has no Linux"),
        };
        let stack_pointer = format!("offsetof(ucontext_t, uc_mcontext.{stack_pointer})");
        let ours = runtime_constants(machine);
        let claims = [
            ("ucontext.sp", &*stack_pointer),
            ("siginfo.si_addr", "offsetof(siginfo_t, si_addr)"),
            ("sizeof sigaltstack", "sizeof(stack_t)"),
            ("sigaltstack.ss_flags", "offsetof(stack_t, ss_flags)"),
            ("sigaltstack.ss_size", "offsetof(stack_t, ss_size)"),
            ("pointer size", "sizeof(void *)"),
        ];
        let claims = claims.map(|(name, spelled)| claim(spelled, ours[name]));
        let head = "#define _GNU_SOURCE\n#include <signal.h>\n#include <ucontext.h>\n";
        compiles(machine, head.to_owned() + &claims.concat());

        // The handler and the flags, a restorer on machines that have them, and the mask.
        let mask = "sizeof(long) * (2 + RESTORERS)";
        let head = "#include <asm/signal.h>\n#ifdef SA_RESTORER\n#define RESTORERS 1\n\
                    #else\n#define RESTORERS 0\n#endif\n";
        let claims = [
            claim("sizeof(long)", ours["sigaction.sa_flags"]),
            claim(mask, ours["sigaction.sa_mask"]),
            claim(mask, ours["sizeof sigaction"] - ours["sizeof sigset"]),
        ];
        compiles(machine, head.to_owned() + &claims.concat());
    }
}
