//! Makes fewer constant addresses. One takes two long instructions, where a copy, or a load at a small
//! offset, takes one short one.

use rustc_hash::FxHashMap;

use super::ALIGNED;
use crate::ir::{
    Access, Binary, Block, Data, DataContents, Function, Op, PackedGlobals, Symbol, Type, Value,
};
use crate::opt::{Change, Context, Program};

/// Puts the globals that are left, and their high halves, in one block of memory. The order of first use
/// keeps the two halves of a word side by side.
pub fn pack_globals(program: &mut Program) {
    let module = &mut *program.module;
    let (data, mut globals) = (module.data.next_id(), Vec::new());
    let symbol = Symbol::Data(data);
    let (mut offsets, mut size, mut changed) = (module.globals.beside(None), 0, Vec::new());
    for &id in program.summaries.calls.order() {
        let function = &mut module.functions[id];
        let blocks = program.cfgs[id].iter().flat_map(|cfg| cfg.order());
        for value in Vec::from_iter(blocks.flat_map(|&it| &function.blocks[it].body).copied()) {
            let (global, stored) = match *function.op(value) {
                Op::ReadGlobal(global) => (global, None),
                Op::WriteGlobal(global, stored) => (global, Some(stored)),
                _ => continue,
            };
            let width = 4 << u8::from(module.globals[global].ty == Type::Float);
            let offset = *offsets[global].get_or_insert_with(|| {
                globals.push((global, size..size + i32::from(width)));
                size
            });
            size = size.max(offset + i32::from(width));
            function.values[value].op = Op::from(Access {
                width,
                regions: ALIGNED,
                address: function.address(symbol, 0),
                offset,
                stored,
            });
            changed.push(id);
        }
    }
    module.data.push(Data {
        name: "variables".into(),
        contents: DataContents::Zeroed(size as u32),
    });
    module.packed_globals = Some(PackedGlobals { data, globals });
    for id in changed {
        program.note(id, Change::Instructions);
    }
}

/// An instruction, or with none, a block's terminator.
type User = (Block, Option<Value>);

/// Where one use of an address always comes before others, they all share one copy of it.
pub fn share(function: &mut Function, context: &Context) -> Change {
    let dominators = context.cfg.dominators();
    let mut groups: Vec<(Value, Vec<User>)> = Vec::new();
    let mut latest = FxHashMap::<Value, usize>::default();
    for &block in dominators.order() {
        let mut note = |operand: Value, user: Option<Value>| {
            if !matches!(function.op(operand), Op::Address { .. }) {
                return;
            }
            match latest.get(&operand).map(|&group| &mut groups[group].1) {
                Some(users) if dominators.dominates(users[0].0, block) => users.push((block, user)),
                _ => {
                    latest.insert(operand, groups.len());
                    groups.push((operand, vec![(block, user)]));
                }
            }
        };
        let data = &function.blocks[block];
        for &value in &data.body {
            function.op(value).each_operand(|it| note(it, Some(value)));
        }
        data.terminator.each_operand(|it| note(it, None));
    }
    groups.retain(|(_, users)| users.len() > 1);
    let mut before = FxHashMap::<User, Vec<Value>>::default();
    for (address, users) in &groups {
        let (block, first) = users[0];
        let span = first.map_or(function.blocks[block].span, |it| function.values[it].span);
        // It is no constant, and so is not made anew at each use.
        let copy = Op::Binary(Binary::Or, *address, function.word(0));
        let copy = function.add_value(copy, Type::Word, span);
        before.entry(users[0]).or_default().push(copy);
        let replace =
            |operand: &mut Value| *operand = if operand == address { copy } else { *operand };
        for &(block, user) in users {
            match user {
                Some(value) => function.values[value].op.each_operand_mut(replace),
                None => function.blocks[block].terminator.each_operand_mut(replace),
            }
        }
    }
    for &block in dominators.order() {
        let body = std::mem::take(&mut function.blocks[block].body);
        for user in body.into_iter().map(Some).chain([None]) {
            let copies = before.remove(&(block, user)).unwrap_or_default();
            function.blocks[block]
                .body
                .extend(copies.into_iter().chain(user));
        }
    }
    Change::Instructions.only_if(!groups.is_empty())
}
