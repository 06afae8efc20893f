//! The call graph: what is reached, what recurses, and an order with callees first.
//!
//! It is over any dense IDs, so the typed tree's functions can use it as well as the IR's. Cycles
//! are found by Tarjan's search for strongly connected components, on a stack of its own.

use std::ops::Range;

use super::{Id, Table};

#[derive(Clone, Debug)]
pub struct CallGraph<I> {
    nodes: Table<I, Node>,
    callees: Vec<I>,
    order: Vec<I>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// Its part of `callees`.
    callees: Range<u32>,
    /// When the search first came to it, counted from 1. It is 0 if the search never did.
    number: u32,
    /// The number of the first member of its component, or 0 while that is unfinished.
    component: u32,
    is_recursive: bool,
}

/// A function whose callees are being searched.
struct Frame<I> {
    id: I,
    unvisited: Range<u32>,
    /// The least number of a function that it reaches in an unfinished component.
    lowest: u32,
    /// Its place among the functions of unfinished components.
    place: usize,
}

impl<I: Id> CallGraph<I> {
    /// Searches from the roots among `count` functions. `add_callees` is asked once about each
    /// function that is reached, and pushes those that it calls.
    pub fn new(
        count: usize,
        roots: impl IntoIterator<Item = I>,
        mut add_callees: impl FnMut(I, &mut Vec<I>),
    ) -> Self {
        let mut graph = CallGraph {
            nodes: Table::filled(count, Node::default()),
            callees: Vec::new(),
            order: Vec::with_capacity(count),
        };
        let (mut frames, mut unfinished) = (Vec::<Frame<I>>::new(), Vec::new());
        let mut roots = roots.into_iter();
        loop {
            let next = match frames.last_mut() {
                Some(frame) => frame.unvisited.next().map(|at| graph.callees[at as usize]),
                None => roots.next(),
            };
            match next {
                Some(id) if !graph.is_reached(id) => {
                    let start = graph.callees.len() as u32;
                    add_callees(id, &mut graph.callees);
                    let node = &mut graph.nodes[id];
                    node.callees = start..graph.callees.len() as u32;
                    node.number = (graph.order.len() + unfinished.len()) as u32 + 1;
                    frames.push(Frame {
                        id,
                        unvisited: node.callees.clone(),
                        lowest: node.number,
                        place: unfinished.len(),
                    });
                    unfinished.push(id);
                }
                Some(id) => {
                    if let (Some(frame), 0) = (frames.last_mut(), graph.nodes[id].component) {
                        frame.lowest = frame.lowest.min(graph.nodes[id].number);
                        graph.nodes[id].is_recursive = true;
                    }
                }
                None => match (frames.pop(), frames.last_mut()) {
                    (Some(frame), Some(caller)) if frame.lowest < graph.nodes[frame.id].number => {
                        caller.lowest = caller.lowest.min(frame.lowest);
                        graph.nodes[frame.id].is_recursive = true;
                    }
                    (Some(frame), _) => {
                        for member in unfinished.drain(frame.place..).rev() {
                            graph.nodes[member].component = frame.lowest;
                            graph.order.push(member);
                        }
                    }
                    (None, _) => return graph,
                },
            }
        }
    }

    /// Every reached function, callees first, and those that call each other side by side.
    pub fn order(&self) -> &[I] {
        &self.order
    }

    /// [`CallGraph::order`] in strongly connected components: each is a set of functions that all
    /// lead to each other, or one function that is on no cycle.
    pub fn components(&self) -> impl DoubleEndedIterator<Item = &[I]> {
        let component = |id: I| self.nodes[id].component;
        self.order
            .chunk_by(move |&one, &other| component(one) == component(other))
    }

    /// As they were given, so one may come more than once.
    pub fn callees(&self, id: I) -> &[I] {
        let Range { start, end } = self.nodes[id].callees;
        &self.callees[start as usize..end as usize]
    }

    pub fn is_reached(&self, id: I) -> bool {
        self.nodes[id].number != 0
    }

    /// Whether it is on a cycle of calls.
    pub fn is_recursive(&self, id: I) -> bool {
        self.nodes[id].is_recursive
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(roots: &[usize], calls: &[&[usize]]) -> CallGraph<usize> {
        let roots = roots.iter().copied();
        CallGraph::new(calls.len(), roots, |id, found| found.extend(calls[id]))
    }

    #[test]
    fn components_come_callees_first_and_leave_out_the_unreached() {
        let graph = graph(&[0], &[&[1, 4], &[2], &[3, 1], &[], &[4, 3], &[0]]);
        let components: Vec<_> = graph.components().collect();
        assert_eq!(components, [&[3][..], &[2, 1], &[4], &[0]]);
        assert!(!graph.is_reached(5));
    }

    #[test]
    fn a_function_between_two_cycles_is_not_recursive() {
        let graph = graph(&[0, 2], &[&[0, 1], &[2], &[3], &[4], &[2]]);
        let recursive = [0, 1, 2, 3, 4].map(|id| graph.is_recursive(id));
        assert_eq!(recursive, [true, false, true, true, true]);
    }
}
