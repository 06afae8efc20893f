//! Shortens finished code: it joins neighbours, and lets instructions set the flags where those are dead.

use super::instruction::{Condition, Flags, Instruction, Kind, Transfer};
use super::register::{LR, PC};
use super::{Arm, encode};
use crate::codegen::fragment::{Code, End};
use crate::codegen::operand::Memory;
use crate::codegen::register::RegisterSet;
use crate::codegen::routine::Line;
use crate::codegen::target::{Control, Instruction as _};

pub fn shorten(code: &mut Code<Arm>) {
    for &id in &code.ranked {
        let fragment = &mut code.fragments[id];
        let lines = fragment.lines.of_mut(&mut code.lines);
        let branches = matches!(fragment.end, End::Branch(Condition::Flag(_), _));
        if branches {
            lift_constants(lines);
        }
        free_flags(lines, branches);
        fragment.lines.end = fragment.lines.start + join_neighbours(lines) as u32;
    }
}

/// An edge's moves come after the test that decides it. Before it, a constant may set the flags.
fn lift_constants(lines: &mut [Line<Instruction>]) {
    for index in 0..lines.len() {
        let Kind::Constant { to, value: ..256 } = lines[index].instruction.kind else {
            continue;
        };
        let before = lines[..index].iter().map(|line| line.instruction).rev();
        let mut passed = before
            .take(4)
            .take_while(|it| it.control() == Control::Next && !it.named().contains(to));
        if let Some(distance) =
            passed.position(|it| it.flags == Flags::Set && !it.kind.reads_flags())
        {
            lines[index - 1 - distance..=index].rotate_right(1);
        }
    }
}

fn free_flags(lines: &mut [Line<Instruction>], mut are_live: bool) {
    for Line { instruction, .. } in lines.iter_mut().rev() {
        let computes = matches!(
            instruction.kind,
            Kind::Compute { .. }
                | Kind::ShiftBy { .. }
                | Kind::Multiply { .. }
                | Kind::Constant { .. }
        );
        if computes && !are_live && instruction.flags == Flags::Keep {
            instruction.flags = Flags::Free;
        }
        are_live = instruction.kind.reads_flags() || (are_live && instruction.flags != Flags::Set);
    }
}

/// Gives how many lines are left.
fn join_neighbours(lines: &mut [Line<Instruction>]) -> usize {
    let mut kept = 0;
    for index in 0..lines.len() {
        let line = lines[index];
        let last = lines[..kept].last_mut();
        match last.and_then(|last| Some((joined(last.instruction, line.instruction)?, last))) {
            Some((both, last)) => last.instruction = both.into(),
            None => (lines[kept], kept) = (line, kept + 1),
        }
    }
    kept
}

fn joined(first: Instruction, second: Instruction) -> Option<Kind> {
    match (first.kind, second.kind) {
        (Kind::Pop(set), _) if set.contains(LR) && second == Instruction::RETURN => Some(
            Kind::Pop((set - RegisterSet::only(LR)) | RegisterSet::only(PC)),
        ),
        (Kind::Transfer(low), Kind::Transfer(high)) if is_pair(low, high) => {
            let is_shorter = encode::size(&first) + encode::size(&second) > 4;
            is_shorter.then_some(Kind::TransferPair(low, high.register))
        }
        _ => None,
    }
}

fn is_pair(low: Transfer, high: Transfer) -> bool {
    let (Some(base), offset) = (low.memory.base, low.memory.offset) else {
        return false;
    };
    let next = Transfer {
        register: high.register,
        memory: Memory::at(base, offset + 4),
        ..low
    };
    let collides = low.is_load && [base, high.register].contains(&low.register);
    let fits = low.memory.index.is_none() && offset % 4 == 0 && offset < 1024;
    low.width == 4 && low.is_aligned && high == next && fits && !collides
}
