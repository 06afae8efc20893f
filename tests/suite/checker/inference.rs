//! Element types. Each test asks which type a loop variable called `probe` is given.

use std::path::Path;

use vox::check::check;
use vox::check::tree::{ThingId, Type};

use super::Only;

use crate::harness::Folder;

/// The type of each variable called `probe`: the top level's, then the functions'.
#[track_caller]
fn probes(source: &str) -> Vec<Type> {
    let mut sources = vox::runtime::sources().clone();
    let (ast, _) = vox::syntax::parse(Path::new("main.vox"), &Only(source), &mut sources);
    let (program, diagnostics) = check(&ast, &Default::default(), &sources);
    let program = program.unwrap_or_else(|| panic!("{diagnostics:?}"));
    let locals = program
        .functions
        .iter()
        .flat_map(|function| &function.locals);
    let variables = program.globals.iter().chain(locals);
    variables
        .filter(|variable| variable.name == "probe")
        .map(|variable| variable.ty)
        .collect()
}

const WALK: &str = "To walk with a list called items. For each probe in items, print probe.\n\n";

#[test]
fn uniform_list_stays_uniform_across_a_call() {
    assert_eq!(
        probes(&format!("{WALK}walk of [1.5]. walk of [].")),
        [Type::Float]
    );
}

#[test]
fn callers_that_disagree_make_a_parameter_mixed() {
    assert_eq!(
        probes(&format!("{WALK}walk of [1.5]. walk of [1].")),
        [Type::Value]
    );
}

#[test]
fn append_through_another_name_counts() {
    let source = r#"a list called one is [1]. a list called other is one.
        For each probe in one, print probe.
        append "x" to other."#;
    assert_eq!(probes(source), [Type::Value]);
}

#[test]
fn append_through_a_value_counts() {
    let source = r#"a list called one is [1]. a value called held is one.
        a list called other is held. append "x" to other.
        For each probe in one, print probe."#;
    assert_eq!(probes(source), [Type::Value]);
}

#[test]
fn copying_into_a_mixed_list_spares_the_original() {
    let source = r#"a list called counts is [1]. a list called mixed is ["a", counts, ["b"]].
        append each count from counts to mixed.
        For each probe in counts, print probe."#;
    assert_eq!(probes(source), [Type::Number]);
}

#[test]
fn nested_lists_are_followed() {
    let source = r#"a list called grid is []. a list called row is [0.5]. append row to grid.
        For each line in grid, For each probe in line, print probe."#;
    assert_eq!(probes(source), [Type::Float]);
}

#[test]
fn tally_that_starts_from_a_missing_key_is_a_number() {
    let source = r#"a map called tally is {}. Set tally's "a" to tally's "a" add 1.
        For each probe in tally's values, print probe.
        For each probe in tally's keys, print probe."#;
    assert_eq!(probes(source), [Type::Number, Type::Text]);
}

#[test]
fn loops_that_share_a_name_keep_their_own_types() {
    let source = r#"For each probe in [1], print probe.
        For each probe in ["a"], print probe."#;
    assert_eq!(probes(source), [Type::Number, Type::Text]);
}

#[test]
fn type_crosses_any_number_of_lists() {
    let mut source = String::from("a list called stage0 is [1].\n");
    for stage in 1..=200 {
        let before = stage - 1;
        source += &format!("a list called stage{stage} is [].\n");
        source += &format!("For each n in stage{before}, append n add 1 to stage{stage}.\n");
    }
    source += "For each probe in stage200, print probe.";
    assert_eq!(probes(&source), [Type::Number]);
}

#[test]
fn things_are_found_inside_lists_inside_things() {
    let source = "A thing called leaf has a number called size.
        A thing called twig has a list called leaves.
        a leaf called bud. a twig called shoot. append bud to shoot's leaves.
        For each branch in [shoot], For each probe in branch's leaves, print probe's size.";
    assert_eq!(probes(source), [Type::Thing(ThingId(0))]);
}

#[test]
fn guess_from_a_field_reaches_the_list_that_was_read() {
    let source = "A thing called leaf has a number called width.
        To peek with a list called leaves. Set probe to leaves's first. Print probe's width.\n\n";
    assert_eq!(probes(source), [Type::Thing(ThingId(0))]);
}

#[test]
fn function_over_things_checks_before_anything_calls_it() {
    let source = "A thing called leaf has a number called width.
        To walk with a list called leaves. For each probe in leaves, print probe's width.\n\n";
    assert_eq!(probes(source), [Type::Thing(ThingId(0))]);
}

/// Lists of things within lists of things, and a loop over the innermost list, which holds floats.
fn lists_of_things(depth: usize) -> String {
    let level = |n| {
        let inner = if n == 0 {
            "1.5".into()
        } else {
            format!("v{}", n - 1)
        };
        format!(
            "A thing called t{n} has a list called x{n}.\na t{n} called v{n}. Append {inner} to v{n}'s x{n}.\n"
        )
    };
    let levels: String = (0..=depth).map(level).collect();
    let path: String = (1..=depth)
        .rev()
        .map(|n| format!("'s x{n}'s first"))
        .collect();
    format!("{levels}For each probe in v{depth}{path}'s x0, print probe.")
}

#[test]
fn things_are_followed_through_many_levels_of_lists() {
    assert_eq!(probes(&lists_of_things(30)), [Type::Float]);
}

#[test]
fn things_too_deep_to_follow_are_one_error() {
    let folder = Folder::new();
    folder.write("deep.vox", lists_of_things(210));
    let arguments = ["check", "--message-format=short", "deep.vox"];
    let said = folder.vox(&arguments).run().failure();
    assert_eq!(said.lines().count(), 1, "{said}");
    assert!(said.contains("too deep in collections of things"), "{said}");
}

#[test]
fn arithmetic_phrase_stored_back_keeps_a_list_uniform() {
    let phrases = [
        "probe's absolute",
        "the least of probe and 2",
        "the greatest of probe and {element 1 of items}",
        "probe raised to 2",
    ];
    let lists = [
        ("[-1]", Type::Number),
        ("[-1.5]", Type::Float),
        ("[-1, 1.5]", Type::Value),
    ];
    for (phrase, (list, ty)) in phrases.iter().flat_map(|it| lists.map(|list| (it, list))) {
        let source = format!(
            "a list called items is {list}. For each probe in items, set element 1 of items to {phrase}."
        );
        assert_eq!(probes(&source), [ty], "{source}");
    }
}

#[test]
fn arithmetic_phrase_with_a_value_makes_a_list_mixed() {
    let source = "a list called items is [1]. a value called other is 0.5.
        For each probe in items, set element 1 of items to the least of probe and other.";
    assert_eq!(probes(source), [Type::Value]);
}
