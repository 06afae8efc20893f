//! Shared libraries: building them, calling them, and what is refused.

mod calls;
mod from_c;
mod linking;
mod modules;
mod refusals;
mod things;
mod tools;

use crate::harness::Folder;

const SHAPES: &str = "\
Library shapes version \"1.0\".

To area with a float called width and a float called height.
    Return a float, width multiply height.

To label with a text called name and a number called count.
    Return a text, \"{count} {name}\".
";

const USES_SHAPES: &str = "\
see shapes version \"1.0\" from \"./libshapes.lib\".

Print area of 2.0 and 1.5.
";

/// Builds `libNAME.so` and `libNAME.lib`.
fn build_library(folder: &Folder, name: &str, source: &str, flags: &[&str]) {
    let file = format!("{name}.vox");
    folder.write(&file, source);
    folder.vox(&[&file, "--shared"]).args(flags).run().success();
}

fn with_shapes() -> Folder {
    let folder = Folder::new();
    build_library(&folder, "shapes", SHAPES, &[]);
    folder
}
