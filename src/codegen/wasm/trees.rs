//! Finds the values that need no local, as each can be worked out on the operand stack where it is used.
//!
//! Such a value is *folded* into its only user, which is in the same block. That makes each block a
//! list of *statements*, each the root of a tree. Folding moves an instruction down to its root, so a
//! load may pass no write on the way, and a call may pass nothing that touches memory or can trap.

use crate::ir::{Binary, Block, Function, Module, Op, Table, Terminator, Value};

/// The walks of a tree recurse.
const DEEPEST: u8 = 32;

pub struct Trees<'a> {
    function: &'a Function,
    uses: Table<Value, u32>,
    is_folded: Table<Value, bool>,
}

/// Where an operand is needed. The counts are of the instructions from there to the end of the block.
#[derive(Clone, Copy)]
struct Site {
    block: Block,
    writes: u32,
    effects: u32,
    depth: u8,
    /// It is on one of several edges.
    is_conditional: bool,
}

impl<'a> Trees<'a> {
    pub fn new(module: &Module, function: &'a Function, blocks: &[Block]) -> Self {
        let mut trees = Trees {
            function,
            uses: function.values.beside(0),
            is_folded: function.values.beside(false),
        };
        for &block in blocks {
            function.each_use_in(block, |operand| trees.uses[operand] += 1);
            // It is tested before it is cut to 32 bits.
            if let Terminator::Switch { index, .. } = function.blocks[block].terminator {
                trees.uses[index] += 1;
            }
        }
        let mut sites = function.values.beside(None);
        for &block in blocks {
            trees.fold(module, block, &mut sites);
        }
        trees
    }

    /// Goes backwards, so that a value comes after its user.
    fn fold(&mut self, module: &Module, block: Block, sites: &mut Table<Value, Option<Site>>) {
        let (function, data) = (self.function, &self.function.blocks[block]);
        let mut here = Site {
            block,
            writes: 0,
            effects: 0,
            depth: 0,
            is_conditional: false,
        };
        data.terminator
            .each_operand(|operand| sites[operand] = Some(here));
        if let edges @ [_, _, ..] = data.terminator.edges() {
            for &argument in edges.iter().flat_map(|edge| &edge.arguments) {
                sites[argument] = Some(Site {
                    is_conditional: true,
                    ..here
                });
            }
        }
        for &value in data.body.iter().rev() {
            let op = function.op(value);
            let reads = matches!(op, Op::Load { .. } | Op::ReadGlobal(_));
            let can_call_at = |site: &Site| site.effects == here.effects && !site.is_conditional;
            let can_move = |site: &Site| match *op {
                Op::Result { call, .. } => {
                    module.functions[function.callee(call)].results.len() == 1 && can_call_at(site)
                }
                // Its user is its result, and the two go together.
                Op::Call { .. } => site.depth > 0,
                Op::SystemCall(_) => can_call_at(site),
                _ => !reads || site.writes == here.writes,
            };
            let is_near = |site: &Site| {
                site.block == block && (site.depth < DEEPEST || matches!(op, Op::Call { .. }))
            };
            let user =
                sites[value].filter(|it| self.uses[value] == 1 && is_near(it) && can_move(it));
            self.is_folded[value] = user.is_some();

            let writes = op.is_call() || matches!(op, Op::Store { .. } | Op::WriteGlobal(..));
            here.writes += u32::from(writes);
            here.effects += u32::from(writes || reads || divides(op));
            let site = user.map_or(here, |user| Site {
                depth: user.depth + 1,
                ..if writes { here } else { user }
            });
            op.each_operand(|operand| sites[operand] = Some(site));
        }
    }

    pub fn is_folded(&self, value: Value) -> bool {
        self.is_folded[value]
    }

    /// Whether it is used, and is neither folded nor made afresh at each use.
    pub fn needs_local(&self, value: Value) -> bool {
        let op = self.function.op(value);
        let is_remade = op.is_constant() || matches!(op, Op::StackArea(_) | Op::Call { .. });
        self.uses[value] > 0 && !self.is_folded[value] && !is_remade
    }

    /// Each statement of the block, with the values that it yields: itself, or the results of a call.
    pub fn statements(&self, block: Block) -> impl Iterator<Item = (Value, &'a [Value])> {
        let function = self.function;
        let groups = (function.blocks[block].body)
            .chunk_by(move |_, &next| matches!(function.op(next), Op::Result { .. }));
        groups.filter_map(move |group| match function.op(group[0]) {
            _ if self.is_folded[group[0]] => None,
            Op::StackArea(_) => None,
            Op::Call { .. } => Some((group[0], &group[1..])),
            _ => Some((group[0], group)),
        })
    }

    /// Visits the values that are read from locals in working out this operand.
    pub fn each_leaf(&self, operand: Value, visit: &mut impl FnMut(Value)) {
        if self.is_folded[operand] {
            (self.function.op(operand)).each_operand(|inner| self.each_leaf(inner, visit));
        } else if self.needs_local(operand) {
            visit(operand);
        }
    }
}

fn divides(op: &Op) -> bool {
    use Binary::{Divide, Remainder, UnsignedDivide, UnsignedRemainder};
    matches!(
        op,
        Op::Binary(Divide | Remainder | UnsignedDivide | UnsignedRemainder, ..)
    )
}
