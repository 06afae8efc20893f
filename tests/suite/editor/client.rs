//! An editor, talking to a server in its own process. The fuzzer uses it too.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use vox::compile::Options;
use vox::ide::Disk;
use vox::lsp::{Host, Server, Session};
use vox::source::{Loaded, Loader};

/// The files of the folder `/project`.
pub struct Files(RefCell<BTreeMap<PathBuf, String>>);

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let all = Files(RefCell::default());
        files.iter().for_each(|(name, text)| all.write(name, text));
        all
    }

    pub fn write(&self, name: &str, text: &str) {
        self.0
            .borrow_mut()
            .insert(Path::new("/project").join(name), text.into());
    }

    fn read(&self, name: &str) -> String {
        self.0.borrow()[&Path::new("/project").join(name)].clone()
    }
}

impl Loader for Files {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let identity = self.identify(path)?;
        let text = self.0.borrow().get(&identity).cloned();
        let bytes = text.ok_or(io::ErrorKind::IsADirectory)?.into();
        Ok(Loaded { identity, bytes })
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let mut identity = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(identity.pop()),
                _ => identity.push(part),
            }
        }
        let exists = self.0.borrow().keys().any(|it| it.starts_with(&identity));
        exists
            .then_some(identity)
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Disk for Files {
    fn sources(&self, folder: &Path, is_deep: bool) -> Vec<PathBuf> {
        let is_in =
            |it: &&PathBuf| it.parent() == Some(folder) || is_deep && it.starts_with(folder);
        self.0.borrow().keys().filter(is_in).cloned().collect()
    }
}

impl Host for Files {
    fn standard_folder(&self) -> Option<&Path> {
        Some(Path::new("/project/.standard"))
    }

    fn write_standard_modules(&self) -> io::Result<()> {
        for (path, text) in vox::syntax::standard_files() {
            let name: PathBuf = path.iter().skip(1).collect();
            self.write(&format!(".standard/{}", name.display()), text);
        }
        Ok(())
    }
}

pub struct Editor<'a> {
    files: &'a Files,
    pub server: Server<'a>,
    buffers: BTreeMap<String, String>,
    /// The latest for each URI.
    pub diagnostics: BTreeMap<String, Vec<Value>>,
}

pub fn uri(name: &str) -> String {
    format!("file:///project/{name}")
}

pub fn name_of(uri: &str) -> &str {
    uri.strip_prefix("file:///project/").unwrap()
}

/// This and [`offset`] share nothing with the server's way of counting.
pub fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

/// Panics unless the position is in the text, and between two characters.
#[track_caller]
pub fn offset(text: &str, position: &Value) -> usize {
    let [mut lines, mut units] =
        ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let mut rest = text;
    while lines > 0 {
        rest = &rest[rest.find(['\r', '\n']).expect("a line")..];
        (rest, lines) = (rest.strip_prefix("\r\n").unwrap_or(&rest[1..]), lines - 1);
    }
    if rest
        .get(..units)
        .is_some_and(|it| it.is_ascii() && !it.contains('\r') && !it.contains('\n'))
    {
        (rest, units) = (&rest[units..], 0);
    }
    while units > 0 {
        let next = rest
            .chars()
            .next()
            .filter(|it| !"\r\n".contains(*it))
            .expect("a column");
        (rest, units) = (
            &rest[next.len_utf8()..],
            units.checked_sub(next.len_utf16()).unwrap(),
        );
    }
    text.len() - rest.len()
}

pub fn range(text: &str, range: &Value) -> std::ops::Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}

/// Panics if the edits overlap.
pub fn applied(text: &str, edits: &Value) -> String {
    let edits = edits.as_array().unwrap().iter();
    let mut edits: Vec<_> = edits
        .map(|it| (range(text, &it["range"]), it["newText"].as_str().unwrap()))
        .collect();
    edits.sort_by_key(|it| it.0.start);
    let (mut changed, mut done) = (String::new(), 0);
    for (range, new) in edits {
        changed.extend([&text[done..range.start], new]);
        done = range.end;
    }
    changed + &text[done..]
}

impl<'a> Editor<'a> {
    pub fn new(files: &'a Files) -> Self {
        let mut editor = Editor {
            files,
            server: Server::new(files, Options::default(), Session::default()),
            buffers: BTreeMap::new(),
            diagnostics: BTreeMap::new(),
        };
        let abilities = json!({
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        });
        let params =
            json!({ "rootUri": "file:///project", "capabilities": { "textDocument": abilities } });
        editor.request("initialize", params).unwrap();
        editor
    }

    /// Gives the result, or the message of the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        let mut replies = self
            .server
            .receive(Request::new(1.into(), method.into(), params).into());
        let Some(Message::Response(response)) = replies.pop() else {
            panic!("{method} has no response");
        };
        response.response_result.map_err(|error| error.message)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let replies = self
            .server
            .receive(Notification::new(method.into(), params).into());
        for reply in replies.into_iter().chain(self.server.publish()) {
            let Message::Notification(Notification { params, .. }) = reply else {
                panic!("{method} draws {reply:?}");
            };
            let (uri, all) = (params["uri"].as_str(), params["diagnostics"].as_array());
            let (uri, all) = uri
                .zip(all)
                .unwrap_or_else(|| panic!("{method} draws {params}"));
            self.diagnostics.insert(uri.into(), all.clone());
        }
    }

    /// Opens it, or gives it a new text.
    pub fn set(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": uri(name), "languageId": "vox", "version": 1, "text": text });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        match self.buffers.insert(name.into(), text.into()) {
            None => self.notify("textDocument/didOpen", params),
            Some(_) => self.notify("textDocument/didChange", params),
        }
    }

    pub fn open(&mut self, name: &str) {
        self.set(name, &self.text(name));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": uri(name) } }),
        );
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers
            .get(name)
            .cloned()
            .unwrap_or_else(|| self.files.read(name))
    }

    /// With every parameter that any request about a document takes.
    pub fn ask_at(
        &mut self,
        method: &str,
        name: &str,
        at: Value,
        new_name: &str,
    ) -> Result<Value, String> {
        let end = json!({ "line": 1 << 30, "character": 0 });
        let params = json!({
            "textDocument": { "uri": uri(name) },
            "position": at,
            "range": { "start": at, "end": end },
            "newName": new_name,
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 4, "insertSpaces": true },
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Where these words first stand, or the `|` among them.
    #[track_caller]
    pub fn find(&self, name: &str, words: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&words.replace('|', "")).expect("the words");
        position(&text, start + words.find('|').unwrap_or(0))
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, words: &str) -> Value {
        self.ask_at(method, name, self.find(name, words), "")
            .unwrap()
    }

    /// Each with the text that it marks, and the first line of its message.
    pub fn complaints(&self, name: &str) -> Vec<String> {
        let (text, all) = (self.text(name), self.diagnostics.get(&uri(name)));
        let show = |it: &Value| {
            let message = it["message"].as_str().unwrap().lines().next().unwrap();
            format!("{}: {message}", &text[range(&text, &it["range"])])
        };
        all.into_iter().flatten().map(show).collect()
    }
}
