//! A static estimate of how often code runs, which the optimiser and the targets share.
//!
//! Code is *hot* on a way round a loop, or through a hot function, that passes no cold block and no
//! system call. A function is hot if it recurses, is exported, or is called from hot code. Only hot
//! code may be made larger for speed; everything else is made small.

use super::{
    Block, CallGraph, Cfg, Cfgs, Function, FunctionId, Loop, Module, Op, Table, Terminator, Value,
};

/// The weight of one pass through a hot function, against 1 for a byte of code.
pub const HOT: u32 = 8;
/// Each loop is taken to make 2³ trips, and to matter no more when it is deeper than four.
const TRIP_BITS: u32 = 3;
const DEEPEST: usize = 4;

#[derive(Default)]
pub struct Hotness {
    is_hot: Table<FunctionId, bool>,
    /// Every way to a return passes a system call or a cold block.
    is_slow: Table<FunctionId, bool>,
}

impl Hotness {
    /// Every reached function with a body must have its [`Cfg`].
    pub fn new(module: &Module, calls: &CallGraph<FunctionId>, cfgs: &Cfgs) -> Self {
        let mut hotness = Hotness {
            is_hot: module.functions.beside(false),
            is_slow: module.functions.beside(false),
        };
        let with_body = |&id: &FunctionId| Some((id, &module.functions[id], cfgs[id].as_ref()?));
        let bodies = calls.order().iter().filter_map(with_body);
        for (id, function, cfg) in bodies.clone() {
            hotness.is_slow[id] = hotness.frequencies(function, cfg).is_slow;
        }
        for (id, function, cfg) in bodies.rev() {
            let is_offered = function.linkage.is_entered_from_outside() && !module.is_entered_once;
            hotness.is_hot[id] |= calls.is_recursive(id) || is_offered;
            if !hotness.is_hot[id] && !cfg.has_cycle {
                continue;
            }
            for &block in cfg.order() {
                if hotness.weight(id, function, cfg, block) > 0 {
                    for op in function.operations(&[block]) {
                        if let Op::Call { function, .. } = *op {
                            hotness.is_hot[function] = true;
                        }
                    }
                }
            }
        }
        hotness
    }

    /// Leaves only loops hot, for code whose callers are not all known yet.
    pub fn forget_callers(&mut self) {
        self.is_hot.values_mut().for_each(|is_hot| *is_hot = false);
    }

    pub fn is_hot(&self, id: FunctionId) -> bool {
        self.is_hot[id]
    }

    pub fn is_slow(&self, id: FunctionId) -> bool {
        self.is_slow[id]
    }

    /// What a cycle spent in the block is worth, in bytes of code: 0 unless it is hot.
    pub fn weight(&self, id: FunctionId, function: &Function, cfg: &Cfg, block: Block) -> u32 {
        let is_hot = self.is_hot[id];
        if cfg.cold[block] || (!is_hot && !cfg.has_cycle) {
            return 0;
        }
        let weight = self.frequencies(function, cfg).weights[block];
        if is_hot || weight > HOT { weight } else { 0 }
    }

    /// [`Hotness::weight`] for every block.
    pub fn weights(&self, id: FunctionId, function: &Function, cfg: &Cfg) -> Table<Block, u32> {
        let weight = |block| self.weight(id, function, cfg, block);
        function.blocks.ids().map(weight).collect()
    }

    /// Whether the block, hot or cold, lies directly in a loop or function that is hot.
    pub fn is_repeated(
        &self,
        id: FunctionId,
        function: &Function,
        cfg: &Cfg,
        block: Block,
    ) -> bool {
        match cfg.innermost_loop(block) {
            Some(this) => self.frequencies(function, cfg).spins[this],
            None => self.is_hot[id],
        }
    }

    fn frequencies<'a>(&self, function: &Function, cfg: &'a Cfg) -> &'a Frequencies {
        cfg.frequencies
            .get_or_init(|| Frequencies::new(function, cfg, &self.is_slow))
    }
}

/// How often each block of one function would run if the function were hot.
#[derive(Clone)]
pub(super) struct Frequencies {
    weights: Table<Block, u32>,
    /// Which loops can make a trip without a system call or a cold block.
    spins: Table<Loop, bool>,
    is_slow: bool,
}

impl Frequencies {
    fn new(function: &Function, cfg: &Cfg, is_slow: &Table<FunctionId, bool>) -> Self {
        let is_slow = |&value: &Value| match *function.op(value) {
            Op::SystemCall(_) => true,
            Op::Call { function, .. } => is_slow[function],
            _ => false,
        };
        let mut quick = cfg.graph.beside(false);
        for &block in cfg.order() {
            quick[block] = !cfg.cold[block] && !function.blocks[block].body.iter().any(is_slow);
        }
        let mut spins = match cfg.has_cycle {
            true => cfg.loops().beside(true),
            false => Table::default(),
        };
        let mut shares = find_shares(cfg, &quick, &mut spins);
        if spins.values().any(|&spins| !spins) {
            shares = find_shares(cfg, &quick, &mut spins.clone());
        }
        let mut frequencies = Frequencies {
            weights: shares,
            spins,
            is_slow: true,
        };
        frequencies.weigh(function, cfg);
        frequencies
    }

    /// Turns shares into weights. A block that leads only to slow ones counts for nothing.
    fn weigh(&mut self, function: &Function, cfg: &Cfg) {
        for &block in cfg.order().iter().rev() {
            if self.weights[block] == 0 {
                continue;
            }
            let returns = matches!(function.blocks[block].terminator, Terminator::Return(_));
            let goes_on = cfg.graph.successors(block).iter().any(|&to| {
                match cfg.graph.leads_backwards(block, to) {
                    true => cfg.innermost_loop(to).is_some_and(|this| self.spins[this]),
                    false => self.weights[to] > 0,
                }
            });
            self.is_slow &= !returns;
            let spinning = cfg.loops_around(block).filter(|&this| self.spins[this]);
            match returns || goes_on {
                true => self.weights[block] <<= TRIP_BITS * spinning.take(DEEPEST).count() as u32,
                false => self.weights[block] = 0,
            }
        }
    }
}

/// The part of its loop's trips in which each block runs, or 0 if it is only reached slowly. A loop
/// that `spins` counts however it was entered. Afterwards, `spins` says which loops really do.
fn find_shares(
    cfg: &Cfg,
    quick: &Table<Block, bool>,
    spins: &mut Table<Loop, bool>,
) -> Table<Block, u32> {
    let headed_by = |block| (cfg.graph.is_header(block)).then(|| cfg.innermost_loop(block))?;
    let mut shares = cfg.graph.beside(0);
    let mut on_entry = spins.beside(0);
    shares[Block::ENTRY] = HOT;
    for &block in cfg.order() {
        if let Some(this) = headed_by(block) {
            on_entry[this] = shares[block];
            if std::mem::take(&mut spins[this]) && shares[block] == 0 {
                shares[block] = HOT;
            }
        }
        if shares[block] == 0 || !quick[block] {
            shares[block] = 0;
            continue;
        }
        shares[block] = shares[block].clamp(HOT / 4, HOT);
        let around = cfg.innermost_loop(block);
        let successors = cfg.graph.successors(block);
        let stays =
            |to: Block| quick[to] && around.is_none_or(|this| cfg.loops().contains(this, to));
        let share = match *successors {
            [_] => shares[block],
            [yes, no] => shares[block].div_ceil(1 + u32::from(stays(yes) && stays(no))),
            _ => {
                let staying = successors.iter().filter(|&&to| stays(to)).count();
                shares[block].div_ceil(staying.max(1) as u32)
            }
        };
        for &to in successors.iter().filter(|&&to| quick[to]) {
            let left = around.and_then(|_| cfg.loop_left(block, to));
            let share = left.map_or(share, |left| on_entry[left]);
            if !cfg.graph.leads_backwards(block, to) {
                shares[to] = (shares[to] + share).min(HOT);
            } else if let Some(this) = headed_by(to) {
                spins[this] |= share > 0;
            }
        }
    }
    shares
}
