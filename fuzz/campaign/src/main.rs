//! Tries generated programs by the thousand, with the compiler in this process.

mod trial;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use trial::{Bench, MODES};
use vox::abi::Machine;
use vox_generator::Case;

/// The system's allocator would take a quarter of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Compiles generated programs in every mode, runs them, and shrinks any that goes wrong.
#[derive(Parser)]
struct Arguments {
    /// The first seed
    first: u64,
    /// How many seeds to try
    #[arg(default_value_t = 1)]
    count: u64,
    /// The machine to build for. Programs for another than this one run under qemu-user, or for wasm32 under Node
    #[arg(long, default_value = Machine::HOST.name(), value_parser = machine)]
    target: Machine,
    /// Try each program in one mode, taking the modes in turn
    #[arg(long)]
    one_mode: bool,
    /// Make programs that hand values between threads
    #[arg(long)]
    threads: bool,
    /// Stop after this many failures
    #[arg(long, default_value_t = 1)]
    failures: u64,
    /// Print each program and what it must print, and run nothing
    #[arg(long)]
    show: bool,
}

fn machine(name: &str) -> Result<Machine, String> {
    let found = Machine::ALL.into_iter().find(|it| it.name() == name);
    found.ok_or_else(|| format!("try {}", Machine::ALL.map(Machine::name).join(", ")))
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let thread = std::thread::Builder::new().stack_size(vox::compile::STACK_BYTES);
    let campaign = thread
        .spawn(move || campaign(&arguments))
        .expect("a thread");
    campaign.join().unwrap_or(ExitCode::FAILURE)
}

fn campaign(arguments: &Arguments) -> ExitCode {
    let mut bench = Bench::new(arguments.target);
    let started = Instant::now();
    let (mut tried, mut lines, mut failures) = (0, 0, 0);
    for seed in (arguments.first..).take(arguments.count as usize) {
        let case = match arguments.threads {
            true => Case::threaded(seed),
            false => Case::from_seed(seed),
        };
        tried += 1;
        lines += case.source.lines().count();
        let modes = match arguments.one_mode {
            true => &MODES[seed as usize % MODES.len()..][..1],
            false => &MODES,
        };
        if arguments.show {
            println!("(seed {seed})\n{}", listing(&case));
        } else if let Some((mode, fault)) = modes
            .iter()
            .find_map(|mode| Some((mode, bench.try_case(&case, mode).err()?)))
        {
            println!("=== seed {seed}, {}: {}", mode.name, fault.kind);
            let is_alike = |case: &Case| {
                bench
                    .try_case(case, mode)
                    .is_err_and(|other| other.kind == fault.kind)
            };
            let case = case.shrunk(is_alike);
            let fault = bench.try_case(&case, mode).err().unwrap_or(fault);
            println!("{}--- but\n{:.1500}", listing(&case), fault.detail);
            failures += 1;
        }
        if failures == arguments.failures {
            break;
        }
    }
    let (first, seconds) = (arguments.first, started.elapsed().as_secs_f64());
    println!(
        "{tried} programs from seed {first}, {lines} lines, {seconds:.1} s: {failures} failed"
    );
    if failures == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn listing(case: &Case) -> String {
    let (output, status) = (
        String::from_utf8_lossy(&case.expected.output),
        case.expected.status,
    );
    format!(
        "{}--- must exit with {status}, report lines {:?} and print\n{output:.1500}",
        case.source, case.expected.reported_lines
    )
}
