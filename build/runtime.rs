//! Stands in for `src/runtime/mod.rs`, which includes what this build has yet to make.

#[path = "../src/runtime/names.rs"]
mod names;

use std::sync::OnceLock;

pub(crate) use names::{constant, routine, state};

use crate::abi::{Interface, Machine, Routine};
use crate::ir::encoding::Body;
use crate::ir::{Data, DataId};

static INTERFACE: OnceLock<Interface> = OnceLock::new();

pub fn define(interface: Interface) {
    INTERFACE.get_or_init(|| interface);
}

pub fn interface() -> &'static Interface {
    INTERFACE.get().expect("the definitions are gathered first")
}

/// Here a name is looked up when it is used.
macro_rules! looked_up {
    ($ty:ty, $search:expr) => {
        $search
    };
}
pub(crate) use looked_up;

pub fn wasi_lacks(_: &Routine) -> bool {
    unreachable!("no program is checked here")
}

pub fn body(_: &Routine, _: Machine) -> Body {
    unreachable!("the runtime is lowered here, not linked")
}

pub fn data(_: DataId) -> Data {
    unreachable!("the runtime is lowered here, not linked")
}
