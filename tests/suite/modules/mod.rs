//! Programs of several files, the standard modules, and `vox test`.

mod errors;
mod names;
pub mod standard;
mod testing;

use crate::harness::{Folder, MODES};

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, source) in files {
        folder.write(name, source);
    }
    folder
}

/// The program draws no warning, is left alone by the formatter, and prints this in every mode.
#[track_caller]
fn assert_prints(main: &str, others: &[(&str, &str)], expected: &str) {
    let folder = folder_with(others);
    for flags in MODES {
        let flags = [flags, &["--deny-warnings"]].concat();
        assert_eq!(folder.build(main, &flags).run().success(), expected);
    }
    folder.vox(&["fmt", "--check", "."]).run().success();
}
