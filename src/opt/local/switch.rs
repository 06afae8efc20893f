//! Turns a chain of tests of one word against constants that lie close together into a switch.

use rustc_hash::FxHashSet;

use crate::ir::{Binary, Block, Cfg, Condition, Edge, Function, Op, Terminator, Value};
use crate::opt::edit::{self, extend_block};
use crate::opt::{Change, Context};

/// Fewer branches than this are as fast as one jump through a table.
const FEWEST_TARGETS: usize = 5;
/// The most entries that a table may have for each case, where it is hot and elsewhere.
const HOT_SPREAD: u64 = 8;
const SPREAD: u64 = 1;

struct Case<'a> {
    block: Block,
    tested: Value,
    constant: i64,
    equal: &'a Edge,
    otherwise: &'a Edge,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut change = Change::Nothing;
    let mut is_in_chain = function.blocks.beside(false);
    for &block in context.cfg.order() {
        if is_in_chain[block] || case(function, block).is_none() {
            continue;
        }
        let cases = chain(function, context.cfg, block);
        cases.iter().for_each(|case| is_in_chain[case.block] = true);
        if cases.len() < FEWEST_TARGETS {
            continue;
        }
        let spread = if context.is_hot(function, block) {
            HOT_SPREAD
        } else {
            SPREAD
        };
        if let Some(table) = JumpTable::new(&cases, spread) {
            table.install(function, block);
            change = Change::Edges;
        }
    }
    change
}

fn case(function: &Function, block: Block) -> Option<Case<'_>> {
    let Terminator::Branch {
        condition,
        edges: [yes, no],
    } = &function.blocks[block].terminator
    else {
        return None;
    };
    let (tested, constant, equal, otherwise) = match *function.op(*condition) {
        Op::Compare(Condition::Equal, left, right) => (left, function.as_word(right)?, yes, no),
        Op::Compare(Condition::NotEqual, left, right) => (left, function.as_word(right)?, no, yes),
        _ => return None,
    };
    Some(Case {
        block,
        tested,
        constant,
        equal,
        otherwise,
    })
}

fn chain<'a>(function: &'a Function, cfg: &Cfg, first: Block) -> Vec<Case<'a>> {
    let next = |previous: &Case| {
        let block = previous.otherwise.block;
        let data = &function.blocks[block];
        let only_tests = data
            .body
            .iter()
            .all(|&value| Some(value) == edit::selector(&data.terminator));
        cfg.only_predecessor(block)
            .filter(|_| only_tests && data.parameters.is_empty())?;
        case(function, block).filter(|case| case.tested == previous.tested)
    };
    std::iter::successors(case(function, first), next).collect()
}

struct JumpTable {
    tested: Value,
    lowest: i64,
    entries: Vec<Option<Edge>>,
    otherwise: Edge,
    /// The blocks of the chain after the first.
    skipped: Vec<Block>,
}

impl JumpTable {
    fn new(cases: &[Case], spread: u64) -> Option<JumpTable> {
        let last = cases.get(FEWEST_TARGETS - 1..)?.last()?;
        let targets: FxHashSet<_> = cases
            .iter()
            .map(|case| (case.equal.block, &case.equal.arguments))
            .collect();
        let constants = cases.iter().map(|case| case.constant);
        let (lowest, highest) = (constants.clone().min()?, constants.max()?);
        // Starting at 0 saves a subtraction.
        let lowest = if (0..=2).contains(&lowest) && spread > SPREAD {
            0
        } else {
            lowest
        };
        let span = highest.abs_diff(lowest);
        if targets.len() < FEWEST_TARGETS || span > spread * cases.len() as u64 {
            return None;
        }
        let mut entries = vec![None; span as usize + 1];
        for case in cases {
            entries[case.constant.abs_diff(lowest) as usize]
                .get_or_insert_with(|| case.equal.clone());
        }
        Some(JumpTable {
            tested: last.tested,
            lowest,
            entries,
            otherwise: last.otherwise.clone(),
            skipped: cases[1..].iter().map(|case| case.block).collect(),
        })
    }

    fn install(self, function: &mut Function, block: Block) {
        // A later block may still use one of the comparisons.
        for skipped in self.skipped {
            let mut comparison = std::mem::take(&mut function.blocks[skipped].body);
            function.blocks[block].body.append(&mut comparison);
        }
        let index = extend_block(function, block, |build| {
            build.with_word(Binary::Subtract, self.tested, self.lowest)
        });
        let miss = Edge {
            block: function.add_block(),
            arguments: Vec::new(),
        };
        function.blocks[miss.block].terminator = Terminator::Jump(self.otherwise);
        let edges = self.entries.into_iter().chain([None]);
        let edges = edges
            .map(|entry| entry.unwrap_or_else(|| miss.clone()))
            .collect();
        function.blocks[block].terminator = Terminator::Switch { index, edges };
    }
}
