//! Declarations and calls that do not compile.

use super::ALLOW;
use crate::harness::Folder;

/// A system folder's name differs between hosts, so only a library's own is kept.
fn refusal(source: &str, flags: &[&str]) -> String {
    let folder = Folder::new();
    folder.write("main.vox", source);
    let said = folder.vox(&["main.vox"]).args(flags).run().failure();
    let own = |word| match str::starts_with(word, "/") {
        true => word.rsplit('/').next().unwrap(),
        false => word,
    };
    Vec::from_iter(said.split(' ').map(own)).join(" ")
}

const PUTS: &str = "A C function called puts takes a text.\nTo greet. puts of \"hello\".\n\n";

#[test]
fn c_is_refused_unless_allowed() {
    insta::assert_snapshot!(refusal(&format!("{PUTS}greet.\n"), &[]));
}

#[test]
fn a_library_cannot_call_c() {
    insta::assert_snapshot!(refusal(PUTS, &[ALLOW, "--shared"]));
}

#[test]
fn missing_libraries_and_functions() {
    let source = r#"A C function called _one from "no-such-library".
A C function called _two, which is "strlne".
A C function called _three, which is "cbrt".
"#;
    insta::assert_snapshot!(refusal(source, &[ALLOW]));
}

#[test]
fn declarations_that_cannot_be_read() {
    let source = "A C function called one takes a number.
A C function called two takes a pointer.
A C function called three gives a long double.
A C function called four returns an int.
A C function called five gives an int, failing sometimes.
A C function called six takes a buffer filled to 3.
one of 1.
";
    insta::assert_snapshot!(refusal(source, &[ALLOW]));
}

#[test]
fn declarations_and_calls_that_make_no_sense() {
    let source = "A thing called point has a float called x.
A C handle called stream.
A C handle called folder.
A C function called one takes a point.
A C function called two gives a buffer.
A C function called three gives a size_t, failing if it is negative.
A C function called four gives a double, failing if it is 0.
A C function called five takes a buffer filled to room.
A C function called fclose takes a stream.
a folder called here.
fclose of here.
";
    insta::assert_snapshot!(refusal(source, &[ALLOW]));
}
