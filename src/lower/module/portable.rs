//! The routines in Vox that stand in for those of `runtime-asm/`, on a machine that has none there.

use crate::abi::{ASSEMBLY, Assembly, Machine, OWN_ASSEMBLY, Routine};
use crate::ir::{COPY_BYTES, FILL_BYTES};
use crate::runtime::routine;

pub fn stand_in(machine: Machine, wanted: &Assembly) -> Option<&'static Routine> {
    let routines: [_; OWN_ASSEMBLY] = [
        routine!("copy by words"),
        routine!("fill by words"),
        routine!("compare by words"),
        routine!("find byte by words"),
        routine!("find pair by words"),
        routine!("mark by words"),
        routine!("return to the kernel"),
    ];
    let place = ASSEMBLY.iter().position(|known| known == wanted)?;
    let has_its_own = match machine {
        Machine::X86_64 => true,
        Machine::Wasm32 => [COPY_BYTES, FILL_BYTES].contains(&wanted.label),
        Machine::Aarch64 | Machine::Riscv64 | Machine::Arm => false,
    };
    routines.get(place).copied().filter(|_| !has_its_own)
}
