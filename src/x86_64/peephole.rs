//! Shorter instructions for the same work, within one fragment.
//!
//! Where a fragment's weight is 0, a byte counts for more than a cycle, and slower forms will do.

use super::fragment::{End, Fragment};
use super::instruction::{Flag, Instruction, Line, Memory, Mnemonic, Operand, Width};
use super::take_exactly;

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

/// `spare` is any vector, to save making a new one.
pub fn shorten(fragment: &mut Fragment, spare: &mut Vec<Line>) {
    let mut wanted = match fragment.end {
        End::Branch(flag, _) => Wanted::by(flag),
        End::Jump(_) | End::Table(..) | End::Stop => Wanted::None,
    };
    let lines = &mut fragment.lines;
    while let Some(line) = lines.pop() {
        // A vast fragment gives up its room as fast as its new lines take it.
        if lines.capacity() - lines.len() > 1 << 16 {
            lines.shrink_to_fit();
        }
        let instruction = line.instruction;
        if is_needless(&instruction, lines, wanted) {
            continue;
        }
        if wanted > Wanted::None && pass_comparison(line, lines) {
            continue;
        }
        let (first, second) = shorter(instruction, wanted, fragment.weight == 0);
        for instruction in second.into_iter().chain([first]) {
            spare.push(Line {
                instruction,
                ..line
            });
        }
        if instruction.mnemonic.changes_flags() {
            wanted = Wanted::None;
        }
        wanted = wanted.max(
            instruction
                .mnemonic
                .flag_read()
                .map_or(Wanted::None, Wanted::by),
        );
    }
    spare.reverse();
    *lines = take_exactly(spare);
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

/// Moves a copy ahead of the comparison before it. There it may change the flags, and it does not
/// keep the comparison from fusing with its jump.
fn pass_comparison(line: Line, before: &mut Vec<Line>) -> bool {
    use Mnemonic::*;
    let copy = line.instruction;
    let written = copy.written();
    if !matches!(copy.mnemonic, Mov | Lea | Movaps) || written.is_empty() {
        return false;
    }
    for (place, Line { instruction, .. }) in before.iter().enumerate().rev().take(WINDOW) {
        let is_independent =
            !written.meets(instruction.named()) && !instruction.written().meets(copy.named());
        match instruction.mnemonic {
            Cmp | Test | Ucomisd if is_independent => {
                before.insert(place, line);
                return true;
            }
            Mov | Lea | Movaps if is_independent && !instruction.written().is_empty() => {}
            _ => break,
        }
    }
    false
}

/// One or two instructions to stand for one.
fn shorter(
    instruction: Instruction,
    wanted: Wanted,
    small: bool,
) -> (Instruction, Option<Instruction>) {
    use Mnemonic::*;
    use Operand::{Immediate, Register};
    let Instruction {
        mnemonic,
        width,
        operands: [first, second],
    } = instruction;
    let one = |mnemonic, second: Operand| (Instruction::new(mnemonic, width, first, second), None);
    let by_stack = |source| {
        (
            Instruction::unary(Push, source),
            Some(Instruction::unary(Pop, first)),
        )
    };
    let flags_free = wanted == Wanted::None;
    match (mnemonic, first, second) {
        (Mov, Register(_), Immediate(0)) if flags_free => one(Xor, first),
        (Mov, Register(_), Immediate(-128..=127)) if small => by_stack(second),
        (Mov, Register(to), Register(from))
            if small && width == Width::Qword && to.number() < 8 && from.number() < 8 =>
        {
            by_stack(second)
        }
        (Mov, Operand::Memory(_), Immediate(0)) if small && flags_free && width >= Width::Dword => {
            one(And, second)
        }
        (Mov, Operand::Memory(_), Immediate(-1))
            if small && flags_free && width >= Width::Dword =>
        {
            one(Or, second)
        }
        (Lea, _, Operand::Memory(address))
            if address
                .base
                .is_some_and(|base| address == Memory::at(base, 0)) =>
        {
            let base = address.base.map_or(Operand::None, Register);
            shorter(Instruction::new(Mov, width, first, base), wanted, small)
        }
        (Cmp, Register(_), Immediate(0)) => one(Test, first),
        (Add, _, Immediate(1)) | (Sub, _, Immediate(-1)) if wanted < Wanted::All => {
            one(Inc, Operand::None)
        }
        (Add, _, Immediate(-1)) | (Sub, _, Immediate(1)) if wanted < Wanted::All => {
            one(Dec, Operand::None)
        }
        (Add, _, Immediate(128)) if wanted < Wanted::All => one(Sub, Immediate(-128)),
        (Sub, _, Immediate(128)) if wanted < Wanted::All => one(Add, Immediate(-128)),
        _ => (instruction, None),
    }
}
