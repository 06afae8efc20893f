//! Which routines can run in a program that calls only some entry points.
//!
//! Much of the runtime lies behind `'the program uses'`. That is false of a routine which is never reached,
//! and of a feature that the kernel lacks, and may be anything otherwise. So the search follows conditions
//! as far as those answers settle them, and repeats until it reaches nothing new.

use crate::abi::{ASSEMBLY, Feature, Intrinsic, OWN_ASSEMBLY, Query};
use crate::check::tree::{
    Expression, ExpressionKind, Function, Statement, StatementKind, VariableId,
};
use crate::check::walk;
use crate::kernels::Kernel;

const ONLY_LINUX: [Feature; 3] = [Feature::C, Feature::Threads, Feature::Libraries];

pub struct Runtime<'a> {
    pub kernel: Kernel,
    /// In the order of the interface, with none for a routine that the kernel lacks.
    pub trees: Vec<Option<&'a Function>>,
}

/// The calls from an entry point to a routine that cannot run.
pub struct Lack(pub Vec<usize>);

/// The value that a condition is certain to have.
type Truth = Option<bool>;

impl Runtime<'_> {
    /// For each routine, whether it is reached.
    pub fn reach(&self, roots: &[usize]) -> Result<Vec<bool>, Lack> {
        let mut used = vec![false; self.trees.len()];
        loop {
            let mut search = Search {
                runtime: self,
                used: &used,
                reached: vec![false; used.len()],
                results: vec![None; used.len()],
                path: Vec::new(),
                lack: None,
            };
            roots.iter().for_each(|&root| _ = search.call(root));
            match search {
                Search {
                    lack: Some(lack), ..
                } => return Err(lack),
                Search { reached, .. } if reached == used => return Ok(reached),
                Search { reached, .. } => used = reached,
            }
        }
    }
}

struct Search<'a> {
    runtime: &'a Runtime<'a>,
    /// What the last search reached.
    used: &'a [bool],
    reached: Vec<bool>,
    /// What each routine returns, once it has been followed to its end.
    results: Vec<Truth>,
    path: Vec<usize>,
    lack: Option<Lack>,
}

/// What is known within one routine.
struct Frame<'a> {
    tree: &'a Function,
    locals: Vec<Truth>,
    returned: Vec<Truth>,
}

impl Search<'_> {
    fn call(&mut self, id: usize) -> Truth {
        if !std::mem::replace(&mut self.reached[id], true) {
            self.path.push(id);
            match self.runtime.trees[id] {
                Some(tree) => self.results[id] = self.follow(tree),
                None => self.note_lack(),
            }
            self.path.pop();
        }
        self.results[id]
    }

    fn note_lack(&mut self) {
        self.lack.get_or_insert_with(|| Lack(self.path.clone()));
    }

    fn follow(&mut self, tree: &Function) -> Truth {
        let mut frame = Frame {
            tree,
            locals: vec![None; tree.locals.len()],
            returned: Vec::new(),
        };
        if self.block(&tree.body, &mut frame) {
            return None;
        }
        let returned = frame.returned.into_iter();
        returned.reduce(|one, other| one.filter(|_| one == other))?
    }

    /// Says whether its end can be reached.
    fn block(&mut self, block: &[Statement], frame: &mut Frame) -> bool {
        block.iter().all(|it| self.statement(it, frame))
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame) -> bool {
        match &statement.kind {
            StatementKind::If {
                branches,
                otherwise,
            } => {
                let mut goes_on = false;
                for branch in branches {
                    match self.truth(&branch.condition, frame) {
                        Some(false) => {}
                        Some(true) => return goes_on | self.block(&branch.body, frame),
                        None => goes_on |= self.block(&branch.body, frame),
                    }
                }
                return goes_on | self.block(otherwise, frame);
            }
            StatementKind::Return(value) => {
                let truth = value.as_ref().and_then(|it| self.truth(it, frame));
                frame.returned.push(truth);
                return false;
            }
            &StatementKind::Declare {
                variable: variable @ VariableId::Local(index),
                ref value,
            } => {
                let truth = self.truth(value, frame);
                frame.locals[index as usize] = truth.filter(|_| is_set_once(variable, frame.tree));
            }
            _ => {
                walk::operands(statement, &mut |it| _ = self.truth(it, frame));
                walk::blocks(statement, &mut |it| _ = self.block(it, frame));
            }
        }
        true
    }

    /// Follows the calls in any expression.
    fn truth(&mut self, expression: &Expression, frame: &Frame) -> Truth {
        use ExpressionKind::*;
        match &expression.kind {
            &Boolean(truth) => return Some(truth),
            &Uses(query) => return (!self.may_use(query)).then_some(false),
            Not(inner) => return self.truth(inner, frame).map(|truth| !truth),
            All(parts) => return self.until(false, parts, frame),
            Any(parts) => return self.until(true, parts, frame),
            _ => walk::children(expression, &mut |child| _ = self.truth(child, frame)),
        }
        let needs_linux = match expression.kind {
            Read(ref place) if let VariableId::Local(index) = place.variable => {
                return frame.locals[index as usize];
            }
            Routine { routine, .. } => return self.call(routine.id),
            RoutineAddress(routine) => {
                self.call(routine.id);
                true
            }
            Intrinsic {
                intrinsic: self::Intrinsic::Assembly(routine),
                ..
            } => !ASSEMBLY[..OWN_ASSEMBLY].contains(routine),
            _ => false,
        };
        if needs_linux && self.runtime.kernel != Kernel::Linux {
            self.note_lack();
        }
        None
    }

    /// Of conditions that are tried until one has this value.
    fn until(&mut self, decisive: bool, parts: &[Expression], frame: &Frame) -> Truth {
        let mut whole = Some(!decisive);
        for part in parts {
            match self.truth(part, frame) {
                Some(truth) if truth == decisive => return Some(decisive),
                Some(_) => {}
                None => whole = None,
            }
        }
        whole
    }

    fn may_use(&self, Query(index): Query) -> bool {
        match Feature::ALL.get(index) {
            // A program that has libraries counts as using every routine.
            _ if self.runtime.kernel == Kernel::Linux => true,
            Some(feature) => !ONLY_LINUX.contains(feature),
            None => self.used[index - Feature::ALL.len()],
        }
    }
}

fn is_set_once(variable: VariableId, tree: &Function) -> bool {
    let mut count = 0;
    walk::statements(&tree.body, &mut |statement| {
        walk::targets(statement, &mut |target| {
            count += u32::from(target == variable)
        });
    });
    count == 1
}
