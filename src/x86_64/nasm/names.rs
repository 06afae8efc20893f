//! A name for every label. Each has a prefix and a dot, so none can be one of NASM's own words.

use rustc_hash::FxHashMap;

use crate::ir::{DataContents, Linkage};
use crate::x86_64::instruction::Item;
use crate::x86_64::label::{Label, Target};
use crate::x86_64::{Program, is_program};

const LONGEST: usize = 48;

pub struct Names {
    names: Vec<String>,
    /// How many labels have wanted each name.
    counts: FxHashMap<String, usize>,
}

impl Names {
    pub fn new(program: &Program) -> Self {
        let mut names = Names {
            names: vec![String::new(); program.labels.count()],
            counts: FxHashMap::default(),
        };
        for routine in &program.routines {
            names.add(program, routine.label);
            let locals = routine.items.iter().filter_map(|item| match item {
                Item::Label(label) => Some(label),
                Item::Line(_) | Item::Barrier => None,
            });
            for (number, label) in (1..).zip(locals) {
                names.names[label.index()] = format!(".L{number}");
            }
        }
        let contents = &program.image.contents;
        let constants = contents.constants.iter().map(|constant| constant.0);
        let zeroed = contents.zeroed.iter().map(|zeroed| zeroed.0);
        let imports = contents.imports.iter().map(|import| import.0);
        for label in constants.chain(zeroed).chain(imports) {
            names.add(program, label);
        }
        names
    }

    fn add(&mut self, program: &Program, label: Label) {
        let module = program.module;
        let (prefix, stem) = match program.labels.target(label) {
            Target::Function(id) => {
                let prefix = match module.functions[id].linkage {
                    Linkage::Export | Linkage::Foreign => "door",
                    _ if is_program(module, id) => "program",
                    Linkage::Import => "library",
                    _ => "support",
                };
                (prefix, &*module.functions[id].name)
            }
            Target::Data(id) => ("data", &*module.data[id].name),
            Target::Global(id) => ("variable", &*module.globals[id].name),
            Target::Import(id) => ("import", &*module.functions[id].name),
            Target::Float(_) => ("data", "float"),
            Target::JumpTable | Target::Local => ("data", "jump_table"),
        };
        let words: Vec<_> = words_of(stem)
            .chain(opening_words(program, label))
            .collect();
        let stem: String = words.join("_").chars().take(LONGEST).collect();
        let name = format!("{prefix}.{stem}");
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        self.names[label.index()] = match *count {
            1 => name,
            count => format!("{name}.{count}"),
        };
    }

    pub fn of(&self, label: Label) -> &str {
        &self.names[label.index()]
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty())
}

/// The first few words of a constant that is a text, which tell it from the others.
fn opening_words<'a>(program: &'a Program, label: Label) -> impl Iterator<Item = &'a str> {
    let bytes = match program.labels.target(label) {
        Target::Data(id) => match &program.module.data[id].contents {
            DataContents::Constant { bytes, .. } => &bytes[..],
            DataContents::Zeroed(_) => &[],
        },
        _ => &[],
    };
    words_of(str::from_utf8(bytes).unwrap_or_default()).take(3)
}
