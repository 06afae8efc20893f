//! The map and sorting.

use std::cmp::Reverse;
use std::collections::HashMap;

use vox_generator::Random;

use super::assert_answers;

#[test]
fn a_map_holds_what_a_hash_map_holds_in_the_order_of_insertion() {
    let body = r#"a list called words is entry split by " ".
        a text called verb is words's first.
        a text called name is words's last.
        Increment turn.
        If verb is "list" then, Print table, Return.
        If verb is "put" then, Set table's "{name}" to turn.
        If verb is "number" then, Set table's {name as a number} to turn.
        a number called found is table's "{name}".
        On error set found to -1.
        If verb is "drop" then, Remove key name from table.
        Print "{found} {table's length}"."#;
    let mut random = Random::new(1);
    // For each key: the turn on which it came in, its value, and how it prints.
    let mut table: HashMap<String, (i64, i64, String)> = HashMap::new();
    let mut cases = Vec::new();
    for turn in 1..=12_000 {
        if turn % 500 == 0 {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(_, (arrival, ..))| arrival);
            let entries: Vec<_> = entries
                .iter()
                .map(|(_, (_, value, shown))| format!("{shown}: {value}"))
                .collect();
            cases.push(("list".into(), format!("{{{}}}", entries.join(", "))));
            continue;
        }
        // The map swells and drains by turns. Keys of every length differ only at their ends.
        let drops = if turn / 2000 % 2 == 0 { 1 } else { 12 };
        let mut verb = random.weighted(&[(4, "put"), (2, "get"), (drops, "drop")]);
        let number = random.below(turn as usize / 10 + 3);
        let is_numeral = number.is_multiple_of(3);
        let key = match is_numeral {
            true => ((number as i64 - 300) << (number % 53)).to_string(),
            false => format!("{}{number}", "k".repeat(number % 37)),
        };
        if verb == "put" {
            let mut shown = format!("{key:?}");
            if is_numeral && turn % 2 == 0 {
                (verb, shown) = ("number", key.clone());
            }
            table.entry(key.clone()).or_insert((turn, 0, shown)).1 = turn;
        }
        let found = table.get(&key).map_or(-1, |entry| entry.1);
        if verb == "drop" {
            table.remove(&key);
        }
        cases.push((format!("{verb} {key}"), format!("{found} {}", table.len())));
    }
    assert_answers("a map called table.\na number called turn.", body, &cases);
}

/// Of many lengths: random, with few distinct values, in order, in reverse, and in runs.
fn unsorted() -> Vec<Vec<i64>> {
    let mut random = Random::new(2);
    let mut lists = Vec::new();
    for length in (1..=34).chain([63, 64, 65, 257, 1000]) {
        lists.extend([
            (0..length).map(|_| random.edge_number()).collect(),
            (0..length).map(|_| random.between(-2, 2)).collect(),
            (0..length).collect(),
            (0..length).rev().collect(),
            (0..length).map(|index| index % 11).collect(),
        ]);
    }
    lists
}

/// `body` has the words in `words`, the same as numbers in `amounts`, and 1, 2, 3... in `places`.
fn assert_sorts(body: &str, answer: impl Fn(&[i64]) -> String) {
    let body = format!(
        r#"a list called words is entry split by " ".
        a list called amounts is [].
        a list called places is [].
        For each word in words, append word as a number to amounts, append amounts's length to places.
        {body}"#
    );
    let case = |list: Vec<i64>| {
        (
            list.iter().map(|n| format!("{n} ")).collect(),
            answer(&list),
        )
    };
    assert_answers(
        "",
        &body,
        &unsorted().into_iter().map(case).collect::<Vec<_>>(),
    );
}

#[test]
fn numbers_sort_by_amount_and_texts_by_bytes() {
    assert_sorts(
        r#"Sort amounts. Print "{amounts} {words sorted}"."#,
        |list| {
            let (mut amounts, mut words) = (
                list.to_vec(),
                Vec::from_iter(list.iter().map(i64::to_string)),
            );
            amounts.sort();
            words.sort();
            format!("{amounts:?} {words:?}")
        },
    );
}

#[test]
fn sorting_by_ranks_is_stable_in_both_directions() {
    let body = r#"a list called falling is places sorted.
        Sort places by amounts.
        Sort falling by amounts in descending order.
        Print "{places} {falling}"."#;
    assert_sorts(body, |list| {
        let mut rising = Vec::from_iter(1..=list.len());
        let mut falling = rising.clone();
        rising.sort_by_key(|place| list[place - 1]);
        falling.sort_by_key(|place| Reverse(list[place - 1]));
        format!("{rising:?} {falling:?}")
    });
}
