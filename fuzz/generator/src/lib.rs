//! Random Vox programs, each with the output that the language demands of it.
//!
//! **Problem.** A compiler's own modes can all be wrong in one way, so comparing them is not enough.
//!
//! **Method.** [`generate`] builds a well-typed tree from a seed. [`evaluate`] runs the tree by the
//! rules of `LANGUAGE.md`. Where a run would be too long, or would show something that the language
//! leaves open, the evaluator names the sentence, which is taken out before another try.
//!
//! **Invariant.** A [`Case`] ends, and does nothing but print, report its failures and exit: the tree has no way to say
//! anything else.

mod evaluate;
mod generate;
mod program;
mod random;
mod scope;
mod shrink;
mod source;
mod standard;
mod threaded;

pub use evaluate::{float_of, number_in, number_of, spell_float};
pub use random::Random;

use program::Program;

/// After this many sentences have been taken out, a fresh program is the better bet.
const MOST_REPAIRS: usize = 24;

pub struct Case {
    /// A threaded case has no tree, and so does not shrink.
    program: Option<Program>,
    pub source: String,
    pub expected: Expected,
}

/// What a program must do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub output: Vec<u8>,
    /// The line of each sentence whose failure no handler takes, in ascending order.
    pub reported_lines: Vec<usize>,
    pub status: i32,
}

impl Expected {
    /// Whether the standard error of `main.vox` is those reports and nothing else. They may come in
    /// any order, since a compiler may report a failure as soon as it sees that nothing can take it.
    pub fn matches_reports(&self, standard_error: &str) -> bool {
        let line = |report: &str| {
            let (line, _) = report.strip_prefix("main.vox:")?.split_once(": ")?;
            line.parse().ok()
        };
        let mut lines: Vec<Option<usize>> = standard_error.lines().map(line).collect();
        lines.sort_unstable();
        lines
            .into_iter()
            .eq(self.reported_lines.iter().copied().map(Some))
    }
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

    /// A program that hands values between threads.
    pub fn threaded(seed: u64) -> Self {
        let (source, output) = threaded::program(seed);
        Self {
            program: None,
            source,
            expected: Expected {
                output: output.into_bytes(),
                reported_lines: Vec::new(),
                status: 0,
            },
        }
    }

    fn new(program: Program, outcome: evaluate::Outcome) -> Self {
        let source = source::spell(&program);
        let line = |site: &_| {
            source
                .lines
                .iter()
                .find(|(written, _)| written == site)
                .map(|&(_, line)| line)
        };
        let mut reported_lines: Vec<_> = outcome.reported.iter().filter_map(line).collect();
        reported_lines.sort_unstable();
        Self {
            program: Some(program),
            source: source.text,
            expected: Expected {
                output: outcome.output,
                reported_lines,
                status: outcome.status,
            },
        }
    }

    fn repaired(mut program: Program) -> Option<Self> {
        for _ in 0..MOST_REPAIRS {
            match evaluate::run(&program) {
                Ok(outcome) => {
                    return scope::is_valid(&program).then(|| Self::new(program, outcome));
                }
                Err(culprit) => shrink::neutralise(&mut program, culprit),
            }
        }
        None
    }

    /// The smallest case that can be found of which `still_fails` holds.
    #[must_use]
    pub fn shrunk(mut self, mut still_fails: impl FnMut(&Case) -> bool) -> Self {
        let Some(program) = self.program.clone() else {
            return self;
        };
        shrink::minimise(program, |program| {
            let outcome = scope::is_valid(program).then(|| evaluate::run(program));
            let Some(Ok(outcome)) = outcome else {
                return false;
            };
            let candidate = Case::new(program.clone(), outcome);
            let fails = still_fails(&candidate);
            if fails {
                self = candidate;
            }
            fails
        });
        self
    }
}
