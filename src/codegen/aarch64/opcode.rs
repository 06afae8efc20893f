//! The instructions that compute: one table of their bits and their spellings.
//!
//! In a spelling, `D`, `N`, `M` and `A` are the four registers, as the architecture's manual names
//! their fields. After a `v`, a `b` or an `h` only the number is written.

macro_rules! opcodes {
    ($($name:ident $bits:literal $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($name,)*
        }

        impl Opcode {
            /// Those of its 32-bit form on registers alone.
            pub fn bits(self) -> u32 {
                match self {
                    $(Opcode::$name => $bits,)*
                }
            }

            pub fn spelling(self) -> &'static str {
                match self {
                    $(Opcode::$name => $spelling,)*
                }
            }
        }
    };
}

opcodes! {
    Mov   0x2A00_03E0 "mov D, M",
    Movk  0x7280_0000 "movk D",

    Add   0x0B00_0000 "add D, N, M",
    Sub   0x4B00_0000 "sub D, N, M",
    Neg   0x4B00_03E0 "neg D, M",
    Cmp   0x6B00_001F "cmp N, M",
    Cmn   0x2B00_001F "cmn N, M",

    And   0x0A00_0000 "and D, N, M",
    Orr   0x2A00_0000 "orr D, N, M",
    Eor   0x4A00_0000 "eor D, N, M",
    Bic   0x0A20_0000 "bic D, N, M",
    Orn   0x2A20_0000 "orn D, N, M",
    Eon   0x4A20_0000 "eon D, N, M",
    Mvn   0x2A20_03E0 "mvn D, M",
    Tst   0x6A00_001F "tst N, M",

    Lsl   0x1AC0_2000 "lsl D, N, M",
    Lsr   0x1AC0_2400 "lsr D, N, M",
    Asr   0x1AC0_2800 "asr D, N, M",
    Ror   0x1AC0_2C00 "ror D, N, M",
    Ubfx  0x5300_0000 "ubfx D, N",
    Clz   0x5AC0_1000 "clz D, N",
    Rbit  0x5AC0_0000 "rbit D, N",
    Rev   0x5AC0_0C00 "rev D, N",

    Mul   0x1B00_7C00 "mul D, N, M",
    Madd  0x1B00_0000 "madd D, N, M, A",
    Msub  0x1B00_8000 "msub D, N, M, A",
    Smulh 0x1B40_7C00 "smulh D, N, M",
    Umulh 0x1BC0_7C00 "umulh D, N, M",
    Udiv  0x1AC0_0800 "udiv D, N, M",
    Sdiv  0x1AC0_0C00 "sdiv D, N, M",

    Csel  0x1A80_0000 "csel D, N, M",
    Csinc 0x1A80_0400 "csinc D, N, M",
    Csinv 0x5A80_0000 "csinv D, N, M",
    Csneg 0x5A80_0400 "csneg D, N, M",
    Ccmp  0x7A40_0000 "ccmp N, M",
    Cset  0x1A9F_07E0 "cset D",

    Fmov        0x1E60_4000 "fmov D, N",
    FmovToWord  0x9E66_0000 "fmov D, N",
    FmovToFloat 0x9E67_0000 "fmov D, N",
    FloatZero   0x2F00_E400 "movi D, #0",
    Fadd        0x1E60_2800 "fadd D, N, M",
    Fsub        0x1E60_3800 "fsub D, N, M",
    Fmul        0x1E60_0800 "fmul D, N, M",
    Fdiv        0x1E60_1800 "fdiv D, N, M",
    Fsqrt       0x1E61_C000 "fsqrt D, N",
    Fabs        0x1E60_C000 "fabs D, N",
    Fneg        0x1E61_4000 "fneg D, N",
    Fcmp        0x1E60_2000 "fcmp N, M",
    FcmpZero    0x1E60_2008 "fcmp N, #0.0",
    Fcsel       0x1E60_0C00 "fcsel D, N, M",
    Scvtf       0x9E62_0000 "scvtf D, N",
    Fcvtzs      0x9E78_0000 "fcvtzs D, N",

    Spread         0x4E08_0C00 "dup vD.2d, N",
    AddBytes       0x4E20_8400 "add vD.16b, vN.16b, vM.16b",
    SubtractBytes  0x6E20_8400 "sub vD.16b, vN.16b, vM.16b",
    NegateBytes    0x6E20_B800 "neg vD.16b, vN.16b",
    MarkZeroBytes  0x4E20_9800 "cmeq vD.16b, vN.16b, #0",
    AndBytes       0x4E20_1C00 "and vD.16b, vN.16b, vM.16b",
    OrBytes        0x4EA0_1C00 "orr vD.16b, vN.16b, vM.16b",
    XorBytes       0x6E20_1C00 "eor vD.16b, vN.16b, vM.16b",
    SumBytes       0x6E30_3800 "uaddlv hD, vN.16b",
    LeastByte      0x6E31_A800 "uminv bD, vN.16b",
    GreatestByte   0x6E30_A800 "umaxv bD, vN.16b",
    AddWords       0x4EE0_8400 "add vD.2d, vN.2d, vM.2d",
    SubtractWords  0x6EE0_8400 "sub vD.2d, vN.2d, vM.2d",
    SumWords       0x5EF1_B800 "addp D, vN.2d",
    AddFloats      0x4E60_D400 "fadd vD.2d, vN.2d, vM.2d",
    SubtractFloats 0x4EE0_D400 "fsub vD.2d, vN.2d, vM.2d",
    MultiplyFloats 0x6E60_DC00 "fmul vD.2d, vN.2d, vM.2d",
    DivideFloats   0x6E60_FC00 "fdiv vD.2d, vN.2d, vM.2d",
}

impl Opcode {
    /// Whether it works on floats or vectors, and so has only one width.
    pub fn is_simd(self) -> bool {
        self.bits() >> 25 & 7 == 7
    }
}
