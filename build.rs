//! Indexes the runtime's definitions, so that a compile can find one without reading the others.
//! `src/runtime/mod.rs` says what a definition looks like.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const FOLDER: &str = "src/runtime";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    if env::var("CARGO_CFG_TARGET_ENV")? == "gnu" {
        // Relocating the compiler would take a twentieth of a short compile.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let mut names = Vec::new();
    for entry in fs::read_dir(FOLDER)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".vox"));
    names.sort();

    let mut files = String::new();
    let mut definitions = Vec::new();
    for (file, name) in names.iter().enumerate() {
        let text = fs::read_to_string(Path::new(FOLDER).join(name))?;
        writeln!(
            files,
            "File {{ name: \"runtime/{name}\", text: {text:?} }},"
        )?;
        let line_starts = text.match_indices('\n').map(|(end, _)| end + 1);
        definitions.extend(line_starts.filter_map(|start| definition_at(file, &text, start)));
    }
    definitions.sort();
    if let Some(pair) = definitions.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("the runtime defines '{}' twice", pair[0].0).into());
    }

    let mut index = format!(
        "static FILES: &[File] = &[\n{files}];\n\nstatic DEFINITIONS: &[Definition] = &[\n"
    );
    for (name, kind) in definitions {
        writeln!(
            index,
            "Definition {{ name: {name:?}, kind: DefinitionKind::{kind} }},"
        )?;
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("runtime_index.rs"),
        index + "];\n",
    )?)
}

/// The name of the definition that starts here, if one does, and its kind as Rust.
fn definition_at(file: usize, text: &str, start: usize) -> Option<(String, String)> {
    let line = text[start..].lines().next()?;
    let (opening, named) = line.split_once('\'')?;
    let (name, after) = named.split_once('\'')?;
    let value = after
        .strip_prefix(" is ")
        .and_then(|value| value.split('.').next());
    let kind = match (opening, value) {
        ("To ", _) => {
            let end = text[start..]
                .find("\n\n")
                .map_or(text.len(), |length| start + length);
            let (can_fail, is_lasting) = (
                line.ends_with("(can fail)"),
                line.ends_with("(lasts for ever)"),
            );
            format!(
                "Routine {{ file: {file}, range: {start}..{end}, can_fail: {can_fail}, is_lasting: {is_lasting} }}"
            )
        }
        ("a number called ", None) => "State".to_owned(),
        ("a number called ", Some(literal)) => format!("Constant({literal})"),
        ("a buffer called ", Some(size)) => {
            format!("Area {{ size: {} }}", size.strip_suffix(" bytes in size")?)
        }
        _ => return None,
    };
    Some((name.to_owned(), kind))
}
