//! The example tools beside their models, and how fast JSON is parsed.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use crate::measure::{self, Program};
use crate::table::Table;
use crate::{Outcome, VOX};

/// What a tool is measured against.
enum Model {
    /// The start of a shell command, which runs in the C locale.
    Command(&'static str),
    /// A source, built by `gcc -O2`.
    C(&'static str),
}

/// Something in the working folder, which is made when it is first needed. A file is also the
/// standard input.
struct Input {
    name: &'static str,
    make: fn(&Path) -> Outcome<()>,
}

const TEXT: Input = Input {
    name: "text",
    make: |path| Ok(fs::write(path, generated(100_000_000, Dice::line))?),
};

const TREE: Input = Input {
    name: "tree",
    make: write_tree,
};

const ARCHIVE: Input = Input {
    name: "tree.tar",
    make: |path| {
        let tree = TREE.within(path.parent().ok_or("the archive is in no folder")?)?;
        let mut tar = Command::new("tar");
        measure::succeed(tar.arg("-cf").arg(path).arg("-C").arg(tree).arg("."))
    },
};

const TABLE: Input = Input {
    name: "table.csv",
    make: |path| Ok(fs::write(path, generated(20_000_000, Dice::row))?),
};

const DOCUMENT: Input = Input {
    name: "document.yaml",
    make: |path| Ok(fs::write(path, generated(2_000_000, Dice::item))?),
};

const PYTHON_CSV: &str = "python3 -c 'import csv, json
print(json.dumps(list(csv.reader(open(0, newline=\"\"))), separators=\",:\"))'";

const PYTHON_YAML: &str = "python3 -c 'import json, yaml
print(json.dumps(yaml.load(open(0), yaml.CSafeLoader), separators=\",:\"))'";

/// Stands for the address at which a server on loopback gives the input.
const URL: &str = "URL";

const NOTHING: Input = Input {
    name: "nothing",
    make: |path| Ok(fs::write(path, "")?),
};

/// A folder for a tool to write in. It is empty at the start of each run.
const OUTPUT: &str = "output";

/// A row's name, its source, its model, the arguments of both with one on each line, and their
/// input. Only one thread is timed, so `sort` is held to one.
#[rustfmt::skip]
const TOOLS: &[(&str, &str, Model, &str, Input)] = &[
    ("wc", "examples/wc.vox", Model::Command("wc"), "", TEXT),
    ("grep, few lines match", "examples/grep.vox", Model::Command("grep -F"), "tease", TEXT),
    ("grep, most lines match", "examples/grep.vox", Model::Command("grep -F"), "e", TEXT),
    ("sort", "examples/sort.vox", Model::Command("sort --parallel=1"), "", TEXT),
    ("sha256sum", "examples/sha256sum.vox", Model::C("benches/tools/sha256sum.c"), "", TEXT),
    ("du", "examples/du.vox", Model::Command("du -sb"), "tree", TREE),
    ("tar -tf", "examples/tar.vox", Model::Command("tar"), "-tf\ntree.tar", ARCHIVE),
    ("tar -xf", "examples/tar.vox", Model::Command("tar"), "-xf\ntree.tar\n-C\noutput", ARCHIVE),
    ("csv", "examples/csv.vox", Model::Command(PYTHON_CSV), "", TABLE),
    ("yaml", "examples/yaml.vox", Model::Command(PYTHON_YAML), "", DOCUMENT),
    ("fetch", "examples/fetch.vox", Model::Command("curl --noproxy '*' -fsSL"), URL, TEXT),
    ("matrix product", "benches/tools/product.vox", Model::C("benches/tools/product.c"), "500", NOTHING),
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

    fn row(&mut self) -> String {
        let [name, city, note] = [2, 1, 6].map(|count| self.words(count));
        let (id, pence) = (self.below(1 << 30), self.below(100_000));
        format!("{id},{name},{city},{pence},,\"{note}, \"\"{city}\"\"\"\r\n")
    }

    fn item(&mut self) -> String {
        let [name, tag, script] = [2, 2, 8].map(|count| self.words(count));
        let port = self.below(65_536);
        format!(
            "- name: {name}\n  tags: [{tag}, \"{name}\"]\n  listen:\n    port: {port}\n    tls: true\n  \
             run: |\n    {script}\n"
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

/// 20,000 files of up to 128 KiB, in 1,000 folders.
fn write_tree(top: &Path) -> Outcome<()> {
    let (text, mut dice) = (generated(1 << 17, Dice::line), Dice(2));
    for number in 0..1000 {
        let folder = top.join(format!("{}/{}/{number}", number / 100, number / 10));
        fs::create_dir_all(&folder)?;
        for _ in 0..20 {
            let most = 2 << dice.below(17);
            fs::write(folder.join(dice.words(2)), &text[..dice.below(most)])?;
        }
    }
    Ok(())
}

impl Input {
    fn within(&self, work: &Path) -> Outcome<PathBuf> {
        let path = work.join(self.name);
        if !path.exists() {
            (self.make)(&path)?;
        }
        Ok(path)
    }
}

impl Model {
    fn build(&self, path: &Path) -> Outcome<()> {
        match self {
            Model::Command(command) => {
                fs::write(path, format!("#!/bin/sh\nLC_ALL=C exec {command} \"$@\"\n"))?;
                Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
            }
            Model::C(source) => {
                let mut gcc = Command::new("gcc");
                measure::succeed(gcc.arg("-O2").arg(project(source)).arg("-o").arg(path))
            }
        }
    }
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Serves a file on loopback, to every request, for as long as this process lasts.
fn serve(path: &Path) -> Outcome<String> {
    let (listener, body) = (TcpListener::bind("127.0.0.1:0")?, fs::read(path)?);
    let url = format!("http://{}/", listener.local_addr()?);
    let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
    thread::spawn(move || -> io::Result<()> {
        loop {
            let (mut client, _) = listener.accept()?;
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            lines.take_while(|line| !line.is_empty()).for_each(drop);
            client.write_all(head.as_bytes())?;
            client.write_all(&body)?;
        }
    });
    Ok(url)
}

fn empty_output(work: &Path) -> Outcome<()> {
    let folder = work.join(OUTPUT);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    Ok(fs::create_dir(folder)?)
}

/// `wants` is asked about the first word of each row's name.
pub fn beside_models(runs: u32, work: &Path, wants: impl Fn(&str) -> bool) -> Outcome<()> {
    let is_wanted = |name: &str| wants(name.split([' ', ',']).next().unwrap_or(name));
    let tools: Vec<_> = TOOLS.iter().filter(|tool| is_wanted(tool.0)).collect();
    if tools.is_empty() {
        return Ok(());
    }
    let columns = vec![
        ("Run, ms", 0),
        ("Run / model", 2),
        ("Memory / model", 2),
        ("Bytes", 0),
    ];
    let mut table = Table::new("Tool", columns);
    for (name, source, model, arguments, input) in tools {
        let input = input.within(work)?;
        let url = (*arguments == URL).then(|| serve(&input)).transpose()?;
        let arguments = url.as_deref().unwrap_or(arguments);
        let rivals = ["vox", "model"].map(|name| Program {
            path: work.join(name),
            arguments,
            input: &input,
        });
        let (_, bytes) = measure::build(Path::new(VOX), &project(source), &rivals[0].path, 1)?;
        model.build(&rivals[1].path)?;
        let (mut seconds, mut memory) = ([f64::INFINITY; 2], [0.0; 2]);
        for _ in 0..runs {
            for (rival, least) in rivals.iter().zip(&mut seconds) {
                empty_output(work)?;
                *least = least.min(rival.processor_seconds()?);
            }
        }
        if rivals[0].printed()? != rivals[1].printed()? {
            return Err(format!("{source} and its model print different things").into());
        }
        for (rival, peak) in rivals.iter().zip(&mut memory) {
            empty_output(work)?;
            *peak = rival.peak_mebibytes()?;
        }
        let [time, memory] = [seconds, memory].map(|[ours, theirs]| ours / theirs);
        table.row(name, vec![1000.0 * seconds[0], time, memory, bytes]);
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
