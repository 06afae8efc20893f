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
    let mut output = Vec::new();
    for &id in &code.ranked {
        let fragment = &mut code.fragments[id];
        let wanted = match fragment.end {
            End::Branch(flag, _) => Wanted::by(flag),
            End::Jump(_) | End::Table(_) | End::Stop => Wanted::None,
        };
        let lines = fragment.lines.of_mut(&mut code.lines);
        rewrite(lines, wanted, fragment.weight == 0, &mut output);
        if output.len() > lines.len() {
            let start = code.lines.len();
            code.lines.extend(output.iter().rev());
            fragment.lines = Run::since(start, &code.lines);
        } else {
            let new = output.iter().rev();
            lines
                .iter_mut()
                .zip(new)
                .for_each(|(line, new)| *line = *new);
            fragment.lines.end = fragment.lines.start + output.len() as u32;
        }
        output.clear();
    }
}

/// The new lines go to `output`, the last first.
fn rewrite(lines: &mut [Line], mut wanted: Wanted, small: bool, output: &mut Vec<Line>) {
    let mut count = lines.len();
    while count > 0 {
        if wanted > Wanted::None && pass_comparison(&mut lines[..count]) {
            continue;
        }
        count -= 1;
        let Line { instruction, span } = lines[count];
        if is_needless(&instruction, &lines[..count], wanted) {
            continue;
        }
        let (first, second) = shorter(instruction, wanted, small);
        if let Some(instruction) = second {
            output.push(Line { instruction, span });
        }
        output.push(Line {
            instruction: first,
            span,
        });
        if instruction.mnemonic.changes_flags() {
            wanted = Wanted::None;
        }
        if let Some(flag) = instruction.mnemonic.flag_read() {
            wanted = wanted.max(Wanted::by(flag));
        }
    }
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
            if small && width == Width::Qword && to.index() < 8 && from.index() < 8 =>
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
