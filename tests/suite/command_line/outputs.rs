//! Writing an output never damages anything. Devices are reached only through nodes and links made
//! here, by a user who could not replace the real ones.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, symlink};

use super::{assert_one_line, with_sources};
use crate::harness::Folder;

/// Runs `script` without root, with a copy of the compiler as `./vox`.
fn unprivileged(folder: &Folder, script: &str) -> crate::harness::Outcome {
    let copy = folder
        .tool("sh")
        .args(["-c", "install -m 755 \"$VOX\" vox"]);
    copy.run().success();
    folder.shell(script).run()
}

#[test]
fn failed_compile_leaves_the_earlier_output_whole() {
    let folder = with_sources();
    folder.vox(&["hello.vox", "-o", "out"]).run().success();
    folder.vox(&["broken.vox", "-o", "out"]).run().failure();
    assert_eq!(folder.program("out").run().success(), "hello\n");
    assert_eq!(folder.names(), ["broken.vox", "hello.vox", "out"]);
}

#[test]
fn failed_write_leaves_the_earlier_output_whole() {
    let folder = with_sources();
    folder.write("out", "earlier");
    let script = "trap '' XFSZ; ulimit -f 0; \"$VOX\" hello.vox -o out";
    let message = folder.tool("sh").args(["-c", script]).run().failure();
    assert_one_line(&message, &["cannot write out", "too large"]);
    assert_eq!(folder.read("out"), b"earlier");
    assert_eq!(folder.names(), ["broken.vox", "hello.vox", "out"]);
}

#[test]
fn no_output_is_replaced_unless_all_can_be() {
    let folder = with_sources();
    folder.write("hello", "earlier");
    folder.write("hello.asm/inside", "");
    folder.vox(&["hello.vox", "--keep-asm"]).run().failure();
    assert_eq!(folder.read("hello"), b"earlier");
}

#[test]
fn unwritable_output_gets_one_line() {
    let folder = with_sources();
    folder.write("folder/inside", "");
    symlink("circle", folder.path("circle")).unwrap();
    for (name, reason) in [
        ("absent/out", "No such file"),
        ("folder", "directory"),
        ("circle", "symbolic links"),
    ] {
        let message = folder.vox(&["hello.vox", "-o", name]).run().failure();
        assert_one_line(&message, &[name, reason]);
    }
    let locked = unprivileged(
        &folder,
        "mkdir -m 555 locked && ./vox hello.vox -o locked/out",
    );
    assert_one_line(&locked.failure(), &["locked/out", "Permission denied"]);
}

#[test]
fn source_is_never_overwritten() {
    let folder = with_sources();
    let (main, part) = ("see \"./part.vox\".\n", "Print 1.\n");
    folder.write("main", main);
    folder.write("part.vox", part);
    symlink("part.vox", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("part.vox"), folder.path("hard")).unwrap();

    assert_one_line(&folder.vox(&["main"]).run().failure(), &["overwrite", "-o"]);
    for output in ["./main", "part.vox", "soft", "hard", "hello.vox"] {
        let message = folder.vox(&["main", "-o", output]).run().failure();
        assert_one_line(&message, &["overwrite", output]);
    }
    assert_eq!(folder.read("main"), main.as_bytes());
    assert_eq!(folder.read("part.vox"), part.as_bytes());
}

#[test]
fn running_program_can_be_rebuilt() {
    let folder = with_sources();
    let source = "a buffer called said.\nRead line from standard input into said.\nPrint \"old\".";
    let old = folder.build(source, &[]).run_while(|child| {
        folder.vox(&["hello.vox", "-o", "main"]).run().success();
        child.stdin.as_mut().unwrap().write_all(b"go\n").unwrap();
    });
    assert_eq!(old.success(), "old\n");
    assert_eq!(folder.program("main").run().success(), "hello\n");
}

#[test]
fn link_is_followed_and_stays_a_link() {
    let folder = with_sources();
    fs::create_dir(folder.path("bin")).unwrap();
    symlink("../real", folder.path("bin/link")).unwrap();
    for _dangling_then_not in 0..2 {
        folder.vox(&["hello.vox", "-o", "bin/link"]).run().success();
        assert!(folder.path("bin/link").is_symlink());
        assert_eq!(folder.program("real").run().success(), "hello\n");
    }
}

#[test]
fn device_is_written_through() {
    let folder = with_sources();
    let script = "ln -s /dev/null sink && ./vox hello.vox -o sink --run && test -L sink -a -c sink";
    assert_eq!(unprivileged(&folder, script).success(), "hello\n");
    let full = folder
        .shell("ln -s /dev/full full && ./vox hello.vox -o full")
        .run();
    assert_one_line(&full.failure(), &["cannot write full", "No space"]);
}

#[test]
fn pipe_is_written_through() {
    let folder = with_sources();
    let script =
        "mkfifo pipe; cat pipe > got & \"$VOX\" hello.vox -o pipe; wait; \"$VOX\" hello.vox";
    folder.tool("sh").args(["-c", script]).run().success();
    let kind = fs::metadata(folder.path("pipe")).unwrap().file_type();
    assert!(kind.is_fifo());
    assert_eq!(folder.read("got"), folder.read("hello"));
}

#[test]
fn standard_output_by_path_is_written_through_even_to_a_file() {
    let folder = with_sources();
    let script = "ln -s /dev/stdout stream && ./vox hello.vox && ./vox hello.vox -o stream | cat > piped \
        && { printf '<'; ./vox hello.vox -o stream; printf '>'; } > joined && test -L stream";
    unprivileged(&folder, script).success();
    let executable = folder.read("hello");
    assert_eq!(folder.read("piped"), executable);
    assert_eq!(folder.read("joined"), [b"<", &*executable, b">"].concat());
}

#[test]
fn permissions_follow_the_umask() {
    let folder = with_sources();
    let script = "umask 027 && \"$VOX\" hello.vox --keep-asm && stat -c %a hello hello.asm";
    assert_eq!(
        folder.tool("sh").args(["-c", script]).run().success(),
        "750\n640\n"
    );
}

#[test]
fn rebuilt_output_gains_no_readers() {
    let script = "umask 022; for mode in 600 640 644; do
        touch hello hello.asm; chmod $mode hello hello.asm
        \"$VOX\" hello.vox --keep-asm; stat -c %a hello hello.asm; done";
    let modes = with_sources().tool("sh").args(["-ec", script]).run();
    assert_eq!(modes.success(), "700\n600\n750\n640\n755\n644\n");
}

/// A filesystem orders contents before a name only for a plain rename, or after a sync.
#[test]
#[ignore = "needs strace"]
fn outputs_are_replaced_in_a_way_that_survives_a_power_cut() {
    let folder = with_sources();
    folder.write("flat.vox", "Repeat 2 times,\nPrint 1.\n");
    folder.write("out", "earlier");
    let steps = |arguments: &str| {
        let script = format!("strace -fqq -o trace -e trace=/sync,/rename \"$VOX\" {arguments}");
        folder.tool("sh").args(["-c", &script]).run().success();
        let trace = String::from_utf8(folder.read("trace")).unwrap();
        assert!(!trace.contains("RENAME_EXCHANGE"), "{trace}");
        let step = |line: &str| ["fsync", "rename"].into_iter().find(|it| line.contains(it));
        trace.lines().filter_map(step).collect::<Vec<_>>()
    };
    assert_eq!(steps("hello.vox -o out"), ["rename"]);
    let durably = ["fsync", "rename", "fsync"];
    assert_eq!(steps("hello.vox --emit=initramfs -o out"), durably);
    assert_eq!(steps("fmt flat.vox"), durably);
}
