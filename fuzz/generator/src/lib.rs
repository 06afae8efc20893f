//! Random Vox programs, each with the output that the language demands of it.
//!
//! **Problem.** A compiler's own modes can all be wrong in one way, so comparing them is not enough.
//!
//! **Method.** [`generate`] builds a well-typed tree from a seed. [`evaluate`] runs the tree by the
//! rules of `LANGUAGE.md`. Where a run would be too long, or would show something that the language
//! leaves open, the evaluator names the sentence, which is taken out before another try.
//!
//! **Invariant.** A [`Case`] ends, and does nothing but print and exit: the tree has no way to say
//! anything else.

mod evaluate;
mod generate;
mod program;
mod random;
mod scope;
mod shrink;
mod source;

pub use evaluate::{Expected, float_of, number_in, number_of, spell_float};
pub use random::Random;

use program::Program;

/// After this many sentences have been taken out, a fresh program is the better bet.
const MOST_REPAIRS: usize = 24;

pub struct Case {
    program: Program,
    pub expected: Expected,
}

impl Case {
    pub fn from_seed(seed: u64) -> Self {
        let mut random = Random::new(seed);
        loop {
            if let Some(case) = Self::repaired(generate::program(&mut random)) {
                return case;
            }
        }
    }

    fn repaired(mut program: Program) -> Option<Self> {
        for _ in 0..MOST_REPAIRS {
            match evaluate::run(&program) {
                Ok(expected) => {
                    return scope::is_valid(&program).then_some(Self { program, expected });
                }
                Err(culprit) => shrink::neutralise(&mut program, culprit),
            }
        }
        None
    }

    pub fn source(&self) -> String {
        source::spell(&self.program)
    }

    /// The smallest case that can be found of which `still_fails` holds.
    #[must_use]
    pub fn shrunk(self, mut still_fails: impl FnMut(&Case) -> bool) -> Self {
        let mut expected = self.expected;
        let program = shrink::minimise(self.program, |program| {
            let outcome = scope::is_valid(program).then(|| evaluate::run(program));
            let Some(Ok(outcome)) = outcome else {
                return false;
            };
            let candidate = Case {
                program: program.clone(),
                expected: outcome,
            };
            let fails = still_fails(&candidate);
            if fails {
                expected = candidate.expected;
            }
            fails
        });
        Self { program, expected }
    }
}
