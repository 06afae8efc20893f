//! The ends of fragments: a last call becomes a jump, and equal endings are kept once.
//!
//! Endings are found in a trie of lines, read backwards from each way of ending. The first fragment
//! to add a line owns it, and a later one that reaches it jumps there instead.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::flow::HOT;
use super::fragment::{End, Fragment, FragmentId, Fragments};
use super::instruction::{Instruction, Line, Mnemonic, Operand};
use super::label::Label;
use super::layout::is_return;

/// Only so many of a fragment's last lines are compared.
const LONGEST: usize = 24;

pub fn jump_to_last_callees(
    fragments: &mut Fragments,
    ranked: &[FragmentId],
    may_jump_to: impl Fn(Label) -> bool,
) {
    for &id in ranked {
        let returns_next =
            matches!(fragments[id].end, End::Jump(next) if is_return(&fragments[next]));
        let fragment = &mut fragments[id];
        let never_returns = fragment.end == End::Stop && fragment.depth == 0;
        let call = match &mut fragment.lines[..] {
            [.., call, last] if last.instruction.mnemonic == Mnemonic::Ret => &mut call.instruction,
            [.., call] if returns_next || never_returns => &mut call.instruction,
            _ => continue,
        };
        if call.mnemonic == Mnemonic::Call && call.labels().all(&may_jump_to) {
            call.mnemonic = Mnemonic::Jmp;
            fragment
                .lines
                .pop_if(|last| last.instruction.mnemonic == Mnemonic::Ret);
            fragment.end = End::Stop;
        }
    }
}

/// A line, by its fragment and its index there.
type Place = (FragmentId, usize);

/// What follows a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sequel {
    Line(Place),
    /// Jumps backwards are kept apart, so that the way into a loop never goes through its end.
    Jump {
        target: FragmentId,
        backwards: bool,
    },
    Stop {
        depth: i32,
    },
}

pub fn share(fragments: &mut Fragments, ranked: &[FragmentId]) {
    let mut ways_in = fragments.beside(0u32);
    for &id in ranked {
        if let End::Jump(target) = fragments[id].end {
            ways_in[target] += 1;
        }
    }
    let mut trie = FxHashMap::default();
    let mut wanted = Vec::new();
    // The last fragment before a join falls into it, so it had best be the owner.
    let (aside, inline): (Vec<_>, Vec<_>) =
        ranked.iter().rev().partition(|&&id| fragments[id].aside);
    for id in inline.into_iter().chain(aside) {
        let fragment: &Fragment = &fragments[id];
        let sequel = match fragment.end {
            End::Jump(target) if ways_in[target] > 1 => Sequel::Jump {
                target,
                backwards: fragments[target].rank <= fragment.rank && !fragment.aside,
            },
            End::Stop => Sequel::Stop {
                depth: fragment.depth,
            },
            End::Jump(_) | End::Branch(..) | End::Table(..) => continue,
        };
        if let Some((place, kept)) = find_ending(&mut trie, id, fragment, sequel) {
            fragments[id].lines.truncate(kept);
            wanted.push((place, id));
        }
    }
    if !wanted.is_empty() {
        split(fragments, ranked, wanted);
    }
}

/// Where to jump to, and how many lines to keep before the jump. Adds those to the trie.
fn find_ending(
    trie: &mut FxHashMap<(Sequel, Instruction), Place>,
    id: FragmentId,
    fragment: &Fragment,
    mut sequel: Sequel,
) -> Option<(Place, usize)> {
    let mut found = None;
    for (index, line) in fragment.lines.iter().enumerate().rev().take(LONGEST) {
        sequel = Sequel::Line(match trie.entry((sequel, line.instruction)) {
            Entry::Occupied(known) => found.insert((*known.get(), index)).0,
            Entry::Vacant(free) => *free.insert((id, index)),
        });
    }
    found.filter(|&(_, kept)| {
        let bytes: u32 = fragment.lines[kept..].iter().map(rough_size).sum();
        let needs_new_jump = fragment.end == End::Stop && kept > 0;
        !needs_new_jump || (bytes > 5 && fragment.weight < HOT)
    })
}

fn rough_size(line: &Line) -> u32 {
    match (line.instruction.mnemonic, line.instruction.operands) {
        (Mnemonic::Push | Mnemonic::Pop | Mnemonic::Ret, _) => 1,
        (_, [Operand::Address(_), _] | [_, Operand::Address(_) | Operand::Immediate(_)]) => 5,
        _ => 3,
    }
}

/// Starts a new fragment at each wanted place, and sends there the fragment that wants it.
fn split(fragments: &mut Fragments, ranked: &[FragmentId], mut wanted: Vec<(Place, FragmentId)>) {
    for (rank, &id) in (0..).zip(ranked) {
        fragments[id].rank = rank;
    }
    wanted.sort_unstable();
    let mut tails = Vec::with_capacity(wanted.len());
    for &(place, id) in &wanted {
        if tails.last().is_none_or(|&(last, _)| last != place) {
            tails.push((place, fragments.push(Fragment::default())));
        }
        fragments[id].end = End::Jump(tails[tails.len() - 1].1);
    }
    for ((owner, index), tail) in tails.into_iter().rev() {
        let owner = &mut fragments[owner];
        fragments[tail] = Fragment {
            lines: owner.lines.split_off(index),
            end: std::mem::replace(&mut owner.end, End::Jump(tail)),
            ..*owner
        };
    }
}
