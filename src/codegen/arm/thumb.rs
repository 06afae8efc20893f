//! Each instruction's bits beside its spelling, so that one choice of encoding makes both.
//!
//! The spelling leaves the GNU assembler no choice: `.n` and `.w` say the length wherever it has two.

use std::fmt::{self, Arguments, Debug, Display, Formatter};
use std::ops::{BitOr, Shl};

use super::encode::Field;
use super::immediate;
use super::instruction::{
    Condition, Flag, Flags, FloatOpcode, Instruction, Kind, Opcode, Source, Transfer, Unary,
};
use super::register::{IP, LR, PC, SP, is_low};
use crate::codegen::label::Label;
use crate::codegen::primitives::Verbatim;
use crate::codegen::register::{Register, RegisterSet};

pub trait Sink {
    /// One of the machine's instructions. A long one has its first halfword in the upper bits.
    fn put(&mut self, bits: u32, text: Arguments);
    /// As `put`, for one that waits for an address. The text lacks the operand that names it.
    fn put_waiting(&mut self, bits: u32, text: Arguments, field: Field, label: Label, offset: i32);
    fn data(&mut self, word: i64);
}

macro_rules! put {
    ($sink:expr, $bits:expr, $($text:tt)*) => { $sink.put($bits, format_args!($($text)*)) };
}

/// A register, which shifts as its number and shows as its name.
#[derive(Clone, Copy, PartialEq)]
struct R(Register);

impl Shl<u32> for R {
    type Output = u32;

    fn shl(self, count: u32) -> u32 {
        (self.0.index() as u32) << count
    }
}

impl BitOr<R> for u32 {
    type Output = u32;

    fn bitor(self, register: R) -> u32 {
        self | register.0.index() as u32
    }
}

impl Display for R {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0.index() {
            index if self.0.is_float() => write!(out, "d{index}"),
            index @ ..12 => write!(out, "r{index}"),
            index => out.write_str(["ip", "sp", "lr", "pc"][index - 12]),
        }
    }
}

/// Shows a variant's name in lower case.
struct Name<T>(T);

impl<T: Debug> Display for Name<T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}

impl Display for Source {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Source::Immediate(value @ ..4096) => write!(out, "#{value}"),
            Source::Immediate(value) => write!(out, "#{value:#x}"),
            Source::Register(only) => R(only).fmt(out),
            Source::Shifted(only, shift, count) => {
                write!(out, "{}, {} #{count}", R(only), Name(shift))
            }
        }
    }
}

struct List(RegisterSet);

impl Display for List {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let names: Vec<_> = self.0.into_iter().map(|it| R(it).to_string()).collect();
        write!(out, "{{{}}}", names.join(", "))
    }
}

fn all_low(registers: &[R]) -> bool {
    registers.iter().all(|register| is_low(register.0))
}

/// Twelve bits, or sixteen, in the places that a long instruction has for them.
pub fn scattered(bits: u32) -> u32 {
    (bits >> 12 & 15) << 16 | (bits >> 11 & 1) << 26 | (bits >> 8 & 7) << 12 | bits & 0xFF
}

/// Likewise for the five bits of a shift.
fn scattered_count(count: u8) -> u32 {
    u32::from(count >> 2) << 12 | u32::from(count & 3) << 6
}

/// `length` is that of a jump's chosen form.
#[rustfmt::skip]
pub fn write(out: &mut impl Sink, instruction: &Instruction, length: u8) {
    let flags = instruction.flags;
    let may_set = flags != Flags::Keep;
    match instruction.kind {
        Kind::Compute { opcode, to, left, right } => compute(out, opcode, flags, [R(to), R(left)], right),
        Kind::CompareIfEqual { opcode, left, right } => {
            put!(out, 0xBF08, "it eq");
            test(out, opcode, "eq", R(left), right);
        }
        Kind::ShiftBy { shift, to, left, count } => {
            let ([d, n, m], name, shift) = ([to, left, count].map(R), Name(shift), shift as u32);
            match may_set && d == n && all_low(&[d, m]) {
                true => put!(out, 0x4000 | (2 + shift) << 6 | m << 3 | d, "{name}s {d}, {m}"),
                false => put!(out, 0xFA00_F000 | shift << 21 | n << 16 | d << 8 | m, "{name}.w {d}, {n}, {m}"),
            }
        }
        Kind::Multiply { to, left, right, addend, subtracts } => {
            let [d, n, m, a] = [to, left, right, addend].map(R);
            let bits = 0xFB00_0000 | n << 16 | a << 12 | d << 8 | u32::from(subtracts) << 4 | m;
            let other = if d == n { m } else { n };
            match addend {
                PC if may_set && (d == n || d == m) && all_low(&[n, m]) => {
                    put!(out, 0x4340 | other << 3 | d, "muls {d}, {other}, {d}")
                }
                PC => put!(out, bits, "mul.w {d}, {n}, {m}"),
                _ => put!(out, bits, "{} {d}, {n}, {m}, {a}", if subtracts { "mls" } else { "mla" }),
            }
        }
        Kind::MultiplyLong { is_signed, low, high, left, right } => {
            let [l, h, n, m] = [low, high, left, right].map(R);
            let (bits, name) = if is_signed { (0xFB80_0000, "smull") } else { (0xFBA0_0000, "umull") };
            put!(out, bits | n << 16 | l << 12 | h << 8 | m, "{name} {l}, {h}, {n}, {m}");
        }
        Kind::Unary { unary: operation, to, from } => unary(out, operation, R(to), R(from)),
        Kind::Extract { to, from, first, width } => {
            let ([d, n], field) = ([to, from].map(R), scattered_count(first) | u32::from(width - 1));
            put!(out, 0xF3C0_0000 | n << 16 | d << 8 | field, "ubfx {d}, {n}, #{first}, #{width}");
        }
        Kind::Move { to, from } => copy(out, "", R(to), R(from)),
        Kind::Choose { flag, to, yes, no } => choose(out, flag, R(to), yes, no),
        Kind::Constant { to, value } => constant(out, may_set, R(to), value),
        Kind::Address { to, label, offset, is_relative } => {
            let d = R(to);
            let (low, high) = (Field::Low { is_relative }, Field::High { is_relative });
            out.put_waiting(0xF240_0000 | d << 8, format_args!("movw {d}, "), low, label, offset);
            out.put_waiting(0xF2C0_0000 | d << 8, format_args!("movt {d}, "), high, label, offset);
            if is_relative {
                put!(out, 0x4400 | any_pair(d, R(PC)), "add {d}, pc");
            }
        }
        Kind::Transfer(single) => transfer(out, single),
        Kind::TransferPair(Transfer { is_load, register, memory, .. }, second) => {
            let ([t, u, n], offset) = ([register, second, memory.base.unwrap_or(SP)].map(R), memory.offset);
            let bits = 0xE940_0000 | u32::from(is_load) << 20 | n << 16 | t << 12 | u << 8 | in_words(offset);
            put!(out, bits, "{} {t}, {u}, [{n}, #{offset}]", if is_load { "ldrd" } else { "strd" });
        }
        Kind::Float { opcode, to, left, right } => {
            let [d, n, m] = [to, left, right].map(R);
            let bits = match opcode {
                FloatOpcode::Vadd => 0xEE30_0B00,
                FloatOpcode::Vsub => 0xEE30_0B40,
                FloatOpcode::Vmul => 0xEE20_0B00,
                FloatOpcode::Vdiv => 0xEE80_0B00,
            };
            put!(out, bits | n << 16 | d << 12 | m, "{}.f64 {d}, {n}, {m}", Name(opcode));
        }
        Kind::CompareFloats { left, right } => {
            match (R(left), right.map(R)) {
                (d, Some(m)) => put!(out, 0xEEB4_0B40 | d << 12 | m, "vcmp.f64 {d}, {m}"),
                (d, None) => put!(out, 0xEEB5_0B40 | d << 12, "vcmp.f64 {d}, #0"),
            }
            put!(out, 0xEEF1_FA10, "vmrs APSR_nzcv, fpscr");
        }
        Kind::FloatConstant { to, bits } => {
            let (d, code) = (R(to), u32::from(immediate::float(bits).unwrap_or_default()));
            let value = f64::from_bits(bits);
            put!(out, 0xEEB0_0B00 | code >> 4 << 16 | d << 12 | code & 15, "vmov.f64 {d}, #{value:?}");
        }
        Kind::Join { to, low, high } => {
            let [d, l, h] = [to, low, high].map(R);
            put!(out, 0xEC40_0B10 | h << 16 | l << 12 | d, "vmov {d}, {l}, {h}");
        }
        Kind::Part { low, high, from } => {
            let [l, h, d] = [low, high, from].map(R);
            put!(out, 0xEC50_0B10 | h << 16 | l << 12 | d, "vmov {l}, {h}, {d}");
        }
        Kind::Push(set) => push_or_pop(out, false, set),
        Kind::Pop(set) => push_or_pop(out, true, set),
        Kind::Jump(label) => jump(out, None, label, length),
        Kind::Branch(Condition::Flag(flag), label) => jump(out, Some(flag), label, length),
        Kind::Branch(Condition::Zero(flag, tested), label) if length == 2 => {
            let (n, (bits, name)) = (R(tested), if flag == Flag::Eq { (0xB100, "cbz") } else { (0xB900, "cbnz") });
            out.put_waiting(bits | n, format_args!("{name} {n}, "), Field::Skip, label, 0);
        }
        Kind::Branch(Condition::Zero(flag, tested), label) => {
            test(out, Opcode::Sub, "", R(tested), Source::Immediate(0));
            jump(out, Some(flag), label, length.saturating_sub(2));
        }
        Kind::Call(label) => out.put_waiting(0xF000_D000, format_args!("bl "), Field::LongJump, label, 0),
        Kind::Exchange(target) => put!(out, 0x4700 | R(target) << 3, "bx {}", R(target)),
        Kind::CallAt(target) => put!(out, 0x4780 | R(target) << 3, "blx {}", R(target)),
        Kind::SystemCall(_) => put!(out, 0xDF00, "svc #0"),
        Kind::Verbatim(row) => {
            let Verbatim(_, bytes, text) = super::primitives::TABLE[usize::from(row)];
            let join = |bits, half: &[u8]| bits << 16 | u32::from(half[1]) << 8 | u32::from(half[0]);
            put!(out, bytes.chunks(2).fold(0, join), "{text}")
        }
        Kind::Hash(hash) => out.data(hash),
    }
}

/// The fields of a short instruction that names any two registers.
fn any_pair(d: R, m: R) -> u32 {
    ((d << 4) & 0x80) | m << 3 | ((d << 0) & 7)
}

/// The sign and size of an offset that counts words.
fn in_words(offset: i32) -> u32 {
    u32::from(offset >= 0) << 23 | (offset.unsigned_abs() / 4)
}

/// The long encoding of any computation.
fn long(opcode: Opcode, sets_flags: bool, [d, n]: [R; 2], right: Source) -> u32 {
    let operand = match right {
        Source::Immediate(value) => {
            0xF000_0000 | scattered(immediate::modified(value).unwrap_or_default())
        }
        Source::Register(m) => 0xEA00_0000 | R(m),
        Source::Shifted(m, shift, count) => {
            0xEA00_0000 | scattered_count(count) | (shift as u32) << 4 | R(m)
        }
    };
    operand | (opcode as u32) << 21 | u32::from(sets_flags) << 20 | n << 16 | d << 8
}

#[rustfmt::skip]
fn compute(out: &mut impl Sink, opcode: Opcode, flags: Flags, [d, mut n]: [R; 2], mut right: Source) {
    use Opcode::*;
    if d.0 == PC {
        return test(out, opcode, "", n, right);
    }
    if opcode.commutes() && right == Source::Register(d.0) && n.0 != PC {
        (n, right) = (d, Source::Register(n.0));
    }
    let (name, is_sub) = (Name(opcode), u32::from(opcode == Sub));
    let (may_set, must_set) = (flags != Flags::Keep && is_low(d.0), flags == Flags::Set);
    let (bits, s) = (long(opcode, must_set, [d, n], right), if must_set { "s" } else { "" });
    let short = may_set && is_low(n.0);
    let in_place = match opcode {
        And => Some(0),
        Eor => Some(1),
        Adc => Some(5),
        Sbc => Some(6),
        Orr => Some(12),
        Bic => Some(14),
        Orn | Add | Sub | Rsb => None,
    };
    match (opcode, n.0, right) {
        (Orr, PC, Source::Shifted(m, shift, count)) => {
            let (m, name, fields) = (R(m), Name(shift), (shift as u32) << 11 | u32::from(count) << 6);
            match may_set && is_low(m.0) {
                true => put!(out, fields | m << 3 | d, "{name}s {d}, {m}, #{count}"),
                false => put!(out, bits, "{name}{s}.w {d}, {m}, #{count}"),
            }
        }
        (Orn, PC, Source::Register(m)) if may_set && is_low(m) => put!(out, 0x43C0 | R(m) << 3 | d, "mvns {d}, {right}"),
        (Orn, PC, _) => put!(out, bits, "mvn{s}.w {d}, {right}"),
        (Add | Sub, SP, Source::Immediate(bytes @ ..512)) if d == n && bytes % 4 == 0 => {
            put!(out, 0xB000 | is_sub << 7 | (bytes / 4), "{name} sp, {right}")
        }
        (Add, SP, Source::Immediate(bytes @ ..1024)) if is_low(d.0) && bytes % 4 == 0 => {
            put!(out, 0xA800 | d << 8 | (bytes / 4), "add {d}, sp, {right}")
        }
        (Add | Sub, _, Source::Immediate(value @ ..256)) if short && d == n => {
            put!(out, 0x3000 | is_sub << 11 | d << 8 | value, "{name}s {d}, {right}")
        }
        (Add | Sub, _, Source::Immediate(value @ ..8)) if short => {
            put!(out, 0x1C00 | is_sub << 9 | value << 6 | n << 3 | d, "{name}s {d}, {n}, {right}")
        }
        (Add | Sub, _, Source::Immediate(value)) if immediate::modified(value).is_none() => {
            put!(out, 0xF200_0000 | (is_sub * 0xA0_0000) | n << 16 | d << 8 | scattered(value), "{name}w {d}, {n}, {right}")
        }
        // It leaves the flags alone, which an emulator finds quicker.
        (Add, _, Source::Register(m)) if d == n && !must_set => put!(out, 0x4400 | any_pair(d, R(m)), "add {d}, {right}"),
        (Add | Sub, _, Source::Register(m)) if short && is_low(m) => {
            put!(out, 0x1800 | is_sub << 9 | R(m) << 6 | n << 3 | d, "{name}s {d}, {n}, {right}")
        }
        (Rsb, _, Source::Immediate(0)) if short => put!(out, 0x4240 | n << 3 | d, "negs {d}, {n}"),
        (_, _, Source::Register(m)) if short && d == n && is_low(m) && in_place.is_some() => {
            put!(out, 0x4000 | in_place.unwrap_or(0) << 6 | R(m) << 3 | d, "{name}s {d}, {right}")
        }
        _ => put!(out, bits, "{name}{s}.w {d}, {n}, {right}"),
    }
}

#[rustfmt::skip]
fn test(out: &mut impl Sink, opcode: Opcode, when: &str, n: R, right: Source) {
    let (name, short) = match opcode {
        Opcode::Sub => ("cmp", 0x4280),
        Opcode::Add => ("cmn", 0x42C0),
        _ => ("tst", 0x4200),
    };
    match (opcode, right) {
        (_, Source::Register(m)) if all_low(&[n, R(m)]) => put!(out, short | R(m) << 3 | n, "{name}{when} {n}, {right}"),
        (Opcode::Sub, Source::Register(m)) => put!(out, 0x4500 | any_pair(n, R(m)), "cmp{when} {n}, {right}"),
        (Opcode::Sub, Source::Immediate(value @ ..256)) if is_low(n.0) => {
            put!(out, 0x2800 | n << 8 | value, "cmp{when} {n}, {right}")
        }
        _ => put!(out, long(opcode, true, [R(PC), n], right), "{name}{when}.w {n}, {right}"),
    }
}

#[rustfmt::skip]
fn unary(out: &mut impl Sink, unary: Unary, d: R, m: R) {
    let (name, fields) = (Name(unary), d << 8 | m);
    match unary {
        Unary::Uxtb if all_low(&[d, m]) => put!(out, 0xB2C0 | m << 3 | d, "{name} {d}, {m}"),
        Unary::Uxth if all_low(&[d, m]) => put!(out, 0xB280 | m << 3 | d, "{name} {d}, {m}"),
        Unary::Rev if all_low(&[d, m]) => put!(out, 0xBA00 | m << 3 | d, "{name} {d}, {m}"),
        Unary::Uxtb => put!(out, 0xFA5F_F080 | fields, "{name}.w {d}, {m}"),
        Unary::Uxth => put!(out, 0xFA1F_F080 | fields, "{name}.w {d}, {m}"),
        Unary::Rev => put!(out, 0xFA90_F080 | m << 16 | fields, "{name}.w {d}, {m}"),
        Unary::Rbit => put!(out, 0xFA90_F0A0 | m << 16 | fields, "{name} {d}, {m}"),
        Unary::Clz => put!(out, 0xFAB0_F080 | m << 16 | fields, "{name} {d}, {m}"),
        Unary::SquareRoot => put!(out, 0xEEB1_0BC0 | d << 12 | m, "vsqrt.f64 {d}, {m}"),
        // The word passes through the low half of the result's own register.
        Unary::SignedToFloat | Unary::UnsignedToFloat => {
            let (bits, ty) = if unary == Unary::SignedToFloat { (0xEEB8_0BC0, "s32") } else { (0xEEB8_0B40, "u32") };
            put!(out, 0xEE00_0A10 | d << 16 | m << 12, "vmov s{}, {m}", d << 1);
            put!(out, bits | d << 12 | d, "vcvt.f64.{ty} {d}, s{}", d << 1);
        }
    }
}

fn copy(out: &mut impl Sink, when: impl Display, d: R, m: R) {
    match d.0.is_float() {
        true => put!(out, 0xEEB0_0B40 | d << 12 | m, "vmov{when}.f64 {d}, {m}"),
        false => put!(out, 0x4600 | any_pair(d, m), "mov{when} {d}, {m}"),
    }
}

/// Inside an `it` block, a short `mov` of a constant leaves the flags alone.
#[rustfmt::skip]
fn choose(out: &mut impl Sink, flag: Flag, d: R, yes: Source, no: Source) {
    let arms = [(flag, yes), (flag.negated(), no)].into_iter();
    let arms = arms.filter(|&(_, source)| source != Source::Register(d.0));
    let Some((first, _)) = arms.clone().next() else {
        return;
    };
    match (arms.clone().count(), first as u32) {
        (1, code) => put!(out, 0xBF08 | code << 4, "it {}", Name(first)),
        (_, code) => put!(out, 0xBF04 | code << 4 | (!code & 1) << 3, "ite {}", Name(first)),
    }
    for (when, source) in arms.map(|(flag, source)| (Name(flag), source)) {
        match source {
            Source::Register(m) => copy(out, when, d, R(m)),
            Source::Immediate(value @ ..256) if is_low(d.0) => put!(out, 0x2000 | d << 8 | value, "mov{when} {d}, {source}"),
            _ => put!(out, long(Opcode::Orr, false, [d, R(PC)], source), "mov{when}.w {d}, {source}"),
        }
    }
}

#[rustfmt::skip]
fn constant(out: &mut impl Sink, may_set: bool, d: R, value: u32) {
    let (source, inverse) = (Source::Immediate(value), Source::Immediate(!value));
    if value < 256 && may_set && is_low(d.0) {
        put!(out, 0x2000 | d << 8 | value, "movs {d}, {source}");
    } else if immediate::modified(value).is_some() {
        put!(out, long(Opcode::Orr, false, [d, R(PC)], source), "mov.w {d}, {source}");
    } else if immediate::modified(!value).is_some() {
        put!(out, long(Opcode::Orn, false, [d, R(PC)], inverse), "mvn.w {d}, {inverse}");
    } else {
        let (low, high) = (value & 0xFFFF, value >> 16);
        match low < 256 && may_set && is_low(d.0) {
            true => put!(out, 0x2000 | d << 8 | low, "movs {d}, #{low}"),
            false => put!(out, 0xF240_0000 | d << 8 | scattered(low), "movw {d}, {}", Source::Immediate(low)),
        }
        if high != 0 {
            put!(out, 0xF2C0_0000 | d << 8 | scattered(high), "movt {d}, #{high:#x}");
        }
    }
}

#[rustfmt::skip]
fn transfer(out: &mut impl Sink, Transfer { is_load, width, register, memory, .. }: Transfer) {
    let (t, n, offset, load) = (R(register), R(memory.base.unwrap_or(IP)), memory.offset, u32::from(is_load));
    let verb = if is_load { "ldr" } else { "str" };
    if width == 8 {
        return put!(out, 0xED00_0B00 | load << 20 | n << 16 | t << 12 | in_words(offset), "v{verb} {t}, [{n}, #{offset}]");
    }
    let size = width.ilog2();
    let (suffix, short, short_indexed) = [("b", 0x7000, 0x5400), ("h", 0x8000, 0x5200), ("", 0x6000, 0x5000)][size as usize];
    let long = 0xF800_0000 | size << 21 | load << 20 | n << 16 | t << 12;
    if let Some(m) = memory.index.map(R) {
        return match memory.shift {
            0 if all_low(&[t, n, m]) => {
                put!(out, short_indexed | load << 11 | m << 6 | n << 3 | t, "{verb}{suffix} {t}, [{n}, {m}]")
            }
            0 => put!(out, long | m, "{verb}{suffix}.w {t}, [{n}, {m}]"),
            shift => put!(out, long | u32::from(shift) << 4 | m, "{verb}{suffix}.w {t}, [{n}, {m}, lsl #{shift}]"),
        };
    }
    // A negative offset, or one that is no multiple of the width, makes this vast.
    let steps = (offset as u32).rotate_right(size);
    let (bits, length) = match steps {
        ..32 if all_low(&[t, n]) => (short | load << 11 | steps << 6 | n << 3 | t, ""),
        ..256 if width == 4 && n.0 == SP && is_low(t.0) => (0x9000 | load << 11 | t << 8 | steps, ""),
        _ if offset < 0 => (long | 0xC00 | offset.unsigned_abs(), ""),
        _ => (long | 1 << 23 | offset as u32, ".w"),
    };
    put!(out, bits, "{verb}{suffix}{length} {t}, [{n}, #{offset}]");
}

#[rustfmt::skip]
fn push_or_pop(out: &mut impl Sink, pops: bool, set: RegisterSet) {
    let Some(first) = set.into_iter().next().map(R) else {
        return;
    };
    let (name, list, count) = (if pops { "pop" } else { "push" }, List(set), set.len() as u32);
    let pick = |push: u32, pop: u32| if pops { pop } else { push };
    let mask = set.into_iter().fold(0u32, |mask, register| mask | 1 << register.index());
    let last = if pops { PC } else { LR };
    if first.0.is_float() {
        put!(out, pick(0xED2D_0B00, 0xECBD_0B00) | first << 12 | (2 * count), "v{name} {list}");
    } else if (set - RegisterSet::only(last)).into_iter().all(is_low) {
        put!(out, pick(0xB400, 0xBC00) | u32::from(set.contains(last)) << 8 | mask & 0xFF, "{name} {list}");
    } else if count > 1 {
        put!(out, pick(0xE92D_0000, 0xE8BD_0000) | mask, "{name}.w {list}");
    } else if pops {
        put!(out, 0xF85D_0B04 | first << 12, "ldr {first}, [sp], #4");
    } else {
        put!(out, 0xF84D_0D04 | first << 12, "str {first}, [sp, #-4]!");
    }
}

#[rustfmt::skip]
fn jump(out: &mut impl Sink, flag: Option<Flag>, label: Label, length: u8) {
    let Some(flag) = flag else {
        return match length {
            2 => out.put_waiting(0xE000, format_args!("b.n "), Field::Jump, label, 0),
            _ => out.put_waiting(0xF000_9000, format_args!("b.w "), Field::LongJump, label, 0),
        };
    };
    let (when, code) = (Name(flag), flag as u32);
    match length {
        2 => out.put_waiting(0xD000 | code << 8, format_args!("b{when}.n "), Field::Branch, label, 0),
        4 => out.put_waiting(0xF000_8000 | code << 22, format_args!("b{when}.w "), Field::LongBranch, label, 0),
        _ => {
            put!(out, 0xBF08 | code << 4, "it {when}");
            out.put_waiting(0xF000_9000, format_args!("b{when}.w "), Field::LongJump, label, 0);
        }
    }
}
