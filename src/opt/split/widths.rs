//! Finds the words that fit in 32 bits, across calls and globals.
//!
//! The range analysis of each function is told what is known so far of its parameters, of its
//! callees' results and of the globals. That is nothing at first, so every finding is sound and the
//! sweeps may stop at any time. Results travel up the call graph, arguments down, and results up again.

use crate::ir::{
    Block, Function, FunctionId, GlobalId, Linkage, Op, Regions, Table, Terminator, Type, Unary,
    Value,
};
use crate::opt::Program;
use crate::opt::ranges::{Interval, MAPPED, Ranges};

const ADDRESSES: Interval = Interval::new(0, MAPPED.high);
/// Where a program or a library can lie: the stack is above them.
const STATICS: Interval = Interval::new(MAPPED.low, 0xFFE0_0000);
/// No block is larger, as the allocator sees to.
const LENGTHS: Interval = Interval::new(0, 0x7000_0000);

/// What the high half of a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// Zero. A float, having no halves, counts as this too.
    Unsigned,
    /// Copies of the low half's sign.
    Signed,
    Full,
}

impl Width {
    pub fn of(ty: Type, interval: Interval) -> Width {
        if ty != Type::Word || interval.is_within(Interval::UNSIGNED_HALF) {
            Width::Unsigned
        } else if interval.is_within(Interval::SIGNED_HALF) {
            Width::Signed
        } else {
            Width::Full
        }
    }

    /// How many values stand for it.
    pub fn parts(self) -> usize {
        1 + usize::from(self == Width::Full)
    }
}

/// Those of all that passes between functions.
pub struct Widths {
    pub parameters: Table<FunctionId, Vec<Width>>,
    pub results: Table<FunctionId, Vec<Width>>,
    pub globals: Table<GlobalId, Width>,
}

/// Where a word is used.
type Use = (FunctionId, Block, Value);

struct Analysis<'a> {
    program: &'a Program<'a>,
    ranges: Table<FunctionId, Option<Ranges>>,
    /// What each function's ranges were found from.
    given: Table<FunctionId, Vec<(Value, Interval)>>,
    arguments: Table<FunctionId, Vec<Vec<Use>>>,
    returned: Table<FunctionId, Vec<Vec<Use>>>,
    written: Table<GlobalId, Vec<Use>>,
    /// The kernel calls it, with a word in each register.
    is_called_by_kernel: Table<FunctionId, bool>,
    results: Table<FunctionId, Vec<Interval>>,
    globals: Table<GlobalId, Interval>,
}

impl Widths {
    /// Also gives the ranges within each function that has a body.
    pub fn find(program: &Program) -> (Widths, Table<FunctionId, Option<Ranges>>) {
        let mut analysis = Analysis::new(program);
        let up = program.summaries.calls.order();
        let down: Vec<_> = up.iter().rev().copied().collect();
        for sweep in [up, &down, up] {
            sweep.iter().for_each(|&id| analysis.refine(id));
            analysis.refine_globals();
        }
        let module = &*program.module;
        let widths = |types: &[Type], intervals: &[Interval]| {
            let both = types.iter().zip(intervals);
            both.map(|(&ty, &known)| Width::of(ty, known)).collect()
        };
        let functions = || module.functions.iter();
        let widths = Widths {
            parameters: functions()
                .map(|(id, it)| widths(&it.parameters, &analysis.parameters(id)))
                .collect(),
            results: functions()
                .map(|(id, it)| widths(&it.results, &analysis.results[id]))
                .collect(),
            globals: (module.globals.iter())
                .map(|(id, it)| Width::of(it.ty, analysis.globals[id]))
                .collect(),
        };
        (widths, analysis.ranges)
    }
}

impl<'a> Analysis<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        let (functions, globals) = (&program.module.functions, &program.module.globals);
        let lists = |types: &[Type]| vec![Vec::new(); types.len()];
        let unknown = |function: &Function| vec![Interval::ANY; function.results.len()];
        let mut analysis = Analysis {
            program,
            ranges: functions.ids().map(|_| None).collect(),
            given: functions.beside(Vec::new()),
            arguments: functions.values().map(|it| lists(&it.parameters)).collect(),
            returned: functions.values().map(|it| lists(&it.results)).collect(),
            written: globals.beside(Vec::new()),
            is_called_by_kernel: functions.beside(false),
            results: functions.values().map(unknown).collect(),
            globals: globals.beside(Interval::ANY),
        };
        let mut entered = Vec::from_iter(program.module.entry);
        for (id, function, cfg) in program.bodies() {
            function.add_addressed_functions(cfg.order(), &mut entered);
            for &block in cfg.order() {
                analysis.note_uses(id, function, block);
            }
        }
        for id in entered {
            analysis.is_called_by_kernel[id] = true;
        }
        analysis
    }

    fn note_uses(&mut self, id: FunctionId, function: &Function, block: Block) {
        let own = &function.blocks[Block::ENTRY].parameters;
        for op in function.operations(&[block]) {
            match *op {
                Op::Call {
                    function: callee,
                    ref arguments,
                } => {
                    for (place, &argument) in arguments.iter().enumerate() {
                        // A parameter that is passed on to itself adds nothing.
                        if callee != id || argument != own[place] {
                            self.arguments[callee][place].push((id, block, argument));
                        }
                    }
                }
                Op::WriteGlobal(global, value) => self.written[global].push((id, block, value)),
                _ => {}
            }
        }
        if let Terminator::Return(results) = &function.blocks[block].terminator {
            for (uses, &result) in self.returned[id].iter_mut().zip(results) {
                uses.push((id, block, result));
            }
        }
    }

    fn hull(&self, uses: &[Use]) -> Interval {
        let interval = |&(id, block, value): &Use| match &self.ranges[id] {
            Some(ranges) => ranges.at(block, value),
            None => Interval::ANY,
        };
        let hull = uses.iter().map(interval).reduce(Interval::hull);
        hull.unwrap_or(Interval::only(0))
    }

    fn parameters(&self, id: FunctionId) -> Vec<Interval> {
        let function = &self.program.module.functions[id];
        let is_open = self.program.summaries[id].is_exposed || !function.has_body();
        let parameter = |(place, uses): (usize, &Vec<Use>)| {
            if self.is_called_by_kernel[id] || function.short_parameters.get(place) == Some(&true) {
                Interval::UNSIGNED_HALF
            } else if is_open {
                Interval::ANY
            } else {
                self.hull(uses)
            }
        };
        self.arguments[id]
            .iter()
            .enumerate()
            .map(parameter)
            .collect()
    }

    fn refine(&mut self, id: FunctionId) {
        let (function, Some(cfg)) = (&self.program.module.functions[id], &self.program.cfgs[id])
        else {
            return;
        };
        let parameters = function.blocks[Block::ENTRY].parameters.iter().copied();
        let mut given: Vec<_> = parameters.zip(self.parameters(id)).collect();
        let values = function.values.iter();
        given.extend(values.filter_map(|(value, it)| Some((value, self.known(function, &it.op)?))));
        if self.ranges[id].is_some() && given == self.given[id] {
            return;
        }
        self.ranges[id] = Some(Ranges::find(function, cfg, &given));
        self.given[id] = given;
        if matches!(function.linkage, Linkage::Program | Linkage::Support) {
            self.results[id] = self.returned[id].iter().map(|it| self.hull(it)).collect();
        }
    }

    fn refine_globals(&mut self) {
        for id in self.globals.ids() {
            self.globals[id] = self.hull(&self.written[id]).hull(Interval::only(0));
        }
    }

    /// What the range analysis cannot see for itself. The operation may be in no block.
    fn known(&self, function: &Function, op: &Op) -> Option<Interval> {
        match *op {
            Op::Address { offset, .. } if is_near(offset) => STATICS.shifted(offset.into()),
            Op::StackArea(_) => Some(MAPPED),
            Op::Load {
                width: 8, regions, ..
            } => stored_in(regions),
            Op::ReadGlobal(global) => Some(self.globals[global]),
            Op::Result { call, index } => match *function.op(call) {
                Op::Call { function, .. } => self.results[function].get(index as usize).copied(),
                _ => None,
            },
            Op::SystemCall(_) => Some(Interval::SIGNED_HALF),
            Op::Unary(Unary::HighestBit | Unary::LowestBit, _) => Some(Interval::new(0, 63)),
            _ => None,
        }
    }
}

/// Whether a symbol's address, with this offset, can wrap past neither end of memory.
pub fn is_near(offset: i32) -> bool {
    (-(1 << 12)..1 << 20).contains(&offset)
}

/// What a word of this kind of memory is known to be, if that fits its low half.
pub fn stored_in(regions: Regions) -> Option<Interval> {
    match regions.memory() {
        _ if regions.holds_addresses() => Some(ADDRESSES),
        Regions::LENGTH => Some(LENGTHS),
        Regions::REFERENCES => Some(Interval::UNSIGNED_HALF),
        _ => None,
    }
}
