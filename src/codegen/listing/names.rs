//! A name for every label. Each has a prefix and a dot, so none can be one of an assembler's own words.

use rustc_hash::FxHashMap;

use crate::codegen::label::{Label, Referent};
use crate::codegen::routine::Item;
use crate::codegen::target::Target;
use crate::codegen::{Program, is_program};
use crate::ir::{DataContents, Linkage};

const LONGEST: usize = 48;

pub struct Names {
    names: Vec<String>,
    /// How many labels have wanted each name.
    counts: FxHashMap<String, usize>,
}

impl Names {
    pub fn new<T: Target>(program: &Program<T>) -> Self {
        let mut names = Names {
            names: vec![String::new(); program.labels.count()],
            counts: FxHashMap::default(),
        };
        let mut number = 0;
        for routine in &program.routines {
            if T::SYNTAX.scopes_local_labels {
                number = 0;
            }
            names.add(program, routine.label);
            let locals = routine.items.iter().filter_map(|item| match item {
                Item::Label(label) => Some(label),
                Item::Line(_) | Item::Barrier => None,
            });
            for label in locals {
                number += 1;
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

    fn add<T: Target>(&mut self, program: &Program<T>, label: Label) {
        let module = program.module;
        let (prefix, stem) = match program.labels.referent(label) {
            Referent::Function(id) => {
                let prefix = match module.functions[id].linkage {
                    Linkage::Export | Linkage::Foreign => "export",
                    _ if is_program(module, id) => "program",
                    Linkage::Import => "library",
                    _ => "support",
                };
                (prefix, &*module.functions[id].name)
            }
            Referent::Data(id) => ("data", &*module.data[id].name),
            Referent::Global(id) => ("variable", &*module.globals[id].name),
            Referent::Import(id) => ("import", &*module.functions[id].name),
            Referent::Float(_) => ("data", "float"),
            Referent::JumpTable | Referent::Local => ("data", "jump_table"),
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
fn opening_words<'a, T: Target>(
    program: &'a Program<T>,
    label: Label,
) -> impl Iterator<Item = &'a str> {
    let bytes = match program.labels.referent(label) {
        Referent::Data(id) => match &program.module.data[id].contents {
            DataContents::Constant { bytes, .. } => &bytes[..],
            DataContents::Zeroed(_) => &[],
        },
        _ => &[],
    };
    words_of(str::from_utf8(bytes).unwrap_or_default()).take(3)
}
