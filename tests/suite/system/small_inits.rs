//! `examples/overlay.vox` and `examples/microvm.vox`, on a real kernel.

use super::qemu::{Machine, assert_shows};
use crate::harness::project;

#[test]
#[ignore = "needs QEMU, mksquashfs, mkfs.ext4 and .ci/kernels"]
fn a_squashfs_in_a_file_boots_under_an_overlay() {
    let report = r#"
Append "changed" to the file "/greeting".
Print "{the contents of \"/greeting\"}, from {the contents of \"/run/lower/greeting\"}".
Write "" to the file "/run/lower/greeting".
On error print the error's reason.
Print the contents of "/proc/mounts".

(A loop device that can be written, and the groups, which only a real root may change.)
Write "" to the file "/run/disk".
Truncate "/run/disk" to 4096 bytes.
Attach a loop device called disk to "/run/disk".
Open a file for reading and writing called device at disk.
Write "through" to device.
Close device.
Detach the loop device disk.
Print "{disk} wrote {the first 7 bytes of the contents of \"/run/disk\"}".
Detach the loop device disk.
On error print "again: {the error's reason}".
Change the supplementary groups to [70000, 4].
Print my supplementary groups.
Shutdown."#;
    let mut machine = Machine::new("stock");
    machine.pack_modules(&["virtio_pci", "virtio_blk", "loop", "squashfs", "overlay"]);
    machine.compile(report, "root/sbin/init");
    machine.prepare(
        "printf un >root/greeting; mkdir medium; mksquashfs root medium/root.squashfs -quiet -no-progress
         mkfs.ext4 -q -L medium -d medium medium.img 16M",
    );
    machine.attach_image("virtio-blk-pci", "medium.img");
    let settings = "root=LABEL=medium image=root.squashfs";
    let console = machine.boot(&project("examples/overlay.vox"), settings);
    let expected = [
        "unchanged, from un",
        "read-only file system",
        "/dev/loop1 wrote through",
        "again: no such device or address",
        "[4, 70000]",
        "reboot: Power down",
    ];
    assert_shows(&console, &expected);
    for mount in ["/dev/loop0 /run/lower squashfs ro", "overlay / overlay rw"] {
        assert!(console.contains(mount), "{console}");
    }
}

#[test]
#[ignore = "needs QEMU and .ci/kernels"]
fn a_microvm_brings_up_its_network_runs_a_workload_and_powers_off() {
    let workload = r#"see hosts.
see network.
Print "{the host name} runs {arguments's all} as {my user number}".
Print the first 2 elements of {'addresses on' of "eth0"}.
For each path in 'all routes',
    If path's destination is "0.0.0.0/0" then, print "by {path's gateway}".

Print the contents of "/etc/resolv.conf".
Print the contents of {'connect to host' of "peer" and 80 and 60.0}.
If fork the process is 0 then, wait 600 seconds.
Exit 3."#;
    let mut machine = Machine::new("stock");
    machine.pack_modules(&["virtio_pci", "virtio_net"]);
    machine.compile(workload, "packed/bin/job");
    machine
        .folder
        .write("packed/etc/hosts", "10.0.2.100 peer\n");
    // The guest can reach nothing but this command.
    let network = "user,id=net,restrict=on,guestfwd=tcp:10.0.2.100:80-cmd:echo from outside";
    let card = "virtio-net-pci,netdev=net,romfile=";
    machine.qemu(&["-netdev", network, "-device", card]);
    let settings = "hostname=box address=10.0.2.15/24,fd00::15/64 gateway=10.0.2.2 \
        nameserver=127.0.0.9 user=1000 -- job one two";
    let expected = [
        r#"box runs ["one", "two"] as 1000"#,
        "by 10.0.2.2",
        "nameserver 127.0.0.9",
        "from outside",
        "microvm: the workload exited with status 3",
        "reboot: Power down",
    ];
    let console = machine.boot(&project("examples/microvm.vox"), settings);
    assert_shows(&console, &expected);
    assert!(console.contains(r#"["10.0.2.15/24", "#), "{console}");
}
