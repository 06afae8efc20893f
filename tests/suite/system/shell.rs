//! `examples/sh.vox`, held against dash.

use std::fs;

use crate::harness::{Folder, MODES, project};

const SCRIPTS: &[&str] = &[
    "",
    "echo one   two # three",
    r#"printf '[%s]' 'a  b' "c  'd'" e\ f '' "\"" '\' "\n" a#b '|' ">""#,
    "seq 100000 | grep 7 | sort -r | head -n 3",
    "yes | head -n 2",
    "seq 3 > f; seq 2 >> f; cat < f | wc -l; seq 1 > f; cat f",
    "seq 2>f; cat f | wc -l; echo a2>f; cat f",
    "> f echo early; cat f; > f; wc -c < f",
    "ls absent 2> f; ls absent 2>> f; wc -l < f",
    "ls absent 2>&1 > f | wc -l; ls absent > f 2>&1; wc -l < f",
    "echo hidden >&2; echo shown 2>&1 >&2",
    "cat < absent || echo failed; echo x > absent/f",
    "true && echo a || echo b; false && echo c || echo d; false || false && echo e",
    "true | false",
    "false | true",
    "no-such-command",
    "/dev/null",
    "/bin/echo by path",
    "mkdir d; cd d; touch inside; ls; cd ..; ls d; cd absent",
    "cd / | cat; exit 3 | cat; ls -d script",
    "false; exit",
    "exit abc",
    "echo a 1>f; echo b 1>>f; cat 0<f; echo hidden 1>&2; echo c1>f; cat f",
    "exit 42; echo never",
    "ls /proc/self/fd | cat | cat",
    "echo first\n\necho second;\n",
    "echo 'open",
    "echo a | | cat",
    "echo a >",
    "echo a > | cat",
    "echo a > > f",
    "; echo a",
];

/// The status and output of a shell that gets `script` as its argument, by name and as its input.
fn behaviour(shell: &[u8], script: &str) -> Vec<(Option<i32>, String)> {
    let starts = [
        "./shell -c \"$(cat script)\"",
        "./shell script",
        "./shell < script",
    ];
    let behave = |start| {
        let folder = Folder::new();
        folder.write("script", script);
        folder.write("bytes", shell);
        let ran = folder
            .shell(&format!("cp bytes shell; chmod +x shell; {start}"))
            .run();
        (ran.status.code(), ran.printed())
    };
    starts.map(behave).into()
}

fn ours(flags: &[&str]) -> Vec<u8> {
    let folder = Folder::new();
    drop(folder.build_file(&project("examples/sh.vox"), flags));
    folder.read("main")
}

#[test]
#[ignore = "needs dash"]
fn it_prints_and_exits_as_dash_does() {
    let dash = fs::read("/bin/dash").unwrap();
    let shells = MODES.map(ours);
    for script in SCRIPTS {
        let expected = behaviour(&dash, script);
        for shell in &shells {
            assert_eq!(behaviour(shell, script), expected, "{script}");
        }
    }
}

#[test]
fn a_command_reads_the_lines_that_follow_it_in_the_script() {
    let folder = Folder::new();
    let shell = folder.build_file(&project("examples/sh.vox"), &[]);
    let ran = shell
        .stdin("echo first\ntr a-z A-Z | cat\nthe rest\n")
        .run();
    assert_eq!(ran.success(), "first\nTHE REST\n");
}
