//! Packs the globals that are left, and their high halves, into one block of memory.
//!
//! An address takes two long instructions to make, where a load at a small offset takes one short one.
//! So a function makes the block's address once, as late as all its accesses allow.

use crate::ir::{
    Access, Binary, Block, Cfg, Data, DataContents, Function, GlobalId, Op, Regions, Symbol, Table,
    Type, Value,
};
use crate::opt::{Change, Program};

fn global_of(op: &Op) -> Option<(GlobalId, Option<Value>)> {
    match *op {
        Op::ReadGlobal(global) => Some((global, None)),
        Op::WriteGlobal(global, stored) => Some((global, Some(stored))),
        _ => None,
    }
}

pub fn pack(program: &mut Program) {
    // The order of first use keeps the two halves of a word side by side.
    let (mut places, mut size) = (program.module.globals.beside(None), 0);
    for (_, function, cfg) in program.bodies() {
        for (global, _) in function.operations(cfg.order()).filter_map(global_of) {
            let is_float = program.module.globals[global].ty == Type::Float;
            let width: u8 = if is_float { 8 } else { 4 };
            places[global].get_or_insert_with(|| {
                size += u32::from(width);
                (size as i32 - i32::from(width), width)
            });
        }
    }
    if size == 0 {
        return;
    }
    let symbol = Symbol::Data(program.module.data.push(Data {
        name: "variables".into(),
        contents: DataContents::Zeroed(size),
    }));
    for id in program.summaries.calls.order().to_vec() {
        if let Some(cfg) = &program.cfgs[id] {
            let change = redirect(&mut program.module.functions[id], cfg, symbol, &places);
            program.note(id, change);
        }
    }
}

fn redirect(
    function: &mut Function,
    cfg: &Cfg,
    symbol: Symbol,
    places: &Table<GlobalId, Option<(i32, u8)>>,
) -> Change {
    let mut accesses: Vec<(Block, Value)> = Vec::new();
    for &block in cfg.order() {
        let body = function.blocks[block].body.iter();
        let found = body.filter(|&&value| global_of(function.op(value)).is_some());
        accesses.extend(found.map(|&value| (block, value)));
    }
    let Some(&(mut home, first)) = accesses.first() else {
        return Change::Nothing;
    };
    let dominators = cfg.dominators();
    for &(block, _) in &accesses {
        while !dominators.dominates(home, block) {
            home = dominators.immediate(home).unwrap_or(Block::ENTRY);
        }
    }
    // A constant would be made anew at each use.
    let copy = Op::Binary(Binary::Or, function.address(symbol, 0), function.word(0));
    let address = function.add_value(copy, Type::Word, function.values[first].span);
    let body = &mut function.blocks[home].body;
    let place = body.iter().position(|&value| value == first);
    body.insert(place.unwrap_or(body.len()), address);
    for (_, value) in accesses {
        let op = &mut function.values[value].op;
        if let Some((global, stored)) = global_of(op)
            && let Some((offset, width)) = places[global]
        {
            *op = Op::from(Access {
                width,
                regions: Regions::HEADERS,
                address,
                offset,
                stored,
            });
        }
    }
    Change::Instructions
}
