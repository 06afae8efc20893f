//! What WASI cannot do is an error at the program's own sentence.

use crate::harness::{Folder, needs_linux};

fn folder_with(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("main.vox", source);
    folder
}

/// The line and the message of each error. A build and a check must agree.
#[track_caller]
fn refusals(source: &str) -> Vec<String> {
    let folder = folder_with(source);
    let options = [
        "main.vox",
        "--target",
        "wasm32",
        "--allow-c",
        "--message-format=short",
    ];
    let built = folder.vox(&options).run();
    assert!(needs_linux(&built), "{source}\n{built:?}");
    assert_eq!(folder.names(), ["main.vox"]);
    let said = built.failure();
    assert_eq!(folder.vox(&["check"]).args(options).run().failure(), said);
    let brief = |line: &str| {
        let (place, message) = line.split_once(": error: WASI cannot do ")?;
        let quoted = message.split('`').nth(1)?;
        Some(format!("{}: {quoted}", place.split(':').nth(1)?))
    };
    said.lines().filter_map(brief).collect()
}

#[test]
fn each_kind_of_sentence_is_named() {
    let sentences = [
        "Run the command \"ls\"",
        "Execute \"/bin/true\"",
        "Catch signal SIGINT",
        "Mount \"none\" at \"nowhere\" with type \"tmpfs\"",
        "Connect a socket called line to \"127.0.0.1:1\"",
        "Make system call \"getpid\"",
        "Create a pipe with a reader called outlet and a writer called inlet",
        "Lock standard input",
        "Change the permissions of \"key\" to 0o600",
        "Open a new file for writing called key at \"key\" with permissions 0o600",
        "Create a directory called \"keys\" with permissions 0o700",
        "Replace the file \"key\" with \"secret\"",
    ];
    for sentence in sentences {
        let said = refusals(&format!("Print 1.\n{sentence}.\n"));
        let [only] = &said[..] else {
            panic!("{said:?}")
        };
        assert!(
            format!("2: {sentence}").starts_with(only.trim_end_matches('…')),
            "{only}"
        );
    }
}

#[test]
fn a_value_is_named_apart_from_its_sentence() {
    let source = "Print the owner of \"x\" add 1.\nIf fork is 0 then, Exit 0.\n";
    assert_eq!(refusals(source), ["1: the owner of \"x\"", "2: fork"]);
}

#[test]
fn threads_and_c_are_refused_once_a_sentence() {
    let source = "A C function called cbrt from \"m\" takes a double and gives a double.\n\
                  To work.\n    Print 1.\n\nPrint cbrt of 8.0.\nStart a thread running work.\n";
    assert_eq!(
        refusals(source),
        ["5: cbrt of 8.0", "6: Start a thread running work"]
    );
}

#[test]
fn a_standard_module_is_refused_where_it_is_called() {
    let source = "see http.\n\nTo download with a text called url.\n    \
                  an 'http response' called answer is 'http fetch' of an 'http request' with url url.\n    \
                  Return a text, answer's body.\n\n\
                  Print download of \"http://127.0.0.1:1/\".\n";
    assert_eq!(
        refusals(source),
        ["4: 'http fetch' of an 'http request' with url url"]
    );
    let said = folder_with(source)
        .vox(&["check", "main.vox", "--target", "wasm32"])
        .run()
        .failure();
    assert!(said.contains("<standard>/"), "{said}");
}

#[test]
fn what_the_program_never_reaches_is_not_refused() {
    let folder = folder_with("see http.\nsee \"tools.vox\".\n\nPrint double of 2.\n");
    let tools = "To double with a number called amount.\n    Return a number, amount multiply 2.\n\n\
                 To 'list files'.\n    Run the command \"ls\".\n";
    folder.write("tools.vox", tools);
    folder
        .vox(&["main.vox", "--target", "wasm32"])
        .run()
        .success();
}

#[test]
fn the_message() {
    let folder = folder_with("Print \"starting\".\nRun the command \"ls\".\n");
    let checked = folder
        .vox(&["check", "main.vox", "--target", "wasm32"])
        .run();
    insta::assert_snapshot!(checked.failure());
}
