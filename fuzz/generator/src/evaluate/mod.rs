//! Runs a program by the rules of the language, in the plainest way: every value has a tag, and
//! every copy is made at once.
//!
//! A few things depend on what a compiler can prove, such as whether a missing element prints as
//! `0` or as `""`. A run that would show one stops, as does one that grows too long or too large.

mod arithmetic;
mod attempts;
mod casts;
mod changes;
mod control;
mod edits;
mod expressions;
mod flag;
mod json;
mod loans;
mod order;
mod queries;
mod render;
mod value;
mod walks;

pub use casts::{float_of, number_in, number_of};
pub use render::spell_float;

use crate::program::{Program, Sentence, Serial, Site};
use attempts::Attempts;
use casts::BadCast;
use flag::{Answer, Failure};
use value::Value;

const MOST_STEPS: usize = 40_000;
const MOST_OUTPUT: usize = 16 << 10;

pub struct Outcome {
    pub output: Vec<u8>,
    pub reported: Vec<Site>,
    pub status: i32,
}

/// Why work ended before the end of its block.
enum Stop {
    Break,
    Continue,
    Return(Option<Value>),
    Exit(i32),
    /// A failure cuts the sentence short.
    Halt,
    /// A failure leaves the innermost `Try`, or else the function.
    Fail,
    /// The sentence now running has no one right outcome, or makes something too large.
    Open,
    /// `Open`, once its sentence is known.
    Blame(Serial),
    /// The run as a whole is too long.
    Exhausted,
}

type Run<T> = Result<T, Stop>;

struct Machine<'a> {
    program: &'a Program,
    /// Each by the variable's index. One that was never set holds its type's default.
    globals: Vec<Option<Value>>,
    locals: Vec<Option<Value>>,
    calls: usize,
    is_flag_raised: Answer,
    sentence_can_fail: Answer,
    site: Site,
    /// The failures that a handler may yet take. The first `held` wait for a call to return.
    unhandled: Vec<Failure>,
    held: usize,
    reported: Vec<Site>,
    /// The casts that have failed since a store began to work out its value.
    bad_casts: Vec<BadCast>,
    attempts: Attempts,
    steps: usize,
    output: Vec<u8>,
}

/// What the program must do, or else a sentence that stands in the way of saying so.
pub fn run(program: &Program) -> Result<Outcome, Serial> {
    let mut machine = Machine {
        program,
        globals: vec![None; program.variables.len()],
        locals: Vec::new(),
        calls: 0,
        is_flag_raised: Answer::No,
        sentence_can_fail: Answer::No,
        site: Site {
            serial: Serial(0),
            branch: 0,
        },
        unhandled: Vec::new(),
        held: 0,
        reported: Vec::new(),
        bad_casts: Vec::new(),
        attempts: Attempts::default(),
        steps: 0,
        output: Vec::new(),
    };
    let mut status = 0;
    for sentence in &program.main {
        match machine.block(std::slice::from_ref(sentence)) {
            Ok(()) => {}
            Err(Stop::Exit(code)) => {
                status = code;
                break;
            }
            Err(Stop::Fail) => {
                status = 1;
                break;
            }
            Err(Stop::Blame(culprit)) => return Err(culprit),
            Err(_) => return Err(sentence.serial),
        }
    }
    machine.held = 0;
    machine.report_unhandled();
    if status == 0 && !machine.reported.is_empty() {
        status = 1;
    }
    Ok(Outcome {
        output: machine.output,
        reported: machine.reported,
        status,
    })
}

impl Machine<'_> {
    fn block(&mut self, block: &[Sentence]) -> Run<()> {
        block.iter().enumerate().try_for_each(|(index, sentence)| {
            let outcome = self.sentence(sentence);
            match self.end_sentence(sentence, block.get(index + 1), outcome) {
                Err(Stop::Open) => Err(Stop::Blame(sentence.serial)),
                other => other,
            }
        })
    }

    fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps += steps;
        if self.steps > MOST_STEPS || self.output.len() > MOST_OUTPUT {
            return Err(Stop::Exhausted);
        }
        Ok(())
    }

    fn variable(&mut self, variable: usize) -> Run<&mut Value> {
        let program = self.program;
        if self.slot(variable).is_none() {
            *self.slot(variable) = Some(self.default(&program.variables[variable].ty)?);
        }
        self.slot(variable).as_mut().ok_or(Stop::Open)
    }

    fn slot(&mut self, variable: usize) -> &mut Option<Value> {
        match self.program.variables[variable].is_global {
            true => &mut self.globals[variable],
            false => &mut self.locals[variable],
        }
    }
}
