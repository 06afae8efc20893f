//! `examples/init.vox`, and the sentences that need a whole machine, on a real kernel.

use super::qemu::{Machine, assert_shows, cached};
use crate::harness::{Folder, project};

/// The init on the disk, which reports on the machine that it was handed.
const REPORT: &str = r#"
Print "process {my process number} is {arguments's name} with {arguments's all}".
a buffer called contents.
For each path in ["/proc/mounts", "/proc/meminfo"],
    Open a file for reading called source at path,
    Read from source into contents,
    Print contents.
Shutdown."#;

#[track_caller]
fn boot_example(machine: &Machine, command_line: &str) -> String {
    machine.boot(&project("examples/init.vox"), command_line)
}

fn cached_megabytes(console: &str) -> usize {
    let (_, rest) = console.split_once("\nCached:").unwrap();
    rest.split_whitespace()
        .next()
        .unwrap()
        .parse::<usize>()
        .unwrap()
        / 1024
}

#[test]
fn the_example_takes_at_most_16_kb_and_runs_only_as_process_1() {
    let folder = Folder::new();
    let init = folder.build_file(&project("examples/init.vox"), &[]);
    let size = folder.read("main").len();
    assert!(size <= 15_900, "{size} bytes");
    assert_eq!(init.run().failure(), "init: this must be process 1\n");
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_boots_from_nvme_and_frees_the_old_root() {
    let mut machine = Machine::new("stock");
    machine
        .folder
        .write("packed/a/b/ballast", vec![1; 32 << 20]);
    machine.attach("nvme", "/sbin/init", REPORT);
    let console = boot_example(&machine, "root=/dev/nvme0n1 single");
    let expected = [
        "process 1 is /sbin/init with [\"single\"]",
        "/dev/nvme0n1 / ext4 ro,relatime 0 0",
        "proc /proc proc rw,nosuid,relatime 0 0",
        "sysfs /sys sysfs rw,nosuid,relatime 0 0",
        "reboot: Power down",
    ];
    assert_shows(&console, &expected);
    assert!(console.contains("devtmpfs /dev devtmpfs"), "{console}");
    assert!(cached_megabytes(&console) < 8, "{console}");

    // The same measure shows the ballast while it is there.
    let mount =
        "Create a directory called \"/proc\". Mount \"proc\" at \"/proc\" with type \"proc\".";
    assert!(cached_megabytes(&machine.boot_source(&[mount, REPORT].concat())) >= 32);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_boots_from_virtio_with_modules_and_every_setting() {
    let mut machine = Machine::new("stock");
    machine.archive = "initrd.xz";
    machine.pack_modules(&["virtio_pci", "virtio_blk"]);
    machine.attach("virtio-blk-pci", "/other", REPORT);
    let settings = "root=/dev/vda rootfstype=xfs,ext4 rootflags=noatime,nodev,commit=7 ro rw \
        init=/other -- root=/dev/no";
    let expected = [
        "process 1 is /other with [\"root=/dev/no\"]",
        "/dev/vda / ext4 rw,nodev,noatime,commit=7 0 0",
    ];
    assert_shows(&boot_example(&machine, settings), &expected);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_boots_with_a_compressed_module() {
    let mut machine = Machine::new("decompressing");
    machine.archive = "initrd.zst";
    machine.pack_modules(&["virtio_blk"]);
    machine.attach("virtio-blk-pci", "/sbin/init", REPORT);
    let console = boot_example(&machine, "root=/dev/vda");
    assert_shows(&console, &["/dev/vda / ext4 ro,relatime 0 0"]);
}

#[test]
#[ignore = "needs QEMU and .ci/debian-root"]
fn it_boots_debian_to_its_login() {
    let mut machine = Machine::debian();
    machine.archive = "initrd.gz";
    machine.pack_modules(&["virtio_pci", "virtio_blk"]);
    let image = cached("vox-debian/root.img", ".ci/debian-root");
    machine.attach_image(
        "virtio-blk-pci",
        &format!("{},snapshot=on", image.display()),
    );
    let command_line = "root=/dev/vda ro systemd.show_status=1 systemd.log_color=0";
    let console = machine.boot_until(&project("examples/init.vox"), command_line, "debian login:");
    assert!(console.contains("debian login:"), "{console}");
}

#[test]
#[ignore = "needs QEMU and .ci/kernels"]
fn it_says_that_the_device_is_missing_and_halts() {
    let console = boot_example(&Machine::new("stock"), "root=/dev/vda rootwait=1");
    let expected = [
        "init: /dev/vda did not appear in time",
        "reboot: System halted",
    ];
    assert_shows(&console, &expected);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_says_why_the_init_cannot_run_and_starts_a_shell_if_there_is_one() {
    let mut machine = Machine::new("stock");
    std::fs::create_dir_all(machine.folder.path("root/bin")).unwrap();
    machine.attach("nvme", "/bin/sh", "Print \"rescued\". Reboot.");
    let expected = [
        "init: cannot run /sbin/init: no such file or directory",
        "rescued",
        "reboot: Restarting system",
    ];
    assert_shows(&boot_example(&machine, "root=/dev/nvme0n1"), &expected);
}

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
