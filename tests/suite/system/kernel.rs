//! `src/runtime/sys/` says what the kernel's headers say, and no other part knows a kernel.

use std::collections::BTreeMap;
use std::fs;
use std::mem::offset_of;
use std::path::Path;

use linux_raw_sys::errno::*;
use linux_raw_sys::general::*;
use linux_raw_sys::ioctl::{SIOCGIFINDEX, TIOCSCTTY, TIOCSPGRP};
use linux_raw_sys::ioctl::{TCGETS, TCSETS, TIOCGPGRP, TIOCGWINSZ, TIOCSWINSZ};
use linux_raw_sys::loop_device::{LO_FLAGS_READ_ONLY, loop_config, loop_info64};
use linux_raw_sys::loop_device::{LOOP_CLR_FD, LOOP_CONFIGURE, LOOP_CTL_GET_FREE};
use linux_raw_sys::net::*;
use linux_raw_sys::netlink::{NLM_F_ACK, NLM_F_REQUEST, NLMSG_DONE, NLMSG_ERROR, nlmsghdr};
use linux_raw_sys::prctl::{PR_SET_CHILD_SUBREAPER, PR_SET_PDEATHSIG};
use linux_raw_sys::signal_macros::{SIG_DFL, sig_ign};
use linux_raw_sys::system::new_utsname;
use vox::abi::Machine;
use vox::runtime::interface;

use crate::harness::{project, sources_in};

type Constants = BTreeMap<String, i64>;

/// Constants that the runtime calls as the kernel does.
macro_rules! spelled_alike {
    ($($name:ident)*) => { [$((stringify!($name), $name as i64)),*] };
}

macro_rules! named {
    ($($name:literal = $value:expr,)*) => { vec![$(($name, $value as i64, stringify!($value))),*] };
}

/// `'statx.stx_mode'` is the offset of that field.
macro_rules! offsets {
    ($($record:ident: $($field:ident)*;)*) => {
        [$($((
            concat!(stringify!($record), ".", stringify!($field)),
            offset_of!($record, $field) as i64,
        )),*),*]
    };
}

fn kernel_constants() -> Constants {
    let flags = spelled_alike! {
        IFNAMSIZ SIOCGIFINDEX O_NOCTTY O_NONBLOCK O_CLOEXEC O_PATH F_SETFD F_DUPFD_CLOEXEC
        SEEK_SET SEEK_CUR RESOLVE_NO_MAGICLINKS RESOLVE_BENEATH ENONET EPROTO ENOPROTOOPT
        ENETDOWN ENETUNREACH ECONNABORTED EHOSTDOWN EHOSTUNREACH CLONE_THREAD TIOCSCTTY
        TIOCSPGRP LINUX_REBOOT_MAGIC1 LINUX_REBOOT_MAGIC2 PROT_NONE MAP_FIXED GRND_INSECURE
        PROT_READ PROT_WRITE MAP_PRIVATE MADV_NOHUGEPAGE FUTEX_WAIT FUTEX_WAIT_PRIVATE FUTEX_WAKE_PRIVATE
        CLONE_VM CLONE_FS CLONE_FILES CLONE_SIGHAND CLONE_SYSVSEM CLONE_CHILD_CLEARTID
        MAP_ANONYMOUS MREMAP_MAYMOVE MADV_HUGEPAGE MS_RDONLY MS_NOSUID MS_NODEV MS_NOEXEC
        MS_REMOUNT MS_NOSYMFOLLOW MS_NOATIME MS_NODIRATIME MS_BIND MS_MOVE MS_REC MS_SILENT
        MS_UNBINDABLE MS_PRIVATE MS_SLAVE MS_SHARED MS_RELATIME MS_STRICTATIME MNT_DETACH
        UMOUNT_NOFOLLOW AT_RECURSIVE RAMFS_MAGIC TMPFS_MAGIC AT_FDCWD AT_REMOVEDIR F_OK
        EPOLL_CTL_ADD EPOLL_CTL_DEL EPOLL_CTL_MOD WNOHANG PR_SET_CHILD_SUBREAPER SA_SIGINFO
        SA_ONSTACK SOCK_STREAM SOCK_DGRAM SOL_SOCKET SO_REUSEADDR SO_TYPE TCP_NODELAY SHUT_WR
        MSG_PEEK MSG_TRUNC MSG_DONTWAIT MSG_NOSIGNAL AT_SYMLINK_NOFOLLOW AT_NO_AUTOMOUNT
        AT_SYMLINK_FOLLOW UTIME_OMIT LOCK_SH LOCK_EX LOCK_NB LOCK_UN ENODATA XATTR_SIZE_MAX
        __O_TMPFILE O_WRONLY MFD_CLOEXEC
        AT_EMPTY_PATH STATX_BASIC_STATS STATX_MNT_ID O_DIRECTORY O_NOFOLLOW
        F_GETFD F_SETFL EALREADY EINPROGRESS WUNTRACED MADV_NORMAL TCGETS TCSETS TIOCGPGRP
        TIOCGWINSZ TIOCSWINSZ ECHO LOOP_CLR_FD LOOP_CONFIGURE LOOP_CTL_GET_FREE AF_NETLINK
        NLM_F_REQUEST NLM_F_ACK NLMSG_ERROR NLMSG_DONE
        CLONE_PARENT PR_SET_PDEATHSIG PROT_EXEC FD_CLOEXEC
    };
    let fields = offsets! {
        epoll_event: data;
        ifreq: ifr_ifru;
        linux_dirent64: d_reclen d_name;
        loop_config: info;
        loop_info64: lo_flags;
        new_utsname: nodename;
        nlmsghdr: nlmsg_type nlmsg_flags;
        open_how: mode resolve;
        pollfd: events revents;
        sigaltstack: ss_flags ss_size;
        sockaddr_in: sin_port sin_addr;
        sockaddr_in6: sin6_addr sin6_scope_id;
        sockaddr_un: sun_path;
        rlimit64: rlim_max;
        termios: c_lflag;
        winsize: ws_col;
        statfs: f_flags;
        statx: stx_nlink stx_uid stx_gid stx_mode stx_ino stx_size stx_blocks stx_atime stx_mtime
            stx_ctime stx_rdev_major stx_rdev_minor stx_dev_major stx_mnt_id;
    };
    let others = Vec::from_iter(renamed().into_iter().map(|(name, value, _)| (name, value)));
    let all = [&flags[..], &fields, &others].concat();
    all.into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// The rest, each with its value and with how the kernel spells it.
pub fn renamed() -> Vec<(&'static str, i64, &'static str)> {
    named! {
        "IPPROTO_TCP" = IPPROTO_TCP,
        "signals of one thread" = [SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGPIPE, SIGTTIN, SIGTTOU, SIGXFSZ, SIGSYS]
            .map(|signal| 1 << (signal - 1)).into_iter().sum::<u32>(),
        "SOCK_NONBLOCK" = O_NONBLOCK,
        "SOCK_CLOEXEC" = O_CLOEXEC,
        "sigaction.sa_flags" = offset_of!(kernel_sigaction, sa_flags),
        "sigaction.sa_mask" = offset_of!(kernel_sigaction, sa_mask),
        "siginfo.si_addr" = offset_of!(siginfo__bindgen_ty_1__bindgen_ty_1, _sifields),
        "timespec.tv_nsec" = offset_of!(__kernel_timespec, tv_nsec),
        "sizeof epoll_event" = size_of::<epoll_event>(),
        "sizeof mount_attr" = size_of::<mount_attr>(),
        "LO_FLAGS_READ_ONLY" = LO_FLAGS_READ_ONLY,
        "sizeof loop_config" = size_of::<loop_config>(),
        "sizeof new_utsname" = size_of::<new_utsname>(),
        "sizeof nlmsghdr" = size_of::<nlmsghdr>(),
        "sizeof rlimit64" = size_of::<rlimit64>(),
        "sizeof termios" = size_of::<termios>(),
        "sizeof winsize" = size_of::<winsize>(),
        "sizeof open_how" = size_of::<open_how>(),
        "sizeof pollfd" = size_of::<pollfd>(),
        "sizeof sigaction" = size_of::<kernel_sigaction>(),
        "sizeof sigaltstack" = size_of::<sigaltstack>(),
        "sizeof sigset" = size_of::<kernel_sigset_t>(),
        "sizeof statfs" = size_of::<statfs>(),
        "sizeof statx" = size_of::<statx>(),
        "sizeof timespec" = size_of::<__kernel_timespec>(),
        "restorer flag" = SA_RESTORER,
        "pointer size" = size_of::<usize>(),

        "was interrupted" = -i64::from(EINTR),
        "would block" = -i64::from(EAGAIN),
        "not permitted" = EPERM,
        "busy" = EBUSY,
        "timed out" = ETIMEDOUT,
        "room in a ready pipe" = PIPE_BUF,
        "no such file" = ENOENT,
        "no such process" = ESRCH,
        "bad descriptor" = EBADF,
        "no children" = ECHILD,
        "no memory" = ENOMEM,
        "access denied" = EACCES,
        "already there" = EEXIST,
        "no such device" = ENODEV,
        "not a directory" = ENOTDIR,
        "is a directory" = EISDIR,
        "invalid argument" = EINVAL,
        "name too long" = ENAMETOOLONG,
        "directory not empty" = ENOTEMPTY,
        "not a socket" = ENOTSOCK,
        "not supported" = EOPNOTSUPP,

        "to read" = O_RDONLY,
        "to replace" = O_WRONLY | O_TRUNC,
        "to append" = O_WRONLY | O_APPEND,
        "to update" = O_RDWR,
        "or to create" = O_CREAT,
        "only to create" = O_EXCL,
        "to update in place" = O_WRONLY | O_NONBLOCK,
        "to make anew" = O_RDWR | O_CREAT | O_EXCL,
        "working directory" = AT_FDCWD,
        "room for a status" = size_of::<statx>(),
        "longest path" = PATH_MAX,
        "kind mask" = S_IFMT,
        "pipe kind" = S_IFIFO,
        "character device kind" = S_IFCHR,
        "directory kind" = S_IFDIR,
        "block device kind" = S_IFBLK,
        "regular kind" = S_IFREG,
        "link kind" = S_IFLNK,
        "socket kind" = S_IFSOCK,
        "ready to read" = POLLIN & EPOLLIN,
        "ready to write" = POLLOUT & EPOLLOUT,

        "unix family" = AF_UNIX,
        "ipv4 family" = AF_INET,
        "ipv6 family" = AF_INET6,
        "address room" = size_of::<__kernel_sockaddr_storage>(),
        "ipv4 record size" = size_of::<sockaddr_in>(),
        "ipv6 record size" = size_of::<sockaddr_in6>(),
        "longest socket path" = UNIX_PATH_MAX,

        "wall clock" = CLOCK_REALTIME,
        "steady clock" = CLOCK_MONOTONIC,
        "interrupt signal" = SIGINT,
        "kill signal" = SIGKILL,
        "fault signal" = SIGSEGV,
        "child signal" = SIGCHLD,
        "stop signal" = SIGSTOP,
        "background output signal" = SIGTTOU,
        "highest signal" = _NSIG,
        "add to mask" = SIG_BLOCK,
        "take from mask" = SIG_UNBLOCK,
        "replace mask" = SIG_SETMASK,
        "default action" = SIG_DFL.map_or(0, |handler| handler as usize),
        "ignoring action" = sig_ign().map_or(0, |handler| handler as usize),
        "by powering off" = LINUX_REBOOT_CMD_POWER_OFF,
        "by restarting" = LINUX_REBOOT_CMD_RESTART,
        "by halting" = LINUX_REBOOT_CMD_HALT,
    }
}

/// The runtime's own choices, and what linux-raw-sys has no header for. Its `ifreq` is too large.
const UNLISTED: [&str; 12] = [
    "room for processors",
    "mode of a new file",
    "largest mapping",
    "longest queue",
    "most events",
    "room for events",
    "mount data room",
    "MAX_ERRNO",
    "MODULE_INIT_COMPRESSED_FILE",
    "ST_NOSYMFOLLOW",
    "sizeof ifreq",
    "ucontext.sp",
];

fn text_of(folder: &Path) -> String {
    let read = |path| fs::read_to_string(path).unwrap();
    sources_in(folder).into_iter().map(read).collect()
}

/// Those that `sys/` defines, but for the numbers of calls.
pub fn runtime_constants(machine: Machine) -> Constants {
    let folders = ["src/runtime/sys", "src/runtime/sys/linux"];
    let (text, interface) = (
        folders.map(|it| text_of(&project(it))).concat(),
        interface(),
    );
    let constant = |line: &str| {
        let (name, _) = line
            .strip_prefix("a number called '")?
            .split_once("' is ")?;
        let value = match interface.machine_constant(name) {
            Some(constant) => Some(constant.values[machine as usize]).filter(|&it| it != -1)?,
            None => interface.constant(name)?.value,
        };
        (!name.starts_with("sys ")).then(|| (name.to_owned(), value))
    };
    text.lines().filter_map(constant).collect()
}

#[test]
fn every_constant_is_the_kernels() {
    let (mut ours, theirs) = (runtime_constants(Machine::HOST), kernel_constants());
    assert!(ours["most events"] * 16 <= ours["room for events"]);
    ours.retain(|name, _| !UNLISTED.contains(&name.as_str()) && !name.ends_with(" fact"));
    for name in ours.keys().chain(theirs.keys()) {
        assert_eq!(ours.get(name), theirs.get(name), "'{name}'");
    }
}

#[test]
fn records_that_are_read_as_one_agree() {
    assert_eq!(
        offset_of!(sockaddr_in, sin_port),
        offset_of!(sockaddr_in6, sin6_port)
    );
    assert_eq!(
        offset_of!(statx, stx_dev_minor),
        offset_of!(statx, stx_dev_major) + 4
    );
    assert_eq!(
        [MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC],
        [
            MOUNT_ATTR_RDONLY,
            MOUNT_ATTR_NOSUID,
            MOUNT_ATTR_NODEV,
            MOUNT_ATTR_NOEXEC
        ]
    );
}

#[test]
fn only_sys_calls_the_kernel_or_names_its_flags_and_records() {
    let is_private = |name: &String| {
        let is_flag = name.starts_with(char::is_uppercase);
        is_flag || name.contains('.') || name.starts_with("sizeof ")
    };
    let mut private: Vec<_> = runtime_constants(Machine::HOST)
        .into_keys()
        .filter(is_private)
        .collect();
    private.extend(["", "quiet ", "restarted "].map(|manner| format!("{manner}system call")));
    for entry in fs::read_dir(project("src/runtime")).unwrap() {
        let folder = entry.unwrap().path();
        if folder.is_dir() && !folder.ends_with("sys") {
            let text = text_of(&folder);
            assert!(!text.contains("'sys "), "in {}", folder.display());
            let used = private
                .iter()
                .find(|name| text.contains(&format!("'{name}'")));
            assert_eq!(used, None, "in {}", folder.display());
        }
    }
}
