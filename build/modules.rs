//! Lists the standard modules, for `src/modules/mod.rs` to include.

use std::error::Error;
use std::fs;
use std::path::Path;

const FOLDER: &str = "src/modules";

/// The runtime sees none.
pub static MODULES: &[(&str, &str)] = &[];

pub fn write(output: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut paths = Vec::new();
    crate::find_sources(Path::new(FOLDER), "vox", &mut paths)?;
    paths.sort();
    let mut modules = Vec::new();
    for path in paths {
        let stem = path.strip_prefix(FOLDER)?.with_extension("");
        let stem = stem.to_string_lossy();
        if !stem.ends_with("_test") {
            modules.push((stem.replace('_', " "), fs::read_to_string(&path)?));
        }
    }
    Ok(fs::write(
        output.join("modules.rs"),
        format!("&{modules:?}"),
    )?)
}
