//! The support routines, written in Vox and compiled when the compiler is built (see `build/`).
//!
//! | Folder | Holds |
//! |---|---|
//! | `heap/` | The allocator, reference counts, and the checking allocator |
//! | `bytes/` | Texts and buffers: formatting, searching, slicing, splitting |
//! | `collections/` | Lists, maps, `value`s and boxed things, and their order |
//! | `numbers/` | Casts, reading and writing floats, mathematics, random numbers |
//! | `json/` | Parsing and formatting JSON |
//! | `program/` | What every program has: output, arguments, environment, failures, the stack |
//! | `files/` | Files, paths, directories, pipes and sockets |
//! | `system/` | Clocks, processes, signals, mounts and the machine |
//! | `threads/` | Threads, channels, parallel loops, and how values cross between threads |
//! | `sys/` | All that knows a kernel: its calls, flags, error numbers and records |
//!
//! The rest of the runtime calls the routines of `sys/linux/` and names its plain-worded constants;
//! those that keep the kernel's spelling, and the system call intrinsics, are private to it.
//!
//! A routine of `sys/wasi/` stands in for the one of the same name, and gives the answers that Linux would.
//! WASI has no other routine of `sys/linux/`, and a sentence that reaches one is refused there.
//!
//! The runtime is compiled once for each kernel, and serves all its machines. `'sys openat'` is that call's
//! number, and needs no definition. A file that is named for a machine has the constants that differ, says
//! which call stands for one that the machine lacks, and may have routines that make calls of its own.
//! All these are filled in as a routine is linked, and a branch on one is then folded away.
//!
//! All the `.vox` files share one space of names. Their top level holds four kinds of definition:
//!
//! | Written | Is |
//! |---|---|
//! | `To 'name' ...` | a routine |
//! | `a number called 'name' is 8.` | a constant |
//! | `a number called 'name'.` | a state word, 0 at the start; each thread has its own |
//! | `a buffer called 'name' is 64 bytes in size.` | the address of a zeroed area, likewise |
//!
//! A routine is ordinary Vox, and follows the ordinary convention: it borrows its parameters and its
//! caller owns the result. It may also name what `abi` defines: an intrinsic, a feature, a kind of
//! block as a type, and a block's fields. Its lists and maps have no proven element type. Its division
//! and shifts are the machine's, unchecked. Unlike the error flag, its first failure stays until an
//! `On error` takes it.
//!
//! Its body opens with its contract. The build holds the body to the clauses marked with a star, both
//! ways: a routine must say what it does, and do what it says.
//!
//! | Clause | Says that |
//! |---|---|
//! | `It can fail.` * | it hands a failure to its caller, and so a sentence that calls it can fail |
//! | `It can fail to "open the file".` * | and that one left unhandled is reported in those words |
//! | `It changes items and keys.` * | it changes these lists, maps or buffers in place |
//! | `It keeps items.` * | it stores or returns this very list, map, buffer or value |
//! | `It stores item in items.`, `It fills items.`, `… with numbers.` * | it adds an element to a list or map |
//! | `It takes over block.` | it is given its caller's reference, so what it does to the block is unseen |
//! | `It gives what lasts for ever.` | its result need not be released |
//! | `It gives texts.`, `numbers`, `elements of items`, `keys of table` | what the collection that it returns holds |
//! | `It seeks item in items.`, `It picks from items.` | an argument or the result is an element |
//! | `It dispatches on subject.`, `on amounts` | it is the overload for a type known only at run time |
//! | `It writes words.`, `It adopts handle.`, `It closes subject.` | what the checker's advice needs |

mod names;

use std::sync::LazyLock;

pub use built::ABI_HASH;
pub(crate) use names::{constant, routine, state};

use crate::abi::{Interface, Machine, Routine};
use crate::ir::encoding::{Body, Encode};
use crate::ir::{Data, DataId, Id};
use crate::source::Sources;

mod built {
    use crate::abi::{Area, Constant, Contract, MachineConstant, Parameters, Routine, State};
    use crate::abi::{Failure::*, Type::*, Typing::*};

    include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
    pub static IR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.ir"));
}

pub const fn interface() -> &'static Interface {
    static INTERFACE: Interface = Interface {
        routines: &built::ROUTINES,
        states: &built::STATES,
        areas: &built::AREAS,
        constants: &built::CONSTANTS,
        machine_constants: &built::MACHINE_CONSTANTS,
        context_size: built::CONTEXT_SIZE,
    };
    &INTERFACE
}

/// Here a name is looked up as the compiler is compiled.
macro_rules! looked_up {
    ($ty:ty, $search:expr) => {{
        const FOUND: $ty = $search;
        FOUND
    }};
}
pub(crate) use looked_up;

/// The runtime's files. A compilation starts from these, so their spans are the same in all.
pub fn sources() -> &'static Sources {
    static SOURCES: LazyLock<Sources> = LazyLock::new(|| {
        let mut sources = Sources::default();
        for &(name, text) in built::FILES {
            sources.add(name.into(), text.into());
        }
        sources
    });
    &SOURCES
}

/// A routine's IR, with the symbols that `lower/module/link.rs` describes.
pub fn body(routine: &Routine, machine: Machine) -> Body {
    let offsets = match machine.is_linux() {
        true => &built::BODIES,
        false => &built::WASI_BODIES,
    };
    Body::decode(&mut &built::IR[offsets[routine.id] as usize..])
}

/// Whether a routine that the compiler names leads to something that only Linux has.
pub fn wasi_lacks(routine: &Routine) -> bool {
    built::WASI_LACKS[routine.id]
}

pub fn data(id: DataId) -> Data {
    Data::decode(&mut &built::IR[built::DATA[id.index()] as usize..])
}
