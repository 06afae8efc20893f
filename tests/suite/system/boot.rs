//! The sentences that need a whole machine, on a real kernel.

use super::init::boot_example;
use super::qemu::{Machine, assert_shows};

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn a_root_on_a_disk_is_never_freed_and_stopping_syncs_it() {
    let second_switch = r#"
Open a file for writing called note at "/note".
Write "synced" to note.
Create a directory called "/next".
Mount "next" at "/next" with type "tmpfs".
Switch root to "/next".
On error print the error's reason.
Set left to the entries of "/".
Print "now in {left}".
Halt."#;
    let mut machine = Machine::new("stock");
    machine.attach("nvme", "/sbin/init", second_switch);
    assert_shows(
        &boot_example(&machine, "root=/dev/nvme0n1 rw"),
        &["now in []"],
    );
    let read_back = r#"
Create a directory called "/proc".
Mount "proc" at "/proc" with type "proc".
Mount "dev" at "/dev" with type "devtmpfs".
While "/dev/nvme0n1" is not available, wait 10 milliseconds.
Mount "/dev/nvme0n1" at "/dev" with type "auto".
Open a file for reading called note at "/dev/note".
a buffer called contents.
Read from note into contents.
Set found to the kind of "/dev/sbin/init".
Print "{contents}, and init is a {found}".
Shutdown."#;
    assert_shows(
        &machine.boot_source(read_back),
        &["synced, and init is a file"],
    );
}

#[test]
#[ignore = "needs QEMU and .ci/kernels"]
fn root_loads_modules_takes_a_terminal_and_gives_up_its_privilege() {
    let source = r#"
a buffer called contents.
To report with a text called path.
    Open a file for reading called source at path.
    Read from source into contents.
    Print "{path} holds {contents}".

For each type in ["proc", "sysfs", "devtmpfs"],
    Create a directory called "/{type}",
    Mount type at "/{type}" with type type.
Load the kernel module "/modules/loop.ko" with options "max_loop=3".
report of "/sysfs/module/loop/parameters/max_loop".
Load the kernel module "/modules/loop.ko".
On error print "again: {the error's reason}".
a text called disk is "/devtmpfs/loop0".
Mount disk at "/modules" with type "auto".
On error print "cannot mount an empty {the kind of disk}: {the error's reason}".

Change the owner of "/init" to 7.
Change the group of "/init" to 8.
Print [the owner of "/init", the group of "/init"].

If fork the process is 0 then,
    Open a file for writing called own at "/devtmpfs/tty",
    On error print "no terminal yet".
    Open a file for reading and writing called terminal at "/devtmpfs/ttyS0",
    Start a new session with the terminal terminal,
    Open a file for writing called own at "/devtmpfs/tty",
    Write "through the terminal\n" to own,
    If fork the process is 0 then,
        Start a new process group,
        Take the foreground of terminal,
        On error exit.
        Print "in the foreground",
        Exit.
    reap any child,
    Change group to 1001,
    Change user to 1000,
    report of "/proc/self/status",
    Change user to 0,
    On error print "no way back".
    Halt,
    On error print "cannot halt: {the error's reason}".
    Wait 1 second,
    Exit.
reap any child.
Shutdown."#;
    let mut machine = Machine::new("stock");
    machine.pack_modules(&["loop"]);
    let expected = [
        "max_loop holds 3",
        "again: file exists",
        "cannot mount an empty block device: input/output error",
        "[7, 8]",
        "no terminal yet",
        "through the terminal",
        "in the foreground",
        "Uid:\t1000\t1000\t1000\t1000",
        "Gid:\t1001\t1001\t1001\t1001",
        "no way back",
        "cannot halt: operation not permitted",
    ];
    assert_shows(&machine.boot_source(source), &expected);
}
