//! The examples that stand in for du and tar.

use super::build_example;
use crate::harness::{Folder, MODES};

/// Runs a script with no privilege, in which `./main` is the example. It must print nothing but
/// `expected`, in every mode.
#[track_caller]
fn assert_prints(example: &str, script: &str, expected: &[&str]) {
    for flags in MODES {
        let folder = Folder::new();
        drop(build_example(&folder, example, flags));
        let script =
            format!("export LC_ALL=C; umask 022; exec 2>&1\n{script}\nchmod -R u+rwx * 2>&-; true");
        let printed = folder.shell(&script).time_limit(120).run().success();
        assert_eq!(printed.lines().collect::<Vec<_>>(), expected, "{flags:?}");
    }
}

const TREE: &str = r#"
long=$(printf 'n%.0s' $(seq 90))
mkdir -p tree/empty tree/shut tree/$long/$long/$long; cd tree
seq 100000 >big; : >nothing; echo odd >"$(printf 'a b\\c\n\303\251\001')"; echo kept >shut/file
echo deep >$long/$long/$long/file; echo middling >$long/file; echo run >tool
ln big twin; ln $long/$long/$long/file far; ln -s big near; ln -s $long/$long/absent dangling
ln -s /etc/passwd absolute; mkfifo pipe
chmod 755 tool; chmod 400 nothing; chmod 555 shut; chmod 777 empty
touch -d @1000000000.5 big shut; touch -h -d @12345 near; touch -d @-86400.25 tool; touch -d @9999999999 empty
cd ..
"#;

#[test]
#[ignore = "needs GNU coreutils"]
fn du_prints_what_gnu_du_prints() {
    let script = r#"
mkdir -p tree/closed/inner tree/unsearchable/inner; truncate -s 5G tree/sparse; ln -s tree link
chmod 0 tree/closed; chmod 400 tree/unsearchable
mkdir -p deep/$(printf 'abcdefgh/%.0s' $(seq 1500)) deep/abcdefgh/other/more
for paths in tree tree/ tree/big link link/ absent "tree/shut tree tree/twin absent deep" tree/closed; do
    (ulimit -n 12; exec ./main $paths) >ours 2>our-errors; echo $? $(wc -l <our-errors) >>ours
    du -sb $paths >theirs 2>their-errors; echo $? $(wc -l <their-errors) >>theirs
    diff ours theirs
done
./main tree 2>&1 >/dev/null | sort; rm -r deep"#;
    let expected = [
        "du: cannot access 'tree/unsearchable/inner': permission denied",
        "du: cannot read directory 'tree/closed': permission denied",
    ];
    assert_prints("du", &format!("{TREE}{script}"), &expected);
}

#[test]
#[ignore = "needs GNU tar"]
fn tar_lists_and_extracts_what_gnu_tar_does() {
    let script = r#"
describe() { (cd $1; find . -printf '%p %y %m %n %T@ %l\n' | sort; find . -type f | sort | xargs -d '\n' cksum 2>&1); }
for format in gnu pax oldgnu ustar v7; do
    tar -cf archive --format=$format -C tree . 2>/dev/null
    ./main -tf archive >listed; tar -tf archive | diff listed -
    cat archive | ./main -tf - | diff listed -
    mkdir our-$format their-$format
    for again in 1 2; do
        ./main -xf archive -C our-$format; tar -xf archive -C their-$format 2>/dev/null
        describe our-$format >ours; describe their-$format | diff ours -
        chmod u+w our-$format/shut their-$format/shut
    done
done
cmp tree/big our-pax/twin; stat -c %.2Y our-pax/big"#;
    assert_prints("tar", &format!("{TREE}{script}"), &["1000000000.50"]);
}

/// A ustar header, then the contents and their padding.
fn member(kind: u8, name: &str, target: &str, contents: &str) -> Vec<u8> {
    let mut block = vec![0; 512];
    let size = format!("{:011o}", contents.len());
    let fields = [
        (0, name),
        (100, "0000755"),
        (124, &size),
        (148, "        "),
        (157, target),
        (257, "ustar\x0000"),
    ];
    for (offset, field) in fields {
        block[offset..][..field.len()].copy_from_slice(field.as_bytes());
    }
    block[156] = kind;
    let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
    block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    block.extend(contents.as_bytes());
    block.resize(block.len().next_multiple_of(512), 0);
    block
}

fn archive(members: &[Vec<u8>]) -> Vec<u8> {
    [members.concat(), vec![0; 1024]].concat()
}

#[test]
fn tar_writes_nothing_outside_its_folder() {
    let folder = Folder::new();
    drop(build_example(&folder, "tar", &["--check-heap"]));
    let outside = folder.path("outside").display().to_string();
    let members = [
        member(b'0', "../outside/secret", "", "lost"),
        member(b'0', "a/../../outside/new", "", "lost"),
        member(b'0', &format!("{outside}/secret"), "", "rooted"),
        member(b'2', "door", "../outside", ""),
        member(b'0', "door/secret", "", "lost"),
        member(b'5', "door/made/", "", ""),
        member(b'0', "old-door/secret", "", "lost"),
        member(b'2', "alias", "../outside/secret", ""),
        member(b'0', "alias", "", "replaced"),
        member(b'0', "old-twin", "", "replaced"),
        member(b'1', "stolen", "../outside/secret", ""),
        member(b'1', "stolen", "door/secret", ""),
        member(b'5', "swapped/", "", ""),
        member(b'2', "swapped", &outside, ""),
        member(b'x', "pax", "", "26 path=../outside/secret\n"),
        member(b'0', "innocent", "", "lost"),
        member(b'1', "alias", "alias", ""),
    ];
    folder.write("archive", archive(&members));
    let script = "mkdir inside; mkdir -m 700 outside; printf kept >outside/secret
        ln -s ../outside inside/old-door; ln outside/secret inside/old-twin
        ./main -xf archive -C inside 2>errors; echo $? $(wc -l <errors)
        stat -c '%n %a' outside; ls outside; cat outside/secret inside/alias inside/old-twin inside$PWD/outside/secret";
    let printed = folder.shell(script).run().success();
    assert_eq!(
        printed,
        "2 8\noutside 700\nsecret\nkeptreplacedreplacedrooted"
    );
}

#[test]
fn tar_refuses_an_archive_that_is_cut_or_damaged() {
    let folder = Folder::new();
    drop(build_example(&folder, "tar", &["--check-heap"]));
    let first = member(b'0', "first", "", &"x".repeat(100_000));
    let whole = archive(&[first.clone(), member(b'0', "second", "", "y")]);
    let mut damaged = whole.clone();
    damaged[first.len()] = b'S';
    let cuts = [
        0,
        100,
        512,
        50_000,
        first.len(),
        first.len() + 512,
        first.len() + 1024,
    ];
    let mut cases: Vec<_> = cuts
        .map(|cut| (whole[..cut].to_vec(), "the input ends too soon"))
        .into();
    let with_pax =
        |records| archive(&[member(b'x', "pax", "", records), member(b'0', "f", "", "")]);
    cases.extend([
        (damaged, "damaged at byte 100864"),
        (with_pax("0 path=x\n"), "a pax header is damaged"),
        (with_pax("99 path=x\n"), "a pax header is damaged"),
        (with_pax("11 size=-1\n"), "a bad size"),
        (with_pax("10 size=x\n"), "not a number"),
    ]);
    for (bytes, reason) in cases {
        folder.write("archive", &bytes);
        for arguments in [["-tf", "archive"], ["-xf", "archive"], ["-tf", "-"]] {
            let ran = folder.program("main").args(arguments).stdin(&*bytes).run();
            let is_refused = ran.status.code() == Some(2) && ran.stderr.contains(reason);
            assert!(is_refused, "{} bytes, {arguments:?}: {ran:?}", bytes.len());
        }
    }
}
