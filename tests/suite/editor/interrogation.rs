//! Asks every question about one text. The suite and the fuzzer both do.

use serde_json::{Value, json};

use super::client::{Editor, applied, name_of, offset, position, range};

const NAME: &str = "main.vox";

/// Panics if the server does, or gives a place that is not in the text, or edits that overlap.
pub fn interrogate(editor: &mut Editor, text: &str, cursors: &[usize]) {
    editor.set(NAME, text);
    editor.complaints(NAME);
    let start = position(text, 0);
    let mut ask = |method, at: &Value| editor.ask_at(method, NAME, at.clone(), "new name");
    for method in ["codeAction", "documentSymbol", "foldingRange", "inlayHint"] {
        require_places(text, &ask(method, &start).unwrap());
    }
    if let edits @ Value::Array(_) = ask("formatting", &start).unwrap() {
        let words =
            |text: &str| text.replace(|it: char| it.is_whitespace() || it == '\u{FEFF}', "");
        assert_eq!(words(&applied(text, &edits)), words(text));
    }
    tokens(text, &ask("semanticTokens/full", &start).unwrap());

    let mut renamed = Vec::new();
    for &cursor in cursors.iter().filter(|&&it| text.is_char_boundary(it)) {
        let at = position(text, cursor);
        for method in [
            "documentHighlight",
            "hover",
            "signatureHelp",
            "definition",
            "references",
        ] {
            require_places(text, &ask(method, &at).unwrap());
        }
        require_places(text, &ask("completion", &at).unwrap()[0]);
        require_places(text, &ask("prepareRename", &at).unwrap_or_default());
        renamed.extend(ask("rename", &at));
    }
    for (uri, edits) in renamed
        .iter()
        .flat_map(|it| it["changes"].as_object().unwrap())
    {
        assert!(applied(&editor.text(name_of(uri)), edits).contains("new name"));
    }
}

fn require_places(text: &str, answer: &Value) {
    match answer {
        Value::Array(items) => items.iter().for_each(|it| require_places(text, it)),
        _ if answer["uri"].as_str().is_some_and(|it| name_of(it) != NAME) => {}
        _ if answer["start"].is_object() => {
            let range = range(text, answer);
            assert!(range.start <= range.end, "{answer}");
        }
        _ if answer["character"].is_number() => drop(offset(text, answer)),
        Value::Object(fields) => fields.values().for_each(|it| require_places(text, it)),
        _ => {}
    }
}

/// The text, kind and modifiers of each. Panics if two overlap, or one leaves its line.
pub fn tokens<'t>(text: &'t str, answer: &Value) -> Vec<(&'t str, usize, u64)> {
    let numbers: Vec<_> = answer["data"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_u64().unwrap())
        .collect();
    let (mut rest, mut column, mut last_length) = (text, 0, 0);
    let at = |line, character| json!({ "line": line, "character": character });
    let decode = |token: &[u64]| {
        assert!(
            token[2] > 0 && (token[0] > 0 || token[1] >= last_length),
            "{token:?}"
        );
        rest = &rest[offset(rest, &at(token[0], 0))..];
        (column, last_length) = (token[1] + if token[0] == 0 { column } else { 0 }, token[2]);
        let [start, end] = [column, column + token[2]].map(|it| offset(rest, &at(0, it)));
        (&rest[start..end], token[3] as usize, token[4])
    };
    numbers.chunks(5).map(decode).collect()
}
