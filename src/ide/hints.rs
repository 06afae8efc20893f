//! Shows what punctuation and precedence have decided: which clause each period closes, and how calls group.

use std::ops::Range;

use super::File;
use crate::source::Span;
use crate::syntax::ast::{Expression, ExpressionKind};
use crate::syntax::visit;

/// Words to show at a place, which are not part of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: usize,
    pub text: String,
    pub kind: HintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    /// It follows a run of periods, and names their clauses in turn.
    Closing,
    /// A brace that would change nothing if it were typed.
    Grouping,
}

/// A header is cut to about so many characters.
const LONGEST_HEADER: usize = 32;

impl File<'_> {
    /// In order.
    pub fn hints(self) -> Vec<Hint> {
        let mut groups = Vec::new();
        self.statements(&mut |it| visit::operands(it, &mut |it| find_groups(it, &mut groups)));
        // The parser spells out some sugar by repeating a part of the tree.
        groups.sort();
        groups.dedup();
        let braces = groups.into_iter().flat_map(|span| {
            let Range { start, end } = self.range(span);
            [(start, "{"), (end, "}")].map(|(offset, brace)| Hint {
                offset,
                text: brace.into(),
                kind: HintKind::Grouping,
            })
        });
        let mut hints: Vec<_> = braces.collect();

        let closings = self.module().map_or(&[][..], |it| &it.closings);
        for run in closings.chunk_by(|one, next| one.period.end == next.period.start) {
            let offset = self.range(run[run.len() - 1].period).end;
            let names: Vec<_> = run
                .iter()
                .map(|it| self.clause_name(self.range(it.header), offset))
                .collect();
            hints.push(Hint {
                offset,
                text: format!("closes {}", names.join(", ")),
                kind: HintKind::Closing,
            });
        }
        hints.sort_by_key(|it| it.offset);
        hints
    }

    /// The header of the clause that the period at this offset closes.
    pub(super) fn closed_by(self, offset: usize) -> Option<Range<usize>> {
        let mut closings = self.module()?.closings.iter();
        let closing = closings.find(|it| self.range(it.period).start == offset)?;
        Some(self.range(closing.header))
    }

    /// Its opening words, and more of a header that is not on the line of the hint.
    fn clause_name(self, header: Range<usize>, hint: usize) -> String {
        let is_near = self.lines().position(header.start).line == self.lines().position(hint).line;
        let mut words = self.text()[header].split_whitespace();
        let mut name = words.next().unwrap_or_default().to_owned();
        for word in words {
            let is_opening = [
                "for",
                "but",
                "on",
                "in",
                "in case",
                "depending",
                "otherwise",
            ]
            .contains(&&*name.to_lowercase());
            if !is_opening && is_near {
                break;
            }
            if name.len() + word.len() >= LONGEST_HEADER {
                return name + " …";
            }
            name = name + " " + word;
        }
        name
    }
}

/// Finds each call that is an operand, and each argument that has operands, unless it is in braces.
fn find_groups(expression: &Expression, groups: &mut Vec<Span>) {
    use ExpressionKind::{Format, List, Map, Treating, Tuple};
    let is_delimited = matches!(
        expression.kind,
        Format(_) | List(_) | Map(_) | Tuple(_) | Treating(_)
    );
    visit::children(expression, &mut |child| {
        let is_bare_call = arguments(child)
            .last()
            .is_some_and(|last| last.span.end == child.span.end);
        groups.extend((is_bare_call && !is_delimited).then_some(child.span));
        find_groups(child, groups);
    });
    let compound = arguments(expression)
        .iter()
        .filter(|it| is_bare_operation(it));
    groups.extend(compound.map(|it| it.span));
}

fn arguments(expression: &Expression) -> &[Expression] {
    match &expression.kind {
        ExpressionKind::Call(call) | ExpressionKind::Maker { call, .. } => &call.arguments,
        ExpressionKind::Possessive(possessive) => &possessive.arguments,
        _ => &[],
    }
}

/// Whether it is an operand and then words that a reader could apply to the whole call.
fn is_bare_operation(argument: &Expression) -> bool {
    use ExpressionKind::{Arithmetic, Cast, Compare, Holds, OrElse, Phrase, Radix, Test};
    let mut starts_with_operand = false;
    visit::children(argument, &mut |it| {
        starts_with_operand |= it.span.start == argument.span.start
    });
    starts_with_operand
        && matches!(
            argument.kind,
            Arithmetic { .. }
                | Cast { .. }
                | Compare { .. }
                | Holds { .. }
                | OrElse { .. }
                | Phrase(_)
                | Radix { .. }
                | Test { .. }
        )
}
