//! How NASM spells mnemonics and registers, for the printer and for our own assembler.

use super::instruction::{Flag, Mnemonic, Width};
use crate::codegen::register::{Class, Register};

#[rustfmt::skip]
const GENERAL: [[&str; 16]; 4] = [
    ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"],
    ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"],
    ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"],
    ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"],
];

#[rustfmt::skip]
const SSE: [&str; 16] = [
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
];

const WIDTHS: [(Width, &str); 4] = [
    (Width::Byte, "byte"),
    (Width::Word, "word"),
    (Width::Dword, "dword"),
    (Width::Qword, "qword"),
];

const FLAGS: [&str; 12] = [
    "b", "ae", "e", "ne", "be", "a", "s", "ns", "l", "ge", "le", "g",
];

/// Every mnemonic that carries nothing more than its name.
#[rustfmt::skip]
const PLAIN: &[(Mnemonic, &str)] = {
    use Mnemonic::*;
    &[
        (Mov, "mov"), (Cmp, "cmp"), (Ret, "ret"), (Movups, "movups"), (Add, "add"), (Sub, "sub"),
        (Movsxd, "movsxd"), (Lea, "lea"), (Push, "push"), (Pop, "pop"), (And, "and"), (Or, "or"),
        (Xor, "xor"), (Test, "test"), (Inc, "inc"), (Dec, "dec"), (Neg, "neg"), (Not, "not"),
        (Shl, "shl"), (Shr, "shr"), (Sar, "sar"), (Ror, "ror"),
        (Imul, "imul"), (Mul, "mul"), (Div, "div"),
        (Idiv, "idiv"), (Cqo, "cqo"), (Bsr, "bsr"), (Bsf, "bsf"), (Bswap, "bswap"), (Jmp, "jmp"),
        (Call, "call"), (Leave, "leave"), (RepStosb, "rep stosb"), (Movsd, "movsd"),
        (Movaps, "movaps"), (Xorps, "xorps"), (Addsd, "addsd"), (Subsd, "subsd"), (Mulsd, "mulsd"),
        (Divsd, "divsd"), (Minsd, "minsd"), (Maxsd, "maxsd"), (Sqrtsd, "sqrtsd"),
        (Ucomisd, "ucomisd"), (Cmpeqsd, "cmpeqsd"), (Cvtsi2sd, "cvtsi2sd"),
        (Cvttsd2si, "cvttsd2si"), (Punpcklbw, "punpcklbw"), (Pcmpeqb, "pcmpeqb"),
        (Psubusb, "psubusb"), (Pand, "pand"), (Pmovmskb, "pmovmskb"), (Por, "por"), (Pxor, "pxor"),
        (Addpd, "addpd"), (Subpd, "subpd"), (Mulpd, "mulpd"), (Divpd, "divpd"), (Paddb, "paddb"),
        (Psubb, "psubb"), (Paddq, "paddq"), (Psubq, "psubq"), (Punpcklqdq, "punpcklqdq"),
        (Punpckhqdq, "punpckhqdq"), (Psadbw, "psadbw"), (Pminub, "pminub"), (Pmaxub, "pmaxub"),
    ]
};

pub fn register_name(register: Register, width: Width) -> &'static str {
    match register.is_float() {
        true => SSE[register.index()],
        false => GENERAL[width as usize][register.index()],
    }
}

/// An SSE register has no width.
pub fn register_named(name: &str) -> Option<(Register, Option<Width>)> {
    let find = |names: &[&str; 16]| names.iter().position(|known| *known == name);
    let width = match name.as_bytes() {
        [b'x', ..] => return Some((Class::Float.register(find(&SSE)?), None)),
        [b'e', ..] | [b'r', .., b'd'] => Width::Dword,
        [.., b'l'] | [b'r', .., b'b'] => Width::Byte,
        [b'r', .., last] if *last != b'w' => Width::Qword,
        _ => Width::Word,
    };
    let index = find(&GENERAL[width as usize])?;
    Some((Class::Word.register(index), Some(width)))
}

pub fn width_name(width: Width) -> &'static str {
    WIDTHS[width as usize].1
}

pub fn width_named(name: &str) -> Option<Width> {
    WIDTHS
        .iter()
        .find(|known| known.1 == name)
        .map(|known| known.0)
}

/// The name comes in two parts, of which the second is the condition, if there is one.
pub fn mnemonic_name(mnemonic: Mnemonic, width: Width) -> [&'static str; 2] {
    let stem = match mnemonic {
        Mnemonic::Set(_) => "set",
        Mnemonic::Cmov(_) => "cmov",
        Mnemonic::Jump(_) => "j",
        Mnemonic::Movzx(_) => "movzx",
        Mnemonic::ImulBy(_) => "imul",
        Mnemonic::Syscall(_) => "syscall",
        Mnemonic::Verbatim(row) => super::primitives::TABLE[usize::from(row)].2,

        Mnemonic::Movq if width == Width::Dword => "movd",
        Mnemonic::Movq => "movq",
        _ => PLAIN
            .iter()
            .find(|known| known.0 == mnemonic)
            .map_or("", |known| known.1),
    };
    [
        stem,
        mnemonic.flag_read().map_or("", |flag| FLAGS[flag as usize]),
    ]
}

/// `source` is the width of the second operand, if it has one.
pub fn mnemonic_named(name: &str, source: Option<Width>) -> Option<Mnemonic> {
    let flag = |stem: &str| {
        let condition = name.strip_prefix(stem)?;
        Some(Flag::ALL[FLAGS.iter().position(|known| *known == condition)?])
    };
    match name {
        "movzx" => source
            .filter(|&from| from < Width::Dword)
            .map(Mnemonic::Movzx),
        "syscall" => Some(Mnemonic::Syscall(None)),

        "movd" | "movq" => Some(Mnemonic::Movq),
        _ => (flag("j").map(Mnemonic::Jump))
            .or_else(|| {
                PLAIN
                    .iter()
                    .find(|known| known.1 == name)
                    .map(|known| known.0)
            })
            .or_else(|| flag("set").map(Mnemonic::Set))
            .or_else(|| flag("cmov").map(Mnemonic::Cmov)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_register_is_found_by_its_name() {
        for (index, (width, _)) in (0..16).flat_map(|index| WIDTHS.map(|width| (index, width))) {
            let [word, float] = Class::ALL.map(|class| class.register(index));
            assert_eq!(
                register_named(register_name(word, width)),
                Some((word, Some(width)))
            );
            assert_eq!(
                register_named(register_name(float, width)),
                Some((float, None))
            );
        }
    }
}
