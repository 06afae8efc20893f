//! A snapshot of what each pass does to a small program.
//!
//! The function called `subject` is made an export, so that it is kept and its arguments are unknown.
//! Only the program's own functions are shown, and most call no support routine.

use std::io;
use std::path::Path;

use vox::check;
use vox::ir::{Function, Linkage, Module};
use vox::source::{Loaded, Loader};
use vox::{lower, opt, syntax};

use super::OPTIONS;

const TIDYING: [&str; 4] = ["numbering", "dead", "flow", "threading"];

struct Only<'a>(&'a str);

impl Loader for Only<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let (identity, bytes) = (path.into(), self.0.into());
        Ok(Loaded { identity, bytes })
    }
}

#[track_caller]
fn lowered(source: &str) -> Module {
    let mut sources = vox::runtime::sources().clone();
    let (ast, mut diagnostics) = syntax::parse(Path::new("main.vox"), &Only(source), &mut sources);
    let (program, more) = check::check(&ast, &Default::default(), &sources);
    diagnostics.extend(more);
    assert!(diagnostics.is_empty(), "{diagnostics:#?}");
    let (mut module, _) = lower::lower(&program.unwrap(), &sources, lower::Options::default());
    for function in module
        .functions
        .values_mut()
        .filter(|function| function.name == "subject")
    {
        function.linkage = Linkage::Export;
    }
    module
}

fn is_shown(function: &Function) -> bool {
    function.linkage != Linkage::Support && function.name != "main"
}

/// The source, and the IR before the pass first changes it and after the tidying that follows.
#[track_caller]
fn effect(pass: &str, source: &str, shown: fn(&Function) -> bool) -> String {
    let mut module = lowered(source);
    let mut latest = module.display_where(shown).to_string();
    let (mut before, mut is_over) = (None, false);
    let mut watch = |name, module: &Module, _| {
        is_over |= before.is_some() && (TIDYING.contains(&pass) || !TIDYING.contains(&name));
        if !is_over {
            let earlier = std::mem::replace(&mut latest, module.display_where(shown).to_string());
            if name == pass && earlier != latest {
                before = Some(earlier);
            }
        }
    };
    opt::optimise_watched(&mut module, OPTIONS, &mut watch).unwrap();
    let before =
        before.unwrap_or_else(|| panic!("{pass} did nothing, and the result is\n{latest}"));
    format!(
        "{}\n\n----- before {pass}\n{before}\n----- after\n{latest}",
        source.trim()
    )
}

#[track_caller]
fn optimised(source: &str) -> String {
    let mut module = lowered(source);
    opt::optimise(&mut module, OPTIONS).unwrap();
    module.display_where(is_shown).to_string()
}

macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!($text)
        })
    };
}

macro_rules! passes {
    ($($test:ident: $pass:literal on $source:literal)*) => {$(
        #[test]
        fn $test() {
            snapshot!(effect($pass, $source, is_shown));
        }
    )*};
}

passes! {
    constant_arguments_and_globals_cross_calls: "constants" on "
a number called base is 10.

To scaled with a number called n and a boolean called doubled.
    If doubled then, Return a number, 2 bit-xor {scaled of n and false}.
    Return a number, n multiply base.

Print scaled of {arguments's count} and false."

    unused_parameters_and_globals_go_even_round_a_recursion: "signatures" on "
a number called _calls is 0.

To depth with a number called n and a number called unused.
    increment _calls.
    If n is 0 then, Return a number, 0.
    Return a number, 1 bit-xor {depth of {n subtract 1} and {unused add n}}.

To subject of a number called n.
    Return a number, depth of n and n.

Print subject of 1."

    small_functions_are_inlined: "inline" on "
To twice of a number called n.
    Return a number, n add n.

To subject of a number called n.
    Return a number, twice of {twice of n}.

Print subject of 1."

    calls_on_constants_are_made_while_compiling: "evaluate-calls" on "
To digits of a number called n.
    a number called count is 1.
    While n is greater than 9,
        Set n to n divide 10,
        increment count.
    Return a number, count.

To subject of a number called n.
    Return a number, {digits of n} add {digits of 123456}.

Print subject of 1."

    a_parameter_with_one_value_is_that_value: "numbering" on "
To subject with a number called n and a number called kept.
    While n is greater than 0,
        Set kept to kept,
        decrement n.
    Return a number, kept.

Print subject of 1 and 2."

    equal_expressions_and_repeated_tests_are_shared: "numbering" on "
To subject with a number called x and a number called y.
    If x is less than y then,
        If x is greater than or equal to y then, Return a number, 0.
        Return a number, {x multiply y} add {y multiply x} add 1 add 2.
    Return a number, {x add y} subtract y.

Print subject of 1 and 2."

    a_written_global_is_not_read_back: "numbering" on "
a number called total is 0.

To subject of a number called n.
    Set total to total add n.
    Return a number, total multiply total.

Print subject of 1."

    unused_work_goes_but_a_loop_that_may_not_end_stays: "dead" on "
To subject of a number called n.
    a number called product is n multiply n.
    a number called same is n subtract n.
    While n is not 1, Set n to n multiply 3.
    Return a number, product multiply same.

Print subject of 1."

    empty_blocks_and_idle_branches_go: "flow" on "
To subject of a number called n.
    a number called _unused is 0.
    If n is greater than 5 then, Set _unused to 1.
    Return a number, n add 1.

Print subject of 1."

    a_truth_that_is_only_tested_becomes_jumps: "threading" on "
To subject with a number called x and a number called y.
    a boolean called found is false.
    If x is greater than y then, Set found to true.
    If found then, Return a number, x.
    Return a number, y.

Print subject of 1 and 2."

    a_last_call_becomes_a_loop_that_counts_its_depth: "recursion" on "
To subject of a number called n.
    If n is 0 then, Return a number, 1.
    Return a number, n multiply {subject of {n subtract 1}}.

Print subject of 5."

    the_base_case_is_tested_before_the_call: "base-case" on "
To subject of a number called n.
    If n is less than 1 then, Return a number, 1.
    Return a number, n bit-xor {subject of {n subtract 1}}.

Print subject of 5."

    a_small_recursive_function_is_inlined_into_itself: "self-inline" on "
To subject of a number called n.
    If n is less than 1 then, Return a number, 1.
    Return a number, n bit-xor {subject of {n subtract 1}}.

Print subject of 5."

    a_loop_gets_one_way_in: "preheaders" on "
To subject of a number called n.
    If n is less than 2 then, Return a number, n.
    Return a number, {subject of {n subtract 1}} add {subject of {n subtract 2}}.

Print subject of 5."

    invariants_leave_a_loop_but_a_division_stays_behind_its_guard: "hoist" on "
To subject with a number called n and a number called x and a number called y.
    While n is greater than 0, Set n to n subtract {x multiply y} subtract {x divide y}.
    Return a number, n.

Print subject of 1 and 2 and 3."

    a_global_stays_in_a_value_across_a_loop: "promote" on "
a number called total is 0.

To subject of a number called n.
    Repeat n times, Set total to total multiply 3 add 1.
    Return a number, n.

Print subject of 1.
Print total."

    an_index_that_runs_up_to_the_length_needs_no_check: "ranges" on "
To subject of a list called items.
    a number called sum is 0.
    For each position from 1 to items's length, Set sum to sum add {element position of items}.
    Return a number, sum.

Print subject of [1, 2]."

    a_dividend_that_cannot_be_negative_needs_no_correction: "ranges" on "
To subject of a number called n.
    a number called sum is 0.
    While n is greater than 0,
        Set sum to sum add {n modulo 8},
        Set n to n divide 10.
    Return a number, sum.

Print subject of 1."

    division_by_a_constant_is_expanded_only_in_a_loop: "division" on "
To subject of a number called n.
    While n is not 0, Set n to n divide 7 add 1.
    Return a number, {n bit-or 5} divide 9.

Print subject of 0."

    checks_of_a_steady_index_are_made_once_before_the_loop: "version" on "
To subject with a list called items and a number called side.
    a number called sum is 0.
    Repeat side times,
        For each column from 1 to side, Set sum to sum add {element {column add side} of items}..
    Return a number, sum.

Print subject of [1, 2] and 1."

    only_the_varying_part_of_an_address_stays_in_the_loop: "addresses" on "
To subject with a list called items and a number called side.
    a number called sum is 0.
    Repeat side times,
        For each column from 1 to side, Set sum to sum add {element {column add side} of items}..
    Return a number, sum.

Print subject of [1, 2] and 1."

    a_product_with_the_counter_becomes_a_sum: "strength" on "
To subject with a number called n and a number called side.
    a number called mixed is 0.
    For each row from 1 to n, Set mixed to mixed bit-xor {{row multiply side} add n}.
    Return a number, mixed.

Print subject of 1 and 2."

    a_chain_of_close_constants_becomes_a_switch: "switch" on "
To subject of a number called n.
    If n is 11 then, Return a number, 5.
    If n is 12 then, Return a number, 3.
    If n is 13 then, Return a number, 8.
    If n is 15 then, Return a number, 1.
    If n is 16 then, Return a number, 9.
    Return a number, 0.

Print subject of 1."

    a_cheap_choice_in_a_loop_needs_no_branch: "select" on "
To subject of a number called n.
    While n is not 1,
        If n modulo 2 is 0 then, Set n to n divide 2.
        But if true then, Set n to n multiply 3 add 1..
    Return a number, n.

Print subject of 1."

    a_loop_tests_at_its_foot: "rotate" on "
To subject of a number called n.
    While n is less than 1000, Set n to n multiply 3 add 1.
    Return a number, n.

Print subject of 1."

    guards_are_erased_without_the_load_having_moved: "guards" on "
To subject with a value called held and a number called n.
    a number called sum is 0.
    Repeat n times,
        If held is a list then,
            a list called items is held,
            Set sum to sum add items's length...
    Return a number, sum.

Print subject of [1] and 1."

    the_element_just_stored_is_not_loaded_again: "carry" on "
To subject of a list called items.
    For each position from 2 to items's length,
        Set element position of items to {element {position subtract 1} of items} multiply 3..
    Return.

subject of [1, 2]."

    lanes_are_done_together_unless_the_lists_overlap: "vectorise" on "
To subject with a list called sums and a list called terms and a float called weight.
    Repeat sums's length times,
        For each position from 1 to sums's length,
            Set element position of sums to {element position of terms} multiply weight...
    Return.

subject of [1.0] and [2.0] and 0.5."

    a_falling_parameter_serves_as_the_count_of_depth: "recursion" on "
To subject with a number called m and a number called n.
    If m is 0 then, Return a number, n add 1.
    Return a number, subject of {m subtract 1} and {subject of {m subtract 1} and n}.

Print subject of 2 and 3."

    the_old_count_is_worked_out_after_the_loop: "counters" on "
To subject with a number called n and a number called limit.
    a number called before is 0.
    While true,
        Set before to n,
        Set n to n add 3,
        If n is greater than limit then, Break..
    Return a number, before.

Print subject of 1 and 2."
}

/// The top level is inlined into the entry, with support routines, so only its traffic is shown.
#[test]
fn a_global_that_only_the_entry_touches_becomes_a_value() {
    let source = "
a number called total is arguments's count.

To square.
    Set total to total multiply total.

While total is less than 1000, square.
Print total.";
    let text = effect("globals", source, |function| function.name == "start");
    let traffic = text
        .lines()
        .filter(|line| line.contains("'total'") || line.starts_with("-----"));
    let verbs = traffic.map(|line| {
        line.split(" = ")
            .last()
            .unwrap()
            .split(',')
            .next()
            .unwrap()
            .trim()
    });
    snapshot!(verbs.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_short_literal_is_appended_without_a_call() {
    let source = "
To subject with a buffer called page and a number called n.
    Repeat n times, append \"seven b\" to page.

a buffer called page.
subject of page and 1.";
    snapshot!(effect("short-copies", source, is_shown));
}

#[test]
fn a_uniform_list_has_no_tag_checks_even_in_a_function_that_it_is_passed_to() {
    let source = "
To subject with a list called counts and a list called weights.
    a float called sum is 0.0.
    For each position from 1 to counts's length,
        Set sum to sum add {{element position of counts} as a float multiply {element position of weights}}.
    Return a float, sum.

a list called counts is [1, 2].
a list called weights is [0.5].
append 1.5 to weights.
Print subject of counts and weights.";
    let text = optimised(source);
    assert!(!text.contains("call") && !text.contains("load1"), "{text}");
    snapshot!(format!("{}\n\n{text}", source.trim()));
}

#[test]
fn a_branch_that_steers_a_search_stays_a_branch() {
    let text = optimised(
        "
To subject with a list called items and a number called wanted.
    a number called low is 1.
    a number called high is items's length.
    While low is less than high,
        a number called middle is {low add high} divide 2,
        If element middle of items is less than wanted then, Set low to middle add 1.
        But if true then, Set high to middle..
    Return a number, low.

Print subject of [1, 2] and 2.",
    );
    assert!(text.contains("load8") && !text.contains("select"), "{text}");
}
