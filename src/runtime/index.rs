//! Finds a definition of the runtime by name, without parsing the others.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(File {
            name: concat!("runtime/", $name, ".vox"),
            text: include_str!(concat!($name, ".vox")),
        },)*]
    };
}

pub fn files() -> &'static [File] {
    files![
        "addresses",
        "arguments",
        "buffers",
        "casts",
        "clocks",
        "confinement",
        "counts",
        "decimals",
        "directories",
        "dynamic",
        "elements",
        "environment",
        "executing",
        "failures",
        "files",
        "float_input",
        "float_output",
        "formats",
        "heap_check",
        "identity",
        "json_input",
        "json_output",
        "json_scalars",
        "libraries",
        "linux",
        "lists",
        "machine",
        "maps",
        "mathematics",
        "memory",
        "mounts",
        "nesting",
        "numbers",
        "ordering",
        "output",
        "packing",
        "paths",
        "powers",
        "processes",
        "random",
        "reading",
        "roots",
        "searching",
        "signals",
        "slicing",
        "sockets",
        "sorting",
        "splitting",
        "stack",
        "streams",
        "system_calls",
        "texts",
        "things",
        "unicode",
        "values",
        "watching",
    ]
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: &'static str,
    pub kind: DefinitionKind,
    /// Only a routine can.
    pub can_fail: bool,
    /// Whether it is a routine whose result is never counted.
    pub is_lasting: bool,
}

#[derive(Clone, Debug)]
pub enum DefinitionKind {
    /// `file` indexes [`files`], and `range` is the routine's paragraph in it.
    Routine {
        file: usize,
        range: Range<usize>,
    },
    Constant(i64),
    State,
    Area {
        size: u32,
    },
}

pub fn definition(name: &str) -> Option<&'static Definition> {
    static INDEX: LazyLock<FxHashMap<&str, Definition>> =
        LazyLock::new(|| definitions().map(|found| (found.name, found)).collect());
    INDEX.get(name)
}

/// Every definition, in the order written.
pub fn definitions() -> impl Iterator<Item = Definition> {
    files().iter().enumerate().flat_map(|(file, source)| {
        let text = source.text;
        memchr::memchr_iter(b'\n', text.as_bytes())
            .filter(|&end| matches!(text.as_bytes().get(end + 1), Some(b'T' | b'a')))
            .filter_map(move |end| definition_at(file, text, end + 1))
    })
}

fn definition_at(file: usize, text: &'static str, start: usize) -> Option<Definition> {
    let rest = &text[start..];
    if let Some(header) = rest.strip_prefix("To '") {
        let ends = memchr::memchr_iter(b'\n', rest.as_bytes());
        let mut blank_lines = ends.filter(|&end| rest.as_bytes().get(end + 1) == Some(&b'\n'));
        let length = blank_lines.next().unwrap_or(rest.len());
        let range = start..start + length;
        let kind = DefinitionKind::Routine { file, range };
        let (name, _) = header.split_once('\'')?;
        let first_line = header.lines().next()?;
        let can_fail = first_line.ends_with("(can fail)");
        let is_lasting = first_line.ends_with("(lasts for ever)");
        return Some(Definition {
            name,
            kind,
            can_fail,
            is_lasting,
        });
    }
    let (opening, named) = rest.split_once('\'')?;
    let (name, after) = named.split_once('\'')?;
    let (ending, _) = after.split_once('.')?;
    let kind = match (opening, ending.strip_prefix(" is ")) {
        ("a number called ", None) => DefinitionKind::State,
        ("a number called ", Some(literal)) => DefinitionKind::Constant(number(literal)?),
        ("a buffer called ", Some(size)) => {
            let size = size.strip_suffix(" bytes in size")?.parse().ok()?;
            DefinitionKind::Area { size }
        }
        _ => return None,
    };
    Some(Definition {
        name,
        kind,
        can_fail: false,
        is_lasting: false,
    })
}

fn number(literal: &str) -> Option<i64> {
    match literal.split_at_checked(2) {
        Some(("0x", digits)) => i64::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => i64::from_str_radix(digits, 8).ok(),
        _ => literal.parse().ok(),
    }
}
