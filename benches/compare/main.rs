//! `cargo bench`: run time and memory beside gcc, and compile time and size beside another Vox
//! compiler. docs/performance.md gives the method.

mod costs;
mod editor;
mod growth;
mod measure;
mod sources;
mod table;
mod threads;
mod tools;
mod wasm;
mod wide;

use std::error::Error;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;

use measure::Program;
use table::Table;

const VOX: &str = env!("CARGO_BIN_EXE_vox");

type Outcome<T> = Result<T, Box<dyn Error>>;

struct CBuild {
    compiler: &'static str,
    level: &'static str,
    heading: &'static str,
}

/// Output and memory are compared with the first.
#[rustfmt::skip]
const C_BUILDS: [CBuild; 3] = [
    CBuild { compiler: "gcc", level: "-O2", heading: "Run / -O2" },
    CBuild { compiler: "gcc", level: "-O0", heading: "Run / -O0" },
    CBuild { compiler: "clang", level: "-O3", heading: "Run / clang -O3" },
];

/// Needs gcc, GNU time, Go, Node, curl and PyYAML, and uses clang if it is there.
#[derive(Parser)]
#[command(name = "cargo bench --")]
struct Options {
    /// Only these programs or tools, or `programs`, `applications`, `tools`, `json`, `threads`, `wasm`, `growth`, `scaling` or `editor`.
    names: Vec<String>,
    /// Another Vox compiler, to compare compile time and size with.
    #[arg(long)]
    peer: Option<PathBuf>,
    /// How many runs to take the best of.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The compiler whose editor server is measured.
    #[arg(long, default_value = VOX)]
    server: PathBuf,
    /// How many edits its memory is watched for.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    edits: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|wanted| wanted == name)
    }
}

fn main() -> Outcome<()> {
    let mut options = Options::parse();
    options.peer = options.peer.map(fs::canonicalize).transpose()?;
    let work = tempfile::tempdir()?;
    for (set, subject) in [("programs", "Program"), ("applications", "Application")] {
        programs(set, subject, &options, work.path())?;
    }
    let wants_tool = |name: &str| options.wants("tools") || options.wants(name);
    tools::beside_models(options.runs, work.path(), wants_tool)?;
    if options.wants("json") {
        tools::json(options.runs, work.path())?;
    }
    if options.wants("threads") {
        threads::compare(options.runs, work.path())?;
    }
    if options.wants("wasm") {
        wasm::compare(options.runs, work.path())?;
    }
    if options.wants("growth") {
        growth::collections(options.runs, work.path())?;
        costs::operations(options.runs, work.path())?;
        growth::wide_functions(work.path())?;
    }
    if options.wants("scaling") {
        scaling(&options, work.path())?;
    }
    if options.wants("editor") {
        editor::compare(&options.server, options.edits as usize, work.path())?;
    }
    Ok(())
}

/// Each set is a folder, and gets a table and a mean of its own.
fn programs(set: &str, subject: &str, options: &Options, work: &Path) -> Outcome<()> {
    let mut sources = sources_of(set)?;
    sources.retain(|source| options.wants(set) || options.wants(&name_of(source)));
    if sources.is_empty() {
        return Ok(());
    }
    let has_clang = Command::new("clang").arg("--version").output().is_ok();
    let builds: Vec<_> = C_BUILDS
        .iter()
        .filter(|build| has_clang || build.compiler != "clang")
        .collect();
    let mut columns = vec![("Run, ms", 0)];
    columns.extend(builds.iter().map(|build| (build.heading, 2)));
    columns.extend([("Memory / -O2", 2), ("Compile, ms", 1), ("Bytes", 0)]);
    // The applications use sentences that Vox 0.4.16 lacks.
    let peer = options.peer.as_deref().filter(|_| set == "programs");
    if peer.is_some() {
        columns.extend([("Compile / peer", 3), ("Bytes / peer", 3)]);
    }
    let mut table = Table::new(subject, columns);
    for source in sources {
        table.row(
            &name_of(&source),
            program(&source, &builds, peer, options, work)?,
        );
    }
    table.summarise();
    Ok(())
}

fn sources_of(set: &str) -> Outcome<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("benches")
        .join(set);
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut sources = paths.collect::<Outcome<Vec<_>>>()?;
    sources.retain(|path| path.extension() == Some(OsStr::new("vox")));
    sources.sort();
    Ok(sources)
}

/// Gives the file that holds a program's standard input.
fn write_input(source: &Path, work: &Path) -> Outcome<PathBuf> {
    let input = work.join("input");
    let generator = source.with_extension("input");
    let script = if generator.exists() {
        fs::read_to_string(generator)?
    } else {
        String::new()
    };
    measure::succeed(
        Command::new("sh")
            .args(["-c", &script])
            .stdout(fs::File::create(&input)?),
    )?;
    Ok(input)
}

fn name_of(source: &Path) -> String {
    source
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn program(
    source: &Path,
    builds: &[&CBuild],
    peer: Option<&Path>,
    options: &Options,
    work: &Path,
) -> Outcome<Vec<f64>> {
    let mut executables = vec![work.join("vox")];
    let (seconds, bytes) =
        measure::build(Path::new(VOX), source, &executables[0], 4 * options.runs)?;
    for CBuild {
        compiler, level, ..
    } in builds
    {
        let output = work.join(format!("{compiler}{level}"));
        let mut command = Command::new(compiler);
        measure::succeed(
            command
                .arg(level)
                .arg(source.with_extension("c"))
                .arg("-o")
                .arg(&output),
        )?;
        executables.push(output);
    }
    let input = write_input(source, work)?;
    let arguments = fs::read_to_string(source.with_extension("args"))?;

    let rival = |path| Program {
        path,
        arguments: &arguments,
        input: &input,
    };
    let rivals: Vec<_> = executables.into_iter().map(rival).collect();
    let mut times = vec![f64::INFINITY; rivals.len()];
    for _ in 0..options.runs {
        for (rival, time) in rivals.iter().zip(&mut times) {
            *time = time.min(rival.processor_seconds()?);
        }
    }
    if rivals[0].printed()? != rivals[1].printed()? {
        return Err(format!("{} and its C twin print different things", source.display()).into());
    }
    let memory = rivals[0].peak_mebibytes()? / rivals[1].peak_mebibytes()?;
    let mut row = vec![1000.0 * times[0]];
    row.extend(times[1..].iter().map(|time| times[0] / time));
    row.extend([memory, 1000.0 * seconds, bytes]);
    if let Some(peer) = peer {
        let (peer_seconds, peer_bytes) =
            measure::build(peer, source, &work.join("peer"), options.runs)?;
        row.extend([seconds / peer_seconds, bytes / peer_bytes]);
    }
    Ok(row)
}

/// The peer is timed once, and only on the shorter sources: it takes minutes over those.
fn scaling(options: &Options, work: &Path) -> Outcome<()> {
    const SHORT: usize = 10_000;
    let mut columns = vec![
        ("Compile, ms", 0),
        ("µs a line", 1),
        ("Memory, MiB", 0),
        ("Bytes", 0),
    ];
    columns.extend(options.peer.as_ref().map(|_| ("Compile / peer", 3)));
    let mut table = Table::new("Source", columns);
    let (source, output) = (work.join("long.vox"), work.join("long"));
    for (shape, write) in sources::SHAPES {
        for lines in [SHORT, 10 * SHORT] {
            fs::write(&source, write(lines))?;
            let (seconds, bytes) = measure::build(Path::new(VOX), &source, &output, options.runs)?;
            let memory = measure::peak_mebibytes(work, |time| {
                time.arg(VOX).arg(&source).arg("-o").arg(&output)
            })?;
            let mut row = vec![
                1000.0 * seconds,
                1e6 * seconds / lines as f64,
                memory,
                bytes,
            ];
            if let Some(peer) = options.peer.as_ref().filter(|_| lines == SHORT) {
                row.push(seconds / measure::build(peer, &source, &output, 1)?.0);
            }
            table.row(&format!("{lines} lines, {shape}"), row);
        }
    }
    Ok(())
}
