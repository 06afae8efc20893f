//! `--emit=initramfs` and `--add`.

use vox::initramfs::compression::Compression;

use crate::harness::{Folder, Outcome};

use super::assert_lines;

const TREE: &str = "mkdir -p tree/sub tree/hollow; printf abc > tree/sub/file; printf 12345 > tree/tool
    : > tree/key; chmod +x tree/tool; chmod 600 tree/key; ln -s sub/file tree/link; ln -s tree alias";

fn tree(umask: &str) -> Folder {
    let folder = Folder::new();
    folder.write("init.vox", "Print \"booted\".");
    folder
        .shell(&format!("umask {umask}; {TREE}"))
        .run()
        .success();
    folder
}

fn pack(folder: &Folder, additions: &[&str]) -> Outcome {
    let additions = additions.iter().flat_map(|addition| ["--add", addition]);
    folder
        .vox(&["init.vox", "--emit=initramfs"])
        .args(additions)
        .run()
}

pub struct Member {
    pub name: String,
    pub contents: Vec<u8>,
    mode: usize,
}

pub fn members(mut archive: &[u8]) -> Vec<Member> {
    let mut members = Vec::new();
    loop {
        let field = |number: usize| {
            let digits = str::from_utf8(&archive[6 + 8 * number..][..8]).unwrap();
            usize::from_str_radix(digits, 16).unwrap()
        };
        let (mode, size, name_size) = (field(1), field(6), field(11));
        let name = String::from_utf8_lossy(&archive[110..][..name_size - 1]).into_owned();
        if name == "TRAILER!!!" {
            return members;
        }
        let rest = &archive[(110 + name_size).next_multiple_of(4)..];
        let contents = rest[..size].to_vec();
        members.push(Member {
            name,
            contents,
            mode,
        });
        archive = &rest[size.next_multiple_of(4)..];
    }
}

/// The paths in the folder's `init.cpio`.
pub fn names(folder: &Folder) -> Vec<String> {
    let members = members(&folder.read("init.cpio")).into_iter();
    members.map(|member| member.name).collect()
}

#[track_caller]
fn member(folder: &Folder, name: &str) -> Member {
    let mut members = members(&folder.read("init.cpio")).into_iter();
    members.find(|member| member.name == name).unwrap()
}

#[track_caller]
pub fn contents(folder: &Folder, name: &str) -> Vec<u8> {
    member(folder, name).contents
}

#[test]
#[ignore = "needs cpio"]
fn cpio_finds_everything_in_the_archive() {
    let folder = tree("022");
    pack(
        &folder,
        &["alias:/usr/share", "tree/tool:bin/", "tree/sub:/"],
    )
    .success();
    // It holds a key, so the user who runs `cpio` could not read it.
    folder.write("public.cpio", folder.read("init.cpio"));
    let script = "cpio -tvn --quiet < public.cpio | awk '{ print $1, $3 $4, $(NF - 1), $NF }'
        mkdir out; (cd out; cpio -i --quiet -f 'dev/*' < ../public.cpio; cat bin/tool file; echo; stat -c %h file)
        cpio -i --quiet init < public.cpio; ./init
        cpio -tv --quiet < public.cpio | grep -o '5, *1' | tr -d ' '";
    let expected = [
        "drwxr-xr-x 00 1970 bin",
        "-rwxr-xr-x 00 1970 bin/tool",
        "drwxr-xr-x 00 1970 dev",
        "crw------- 00 1970 dev/console",
        "-rw-r--r-- 00 1970 file",
        "-rwxr-xr-x 00 1970 init",
        "drwxr-xr-x 00 1970 usr",
        "drwxr-xr-x 00 1970 usr/share",
        "drwxr-xr-x 00 1970 usr/share/hollow",
        "-rw------- 00 1970 usr/share/key",
        "lrwxrwxrwx 00 -> sub/file",
        "drwxr-xr-x 00 1970 usr/share/sub",
        "-rw-r--r-- 00 1970 usr/share/sub/file",
        "-rwxr-xr-x 00 1970 usr/share/tool",
        "12345abc",
        "2",
        "booted",
        "5,1",
    ];
    assert_lines(
        &folder.shell(script).env("TZ", "UTC").run().success(),
        &expected,
    );
}

#[test]
fn the_bytes_depend_on_no_date_umask_or_order() {
    let (first, second) = (tree("022"), tree("002"));
    second
        .shell("touch -d 2001-01-01 tree/tool")
        .run()
        .success();
    pack(&first, &["tree:/a", "tree/tool:/b"]).success();
    pack(&second, &["tree/tool:b", "tree:/a/"]).success();
    assert!(first.read("init.cpio").starts_with(b"070701"));
    assert!(first.read("init.cpio") == second.read("init.cpio"));
}

#[test]
fn hard_links_are_stored_once_and_equal_files_stay_apart() {
    let folder = tree("022");
    let script = "mkdir bin; head -c 100000 /dev/zero > bin/box; cp bin/box bin/copy
        for name in $(seq 30); do ln bin/box bin/$name; done";
    folder.shell(script).run().success();
    pack(&folder, &["bin:/bin", "bin/box:/sbin/sh"]).success();
    let mut whole = members(&folder.read("init.cpio"));
    whole.retain(|member| member.contents.len() == 100_000);
    let whole: Vec<_> = whole.iter().map(|member| &member.name).collect();
    assert_eq!(whole, ["bin/copy", "sbin/sh"]);
}

#[test]
fn a_path_follows_the_links_in_the_archive_in_any_order() {
    let folder = tree("022");
    let script = "mkdir -p merged/usr; ln -s usr/lib merged/lib; ln -s /lib/../bin merged/sbin
        mkdir round; ln -s b round/a; ln -s a round/b";
    folder.shell(script).run().success();
    let mut additions = ["tree/tool:/lib/a/", "tree/sub:/sbin", "merged:/"];
    for _ in 0..2 {
        pack(&folder, &additions).success();
        let expected = "dev dev/console init lib sbin usr usr/bin usr/bin/file usr/lib usr/lib/a usr/lib/a/tool";
        assert_eq!(names(&folder).join(" "), expected);
        additions.reverse();
    }
    let said = pack(&folder, &["round:/", "tree/tool:/a/"]).failure();
    assert!(said.contains("links that lead in a circle"), "{said}");
}

#[test]
fn a_sticky_folder_keeps_its_permissions_and_nothing_is_set_user_id() {
    let folder = tree("022");
    let script = "chmod 1777 tree/hollow; chmod 777 tree/sub; chmod 6777 tree/tool";
    folder.shell(script).run().success();
    pack(&folder, &["tree:/"]).success();
    let modes = ["hollow", "sub", "tool"].map(|name| member(&folder, name).mode & 0o7777);
    assert_eq!(modes, [0o1777, 0o755, 0o755]);
}

#[test]
fn the_extension_chooses_the_compression() {
    let folder = tree("022");
    let write = |name| {
        folder
            .vox(&["init.vox", "--emit=initramfs", "-o", name])
            .run()
    };
    write("initrd.img-6.1").success();
    let plain = folder.read("initrd.img-6.1");
    assert!(plain.starts_with(b"070701"));
    for (name, compression, magic) in [
        ("a.gz", Compression::Gzip, &b"\x1F\x8B\x08\0\0\0\0\0"[..]),
        // The last byte asks for CRC32.
        ("a.cpio.xz", Compression::Xz, b"\xFD7zXZ\0\0\x01"),
        ("a.zst", Compression::Zstd, b"\x28\xB5\x2F\xFD"),
    ] {
        write(name).success();
        assert!(folder.read(name).starts_with(magic), "{name}");
        assert!(compression.decompress(&folder.read(name)).unwrap() == plain);
    }
    let said = write("a.lz4").failure();
    assert!(said.contains("only as .gz, .xz or .zst"), "{said}");
}

#[test]
fn what_cannot_go_in_is_refused_and_the_earlier_archive_stays() {
    let folder = tree("022");
    folder.shell("mkdir odd; mkfifo odd/queue").run().success();
    pack(&folder, &[]).success();
    let earlier = folder.read("init.cpio");
    let long = format!("tree/tool:/{}", "n".repeat(256));
    for (addition, reason) in [
        ("absent:/a", "cannot add absent: No such file or directory"),
        ("tree/tool:/init", "the archive already has /init"),
        ("tree/tool:/dev", "the archive already has /dev"),
        ("tree/tool:.", "the archive already has /"),
        ("tree:/init/a", "the archive's /init is not a folder"),
        ("tree:/a/../b", "cannot hold `..`"),
        (
            "odd:/a",
            "cannot add odd/queue: it is a device, pipe or socket",
        ),
        (".:/a", "cannot add ./init.cpio: it is the output"),
        (&long, "too long"),
        ("tree", "it is written like `modules:/modules`"),
        ("tree:", "it is written like `modules:/modules`"),
    ] {
        let said = pack(&folder, &[addition]).failure();
        assert!(said.contains(reason), "{addition}: {said}");
        assert!(folder.read("init.cpio") == earlier);
    }
}

#[test]
fn an_archive_is_not_run_and_nothing_else_takes_additions() {
    let folder = tree("022");
    let said = folder
        .vox(&["init.vox", "--add", "tree:/a"])
        .run()
        .failure();
    assert!(said.contains("--add needs --emit=initramfs"), "{said}");
    let said = folder
        .vox(&["init.vox", "--emit=initramfs", "--run"])
        .run()
        .failure();
    assert!(said.contains("--run needs an executable"), "{said}");
}

#[test]
fn an_archive_is_private_if_anything_in_it_is_or_if_it_was() {
    let script = "umask 022; mkdir -m 700 closed; cp tree/tool closed
        pack() { \"$VOX\" init.vox --emit=initramfs \"$@\"; stat -c %a init.cpio; }
        pack --add tree/tool:/tool; pack --add tree/key:/key; pack
        rm init.cpio; pack --add tree:/tree; rm init.cpio; pack --add closed:/closed";
    let modes = tree("022").tool("sh").args(["-ec", script]).run();
    assert_eq!(modes.success(), "644\n600\n600\n600\n600\n");
}
