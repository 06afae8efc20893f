//! The grammar of the command line. Its comments are the text of `--help` and the man page.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use vox::abi::Machine;
use vox::compile::{Options, Product};
use vox::opt::DumpAfter;

use super::initramfs::Packing;

const EXAMPLES: &str = "\
Examples:
  vox hello.vox                   Build ./hello
  vox run hello.vox one two       Run it with two arguments, leaving no file
  vox hello.vox --emit=asm -o -   Read the code that would run";

/// Compile a Vox program to a static Linux executable
#[derive(Debug, Parser)]
#[command(
    name = "vox",
    version,
    after_help = EXAMPLES,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub build: Build,

    /// How errors and warnings are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Compile a program and run it, leaving no file behind
    Run(Run),
    /// Compile and run sentences one entry at a time, keeping what they define
    Repl(super::repl::Repl),
    /// Report errors and warnings without building
    Check(Check),
    /// Run the tests in files and folders, each on its own and with the checking allocator
    Test(Test),
    /// Make the fixes that are certain, and report what is left
    Fix(Fix),
    /// Indent sources to mirror their punctuation
    Fmt(Format),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Lsp),
    /// Print the completion script for a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the man page
    Man,
}

#[derive(Debug, Args)]
pub struct Build {
    /// The program to compile, or with --shared, one or more libraries
    #[arg(value_name = "SOURCE", required = true, value_hint = ValueHint::FilePath)]
    pub sources: Vec<PathBuf>,

    /// Where to write, or - for standard output [default: the source's name, in this folder]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// What to write
    #[arg(long, value_name = "KIND", default_value = "exe")]
    emit: Emit,

    /// The same as --emit=asm
    #[arg(long, conflicts_with = "emit")]
    emit_asm: bool,

    #[command(flatten)]
    pub packing: Packing,

    /// Also write the assembly, to the source's name with .asm, in this folder
    #[arg(long)]
    pub keep_asm: bool,

    /// Run the program once it is written, and exit with its status
    #[arg(long)]
    pub run: bool,

    /// Build a shared library, and beside it the .lib by which programs `see` it
    #[arg(long, conflicts_with = "run")]
    pub shared: bool,

    /// With --shared, also write a C header beside the library
    #[arg(long, requires = "shared", conflicts_with_all = ["emit", "emit_asm"])]
    pub header: bool,

    /// Say on standard error what is read and written
    #[arg(short, long)]
    pub verbose: bool,

    #[command(flatten)]
    pub code: Code,

    /// With --run, the program's arguments
    #[arg(last = true, value_name = "ARGUMENT", requires = "run")]
    pub program_arguments: Vec<OsString>,
}

impl Build {
    pub fn product(&self) -> Product {
        match if self.emit_asm { Emit::Asm } else { self.emit } {
            Emit::Exe | Emit::Initramfs => Product::Executable,
            Emit::Asm => Product::Assembly,
            Emit::Ir => Product::Ir,
            Emit::Syscalls => Product::SystemCalls,
        }
    }

    /// Whether the executable is written inside an archive.
    pub fn packs(&self) -> bool {
        matches!(self.emit, Emit::Initramfs)
    }
}

#[derive(Debug, Args)]
pub struct Run {
    #[command(flatten)]
    pub code: Code,

    /// The program, then its arguments, which are passed on untouched
    #[arg(
        value_name = "SOURCE",
        required = true,
        trailing_var_arg = true,
        value_hint = ValueHint::FilePath
    )]
    pub words: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Check {
    /// The programs to check, each on its own
    #[arg(value_name = "SOURCE", required = true, value_hint = ValueHint::FilePath)]
    pub sources: Vec<PathBuf>,

    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Debug, Args)]
pub struct Test {
    /// Files that hold tests, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Run only the tests whose names hold this text
    #[arg(
        short,
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    pub filter: String,

    /// Fail a test that has not ended after so long
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    pub timeout: u32,

    /// Run each test through this program, such as an emulator for --target
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub launcher: Option<OsString>,

    #[command(flatten)]
    pub code: Code,
}

#[derive(Debug, Args)]
pub struct Fix {
    /// Programs to rewrite, with the files that they see, or folders to search for them
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Debug, Args)]
pub struct Format {
    /// Files to rewrite, folders to search for .vox files, or - to filter standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Change nothing: list the files that would change, and exit 1 if there are any
    #[arg(long)]
    pub check: bool,
}

#[derive(Debug, Args)]
pub struct Lsp {
    #[command(flatten)]
    pub rules: Rules,

    /// Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

// Which programs are accepted.
#[derive(Debug, Args)]
pub struct Rules {
    /// The machine to compile for [default: this one]
    #[arg(long, value_name = "ARCH", value_parser = machine_parser())]
    target: Option<Machine>,

    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    reach: Reach,
}

// What a program may call, beyond Vox.
#[derive(Debug, Args)]
pub struct Reach {
    /// Accept raw system calls, which step outside memory safety
    #[arg(long)]
    allow_system_calls: bool,

    /// Accept calls of C functions, which step outside memory safety
    #[arg(long)]
    allow_c: bool,

    /// More folders in which to look for libraries, separated by commas
    #[arg(long, value_name = "FOLDERS", value_delimiter = ',', value_hint = ValueHint::DirPath)]
    lib_path: Vec<PathBuf>,
}

impl Rules {
    pub fn options(&self) -> Options {
        Options {
            machine: self.target.unwrap_or_default(),
            deny_warnings: self.deny_warnings,
            ..self.reach.options()
        }
    }
}

impl Reach {
    pub fn options(&self) -> Options {
        Options {
            allow_system_calls: self.allow_system_calls,
            allow_c: self.allow_c,
            library_folders: self.lib_path.clone(),
            ..Options::default()
        }
    }
}

// What code is made.
#[derive(Debug, Args)]
pub struct Code {
    /// -O0 turns the optimiser off; every other level is the default
    #[arg(
        short = 'O',
        value_name = "LEVEL",
        value_parser = clap::value_parser!(u8).range(0..=3)
    )]
    level: Option<u8>,

    /// Add symbols and line tables for gdb and perf; with -O0, variables too
    #[arg(short = 'g')]
    debug: bool,

    #[command(flatten)]
    rules: Rules,

    /// Also load these shared libraries, separated by commas: `math` is libmath.so
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    link: Vec<String>,

    /// Verify the compiler's IR after every pass
    #[arg(long)]
    verify: bool,

    /// Write the IR to standard error after this pass, or after every change with `all`
    #[arg(long, value_name = "PASS")]
    dump_after: Option<DumpAfter>,

    /// Make the program report a leak, a double release or a use after release, and exit 99
    #[arg(long)]
    check_heap: bool,
}

impl Code {
    pub fn options(&self) -> Options {
        Options {
            optimise: self.level != Some(0),
            debug_folder: self.debug.then(|| env::current_dir().unwrap_or_default()),
            verify: self.verify,
            dump_after: self.dump_after,
            checked_heap: self.check_heap,
            link: self.link.clone(),
            ..self.rules.options()
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Emit {
    /// A static executable, or on wasm32 a WASI module
    Exe,
    /// One file that assembles to the very same code: for NASM on x86_64, WebAssembly text on wasm32, else for GNU as
    Asm,
    /// The optimised intermediate representation
    Ir,
    /// The system calls that the program can make, one a line, on standard output
    Syscalls,
    /// A cpio archive for the kernel to boot, with the program as /init
    Initramfs,
}

/// What distributions, `uname` and other compilers call it.
fn aliases(machine: Machine) -> &'static [&'static str] {
    match machine {
        Machine::X86_64 => &["x86-64", "amd64", "x64"],
        Machine::Aarch64 => &["arm64"],
        Machine::Riscv64 => &["riscv64gc", "rv64gc", "rv64"],
        Machine::Arm => &["armv7", "armv7l", "armhf", "arm32"],
        Machine::Wasm32 => &["wasm", "wasi", "wasm32-wasi", "wasm32-wasip1"],
    }
}

fn machine_parser() -> impl TypedValueParser<Value = Machine> {
    let spellings = |it: Machine| PossibleValue::new(it.name()).aliases(aliases(it));
    PossibleValuesParser::new(Machine::ALL.map(spellings)).try_map(move |name| {
        let mut machines = Machine::ALL.into_iter();
        (machines.find(|&it| spellings(it).matches(&name, false))).ok_or("no such machine")
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    /// With the source and a fix
    Human,
    /// file:line:column: severity: message
    Short,
    /// One JSON object a line
    Json,
}
