//! All that the compiler and the runtime must agree on. The build holds the runtime to it.
//!
//! | Module | Says |
//! |---|---|
//! | `types` | what a value can be |
//! | `machine` | which machines there are, and their system calls |
//! | `wasi` | what stands for system calls in WebAssembly |
//! | `layout` | which words each kind of block has |
//! | `intrinsic` | what a support routine can do that a program cannot |
//! | `feature` | what a support routine can ask about the program |
//! | `contract` | what a support routine promises its callers |
//! | `interface` | what the runtime defines |
//! | `inspection` | where a debugger finds the variables |
//! | `c` | C's types and calling conventions |

pub mod c;
mod contract;
mod feature;
pub mod inspection;
mod interface;
mod intrinsic;
pub mod layout;
mod machine;
mod types;
pub mod wasi;

pub use contract::{Contract, Failure, Parameters, Typing};
pub use feature::{Feature, Query};
pub use interface::{Area, Constant, Definition, Interface, MachineConstant, Routine, State};
pub use intrinsic::{ASSEMBLY, Assembly, Intrinsic, OWN_ASSEMBLY};
pub use layout::{Field, Layout};
pub use machine::Machine;
pub use types::{ThingId, Type};

/// The bit of an export's ABI hash that says that its library forks or executes.
pub const SHARES_DESCRIPTORS: i64 = 1;
/// The bit that says that the function can `Fail`.
pub const CAN_FAIL: i64 = 2;

/// FNV-1a, which unlike the hashers at hand gives the same in every release.
pub fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    text.bytes().fold(0xCBF2_9CE4_8422_2325, step)
}
