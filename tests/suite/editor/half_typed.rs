//! No text and no position upsets the server.

use std::fs;
use std::thread;

use vox::compile::STACK_BYTES;

use super::client::{Editor, Files};
use super::interrogation::interrogate;
use crate::harness::{project, sources_in};

/// Marks that leave something open, or that editors and the compiler count differently.
const INTRUDERS: [&str; 14] = [
    "\"", "'", "'s ", "{", "}", "(", "\\", ".", ",", "\n\n", "\r\n", "\r", "𝄞", " of ",
];

/// The opening paragraphs of each example, and programs that use every kind of clause and definition.
fn programs() -> Vec<String> {
    let paths = ["examples", "fuzz/seeds/source"].map(|it| sources_in(&project(it)));
    let opening = |path| {
        fs::read_to_string(path)
            .unwrap()
            .split_inclusive('\n')
            .take(40)
            .collect()
    };
    let own = [super::names::SHAPES, super::showing::CLAUSES].map(String::from);
    paths.concat().into_iter().map(opening).chain(own).collect()
}

/// About so many places in a text, which differ with the `seed`.
fn places(text: &str, count: usize, seed: usize) -> impl Iterator<Item = usize> {
    let step = text.len() / count + 1;
    (seed % step..text.len())
        .step_by(step)
        .filter(|&it| text.is_char_boundary(it))
}

#[test]
fn every_request_is_answered_as_a_program_is_typed() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    for (seed, program) in programs().iter().enumerate() {
        for end in places(program, 8, 31 * seed) {
            interrogate(&mut editor, &program[..end], &[end]);
        }
    }
}

#[test]
fn every_request_is_answered_in_a_damaged_program() {
    let files = Files::new(&[]);
    let (mut editor, mut intruders) = (Editor::new(&files), INTRUDERS.iter().cycle());
    for (seed, program) in programs().iter().enumerate() {
        for at in places(program, 8, 17 * seed) {
            let intruder = intruders.next().unwrap();
            let rest = program[at..].split_once([' ', '\n']).map_or("", |it| it.1);
            let damaged = format!("{}{intruder}{rest}", &program[..at]);
            interrogate(&mut editor, &damaged, &[at + intruder.len()]);
        }
    }
}

#[test]
fn every_request_is_answered_at_every_place_of_odd_texts() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    #[rustfmt::skip]
    let texts = [
        "", "\n", "'s", "'s 's x", "\"{", "\"{x:{", "\"{\\\"{é", "(é", "#!é", "\u{FEFF}x's \r", "a\0b\0", "\x7FELF", "To",
        "see", "see \"\".", "}'s ", "Set é to 1. é's ", "Set x to 1.\nx's's x's", "To f.To g.\n\nf", "“é” + ‘é’ // (",
    ];
    for text in texts {
        interrogate(&mut editor, text, &Vec::from_iter(0..=text.len()));
    }
}

#[test]
fn nesting_at_and_past_the_limit_is_answered() {
    let work = || {
        let files = Files::new(&[]);
        let mut editor = Editor::new(&files);
        for depth in [800, 3000] {
            let [open, close] = ["f of {", "}"].map(|it| it.repeat(depth));
            let calls = format!(
                "To f of a number called n.\n    Return a number, n.\nPrint {open}1{close}."
            );
            let holes = format!("Set x to 1. Print \"{}\".", "{x:".repeat(depth));
            for text in [calls, holes, "If true then, ".repeat(depth)] {
                interrogate(&mut editor, &text, &[text.len() / 2]);
            }
        }
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(work).unwrap().join().unwrap();
}
