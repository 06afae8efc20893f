//! The programs as WebAssembly under Node, beside their C twins built for this machine.

use std::fs;
use std::path::Path;
use std::process::Command;

use vox::abi::Machine;

use crate::measure::{self, Program};
use crate::table::Table;
use crate::{Outcome, VOX, name_of, sources_of, write_input};

/// Node's start and its compilers' threads count against the module.
pub fn compare(runs: u32, work: &Path) -> Outcome<()> {
    let launcher = Path::new(env!("CARGO_MANIFEST_DIR")).join(Machine::Wasm32.emulator());
    let columns = vec![("Run, ms", 0), ("Run / -O2", 2), ("Bytes", 0)];
    let mut table = Table::new("Under Node", columns);
    for source in sources_of("programs")? {
        let (module, twin) = (work.join("module.wasm"), work.join("twin"));
        let mut vox = Command::new(VOX);
        measure::succeed(
            vox.arg(&source)
                .args(["--target", "wasm32", "-o"])
                .arg(&module),
        )?;
        let mut gcc = Command::new("gcc");
        measure::succeed(
            gcc.args(["-O2", "-o"])
                .arg(&twin)
                .arg(source.with_extension("c")),
        )?;
        let (input, arguments) = (
            write_input(&source, work)?,
            fs::read_to_string(source.with_extension("args"))?,
        );
        let [ours, theirs] = [module, twin].map(|path| Program {
            path,
            arguments: &arguments,
            input: &input,
        });
        let (mut node, mut native) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..runs {
            node = node.min(ours.seconds_under(&launcher)?);
            native = native.min(theirs.processor_seconds()?);
        }
        if ours.printed()? != theirs.printed()? {
            return Err(
                format!("{} and its C twin print different things", source.display()).into(),
            );
        }
        let bytes = fs::metadata(&ours.path)?.len() as f64;
        table.row(&name_of(&source), vec![1000.0 * node, node / native, bytes]);
    }
    table.summarise();
    Ok(())
}
