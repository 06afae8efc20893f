//! Shorter instructions for the same work, within one fragment.
//!
//! Where a fragment's weight is 0, a byte counts for more than a cycle, and slower forms will do.

use super::instruction::{Flag, Instruction, Mnemonic, Width};
use super::{Line, X86_64};
use crate::codegen::fragment::{Code, End};
use crate::codegen::machine::Run;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::target::Instruction as _;

/// Which flags a later instruction reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    None,
    /// Only zero and sign, which arithmetic sets as a test of its result would.
    Result,
    All,
}

impl Wanted {
    fn by(flag: Flag) -> Wanted {
        match flag {
            Flag::Equal | Flag::NotEqual | Flag::Sign | Flag::NoSign => Wanted::Result,
            _ => Wanted::All,
        }
    }
}

/// How many lines back a rule may look.
const WINDOW: usize = 12;

pub fn shorten(code: &mut Code<X86_64>) {
    let mut edits = Vec::new();
    for &id in &code.ranked {
        let fragment = &mut code.fragments[id];
        let wanted = match fragment.end {
            End::Branch(flag, _) => Wanted::by(flag),
            End::Jump(_) | End::Table(_) | End::Stop => Wanted::None,
        };
        let lines = fragment.lines.of_mut(&mut code.lines);
        rewrite(lines, wanted, fragment.weight == 0, &mut edits);
        if !edits.is_empty() {
            fragment.lines = apply(&mut edits, fragment.lines, &mut code.lines);
        }
    }
}

/// A change to a line that does not leave one line in its place.
#[derive(Clone, Copy)]
enum Edit {
    Remove,
    /// The `mov` becomes a `push` and a `pop`.
    ByStack,
}

/// Replaces lines where they are, and lists the other edits, the last first.
fn rewrite(lines: &mut [Line], mut wanted: Wanted, small: bool, edits: &mut Vec<(usize, Edit)>) {
    let mut count = lines.len();
    while count > 0 {
        if wanted > Wanted::None && pass_comparison(&mut lines[..count]) {
            continue;
        }
        count -= 1;
        let (before, rest) = lines.split_at_mut(count);
        let instruction = &mut rest[0].instruction;
        let mnemonic = instruction.mnemonic;
        if is_needless(instruction, before, wanted) {
            edits.push((count, Edit::Remove));
            continue;
        }
        replace(instruction, wanted, small);
        if small && is_shorter_by_stack(instruction) {
            edits.push((count, Edit::ByStack));
        }
        if let Some(flag) = mnemonic.flag_read() {
            wanted = wanted.max(Wanted::by(flag));
        } else if mnemonic.changes_flags() {
            wanted = Wanted::None;
        }
    }
}

/// Copies a run to the end of the lines, with its edits.
fn apply(edits: &mut Vec<(usize, Edit)>, run: Run, lines: &mut Vec<Line>) -> Run {
    let (start, mut next) = (lines.len(), run.start as usize);
    while let Some((index, edit)) = edits.pop() {
        let index = run.start as usize + index;
        lines.extend_from_within(next..index);
        next = index + 1;
        if let Edit::ByStack = edit {
            let Line { instruction, span } = lines[index];
            let [to, from] = instruction.operands;
            let pair = [
                Instruction::unary(Mnemonic::Push, from),
                Instruction::unary(Mnemonic::Pop, to),
            ];
            lines.extend(pair.map(|instruction| Line { instruction, span }));
        }
    }
    lines.extend_from_within(next..run.end as usize);
    Run::since(start, lines)
}

fn is_needless(instruction: &Instruction, before: &[Line], wanted: Wanted) -> bool {
    matches!(instruction.mnemonic, Mnemonic::Cmp | Mnemonic::Test)
        && (wanted == Wanted::None || flags_are_set(instruction, before, wanted))
}

/// Whether the flags already say what a comparison would.
fn flags_are_set(comparison: &Instruction, before: &[Line], wanted: Wanted) -> bool {
    use Mnemonic::*;
    let reads_memory = comparison
        .operands
        .iter()
        .any(|operand| operand.is_memory());
    for Line { instruction, .. } in before.iter().rev().take(WINDOW) {
        if instruction.mnemonic.changes_flags() {
            let tests_result = matches!(instruction.mnemonic, Add | Sub | And | Or | Xor | Neg)
                && *comparison
                    == Instruction::new(Cmp, instruction.width, instruction.operands[0], 0)
                && wanted == Wanted::Result;
            return tests_result || instruction == comparison;
        }
        let is_plain = matches!(
            instruction.mnemonic,
            Mov | Cmov(_) | Lea | Movzx(_) | Set(_)
        );
        let writes_memory = instruction.operands[0].is_memory();
        if !is_plain
            || instruction.written().meets(comparison.named())
            || (reads_memory && writes_memory)
        {
            break;
        }
    }
    false
}

/// Moves the last line, if it is a copy, ahead of the comparison before it. There it may change the
/// flags, and it does not keep the comparison from fusing with its jump.
fn pass_comparison(lines: &mut [Line]) -> bool {
    use Mnemonic::*;
    let [
        before @ ..,
        Line {
            instruction: copy, ..
        },
    ] = &*lines
    else {
        return false;
    };
    if !matches!(copy.mnemonic, Mov | Lea | Movaps) || copy.operands[0].is_memory() {
        return false;
    }
    let written = copy.written();
    for (place, Line { instruction, .. }) in before.iter().enumerate().rev().take(WINDOW) {
        let is_independent =
            !written.meets(instruction.named()) && !instruction.written().meets(copy.named());
        match instruction.mnemonic {
            Cmp | Test | Ucomisd if is_independent => {
                lines[place..].rotate_right(1);
                return true;
            }
            Mov | Lea | Movaps if is_independent && !instruction.written().is_empty() => {}
            _ => break,
        }
    }
    false
}

fn is_shorter_by_stack(instruction: &Instruction) -> bool {
    use Operand::{Immediate, Register};
    instruction.mnemonic == Mnemonic::Mov
        && match instruction.operands {
            [Register(_), Immediate(-128..=127)] => true,
            [Register(to), Register(from)] => {
                instruction.width == Width::Qword && to.index() < 8 && from.index() < 8
            }
            _ => false,
        }
}

/// Puts a shorter instruction in its place, if there is one.
fn replace(instruction: &mut Instruction, wanted: Wanted, small: bool) {
    use Mnemonic::*;
    use Operand::{Immediate, Register};
    let [first, second] = &instruction.operands;
    let may_mask = || small && wanted == Wanted::None && instruction.width >= Width::Dword;
    let carry_free = wanted < Wanted::All;
    (instruction.mnemonic, instruction.operands[1]) = match (instruction.mnemonic, first, second) {
        (Mov, Register(_), Immediate(0)) if wanted == Wanted::None => (Xor, *first),
        (Mov, Operand::Memory(_), Immediate(0)) if may_mask() => (And, *second),
        (Mov, Operand::Memory(_), Immediate(-1)) if may_mask() => (Or, *second),
        (
            Lea,
            _,
            Operand::Memory(
                address @ Memory {
                    base: Some(base), ..
                },
            ),
        ) if *address == Memory::at(*base, 0) => (Mov, Register(*base)),
        (Cmp, Register(_), Immediate(0)) => (Test, *first),
        (Add, _, Immediate(1)) | (Sub, _, Immediate(-1)) if carry_free => (Inc, Operand::None),
        (Add, _, Immediate(-1)) | (Sub, _, Immediate(1)) if carry_free => (Dec, Operand::None),
        (Add, _, Immediate(128)) if carry_free => (Sub, Immediate(-128)),
        (Sub, _, Immediate(128)) if carry_free => (Add, Immediate(-128)),
        _ => return,
    };
}
