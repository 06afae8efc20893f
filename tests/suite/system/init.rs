//! `examples/init.vox`, on real kernels. A boot is slow, so each shows many things.

use vox::abi::Machine as Target;

use super::qemu::{Machine, assert_shows, cached};
use crate::harness::{Folder, project};

/// The init on the disk, which reports on the machine that it was handed.
const REPORT: &str = r#"
Print "process {my process number} is {arguments's name} with {arguments's all}".
Print the contents of "/proc/mounts".
Print the contents of "/proc/meminfo".
For each line in the file "/proc/modules", print "loaded {element 1 of {line split into words}}".
Shutdown."#;

const VIRTIO: &[&str] = &["virtio_pci", "virtio_blk"];

#[track_caller]
pub fn boot_example(machine: &Machine, command_line: &str) -> String {
    machine.boot(&project("examples/init.vox"), command_line)
}

#[track_caller]
fn assert_lacks(console: &str, texts: &[&str]) {
    for text in texts {
        assert!(!console.contains(text), "{text:?} in\n{console}");
    }
}

fn cached_megabytes(console: &str) -> usize {
    let (_, rest) = console.split_once("\nCached:").unwrap();
    let kilobytes = rest.split_whitespace().next().unwrap();
    kilobytes.parse::<usize>().unwrap() / 1024
}

#[test]
fn it_is_under_40_kb_and_runs_only_as_process_1() {
    let folder = Folder::new();
    let size_for = |target: Target| {
        let flags = ["--deny-warnings", "--target", target.name()];
        drop(folder.build_file(&project("examples/init.vox"), &flags));
        folder.read("main").len()
    };
    let size = size_for(Target::X86_64);
    assert!(size < 40_000, "{size} bytes");
    for target in Target::LINUX {
        assert!(size_for(target) <= size * 3 / 2, "{target:?}");
    }
    let init = folder.build_file(&project("examples/init.vox"), &[]);
    assert_eq!(init.run().failure(), "init: this must be process 1\n");
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_boots_from_nvme_by_number_and_frees_the_old_root() {
    let mut machine = Machine::new("stock");
    (machine.folder).write("packed/a/b/ballast", vec![1; 32 << 20]);
    machine.compile(&REPORT.replace("Shutdown.", ""), "packed/hooks/report");
    machine.attach("nvme", "/sbin/init", REPORT);
    let console = boot_example(&machine, "root=259:0 rw ro note=\"not rw please\" single");
    let (before, after) = console.split_once("process 1 is").unwrap();
    let expected = [
        " /sbin/init with [\"single\"]",
        "/dev/nvme0n1 / ext4 ro,relatime 0 0",
        "proc /proc proc rw,nosuid,nodev,noexec,relatime 0 0",
        "sysfs /sys sysfs rw,nosuid,nodev,noexec,relatime 0 0",
        "reboot: Power down",
    ];
    assert_shows(after, &expected);
    assert!(
        after.contains("devtmpfs /dev devtmpfs") && after.contains("tmpfs /run tmpfs"),
        "{after}"
    );
    assert!(
        cached_megabytes(before) >= 32 && cached_megabytes(after) < 8,
        "{console}"
    );
    assert_lacks(&console, &["init: "]);
}

/// Leaves `gpt.img` with an xfs root as its third partition, and three more disks.
const DISKS: &str = r#"
place() { dd if=part.img of=$1 bs=1M seek=$2 conv=notrunc,sparse status=none; rm part.img; }
ext4() { truncate -s 2M part.img; mkfs.ext4 -q -O ^has_journal "$@" part.img; }

truncate -s 310M gpt.img; mkfs.ext4 -q -O ^has_journal -L stale gpt.img 1M
sfdisk -q --wipe never gpt.img <<END
label: gpt
start=1MiB, size=2MiB, uuid=0A1B2C3D-0000-4000-8000-0000000000A1, name="système 1"
start=3MiB, size=2MiB
start=5MiB, size=300MiB
END
cat > proto <<END
-
0 0
d--755 0 0
dev d--755 0 0
$
proc d--755 0 0
$
real ---755 0 0 root/real
other l--777 0 0 /real
$
END
truncate -s 300M part.img; mkfs.xfs -q -p proto -L big part.img; place gpt.img 5

truncate -s 16M mbr.img
printf 'label-id: 0xabcdef01\n1MiB,2MiB\n3MiB,,E\n4MiB,2MiB\n' | sfdisk -q mbr.img
ext4 -L logical -U 0a1b2c3d-0000-4000-8000-0000000000b2; place mbr.img 4

truncate -s 8M wide.img
printf 'g\nn\n1\n\n\nx\nn\nwide\nr\nw\n' | fdisk -b 4096 wide.img > /dev/null

ext4 -L member; mv part.img member.img
printf '\374\116\053\251' | dd of=member.img bs=4096 seek=510 conv=notrunc status=none"#;

const LOOK_UP: &str = r#"
see 'block devices'.
For each name in [
        "PARTLABEL=système 1", "PARTLABEL=wide", "PARTUUID=ABCDEF01-05", "PARTUUID=abcdef01-05/PARTNROFF=-4",
        "PARTUUID=abcdef01-05/PARTNROFF=1", "/dev/disk/by-uuid/0A1B2C3D-0000-4000-8000-0000000000B2", "LABEL=big",
        "LABEL=Big", "LABEL=stale", "LABEL=member"],
    Print "{name} is [{'find block device' of name}]".
Print "depth {the contents of \"/sys/module/virtio_blk/parameters/queue_depth\"}".
Exit 3."#;

#[test]
#[ignore = "needs QEMU, fdisk, mkfs.xfs and .ci/kernels"]
fn it_boots_from_a_partition_with_modules_hooks_and_every_setting() {
    let mut machine = Machine::new("stock");
    machine.archive = "initrd.xz";
    machine.pack_modules(&["virtio_pci", "virtio_blk", "xfs", "loop", "fuse"]);
    machine.compile(REPORT, "root/real");
    machine.compile(LOOK_UP, "packed/hooks/b");
    machine.compile("Print \"first\".", "packed/hooks/a");
    machine.compile(
        "Print the kind of \"/sysroot/real\".",
        "packed/late-hooks/c",
    );
    machine.prepare(DISKS);
    machine.attach_image("virtio-blk-pci", "gpt.img");
    machine.attach_image("virtio-blk-pci", "mbr.img");
    machine.attach_image(
        "virtio-blk-pci,logical_block_size=4096,physical_block_size=4096",
        "wide.img",
    );
    machine.attach_image("virtio-blk-pci", "member.img");
    let settings = "root=/dev/no root=PARTUUID=0A1B2C3D-0000-4000-8000-0000000000A1/PARTNROFF=2 \
        \"rootflags=noatime,nodev,logbufs=4\" ro rw init=/other virtio-blk.queue_depth=\"17\" \
        modules-load=loop rootdelay=1 -- root=/dev/no";
    let console = boot_example(&machine, settings);
    let expected = [
        "first\nPARTLABEL=système 1 is [/dev/vda1]",
        "PARTLABEL=wide is [/dev/vdc1]",
        "PARTUUID=ABCDEF01-05 is [/dev/vdb5]",
        "PARTNROFF=-4 is [/dev/vdb1]",
        "PARTNROFF=1 is []",
        "0000000000B2 is [/dev/vdb5]",
        "LABEL=big is [/dev/vda3]",
        "LABEL=Big is []",
        "LABEL=stale is []",
        "LABEL=member is []",
        "depth 17",
        "init: /hooks/b: the command's exit status is not 0\nfile",
        "process 1 is /other with [\"root=/dev/no\"]",
        "/dev/vda3 / xfs rw,nodev,noatime,attr2,inode64,logbufs=4,logbsize=32k,noquota 0 0",
        "loaded loop",
    ];
    assert_shows(&console, &expected);
    assert_lacks(&console, &["loaded fuse", "cannot"]);
}

#[test]
#[ignore = "needs QEMU, mkfs.btrfs and .ci/kernels"]
fn it_waits_for_a_late_disk_whose_module_the_kernel_unpacks() {
    // The disk comes once the init has written something, which is that it is waiting.
    let late = r#"
Print "hooked".
If fork the process is 0 then,
    While the contents of "/proc/1/task/1/io" contains "wchar: 0\n", wait 100 milliseconds.
    Load the kernel module "/modules/virtio_blk.ko.xz"."#;
    let mut machine = Machine::new("decompressing");
    machine.archive = "initrd.zst";
    machine.pack_modules(&["btrfs"]);
    machine.compile(late, "packed/hooks/late");
    machine.install("/sbin/init", REPORT);
    let modules = cached("vox-kernels/decompressing/lib", ".ci/kernels");
    machine.prepare(&format!(
        "mkdir packed/modules; find {}/ -name virtio_blk.ko.xz -exec cp {{}} packed/modules ';'
        truncate -s 128M root.img; mkfs.btrfs -q -L 'my root' -r root root.img",
        modules.display()
    ));
    machine.attach_image("virtio-blk-pci", "root.img");
    let settings = "root=\"LABEL=my root\" rootwait=1 rootwait modprobe.blacklist=virtio-blk";
    let console = boot_example(&machine, settings);
    assert_shows(&console, &["hooked\ninit: waiting for LABEL=my root"]);
    assert!(console.contains("/dev/vda / btrfs ro,"), "{console}");
}

#[test]
#[ignore = "needs QEMU, mkfs.vfat, mtools and .ci/kernels"]
fn it_loads_what_the_kernel_asks_for_and_mounts_a_protected_disk_read_only() {
    let mut machine = Machine::new("stock");
    machine.archive = "initrd.gz";
    machine.pack_modules(&[VIRTIO, &["vfat", "nls_cp437", "nls_ascii"]].concat());
    machine.install("/sbin/init", REPORT);
    machine.prepare("mkfs.vfat -C -i 12abcdef root.img 4096; mcopy -s -i root.img root/* ::");
    machine.attach_image("virtio-blk-pci", "root.img,readonly=on");
    let console = boot_example(&machine, "root=UUID=12AB-CDEF rw");
    assert!(console.contains("/dev/vda / vfat ro,"), "{console}");
    assert_shows(&console, &["loaded nls_cp437"]);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_lists_the_disks_when_the_root_is_missing_and_with_panic_gives_no_shell() {
    let mut machine = Machine::new("stock");
    machine.compile("Print \"rescued\". Halt.", "packed/bin/sh");
    machine.prepare("mkfs.ext4 -q -L data -U 0a1b2c3d-0000-4000-8000-0000000000b2 data.img 4M");
    machine.attach_image("nvme", "data.img");
    let console = boot_example(&machine, "root=LABEL=root rootwait rootwait=1 panic=1");
    let expected = [
        "init: LABEL=root did not appear in time. There are:",
        "nvme0n1 TYPE=ext4 UUID=0a1b2c3d-0000-4000-8000-0000000000b2 LABEL=data",
        "reboot: Restarting system",
    ];
    assert_shows(&console, &expected);
    assert_lacks(&console, &["rescued"]);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4 and .ci/kernels"]
fn it_says_why_a_damaged_root_cannot_be_mounted() {
    let mut machine = Machine::new("stock");
    machine.compile("Print \"rescued\". Reboot.", "packed/bin/sh");
    machine.prepare("mkfs.ext4 -q -L root root.img 4M; echo damage | dd of=root.img bs=1 seek=1048 conv=notrunc");
    machine.attach_image("nvme", "root.img");
    let console = boot_example(&machine, "root=LABEL=root panic=0");
    assert!(
        console.contains("init: cannot mount /dev/nvme0n1 as ext4: "),
        "{console}"
    );
    assert_shows(&console, &["reboot: System halted"]);
}

/// The root is of a type that `disk formats` does not know.
#[test]
#[ignore = "needs QEMU, mksquashfs and .ci/kernels"]
fn it_keeps_the_rescue_shell_if_its_successor_could_not_start() {
    let mut machine = Machine::new("stock");
    let shell = "Print \"rescued beside {the entries of \\\"/sysroot/sbin\\\"}\". Halt.";
    machine.compile(shell, "packed/bin/sh");
    machine.pack_modules(&["squashfs"]);
    machine.prepare("mkdir -p root/sbin; cp /bin/true root/sbin/init; mksquashfs root root.img");
    machine.attach_image("nvme", "root.img");
    let expected = [
        "init: cannot run /sbin/init: /lib64/ld-linux-x86-64.so.2 is missing",
        "rescued beside [\"init\"]",
    ];
    assert_shows(&boot_example(&machine, "root=/dev/nvme0n1"), &expected);
}

#[test]
#[ignore = "needs QEMU and .ci/kernels"]
fn it_mounts_a_root_that_is_on_no_device_and_halts_with_its_reason() {
    let console = boot_example(&Machine::new("stock"), "root=memory rootfstype=tmpfs");
    let expected = [
        "init: cannot run /sbin/init: no such file or directory",
        "reboot: System halted",
    ];
    assert_shows(&console, &expected);
}

#[test]
#[ignore = "needs QEMU, mkfs.ext4, .ci/kernels and .ci/debian-root"]
fn it_resumes_a_system_that_has_hibernated() {
    let sleeper = r#"
Print "starting".
Run the command "/busybox" with arguments ["swapon", "/dev/vdb"].
Write "shutdown" to the file "/sys/power/disk".
Write "disk" to the file "/sys/power/state".
Print "awake".
Shutdown."#;
    let mut machine = Machine::debian();
    machine.pack_modules(VIRTIO);
    let root = cached("vox-debian/root", ".ci/debian-root");
    machine.prepare(&format!(
        "mkdir -p root/lib root/lib64; from={}/usr; cp $from/bin/busybox root; from=$from/lib/x86_64-linux-gnu
        cp $from/libc.so.6 $from/libresolv.so.2 root/lib; cp $from/ld-linux-x86-64.so.2 root/lib64
        head -c 128M /dev/zero > swap.img; mkswap -q -L sleep swap.img",
        root.display()
    ));
    machine.attach("virtio-blk-pci", "/sbin/init", sleeper);
    machine.attach_image("virtio-blk-pci", "swap.img");
    let settings = "root=LABEL=root resume=LABEL=sleep no_console_suspend";
    let first = boot_example(&machine, settings);
    assert_shows(&first, &["starting"]);
    assert_lacks(&first, &["awake"]);
    let second = boot_example(&machine, settings);
    assert_shows(&second, &["awake"]);
    assert_lacks(&second, &["starting"]);
}

/// The hook is the one in the documentation, but for its key.
#[test]
#[ignore = "needs QEMU, cryptsetup and .ci/debian-root"]
fn a_script_with_debians_programs_opens_an_encrypted_root() {
    let mut machine = Machine::debian();
    machine.pack_modules(&[VIRTIO, &["dm-crypt", "crypto/"]].concat());
    let root = cached("vox-debian/root", ".ci/debian-root");
    for (source, target) in [
        ("bin/busybox", "/bin/sh"),
        ("bin/busybox", "/bin/ash"),
        ("sbin/cryptsetup", "/sbin/"),
    ] {
        machine.pack(&["--add", &format!("{}/{source}:{target}", root.display())]);
    }
    let hook = "#!/bin/ash\n[ -e /dev/mapper/root ] || /sbin/cryptsetup open --disable-locks -d /key /dev/vda root\n";
    machine.folder.write("packed/hooks/unlock", hook);
    machine.folder.write("packed/key", "secret");
    machine.attach("virtio-blk-pci", "/sbin/init", REPORT);
    machine.prepare(
        "chmod +x packed/hooks/unlock; truncate -s +32M root.img
        cryptsetup reencrypt -q --encrypt --disable-locks --force-offline-reencrypt --reduce-device-size 32M \
            --pbkdf pbkdf2 --pbkdf-force-iterations 1000 -d packed/key root.img",
    );
    let console = boot_example(&machine, "root=LABEL=root");
    assert_shows(
        &console,
        &["/dev/dm-0 / ext4 ro,relatime 0 0", "loaded dm_crypt"],
    );
    assert_lacks(&console, &["init: "]);
}

#[test]
#[ignore = "needs QEMU and .ci/debian-root"]
fn it_boots_debian_by_uuid_to_its_login() {
    let mut machine = Machine::debian();
    machine.archive = "initrd.gz";
    machine.pack_modules(VIRTIO);
    let image = cached("vox-debian/root.img", ".ci/debian-root");
    machine.attach_image(
        "virtio-blk-pci",
        &format!("{},snapshot=on", image.display()),
    );
    let settings = "BOOT_IMAGE=/boot/vmlinuz root=UUID=0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d ro \
        systemd.show_status=1 systemd.log_color=0";
    let console = machine.boot_until(&project("examples/init.vox"), settings, "debian login:");
    assert_shows(
        &console,
        &["Reached target multi-user.target - Multi-User System."],
    );
    assert!(console.contains("debian login:"), "{console}");
    assert_lacks(&console, &["init: ", "FAILED"]);
}

/// The root is a GPT partition past 4 GiB, on a disk that the device tree names.
fn boots_to_a_root_on(kernel: &str, page_kilobytes: u32) {
    let mut machine = Machine::new(kernel);
    machine.pack_modules(&["virtio_mmio", "virtio_blk", "ext4"]);
    let pages = "Print the contents of \"/proc/self/smaps\" split into words joined with \" \".";
    machine.install("/sbin/init", &[pages, REPORT].concat());
    machine.prepare(
        "truncate -s 5G root.img; printf 'label: gpt\\nstart=4200MiB, size=8MiB, name=system\\n' | sfdisk -q root.img
        mkfs.ext4 -q -d root -E offset=$((4200 << 20)) root.img 8M",
    );
    machine.attach_image("virtio-blk-device", "root.img");
    let console = boot_example(&machine, "root=PARTLABEL=system rw");
    let expected = [
        "process 1 is /sbin/init with []",
        "/dev/vda1 / ext4 rw,relatime 0 0",
    ];
    assert_shows(&console, &expected);
    assert!(
        console.contains(&format!("KernelPageSize: {page_kilobytes} kB")),
        "{console}"
    );
    assert_lacks(&console, &["init: ", "cannot"]);
}

#[test]
#[ignore = "needs QEMU, sfdisk and .ci/kernels"]
fn it_boots_on_aarch64() {
    boots_to_a_root_on("aarch64", 4);
}

#[test]
#[ignore = "needs QEMU, sfdisk and .ci/kernels"]
fn it_boots_on_aarch64_with_16_kib_pages() {
    boots_to_a_root_on("aarch64-16k", 16);
}

#[test]
#[ignore = "needs QEMU, sfdisk and .ci/kernels"]
fn it_boots_on_riscv64() {
    boots_to_a_root_on("riscv64", 4);
}

#[test]
#[ignore = "needs QEMU, sfdisk and .ci/kernels"]
fn it_boots_on_arm() {
    boots_to_a_root_on("arm", 4);
}
