//! Parallel loops beside one core and beside OpenMP, and a channel beside Go's, all by the clock.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::table::Table;
use crate::{Outcome, VOX, measure};

pub fn compare(runs: u32, work: &Path) -> Outcome<()> {
    let (ours, theirs) = (work.join("threaded"), work.join("rival"));
    let columns = vec![("Run, ms", 0), ("One core / all", 2), ("Run / OpenMP", 2)];
    let mut table = Table::new("Parallel loop", columns);
    for name in ["collatz", "mandelbrot", "powers"] {
        measure::build(Path::new(VOX), &source(name, "vox"), &ours, 1)?;
        let mut gcc = Command::new("gcc");
        gcc.args(["-O2", "-fopenmp", "-ffp-contract=off", "-o"]);
        measure::succeed(gcc.arg(&theirs).arg(source(name, "c")))?;
        let mut confined = Command::new("taskset");
        confined.args(["-c", "0"]).arg(&ours);
        let [all, one, c] = race([Command::new(&ours), confined, Command::new(&theirs)], runs)?;
        table.row(name, vec![1000.0 * all, one / all, all / c]);
    }

    measure::build(Path::new(VOX), &source("channel", "vox"), &ours, 1)?;
    let mut go = Command::new("go");
    measure::succeed(
        go.args(["build", "-o"])
            .arg(&theirs)
            .arg(source("channel", "go")),
    )?;
    let mut table = Table::new("Channel", vec![("Run, ms", 0), ("Run / Go", 2)]);
    for room in ["1", "64", "1024"] {
        let with_room = |program| {
            let mut command = Command::new(program);
            command.arg(room);
            command
        };
        let [vox, go] = race([&ours, &theirs].map(with_room), runs)?;
        table.row(&format!("room for {room}"), vec![1000.0 * vox, vox / go]);
    }
    Ok(())
}

fn source(name: &str, extension: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/threads");
    folder.join(name).with_extension(extension)
}

/// The least seconds of each. They take turns, and must all print the same.
fn race<const N: usize>(mut commands: [Command; N], runs: u32) -> Outcome<[f64; N]> {
    let (mut least, mut expected) = ([f64::INFINITY; N], None);
    for _ in 0..runs {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            let start = Instant::now();
            let output = command.output()?;
            *least = least.min(start.elapsed().as_secs_f64());
            if !output.status.success()
                || *expected.get_or_insert(output.stdout.clone()) != output.stdout
            {
                return Err(format!("{command:?} failed, or printed something else").into());
            }
        }
    }
    Ok(least)
}
