//! Infers what lists and maps hold.
//!
//! **Problem.** A program never says what a collection holds, and any number of names may share
//! one. Generated code can skip a tag only where every collection that may arrive is uniform.
//!
//! **Method.** A [`Node`] stands for the types that one place may hold. Its *items* node stands for
//! the elements of any collection that passes through it. Types flow along edges, one way.
//! Collections are shared, so where one flows, the two items nodes are merged by union-find.
//! [`Graph::solve`] then raises each node from `Unseen` to `One` type to `Mixed`; as a node rises
//! at most four times, the work is linear in the edges. Beside each items node lies one for the keys
//! of those collections that are maps.
//!
//! **Invariant.** The checker needs types while it builds the graph, so it [`Graph::assume`]s the
//! answers of its previous pass. A typed tree is kept only if the solution confirms all of them.

mod facts;

pub use facts::{Extraction, Facts};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::tree::Type;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(u32);

/// The top of the lattice: holds anything, at any depth.
pub const UNKNOWABLE: Node = Node(0);
/// Its keys: texts, and numbers too if any map may have those.
const UNKNOWABLE_KEYS: Node = Node(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Unseen,
    One(Type),
    /// Numbers and texts, from the keys of a map that has both.
    Keys,
    Mixed,
    /// Mixed, with a thing among the types. No `Value` can hold that.
    Clash,
}

impl Holds {
    fn of(ty: Type) -> Holds {
        if ty == Type::Value {
            Holds::Mixed
        } else {
            Holds::One(ty)
        }
    }

    fn join(self, other: Holds) -> Holds {
        match (self, other) {
            (Holds::Unseen, known) | (known, Holds::Unseen) => known,
            _ if self == other => self,
            (Holds::Keys, rest) | (rest, Holds::Keys) if rest.is_key() => Holds::Keys,
            (Holds::Clash | Holds::One(Type::Thing(_)), _)
            | (_, Holds::Clash | Holds::One(Type::Thing(_))) => Holds::Clash,
            _ => Holds::Mixed,
        }
    }

    fn is_key(self) -> bool {
        matches!(self, Holds::One(Type::Number | Type::Text) | Holds::Keys)
    }

    /// What arithmetic on this gives, if the other operand is a number.
    fn as_operand(self) -> Holds {
        match self {
            Holds::Unseen | Holds::One(Type::Float) => self,
            Holds::One(Type::Number | Type::Boolean | Type::Time) => Holds::One(Type::Number),
            Holds::One(_) | Holds::Keys | Holds::Mixed | Holds::Clash => Holds::Mixed,
        }
    }

    fn arithmetic(self, other: Holds) -> Holds {
        match (self.as_operand(), other.as_operand()) {
            (Holds::Mixed, _) | (_, Holds::Mixed) => Holds::Mixed,
            (Holds::One(Type::Float), _) | (_, Holds::One(Type::Float)) => Holds::One(Type::Float),
            _ => Holds::One(Type::Number),
        }
    }
}

#[derive(Clone)]
struct Class {
    parent: Node,
    holds: Holds,
    items: Option<Node>,
    /// For an items node, the keys that those items lie under.
    keys: Option<Node>,
    /// In the chain of a tuple's parts, the next.
    next: Option<Node>,
}

#[derive(Clone, Copy)]
enum Rule {
    Flow {
        from: Node,
        to: Node,
    },
    /// From a map's keys to a list of them.
    Listing {
        from: Node,
        to: Node,
    },
    Arithmetic {
        operands: [Node; 2],
        to: Node,
    },
}

type FlowSources = FxHashMap<Node, Vec<Node>>;

/// The type that a pass takes each inferred place to have, by where it is written.
#[derive(Clone, Default)]
pub struct Answers {
    types: FxHashMap<Span, Type>,
    /// The keys that are `Value`s, and must be cast to texts.
    cast_keys: FxHashSet<Span>,
    /// Everything but a thing is taken to be a `Value`, which is always right.
    cautious: bool,
}

impl Answers {
    /// The answers for a last pass, when there is no time left to refine them.
    pub fn cautious(mut self) -> Self {
        self.types.retain(|_, ty| matches!(ty, Type::Thing(_)));
        self.cautious = true;
        self
    }
}

#[derive(Default)]
pub struct Solution {
    /// `None` if every assumption was right.
    pub better: Option<Answers>,
    /// The first place that may hold both a thing and something else.
    pub clash: Option<Span>,
    /// The first place at which an assumption missed a thing, which a `Value` cannot stand in for.
    pub missed_thing: Option<Span>,
}

#[derive(Clone)]
pub struct Graph {
    classes: Vec<Class>,
    rules: Vec<Rule>,
    /// Types for nodes that nothing reaches.
    guesses: Vec<(Node, Type)>,
    /// Nodes that have come to hold a thing, whose sources are yet to be typed after it.
    things: Vec<Node>,
    assumptions: Vec<(Span, Node, Type)>,
    key_assumptions: Vec<(Span, Node)>,
    /// The nodes that a library's border holds to one type of thing.
    promises: Vec<(Span, Node)>,
    answers: Answers,
}

impl Graph {
    pub fn new(answers: Answers) -> Self {
        Graph {
            classes: vec![
                Class {
                    parent: UNKNOWABLE,
                    holds: Holds::Mixed,
                    items: Some(UNKNOWABLE),
                    keys: Some(UNKNOWABLE_KEYS),
                    next: Some(UNKNOWABLE),
                },
                Class {
                    parent: UNKNOWABLE_KEYS,
                    holds: Holds::One(Type::Text),
                    items: None,
                    keys: None,
                    next: None,
                },
            ],
            rules: Vec::new(),
            guesses: Vec::new(),
            things: Vec::new(),
            assumptions: Vec::new(),
            key_assumptions: Vec::new(),
            promises: Vec::new(),
            answers,
        }
    }

    pub fn node(&mut self) -> Node {
        let node = Node(self.classes.len() as u32);
        self.classes.push(Class {
            parent: node,
            holds: Holds::Unseen,
            items: None,
            keys: None,
            next: None,
        });
        node
    }

    /// The elements of whatever collections `node` holds.
    pub fn items(&mut self, node: Node) -> Node {
        self.class(node).items.unwrap_or_else(|| {
            let items = self.node();
            self.class(node).items = Some(items);
            items
        })
    }

    /// The keys of the maps whose values are `items`.
    pub fn keys(&mut self, items: Node) -> Node {
        self.class(items).keys.unwrap_or_else(|| {
            let keys = self.node();
            self.class(items).keys = Some(keys);
            keys
        })
    }

    /// A part of the tuples that `node` holds. The chain of parts starts two levels in, where a copy
    /// too has its original's nodes.
    pub fn part(&mut self, node: Node, index: usize) -> Node {
        let items = self.items(node);
        let start = self.items(items);
        (0..=index).fold(start, |link, _| {
            self.class(link).next.unwrap_or_else(|| {
                let next = self.node();
                self.class(link).next = Some(next);
                next
            })
        })
    }

    /// The nodes that a new key goes to. Any map may turn up where nothing is known of it.
    pub fn keys_given(&mut self, items: Node) -> [Node; 2] {
        [self.keys(items), UNKNOWABLE_KEYS]
    }

    /// Records that maps come from outside the program.
    pub fn admit_foreign_keys(&mut self) {
        self.add(UNKNOWABLE_KEYS, Type::Number);
    }

    /// Records that the collections in `node` may come from outside, full of these things, and must
    /// hold nothing else. Gives their items.
    pub fn hold_only(&mut self, node: Node, thing: Type, span: Span) -> Node {
        let items = self.items(node);
        self.add(items, thing);
        self.promises.push((span, items));
        let keys = self.keys(items);
        [Type::Number, Type::Text]
            .into_iter()
            .for_each(|ty| self.add(keys, ty));
        items
    }

    /// A copy in which all that has been recorded so far has had its effect.
    pub fn solved_so_far(&self) -> Graph {
        let mut copy = self.clone();
        copy.propagate();
        copy
    }

    /// The one type of thing that a node of such a copy holds, if there is one.
    pub fn thing_in(&mut self, node: Node) -> Option<Type> {
        match self.class(node).holds {
            Holds::One(thing @ Type::Thing(_)) => Some(thing),
            _ => None,
        }
    }

    /// A list of the keys of the maps in `node`.
    pub fn listed_keys(&mut self, node: Node) -> Node {
        let (items, list) = (self.items(node), self.node());
        let (from, to) = (self.keys(items), self.items(list));
        self.guess(from, Type::Text);
        self.rules.push(Rule::Listing { from, to });
        list
    }

    pub fn add(&mut self, node: Node, ty: Type) {
        let class = self.class(node);
        class.holds = class.holds.join(Holds::of(ty));
        if let Type::Thing(_) = ty {
            self.things.push(node);
        }
    }

    /// Says what `node` would hold, should it turn out that nothing is ever put there.
    pub fn guess(&mut self, node: Node, ty: Type) {
        self.guesses.push((node, ty));
    }

    pub fn flow(&mut self, from: Node, to: Node) {
        self.rules.push(Rule::Flow { from, to });
    }

    /// The result of arithmetic on two operands.
    pub fn arithmetic(&mut self, operands: [Node; 2]) -> Node {
        let to = self.node();
        self.rules.push(Rule::Arithmetic { operands, to });
        to
    }

    /// Records that both nodes may hold the same collection.
    pub fn share(&mut self, one: Node, other: Node) {
        let mut pending: SmallVec<[_; 4]> = smallvec![(self.items(one), self.items(other))];
        while let Some((one, other)) = pending.pop() {
            let (one, other) = (self.root(one), self.root(other));
            if one != other {
                pending.extend(self.merge(one, other));
            }
        }
    }

    /// Joins two roots. Gives the nodes that both lead to, which are to be joined too.
    fn merge(&mut self, one: Node, other: Node) -> impl Iterator<Item = (Node, Node)> + use<> {
        let (kept, merged) = (Node(one.0.min(other.0)), one.0.max(other.0));
        let merged = &mut self.classes[merged as usize];
        merged.parent = kept;
        let (holds, items, keys, next) = (merged.holds, merged.items, merged.keys, merged.next);
        let kept = self.class(kept);
        kept.holds = kept.holds.join(holds);
        let links = [
            (&mut kept.items, items),
            (&mut kept.keys, keys),
            (&mut kept.next, next),
        ];
        let both = links.map(|(own, other)| std::mem::replace(own, own.or(other)).zip(other));
        both.into_iter().flatten()
    }

    /// Whether the `Value`s in `node`, used as a key at `span`, are sure to be keys as they are.
    pub fn assume_key(&mut self, span: Span, node: Node) -> bool {
        if self.answers.cautious {
            return false;
        }
        self.key_assumptions.push((span, node));
        !self.answers.cast_keys.contains(&span)
    }

    /// The type to take for `node`, which is written at `span`; `otherwise` on a first pass.
    pub fn assume(&mut self, span: Span, node: Node, otherwise: Type) -> Type {
        let ty = match self.answers.types.get(&span) {
            Some(&ty) => ty,
            None if self.answers.cautious => Type::Value,
            None => otherwise,
        };
        // If the answer came from a guess, this pass sees a thing and will not guess: keep the guess.
        if let Type::Thing(_) = ty {
            self.guess(node, ty);
        }
        self.assumptions.push((span, node, ty));
        ty
    }

    pub fn solve(&mut self) -> Solution {
        if self.assumptions.is_empty()
            && self.key_assumptions.is_empty()
            && self.promises.is_empty()
        {
            return Solution::default();
        }
        self.propagate();
        let (mut confirmed, mut clash, mut missed_thing) = (true, None, None);
        let mut answers = Answers::default();
        for (span, node, assumed) in std::mem::take(&mut self.assumptions) {
            let ty = match self.class(node).holds {
                Holds::One(ty) => ty,
                Holds::Unseen | Holds::Keys | Holds::Mixed => Type::Value,
                Holds::Clash => {
                    clash.get_or_insert(span);
                    Type::Value
                }
            };
            confirmed &= ty == assumed;
            if ty != assumed && [ty, assumed].iter().any(|it| matches!(it, Type::Thing(_))) {
                missed_thing.get_or_insert(span);
            }
            answers.types.insert(span, ty);
        }
        for (span, node) in std::mem::take(&mut self.key_assumptions) {
            let is_cast = !self.class(node).holds.is_key();
            confirmed &= is_cast == self.answers.cast_keys.contains(&span);
            answers.cast_keys.extend(is_cast.then_some(span));
        }
        for (span, node) in std::mem::take(&mut self.promises) {
            if self.class(node).holds == Holds::Clash {
                clash.get_or_insert(span);
            }
        }
        let better = (!confirmed).then_some(answers);
        Solution {
            better,
            clash,
            missed_thing,
        }
    }

    fn propagate(&mut self) {
        let rules = std::mem::take(&mut self.rules);
        let mut readers = vec![Vec::new(); self.classes.len()];
        for rule in &rules {
            let sources = match rule {
                Rule::Flow { from, .. } | Rule::Listing { from, .. } => std::slice::from_ref(from),
                Rule::Arithmetic { operands, .. } => operands,
            };
            for &source in sources {
                readers[self.root(source).0 as usize].push(*rule);
            }
        }
        for &rule in &rules {
            if let Some((to, holds)) = self.apply(rule) {
                self.raise(to, holds, &readers);
            }
        }
        // In `Set m's k to m's k add 1` the sum is its own operand, so no rule has typed it yet. A
        // failed read gives 0, so an operand that is still unseen counts as a number.
        for &rule in &rules {
            if let Rule::Arithmetic { operands, to } = rule {
                let [left, right] = operands.map(|operand| self.class(operand).holds);
                self.raise(to, left.arithmetic(right), &readers);
            }
        }
        let sources = self.flow_sources(&rules);
        self.follow_guesses(&sources, &readers);
        self.blame_escaping_things(&sources);
        for index in 0..self.assumptions.len() {
            let (_, node, _) = self.assumptions[index];
            if self.class(node).holds == Holds::Unseen {
                self.raise(node, Holds::Mixed, &readers);
            }
        }
    }

    /// For each class that something flows to, the nodes that it flows from.
    fn flow_sources(&mut self, rules: &[Rule]) -> FlowSources {
        let mut sources = FlowSources::default();
        // Only a guess or a thing is ever followed against the flow.

        if self.guesses.is_empty() && self.things.is_empty() {
            return sources;
        }
        for rule in rules {
            if let &Rule::Flow { from, to } = rule {
                sources.entry(self.root(to)).or_default().push(from);
            }
        }
        sources
    }

    /// Types the nodes that nothing reaches: by a guess, or else by the thing that they flow to, so
    /// that the elements of an empty list clash with nothing.
    fn follow_guesses(&mut self, sources: &FlowSources, readers: &[Vec<Rule>]) {
        let mut pending = std::mem::take(&mut self.guesses);
        pending.reverse();
        loop {
            while let Some((node, ty)) = pending.pop() {
                if self.class(node).holds == Holds::Unseen {
                    self.raise(node, Holds::One(ty), readers);
                    let upstream = sources.get(&self.root(node)).into_iter().flatten();
                    pending.extend(upstream.map(|&source| (source, ty)));
                }
            }
            let Some(node) = self.things.pop() else {
                return;
            };
            if let Holds::One(ty) = self.class(node).holds {
                let upstream = sources.get(&self.root(node)).into_iter().flatten();
                pending.extend(upstream.map(|&source| (source, ty)));
            }
        }
    }

    /// A copy of a list of things may reach [`UNKNOWABLE`] with no assumption on the way to show the
    /// clash. This carries the clash back to where the things were put in.
    fn blame_escaping_things(&mut self, sources: &FlowSources) {
        let mut pending = vec![UNKNOWABLE];
        while let Some(node) = pending.pop() {
            for &source in sources.get(&self.root(node)).into_iter().flatten() {
                if let Holds::One(Type::Thing(_)) = self.class(source).holds {
                    self.class(source).holds = Holds::Clash;
                    pending.push(source);
                }
            }
        }
    }

    /// What a rule contributes, once all that it reads is known.
    fn apply(&mut self, rule: Rule) -> Option<(Node, Holds)> {
        match rule {
            Rule::Flow { from, to } => Some((to, self.class(from).holds)),
            Rule::Listing { from, to } => match self.class(from).holds {
                Holds::Mixed | Holds::Clash => Some((to, Holds::Keys)),
                holds => Some((to, holds)),
            },
            Rule::Arithmetic { operands, to } => {
                let [left, right] = operands.map(|operand| self.class(operand).holds);
                let started = self.class(to).holds != Holds::Unseen;
                let known = left != Holds::Unseen && right != Holds::Unseen;
                (started || known).then(|| (to, left.arithmetic(right)))
            }
        }
    }

    fn raise(&mut self, node: Node, holds: Holds, readers: &[Vec<Rule>]) {
        let mut pending = vec![(node, holds)];
        while let Some((node, holds)) = pending.pop() {
            let root = self.root(node);
            let class = self.class(root);
            let joined = class.holds.join(holds);
            if std::mem::replace(&mut class.holds, joined) != joined {
                if let Holds::One(Type::Thing(_)) = joined {
                    self.things.push(root);
                }
                let affected = readers[root.0 as usize].iter();
                pending.extend(affected.filter_map(|&rule| self.apply(rule)));
            }
        }
    }

    fn class(&mut self, node: Node) -> &mut Class {
        let root = self.root(node);
        &mut self.classes[root.0 as usize]
    }

    fn root(&mut self, mut node: Node) -> Node {
        loop {
            let parent = self.classes[node.0 as usize].parent;
            if parent == node {
                return node;
            }
            let grandparent = self.classes[parent.0 as usize].parent;
            self.classes[node.0 as usize].parent = grandparent;
            node = grandparent;
        }
    }
}
