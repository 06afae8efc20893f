//! `vox lsp` itself: its streams, real files, and a real editor.

use std::fs;
use std::io::{BufReader, Write};
use std::os::unix::fs::symlink;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::harness::{Folder, project};

fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    [
        format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

fn request(id: u32, method: &str, params: Value) -> Vec<u8> {
    frame(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string())
}

fn notification(method: &str, params: Value) -> Vec<u8> {
    frame(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string())
}

fn open(uri: &str, text: &str) -> Vec<u8> {
    let document = json!({ "uri": uri, "languageId": "vox", "version": 1, "text": text });
    notification("textDocument/didOpen", json!({ "textDocument": document }))
}

fn at(uri: &str, line: u32, character: u32) -> Value {
    let position = json!({ "line": line, "character": character });
    json!({ "textDocument": { "uri": uri }, "position": position, "context": { "includeDeclaration": true } })
}

/// All that the server says to these bytes, after which it must shut down properly.
fn replies(folder: &Folder, input: &[Vec<u8>]) -> Vec<Value> {
    let ending = [
        request(0, "shutdown", Value::Null),
        notification("exit", Value::Null),
    ];
    let job = folder
        .vox(&["lsp", "--stdio"])
        .env("XDG_CACHE_HOME", folder.path("cache"));
    let output = job
        .stdin([input, &ending].concat().concat())
        .run()
        .success();
    let bodies = output.split("Content-Length: ").skip(1);
    let mut all: Vec<Value> = bodies
        .map(|it| it.split_once("\r\n\r\n").unwrap().1.parse().unwrap())
        .collect();
    assert_eq!(
        all.pop(),
        Some(json!({ "jsonrpc": "2.0", "id": 0, "result": null }))
    );
    all
}

#[test]
fn no_message_ends_it() {
    let half_pair = String::from_utf8(open("untitled:1", "(HALF!!) Print 𝄞x.")).unwrap();
    let input = [
        request(1, "textDocument/hover", at("untitled:1", 0, 0)),
        request(2, "initialize", json!({ "capabilities": 7, "rootUri": [] })),
        request(3, "initialize", json!({})),
        request(4, "no/such", json!({})),
        request(5, "textDocument/hover", json!({ "position": -1 })),
        notification("no/such", json!([])),
        frame(r#"{"id": 9, "result": null}"#),
        frame("{"),
        frame(b"\xFF"),
        frame("[".repeat(100_000)),
        frame("[6, \"shutdown\"]"),
        frame(r#"{"id": 1.5, "method": "shutdown"}"#),
        b"Content-Length: 99999999999999\r\n\r\n{}".to_vec(),
        b"Content-Length: many\r\n\r\n{}garbage\n\0\xFF".to_vec(),
        notification("textDocument/didChange", json!({})),
        half_pair.replace("HALF!!", "\\ud834").into(),
        open(
            "file:///deep.vox",
            &format!("Print {}.", "[".repeat(100_000)),
        ),
        request(
            7,
            "textDocument/hover",
            at("file:///absent.vox", 9, u32::MAX),
        ),
        request(8, "textDocument/hover", at("file:///", 0, 0)),
    ];
    let summary = |it: &Value| match (
        &it["error"]["code"],
        &it["params"]["diagnostics"][0]["range"]["start"],
    ) {
        (Value::Number(code), _) => format!("{} {code}", it["id"]),
        (_, Value::Object(start)) => format!("at {}", start["character"]),
        _ => it["method"]
            .as_str()
            .map_or(format!("{} ok", it["id"]), String::from),
    };
    let mut said: Vec<_> = replies(&Folder::new(), &input)
        .iter()
        .map(summary)
        .collect();
    assert!(said.remove(13).starts_with("at "), "{said:?}");
    assert_eq!(
        said.join(", "),
        "1 -32002, 2 ok, 3 -32600, 4 -32601, 5 -32602, null -32700, null -32700, null -32700, null -32600, \
         null -32600, null -32600, window/showMessage, at 10, 7 ok, 8 ok"
    );
}

#[test]
fn it_ends_with_its_input_and_fails_at_an_early_exit() {
    let folder = Folder::new();
    folder
        .vox(&["lsp"])
        .stdin("Content-Length: 50\r\n")
        .run()
        .success();
    let complaint = folder
        .vox(&["lsp"])
        .stdin(notification("exit", Value::Null))
        .run()
        .failure();
    assert!(complaint.contains("before `shutdown`"));
}

#[test]
fn files_are_found_by_encoded_uris_and_named_as_the_editor_names_them() {
    let folder = Folder::new();
    folder.write(
        "real/a b%/é#.vox",
        "see csv.\nTo greet.\n    Print 'csv line' of [] and \",\".\n",
    );
    folder.write("real/user.vox", "\u{FEFF}see \"./a b%/é#.vox\". greet.\r\n");
    symlink("real", folder.path("link")).unwrap();
    let root = format!("file://{}", folder.path("link").display());
    let uri = format!("{root}/a%20b%25/%c3%a9%23.vox");
    let said = replies(
        &folder,
        &[
            request(
                1,
                "initialize",
                json!({ "workspaceFolders": [{ "uri": root }] }),
            ),
            open(
                &uri,
                "see csv.\n\nTo greet.\n    Print 'csv line' of [] and \",\".\n",
            ),
            request(2, "textDocument/references", at(&uri, 2, 4)),
            request(
                3,
                "textDocument/definition",
                at(&format!("{root}/a b%25/é%23.vox"), 3, 12),
            ),
        ],
    );
    assert_eq!(
        said[1]["params"],
        json!({ "uri": uri, "version": 1, "diagnostics": [] })
    );
    let place = |it: &Value| {
        format!(
            "{} {}",
            it["uri"].as_str().unwrap(),
            it["range"]["start"]["character"]
        )
    };
    let found: Vec<_> = said[2]["result"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect();
    assert_eq!(found, [format!("{uri} 3"), format!("{root}/user.vox 21")]);

    let copy = &said[3]["result"]["uri"].as_str().unwrap()["file://".len()..];
    assert!(copy.starts_with(folder.path("cache/vox").to_str().unwrap()));
    assert_eq!(
        fs::read(copy).unwrap(),
        fs::read(project("src/modules/csv.vox")).unwrap()
    );
}

#[test]
fn memory_is_flat_over_many_edits() {
    let folder = Folder::new();
    let mut kilobytes = Vec::new();
    let outcome = folder.vox(&["lsp"]).run_while(|server| {
        let mut input = server.stdin.take().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let mut exchange = |message: Vec<u8>| {
            input.write_all(&message).unwrap();
            Message::read(&mut output).unwrap().unwrap()
        };
        exchange(request(0, "initialize", json!({})));
        exchange(open("untitled:1", ""));
        for version in 2..=2000 {
            let text = format!(
                "Set name{version} to [{version}].\nPrint name{version} add other{version}."
            );
            let document = json!({ "uri": "untitled:1", "version": version });
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            exchange(notification("textDocument/didChange", change));
            exchange(request(
                version,
                "textDocument/hover",
                at("untitled:1", 0, 6),
            ));
            if version % 1000 == 0 {
                let status = fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
                let figure = status
                    .split_once("RssAnon:")
                    .unwrap()
                    .1
                    .split_whitespace()
                    .next();
                kilobytes.push(figure.unwrap().parse::<u64>().unwrap());
            }
        }
    });
    outcome.success();
    assert!(kilobytes[1] <= kilobytes[0] + 64, "{kilobytes:?}");
}

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_drives_it_by_the_lines_in_the_docs() {
    let page = fs::read_to_string(project("docs/editors.md")).unwrap();
    let folder = Folder::new();
    folder.write(
        "init.lua",
        page.split_once("```lua\n")
            .unwrap()
            .1
            .split_once("```")
            .unwrap()
            .0,
    );
    folder.write("drive.lua", include_str!("neovim.lua"));
    folder.write(".git/HEAD", "");
    folder.write("lib/units.vox", "Offer inches.\n\n(Converts feet.)\nTo inches with a number called feet.\n    Return a number, feet multiply 12.\n");
    folder.write("main.vox", "see \"./lib/units.vox\".\r\nSet height to 6.\r\nIf true then,\r\nPrint \"𝄞 {inches of hieght}\".\r\n");
    let script = r#"export HOME=$PWD PATH=${VOX%/*}:$PATH; exec nvim --headless -i NONE -n -u init.lua -l drive.lua"#;
    let outcome = folder.tool("sh").args(["-c", script]).run();
    assert!(outcome.status.success(), "{outcome:?}");
    assert_eq!(
        String::from_utf8(folder.read("main.vox")).unwrap(),
        "see \"./lib/units.vox\".\r\nSet height to 6.\r\nIf true then,\r\n    Print \"𝄞 {'in inches' of height}\".\r\n"
    );
    assert!(
        folder
            .read("lib/units.vox")
            .starts_with(b"Offer 'in inches'.")
    );
}
