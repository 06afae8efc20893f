//! What each file can name.

use super::assert_prints;

const TALLY: &str = "\
Offer bump, total and 'rule off'.

a number called total is 0.
a number called step is 2.

To helper.
    Return a number, step.

To bump.
    Set total to total add helper.

To 'rule off'.
    Print \"-- {total}\".
";

#[test]
fn what_is_not_offered_is_apart_from_the_programs_names() {
    let main = "\
see \"./tally.vox\".
a text called step is \"mine\".

To helper.
    Return a text, step.

bump.
bump.
Print \"{total} {helper}\".
";
    assert_prints(main, &[("tally.vox", TALLY)], "4 mine\n");
}

#[test]
fn own_name_wins_and_the_modules_is_reached_by_naming_it() {
    let main = "\
see \"./tally.vox\".
a number called total is 100.

To bump.
    Increment total.

bump.
tally's bump.
Set tally's total to tally's total multiply 5.
Print \"{total} {tally's total}\".
tally's 'rule off'.
";
    assert_prints(main, &[("tally.vox", TALLY)], "101 10\n-- 10\n");
}

#[test]
fn own_function_wins_over_an_offered_variable() {
    let main = "see \"./tally.vox\".\n\nTo total.\n    Return a text, \"mine\".\n\nPrint total.\n";
    assert_prints(main, &[("tally.vox", TALLY)], "mine\n");
}

#[test]
fn module_does_not_see_the_program() {
    let module = "Offer fill.\n\nTo fill.\n    Set scratch to 7.\n    Return a number, scratch.\n";
    let main = "a number called scratch is 1.\nsee \"./m.vox\".\nPrint \"{fill} {scratch}\".\n";
    assert_prints(main, &[("m.vox", module)], "7 1\n");
}

#[test]
fn programs_names_do_not_change_how_a_module_is_read() {
    let module = "Offer root.\n\nTo root.\n    Return a float, the floor of 2.5.\n";
    let main = "\
To floor of a float called x.
    Return a float, x.

see \"./m.vox\".
Print \"{root} {floor of 2.5}\".
";
    assert_prints(main, &[("m.vox", module)], "2.0 2.5\n");
}

#[test]
fn files_with_no_offer_share_their_names_both_ways() {
    let part = "\
a number called count is 1.

To report.
    Print \"{label} {count} {twice of count}\".
";
    let main = "\
a text called label is \"n\".
see \"./part.vox\".
a number called count is 4.

To twice of a number called n.
    Return a number, n multiply 2.

report.
";
    assert_prints(main, &[("part.vox", part)], "n 4 8\n");
}

#[test]
fn two_files_may_have_one_name_for_functions_and_things() {
    let shape = |sides: u32| {
        format!(
            "Offer shape, name and corners.\nA thing called shape has\n    a number called sides is {sides}.\n\n\
             To name.\n    Return a text, \"{sides}-gon\".\n\n\
             To corners of a shape called it.\n    Return a text, \"{{it's sides}} of a {{name}}\".\n"
        )
    };
    let main = "\
see \"./a/shapes.vox\" as three.
see \"./b/shapes.vox\" as 'the four'.

To widen of a three's shape called it.
    Increment it's sides.
    Return a three's shape, it.

a three's shape called one.
a 'the four's shape called other.
Print \"{three's name} {'the four's name}\".
Print one's corners.
Print other's corners.
Print widen of one.
";
    let files = [("a/shapes.vox", &*shape(3)), ("b/shapes.vox", &*shape(4))];
    let expected = "3-gon 4-gon\n3 of a 3-gon\n4 of a 4-gon\n{sides: 4}\n";
    assert_prints(main, &files, expected);
}

#[test]
fn variable_wins_over_a_module_of_its_name() {
    let config = "To size.\n    Return a number, 9.\n";
    let main = "see \"./config.vox\".\na list called config is [1].\nPrint config's size.\n";
    assert_prints(main, &[("config.vox", config)], "1\n");
}

#[test]
fn module_that_two_files_see_is_read_once() {
    let user = "Offer twice.\nsee \"./tally.vox\".\n\nTo twice.\n    bump.\n    bump.\n";
    let main = "see \"./user.vox\".\nsee \"./tally.vox\".\ntwice.\nbump.\nPrint total.\n";
    assert_prints(main, &[("tally.vox", TALLY), ("user.vox", user)], "6\n");
}

#[test]
fn module_passes_on_what_it_sees_and_offers() {
    let facade = "\
Offer bump, total and 'rule off'.
see \"./tally.vox\".

To 'rule off'.
    Print \"==\".
";
    let outer = "Offer bump and total.\nsee \"./facade.vox\".\n";
    let main = "\
see \"./outer.vox\".
see \"./facade.vox\".
bump.
outer's bump.
'rule off'.
Print total.
";
    let files = [
        ("tally.vox", TALLY),
        ("facade.vox", facade),
        ("outer.vox", outer),
    ];
    assert_prints(main, &files, "==\n4\n");
}

#[test]
fn offer_test_and_expect_are_free_as_names() {
    let main = "\
To test of a number called offer.
    Return a number, offer add 1.

To expect with a number called n.
    Print n.

offer is test of 1.
expect with offer.
";
    assert_prints(main, &[], "2\n");
}
