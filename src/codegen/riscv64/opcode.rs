//! The part of RV64GC that we use: each operation's name, its fixed bits, and where its operands go.

/// Which operands an operation has, and so how they are encoded and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `to, left, right`
    Binary,
    /// `to, left`
    Unary,
    /// `to, left, immediate`
    Immediate,
    /// `to, immediate`, which is the upper 20 bits of 32
    Upper,
    /// `to, immediate(left)`
    Load,
    /// `right, immediate(left)`
    Store,
}

macro_rules! opcodes {
    ($($format:ident: $($(#[$doc:meta])* $opcode:ident $name:literal $bits:literal),*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($($(#[$doc])* $opcode,)*)*
        }

        impl Opcode {
            pub fn format(self) -> Format {
                match self {
                    $($(Opcode::$opcode)|* => Format::$format,)*
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $($(Opcode::$opcode => $name,)*)*
                }
            }

            /// Its encoding with 0 for every operand.
            pub fn bits(self) -> u32 {
                match self {
                    $($(Opcode::$opcode => $bits,)*)*
                }
            }
        }
    };
}

opcodes! {
    Binary:
        Add "add" 0x0000_0033, Sub "sub" 0x4000_0033,
        And "and" 0x0000_7033, Or "or" 0x0000_6033, Xor "xor" 0x0000_4033,
        Sll "sll" 0x0000_1033, Srl "srl" 0x0000_5033, Sra "sra" 0x4000_5033,
        Slt "slt" 0x0000_2033, Sltu "sltu" 0x0000_3033,
        Mul "mul" 0x0200_0033, Mulh "mulh" 0x0200_1033, Mulhu "mulhu" 0x0200_3033,
        Div "div" 0x0200_4033, Divu "divu" 0x0200_5033,
        Rem "rem" 0x0200_6033, Remu "remu" 0x0200_7033,
        Fadd "fadd.d" 0x0200_7053, Fsub "fsub.d" 0x0A00_7053,
        Fmul "fmul.d" 0x1200_7053, Fdiv "fdiv.d" 0x1A00_7053,
        /// Only ever of a register with itself, to copy it.
        Fsgnj "fsgnj.d" 0x2200_0053,
        Feq "feq.d" 0xA200_2053, Flt "flt.d" 0xA200_1053, Fle "fle.d" 0xA200_0053;
    Unary:
        Fsqrt "fsqrt.d" 0x5A00_7053,
        FloatBits "fmv.x.d" 0xE200_0053, FloatFromBits "fmv.d.x" 0xF200_0053,
        ToFloat "fcvt.d.l" 0xD220_7053,
        /// This and the next round towards zero.
        UnsignedToFloat "fcvt.d.lu" 0xD230_1053,
        Truncate "fcvt.l.d" 0xC220_1053;
    Immediate:
        Addi "addi" 0x0000_0013, Addiw "addiw" 0x0000_001B,
        Andi "andi" 0x0000_7013, Ori "ori" 0x0000_6013, Xori "xori" 0x0000_4013,
        Slli "slli" 0x0000_1013, Srli "srli" 0x0000_5013, Srai "srai" 0x4000_5013,
        Slti "slti" 0x0000_2013, Sltiu "sltiu" 0x0000_3013,
        Jalr "jalr" 0x0000_0067;
    Upper:
        Lui "lui" 0x0000_0037, Auipc "auipc" 0x0000_0017;
    Load:
        Lbu "lbu" 0x0000_4003, Lhu "lhu" 0x0000_5003, Lwu "lwu" 0x0000_6003,
        Lw "lw" 0x0000_2003, Ld "ld" 0x0000_3003, Fld "fld" 0x0000_3007;
    Store:
        Sb "sb" 0x0000_0023, Sh "sh" 0x0000_1023, Sw "sw" 0x0000_2023,
        Sd "sd" 0x0000_3023, Fsd "fsd" 0x0000_3027;
}

impl Opcode {
    pub fn commutes(self) -> bool {
        use Opcode::*;
        matches!(self, Add | And | Or | Xor)
    }
}
