//! C's types on each machine, and the order in which a call's arguments fill registers and the stack.

use super::Machine;

/// How wide an integer type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Bits(u32),
    /// That of a `long`, a `size_t` and a pointer.
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub name: &'static str,
    width: Width,
    /// A plain `char` leaves it to the machine.
    is_signed: Option<bool>,
}

const fn integer(name: &'static str, width: Width, is_signed: bool) -> Integer {
    Integer {
        name,
        width,
        is_signed: Some(is_signed),
    }
}

impl Integer {
    pub const POINTER: Integer = integer("uintptr_t", Width::Address, false);
    pub const BYTE: Integer = integer("unsigned char", Width::Bits(8), false);

    pub const ALL: &[Integer] = &[
        Integer {
            name: "char",
            width: Width::Bits(8),
            is_signed: None,
        },
        integer("signed char", Width::Bits(8), true),
        Integer::BYTE,
        integer("short", Width::Bits(16), true),
        integer("unsigned short", Width::Bits(16), false),
        integer("int", Width::Bits(32), true),
        integer("unsigned int", Width::Bits(32), false),
        integer("long", Width::Address, true),
        integer("unsigned long", Width::Address, false),
        integer("long long", Width::Bits(64), true),
        integer("unsigned long long", Width::Bits(64), false),
        integer("int8_t", Width::Bits(8), true),
        integer("uint8_t", Width::Bits(8), false),
        integer("int16_t", Width::Bits(16), true),
        integer("uint16_t", Width::Bits(16), false),
        integer("int32_t", Width::Bits(32), true),
        integer("uint32_t", Width::Bits(32), false),
        integer("int64_t", Width::Bits(64), true),
        integer("uint64_t", Width::Bits(64), false),
        integer("size_t", Width::Address, false),
        integer("ssize_t", Width::Address, true),
        integer("intptr_t", Width::Address, true),
        Integer::POINTER,
    ];

    pub fn bits(self, machine: Machine) -> u32 {
        match self.width {
            Width::Bits(bits) => bits,
            Width::Address if machine.has_32_bits() => 32,
            Width::Address => 64,
        }
    }

    pub fn is_signed(self, machine: Machine) -> bool {
        self.is_signed.unwrap_or(machine == Machine::X86_64)
    }

    /// The bits that it has.
    pub fn mask(self, machine: Machine) -> i64 {
        (u64::MAX >> (64 - self.bits(machine))) as i64
    }

    /// The least and the greatest of the numbers that it holds.
    pub fn range(self, machine: Machine) -> (i64, i64) {
        let spare = 64 - self.bits(machine);
        match self.is_signed(machine) {
            true => (i64::MIN >> spare, i64::MAX >> spare),
            false => (0, self.mask(machine) & i64::MAX),
        }
    }

    pub fn class(self, machine: Machine) -> Class {
        match self.bits(machine) {
            64 => Class::Wide,
            _ => Class::Narrow,
        }
    }
}

/// All that a calling convention asks of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// An integer or a pointer of at most 32 bits.
    Narrow,
    Wide,
    Single,
    Double,
}

#[derive(Clone, Debug)]
pub struct Prototype {
    pub parameters: Vec<Class>,
    /// How many parameters come before the `...`, if it has one.
    pub fixed: Option<usize>,
    pub result: Option<Class>,
}

/// An argument, by its index, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Whole(usize),
    /// Its low 32 bits, with their sign extended, as RISC-V wants even of an unsigned type.
    Low(usize),
    High(usize),
    Padding,
}

/// What takes the next register for words or for floats, or else the next place on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Word(Piece),
    Float(usize),
    /// Two singles in one of ARM's double registers.
    Pair([Piece; 2]),
}

impl Prototype {
    pub fn slots(&self, machine: Machine) -> Vec<Slot> {
        if machine == Machine::Arm {
            return self.arm_slots();
        }
        let is_variadic = |index| self.fixed.is_some_and(|fixed| index >= fixed);
        let slot = |(index, class): (usize, &Class)| match class {
            Class::Narrow => Slot::Word(Piece::Low(index)),
            Class::Wide => Slot::Word(Piece::Whole(index)),
            _ if machine == Machine::Riscv64 && is_variadic(index) => {
                Slot::Word(Piece::Whole(index))
            }
            Class::Single | Class::Double => Slot::Float(index),
        };
        self.parameters.iter().enumerate().map(slot).collect()
    }

    pub fn returns_in_float_register(&self, machine: Machine) -> bool {
        matches!(self.result, Some(Class::Single | Class::Double))
            && !(machine == Machine::Arm && self.fixed.is_some())
    }

    /// AAPCS. What has 64 bits starts at an even word. A single fills the lowest gap among the float
    /// registers, until some float has gone on the stack. A variadic function uses none of those.
    fn arm_slots(&self) -> Vec<Slot> {
        const CORE_REGISTERS: usize = 4;
        let (mut core, mut stack) = (Vec::new(), Vec::new());
        let mut singles = [Piece::Padding; 16];
        let mut floats_are_full = false;
        for (index, &class) in self.parameters.iter().enumerate() {
            let size = 1 + usize::from(matches!(class, Class::Wide | Class::Double));
            let pieces = &[Piece::Low(index), Piece::High(index)][..size];
            let align = |words: &mut Vec<_>| {
                words.resize(words.len().next_multiple_of(size), Piece::Padding);
            };
            if matches!(class, Class::Single | Class::Double) && self.fixed.is_none() {
                let is_free = |gap: &&mut [Piece]| gap.iter().all(|&it| it == Piece::Padding);
                match singles.chunks_mut(size).find(is_free) {
                    Some(gap) if !floats_are_full => {
                        gap.copy_from_slice(pieces);
                        continue;
                    }
                    _ => floats_are_full = true,
                }
            } else {
                align(&mut core);
                if core.len() < CORE_REGISTERS {
                    core.extend(pieces);
                    continue;
                }
            }
            align(&mut stack);
            stack.extend(pieces);
        }
        if !stack.is_empty() {
            core.resize(CORE_REGISTERS, Piece::Padding);
        }
        let floats = singles.chunks(2).map_while(|pair| match *pair {
            [Piece::Padding, _] => None,
            [_, Piece::High(index)] => Some(Slot::Float(index)),
            _ => Some(Slot::Pair([pair[0], pair[1]])),
        });
        let words = core.into_iter().chain(stack).map(Slot::Word);
        words.chain(floats).collect()
    }
}
