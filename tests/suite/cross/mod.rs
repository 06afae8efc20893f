//! What must hold of every target but x86-64, beyond running programs. `emulated` has a row for each.

pub mod debugging;
pub mod libraries;
pub mod listing;
pub mod reach;

use std::path::Path;

use goblin::elf::Elf;
use goblin::elf::program_header::PT_LOAD;
use vox::abi::Machine;

use crate::harness::{Folder, project};
use crate::optimiser::reductions;

#[test]
fn a_target_has_its_usual_names() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1.");
    let built = |name| {
        let arguments = ["main.vox", "--target", name];
        folder.vox(&arguments).run().success();
        folder.read("main")
    };
    let names = [
        ("x86_64", "amd64", goblin::elf::header::EM_X86_64),
        ("aarch64", "arm64", goblin::elf::header::EM_AARCH64),
        ("riscv64", "rv64gc", goblin::elf::header::EM_RISCV),
        ("arm", "armhf", goblin::elf::header::EM_ARM),
    ];
    for (name, alias, number) in names {
        assert!(built(name) == built(alias));
        assert_eq!(Elf::parse(&built(name)).unwrap().header.e_machine, number);
    }
}

#[test]
fn running_a_program_for_another_machine_says_what_to_do() {
    for machine in Machine::LINUX.into_iter().filter(|&it| it != Machine::HOST) {
        let (folder, name) = (Folder::new(), machine.name());
        folder.write("main.vox", "Print 1.");
        for command in ["run", "--run"] {
            let said = folder.vox(&[command, "--target", name, "main.vox"]);
            let said = said.run().failure();
            assert!(
                said.contains(&format!("`{} ./main`", machine.emulator())),
                "{said}"
            );
        }
        let said = folder.vox(&["test", "--target", name]).run().failure();
        assert!(
            said.contains(&format!("--launcher {}", machine.emulator())),
            "{said}"
        );
        assert_eq!(folder.names(), ["main.vox"]);
    }
}

pub fn builds_need_no_toolchain_and_always_agree(machine: Machine) {
    let source = std::fs::read(project("examples/json.vox")).unwrap();
    let [first, second] = ["/nowhere", "/usr/bin"].map(|path| {
        let folder = Folder::new();
        folder.write("main.vox", &source);
        let vox = folder.vox(&["main.vox", "--target", machine.name()]);
        vox.env("PATH", path).run().success();
        folder.read("main")
    });
    assert!(first == second);
}

/// This machine has other instructions for all of it, and block routines of its own.
pub fn vectors_and_block_routines_agree_with_this_machines(machine: Machine) {
    for source in [
        include_str!("lanes.vox"),
        include_str!("blocks.vox"),
        reductions::SOURCE,
    ] {
        let folder = Folder::new();
        let here = folder.build(source, &[]).run();
        assert!(
            here.status.success() && here.stdout.len() > 5000,
            "{here:?}"
        );
        listing::rebuild(&folder, machine, Path::new("main.vox"), &["--verify"]);
        let there = folder.program_for(machine, "main").run();
        assert!(there.stdout == here.stdout, "{there:?}");
    }
}

/// No two segments share a page, however large, and none is padded to one.
pub fn segments_suit_every_size_of_page(machine: Machine) {
    // An AArch64 kernel can run ARM's programs too. The others have only one size.
    let page = if matches!(machine, Machine::Aarch64 | Machine::Arm) {
        64 << 10
    } else {
        4 << 10
    };
    let folder = Folder::new();
    drop(folder.build_for(machine, "Print [arguments's count].", &[]));
    let bytes = folder.read("main");
    let mut segments = Elf::parse(&bytes).unwrap().program_headers;
    segments.retain(|segment| segment.p_type == PT_LOAD);
    let [code, variables] = &segments[..] else {
        panic!("{segments:?}");
    };
    for segment in [code, variables] {
        assert_eq!(
            (segment.p_align % page, segment.p_vaddr % page),
            (0, segment.p_offset % page)
        );
    }
    assert!(
        (code.p_vaddr + code.p_memsz).next_multiple_of(page) <= variables.p_vaddr / page * page
    );
    assert_eq!(bytes.len() as u64, code.p_filesz);
}
