//! Puts a function's fragments in order, and writes the jumps between them.
//!
//! Hot code keeps the order of its blocks, in which loops lie together. Cold code that would
//! interrupt it waits for the next place outside a loop that nothing falls through.

use super::fragment::{End, Fragment, FragmentId, Fragments};
use super::instruction::{Instruction, Item, JumpTable, Line, Mnemonic, Operand};
use super::label::{Label, Labels, Target};
use crate::ir::{Id, Table};

/// Makes every jump skip the fragments that only jump on. Gives the reached fragments, by rank.
pub fn thread_jumps(fragments: &mut Fragments) -> Vec<FragmentId> {
    let entry = FragmentId::new(0);
    let mut seen = fragments.beside(false);
    seen[entry] = true;
    let mut reached = vec![entry];
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        next += 1;
        let mut end = std::mem::take(&mut fragments[id].end);
        let is_waiting = |target: FragmentId| target == id;
        for target in end.targets_mut() {
            *target = destination(fragments, *target);
        }
        if let End::Branch(_, [first, second]) = end {
            let is_void = |target: FragmentId| {
                let fragment = &fragments[target];
                fragment.lines.is_empty() && fragment.end == End::Stop && !is_waiting(target)
            };
            if first == second || is_void(second) {
                end = End::Jump(first);
            } else if is_void(first) {
                end = End::Jump(second);
            }
        }
        for &target in end.targets() {
            if !std::mem::replace(&mut seen[target], true) {
                reached.push(target);
            }
        }
        fragments[id].end = end;
    }
    reached.sort_unstable_by_key(|&id| (fragments[id].rank, id));
    reached
}

/// Where a jump ends up. It looks only so far, which also gets it out of an empty loop.
fn destination(fragments: &Fragments, mut target: FragmentId) -> FragmentId {
    for _ in 0..16 {
        match fragments[target].end {
            End::Jump(next) if fragments[target].lines.is_empty() => target = next,
            _ => break,
        }
    }
    target
}

fn order(fragments: &Fragments, ranked: &[FragmentId]) -> Vec<FragmentId> {
    let mut order: Vec<FragmentId> = Vec::with_capacity(ranked.len());
    let mut waiting = Vec::new();
    for &id in ranked {
        if fragments[id].aside {
            waiting.push(id);
            continue;
        }
        let falls_in = order
            .last()
            .is_some_and(|&last| match &fragments[last].end {
                End::Table(..) => false,
                end => end.targets().contains(&id),
            });
        if !falls_in && !fragments[id].in_loop {
            order.append(&mut waiting);
        }
        order.push(id);
    }
    order.append(&mut waiting);
    order
}

pub fn lay_out(mut fragments: Fragments, labels: &mut Labels) -> (Vec<Item>, Vec<JumpTable>) {
    let ranked = thread_jumps(&mut fragments);
    let order = order(&fragments, &ranked);
    let mut names: Table<FragmentId, Option<Label>> = fragments.beside(None);
    let mut name = |id: FragmentId| *names[id].get_or_insert_with(|| labels.fresh(Target::Local));
    let mut tables = Vec::new();
    let mut endings = Vec::with_capacity(order.len());
    for (place, &id) in order.iter().enumerate() {
        if let End::Table(label, targets) = &fragments[id].end {
            tables.push(JumpTable {
                label: *label,
                targets: targets.iter().map(|&target| name(target)).collect(),
            });
        }
        let jumps = jumps(&fragments, id, order.get(place + 1).copied());
        endings.push(jumps.map(|jump| {
            jump.map(|(mnemonic, target)| match is_return(&fragments[target]) {
                true if mnemonic == Mnemonic::Jmp => (Mnemonic::Ret, None),
                _ => (mnemonic, Some(name(target))),
            })
        }));
    }
    let lines: usize = order.iter().map(|&id| fragments[id].lines.len() + 3).sum();
    let mut items = Vec::with_capacity(lines);
    for (&id, ending) in order.iter().zip(endings) {
        items.extend(names[id].map(Item::Label));
        let lines = std::mem::take(&mut fragments[id].lines);
        items.extend(lines.iter().copied().map(Item::Line));
        items.extend(ending.into_iter().flatten().map(|(mnemonic, target)| {
            Item::Line(Line {
                instruction: Instruction::unary(
                    mnemonic,
                    target.map_or(Operand::None, Operand::label),
                ),
                span: fragments[id].span,
            })
        }));
        let last = lines.last();
        let leaves = last
            .is_some_and(|last| matches!(last.instruction.mnemonic, Mnemonic::Ret | Mnemonic::Jmp));
        items.extend((fragments[id].end == End::Stop && !leaves).then_some(Item::Barrier));
    }
    (items, tables)
}

pub fn is_return(fragment: &Fragment) -> bool {
    matches!(fragment.lines[..], [only] if only.instruction.mnemonic == Mnemonic::Ret)
}

/// The jumps that end a fragment, given the one that follows it.
fn jumps(
    fragments: &Fragments,
    id: FragmentId,
    next: Option<FragmentId>,
) -> [Option<(Mnemonic, FragmentId)>; 2] {
    let unless_next = |target| (Some(target) != next).then_some((Mnemonic::Jmp, target));
    match fragments[id].end {
        End::Jump(target) => [None, unless_next(target)],
        End::Branch(flag, [first, second]) => {
            let is_likelier = fragments[second].weight > fragments[first].weight;
            match Some(first) == next || (Some(second) != next && is_likelier) {
                true => [
                    Some((Mnemonic::Jump(flag.negated()), second)),
                    unless_next(first),
                ],
                false => [Some((Mnemonic::Jump(flag), first)), unless_next(second)],
            }
        }
        End::Table(..) | End::Stop => [None, None],
    }
}
