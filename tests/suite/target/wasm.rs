//! The WebAssembly back end. An engine's validator and an assembler check what needs no engine.

use std::path::Path;

use vox::abi::Machine;
use vox::codegen::wasm;
use vox::ir::{
    Access, Binary, Block, Data, DataContents, Edge, Function, FunctionId, Linkage, Module, Op,
    Regions, StackGuard, Symbol, Terminator, Type, Value,
};
use vox::opt;
use vox::source::{Sources, Span};
use wasmparser::{Parser, Payload, Validator, WasmFeatures};

use super::interpreted_module;
use crate::cross::{self, listing, reach};
use crate::harness::{Folder, project};
use crate::ir::interpreter::WRITE;
use crate::ir::seeds;

/// The module must be valid WebAssembly 2.0, and the text must assemble to the very same bytes, but for names.
#[track_caller]
fn assert_sound(binary: &[u8], text: &str) {
    let validated = Validator::new_with_features(WasmFeatures::WASM2).validate_all(binary);
    if let Err(why) = validated {
        panic!("{why}\n{text}");
    }
    let again = wat::parse_str(text).unwrap();
    let sections = Parser::new(0).parse_all(&again).map(Result::unwrap);
    let sections = sections.filter(|it| !matches!(it, Payload::CustomSection(_)));
    let end = sections
        .filter_map(|it| it.as_section())
        .last()
        .unwrap()
        .1
        .end;
    assert!(again[..end as usize] == *binary, "{text}");
}

/// The generator writes and exits as on x86-64.
fn call_wasi(function: &mut Function) {
    for block in function.blocks.ids() {
        for value in std::mem::take(&mut function.blocks[block].body) {
            if let Op::SystemCall(words) = function.op(value).clone() {
                let is_write = function.as_word(words[0]) == Some(WRITE);
                let name = if is_write { "fd_write" } else { "proc_exit" };
                let number = function.word(Machine::Wasm32.system_call(name).unwrap().into());
                let mut arguments = vec![number, words[1]];
                if is_write {
                    let address =
                        function.append(block, Op::StackArea(8), Type::Word, Span::default());
                    for (offset, value) in [(0, words[2]), (4, words[3])] {
                        let (width, regions) = (4, Regions::CONTENTS);
                        let store = Op::Store {
                            width,
                            regions,
                            address,
                            offset,
                            value,
                        };
                        function.append(block, store, Type::Void, Span::default());
                    }
                    arguments.extend([address, function.word(1), address]);
                }
                function.values[value].op = Op::SystemCall(arguments);
            }
            function.blocks[block].body.push(value);
        }
    }
}

/// The entry reads a 1 where its parameter points, as if that were the count of a process's arguments.
fn give_input(module: &mut Module) {
    let (words, bytes) = (vec![1], Vec::new());
    let (name, contents) = ("input".into(), DataContents::Constant { words, bytes });
    let input = module.data.push(Data { name, contents });
    let entry = &mut module.functions[module.entry.unwrap()];
    let parameter = entry.blocks[entry.entry()].parameters[0];
    let address = entry.address(Symbol::Data(input), 0);
    for block in entry.blocks.ids() {
        entry.each_use_in_mut(block, |used| {
            *used = if *used == parameter { address } else { *used }
        });
    }
}

/// Its bytes, its text, and what it must write. One in two has been optimised.
fn random_module(seed: u64) -> (Vec<u8>, String, Vec<u8>) {
    let (mut module, written) = interpreted_module(seed, false);
    module.functions.values_mut().for_each(call_wasi);
    give_input(&mut module);
    let options = opt::Options {
        optimise: seed % 2 == 1,
        verify: false,
        vector_registers: wasm::VECTOR_REGISTERS,
        has_high_product: seed % 4 == 1,
    };
    let cfgs = opt::optimise(&mut module, options).unwrap();
    wasm::legalise(&mut module);
    module.verify("legalising").unwrap();
    let program = wasm::compile(&module, cfgs).unwrap();
    (
        program.binary(false).unwrap(),
        program.listing(&Sources::default()),
        written,
    )
}

#[test]
fn random_modules_are_valid_and_reassemble() {
    for seed in seeds(60) {
        let (binary, text, _) = random_module(seed);
        assert_sound(&binary, &text);
    }
}

#[test]
#[ignore = "needs Node"]
fn random_modules_do_what_an_interpreter_does() {
    for seed in seeds(100) {
        let (folder, (binary, text, expected)) = (Folder::new(), random_module(seed));
        folder.write("main", binary);
        let ran = folder.run_on(Machine::Wasm32, &[], b"");
        assert!(
            ran.status.success() && ran.stdout == expected,
            "seed {seed}: {}\n{text}",
            ran.stderr
        );
    }
}

/// Builds `main` and its text, and leaves what the text assembles to as `a.out`.
#[track_caller]
pub fn rebuild(folder: &Folder, source: &Path, flags: &[&str]) -> String {
    let vox = folder.vox(&["--target", "wasm32", "--keep-asm", "-o", "main"]);
    vox.args(flags).arg(source).run().success();
    let text = folder.read(&format!("{}.wat", source.file_stem().unwrap().display()));
    let text = String::from_utf8(text).unwrap();
    assert_sound(&folder.read("main"), &text);
    folder.write("a.out", wat::parse_str(&text).unwrap());
    text
}

#[test]
fn real_programs_are_valid_and_reassemble() {
    for (source, level) in [
        ("examples/json.vox", "-O2"),
        ("examples/lisp.vox", "-O0"),
        ("benches/programs/nbody.vox", "-O2"),
        ("tests/suite/cross/lanes.vox", "-O2"),
    ] {
        rebuild(&Folder::new(), &project(source), &[level]);
    }
}

#[test]
fn hello_is_small_and_imports_only_what_it_needs() {
    let folder = Folder::new();
    folder.write("hello.vox", "Print \"Hello, World!\".");
    let vox = |flags: &[&str]| {
        folder
            .vox(&["hello.vox", "--target", "wasm32"])
            .args(flags)
            .run()
            .success()
    };
    vox(&["--keep-asm"]);
    assert_eq!(folder.names(), ["hello.vox", "hello.wasm", "hello.wat"]);
    let plain = folder.read("hello.wasm");
    assert!(plain.len() < 400, "{} bytes", plain.len());
    assert_eq!(vox(&["--emit=syscalls"]), "fd_write\nproc_exit\n");

    vox(&["-g"]);
    let named = folder.read("hello.wasm");
    Validator::new().validate_all(&named).unwrap();
    let names = named.strip_prefix(&plain[..]).unwrap();
    assert!(String::from_utf8_lossy(names).contains("program.start"));
}

#[test]
fn the_text_shows_each_sentence_above_its_code() {
    let folder = Folder::new();
    folder.write(
        "main.vox",
        "a number called n is arguments's count.\nPrint n multiply 4321.",
    );
    let text = rebuild(&folder, Path::new("main.vox"), &["-O0"]);
    let (before, _) = text.split_once("i64.const 4321\n").unwrap();
    let sentence = before
        .lines()
        .rfind(|line| line.contains(";; main.vox:"))
        .unwrap();
    assert_eq!(sentence.trim(), ";; main.vox:2: Print n multiply 4321");
}

#[test]
fn a_c_function_that_is_never_reached_needs_no_library() {
    let folder = Folder::new();
    let source = "A C function called absent from \"nowhere\" gives an int.\nTo unused. Print absent.\n\nPrint 1.";
    folder.write("main.vox", source);
    rebuild(&folder, Path::new("main.vox"), &["--allow-c"]);
}

#[test]
fn what_needs_linux_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1.");
    folder.write("kit.vox", "To greet. Print 1.");
    folder.write(
        "user.vox",
        "see kit version \"1\" from \"./libkit.lib\".\ngreet.",
    );
    for (arguments, reason) in [
        (
            &["kit.vox", "--shared"][..],
            "wasm32 has no shared libraries",
        ),
        (&["user.vox"], "cannot load a shared library"),
        (&["main.vox", "--link", "m"], "cannot load a shared library"),
        (&["main.vox", "--emit=initramfs"], "cannot boot WebAssembly"),
        (&["main.vox", "--run"], "run-wasm main.wasm"),
        (&["test"], "--launcher examples/run-wasm"),
    ] {
        let said = folder
            .vox(arguments)
            .args(["--target", "wasm32"])
            .run()
            .failure();
        assert!(said.contains(reason), "{arguments:?}: {said}");
    }
    assert_eq!(folder.names().len(), 3);
}

/// Adds a function whose parameters are words, and gives it to `write` with those.
fn define(
    module: &mut Module,
    [parameters, results]: [usize; 2],
    write: impl FnOnce(&mut Function, &[Value]),
) -> FunctionId {
    let [parameters, results] = [parameters, results].map(|count| vec![Type::Word; count]);
    let mut function = Function::new("f".into(), Linkage::Program, parameters.clone(), results);
    let entry = function.add_block();
    let parameters = Vec::from_iter(
        parameters
            .into_iter()
            .map(|ty| function.add_parameter(entry, ty)),
    );
    write(&mut function, &parameters);
    module.functions.push(function)
}

fn word(function: &mut Function, block: Block, op: Op) -> Value {
    function.append(block, op, Type::Word, Span::default())
}

fn result_of(
    caller: &mut Function,
    block: Block,
    function: FunctionId,
    arguments: Vec<Value>,
) -> Value {
    let call = caller.append(
        block,
        Op::Call {
            function,
            arguments,
        },
        Type::Void,
        Span::default(),
    );
    word(caller, block, Op::Result { call, index: 0 })
}

fn exit(function: &mut Function, status: Value) {
    let number = function.word(Machine::Wasm32.system_call("proc_exit").unwrap().into());
    word(function, Block::ENTRY, Op::SystemCall(vec![number, status]));
}

fn binary_of(module: &Module) -> Result<Vec<u8>, String> {
    module.verify("the test").unwrap();
    let program = wasm::compile(module, module.functions.beside(None));
    program
        .and_then(|it| it.binary(false))
        .map_err(|error| error.to_string())
}

#[test]
fn too_many_values_for_an_engine_are_refused() {
    let mut module = Module::default();
    module.entry = Some(define(&mut module, [1, 0], |function, parameters| {
        let square = Op::Binary(Binary::Multiply, parameters[0], parameters[0]);
        let values =
            Vec::from_iter((0..50_001).map(|_| word(function, Block::ENTRY, square.clone())));
        for value in values {
            word(
                function,
                Block::ENTRY,
                Op::Binary(Binary::Add, value, value),
            );
        }
    }));
    let said = binary_of(&module).unwrap_err();
    assert!(said.contains("only 50000 values live at once"), "{said}");
}

/// Each call keeps its number in an area of 64 KiB while the deeper ones run, and they are summed. It gets
/// there from an address below 0, which an access's own offset would not wrap round from.
#[test]
#[ignore = "needs Node"]
fn recursive_calls_have_their_own_stack_areas_until_those_run_out() {
    for (depth, status) in [(10, 110), (200, 77)] {
        let mut module = Module::default();
        let sum = module.functions.next_id();
        define(&mut module, [1, 1], |function, parameters| {
            let (entry, [deeper, last]) = (Block::ENTRY, [(); 2].map(|()| function.add_block()));
            let (offset, number) = (1 << 24, parameters[0]);
            let [far, one] = [offset.into(), 1].map(|it| function.word(it));
            let area = word(function, entry, Op::StackArea(1 << 16));
            let address = word(function, entry, Op::Binary(Binary::Subtract, area, far));
            let (width, regions) = (8, Regions::CONTENTS);
            let access = |stored| {
                Op::from(Access {
                    width,
                    regions,
                    address,
                    offset,
                    stored,
                })
            };
            function.append(entry, access(Some(number)), Type::Void, Span::default());
            let (condition, edges) = (number, [deeper, last].map(Edge::to));
            function.blocks[entry].terminator = Terminator::Branch { condition, edges };
            function.blocks[last].terminator = Terminator::Return(vec![number]);
            let less = word(function, deeper, Op::Binary(Binary::Subtract, number, one));
            let mut total = result_of(function, deeper, sum, vec![less]);
            let kept = word(function, deeper, access(None));
            total = word(function, deeper, Op::Binary(Binary::Add, total, kept));
            function.blocks[deeper].terminator = Terminator::Return(vec![total]);
        });
        let exhausted = define(&mut module, [0, 0], |function, _| {
            let status = function.word(77);
            exit(function, status);
        });
        module.stack_guard = Some(StackGuard { exhausted });
        // So many calls would run out too, if a return did not give its area back.
        module.entry = Some(define(&mut module, [1, 0], |function, _| {
            let depth = function.word(depth);
            let sums = [(); 20].map(|()| result_of(function, Block::ENTRY, sum, vec![depth]));
            let both = word(
                function,
                Block::ENTRY,
                Op::Binary(Binary::Add, sums[0], sums[19]),
            );
            exit(function, both);
        }));
        let folder = Folder::new();
        folder.write("main", binary_of(&module).unwrap());
        let ran = folder.program_for(Machine::Wasm32, "main").run();
        assert_eq!(ran.status.code(), Some(status), "{ran:?}");
    }
}

/// Gives the module's text.
#[track_caller]
fn assert_agrees_with_this_machine(source: &str, level: &str) -> String {
    let folder = Folder::new();
    let here = folder.build(source, &[level]).run().success();
    let text = rebuild(&folder, Path::new("main.vox"), &[level]);
    assert_eq!(
        folder.program_for(Machine::Wasm32, "main").run().success(),
        here
    );
    text
}

#[test]
#[ignore = "needs Node"]
fn parameters_and_results_may_pass_the_engines_limit() {
    let each = |part: &str, between| {
        let numbered = |number: usize| part.replace('#', &number.to_string());
        Vec::from_iter((1..=600).map(numbered)).join(between)
    };
    let source = format!(
        "A thing called crowd has\n{}.\n\n\
         To grown of a crowd called given.\n{}Return a crowd, given.\n\n\
         a crowd called many.\nSet many to grown of {{grown of many}}.\n{}",
        each("    a number called n#,\n    a float called f#", ",\n"),
        each(
            "Set given's n# to given's n# add #.\nSet given's f# to given's f# add #.5.\n",
            ""
        ),
        each("Print \"{many's n#} {many's f#}\".\n", ""),
    );
    assert!(assert_agrees_with_this_machine(&source, "-O0").contains("$transfer.f64"));
}

#[test]
#[ignore = "needs Node"]
fn a_loop_that_is_restarted_keeps_all_its_values() {
    let source = "To settle with a float called start and a number called rounds.
    a number called odds is 0.
    For each round from 1 to rounds,
        Set start to {start multiply 0.999} add 0.25,
        If round bit-and 1 is 1 then, increment odds.
    Return a float, start add odds as a float.

a number called limit is arguments's count multiply 3000.
a text called kept is \"limit {limit}\".
a number called total is 0.
For each outer from 1 to limit,
    For each inner from outer to limit, Set total to {total multiply 31} bit-xor inner.
    If total modulo 1000 is 0 then, Print outer.
a float called level is settle of 1.5 and limit.
While total is not 0, Set total to total divide 3, Set level to level add 0.5.
Print \"{kept} {level} {settle of level and 77}\".";
    for level in ["-O0", "-O2"] {
        assert!(assert_agrees_with_this_machine(source, level).contains("$restartable."));
    }
}

#[test]
#[ignore = "needs Node"]
fn the_hard_cases_of_other_targets_run() {
    cross::vectors_and_block_routines_agree_with_this_machines(Machine::Wasm32);
    listing::no_name_or_text_can_break_out_of_the_listing(Machine::Wasm32);
    reach::frames_may_be_huge(Machine::Wasm32);
    reach::every_shape_of_constant_is_exact(Machine::Wasm32);
}
