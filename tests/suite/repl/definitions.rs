//! Where an entry ends, and what becomes of a definition that is replaced.

use std::io;
use std::path::Path;

use vox::compile::Options;
use vox::repl::Session;
use vox::source::{Loaded, Loader};

use super::{enter, printed, with_mistakes};

#[test]
fn an_entry_is_complete_once_nothing_is_open() {
    let session = Session::new(Options::default());
    for (lines, is_complete) in [
        ("Print 1.\n", true),
        ("Print 1.\r\n", true),
        ("Print 1\n", false),
        ("Print 1\n\n", true),
        ("1 add 2\n", true),
        ("1 add\n", false),
        ("[1,\n", false),
        ("quit\n", true),
        ("2 + 2\n", true),
        ("If x = 2 then\n", false),
        ("Pritn 1.\n", true),
        ("(a comment)\n", true),
        ("(a comment\n\n", false),
        ("Print \"a text.\n", false),
        ("If true then,\n", false),
        ("If true then, print 1.\n", true),
        ("Otherwise,\n", false),
        ("Otherwise, print 1.\n", true),
        ("While true,\nIf true then, break.\n", false),
        ("While true,\nIf true then, break..\n", true),
        ("While true,\nIf true then, break.\n\n", true),
        ("To f.\nPrint 1.\n", false),
        ("To f.\nPrint 1.\n\n", true),
        ("To f.\nReturn a number, 1.\n", true),
        ("A thing called t has\n", false),
        ("A thing called t has\na number called x.\n", true),
        ("Try, print 1.\n", false),
        ("Try, print 1.\nOn error print 2.\n", true),
        ("Depending on c,\nIn case of red, print 1.\n", false),
        ("Depending on c,\nIn case of red, print 1.\n\n", true),
        ("On error try, print 1.\n", false),
        ("On error if true then, print 1.\n", false),
        ("On error if true then, print 1..\n", true),
        ("Start a thread running f.\n", false),
    ] {
        assert_eq!(
            session.is_complete(lines.as_bytes()),
            is_complete,
            "{lines:?}"
        );
    }
}

#[test]
fn an_if_goes_on_in_the_next_entry() {
    let entries = "For each n from 1 to 1, print n.
If n is 1 then, print \"one\".
But if n is 2 then, print \"two\".

But if n is 2 then, print \"again\".
Otherwise, print \"many\".
";
    assert_eq!(printed(entries), "1\ntwo\n");
    let (_, said) = with_mistakes("If true then, print 1.\nPrint 2.\nOtherwise, print 3.\n");
    assert!(said.contains("no `If` is open"), "{said}");
}

const STEPS: &str = "A kind of function called change takes a number and gives a number.
To double with a number called n.
    Return a number, n multiply 2.
a list called steps is [double].
";

#[test]
fn a_function_value_follows_its_definition_and_keeps_its_name() {
    let entries = "To negate with a number called n.
    Return a number, 0 subtract n.
Append negate to steps.
To double with a number called n.
    Return a number, n multiply 200.
For each step in steps, print step of 1.
steps
steps formatted as JSON
";
    assert_eq!(
        printed(&format!("{STEPS}{entries}")),
        "200\n-1\n[double, negate]\n[\"double\",\"negate\"]\n"
    );
}

#[test]
fn a_function_that_a_variable_holds_keeps_its_types() {
    let changed = "To double with a text called t.\n    Return a text, \"{t}{t}\".\n";
    let entries = format!("{STEPS}{changed}double of 4\n:forget steps\n{changed}double of \"a\"\n");
    let (printed, said) = with_mistakes(&entries);
    assert_eq!(printed, "8\naa\n");
    let refusal = "entry 4:1:4: error: `double` must keep its types while `steps` may hold it\n";
    assert_eq!(said, refusal);
}

#[test]
fn a_caller_that_no_longer_fits_waits_until_it_does() {
    let (printed, said) = with_mistakes(
        "To base.
    Return a number, 1.
To next.
    Return a number, base add 1.
To base with a number called n.
    Return a number, n.
next
To base.
    Return a number, 5.
next
",
    );
    assert_eq!(printed, "6\n");
    let lines: Vec<_> = said.lines().collect();
    assert!(
        lines[0].contains("warning: `next` cannot be used yet"),
        "{said}"
    );
    assert_eq!(
        lines[1..],
        ["entry 4:1:1: error: `next` cannot be used yet"]
    );
}

#[test]
fn a_mistaken_definition_leaves_the_old_one() {
    let (printed, said) = with_mistakes(
        "To answer.\n    Return a number, 42.\nTo answer.\n    Return a number, anser.\nanswer\n",
    );
    assert_eq!(printed, "42\n");
    assert!(said.starts_with("entry 2:2:22: error"), "{said}");
}

#[test]
fn definitions_wait_for_what_comes_below_them() {
    let entries = "A thing called span has
    a function called unit,
    a mark called top.
To describe.
    Print \"{title}: {a span's unit}\".

A thing called mark has a number called height is 1.
To do the span's unit.
    a span called made.
    Return a span, made.
a text called title is \"one\".
describe.
";
    assert_eq!(enter(entries).success(), "one: {top: {height: 1}}\n");
    let (_, said) = with_mistakes("To lost.\n    Print nowhere.\n");
    assert!(
        said.ends_with("error: there is no variable called `nowhere`\n"),
        "{said}"
    );
}

#[test]
fn a_thing_changes_only_once_no_variable_holds_it() {
    let (printed, said) = with_mistakes(
        r#"A thing called point has a text called x.
a map called places is {"home": a point with x "{1 add 1}"}.
A thing called point has
    a text called x.
A thing called point has a number called x, a number called y.
places
A thing called point has a number called x, a number called y. a map called places is {"new": a point with y 1}.
places
"#,
    );
    assert_eq!(printed, "{\"home\": {x: \"2\"}}\n{\"new\": {x: 0, y: 1}}\n");
    let refusal = "entry 4:1:16: error: `point` cannot change while `places` may hold one\n";
    assert_eq!(said, refusal);
}

#[test]
fn a_variable_is_declared_again_with_its_own_type_or_another() {
    let entries = r#"a list called item is ["old"].
To shown.
    Return a text, "<{item}>".
a list called item is [shown].
item
a number called item is 3.
shown
"#;
    assert_eq!(printed(entries), "[\"<[\"old\"]>\"]\n<3>\n");
}

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: &Path) -> io::Result<Loaded> {
        Err(io::ErrorKind::NotFound.into())
    }
}

#[test]
fn an_entrys_code_does_not_grow_with_the_session() {
    let mut session = Session::new(Options::default());
    let mut size_of = |entry: String| {
        let step = session.compile(entry.into(), &NoFiles).step.unwrap();
        let size = step.image.as_ref().map(|it| it.request(false).len());
        session.commit(step);
        size
    };
    size_of("a number called n is 1.".into());
    let first = size_of("Increment n.".into()).unwrap();
    for index in 0..30 {
        size_of(format!("a number called v{index} is n."));
        size_of(format!("To f{index}.\n    Print v{index}.\n"));
    }
    assert_eq!(size_of("Increment n.".into()), Some(first));
}

#[test]
fn an_entry_that_never_ends_is_refused() {
    let (printed, said) = with_mistakes(&format!("Print 1.\n({}", "\n".repeat(2000)));
    assert_eq!(printed, "1\n");
    assert!(said.contains("has not ended within 1000 lines"), "{said}");
}
