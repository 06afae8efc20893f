//! The examples that turn CSV and YAML into JSON.

use super::build_example;
use crate::harness::{Folder, MODES};

#[test]
fn csv_prints_the_rows_or_the_line_at_fault() {
    for flags in MODES {
        let folder = Folder::new();
        drop(build_example(&folder, "csv", flags));
        let csv = |input: &[u8]| folder.program("main").stdin(input);
        let saved = "\u{FEFF}id,note\r\n\r\n1,\"é\r\n\"\"x\"\"\"\r\n";
        let rows = "[[\"id\",\"note\"],[],[\"1\",\"é\\r\\n\\\"x\\\"\"]]\n";
        assert_eq!(csv(saved.as_bytes()).run().success(), rows);
        assert_eq!(csv(b"").run().success(), "[]\n");
        let tabbed = csv(b"a\tb,c").args(["--separator", "\t"]);
        assert_eq!(tabbed.run().success(), "[[\"a\",\"b,c\"]]\n");
        let unclosed = csv(b"a\n\"b\n").run().failure();
        assert_eq!(unclosed, "csv: line 2: a quote is never closed\n");
        assert!(
            csv(b"a\ncaf\xE9\n")
                .run()
                .failure()
                .contains("line 2: the file is not UTF-8")
        );
    }
}

#[test]
fn csv_streams_in_the_memory_of_a_row() {
    let folder = Folder::new();
    drop(build_example(&folder, "csv", &[]));
    let script =
        "yes 'some,\"cells, of\",text' | head -n 1000000 | (ulimit -d 4096; exec ./main) | wc -c";
    assert_eq!(folder.shell(script).run().success().trim(), "28000002");
}

#[test]
fn yaml_prints_a_line_for_each_document_or_nothing() {
    for flags in MODES {
        let folder = Folder::new();
        drop(build_example(&folder, "yaml", flags));
        let yaml = |input: &str| folder.program("main").stdin(input).run();
        assert_eq!(
            yaml("a: [1, b]\n---\n- ~\n").success(),
            "{\"a\":[1,\"b\"]}\n[null]\n"
        );
        assert_eq!(yaml("# no document\n").success(), "");
        assert!(yaml("1\n--- [\n").failure().starts_with("yaml: line 2"));
        assert!(yaml(".inf").failure().starts_with("yaml: "));
        assert!(
            yaml(&"[".repeat(1 << 20))
                .failure()
                .contains("nested more than 1000 deep")
        );
    }
}
