//! The module `disk formats`, on images from the real tools, beside blkid and partx.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use super::assert_lines;
use crate::harness::Folder;

/// With a number, it gives that partition's tags.
const TAGS: &str = r#"
see 'disk formats'.
a text called path is arguments's first.
If arguments's count is 2 then, print 'filesystem tags' of path and {the file size of path} without newline.
Otherwise, print 'partition tags' of path and {the file size of path} and {arguments's second as a number} without newline."#;

fn folder() -> Folder {
    let folder = Folder::new();
    drop(folder.build(TAGS, &["--check-heap"]));
    folder
}

#[track_caller]
fn shell(folder: &Folder, script: &str) -> String {
    let script = format!("set -e; PATH=$PATH:/usr/sbin:/sbin; {script}");
    folder.shell(&script).run().success()
}

#[test]
#[ignore = "needs blkid, cryptsetup, mtools and each mkfs"]
fn filesystems_have_the_tags_that_blkid_gives() {
    let folder = folder();
    for command in [
        "mkfs.ext4 -q -L 'sixteen letters!' disk 8M",
        "mkfs.ext4 -q -b 4096 disk 8M",
        "mkfs.ext2 -q -L old disk 8M",
        "mkfs.xfs -q -L twelve-bytes disk",
        "mkfs.btrfs -q -L \"racine système $(seq -s. 60)\" disk",
        "mkfs.vfat -F 12 -n TINY disk 1024",
        "mkfs.vfat -F 16 disk",
        "mkfs.vfat -F 32 -S 2048 -s 1 -n 'EFI SYSTEM' disk",
        // The label follows a long name, and the boot sector's copy is stale.
        "mkfs.vfat -F 32 disk; mcopy -i disk main.vox ::'a long name'; mlabel -i disk ::LATER
            printf STALE | dd of=disk bs=1 seek=71 conv=notrunc",
        "mkswap -L sleep disk",
        "mkswap -p 65536 disk",
        "echo key | cryptsetup luksFormat --disable-locks --pbkdf pbkdf2 --pbkdf-force-iterations 1000 disk",
    ] {
        shell(
            &folder,
            &format!("rm -f disk; truncate -s 300M disk; {command}"),
        );
        let tag = |name| {
            let value = shell(&folder, &format!("blkid -p -o value -s {name} disk"));
            value.trim_end_matches('\n').to_owned()
        };
        let expected = [
            format!("TYPE={}", tag("TYPE").replace("ext2", "ext4")),
            format!("UUID={}", tag("UUID").to_lowercase()),
            format!("LABEL={}", tag("LABEL")),
        ];
        assert_eq!(
            shell(&folder, "./main disk"),
            expected.join("\n") + "\n",
            "{command}"
        );
    }
}

const GPT: &str = "truncate -s 8M disk; sfdisk -q disk <<END
label: gpt
disk1: size=1MiB, name=\"thirty-six letters fill all its room\"
disk2: size=1MiB
disk100: size=1MiB, name=\"système 系统\"
END";

#[test]
#[ignore = "needs sfdisk and partx"]
fn partitions_have_the_tags_that_partx_gives() {
    let folder = folder();
    let mbr = "rm disk; truncate -s 32M disk; { echo ,1MiB; echo ,,E; yes ,1MiB | head -7; } | sfdisk -q disk";
    for (table, count) in [(GPT, 3), (mbr, 9)] {
        shell(&folder, table);
        let listed = shell(&folder, "LC_ALL=C.UTF-8 partx -g -o NR,UUID,NAME disk");
        assert_eq!(listed.lines().count(), count);
        for line in listed.lines() {
            let (number, rest) = line.trim().split_once(' ').unwrap();
            let (uuid, label) = rest.split_once(' ').unwrap_or((rest, ""));
            let expected = [format!("PARTUUID={uuid}"), format!("PARTLABEL={label}")];
            let expected: Vec<_> = expected.iter().map(String::as_str).collect();
            let tags = shell(&folder, &format!("./main disk {number}"));
            assert_lines(&tags, &expected[..if table == GPT { 2 } else { 1 }]);
        }
    }
}

/// Overwrites each four bytes in turn, with the values that are most likely to mislead.
fn damage(folder: &Folder, offsets: impl Iterator<Item = u64>, check: impl Fn()) {
    let path = folder.path("disk");
    let disk = File::options().read(true).write(true).open(path).unwrap();
    for offset in offsets.step_by(4) {
        let mut earlier = [0; 4];
        disk.read_exact_at(&mut earlier, offset).unwrap();
        for bytes in [[0; 4], [0xFF; 4], [0xFF, 0xFF, 0xFF, 0x7F], earlier] {
            disk.write_all_at(&bytes, offset).unwrap();
            check();
        }
    }
}

#[test]
#[ignore = "needs sfdisk and mkfs.vfat"]
fn damage_never_gives_a_wrong_partition_or_stops_the_program() {
    let folder = folder();
    let tags = |arguments: &[&str]| folder.program("main").args(arguments).run().success();
    shell(&folder, GPT);
    let sound = tags(&["disk", "1"]);
    assert_eq!([tags(&["disk", "3"]), tags(&["disk", "129"])], ["", ""]);
    let header_and_entry = || (512..604).chain(1024..1088);
    damage(&folder, header_and_entry(), || {
        assert_eq!(tags(&["disk", "1"]), sound)
    });
    shell(&folder, "truncate -s 4M disk");
    damage(&folder, header_and_entry(), || {
        let found = tags(&["disk", "1"]);
        assert!(found.is_empty() || found == sound, "{found}");
    });

    for bits in [16, 32] {
        shell(
            &folder,
            &format!("rm disk; mkfs.vfat -C -F {bits} -n DATA disk 40000"),
        );
        damage(&folder, 8..48, || {
            assert!(tags(&["disk"]).starts_with("TYPE=vfat\n"))
        });
    }
    let whole = fs::read(folder.path("disk")).unwrap();
    for length in [0, 1, 84, 85, 600] {
        folder.write("disk", &whole[..length]);
        assert_eq!(tags(&["disk"]).is_empty(), length < 85);
    }
}
