//! Random modules make the same system calls optimised as not.

use vox::ir::Module;
use vox::opt;

use super::OPTIONS;
use super::interpreter::{Interpreter, Stop};
use super::random::{self, EDGES};

const STEPS: u64 = 5000;

/// The system calls made with each of a few inputs, and whether the run ended.
fn behaviour(module: &Module, seed: u64, steps: u64) -> Vec<(Vec<Vec<i64>>, bool)> {
    let run = |input: i64| {
        let mut interpreter = Interpreter::new(module, steps);
        let outcome = interpreter.call(module.entry.unwrap(), vec![input]);
        (interpreter.trace, outcome == Err(Stop::Exited))
    };
    [0, 3, 6, EDGES[seed as usize % EDGES.len()]]
        .map(run)
        .into()
}

fn agrees(expected: &[(Vec<Vec<i64>>, bool)], module: &Module, seed: u64) -> bool {
    let found = behaviour(module, seed, 2 * STEPS);
    expected
        .iter()
        .zip(found)
        .all(|((expected, ends), (found, also_ends))| match ends {
            true => also_ends && found == *expected,
            false => found
                .iter()
                .zip(expected)
                .all(|(found, expected)| found == expected),
        })
}

pub(super) fn check(seed: u64) {
    let original = random::module(seed);
    let expected = behaviour(&original, seed, STEPS);
    let mut module = original.clone();
    if let Err(fault) = opt::optimise(&mut module, OPTIONS) {
        panic!("seed {seed}: {fault}");
    }
    if agrees(&expected, &module, seed) {
        return;
    }
    let mut before = original.to_string();
    let mut blame = |pass, module: &Module, _| {
        assert!(
            agrees(&expected, module, seed),
            "seed {seed}: {pass} turned\n{before}\ninto\n{module}"
        );
        before = module.to_string();
    };
    opt::optimise_watched(&mut original.clone(), OPTIONS, &mut blame).unwrap();
    panic!("seed {seed}: the optimiser is not deterministic");
}

/// `SEEDS=100000 cargo test random_modules` searches further.
#[test]
fn random_modules_behave_the_same_optimised() {
    let seeds = std::env::var("SEEDS").map_or(300, |count| count.parse().unwrap());
    (0..seeds).for_each(check);
}
