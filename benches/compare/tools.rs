//! The example tools beside GNU's on 100 MB of text, and how fast JSON is parsed.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::measure::{self, Program};
use crate::table::Table;
use crate::{Outcome, VOX};

/// A row's name, its example, the GNU command, and the arguments of both. Only one thread is timed,
/// so `sort` is held to one.
const TOOLS: [(&str, &str, &str, &str); 4] = [
    ("wc", "wc", "wc", ""),
    ("grep, few lines match", "grep", "grep -F", "tease"),
    ("grep, most lines match", "grep", "grep -F", "e"),
    ("sort", "sort", "sort --parallel=1", ""),
];

const PARSER: &str = "\
a buffer called source.
Read from standard input into source.
a value called document is source parsed as JSON.
On error exit 1.
Print document's length.
";

/// The same numbers and words on every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    /// Letters come about as often as they do in English.
    fn words(&mut self, count: usize) -> String {
        const LETTERS: &[u8] = b"eeeeeettttaaaaooooiiinnnsssrrrhhhddllucmfwypvbgk";
        let mut words = String::new();
        for _ in 0..count {
            for _ in 0..2 + self.below(8) {
                words.push(LETTERS[self.below(LETTERS.len())].into());
            }
            words.push(' ');
        }
        words.pop();
        words
    }

    fn line(&mut self) -> String {
        let count = 1 + self.below(16);
        self.words(count) + "\n"
    }

    fn record(&mut self) -> String {
        let [name, text, tag, user] = [2, 14, 1, 1].map(|count| self.words(count));
        let (id, score) = (self.below(1 << 30), self.below(10_000) as f64 / 100.0);
        format!(
            "{{\"id\":{id},\"name\":\"{name}\",\"text\":\"{text} é\\n\",\"active\":true,\"score\":{score:?},\
             \"tags\":[\"{tag}\",\"{user}\"],\"user\":{{\"id\":{id},\"login\":\"{user}\",\"url\":null}}}},"
        )
    }

    fn point(&mut self) -> String {
        let [east, north] = [0; 2].map(|_| self.below(1 << 30) as f64 / 5_965_232.3 - 90.0);
        format!("[{east:?},{north:?}],")
    }
}

fn generated(bytes: usize, piece: fn(&mut Dice) -> String) -> String {
    let (mut whole, mut dice) = (String::new(), Dice(1));
    while whole.len() < bytes {
        whole += &piece(&mut dice);
    }
    whole
}

pub fn beside_gnu(runs: u32, work: &Path) -> Outcome<()> {
    let input = work.join("text");
    fs::write(&input, generated(100_000_000, Dice::line))?;
    let columns = vec![
        ("Run, ms", 0),
        ("Run / GNU", 2),
        ("Memory / GNU", 2),
        ("Bytes", 0),
    ];
    let mut table = Table::new("Tool, on 100 MB", columns);
    for (name, example, command, arguments) in TOOLS {
        let [ours, theirs] = ["vox", "gnu"].map(|name| Program {
            path: work.join(name),
            arguments,
            input: &input,
        });
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/{example}.vox"));
        let (_, bytes) = measure::build(Path::new(VOX), &source, &ours.path, 1)?;
        fs::write(
            &theirs.path,
            format!("#!/bin/sh\nLC_ALL=C exec {command} \"$@\"\n"),
        )?;
        fs::set_permissions(&theirs.path, Permissions::from_mode(0o755))?;
        let seconds = ours.least_seconds(runs)?;
        let ratio = seconds / theirs.least_seconds(runs)?;
        if ours.printed()? != theirs.printed()? {
            return Err(format!("{example}.vox and `{command}` print different things").into());
        }
        let memory = ours.peak_mebibytes()? / theirs.peak_mebibytes()?;
        table.row(name, vec![1000.0 * seconds, ratio, memory, bytes]);
    }
    Ok(())
}

/// The time is the whole process's: it includes reading the input and getting memory from the kernel.
pub fn json(runs: u32, work: &Path) -> Outcome<()> {
    let (source, input) = (work.join("parse.vox"), work.join("json"));
    fs::write(&source, PARSER)?;
    let parser = Program {
        path: work.join("parse"),
        arguments: "",
        input: &input,
    };
    measure::build(Path::new(VOX), &source, &parser.path, 1)?;
    let mut table = Table::new("JSON, 30 MB", vec![("MB/s", 0), ("Memory, MiB", 0)]);
    for (name, piece) in [
        ("records", Dice::record as fn(&mut Dice) -> String),
        ("pairs of floats", Dice::point),
    ] {
        let document = format!("[{}null]", generated(30_000_000, piece));
        fs::write(&input, &document)?;
        let speed = document.len() as f64 / 1e6 / parser.least_seconds(runs)?;
        table.row(name, vec![speed, parser.peak_mebibytes()?]);
    }
    Ok(())
}
