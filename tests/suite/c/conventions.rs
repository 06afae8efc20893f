//! Against a library that the machine's own gcc has built.

use std::path::Path;

use vox::abi::Machine;

use super::ALLOW;
use crate::cross::listing::rebuild;
use crate::harness::{Folder, modes_for};
use crate::target::assert_reassembles;

const PROGRAM: &str = include_str!("kit.vox");
const FLAGS: [&str; 3] = [ALLOW, "--lib-path", "."];
const PRINTED: &str = "7 2 0
-1 -5000000000 3.5 4.5 5.5 -6 7000000000 4000000000 9.5 10.5 11.5 12.5 13.5 14.5 15.5 16.5 -17 18.5 1 twenty 21 22000000000 23.5 240
x 5000000000 0.100000001 hi -4 2.5 -7 -8 9 -10000000000
511.5
1.25
1 -1 65535 4294967294 10000000000
cannot call inverted: bits must be from 0 to 4294967295, but is -1
the result of doubled is too large for a number
34 numerical result out of range
cannot call same: x is too large for a C float
released made
-6 3.0 0 made
ABCD abcd
destructor
atexit
";

fn with_library(machine: Machine) -> Folder {
    let folder = Folder::new();
    folder.write("kit.c", include_str!("kit.c"));
    folder.write("versions", "OLD { }; NEW { global: *; } OLD;");
    let gcc = folder.tool(&format!("{}-gcc", machine.triple()));
    let flags = "-O2 -shared -fPIC kit.c -o libkit.so -Wl,--version-script=versions";
    gcc.args(flags.split(' ')).run().success();
    folder
}

pub fn vox_calls_c(machine: Machine) {
    let folder = with_library(machine);
    for mode in modes_for(machine) {
        let program = folder.build_for(machine, PROGRAM, &[mode, &FLAGS[..]].concat());
        assert_eq!(program.run().success(), PRINTED, "{mode:?}");
    }
    if machine != Machine::X86_64 {
        return rebuild(&folder, machine, Path::new("main.vox"), &FLAGS);
    }
    drop(folder.build(PROGRAM, &[&FLAGS[..], &["--keep-asm"]].concat()));
    assert_reassembles(&folder, "main.asm", &folder.read("main"));
}

#[test]
#[ignore = "needs gcc and nasm"]
fn vox_calls_c_on_this_machine() {
    vox_calls_c(Machine::HOST);
}
