//! `vox lsp` on a long program: the time from an edit to its diagnostics, and its memory over many edits.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::table::Table;
use crate::{Outcome, measure, sources};

const LINES: usize = 10_000;
/// How many edits are timed, each beside one `vox check` of the same text.
const TIMED: usize = 100;

pub fn compare(compiler: &Path, edits: usize, work: &Path) -> Outcome<()> {
    let source = work.join("edited.vox");
    let mut times = Table::new(
        "Source",
        vec![("Edit, ms", 1), ("Check, ms", 1), ("Edit / check", 2)],
    );
    for (shape, write) in sources::SHAPES {
        let text = write(LINES);
        let mut editor = Editor::open(compiler, &source, &text)?;
        let mut check = Command::new(compiler);
        check.arg("check").arg(&source).stderr(Stdio::null());
        let (mut editing, mut checking) = (Vec::new(), Vec::new());
        for number in 0..TIMED.min(edits) {
            let line = format!("Print total add {number}.");
            fs::write(&source, format!("{text}{line}"))?;
            editing.push(milliseconds(|| editor.set_last_line(&line))?);
            checking.push(milliseconds(|| measure::succeed(&mut check))?);
        }
        let [edit, check] = [editing, checking].map(median);
        times.row(
            &format!("{LINES} lines, {shape}"),
            vec![edit, check, edit / check],
        );
    }

    let mut memory = Table::new("After", vec![("Resident, MiB", 1)]);
    let mut editor = Editor::open(compiler, &source, &sources::SHAPES[0].1(LINES))?;
    // Sentences are typed a key at a time, so most texts are broken, and no name comes twice.
    let sentences = (0..)
        .map(|number| format!("a list called typed{number} is [\"{{total}}\", scores's length]."));
    let keystrokes = sentences.flat_map(|it| (1..=it.len()).map(move |end| it[..end].to_owned()));
    for (line, count) in keystrokes.zip(1..=edits) {
        editor.set_last_line(&line)?;
        if count % 10 == 0 {
            let methods = [
                "completion",
                "hover",
                "semanticTokens/full",
                "inlayHint",
                "documentSymbol",
            ];
            editor.ask(methods[count / 10 % methods.len()], line.len())?;
        }
        if count % (edits / 10).max(1) == 0 {
            memory.row(
                &format!("{count} edits"),
                vec![editor.resident_mebibytes()?],
            );
        }
    }
    Ok(())
}

fn milliseconds(work: impl FnOnce() -> Outcome<()>) -> Outcome<f64> {
    let start = Instant::now();
    work()?;
    Ok(1000.0 * start.elapsed().as_secs_f64())
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// A server with one document open. It ends when its input is closed.
struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: i32,
    last_line: usize,
}

impl Editor {
    fn open(compiler: &Path, source: &Path, text: &str) -> Outcome<Self> {
        let mut command = Command::new(compiler);
        let mut server = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut editor = Editor {
            input: server.stdin.take().ok_or("no input")?,
            output: BufReader::new(server.stdout.take().ok_or("no output")?),
            server,
            uri: format!("file://{}", source.display()),
            version: 0,
            last_line: text.lines().count(),
        };
        editor.exchange(Request::new(0.into(), "initialize".into(), json!({})).into())?;
        let document =
            json!({ "uri": editor.uri, "languageId": "vox", "version": 0, "text": text });
        editor.notify("didOpen", json!({ "textDocument": document }))?;
        Ok(editor)
    }

    fn exchange(&mut self, message: Message) -> Outcome<Message> {
        message.write(&mut self.input)?;
        Ok(Message::read(&mut self.output)?.ok_or("the server has ended")?)
    }

    /// Waits for the diagnostics of the new text.
    fn notify(&mut self, method: &str, params: Value) -> Outcome<()> {
        match self.exchange(Notification::new(format!("textDocument/{method}"), params).into())? {
            Message::Notification(it) if it.params["version"] == self.version => Ok(()),
            other => Err(format!("the server says {other:?}").into()),
        }
    }

    fn range(&self, first_line: usize) -> Value {
        let [start, end] =
            [first_line, self.last_line + 1].map(|line| json!({ "line": line, "character": 0 }));
        json!({ "start": start, "end": end })
    }

    fn set_last_line(&mut self, text: &str) -> Outcome<()> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let change = json!({ "range": self.range(self.last_line), "text": text });
        self.notify(
            "didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        )
    }

    fn ask(&mut self, method: &str, column: usize) -> Outcome<()> {
        let position = json!({ "line": self.last_line, "character": column });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position, "range": self.range(0) });
        match self.exchange(
            Request::new(
                self.version.into(),
                format!("textDocument/{method}"),
                params,
            )
            .into(),
        )? {
            Message::Response(it) if it.response_result.is_ok() => Ok(()),
            other => Err(format!("the server says {other:?}").into()),
        }
    }

    fn resident_mebibytes(&self) -> Outcome<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id()))?;
        let figure = status
            .split_once("VmRSS:")
            .and_then(|it| it.1.split_whitespace().next());
        Ok(figure.ok_or("no VmRSS")?.parse::<f64>()? / 1024.0)
    }
}
