//! Finds the type of what stands before an `'s`, in a sentence that is still being written.

use super::loaders::{Overlay, Texts};
use super::{File, Program};
use crate::abi::Type;
use crate::syntax::lexer::Kind;

impl File<'_> {
    /// `possessive` is the index of the `'s`.
    pub(super) fn owner_type(self, possessive: usize) -> Option<Type> {
        let (lexemes, first) = (self.lexemes(), self.owner_start(possessive)?);
        let named = self.name_of(first).filter(|_| first + 1 == possessive);
        (self.type_ending_at(lexemes[possessive - 1].range.end))
            .or_else(|| self.program.definition(named?.definition).ty)
            .or_else(|| self.probe(first, possessive))
    }

    /// That of the longest expression that ends there.
    fn type_ending_at(self, offset: usize) -> Option<Type> {
        let (types, end) = (self.program.index().types(), self.span(offset..offset).end);
        let ending = types.iter().filter(|it| it.0.end == end);
        ending.min_by_key(|it| it.0.start).map(|it| it.1)
    }

    /// The first lexeme of a chain such as `{element 1 of points}'s corner`.
    fn owner_start(self, mut at: usize) -> Option<usize> {
        let lexemes = self.lexemes();
        let (first, mut closed) = (lexemes.sentence(at).start, 0);
        loop {
            at = at.checked_sub(1).filter(|&at| at >= first)?;
            match lexemes.word(at) {
                "}" | "]" => closed += 1,
                "{" | "[" => closed -= 1,
                _ => {}
            }
            let goes_on =
                lexemes.kind(at) == Kind::Possessive || lexemes.word_before(at, 1) == "'s";
            if closed <= 0 && !goes_on {
                return Some(at);
            }
        }
    }

    /// Checks the program again, with a sentence that only reads the owner in place of this one.
    fn probe(self, first: usize, possessive: usize) -> Option<Type> {
        let (lexemes, text) = (self.lexemes(), self.text());
        let owner = lexemes.range_of(first..possessive);
        let action = lexemes.action(first).start;
        let rest = text[owner.end..]
            .find('\n')
            .map_or("", |at| &text[owner.end + at..]);
        let mut owner = text[owner].to_owned();
        if lexemes[first].in_hole {
            owner = owner.replace("\\\"", "\"");
        }
        let start = format!(
            "{} Print {owner}",
            &text[..lexemes.get(action)?.range.start]
        );
        let texts = Texts::from([(
            self.identity().to_owned(),
            format!("{start}.\n{rest}").into(),
        )]);
        let loader = Overlay {
            texts: &texts,
            under: self.program,
        };
        let root = &self.program.root().data.source.path;
        let probe = Program::new(root, &loader, &self.program.options);
        let ty = probe.file(self.identity())?.type_ending_at(start.len())?;
        if !matches!(ty, Type::Thing(_)) {
            return Some(ty);
        }
        // A thing is numbered anew in each program, so it is found again by its name.
        let (name, own) = (probe.index().type_name(ty), self.program.index());
        let defined = own.definitions().iter().filter_map(|it| it.ty);
        let mut known = defined.chain(own.types().iter().map(|it| it.1));
        known.find(|&it| matches!(it, Type::Thing(_)) && own.type_name(it) == name)
    }
}
