//! Which variables have names at each sentence of a function.
//!
//! The typed tree has no scopes, so they are read off where each variable is mentioned. Sentences are
//! numbered in order. A name lasts from its declaration to the end of the innermost branch that holds
//! all its mentions, unless a later variable takes it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::inspection::{Frame, Variable};
use crate::check::tree::{ExpressionKind, Function, Statement, StatementKind, VariableId};
use crate::check::walk;
use crate::lower::function::body::Origin;
use crate::source::Span;

/// Each scope lists all its variables, which is quadratic. So in a function with more than this many, a
/// name that is not taken twice starts with its branch.
const MOST_EXACT: usize = 64;

#[derive(Default)]
struct Outline {
    numbers: FxHashMap<Span, usize>,
    /// The sentences of each branch, and the branch round it. The first is the whole function.
    branches: Vec<(Range<usize>, usize)>,
    /// In the order of their first mentions.
    mentions: Vec<Mentions>,
    positions: FxHashMap<VariableId, usize>,
}

struct Mentions {
    variable: VariableId,
    /// The first sentence that can name it, and the last that does.
    first: usize,
    last: usize,
    /// The branch of its first mention.
    branch: usize,
    /// A changeable loop variable's name ends with its loop.
    end: Option<usize>,
}

impl Outline {
    fn number(&mut self, span: Span) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(span).or_insert(next)
    }

    fn mention(&mut self, variable: VariableId, first: usize, last: usize, branch: usize) {
        let position = *self.positions.entry(variable).or_insert_with(|| {
            self.mentions.push(Mentions {
                variable,
                first,
                last,
                branch,
                end: None,
            });
            self.mentions.len() - 1
        });
        self.mentions[position].last = last.max(self.mentions[position].last);
    }

    fn branch(&mut self, block: &[Statement], outer: usize) {
        let (start, this) = (self.numbers.len(), self.branches.len());
        self.branches.push((start..start, outer));
        block.iter().for_each(|it| self.statement(it, this));
        self.branches[this].0.end = self.numbers.len();
    }

    fn statement(&mut self, statement: &Statement, branch: usize) {
        let here = self.number(statement.span);
        walk::expressions_of(statement, &mut |expression| {
            if let ExpressionKind::Read(place) = &expression.kind {
                self.mention(place.variable, here, here, branch);
            }
        });
        let first = here + usize::from(walk::loop_body(statement).is_none());
        walk::own_targets(statement, &mut |it| self.mention(it, first, here, branch));
        if let StatementKind::If {
            branches,
            otherwise,
        } = &statement.kind
        {
            for it in branches {
                self.number(it.span);
                self.branch(&it.body, branch);
            }
            return self.branch(otherwise, branch);
        }
        walk::blocks(statement, &mut |block| {
            block.iter().for_each(|it| self.statement(it, branch))
        });
        if let StatementKind::Each {
            variable,
            collection,
            ..
        } = &statement.kind
            && let ExpressionKind::Lend(_) = collection.kind
        {
            self.mentions[self.positions[variable]].end = Some(self.numbers.len());
        }
    }

    /// The sentences of the innermost branch that holds them all.
    fn around(&self, mentions: &Mentions) -> Range<usize> {
        let (mut sentences, mut outer) = self.branches[mentions.branch].clone();
        while mentions.last >= sentences.end {
            (sentences, outer) = self.branches[outer].clone();
        }
        sentences.start..mentions.end.unwrap_or(sentences.end)
    }
}

/// `describe` gives nothing for a variable that is not to be shown.
pub fn frame(
    function: &Function,
    origin: Origin,
    describe: impl Fn(VariableId) -> Option<Variable>,
) -> Frame {
    let mut outline = Outline::default();
    outline.branch(&function.body, 0);
    // The code that ends a function stands under its header.
    outline.number(function.span);
    let whole = 0..outline.numbers.len();
    outline.branches[0].0 = whole.clone();

    let is_own = |it: &&Mentions| match it.variable {
        VariableId::Local(index) => index as usize >= function.parameters,
        VariableId::Global(_) => origin == Origin::Program(None),
    };
    let own = outline.mentions.iter().filter(is_own);
    let own: Vec<_> = own
        .filter_map(|it| Some((describe(it.variable)?, it)))
        .collect();
    let parameters = (0..function.parameters as u32).map(VariableId::Local);
    let mut frame = Frame {
        parameters: parameters.filter_map(&describe).collect(),
        ..Frame::default()
    };
    let mut bearers = FxHashMap::<_, usize>::default();
    for variable in frame.parameters.iter().chain(own.iter().map(|it| &it.0)) {
        *bearers.entry(variable.name.clone()).or_default() += 1;
    }
    let (is_small, mut scoped) = (own.len() <= MOST_EXACT, Vec::new());
    for (variable, mentions) in own {
        let mut extent = outline.around(mentions);
        if is_small || bearers[&variable.name] > 1 {
            extent.start = mentions.first;
        }
        match extent == whole {
            true => frame.locals.push(variable),
            false => scoped.push((variable, extent)),
        }
    }

    let bounds = scoped.iter().flat_map(|(_, it)| [it.start, it.end]);
    let mut starts: Vec<_> = bounds.chain([0]).collect();
    starts.sort_unstable();
    starts.dedup();
    frame.scopes = starts.iter().map(|&it| visible(&scoped, it)).collect();
    let scope = |(span, number)| (span, starts.partition_point(|&start| start <= number) - 1);
    frame.scope_of = outline.numbers.into_iter().map(scope).collect();
    frame
}

fn visible(scoped: &[(Variable, Range<usize>)], sentence: usize) -> Vec<Variable> {
    let mut names = FxHashSet::default();
    let latest_first = scoped.iter().rev();
    let mut visible: Vec<_> = latest_first
        .filter(|(it, extent)| extent.contains(&sentence) && names.insert(&it.name))
        .map(|(it, _)| it.clone())
        .collect();
    visible.reverse();
    visible
}
