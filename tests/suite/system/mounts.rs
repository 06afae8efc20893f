//! Option words, held against what mount(8) makes of them.

use super::{assert_lines, isolated, run_isolated};
use crate::harness::{Folder, MODES};

const MOUNT: &str = r#"
Mount the argument at 5 at the argument at 6 with type the argument at 2 with options the argument at 4.
On error print the error's reason."#;

/// What is mounted under `here` once the script has run, with `command` in place of `$mount`.
fn mounts_after(folder: &Folder, script: &str, command: &str) -> String {
    // mount(8) refuses a type beside these words, which ignore it.
    let script = match command {
        "./main" => script.to_owned(),
        _ => (script.replace("-t none -o move", "-o move")).replace("-t auto", ""),
    };
    let script = format!(
        "mount={command}; mkdir -p here; mount -t tmpfs base here; mkdir here/a here/b here/c
        {script}
        grep /here/ /proc/self/mountinfo | cut -d ' ' -f 4- | sed -E 's/(shared|master):[0-9]+/\\1/g'"
    );
    isolated(folder, &script).run().success()
}

#[track_caller]
fn assert_like_mount(scripts: &[String]) {
    for flags in MODES {
        let folder = Folder::new();
        drop(folder.build(MOUNT, flags));
        for script in scripts {
            let theirs = mounts_after(&folder, script, "'mount -n'");
            assert!(theirs.contains("/here/"));
            assert_eq!(mounts_after(&folder, script, "./main"), theirs, "{script}");
        }
    }
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn words_become_flags_and_the_rest_is_data() {
    let options = [
        "defaults",
        "ro",
        "ro,rw",
        "nosuid,nodev,noexec",
        "nosuid,nodev,noexec,suid,dev,exec",
        "noatime,nodiratime",
        "noatime,atime,nodiratime,diratime",
        "strictatime",
        "relatime,lazytime",
        "sync,dirsync,nosymfollow,silent",
        "sync,async,lazytime,nolazytime,nosymfollow,symfollow",
        "size=1m,nosuid,mode=700,,nr_inodes=50",
        "user,exec",
        "owner",
        "noauto,nofail,_netdev,x-note=1,comment=hello",
        "shared,size=1m",
        "unbindable",
    ];
    assert_like_mount(&options.map(|words| format!("$mount -t tmpfs -o {words} new here/a")));
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn mounts_are_bound_moved_changed_and_shared() {
    let first =
        "mount -t tmpfs -o size=1m new here/a; mkdir here/a/in; mount -t tmpfs in here/a/in";
    let changes = [
        "$mount -t none -o bind here/a here/b",
        "$mount -t auto -o rbind here/a here/b",
        "$mount -t bogus,tmpfs -o ro new here/b",
        "$mount -t none -o bind,ro here/a here/b",
        "$mount -t none -o bind,nosuid,noexec,noatime here/a here/b",
        "$mount -t none -o rbind,rshared here/a here/b",
        "$mount -t none -o move here/a here/b",
        "$mount -t tmpfs -o remount,ro,size=2m new here/a",
        "mount -t tmpfs -o remount,ro new here/a; $mount -t tmpfs -o remount,rw new here/a",
        "$mount -t none -o remount,bind,ro none here/a",
        "$mount -t none -o rshared none here/a",
        "mount --make-rshared here/a; $mount -t none -o private none here/a",
        "mount --make-shared here/a; $mount -t none -o bind,slave,shared here/a here/b",
    ];
    assert_like_mount(&changes.map(|change| format!("{first}; {change}")));
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn a_read_only_binding_keeps_the_restrictions_of_its_source() {
    let script = "mkdir a b; mount -t tmpfs -o nosuid,noexec,noatime new a
        ./main -t none -o bind,ro,exec a b
        grep /b /proc/self/mountinfo | tail -n 1 | cut -d ' ' -f 6";
    assert_eq!(run_isolated(script, MOUNT), "ro,nosuid,noatime\n");
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn a_recursive_binding_restricts_the_mounts_inside_it() {
    let script = "mkdir a b; mount -t tmpfs new a; mkdir a/in; mount -t tmpfs -o nodev in a/in
        ./main -t none -o rbind,ro,noexec a b
        tail -n 3 /proc/self/mountinfo | cut -d ' ' -f 6";
    let expected = [
        "rw,nodev,relatime",
        "ro,noexec,relatime",
        "ro,nodev,noexec,relatime",
    ];
    assert_lines(&run_isolated(script, MOUNT), &expected);
}

#[test]
#[ignore = "needs user namespaces"]
fn data_reaches_the_filesystem_whole_or_not_at_all() {
    let script = r#"mkdir a
        ./main -t tmpfs -o nonsense new a
        ./main -t tmpfs -o "size=$(printf %05000d 1)" new a
        ./main -t nonsense -o ro new a"#;
    let expected = ["invalid argument", "invalid argument", "no such device"];
    assert_lines(&run_isolated(script, MOUNT), &expected);
}

#[test]
#[ignore = "needs user namespaces and strace"]
fn a_comma_in_quotes_separates_nothing() {
    let script = r#"strace -e trace=mount -o trace ./main -t tmpfs -o 'context="a,ro,b",nodev' new absent
        head -n 1 trace"#;
    let printed = run_isolated(script, MOUNT);
    assert!(
        printed.contains(r#"MS_NODEV, "context=\"a,ro,b\"")"#),
        "{printed}"
    );
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn a_mount_over_the_current_directory_is_the_one_that_is_changed() {
    for place in [".", "./", "here", "../b"] {
        let script = format!(
            "mkdir a b; mount -t tmpfs covered b; cd b; ln -s . here
            ../main -t none -o bind,ro,shared ../a {place}
            tail -n 2 /proc/self/mountinfo | cut -d ' ' -f 6,7 | sed -E 's/,[a-z,]*//; s/:.*//'"
        );
        assert_lines(&run_isolated(&script, MOUNT), &["rw -", "ro shared"]);
    }
}

#[test]
#[ignore = "needs user namespaces, mount and strace"]
fn a_recursive_binding_that_cannot_be_restricted_is_undone() {
    let script = "mkdir a b; mount -t tmpfs new a; mkdir a/in; mount -t tmpfs in a/in
        old='strace -o trace -e inject=mount_setattr:error=ENOSYS ./main -t none'
        $old -o rbind,ro a b; ls b
        $old -o bind,ro a b; ls b";
    assert_lines(
        &run_isolated(script, MOUNT),
        &["function not implemented", "in"],
    );
}
