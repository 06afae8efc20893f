//! Indexes the runtime's definitions, so that a compile can find one without reading the others.
//! `src/runtime/mod.rs` says what a definition looks like.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

const FOLDER: &str = "src/runtime";

pub fn write(output: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut names = Vec::new();
    find_sources(Path::new(FOLDER), &mut names)?;
    names.sort();

    let mut files = String::new();
    let mut definitions = Vec::new();
    for (file, name) in names.iter().enumerate() {
        let text = fs::read_to_string(Path::new(FOLDER).join(name))?;
        writeln!(files, "(\"runtime/{name}\", {text:?}),")?;
        let line_starts = text.match_indices('\n').map(|(end, _)| end + 1);
        definitions.extend(line_starts.filter_map(|start| definition_at(file, &text, start)));
    }
    definitions.sort();
    if let Some(pair) = definitions.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("the runtime defines '{}' twice", pair[0].0).into());
    }

    let mut rows = String::new();
    for (number, (name, kind)) in definitions.iter().enumerate() {
        let kind = kind.replace(NUMBER, &number.to_string());
        writeln!(
            rows,
            "Definition {{ name: {name:?}, kind: DefinitionKind::{kind} }},"
        )?;
    }
    let index = format!(
        "pub const DEFINITION_COUNT: usize = {};\n\
         static FILES: &[(&str, &str)] = &[\n{files}];\n\
         static DEFINITIONS: [Definition; DEFINITION_COUNT] = [\n{rows}];\n",
        definitions.len()
    );
    Ok(fs::write(output.join("runtime_index.rs"), index)?)
}

/// Adds the name of each source in the folder, at any depth, from the runtime's root.
fn find_sources(folder: &Path, names: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, names)?;
        } else if path.extension().is_some_and(|extension| extension == "vox") {
            names.push(path.strip_prefix(FOLDER)?.display().to_string());
        }
    }
    Ok(())
}

/// Stands for a definition's place in the index, until that is known.
const NUMBER: &str = "#number";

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
            let paragraph = text[start..].split("\n\n").next()?;
            let end = start + paragraph.len();
            format!(
                "Routine(Routine {{ name: {name:?}, number: {NUMBER}, file: {file}, range: {start}..{end}, {} }})",
                signature(heading(paragraph), paragraph)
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

/// A routine's lines up to the end of the one that holds its first period.
fn heading(paragraph: &str) -> &str {
    let period = paragraph.find('.').unwrap_or(0);
    let end = paragraph[period..].find('\n');
    end.map_or(paragraph, |end| &paragraph[..period + end])
}

/// The fields that a routine's callers go by.
fn signature(heading: &str, paragraph: &str) -> String {
    let words: Vec<_> = heading.split_whitespace().collect();
    let declarations = words.windows(2).filter(|pair| pair[1] == "called");
    let parameters: Vec<_> = declarations.map(|pair| type_named(pair[0])).collect();
    let returned = paragraph.split_once("Return a ").map(|(_, rest)| rest);
    let result = returned.and_then(|rest| rest.split(',').next());
    format!(
        "parameters: &[{}], result: {}, can_fail: {}, action: {:?}, is_lasting: {}",
        parameters.join(", "),
        type_named(result.unwrap_or("void")),
        heading.contains("(can fail"),
        heading
            .split_once("(can fail to ")
            .map(|(_, action)| action.trim_end_matches(')')),
        heading.ends_with("(lasts for ever)"),
    )
}

fn type_named(word: &str) -> String {
    let (initial, rest) = word.split_at(1);
    format!("Type::{}{rest}", initial.to_uppercase())
}
