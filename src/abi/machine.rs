//! The machines that a program can be built for, and the numbers of the system calls on each.

use crate::linux_calls::{self, CALLS};

use super::wasi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    X86_64,
    Aarch64,
    /// RV64GC.
    Riscv64,
    /// ARMv7 with hardware floats.
    Arm,
    /// WebAssembly with WASI preview 1. Its words have 64 bits, and its addresses 32.
    Wasm32,
}

impl Machine {
    pub const ALL: [Machine; 5] = [
        Self::X86_64,
        Self::Aarch64,
        Self::Riscv64,
        Self::Arm,
        Self::Wasm32,
    ];
    pub const LINUX: [Machine; 4] = [Self::X86_64, Self::Aarch64, Self::Riscv64, Self::Arm];

    /// The one that the compiler runs on, or x86-64 if that is none of these.
    pub const HOST: Machine = if cfg!(target_arch = "aarch64") {
        Machine::Aarch64
    } else if cfg!(target_arch = "riscv64") {
        Machine::Riscv64
    } else if cfg!(target_arch = "arm") {
        Machine::Arm
    } else {
        Machine::X86_64
    };

    pub const fn name(self) -> &'static str {
        match self {
            Machine::X86_64 => "x86_64",
            Machine::Aarch64 => "aarch64",
            Machine::Riscv64 => "riscv64",
            Machine::Arm => "arm",
            Machine::Wasm32 => "wasm32",
        }
    }

    pub const fn is_linux(self) -> bool {
        !matches!(self, Machine::Wasm32)
    }

    /// Whether a word takes two registers.
    pub const fn has_32_bits(self) -> bool {
        matches!(self, Machine::Arm)
    }

    /// The command that runs its programs on any other.
    pub const fn emulator(self) -> &'static str {
        match self {
            Machine::X86_64 => "qemu-x86_64",
            Machine::Aarch64 => "qemu-aarch64",
            Machine::Riscv64 => "qemu-riscv64",
            Machine::Arm => "qemu-arm",
            Machine::Wasm32 => "examples/run-wasm",
        }
    }

    /// What the names of its GNU tools start with.
    pub const fn triple(self) -> &'static str {
        match self {
            Machine::X86_64 => "x86_64-linux-gnu",
            Machine::Aarch64 => "aarch64-linux-gnu",
            Machine::Riscv64 => "riscv64-linux-gnu",
            Machine::Arm => "arm-linux-gnueabihf",
            Machine::Wasm32 => "wasm32-wasip1",
        }
    }

    /// As the kernel's headers spell it.
    pub fn system_call_name(self, number: u32) -> Option<&'static str> {
        let names: &[Option<&str>] = match self {
            Machine::X86_64 => &linux_calls::X86_64,
            Machine::Aarch64 => &linux_calls::AARCH64,
            Machine::Riscv64 => &linux_calls::RISCV64,
            Machine::Arm => &linux_calls::ARM,
            Machine::Wasm32 => return Some(wasi::CALLS.get(number as usize)?.name),
        };
        *names.get(number as usize)?
    }

    /// Each with its number.
    pub fn system_calls(self) -> impl Iterator<Item = (&'static str, u32)> {
        (0..CALLS).filter_map(move |number| Some((self.system_call_name(number)?, number)))
    }

    pub fn system_call(self, name: &str) -> Option<u32> {
        let mut calls = self.system_calls();
        calls.find_map(|(known, number)| (known == name).then_some(number))
    }
}

impl Default for Machine {
    fn default() -> Self {
        Machine::HOST
    }
}
