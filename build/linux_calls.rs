//! Copies the names of Linux's calls out of the `syscalls` crate, for `src/linux_calls.rs` to
//! include. That crate builds only for machines that run Linux, and the compiler also runs in browsers.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use syscalls::{aarch64, arm, riscv64, x86_64};

/// Every call's number is below this.
pub const CALLS: u32 = 1024;
/// The calls that give a 32-bit machine 64-bit times. No other machine has them.
const TIME64_CALLS: Range<usize> = 403..424;

type Names = Vec<Option<&'static str>>;

pub static X86_64: LazyLock<Names> =
    LazyLock::new(|| names(TIME64_CALLS, |id| Some(x86_64::Sysno::new(id)?.name())));
pub static AARCH64: LazyLock<Names> =
    LazyLock::new(|| names(TIME64_CALLS, |id| Some(aarch64::Sysno::new(id)?.name())));
pub static RISCV64: LazyLock<Names> =
    LazyLock::new(|| names(TIME64_CALLS, |id| Some(riscv64::Sysno::new(id)?.name())));
pub static ARM: LazyLock<Names> =
    LazyLock::new(|| names(0..0, |id| Some(arm::Sysno::new(id)?.name())));

fn names(absent: Range<usize>, name_of: fn(usize) -> Option<&'static str>) -> Names {
    let spell = |id| match name_of(id).filter(|_| !absent.contains(&id)) {
        // The crate has a name of its own for this one, on AArch64.
        Some("fstatat") => Some("newfstatat"),
        name => name,
    };
    let mut names: Names = (0..CALLS as usize).map(spell).collect();
    while names.pop_if(|name| name.is_none()).is_some() {}
    names
}

pub fn write(output: &Path) -> io::Result<()> {
    let mut rust = format!("pub const CALLS: u32 = {CALLS};\n");
    for (machine, names) in [
        ("X86_64", &*X86_64),
        ("AARCH64", &AARCH64),
        ("RISCV64", &RISCV64),
        ("ARM", &ARM),
    ] {
        let count = names.len();
        rust += &format!("pub static {machine}: [Option<&str>; {count}] = {names:?};\n");
    }
    fs::write(output.join("linux_calls.rs"), rust)
}
