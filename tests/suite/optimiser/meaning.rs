//! Random modules write the same optimised as not.

use vox::ir::Module;
use vox::opt;

use super::OPTIONS;
use crate::ir::generator::{self, EDGES};
use crate::ir::{interpreter, seeds};

const STEPS: u64 = 10_000;

/// What is written with each of a few inputs, and whether the run ended.
fn behaviour(module: &Module, seed: u64, steps: u64) -> [(Vec<u8>, bool); 4] {
    let inputs = [0, 3, 6, EDGES[seed as usize % EDGES.len()]];
    inputs.map(|input| interpreter::run(module, input, steps))
}

/// Where the original ran out of steps, the module must write all that it did in a few times as many.
fn agrees(expected: &[(Vec<u8>, bool)], module: &Module, seed: u64) -> bool {
    let mut runs = expected.iter().zip(behaviour(module, seed, 4 * STEPS));
    runs.all(|((expected, ends), (found, also_ends))| match ends {
        true => also_ends && found == *expected,
        false => found.starts_with(expected),
    })
}

fn check(seed: u64) {
    let original = generator::module(seed, false);
    let expected = behaviour(&original, seed, STEPS);
    assert!(expected.iter().all(|(written, _)| !written.is_empty()));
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

#[test]
fn random_modules_behave_the_same_optimised() {
    seeds(200).for_each(check);
}
