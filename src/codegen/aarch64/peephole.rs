//! Merges neighbouring instructions: two loads or stores into a pair, and a step of a base register
//! into the load or store beside it.

use super::Aarch64;
use super::instruction::{Direction, Instruction, Transfer, Writeback};
use crate::codegen::fragment::Code;
use crate::codegen::routine::Line;

pub fn merge(code: &mut Code<Aarch64>) {
    for &id in &code.ranked {
        let run = &mut code.fragments[id].lines;
        for rule in [pair, write_back] {
            run.end = run.start + apply(run.of_mut(&mut code.lines), rule) as u32;
        }
    }
}

/// Gives the number of lines that are left.
fn apply(
    lines: &mut [Line<Instruction>],
    rule: fn(Instruction, Instruction) -> Option<Transfer>,
) -> usize {
    let mut last = 0;
    for next in 1..lines.len() {
        match rule(lines[last].instruction, lines[next].instruction) {
            Some(merged) => lines[last].instruction = Instruction::Transfer(merged),
            None => {
                last += 1;
                lines[last] = lines[next];
            }
        }
    }
    lines.len().min(last + 1)
}

/// A load or a store at a base and an offset, which changes no base.
fn plain(instruction: Instruction) -> Option<Transfer> {
    let Instruction::Transfer(it) = instruction else {
        return None;
    };
    let is_based = it.place.base.is_some() && it.place.index.is_none();
    (is_based && it.writeback == Writeback::Never).then_some(it)
}

fn pair(first: Instruction, second: Instruction) -> Option<Transfer> {
    let (first, second) = (plain(first)?, plain(second)?);
    let kind = |it: Transfer| {
        (
            it.direction,
            it.bytes,
            it.register.is_float(),
            it.place.base,
            it.second,
        )
    };
    let are_independent = first.direction == Direction::Store
        || (first.register != second.register && Some(first.register) != first.place.base);
    if kind(first) != kind(second) || first.second.is_some() || first.bytes < 8 || !are_independent
    {
        return None;
    }
    let (low, high) = match first.place.offset < second.place.offset {
        true => (first, second),
        false => (second, first),
    };
    let both = Transfer {
        second: Some(high.register),
        ..low
    };
    (high.place.offset - low.place.offset == i32::from(low.bytes) && both.reaches()).then_some(both)
}

fn write_back(first: Instruction, second: Instruction) -> Option<Transfer> {
    let (mut transfer, (base, amount), writeback) = match first.as_step() {
        Some(step) => (plain(second)?, step, Writeback::Before),
        None => (plain(first)?, second.as_step()?, Writeback::After),
    };
    let is_at_base = transfer.place.base == Some(base) && transfer.place.offset == 0;
    let moves_base = transfer.registers().any(|register| register == base);
    (transfer.place.offset, transfer.writeback) = (amount, writeback);
    (is_at_base && !moves_base && transfer.reaches()).then_some(transfer)
}
