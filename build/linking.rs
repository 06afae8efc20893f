//! Links the `vox` command statically, since the dynamic loader would take a tenth of a short compile.
//!
//! Rust's own `crt-static` cannot be asked for by a crate, and it breaks procedural macros unless
//! every `cargo` command names a target. So the shared libraries that Rust asks the linker for are
//! shadowed by linker scripts that name the archives.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each library that Rust names, and the archives that stand for it.
const ARCHIVES: [(&str, &str); 7] = [
    ("c", "libc.a libgcc_eh.a libgcc.a"),
    ("gcc_s", "libgcc_eh.a"),
    ("dl", "libdl.a"),
    ("m", "libm.a"),
    ("pthread", "libpthread.a"),
    ("rt", "librt.a"),
    ("util", "libutil.a"),
];

/// Leaves the command dynamic where the archives are not installed.
pub fn link_statically(output: &Path) -> Result<(), Box<dyn Error>> {
    let is_native = env::var("HOST")? == env::var("TARGET")?;
    let mut all = ARCHIVES
        .iter()
        .flat_map(|(_, archives)| archives.split(' '));
    if !is_native || env::var("CARGO_CFG_TARGET_ENV")? != "gnu" || !all.all(exists) {
        return Ok(());
    }
    for (name, archives) in ARCHIVES {
        fs::write(
            output.join(format!("lib{name}.so")),
            format!("GROUP({archives})"),
        )?;
    }
    for argument in ["-no-pie", "-static", &format!("-L{}", output.display())] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// The C compiler answers with a whole path only if it finds the file.
fn exists(archive: &str) -> bool {
    let answer = Command::new("cc")
        .arg(format!("-print-file-name={archive}"))
        .output();
    answer.is_ok_and(|answer| answer.stdout.starts_with(b"/"))
}
