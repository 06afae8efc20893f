//! What one more element, byte or key costs, at a million of them and at ten million; and what one
//! more variable and exit costs to compile, at a thousand of them and at four thousand.

use std::fs;
use std::path::Path;

use crate::measure::{self, Program};
use crate::table::Table;
use crate::{Outcome, VOX, wide};

/// A row's name, the type of `grown`, and the sentence that adds to it.
const KINDS: [(&str, &str, &str); 4] = [
    ("list of numbers", "list", "Append step to grown"),
    ("buffer", "buffer", "Append \"x\" to grown"),
    ("text", "text", "Set grown to \"{grown}x\""),
    ("map", "map", "Set grown's \"key {step}\" to step"),
];

pub fn collections(runs: u32, work: &Path) -> Outcome<()> {
    let mut table = Table::new("Growing", vec![("ns an item", 1), ("Memory, MiB", 0)]);
    let source = work.join("grow.vox");
    for (name, ty, addition) in KINDS {
        let text = format!(
            "a {ty} called grown.\n\
             a number called wanted is arguments's first as a number.\n\
             For each step from 1 to wanted, {addition}.\n\
             Print \"{{step}} {{grown's length}}\".\n"
        );
        fs::write(&source, text)?;
        measure::build(Path::new(VOX), &source, &work.join("grow"), 1)?;
        for millions in [1, 10] {
            let count = millions * 1_000_000;
            let program = Program {
                path: work.join("grow"),
                arguments: &count.to_string(),
                input: &source,
            };
            let each = 1e9 * program.least_seconds(runs)? / f64::from(count);
            let figures = vec![each, program.peak_mebibytes()?];
            table.row(&format!("{name}, {millions}M"), figures);
        }
    }
    Ok(())
}

pub fn wide_functions(work: &Path) -> Outcome<()> {
    let columns = vec![("Compile, ms", 0), ("Memory, MiB", 0), ("Bytes", 0)];
    let mut table = Table::new("Variables and exits", columns);
    let (source, output) = (work.join("wide.vox"), work.join("wide"));
    for count in [1000, 4000] {
        for program in wide::programs(count) {
            fs::write(&source, program.source)?;
            let (seconds, bytes) = measure::build(Path::new(VOX), &source, &output, 1)?;
            let memory = measure::peak_mebibytes(work, |time| {
                time.arg(VOX).arg(&source).arg("-o").arg(&output)
            })?;
            let built = Program {
                path: output.clone(),
                arguments: "",
                input: &source,
            };
            built.least_seconds(1)?;
            if built.printed()? != format!("{}\n", program.printed).as_bytes() {
                return Err(format!("{} printed the wrong number", program.name).into());
            }
            let figures = vec![1000.0 * seconds, memory, bytes];
            table.row(&format!("{count} {}", program.name), figures);
        }
    }
    Ok(())
}
