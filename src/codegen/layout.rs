//! Puts a function's fragments in order, and writes the jumps between them.
//!
//! Hot code keeps the order of its blocks, in which loops lie together. Cold code that would
//! interrupt it waits for the next place outside a loop that nothing falls through.

use super::fragment::{Code, End, Fragment, FragmentId};
use super::label::{Label, Labels, Referent};
use super::routine::{Item, JumpTable, Routine};
use super::target::{Condition, Control, Instruction, Target};
use crate::ir::{Id, Table};

/// Makes every jump skip the fragments that only jump on, and ranks those that are still reached.
pub fn thread_jumps<T: Target>(code: &mut Code<T>) {
    let entry = FragmentId::new(0);
    let mut seen = code.fragments.beside(false);
    seen[entry] = true;
    let mut reached = std::mem::take(&mut code.ranked);
    reached.clear();
    reached.reserve(code.fragments.len());
    reached.push(entry);
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        next += 1;
        thread_end(code, id);
        for &target in code.targets(id) {
            if !std::mem::replace(&mut seen[target], true) {
                reached.push(target);
            }
        }
    }
    let key = |&id: &FragmentId| u64::from(code.fragments[id].rank) << 32 | id.index() as u64;
    let mut keys: Vec<_> = reached.iter().map(key).collect();
    keys.sort_unstable();
    reached.clear();
    reached.extend(keys.iter().map(|&key| FragmentId::new(key as u32 as usize)));
    code.ranked = reached;
}

fn thread_end<T: Target>(code: &mut Code<T>, id: FragmentId) {
    let fragments = &code.fragments;
    let onward = |target| destination(fragments, id, target);
    let is_void = |target: FragmentId| {
        let fragment = &fragments[target];
        fragment.lines.is_empty() && fragment.end == End::Stop
    };
    code.fragments[id].end = match fragments[id].end {
        End::Jump(target) => End::Jump(onward(target)),
        End::Branch(condition, targets) => match targets.map(onward) {
            [first, second] if first == second || is_void(second) => End::Jump(first),
            [first, second] if is_void(first) => End::Jump(second),
            targets => End::Branch(condition, targets),
        },
        End::Table(table) => {
            for target in &mut code.tables[table as usize].1 {
                *target = onward(*target);
            }
            return;
        }
        End::Stop => return,
    };
}

/// Where a jump ends up. It looks only so far, which also gets it out of an empty loop.
fn destination<C>(
    fragments: &Table<FragmentId, Fragment<C>>,
    from: FragmentId,
    mut target: FragmentId,
) -> FragmentId {
    for _ in 0..16 {
        match fragments[target].end {
            End::Jump(next) if fragments[target].lines.is_empty() && target != from => {
                target = next
            }
            _ => break,
        }
    }
    target
}

fn order<T: Target>(code: &Code<T>) -> Vec<FragmentId> {
    let mut order: Vec<FragmentId> = Vec::with_capacity(code.ranked.len());
    let mut waiting = Vec::new();
    for &id in &code.ranked {
        if code.fragments[id].aside {
            waiting.push(id);
            continue;
        }
        let falls_in = |&last: &FragmentId| match code.fragments[last].end {
            End::Table(_) => false,
            _ => code.targets(last).contains(&id),
        };
        if !waiting.is_empty() && !code.fragments[id].in_loop && !order.last().is_some_and(falls_in)
        {
            order.append(&mut waiting);
        }
        order.push(id);
    }
    order.append(&mut waiting);
    order
}

/// Appends the code, whose jumps have been threaded, to a routine.
pub fn lay_out<T: Target>(code: Code<T>, routine: &mut Routine<T>, labels: &mut Labels) {
    routine.area = code.area;
    let order = order(&code);
    let mut names: Table<FragmentId, Option<Label>> = code.fragments.beside(None);
    let mut name = |id: FragmentId| *names[id].get_or_insert_with(|| labels.fresh(Referent::Local));
    let mut endings = Vec::with_capacity(order.len());
    let mut count = 0;
    for (place, &id) in order.iter().enumerate() {
        if let End::Table(table) = code.fragments[id].end {
            let (label, targets) = &code.tables[table as usize];
            routine.tables.push(JumpTable {
                label: *label,
                targets: targets.iter().map(|&target| name(target)).collect(),
            });
        }
        let (branch, jump) = jumps(&code, id, order.get(place + 1).copied());
        let branch = branch.map(|(condition, target)| (condition, name(target)));
        // A jump to a return is a return.
        let jump = jump.map(|target| (!code.is_return(target)).then(|| name(target)));
        count += code.fragments[id].lines.len() + 2 + usize::from(branch.is_some());
        endings.push((branch, jump));
    }
    let items = &mut routine.items;
    items.reserve_exact(count);
    for (&id, (branch, jump)) in order.iter().zip(endings) {
        let (Fragment { span, end, .. }, lines) = (code.fragments[id], code.lines_of(id));
        if let Some(label) = names[id] {
            items.push(Item::Label(label));
        }
        items.extend(lines.iter().copied().map(Item::Line));
        if let Some((condition, label)) = branch {
            items.push(Item::line(T::Instruction::branch(condition, label), span));
        }
        if let Some(label) = jump {
            let jump = label.map_or(T::Instruction::RETURN, T::Instruction::jump);
            items.push(Item::line(jump, span));
        }
        let last = || lines.last().map(|last| last.instruction.control());
        if end == End::Stop && !matches!(last(), Some(Control::Return | Control::Jump(_))) {
            items.push(Item::Barrier);
        }
    }
}

/// The branch and the jump that end a fragment, given the one that follows it.
fn jumps<T: Target>(
    code: &Code<T>,
    id: FragmentId,
    next: Option<FragmentId>,
) -> (Option<(T::Condition, FragmentId)>, Option<FragmentId>) {
    let unless_next = |target| (Some(target) != next).then_some(target);
    match code.fragments[id].end {
        End::Jump(target) => (None, unless_next(target)),
        End::Branch(condition, [first, second]) => {
            let is_likelier = code.fragments[second].weight > code.fragments[first].weight;
            match Some(first) == next || (Some(second) != next && is_likelier) {
                true => (Some((condition.negated(), second)), unless_next(first)),
                false => (Some((condition, first)), unless_next(second)),
            }
        }
        End::Table(_) | End::Stop => (None, None),
    }
}
