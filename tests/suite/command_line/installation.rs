//! The compiler, installed away from the checkout, is one binary that needs nothing beside it.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use crate::harness::{Folder, project};

/// Runs `script` with the checkout as `$PROJECT`.
fn run_with_cargo(folder: &Folder, script: &str) -> String {
    // The tests take turns with one build folder, and leave the dependencies unoptimised.
    static BUILD_FOLDER: Mutex<()> = Mutex::new(());
    let _turn = BUILD_FOLDER.lock();
    let build_folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installation");
    let job = folder.tool("sh").args(["-ec", script]).time_limit(1800);
    let job = job.env("PROJECT", project("")).env("CARGO", env!("CARGO"));
    job.env("CARGO_TARGET_DIR", build_folder).run().success()
}

/// The script must install the compiler under `root`, from sources that it keeps under `source`.
fn install_and_use(script: &str) {
    let folder = Folder::new();
    folder.write("quick.toml", "[profile.dev.package.'*']\nopt-level = 0\n");
    run_with_cargo(&folder, script);

    fs::remove_dir_all(folder.path("source")).unwrap();
    fs::rename(folder.path("root/bin/vox"), folder.path("vox")).unwrap();
    folder.write(
        "main.vox",
        "a list called l is [1, \"two\"].\nAppend 3.5 to l.\nPrint l.\n",
    );
    let job = folder
        .program("vox")
        .args(["run", "main.vox"])
        .env("PATH", "");
    assert_eq!(job.run().success(), "[1, \"two\", 3.5]\n");
}

#[test]
#[ignore = "needs cargo and tar, and builds the compiler again"]
fn packaged_crate_installs() {
    install_and_use(
        r#""$CARGO" package --manifest-path "$PROJECT/Cargo.toml" --no-verify --allow-dirty --target-dir made
        mkdir source
        tar -xzf made/package/vox-*.crate -C source --strip-components=1 --touch
        "$CARGO" install --config quick.toml --debug --locked --path source --root root"#,
    );
}

#[test]
#[ignore = "needs cargo and git, and builds the compiler again"]
fn git_repository_installs() {
    install_and_use(
        r#"git -c safe.directory='*' clone --quiet "$PROJECT" source
        "$CARGO" install --config quick.toml --debug --locked --git "file://$PWD/source" --root root vox"#,
    );
}

#[test]
#[ignore = "needs cargo and mold, and builds the compiler again"]
fn compiler_works_when_linked_by_mold_against_a_shared_standard_library() {
    let folder = Folder::new();
    folder.write("main.vox", "Print \"linked\".\n");
    let script = r#""$CARGO" rustc --quiet --config "profile.dev.package.'*'.opt-level=0" --locked \
            --manifest-path "$PROJECT/Cargo.toml" --bin vox -- -C link-arg=-fuse-ld=mold -C prefer-dynamic
        LD_LIBRARY_PATH=$(rustc --print target-libdir) "$CARGO_TARGET_DIR/debug/vox" run main.vox"#;
    assert_eq!(run_with_cargo(&folder, script), "linked\n");
}
