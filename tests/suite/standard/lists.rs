//! Sorting and rearranging lists, and collections of collections and of things.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::{Dice, assert_answers};
use crate::harness::run;

/// Sorting the positions by the keys shows the order of ties.
fn assert_sorts<Key: Clone + Ord>(mut key: impl FnMut(&mut Dice) -> Key, shown: fn(&Key) -> Value) {
    let mut dice = Dice::new();
    let case = |length: usize| {
        let keys: Vec<Key> = (0..length).map(|_| key(&mut dice)).collect();
        let (mut up, mut down): (Vec<_>, Vec<_>) = (0..length).map(|at| (at, at)).unzip();
        up.sort_by_key(|&at| &keys[at]);
        down.sort_by_key(|&at| Reverse(&keys[at]));
        let sorted: Value = up.iter().map(|&at| shown(&keys[at])).collect();
        let given: Value = keys.iter().map(shown).collect();
        (given.to_string(), json!([sorted, up, down]).to_string())
    };
    assert_answers(
        "a list called rising is [].\nAppend each place from 0 to {case's length subtract 1} to rising.\n\
         a list called falling is elements 1 onward of rising.\n\
         Sort rising by case.\nSort falling by case in descending order.\nSort case.\n\
         Print [case, rising, falling] formatted as JSON.",
        (0..40).chain([127, 128, 129, 1000, 3001]).map(case),
    );
}

#[test]
fn numbers_sort_stably() {
    assert_sorts(
        |dice| dice.bits() as i64 >> [0, 60][dice.below(2)],
        |key| json!(key),
    );
}

#[test]
fn floats_sort_stably() {
    assert_sorts(
        |dice| dice.below(99) as i32 - 50,
        |&key| json!(f64::from(key) / 4.0),
    );
}

#[test]
fn texts_sort_stably_by_their_bytes() {
    let key = |dice: &mut Dice| {
        "a".repeat([0, 5, 7, 14, 14, 14, 14, 30][dice.below(8)]) + &dice.word("a\0é", 4)
    };
    assert_sorts(key, |key| json!(key));
}

#[test]
fn lists_sort_stably_element_by_element() {
    let key = |dice: &mut Dice| dice.word("abc", 3).into_bytes();
    assert_sorts(key, |key| json!(key));
}

#[test]
fn a_mixed_list_sorts_by_kind_and_then_by_amount() {
    let key = |dice: &mut Dice| (dice.below(5), dice.below(9));
    assert_sorts(key, |&(kind, amount)| match kind {
        0 => json!(amount as i64 - 9),
        1 => json!(amount as f64 + 0.5),
        2 => json!(amount + 10),
        3 => json!(amount.to_string()),
        _ => json!([amount]),
    });
}

#[test]
fn the_order_is_exact_at_the_edges_of_numbers_and_floats() {
    let source = "a float called none is 0.0.\n\
        Print [none divide none, 1.0 divide none, 0.5, -1.0 divide none] sorted.\n\
        Print [9007199254740993, 9007199254740992.0, 9223372036854775808.0, 9223372036854775807, true, 0] sorted.\n\
        Print [0.0, none multiply -1.0, 0.0] sorted formatted as JSON.";
    assert_eq!(
        run(source),
        "[-inf, 0.5, inf, nan]\n\
         [0, 1, 9007199254740992.0, 9007199254740993, 9223372036854775807, 9223372036854775808.0]\n\
         [0.0,-0.0,0.0]\n"
    );
}

/// Each text is a prefix of the next, so every seven bytes split off only a few of them.
#[test]
fn texts_with_long_common_prefixes_sort_in_little_stack_and_time() {
    let source = r#"a buffer called run.
        a list called texts is [].
        Repeat 5000 times, append "aaaaaaa" to run, append run to texts.
        Repeat 10000000 times, extend run with byte 'a'.
        Append each ending from ["c", "b"] to texts.
        Append "{run}2" to texts. Append "{run}1" to texts.
        Reverse texts. Sort texts.
        For each item in the last 5 elements of texts, print "{item's length}{the last 1 bytes of item}"."#;
    assert_eq!(run(source), "35000a\n100350011\n100350012\n1b\n1c\n");
}

#[test]
fn sorting_by_a_list_of_another_length_fails_and_changes_nothing() {
    let source = "a list called l is [2, 1].\nSort l by [1].\nOn error print l.";
    assert_eq!(run(source), "[2, 1]\n");
}

#[test]
fn inserting_slicing_and_searching_agree_with_rust() {
    let mut dice = Dice::new();
    let kinds = [
        json!(1),
        json!(2),
        json!("1"),
        json!(null),
        json!([1]),
        json!({"a": 2.5}),
    ];
    let case = |round: usize| {
        let length = dice.below(7);
        let place = dice.below(9);
        let mut pick = || kinds[dice.below(1 + round % kinds.len())].clone();
        let (mut items, item): (Vec<_>, _) = ((0..length).map(|_| pick()).collect(), pick());
        let given = json!([items, item, place]).to_string();
        let first = items
            .iter()
            .position(|it| *it == item)
            .map_or(0, |at| at + 1);
        let last = items
            .iter()
            .rposition(|it| *it == item)
            .map_or(0, |at| at + 1);
        let fits = (1..=length + 1).contains(&place);
        if fits {
            items.insert(place - 1, item);
        }
        let (head, tail) = items.split_at(place.min(items.len()));
        let reversed: Vec<_> = items.iter().rev().collect();
        (
            given,
            json!([first, last, first != 0, fits, head, tail, reversed]).to_string(),
        )
    };
    assert_answers(
        "a list called items is case's first.\na value called item is element 2 of case.\n\
         a number called place is case's last.\na boolean called fits is true.\n\
         a list called found is [the position of item in items, the last position of item in items, items contains item].\n\
         Insert item into items at place.\nOn error set fits to false.\n\
         Append each part from [fits, the first place elements of items, elements place add 1 onward of items, items reversed] to found.\n\
         Print found formatted as JSON.",
        (0..600).map(case),
    );
}

#[test]
fn inserting_another_type_makes_a_uniform_list_mixed() {
    let source = r#"a list called l is [1, 2].
        Insert "x" into l at 1. Insert 0.5 into l at 4.
        For each item in l, print item.
        a list called words is "b a" split into words sorted.
        Insert 7 into words at 2.
        Print each item from words reversed."#;
    assert_eq!(run(source), "x\n1\n2\n0.5\nb\n7\na\n");
}

#[test]
fn what_is_inserted_sliced_or_picked_is_a_copy() {
    let source = "a list called inner is [1].\na list called outer is [[5]].\n\
        Insert inner into outer at 1.\nAppend 2 to inner.\n\
        a list called part is the first 1 elements of outer.\nAppend 3 to element 1 of part.\n\
        a list called picked is the least of outer.\nAppend 4 to picked.\n\
        Insert outer into outer at 3.\nPrint [outer, part, picked].";
    assert_eq!(run(source), "[[[1], [5], [[1], [5]]], [[1, 3]], [1, 4]]\n");
}

#[test]
fn a_nested_list_is_changed_where_it_lies() {
    let source = r#"a map called config is {"net": {"ports": [3, 1], "old": 1}}.
        a map called before is config's "net".
        a text called key is "ports".
        Insert 2 into config's "net"'s key at 1.
        Sort config's "net"'s key in descending order.
        Remove key "old" from config's "net".
        Remove key "old" from config's "net".
        On error print the error's reason.
        Print config. Print before."#;
    assert_eq!(
        run(source),
        "no such key\n{\"net\": {\"ports\": [3, 2, 1]}}\n{\"ports\": [3, 1], \"old\": 1}\n"
    );
}

#[test]
fn collections_are_equal_by_their_contents() {
    let source = r#"Print [1, ["a", {"k": 2.5}]] is [1, ["a", {"k": 2.5}]].
        Print {"a": 1, "b": [2]} is {"b": [2], "a": 1}.
        Print [1, 2] is [2, 1].
        Print {"a": 1} is {"a": 1, "b": nothing}.
        Print [1.0, 2.5] contains 1."#;
    assert_eq!(run(source), "1\n1\n0\n0\n1\n");
}

#[test]
fn a_value_is_searched_as_what_it_holds() {
    let source = r#"For each held in ["ab", ["b"], {"b": 1}, 7],
        a value called subject is held,
        Print subject contains "b",
        On error print the error's reason."#;
    assert_eq!(run(source), "1\n1\n1\n0\nwrong type\n");
}

#[test]
fn the_extremes_of_a_list_are_its_elements() {
    let source = r#"Print the least of [3, -1, 2] add 1. Print the greatest of ["a", "c", "b"].
        a list called none is [].
        Print the least of none.
        On error print the error's reason."#;
    assert_eq!(run(source), "0\nc\n0\nno such position\n");
}

const PETS: &str = "A thing called pet has\n    a text called name,\n    a number called age.\n\n\
    To 'new pet' with a text called name and a number called age.\n    a pet called made.\n\
    Set made's name to name.\nSet made's age to age.\nReturn a pet, made.\n\n\
    a list called pets is [].\nAppend 'new pet' of \"rex\" and 9 to pets.\n\
    Append 'new pet' of \"tom\" and 2 to pets.\nAppend 'new pet' of \"rex\" and 4 to pets.\n";

#[test]
fn things_sort_field_by_field_or_by_a_list() {
    let source = "For each one in pets sorted, print one's age.\n\
        a list called ages is [].\nFor each one in pets, append one's age to ages.\n\
        Sort pets by ages.\nPrint pets's first.";
    assert_eq!(
        run(&format!("{PETS}{source}")),
        "4\n9\n2\n{name: \"tom\", age: 2}\n"
    );
}

#[test]
fn things_are_inserted_and_found() {
    let source = "a pet called stray is 'new pet' of \"tom\" and 2.\nPrint the position of stray in pets.\n\
        Set stray's age to 3.\nPrint pets contains stray.\nInsert stray into pets at 1.\n\
        Set stray's age to 5.\nPrint pets's first's age.";
    assert_eq!(run(&format!("{PETS}{source}")), "2\n0\n3\n");
}

#[test]
fn a_map_holds_copies_of_things() {
    let source = "a map called homes is {}.\nFor each one in pets, set homes's \"{one's name}\" to one.\n\
        Set homes's \"tom\"'s age to 3.\nRemove key \"rex\" from homes.\n\
        Print homes formatted as JSON.\nPrint element 2 of pets.";
    assert_eq!(
        run(&format!("{PETS}{source}")),
        "{\"tom\":{\"name\":\"tom\",\"age\":3}}\n{name: \"tom\", age: 2}\n"
    );
}

#[test]
fn removing_a_slice_leaves_the_other_elements() {
    let items = [json!("a"), json!(1), json!([2.5]), json!({"k": "v"})];
    let bounds = [i64::MIN, 0, 1, 2, 4, 5, i64::MAX];
    let case = |(first, last): (i64, i64)| {
        let kept = |keeps: &dyn Fn(i64) -> bool| -> Value {
            let numbered = (1..).zip(&items).filter(|&(at, _)| keeps(at));
            numbered.map(|(_, item)| item.clone()).collect()
        };
        let expected = json!([
            kept(&|at| at < first || at > last),
            kept(&|at| at > last),
            kept(&|at| 4 - at >= last)
        ]);
        (
            json!([first, last, items]).to_string(),
            expected.to_string(),
        )
    };
    assert_answers(
        "a number called low is case's first.\na number called high is element 2 of case.\n\
         a list called copies is [case's last, case's last, case's last].\n\
         Remove elements low to high of element 1 of copies.\n\
         Remove the first high elements of element 2 of copies.\n\
         Remove the last high elements of element 3 of copies.\n\
         Print copies formatted as JSON.",
        bounds
            .iter()
            .flat_map(|&first| bounds.map(|last| (first, last)))
            .map(case),
    );
}

#[test]
fn the_ends_of_a_list_are_removed_and_a_cleared_collection_fills_again() {
    let source = r#"a list called words is "a b c d" split into words.
        a list called alias is words.
        a map called index is {"words": words}.
        a list called kept is [index].
        Remove the first element of words.
        Remove the last element of words.
        Print alias.
        Clear words.
        Clear index.
        Remove the last element of words.
        On error print the error's reason.
        Append 1 to words.
        Set index's "n" to 2.
        Print "{alias} {index} {kept}"."#;
    assert_eq!(
        run(source),
        "[\"b\", \"c\"]\nno such position\n[1] {\"n\": 2} [{\"words\": [\"a\", \"b\", \"c\", \"d\"]}]\n"
    );
}

#[test]
fn lists_of_one_type_are_searched_as_any_other() {
    let mut dice = Dice::new();
    let case = |_| {
        let amounts = [i64::MIN, -1, 0, 1, i64::MAX];
        let [wanted, earliest] = [amounts[dice.below(5)], dice.below(6) as i64];
        let items: Vec<_> = (0..=dice.below(4))
            .map(|_| amounts[dice.below(5)])
            .collect();
        let found = (1..)
            .zip(&items)
            .find(|&(at, &item)| at >= earliest && item == wanted);
        let position = found.map_or(0, |found| found.0);
        let expected = json!([position, position, items.iter().min(), items.iter().max()]);
        (
            json!([wanted, earliest, items]).to_string(),
            expected.to_string(),
        )
    };
    assert_answers(
        r#"a list called items is case's last.
        a list called texts is items joined with " " split into words.
        Set found to the position of {case's first} in items from element 2 of case.
        Set spelled to the position of "{case's first}" in texts from element 2 of case.
        Print [found, spelled, the least of items, the greatest of items] formatted as JSON."#,
        (0..300).map(case),
    );
}
