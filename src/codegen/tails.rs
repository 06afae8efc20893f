//! The ends of fragments: a last call becomes a jump, and equal endings are kept once.
//!
//! Endings are found in a trie of lines, read backwards from each way of ending. The first fragment
//! to add a line owns it, and a later one that reaches it jumps there instead. Most endings are
//! shared with no other, so the trie holds only the line at which each parts from those before it;
//! what lies behind that line is read from its fragment.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::fragment::{Code, End, Fragment, FragmentId};
use super::label::Label;
use super::machine::Run;
use super::target::{Control, Instruction, Target};
use crate::ir::HOT;

/// Only so many of a fragment's last lines are compared.
const LONGEST: usize = 24;

pub fn make_tail_calls<T: Target>(code: &mut Code<T>, may_jump_to: impl Fn(Label) -> bool) {
    for place in 0..code.ranked.len() {
        let id = code.ranked[place];
        let Fragment { end, depth, .. } = code.fragments[id];
        let returns_next = matches!(end, End::Jump(next) if code.is_return(next));
        let never_returns = end == End::Stop && depth == 0;
        let (call, dropped) = match code.lines_of(id) {
            [.., call, last] if last.instruction == T::Instruction::RETURN => (call, 1),
            [.., call] if returns_next || never_returns => (call, 0),
            _ => continue,
        };
        if let Control::Call(Some(callee)) = call.instruction.control()
            && may_jump_to(callee)
        {
            let fragment = &mut code.fragments[id];
            fragment.lines.end -= dropped;
            fragment.end = End::Stop;
            code.lines[fragment.lines.end as usize - 1].instruction = T::Instruction::jump(callee);
        }
    }
}

/// A line, by its fragment and its index among all the lines.
type Place = (FragmentId, u32);

/// What follows a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sequel {
    Line(u32),
    /// Jumps backwards are kept apart, so that the way into a loop never goes through its end.
    Jump {
        target: FragmentId,
        backwards: bool,
    },
    Stop {
        depth: i32,
    },
}

pub fn share<T: Target>(code: &mut Code<T>) {
    let mut ways_in = code.fragments.beside(0u32);
    for &id in &code.ranked {
        if let End::Jump(target) = code.fragments[id].end {
            ways_in[target] += 1;
        }
    }
    let mut trie = FxHashMap::default();
    let mut wanted = Vec::new();
    // The last fragment before a join falls into it, so it had best be the owner.
    for aside in [false, true] {
        for place in (0..code.ranked.len()).rev() {
            let id = code.ranked[place];
            let fragment = &code.fragments[id];
            let sequel = match fragment.end {
                _ if fragment.aside != aside || fragment.lines.is_empty() => continue,
                End::Jump(target) if ways_in[target] > 1 => Sequel::Jump {
                    target,
                    backwards: code.fragments[target].rank <= fragment.rank && !aside,
                },
                End::Stop => Sequel::Stop {
                    depth: fragment.depth,
                },
                End::Jump(_) | End::Branch(..) | End::Table(_) => continue,
            };
            if trie.is_empty() {
                trie.reserve(code.ranked.len() / 2);
            }
            if let Some((place, kept)) = find_ending(&mut trie, code, id, sequel) {
                wanted.push((place, id, kept));
            }
        }
    }
    if !wanted.is_empty() {
        split(code, wanted);
    }
}

/// Where to jump to, and the end of the lines to keep before the jump. Adds those to the trie.
fn find_ending<T: Target>(
    trie: &mut FxHashMap<(Sequel, T::Instruction), Place>,
    code: &Code<T>,
    id: FragmentId,
    mut sequel: Sequel,
) -> Option<(Place, u32)> {
    let fragment = &code.fragments[id];
    let instruction = |index: u32| code.lines[index as usize].instruction;
    let mut found: Option<(Place, u32)> = None;
    for index in (fragment.lines.start..fragment.lines.end)
        .rev()
        .take(LONGEST)
    {
        let place = match found {
            Some(((owner, line), _))
                if line > code.fragments[owner].lines.start
                    && instruction(line - 1) == instruction(index) =>
            {
                (owner, line - 1)
            }
            _ => match trie.entry((sequel, instruction(index))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(free) => {
                    free.insert((id, index));
                    break;
                }
            },
        };
        (found, sequel) = (Some((place, index)), Sequel::Line(place.1));
    }
    found.filter(|&(_, kept)| {
        let sizes = (kept..fragment.lines.end).map(|index| instruction(index).rough_size());
        let needs_new_jump = fragment.end == End::Stop && kept > fragment.lines.start;
        !needs_new_jump || (sizes.sum::<u32>() > T::REGISTERS.costs.jump && fragment.weight < HOT)
    })
}

/// Starts a new fragment at each wanted place, and sends there the fragment that wants it.
fn split<T: Target>(code: &mut Code<T>, mut wanted: Vec<(Place, FragmentId, u32)>) {
    let fragments = &mut code.fragments;
    for (rank, &id) in (0..).zip(&code.ranked) {
        fragments[id].rank = rank;
    }
    wanted.sort_unstable();
    let mut tails = Vec::with_capacity(wanted.len());
    for &(place, id, kept) in &wanted {
        if tails.last().is_none_or(|&(last, _)| last != place) {
            tails.push((place, fragments.push(Fragment::default())));
        }
        fragments[id].lines.end = kept;
        fragments[id].end = End::Jump(tails[tails.len() - 1].1);
    }
    for ((owner, start), tail) in tails.into_iter().rev() {
        let owner = &mut fragments[owner];
        let end = std::mem::replace(&mut owner.lines.end, start);
        fragments[tail] = Fragment {
            lines: Run { start, end },
            end: std::mem::replace(&mut owner.end, End::Jump(tail)),
            ..*owner
        };
    }
}
