//! Generated programs do what the generator's own evaluator says, in every mode.
//!
//! `docs/testing.md` says how to try more seeds, and how to shrink one that fails.

use std::ops::Range;

use vox::abi::Machine;
use vox_generator::Case;

use crate::harness::{Folder, modes_for};

pub fn try_seeds(seeds: Range<u64>, machine: Machine) {
    try_cases(seeds, Case::from_seed, machine);
}

pub fn try_threaded_seeds(seeds: Range<u64>, machine: Machine) {
    try_cases(seeds, Case::threaded, machine);
}

fn try_cases(seeds: Range<u64>, make: fn(u64) -> Case, machine: Machine) {
    for seed in seeds {
        let case = make(seed);
        let (source, expected) = (&case.source, &case.expected);
        for flags in modes_for(machine) {
            let folder = Folder::new();
            drop(folder.build_for(machine, source, flags));
            let ran = folder.run_on(machine, &[], &[]);
            assert!(
                ran.status.code() == Some(expected.status)
                    && ran.stdout == expected.output
                    && expected.matches_reports(&ran.stderr),
                "seed {seed} with {flags:?}\n{source}\n{ran:?}\n--- expected status {}, reports of lines {:?} and\n{}",
                expected.status,
                expected.reported_lines,
                String::from_utf8_lossy(&expected.output),
            );
        }
    }
}

// Two tests, so that they run side by side.
#[test]
fn first_hundred_seeds_run_as_evaluated() {
    try_seeds(0..100, Machine::HOST);
}

#[test]
fn second_hundred_seeds_run_as_evaluated() {
    try_seeds(100..200, Machine::HOST);
}

#[test]
fn threaded_programs_run_as_evaluated() {
    try_threaded_seeds(crate::ir::seeds(16), Machine::HOST);
}

#[test]
fn a_seed_always_gives_the_same_program() {
    assert_eq!(Case::from_seed(7).source, Case::from_seed(7).source);
    assert_ne!(Case::from_seed(7).source, Case::from_seed(8).source);
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let divides = |case: &Case| case.source.contains(" divide ");
    let is_long = |case: &Case| case.source.lines().count() > 30;
    let mut cases = (0..).map(Case::from_seed);
    let small = cases
        .find(|case| divides(case) && is_long(case))
        .unwrap()
        .shrunk(divides);
    assert!(
        divides(&small) && small.source.len() < 400,
        "{}",
        small.source
    );
}
