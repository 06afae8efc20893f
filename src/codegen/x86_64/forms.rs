//! The encoding of each instruction: always the one that NASM would pick for its text.
//!
//! That is the shortest immediate, the accumulator's own form where it is shorter, the `rm, r` form
//! for two general registers and the load form for two SSE registers.

use iced_x86::{self as iced, Code, Code::*, IcedError, MemoryOperand};

use super::instruction::{Instruction, Mnemonic, Width};
use super::register::RAX;
use crate::codegen::operand::{self, Memory, Operand};
use crate::codegen::register::Register;

/// An operation's codes for bytes, double words and quad words.
type Sizes = [Code; 3];

struct Arithmetic {
    store: Sizes,
    load: Sizes,
    accumulator: Sizes,
    immediate: Sizes,
    short_immediate: Sizes,
}

#[rustfmt::skip]
fn arithmetic(mnemonic: Mnemonic) -> Option<Arithmetic> {
    let [store, load, accumulator, immediate, short_immediate] = match mnemonic {
        Mnemonic::Add => [
            [Add_rm8_r8, Add_rm32_r32, Add_rm64_r64], [Add_r8_rm8, Add_r32_rm32, Add_r64_rm64],
            [Add_AL_imm8, Add_EAX_imm32, Add_RAX_imm32],
            [Add_rm8_imm8, Add_rm32_imm32, Add_rm64_imm32], [INVALID, Add_rm32_imm8, Add_rm64_imm8],
        ],
        Mnemonic::Sub => [
            [Sub_rm8_r8, Sub_rm32_r32, Sub_rm64_r64], [Sub_r8_rm8, Sub_r32_rm32, Sub_r64_rm64],
            [Sub_AL_imm8, Sub_EAX_imm32, Sub_RAX_imm32],
            [Sub_rm8_imm8, Sub_rm32_imm32, Sub_rm64_imm32], [INVALID, Sub_rm32_imm8, Sub_rm64_imm8],
        ],
        Mnemonic::And => [
            [And_rm8_r8, And_rm32_r32, And_rm64_r64], [And_r8_rm8, And_r32_rm32, And_r64_rm64],
            [And_AL_imm8, And_EAX_imm32, And_RAX_imm32],
            [And_rm8_imm8, And_rm32_imm32, And_rm64_imm32], [INVALID, And_rm32_imm8, And_rm64_imm8],
        ],
        Mnemonic::Or => [
            [Or_rm8_r8, Or_rm32_r32, Or_rm64_r64], [Or_r8_rm8, Or_r32_rm32, Or_r64_rm64],
            [Or_AL_imm8, Or_EAX_imm32, Or_RAX_imm32],
            [Or_rm8_imm8, Or_rm32_imm32, Or_rm64_imm32], [INVALID, Or_rm32_imm8, Or_rm64_imm8],
        ],
        Mnemonic::Xor => [
            [Xor_rm8_r8, Xor_rm32_r32, Xor_rm64_r64], [Xor_r8_rm8, Xor_r32_rm32, Xor_r64_rm64],
            [Xor_AL_imm8, Xor_EAX_imm32, Xor_RAX_imm32],
            [Xor_rm8_imm8, Xor_rm32_imm32, Xor_rm64_imm32], [INVALID, Xor_rm32_imm8, Xor_rm64_imm8],
        ],
        Mnemonic::Cmp => [
            [Cmp_rm8_r8, Cmp_rm32_r32, Cmp_rm64_r64], [Cmp_r8_rm8, Cmp_r32_rm32, Cmp_r64_rm64],
            [Cmp_AL_imm8, Cmp_EAX_imm32, Cmp_RAX_imm32],
            [Cmp_rm8_imm8, Cmp_rm32_imm32, Cmp_rm64_imm32], [INVALID, Cmp_rm32_imm8, Cmp_rm64_imm8],
        ],
        Mnemonic::Test => [
            [Test_rm8_r8, Test_rm32_r32, Test_rm64_r64], [INVALID; 3],
            [Test_AL_imm8, Test_EAX_imm32, Test_RAX_imm32],
            [Test_rm8_imm8, Test_rm32_imm32, Test_rm64_imm32], [INVALID; 3],
        ],
        _ => return None,
    };
    Some(Arithmetic { store, load, accumulator, immediate, short_immediate })
}

/// For each flag: the short jump, the long jump, the set, and the two conditional moves.
#[rustfmt::skip]
const CONDITIONAL: [[Code; 5]; 12] = [
    [Jb_rel8_64, Jb_rel32_64, Setb_rm8, Cmovb_r32_rm32, Cmovb_r64_rm64],
    [Jae_rel8_64, Jae_rel32_64, Setae_rm8, Cmovae_r32_rm32, Cmovae_r64_rm64],
    [Je_rel8_64, Je_rel32_64, Sete_rm8, Cmove_r32_rm32, Cmove_r64_rm64],
    [Jne_rel8_64, Jne_rel32_64, Setne_rm8, Cmovne_r32_rm32, Cmovne_r64_rm64],
    [Jbe_rel8_64, Jbe_rel32_64, Setbe_rm8, Cmovbe_r32_rm32, Cmovbe_r64_rm64],
    [Ja_rel8_64, Ja_rel32_64, Seta_rm8, Cmova_r32_rm32, Cmova_r64_rm64],
    [Js_rel8_64, Js_rel32_64, Sets_rm8, Cmovs_r32_rm32, Cmovs_r64_rm64],
    [Jns_rel8_64, Jns_rel32_64, Setns_rm8, Cmovns_r32_rm32, Cmovns_r64_rm64],
    [Jl_rel8_64, Jl_rel32_64, Setl_rm8, Cmovl_r32_rm32, Cmovl_r64_rm64],
    [Jge_rel8_64, Jge_rel32_64, Setge_rm8, Cmovge_r32_rm32, Cmovge_r64_rm64],
    [Jle_rel8_64, Jle_rel32_64, Setle_rm8, Cmovle_r32_rm32, Cmovle_r64_rm64],
    [Jg_rel8_64, Jg_rel32_64, Setg_rm8, Cmovg_r32_rm32, Cmovg_r64_rm64],
];

fn sized(codes: Sizes, width: Width) -> Code {
    match width {
        Width::Byte => codes[0],
        Width::Word => INVALID,
        Width::Dword => codes[1],
        Width::Qword => codes[2],
    }
}

fn is_short(immediate: Operand) -> bool {
    matches!(immediate, Operand::Immediate(-128..=127))
}

fn arithmetic_code(codes: Arithmetic, width: Width, [first, second]: [Operand; 2]) -> Code {
    let short = sized(codes.short_immediate, width);
    let codes = match second {
        Operand::Register(_) => codes.store,
        Operand::Memory(_) => codes.load,
        _ if is_short(second) && short != INVALID => return short,
        _ if first == RAX.into() => codes.accumulator,
        _ => codes.immediate,
    };
    sized(codes, width)
}

fn move_code(width: Width, [first, second]: [Operand; 2]) -> Code {
    let codes = match second {
        Operand::Register(_) => [Mov_rm8_r8, Mov_rm16_r16, Mov_rm32_r32, Mov_rm64_r64],
        Operand::Memory(_) => [Mov_r8_rm8, Mov_r16_rm16, Mov_r32_rm32, Mov_r64_rm64],
        _ if first.is_memory() => [Mov_rm8_imm8, Mov_rm16_imm16, Mov_rm32_imm32, Mov_rm64_imm32],
        Operand::Immediate(-0x8000_0000..0) if width == Width::Qword => return Mov_rm64_imm32,
        _ => [Mov_r8_imm8, Mov_r16_imm16, Mov_r32_imm32, Mov_r64_imm64],
    };
    codes[width as usize]
}

#[rustfmt::skip]
fn code(instruction: &Instruction, short_jump: bool) -> Code {
    use Mnemonic as M;
    let &Instruction { mnemonic, width, operands: operands @ [first, second] } = instruction;
    let any = |codes| sized(codes, width);
    let wide = |dword, qword| sized([INVALID, dword, qword], width);
    let shift = |by_one, by_cl, by_immediate| match second {
        Operand::Immediate(1) => by_one,
        Operand::Register(_) => by_cl,
        _ => by_immediate,
    };
    let is_direct = matches!(first, Operand::Address(_));
    match mnemonic {
        M::Add | M::Sub | M::And | M::Or | M::Xor | M::Cmp | M::Test => {
            arithmetic(mnemonic).map_or(INVALID, |codes| arithmetic_code(codes, width, operands))
        }
        M::Mov => move_code(width, operands),
        M::Movzx(Width::Byte) => wide(Movzx_r32_rm8, INVALID),
        M::Movzx(_) => wide(Movzx_r32_rm16, INVALID),
        M::Movsxd => Movsxd_r64_rm32,
        M::Lea => wide(Lea_r32_m, Lea_r64_m),
        M::Push if is_short(first) => Pushq_imm8,
        M::Push => if first.is_memory() { Push_rm64 } else { Push_r64 },
        M::Pop => if first.is_memory() { Pop_rm64 } else { Pop_r64 },
        M::Inc => any([Inc_rm8, Inc_rm32, Inc_rm64]),
        M::Dec => any([Dec_rm8, Dec_rm32, Dec_rm64]),
        M::Neg => wide(Neg_rm32, Neg_rm64),
        M::Not => wide(Not_rm32, Not_rm64),
        M::Shl => wide(shift(Shl_rm32_1, Shl_rm32_CL, Shl_rm32_imm8), shift(Shl_rm64_1, Shl_rm64_CL, Shl_rm64_imm8)),
        M::Shr => wide(shift(Shr_rm32_1, Shr_rm32_CL, Shr_rm32_imm8), shift(Shr_rm64_1, Shr_rm64_CL, Shr_rm64_imm8)),
        M::Ror => wide(shift(Ror_rm32_1, Ror_rm32_CL, Ror_rm32_imm8), shift(Ror_rm64_1, Ror_rm64_CL, Ror_rm64_imm8)),
        M::Sar => wide(shift(Sar_rm32_1, Sar_rm32_CL, Sar_rm32_imm8), shift(Sar_rm64_1, Sar_rm64_CL, Sar_rm64_imm8)),
        M::Imul if second == Operand::None => wide(Imul_rm32, Imul_rm64),
        M::Imul => wide(Imul_r32_rm32, Imul_r64_rm64),
        M::ImulBy(-128..=127) => wide(Imul_r32_rm32_imm8, Imul_r64_rm64_imm8),
        M::ImulBy(_) => wide(Imul_r32_rm32_imm32, Imul_r64_rm64_imm32),
        M::Mul => wide(Mul_rm32, Mul_rm64),
        M::Div => wide(Div_rm32, Div_rm64),
        M::Idiv => wide(Idiv_rm32, Idiv_rm64),
        M::Cqo => Cqo,
        M::Bsr => wide(Bsr_r32_rm32, Bsr_r64_rm64),
        M::Bsf => wide(Bsf_r32_rm32, Bsf_r64_rm64),
        M::Bswap => wide(Bswap_r32, Bswap_r64),
        M::Set(flag) => CONDITIONAL[flag as usize][2],
        M::Cmov(flag) => wide(CONDITIONAL[flag as usize][3], CONDITIONAL[flag as usize][4]),
        M::Jump(flag) => CONDITIONAL[flag as usize][usize::from(!short_jump)],
        M::Jmp if !is_direct => Jmp_rm64,
        M::Jmp => if short_jump { Jmp_rel8_64 } else { Jmp_rel32_64 },
        M::Call => if is_direct { Call_rel32_64 } else { Call_rm64 },
        M::Ret => Retnq,
        M::Leave => Leaveq,
        M::Syscall(_) => Syscall,
        M::Verbatim(_) => INVALID,
        M::RepStosb => Stosb_m8_AL,
        M::Movq if first.as_register().is_some_and(Register::is_float) => wide(Movd_xmm_rm32, Movq_xmm_rm64),
        M::Movq => wide(Movd_rm32_xmm, Movq_rm64_xmm),
        M::Movsd => if first.is_memory() { Movsd_xmmm64_xmm } else { Movsd_xmm_xmmm64 },
        M::Movups => if first.is_memory() { Movups_xmmm128_xmm } else { Movups_xmm_xmmm128 },
        M::Movaps => Movaps_xmm_xmmm128,
        M::Xorps => Xorps_xmm_xmmm128,
        M::Addsd => Addsd_xmm_xmmm64,
        M::Subsd => Subsd_xmm_xmmm64,
        M::Mulsd => Mulsd_xmm_xmmm64,
        M::Divsd => Divsd_xmm_xmmm64,
        M::Minsd => Minsd_xmm_xmmm64,
        M::Maxsd => Maxsd_xmm_xmmm64,
        M::Sqrtsd => Sqrtsd_xmm_xmmm64,
        M::Ucomisd => Ucomisd_xmm_xmmm64,
        M::Cmpeqsd => Cmpsd_xmm_xmmm64_imm8,
        M::Cvtsi2sd => wide(Cvtsi2sd_xmm_rm32, Cvtsi2sd_xmm_rm64),
        M::Cvttsd2si => wide(Cvttsd2si_r32_xmmm64, Cvttsd2si_r64_xmmm64),
        M::Punpcklbw => Punpcklbw_xmm_xmmm128,
        M::Pcmpeqb => Pcmpeqb_xmm_xmmm128,
        M::Psubusb => Psubusb_xmm_xmmm128,
        M::Pand => Pand_xmm_xmmm128,
        M::Pmovmskb => Pmovmskb_r32_xmm,
        M::Addpd => Addpd_xmm_xmmm128,
        M::Subpd => Subpd_xmm_xmmm128,
        M::Mulpd => Mulpd_xmm_xmmm128,
        M::Divpd => Divpd_xmm_xmmm128,
        M::Paddb => Paddb_xmm_xmmm128,
        M::Psubb => Psubb_xmm_xmmm128,
        M::Paddq => Paddq_xmm_xmmm128,
        M::Psubq => Psubq_xmm_xmmm128,
        M::Por => Por_xmm_xmmm128,
        M::Pxor => Pxor_xmm_xmmm128,
        M::Punpcklqdq => Punpcklqdq_xmm_xmmm128,
        M::Punpckhqdq => Punpckhqdq_xmm_xmmm128,
        M::Psadbw => Psadbw_xmm_xmmm128,
        M::Pminub => Pminub_xmm_xmmm128,
        M::Pmaxub => Pmaxub_xmm_xmmm128,
    }
}

fn register(register: Register, width: Width) -> iced::Register {
    let number = register.index() as u32;
    match width {
        _ if register.is_float() => iced::Register::XMM0 + number,
        // `ah` to `bh` come between `bl` and `spl`.
        Width::Byte => iced::Register::AL + if number < 4 { number } else { number + 4 },
        Width::Word => iced::Register::AX + number,
        Width::Dword => iced::Register::EAX + number,
        Width::Qword => iced::Register::RAX + number,
    }
}

fn memory(memory: Memory, displacement: i64) -> MemoryOperand {
    let part = |part: Option<Register>| {
        part.map_or(iced::Register::None, |part| register(part, Width::Qword))
    };
    let (base, displacement, size) = match memory.base {
        _ if memory.is_static() => (iced::Register::RIP, displacement, 8),
        Some(_) if memory.label.is_none() => (
            part(memory.base),
            displacement,
            u32::from(displacement != 0),
        ),
        _ => (part(memory.base), Width::Dword.wrap(displacement), 8),
    };
    MemoryOperand::with_base_index_scale_displ_size(
        base,
        part(memory.index),
        1 << memory.shift,
        displacement,
        size,
    )
}

/// Every label is taken to be at `label_address`.
pub fn to_iced(
    instruction: &Instruction,
    short_jump: bool,
    label_address: u64,
) -> Result<iced::Instruction, IcedError> {
    use Operand::{Address, Immediate, Memory, Register};
    use iced::Instruction as Iced;
    let code = code(instruction, short_jump);
    let [first_width, second_width] = instruction.widths();
    let resolve = |place: operand::Memory| {
        place
            .label
            .map_or(place.offset.into(), |_| label_address as i64)
    };
    let constant = |operand| match operand {
        Address(address) => resolve(address),
        Immediate(immediate) => immediate,
        _ => 0,
    };
    let place = |place| memory(place, resolve(place));
    let third = match instruction.mnemonic {
        Mnemonic::RepStosb => return Iced::with_rep_stosb(64),
        Mnemonic::ImulBy(factor) => Some(factor),
        Mnemonic::Cmpeqsd => Some(0),
        _ => None,
    };
    match (instruction.operands, third) {
        ([Operand::None, _], _) => Ok(Iced::with(code)),
        ([Address(target), _], _) => Iced::with_branch(code, resolve(target) as u64),
        ([Immediate(only), _], _) => Iced::with1(code, only as i32),
        ([Memory(only), Operand::None], _) => Iced::with1(code, place(only)),
        ([Memory(to), Register(from)], _) => {
            Iced::with2(code, place(to), register(from, second_width))
        }
        ([Memory(to), from], _) => Iced::with2(code, place(to), constant(from) as i32),
        ([Register(to), from], third) => {
            let to = register(to, first_width);
            match (from, third) {
                (Operand::None, _) => Iced::with1(code, to),
                (Register(from), None) => Iced::with2(code, to, register(from, second_width)),
                (Register(from), Some(third)) => {
                    Iced::with3(code, to, register(from, second_width), third)
                }
                (Memory(from), None) => Iced::with2(code, to, place(from)),
                (Memory(from), Some(third)) => Iced::with3(code, to, place(from), third),
                (Immediate(_) | Address(_), _) => Iced::with2(code, to, constant(from)),
            }
        }
    }
}
