//! Which failures a handler can still take.
//!
//! A failure goes unhandled once the flag is lowered with no handler having run. Testing for that
//! wherever the flag is lowered would put a test on every element read, so it is settled here, by a
//! liveness analysis of the flag over the whole program's control flow. The flag is *live* where some
//! path reaches a handler without lowering it.
//!
//! A sentence after which the flag is dead reports its failure at once. One after which it is live
//! defers the report, and then the first point that the failure can reach where the flag is dead
//! *settles* it. Treating the flag as live is always safe, since it only delays a report.

use rustc_hash::FxHashMap;

use super::failures::passes_on;
use super::summary::Summary;
use crate::check::fallible;
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Program, Statement, StatementKind, Variable,
};
use crate::check::walk;
use crate::lower::errors::{flag, reports};
use crate::lower::statements::sentences;

/// A place in the typed tree where the flag may be lowered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    /// The start of the sentence that opens with this statement.
    Sentence(*const Statement),
    Condition(*const Expression),
    HandlerEnd(*const Statement),
}

/// What a sentence does about a failure of its own that calls for a report.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Disposition {
    #[default]
    Report,
    Defer,
    /// A handler is certain to take it.
    Ignore,
}

#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// A deferred failure can get here, and no handler can take it afterwards. For a handler: one
    /// that calls for a report can get here.
    pub settles: bool,
    pub disposition: Disposition,
}

/// With no handlers, every plan is the default one.
#[derive(Default)]
pub struct Handlers {
    plans: FxHashMap<Point, Plan>,
}

impl Handlers {
    /// Only the functions that are reached count. The flag passes by any that does not touch it.
    pub fn new(program: &Program, summary: &Summary) -> Self {
        let mut graph = Graph {
            summary,
            nodes: vec![Node::default(); 2 * program.functions.len()],
            points: Vec::new(),
            locals: &[],
            exit: 0,
            loops: Vec::new(),
            stop: None,
        };
        for &function in &summary.reached {
            let first = graph.function(&program.functions[function.0 as usize], exit(function));
            graph.link(entry(function), first);
        }
        let end = graph.node(&[]);
        let start = graph.function(&program.main, end);
        // The flag passes from one entry of `vox repl` to the next.
        graph.nodes[start].arrives = program.entry.is_some();
        graph.nodes[end].is_handler = program.entry.is_some();
        // Across a library's border there may be a handler, and a failure that waits for one.
        let imports = program.imports.iter().map(|import| import.function);
        let exports = program.exports.iter().map(|export| export.function);
        let outward = imports.map(|function| (entry(function), exit(function)));
        for (leaves, arrives) in outward.chain(exports.map(|f| (exit(f), entry(f)))) {
            graph.nodes[leaves].is_handler = true;
            graph.nodes[arrives].arrives = true;
        }
        graph.solve()
    }

    pub fn plan(&self, point: Point) -> Plan {
        self.plans.get(&point).copied().unwrap_or_default()
    }
}

fn entry(function: FunctionId) -> usize {
    2 * function.0 as usize
}

fn exit(function: FunctionId) -> usize {
    entry(function) + 1
}

#[derive(Clone, Default)]
struct Node {
    /// Where the flag goes from here, unlowered.
    successors: Vec<usize>,
    is_handler: bool,
    /// It is a handler that may pass its failure on, and so needs to be told where that arose.
    passes_on: bool,
    /// A failure that calls for a report can arise here.
    raises: bool,
    /// A deferred failure can come in here from another module.
    arrives: bool,
    /// It is a [`Point`], so code can be put there.
    can_settle: bool,
}

struct PointNodes {
    point: Point,
    before: usize,
    /// Where its operands are worked out.
    during: usize,
    is_handled_at_once: bool,
}

/// The flow of the flag. It is built backwards: each method takes the node that follows some code,
/// and gives the node at its start.
struct Graph<'a> {
    summary: &'a Summary,
    /// Each function's entry and exit come first.
    nodes: Vec<Node>,
    points: Vec<PointNodes>,
    /// Of the function in hand.
    locals: &'a [Variable],
    exit: usize,
    /// Where `Continue` and `Break` go in each open loop.
    loops: Vec<(usize, usize)>,
    /// Where a failure goes from inside a `Try`.
    stop: Option<usize>,
}

/// What a sentence or a condition does as it is worked out.
#[derive(Default)]
struct Operations {
    can_fail: bool,
    raises: bool,
    callees: Vec<FunctionId>,
    /// The callees whose failures an `or else` takes.
    attempted: Vec<FunctionId>,
    /// Whether the next sentence is its own handler, so that its failure stops no `Try`.
    has_handler: bool,
}

impl Operations {
    fn add_calls(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::OrElse { attempt, fallback } => {
                let first = self.callees.len();
                self.add_calls(attempt);
                self.attempted.extend(self.callees.drain(first..));
                return self.add_calls(fallback);
            }
            ExpressionKind::Call { function, .. } => self.callees.push(*function),
            _ => {}
        }
        walk::children(expression, &mut |child| self.add_calls(child));
    }
}

impl<'a> Graph<'a> {
    fn node(&mut self, successors: &[usize]) -> usize {
        self.nodes.push(Node {
            successors: successors.to_vec(),
            ..Node::default()
        });
        self.nodes.len() - 1
    }

    fn link(&mut self, from: usize, to: usize) {
        self.nodes[from].successors.push(to);
    }

    fn function(&mut self, function: &'a Function, exit: usize) -> usize {
        (self.locals, self.exit) = (&function.locals, exit);
        self.block(&function.body, exit)
    }

    fn block(&mut self, block: &[Statement], after: usize) -> usize {
        let mut has_handler = false;
        let backwards = sentences(block, self.locals).rev();
        backwards.fold(after, |after, sentence| {
            let has_handler = std::mem::replace(&mut has_handler, flag::is_handler(sentence));
            self.sentence(sentence, has_handler, after)
        })
    }

    fn sentence(&mut self, sentence: &[Statement], has_handler: bool, after: usize) -> usize {
        use StatementKind::*;
        let (first, last) = (&sentence[0], &sentence[sentence.len() - 1]);
        let mut operations = Operations {
            has_handler: has_handler && fallible::is_simple(last),
            ..Operations::default()
        };
        for statement in sentence.iter().filter(|it| !flag::has_conditions(it)) {
            operations.can_fail |= flag::sentence_can_fail(statement, self.summary);
            operations.raises |= reports::statement_is_reported(statement);
            walk::operands(statement, &mut |operand| operations.add_calls(operand));
        }
        let next = match &last.kind {
            If {
                branches,
                otherwise,
            } => {
                let otherwise = self.block(otherwise, after);
                branches.iter().rev().fold(otherwise, |untaken, branch| {
                    let taken = self.block(&branch.body, after);
                    self.condition(&branch.condition, &[taken, untaken])
                })
            }
            While { condition, body } => {
                let head = self.node(&[]);
                let round = self.round(body, head, after);
                let test = self.condition(condition, &[round, after]);
                self.link(head, test);
                head
            }
            Repeat { body, .. } | Range { body, .. } | Each { body, .. } => {
                let head = self.node(&[after]);
                let round = self.round(body, head, after);
                self.link(head, round);
                head
            }
            OnError(handler) => {
                let end = self.point(Point::HandlerEnd(last), Operations::default(), &[]);
                self.block(handler, end);
                let start = self.point(Point::Sentence(first), operations, &[]);
                self.nodes[start].is_handler = true;
                self.nodes[start].passes_on = passes_on(handler);
                return start;
            }
            Try(body) => {
                let end = self.stop.filter(|_| !has_handler).unwrap_or(after);
                let outer = self.stop.replace(end);
                let start = self.block(body, after);
                self.stop = outer;
                start
            }
            Continue => self.loops.last().map_or(after, |open| open.0),
            Break => self.loops.last().map_or(after, |open| open.1),
            Return(_) | Fail(_) | PassOn(_) => self.exit,
            Exit(_) => self.node(&[]),
            _ => after,
        };
        self.point(Point::Sentence(first), operations, &[next])
    }

    fn round(&mut self, body: &[Statement], head: usize, after: usize) -> usize {
        self.loops.push((head, after));
        let start = self.block(body, head);
        self.loops.pop();
        start
    }

    fn condition(&mut self, condition: &Expression, next: &[usize]) -> usize {
        let mut operations = Operations {
            can_fail: flag::condition_can_fail(condition, self.summary),
            raises: reports::expression_is_reported(condition),
            ..Operations::default()
        };
        operations.add_calls(condition);
        self.point(Point::Condition(condition), operations, next)
    }

    fn point(&mut self, point: Point, operations: Operations, next: &[usize]) -> usize {
        let stop = self.stop.filter(|_| !operations.has_handler);
        let next = stop.as_ref().map_or(next, std::slice::from_ref);
        let takes_all = |node: &Node| node.is_handler && node.can_settle && !node.passes_on;
        let is_handled_at_once = operations.callees.is_empty()
            && matches!(*next, [only] if takes_all(&self.nodes[only]));
        let during = self.node(next);
        self.nodes[during].raises = operations.raises;
        for callee in operations.callees {
            if self.summary.function(callee).touches_flag {
                if !self.summary.failures.is_sealed(callee) {
                    self.link(during, entry(callee));
                }
                self.link(exit(callee), during);
            }
        }
        for callee in operations.attempted {
            self.nodes[exit(callee)].is_handler = true;
        }
        let before = self.node(&[]);
        self.nodes[before].can_settle = true;
        if !operations.can_fail && self.stop.is_none() {
            self.link(before, during);
        }
        self.points.push(PointNodes {
            point,
            before,
            during,
            is_handled_at_once,
        });
        before
    }

    fn solve(self) -> Handlers {
        let nodes = &self.nodes;
        let mut predecessors = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for &successor in &node.successors {
                predecessors[successor].push(index);
            }
        }
        let is_live = flood(
            nodes.len(),
            |at| nodes[at].is_handler,
            |at| &predecessors[at],
        );
        let raises = |at: usize| nodes[at].arrives || nodes[at].raises && is_live[at];
        let is_reached = flood(nodes.len(), raises, |at| {
            let is_settled = nodes[at].can_settle && !is_live[at];
            if is_settled {
                &[]
            } else {
                &nodes[at].successors
            }
        });
        let plan = |at: &PointNodes| Plan {
            settles: is_reached[at.before] && (nodes[at.before].is_handler || !is_live[at.before]),
            disposition: match (at.is_handled_at_once, is_live[at.during]) {
                (true, _) => Disposition::Ignore,
                (false, true) => Disposition::Defer,
                (false, false) => Disposition::Report,
            },
        };
        Handlers {
            plans: self.points.iter().map(|at| (at.point, plan(at))).collect(),
        }
    }
}

/// Marks the seeds, and all that `neighbours` leads to from them.
fn flood<'a>(
    count: usize,
    is_seed: impl Fn(usize) -> bool,
    neighbours: impl Fn(usize) -> &'a [usize],
) -> Vec<bool> {
    let mut marked = vec![false; count];
    let mut pending: Vec<usize> = (0..count).filter(|&at| is_seed(at)).collect();
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut marked[at], true) {
            pending.extend(neighbours(at));
        }
    }
    marked
}
