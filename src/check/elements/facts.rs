//! What an entry of `vox repl` leaves known about the collections that outlast it.
//!
//! The next entry starts from these facts, and can only add to them. So whatever it proves of a
//! collection is true of what that already holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Class, Graph, Holds, Node, Rule, UNKNOWABLE, UNKNOWABLE_KEYS};
use crate::check::tree::Type;

/// A solved graph with no rules. Each class is its own root.
#[derive(Clone, Default)]
pub struct Facts {
    classes: Vec<Class>,
}

/// Copies out the part of a graph that some nodes lead to.
pub struct Extraction {
    graph: Graph,
    /// The roots that something is put in.
    filled: FxHashSet<Node>,
    copies: FxHashMap<Node, Node>,
    pub facts: Facts,
}

impl Class {
    fn links(&self) -> [Option<Node>; 3] {
        [self.items, self.keys, self.next]
    }

    fn relinked(&self, own: Node, link: impl FnMut(Node) -> Node + Copy) -> Class {
        let [items, keys, next] = self.links().map(|it| it.map(link));
        Class {
            parent: own,
            holds: self.holds,
            items,
            keys,
            next,
        }
    }
}

impl Facts {
    /// The one type that a node holds, if there is one, and the nodes that it leads to.
    pub fn contents(&self, node: Node) -> (Option<Type>, impl Iterator<Item = Node> + use<>) {
        let class = &self.classes[node.0 as usize];
        let ty = match class.holds {
            Holds::One(ty) => Some(ty),
            Holds::Unseen | Holds::Keys | Holds::Mixed | Holds::Clash => None,
        };
        (ty, class.links().into_iter().flatten())
    }
}

impl Extraction {
    /// The graph has all its constraints, and is not yet solved.
    pub fn new(mut graph: Graph) -> Self {
        let target = |rule: &Rule| match *rule {
            Rule::Flow { to, .. } | Rule::Listing { to, .. } | Rule::Arithmetic { to, .. } => to,
        };
        let seen = (0..).zip(&graph.classes);
        let seen = seen.filter(|(_, class)| class.holds != Holds::Unseen);
        let seen = seen.map(|(index, _)| Node(index));
        let nodes: Vec<_> = graph.rules.iter().map(target).chain(seen).collect();
        let filled = nodes.into_iter().map(|it| graph.root(it)).collect();
        graph.propagate();
        let mut extraction = Extraction {
            graph,
            filled,
            copies: FxHashMap::default(),
            facts: Facts::default(),
        };
        extraction.copy(UNKNOWABLE);
        extraction
    }

    /// Gives the node's number among the facts. What was only guessed of a collection that nothing
    /// fills is left open.
    pub fn copy(&mut self, node: Node) -> Node {
        let (mut found, mut pending) = (Vec::new(), vec![node]);
        while let Some(next) = pending.pop() {
            let (root, copy) = (self.graph.root(next), Node(self.copies.len() as u32));
            if *self.copies.entry(root).or_insert(copy) == copy {
                let class = self.graph.class(root).clone();
                let roots = class.links().map(|it| it.map(|it| self.graph.root(it)));
                pending.extend(roots.into_iter().flatten());
                let [items, keys, next] = roots;
                let holds = match self.filled.contains(&root) {
                    true => class.holds,
                    false => Holds::Unseen,
                };
                found.push(Class {
                    parent: copy,
                    holds,
                    items,
                    keys,
                    next,
                });
            }
        }
        let copies = &self.copies;
        let relink = |class: &Class| class.relinked(class.parent, |it| copies[&it]);
        self.facts.classes.extend(found.iter().map(relink));
        self.copies[&self.graph.root(node)]
    }
}

impl Graph {
    /// Adds the facts, with each type as `rename` now has it. Gives what each of their nodes has become.
    pub fn recall<Rename: Fn(Type) -> Option<Type>>(
        &mut self,
        facts: &Facts,
        rename: Rename,
    ) -> impl Fn(Node) -> Node + Copy + use<Rename> {
        let first = self.classes.len() as u32;
        let moved = move |node: Node| match node {
            UNKNOWABLE | UNKNOWABLE_KEYS => node,
            _ => Node(first + node.0),
        };
        for (index, class) in (0..).zip(&facts.classes) {
            let node = moved(Node(index));
            self.classes.push(Class {
                holds: Holds::Unseen,
                ..class.relinked(Node(first + index), moved)
            });
            match class.holds {
                Holds::One(ty) => rename(ty).into_iter().for_each(|ty| self.add(node, ty)),
                holds => self.class(node).holds = self.class(node).holds.join(holds),
            }
        }
        moved
    }
}
