//! The modules that the compiler carries.

use vox::modules::MODULES;
use vox::syntax::spelling;

use crate::harness::{Folder, project, sources_in};

fn names() -> impl Iterator<Item = &'static str> {
    MODULES
        .iter()
        .map(|it| it.0)
        .filter(|name| !name.contains('/'))
}

#[test]
fn each_passes_its_own_tests() {
    run_standard_tests(&[]);
}

pub fn run_standard_tests(options: &[&str]) {
    let folder = Folder::new();
    for source in sources_in(&project("src/modules")) {
        let name = source.file_name().unwrap().to_str().unwrap();
        if name.ends_with("_test.vox") {
            folder.write(name, std::fs::read(&source).unwrap());
        }
    }
    for name in names() {
        let tests = format!("{}_test.vox", name.replace(' ', "_"));
        assert!(folder.path(&tests).exists(), "there is no {tests}");
    }
    let arguments = ["test", "--verify", "--deny-warnings"];
    let tested = folder
        .vox_without_root(&arguments)
        .args(options)
        .time_limit(300)
        .run();
    assert!(
        tested.status.success(),
        "{}{}",
        tested.printed(),
        tested.stderr
    );
}

#[test]
fn each_is_safe_and_sealed_and_draws_no_warning() {
    let folder = Folder::new();
    for (name, text) in MODULES {
        let is_sealed = text.lines().any(|line| line.starts_with("Offer "));
        assert!(is_sealed, "{name} has no `Offer`");
        let path = project(&format!("src/modules/{}.vox", name.replace(' ', "_")));
        let checked = folder.vox(&["check", "--deny-warnings"]).arg(path).run();
        assert!(checked.status.success(), "{name}: {}", checked.stderr);
    }
}

#[test]
fn to_see_one_and_not_use_it_costs_nothing() {
    let built = |source: &str| {
        let folder = Folder::new();
        assert_eq!(folder.build(source, &[]).run().success(), "hello\n");
        folder.read("main")
    };
    let plain = built("Print \"hello\".\n");
    for name in names() {
        let seeing = built(&format!("see {}.\nPrint \"hello\".\n", spelling(name)));
        assert!(
            seeing == plain,
            "{name} adds to a program that only sees it"
        );
    }
}

/// These functions meet quiet failures, fall back from others, and have handlers.
#[test]
fn a_call_that_keeps_its_failures_leaves_the_callers_alone() {
    let source = r#"
see 'disk formats'.
see sysfs.

Create a directory called "/absent/inner".
a text called found is "{attribute of \"/\"}{'partition tags' of \"/\" and 0 and 1}".
On error print "[{found}] {the error's reason}".
Create a directory called "/absent/inner".
Set found to 'filesystem tags' of "/" and 0.
If found is not empty then, on error print "not reached".
"#;
    let ran = Folder::new().build(source, &["--check-heap"]).run();
    assert_eq!(ran.printed(), "[] no such file or directory\n");
    let report = "main.vox:8: cannot create the directory: no such file or directory\n";
    assert_eq!(ran.failure(), report);
}
