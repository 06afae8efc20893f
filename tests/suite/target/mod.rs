//! The back end on its own: modules made here, not from Vox, are compiled and run.

mod linking;
mod routines;
pub mod wasm;

use vox::abi::Machine;
use vox::check::tree::Program;
use vox::codegen::x86_64::X86_64;
use vox::codegen::{Options, Target, compile};
use vox::ir::{Emulation, FunctionId, Id, Module, Op};
use vox::source::Sources;
use vox::{lower, opt};

use crate::harness::Folder;
use crate::ir::{generator, interpreter, seeds};

pub fn verified() -> Options {
    Options {
        verify: true,
        ..Options::default()
    }
}

/// A random module that ends, and what it writes.
fn interpreted_module(seed: u64, library: bool) -> (Module, Vec<u8>) {
    let ending = |attempt: u64| {
        let module = generator::module(seed + (attempt << 32), library);
        let (written, ends) = interpreter::run(&module, 1, 100_000);
        ends.then_some((module, written))
    };
    (0..100).find_map(ending).expect("most modules end")
}

/// Such a module, made ready for a target. One in four has been optimised.
pub fn ending_module<T: Target>(seed: u64, library: bool) -> (Module, Vec<u8>) {
    let (mut module, written) = interpreted_module(seed, library);
    renumber_system_calls(&mut module, T::MACHINE);
    add_emulation(&mut module, T::MACHINE);
    let options = opt::Options {
        optimise: seed % 4 == 2,
        verify: false,
        vector_registers: T::VECTOR_REGISTERS,
        has_high_product: true,
    };
    opt::optimise(&mut module, options).unwrap();
    (module, written)
}

/// Takes the routines that a 32-bit machine needs from an empty program. They name no data.
fn add_emulation(module: &mut Module, machine: Machine) {
    let options = lower::Options {
        machine,
        ..lower::Options::default()
    };
    let (empty, _) = lower::lower(&Program::default(), &Sources::default(), options);
    let Some(routines) = empty.emulation else {
        return;
    };
    let first = module.functions.len();
    let moved = |id: FunctionId| FunctionId::new(first + id.index());
    for mut function in empty.functions.values().cloned() {
        for instruction in function.values.values_mut() {
            if let Op::Call { function, .. } = &mut instruction.op {
                *function = moved(*function);
            }
        }
        module.functions.push(function);
    }
    module.emulation = Some(Emulation {
        quotient: moved(routines.quotient),
        unsigned_quotient: moved(routines.unsigned_quotient),
        whole_part: moved(routines.whole_part),
    });
}

/// The generator and the interpreter use x86-64's numbers.
fn renumber_system_calls(module: &mut Module, machine: Machine) {
    for function in module.functions.values_mut() {
        for value in Vec::from_iter(function.values.ids()) {
            let Op::SystemCall(mut arguments) = function.op(value).clone() else {
                continue;
            };
            let name =
                Machine::X86_64.system_call_name(function.as_word(arguments[0]).unwrap() as u32);
            arguments[0] = function.word(machine.system_call(name.unwrap()).unwrap().into());
            function.values[value].op = Op::SystemCall(arguments);
        }
    }
}

fn install(folder: &Folder, name: &str, executable: &[u8]) {
    // A file that this process has open for writing, even in another thread's fork, cannot be run.
    folder.write("bytes", executable);
    folder.tool("install").args(["bytes", name]).run().success();
}

fn output<T: Target>(module: &Module) -> Result<Vec<u8>, String> {
    module.verify("the test").unwrap();
    let (folder, options) = (Folder::new(), verified());
    let program = compile::<T>(module, &options).map_err(|error| error.to_string())?;
    install(&folder, "main", &program.elf());
    let ran = folder.program_for(T::MACHINE, "main").run();
    match ran.status.success() {
        true => Ok(ran.stdout),
        false => Err(ran.status.to_string()),
    }
}

#[test]
fn random_modules_do_what_an_interpreter_does() {
    try_random_modules::<X86_64>();
}

pub fn try_random_modules<T: Target>() {
    for seed in seeds(300) {
        let (module, expected) = ending_module::<T>(seed, false);
        let written =
            output::<T>(&module).unwrap_or_else(|why| panic!("seed {seed}: {why}\n{module}"));
        assert!(written == expected, "seed {seed}\n{module}");
    }
}

#[test]
#[ignore = "needs nasm and ld"]
fn nasm_agrees_on_every_form_in_random_modules() {
    for seed in seeds(100) {
        let (module, expected) = ending_module::<X86_64>(seed, false);
        let (folder, options) = (Folder::new(), verified());
        let program = compile::<X86_64>(&module, &options).unwrap();
        folder.write("main.asm", program.listing(&Sources::default()));
        assert_reassembles(&folder, "main.asm", &program.elf());
        let script = "nasm -f elf64 -w+error main.asm -o main.o && ld main.o -o linked && ./linked";
        let ran = folder.shell(script).run();
        assert!(ran.stdout == expected, "seed {seed}: {}", ran.stderr);
    }
}

/// `nasm -f bin` must make `expected` of the listing, without a warning.
#[track_caller]
pub fn assert_reassembles(folder: &Folder, listing: &str, expected: &[u8]) {
    let nasm = folder.tool("nasm").args(["-f", "bin", "-w+error", listing]);
    nasm.args(["-o", "again"]).run().success();
    let again = folder.read("again");
    let same = again
        .iter()
        .zip(expected)
        .take_while(|(left, right)| left == right)
        .count();
    let around = |bytes: &[u8]| {
        bytes[same.saturating_sub(6)..]
            .iter()
            .take(12)
            .copied()
            .collect::<Vec<_>>()
    };
    assert!(
        again == expected,
        "at {same:#x}, nasm has {:02x?} and we have {:02x?}",
        around(&again),
        around(expected)
    );
}
