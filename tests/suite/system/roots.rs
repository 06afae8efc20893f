//! Changing and switching the root.

use super::{assert_lines, run_isolated};

/// The program enters `old`, a tmpfs, and switches to `/new`. A child stays behind, outside both, to
/// list what is left of `old`, and what is mounted where.
const SWITCH: &str = r#"
Create a pipe with a reader called outlet and a writer called inlet.
If fork the process is 0 then,
    Close inlet,
    a buffer called none,
    Read from outlet into none,
    Execute "/bin/sh" with arguments ["-c", "find left precious | sort"].
Change root to "old".
Switch root to arguments's first.
On error print the error's reason.
Print "at {the current directory}:" without newline.
For each path in ["/is-new", "/run/state", "/sys/state", "/ballast"],
    If path is available then, print " {path}" without newline..
Print "".
Close inlet.
reap any child."#;

const TREE: &str = "
    mkdir -p old left precious; touch precious/file
    mount -t tmpfs old old; mount --bind old left; cd old
    mkdir -p new run sys ballast/deep/er bound twin; touch ballast/deep/er/file ballast/.hidden
    ln -s \"$OLDPWD/precious\" ballast/link; ln -s ../bound ballast/near
    mount -t tmpfs new new; mkdir new/run; touch new/is-new
    mount -t tmpfs run run; mount -t tmpfs sys sys; touch run/state sys/state
    mount --bind ../precious bound; mount --bind ballast twin
    cd ..";

#[test]
#[ignore = "needs user namespaces and mount"]
fn switching_brings_mounts_along_and_frees_the_old_root_without_crossing_a_mount_or_link() {
    let expected = [
        "at /: /is-new /run/state",
        "left",
        "left/bound",
        "left/twin",
        "precious",
        "precious/file",
    ];
    assert_lines(
        &run_isolated(&format!("{TREE}; exec ./main /new"), SWITCH),
        &expected,
    );
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn a_refused_switch_changes_nothing() {
    for (start, reason) in [
        ("./main /new; true", "operation not permitted"),
        ("exec ./main /ballast", "invalid argument"),
        ("exec ./main /absent", "no such file or directory"),
        ("exec ./main /", "too many levels of symbolic links"),
    ] {
        let printed = run_isolated(&format!("{TREE}; {start}"), SWITCH);
        let untouched = format!("{reason}\nat /: /run/state /sys/state /ballast\n");
        assert!(printed.starts_with(&untouched), "{printed}");
        assert!(printed.contains("left/ballast/deep/er/file"), "{printed}");
    }
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn a_new_root_that_is_part_of_the_old_one_is_not_deleted() {
    let printed = run_isolated(&format!("{TREE}; exec ./main /twin"), SWITCH);
    assert!(printed.starts_with("at /:\n"), "{printed}");
    assert!(printed.contains("left/ballast/deep/er/file"), "{printed}");
}
