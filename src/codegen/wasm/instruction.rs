//! The instructions that are used, each with its encoding and its spelling.

use std::fmt::{self, Formatter};

use wasm_encoder::{BlockType, Encode, Ieee64, Instruction as Encoded, MemArg, MemArgTarget};

use crate::ir::{FunctionId, VECTOR_BYTES};

/// A function, until it is known how many imports come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// By its place in [`CALLS`](crate::abi::wasi::CALLS).
    Import(usize),
    Function(FunctionId),
    /// The code of a function that is called through a trampoline; see `emit/restarts.rs`.
    Restartable(FunctionId),
}

macro_rules! instructions {
    (
        plain: $($plain:ident $plain_text:literal),*;
        fixed: $($fixed:ident($($immediate:tt)*) $fixed_text:literal),*;
        numbered: $($numbered:ident($number:ty) $numbered_text:literal),*;
        accesses: $($access:ident $access_text:literal $align:literal),*;
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Instruction {
            $($plain,)*
            $($fixed,)*
            $($numbered($number),)*
            $(
                /// With its offset.
                $access(u32),
            )*
            MemoryCopy,
            Call(Callee),
            /// The last is the default.
            BrTable(Vec<u32>),
            /// The float's bits.
            F64Const(u64),
            GlobalGet(u32),
            GlobalSet(u32),
            /// A shuffle that takes each byte from so many lanes further on.
            RotateLanes(u8),
        }

        impl Instruction {
            pub fn encode(&self, index: impl Fn(Callee) -> u32, sink: &mut Vec<u8>) {
                let encoded = match *self {
                    $(Self::$plain => Encoded::$plain,)*
                    $(Self::$fixed => Encoded::$fixed($($immediate)*),)*
                    $(Self::$numbered(number) => Encoded::$numbered(number),)*
                    $(Self::$access(offset) => Encoded::$access(MemArg {
                        offset: offset.into(),
                        align: $align,
                        target: MemArgTarget::Memory(0),
                        ordering: None,
                    }),)*
                    Self::MemoryCopy => Encoded::MemoryCopy { src_mem: 0, dst_mem: 0 },
                    Self::Call(callee) => Encoded::Call(index(callee)),
                    Self::BrTable(ref depths) => {
                        let last = depths.len() - 1;
                        Encoded::BrTable(depths[..last].into(), depths[last])
                    }
                    Self::F64Const(bits) => Encoded::F64Const(Ieee64::new(bits)),
                    Self::GlobalGet(index) => Encoded::GlobalGet(index),
                    Self::GlobalSet(index) => Encoded::GlobalSet(index),
                    Self::RotateLanes(count) => Encoded::I8x16Shuffle(rotation(count)),
                };
                encoded.encode(sink);
            }

            pub fn write(&self, names: &impl Names, out: &mut Formatter) -> fmt::Result {
                match *self {
                    $(Self::$plain => out.write_str($plain_text),)*
                    $(Self::$fixed => out.write_str($fixed_text),)*
                    $(Self::$numbered(number) => write!(out, "{} {number}", $numbered_text),)*
                    $(Self::$access(0) => out.write_str($access_text),)*
                    $(Self::$access(offset) => write!(out, "{} offset={offset}", $access_text),)*
                    Self::MemoryCopy => out.write_str("memory.copy"),
                    Self::Call(callee) => write!(out, "call ${}", names.function(callee)),
                    Self::BrTable(ref depths) => write_list(out, "br_table", depths),
                    Self::F64Const(bits) => write_float(out, bits),
                    Self::GlobalGet(index) => write!(out, "global.get ${}", names.global(index)),
                    Self::GlobalSet(index) => write!(out, "global.set ${}", names.global(index)),
                    Self::RotateLanes(count) => write_list(out, "i8x16.shuffle", &rotation(count)),
                }
            }
        }
    };
}

instructions! {
    plain:
        Unreachable "unreachable", End "end", Return "return", Drop "drop", Select "select",
        I32Eqz "i32.eqz", I32Eq "i32.eq", I32Add "i32.add", I32And "i32.and", I32Or "i32.or",
        I32WrapI64 "i32.wrap_i64", I64ExtendI32S "i64.extend_i32_s", I64ExtendI32U "i64.extend_i32_u",
        I64Eqz "i64.eqz", I64Eq "i64.eq", I64Ne "i64.ne",
        I64LtS "i64.lt_s", I64LeS "i64.le_s", I64GtS "i64.gt_s", I64GeS "i64.ge_s",
        I64LtU "i64.lt_u", I64LeU "i64.le_u", I64GtU "i64.gt_u", I64GeU "i64.ge_u",
        I64Clz "i64.clz", I64Ctz "i64.ctz", I64Add "i64.add", I64Sub "i64.sub", I64Mul "i64.mul",
        I64DivS "i64.div_s", I64DivU "i64.div_u", I64RemS "i64.rem_s", I64RemU "i64.rem_u",
        I64And "i64.and", I64Or "i64.or", I64Xor "i64.xor",
        I64Shl "i64.shl", I64ShrS "i64.shr_s", I64ShrU "i64.shr_u",
        F64Eq "f64.eq", F64Ne "f64.ne", F64Lt "f64.lt", F64Le "f64.le", F64Gt "f64.gt", F64Ge "f64.ge",
        F64Sqrt "f64.sqrt", F64Add "f64.add", F64Sub "f64.sub", F64Mul "f64.mul", F64Div "f64.div",
        F64ConvertI64S "f64.convert_i64_s", I64TruncSatF64S "i64.trunc_sat_f64_s",
        I64ReinterpretF64 "i64.reinterpret_f64", F64ReinterpretI64 "f64.reinterpret_i64",
        V128And "v128.and", V128Or "v128.or", V128Xor "v128.xor",
        I8x16Splat "i8x16.splat", I8x16Eq "i8x16.eq", I8x16Neg "i8x16.neg",
        I8x16Add "i8x16.add", I8x16Sub "i8x16.sub", I8x16MinU "i8x16.min_u", I8x16MaxU "i8x16.max_u",
        I16x8ExtAddPairwiseI8x16U "i16x8.extadd_pairwise_i8x16_u", I16x8Add "i16x8.add",
        I64x2Splat "i64x2.splat", I64x2Add "i64x2.add", I64x2Sub "i64x2.sub",
        F64x2Add "f64x2.add", F64x2Sub "f64x2.sub", F64x2Mul "f64x2.mul", F64x2Div "f64x2.div";
    fixed:
        Block(BlockType::Empty) "block", Loop(BlockType::Empty) "loop", If(BlockType::Empty) "if",
        MemorySize(0) "memory.size", MemoryGrow(0) "memory.grow", MemoryFill(0) "memory.fill",
        I8x16ExtractLaneU(0) "i8x16.extract_lane_u 0", I16x8ExtractLaneU(0) "i16x8.extract_lane_u 0",
        I64x2ExtractLane(0) "i64x2.extract_lane 0";
    numbered:
        Br(u32) "br", BrIf(u32) "br_if", I32Const(i32) "i32.const", I64Const(i64) "i64.const",
        LocalGet(u32) "local.get", LocalSet(u32) "local.set", LocalTee(u32) "local.tee";
    accesses:
        I64Load8U "i64.load8_u" 0, I64Load16U "i64.load16_u" 1, I64Load32U "i64.load32_u" 2,
        I64Load "i64.load" 3, F64Load "f64.load" 3, V128Load "v128.load" 4,
        I64Store8 "i64.store8" 0, I64Store16 "i64.store16" 1, I64Store32 "i64.store32" 2,
        I64Store "i64.store" 3, F64Store "f64.store" 3, V128Store "v128.store" 4;
}

/// What the text calls things, without the `$`.
pub trait Names {
    fn function(&self, callee: Callee) -> &str;
    fn global(&self, index: u32) -> &str;
}

/// Makes a load or a store from its offset.
pub type Access = fn(u32) -> Instruction;

/// The load and the store of so many bytes that are no float.
pub fn accesses(width: u8) -> (Access, Access) {
    use Instruction::*;
    match width {
        1 => (I64Load8U, I64Store8),
        2 => (I64Load16U, I64Store16),
        4 => (I64Load32U, I64Store32),
        8 => (I64Load, I64Store),
        _ => (V128Load, V128Store),
    }
}

fn rotation(count: u8) -> [u8; VECTOR_BYTES as usize] {
    std::array::from_fn(|lane| (lane as u8 + count) % VECTOR_BYTES)
}

fn write_list(out: &mut Formatter, name: &str, items: &[impl fmt::Display]) -> fmt::Result {
    out.write_str(name)?;
    items.iter().try_for_each(|item| write!(out, " {item}"))
}

fn write_float(out: &mut Formatter, bits: u64) -> fmt::Result {
    let float = f64::from_bits(bits);
    if !float.is_nan() {
        return write!(out, "f64.const {float:?}");
    }
    let sign = if float.is_sign_negative() { "-" } else { "" };
    write!(out, "f64.const {sign}nan:{:#x}", bits & ((1 << 52) - 1))
}
