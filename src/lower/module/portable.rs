//! The routines in Vox that stand in for those of `runtime-asm/`, on a machine that has none there.

use crate::abi::{ASSEMBLY, Assembly, Machine, Routine};
use crate::runtime::routine;

pub fn stand_in(machine: Machine, wanted: &Assembly) -> Option<&'static Routine> {
    let routines: [_; ASSEMBLY.len()] = [
        routine!("copy by words"),
        routine!("fill by words"),
        routine!("compare by words"),
        routine!("find byte by words"),
        routine!("find pair by words"),
        routine!("mark by words"),
        routine!("return to the kernel"),
    ];
    let place = ASSEMBLY.iter().position(|known| known == wanted)?;
    (machine != Machine::X86_64).then_some(routines[place])
}
