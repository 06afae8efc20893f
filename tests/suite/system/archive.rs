//! `--emit=initramfs` and `--add`.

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
        cpio -i --quiet --to-stdout file bin/tool < public.cpio; echo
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
