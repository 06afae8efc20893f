//! A function's header, and which of its arguments is being written.

use std::ops::Range;

use super::{File, Program};
use crate::check::index::{DefinitionId, DefinitionKind};
use crate::syntax::spelling;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `To gcd with a number called high and a number called low.`
    pub label: String,
    /// Where each lies in the label.
    pub parameters: Vec<Range<usize>>,
    /// The one at the cursor.
    pub active: usize,
    /// In Markdown.
    pub docs: String,
}

impl File<'_> {
    /// That of the innermost call whose arguments this offset is among.
    pub fn signature(self, offset: usize) -> Option<Signature> {
        let lexemes = self.lexemes();
        let end = lexemes.first_from(self.clamp(offset));
        let (mut closed, mut active) = (0, 0);
        for at in (lexemes.action(end).start..end).rev() {
            match lexemes.word(at) {
                "}" | "]" => closed += 1,
                "{" | "[" if closed > 0 => closed -= 1,
                "{" | "[" => active = 0,
                _ if closed > 0 => {}
                "and" => active += 1,
                "of" | "with" | "to" | "on" => {
                    let Some(name) = self.name_of(at.wrapping_sub(1)) else {
                        continue;
                    };
                    let id = name.definition;
                    if self.program.definition(id).kind != DefinitionKind::Function
                        || name.is_definition
                    {
                        continue;
                    }
                    let owner = self.name_of(at.wrapping_sub(3));
                    let has_receiver = lexemes.word_before(at, 2) == "'s"
                        && self.module_at(at.wrapping_sub(3)).is_none()
                        && owner.is_none_or(|it| {
                            self.program.definition(it.definition).kind != DefinitionKind::Thing
                        });
                    return Some(Signature {
                        active: active + usize::from(has_receiver),
                        docs: self.program.documentation(id),
                        ..self.program.signature(id)
                    });
                }
                _ => {}
            }
        }
        None
    }
}

impl Program {
    /// Without its docs.
    pub(super) fn signature(&self, function: DefinitionId) -> Signature {
        let mut label = format!("To {}", spelling(&self.definition(function).name));
        let mut parameters = Vec::new();
        for (name, ty, is_changeable) in self.index().parameters(function) {
            label += if parameters.is_empty() {
                " with "
            } else {
                " and "
            };
            let start = label.len();
            label += &match ty {
                Some(ty) if is_changeable => {
                    format!("a changeable {} called ", self.index().type_name(ty))
                }
                Some(ty) => format!("{} called ", self.a(ty)),
                None => String::new(),
            };
            label += &spelling(name);
            parameters.push(start..label.len());
        }
        Signature {
            label: label + ".",
            parameters,
            active: 0,
            docs: String::new(),
        }
    }
}
