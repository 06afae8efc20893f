//! The call graph: what is reached, who calls whom, and an order with callees first.

use crate::ir::{Block, Function, FunctionId, Module, Op, Symbol, Table, Value};

use super::Shape;

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub callee: FunctionId,
    pub block: Block,
    pub call: Value,
}

#[derive(Clone, Default)]
pub struct Node {
    pub sites: Vec<Site>,
    /// It may be entered from outside, so it keeps its signature and its body.
    pub is_exposed: bool,
    /// It is on a cycle of calls.
    pub is_recursive: bool,
}

pub struct Calls {
    pub nodes: Table<FunctionId, Node>,
    /// Every reached function, callees first, and those that call each other side by side.
    pub order: Vec<FunctionId>,
    /// For each function, the first member of its cycle that was reached, or else itself.
    leaders: Table<FunctionId, Option<FunctionId>>,
}

impl Site {
    pub fn all(function: &Function, shape: &Shape) -> Vec<Site> {
        let mut sites = Vec::new();
        for &block in shape.order() {
            for &call in &function.blocks[block].body {
                if let Op::Call {
                    function: callee, ..
                } = *function.op(call)
                {
                    sites.push(Site {
                        callee,
                        block,
                        call,
                    });
                }
            }
        }
        sites
    }
}

impl Calls {
    /// Makes the shape of each reached function that lacks one.
    pub fn new(module: &Module, shapes: &mut Table<FunctionId, Option<Shape>>) -> Self {
        let mut calls = Calls {
            nodes: module.functions.beside(Node::default()),
            order: Vec::new(),
            leaders: module.functions.beside(None),
        };
        let exports = module.functions.iter();
        let exports = exports.filter(|(_, function)| function.linkage.is_entered_from_outside());
        let mut exposed: Vec<_> = exports.map(|(id, _)| id).collect();
        exposed.extend(module.entry);
        exposed.extend(module.stack_guard.map(|guard| guard.exhausted));

        let mut search = Search {
            numbers: module.functions.beside(None),
            count: 0,
            open: Vec::new(),
            frames: Vec::new(),
        };
        while let Some(root) = exposed.pop() {
            calls.nodes[root].is_exposed = true;
            calls.search_from(root, &mut search, |id| {
                let function = &module.functions[id];
                if !function.has_body() {
                    return Vec::new();
                }
                let shape = shapes[id].get_or_insert_with(|| Shape::new(function));
                find_addressed(function, shape, &mut exposed);
                Site::all(function, shape)
            });
        }
        calls
    }

    /// Tarjan's search for strongly connected components.
    fn search_from(
        &mut self,
        root: FunctionId,
        search: &mut Search,
        mut sites_of: impl FnMut(FunctionId) -> Vec<Site>,
    ) {
        if search.numbers[root].is_none() {
            self.nodes[root].sites = sites_of(root);
            search.enter(root);
        }
        while let Some(frame) = search.frames.last_mut() {
            if let Some(&Site { callee, .. }) = self.nodes[frame.id].sites.get(frame.next_site) {
                frame.next_site += 1;
                match search.numbers[callee] {
                    None => {
                        self.nodes[callee].sites = sites_of(callee);
                        search.enter(callee);
                    }
                    Some(number) if self.leaders[callee].is_none() => {
                        frame.lowest = frame.lowest.min(number);
                        self.nodes[frame.id].is_recursive = true;
                    }
                    Some(_) => {}
                }
                continue;
            }
            let Frame {
                id, lowest, place, ..
            } = *frame;
            search.frames.pop();
            if search.numbers[id] == Some(lowest) {
                let is_cycle = search.open.len() > place + 1;
                for member in search.open.drain(place..).rev() {
                    self.nodes[member].is_recursive |= is_cycle;
                    self.leaders[member] = Some(id);
                    self.order.push(member);
                }
            } else if let Some(caller) = search.frames.last_mut() {
                caller.lowest = caller.lowest.min(lowest);
            }
        }
    }

    pub fn is_reached(&self, id: FunctionId) -> bool {
        self.leaders[id].is_some()
    }

    /// [`Calls::order`] in groups: each is a cycle of calls, or one function that is on none.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &[FunctionId]> {
        self.order
            .chunk_by(|&one, &other| self.leaders[one] == self.leaders[other])
    }
}

struct Search {
    numbers: Table<FunctionId, Option<u32>>,
    count: u32,
    /// Reached, but in no group yet.
    open: Vec<FunctionId>,
    frames: Vec<Frame>,
}

#[derive(Clone, Copy)]
struct Frame {
    id: FunctionId,
    next_site: usize,
    /// The least number of an open function that it reaches.
    lowest: u32,
    /// Its place in `open`.
    place: usize,
}

impl Search {
    fn enter(&mut self, id: FunctionId) {
        self.numbers[id] = Some(self.count);
        self.frames.push(Frame {
            id,
            next_site: 0,
            lowest: self.count,
            place: self.open.len(),
        });
        self.open.push(id);
        self.count += 1;
    }
}

fn find_addressed(function: &Function, shape: &Shape, found: &mut Vec<FunctionId>) {
    let addressed = |op: &Op| match *op {
        Op::Address {
            symbol: Symbol::Function(id),
            ..
        } => Some(id),
        _ => None,
    };
    if !function.constants().any(|op| addressed(op).is_some()) {
        return;
    }
    for &block in shape.order() {
        function.each_use_in(block, |operand| {
            found.extend(addressed(function.op(operand)));
        });
    }
}
