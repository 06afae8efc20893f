//! The IR as text. Blocks appear in reverse postorder, and blocks and values are numbered as they
//! appear, so the text depends only on what a function means now, not on how it came to be.

use std::fmt::{self, Display, Formatter};

use super::{
    Block, DataContents, Edge, Function, Graph, Halves, Linkage, Module, Op, Regions, Symbol,
    Table, Terminator, Type, Value,
};

impl Display for Module {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.display_where(|_| true).fmt(out)
    }
}

impl Module {
    /// The text of the program's own functions, without the support routines.
    pub fn display_program(&self) -> impl Display {
        self.display_where(|function| {
            matches!(function.linkage, Linkage::Program | Linkage::Export)
        })
    }

    /// The text of those functions with a body that `wanted` accepts.
    pub fn display_where(&self, wanted: impl Fn(&Function) -> bool) -> impl Display {
        Listing {
            module: self,
            wanted,
        }
    }
}

struct Listing<'a, Wanted> {
    module: &'a Module,
    wanted: Wanted,
}

impl<Wanted: Fn(&Function) -> bool> Display for Listing<'_, Wanted> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut separator = "";
        for function in self.module.functions.values() {
            if function.has_body() && (self.wanted)(function) {
                out.write_str(separator)?;
                Printer::new(self.module, function).function(out)?;
                separator = "\n";
            }
        }
        Ok(())
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Type::Vector(lane) => write!(out, "{}s", words(lane)),
            Type::Word | Type::Float | Type::Void => out.write_str(&words(self)),
        }
    }
}

/// A variant's name in lower case, with a full stop between its words.
fn words(variant: &impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('.');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

pub(super) struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    graph: Graph,
    numbers: Table<Value, Option<u32>>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(module: &'a Module, function: &'a Function) -> Self {
        let graph = Graph::new(function);
        let mut numbers = function.values.beside(None);
        let blocks = graph.order().iter().map(|&block| &function.blocks[block]);
        let values = blocks.flat_map(|block| block.parameters.iter().chain(&block.body));
        let named = values.filter(|&&value| function.ty(value) != Type::Void);
        for (number, &value) in (0..).zip(named) {
            numbers[value] = Some(number);
        }
        Self {
            module,
            function,
            graph,
            numbers,
        }
    }

    pub(super) fn function(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let function = self.function;
        write!(out, "{} '{}'", words(&function.linkage), function.name)?;
        if !function.results.is_empty() {
            let results = function.results.iter().map(Type::to_string);
            write!(out, " -> {}", list(results))?;
        }
        writeln!(out)?;
        for &block in self.graph.order() {
            let data = &function.blocks[block];
            write!(out, "  {}", self.block(block))?;
            if !data.parameters.is_empty() {
                write!(out, "({})", self.definitions(&data.parameters))?;
            }
            writeln!(out, ":{}", if data.cold { " cold" } else { "" })?;
            let is_result = |value: Value| matches!(function.op(value), Op::Result { .. });
            for group in data.body.chunk_by(|_, &next| is_result(next)) {
                writeln!(out, "    {}", self.statement(group[0], &group[1..]))?;
            }
            writeln!(out, "    {}", self.terminator(&data.terminator))?;
        }
        Ok(())
    }

    pub(super) fn block(&self, block: Block) -> String {
        format!("b{}", self.graph.position(block))
    }

    fn definition(&self, value: Value) -> String {
        match self.function.ty(value) {
            Type::Word | Type::Void => self.value(value),
            ty @ (Type::Float | Type::Vector(_)) => format!("{}: {ty}", self.value(value)),
        }
    }

    fn definitions(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.definition(value)))
    }

    /// A call's results share its line, with `_` for those not read.
    pub(super) fn statement(&self, value: Value, results: &[Value]) -> String {
        let mut names = Vec::new();
        if self.function.ty(value) != Type::Void {
            names.push(self.definition(value));
        }
        for &result in results {
            if let Op::Result { index, .. } = *self.function.op(result) {
                names.resize(names.len().max(index as usize + 1), "_".into());
                names[index as usize] = self.definition(result);
            }
        }
        let operation = self.operation(self.function.op(value));
        if names.is_empty() {
            return operation;
        }
        format!("{} = {operation}", list(names))
    }

    fn operation(&self, op: &Op) -> String {
        let global = |&id| &self.module.globals[id].name;
        match op {
            Op::Word(word) => word.to_string(),
            Op::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            Op::Address { symbol, offset } => self.symbol(*symbol) + &displacement(*offset),
            Op::Linked(id) => format!("linked.{id}"),
            Op::Parameter => "parameter".into(),
            Op::Unary(unary, only) => format!("{} {}", words(unary), self.value(*only)),
            Op::Binary(binary, left, right) => {
                format!("{} {}", words(binary), self.values(&[*left, *right]))
            }
            Op::Compare(condition, left, right) => {
                format!("{} {}", words(condition), self.values(&[*left, *right]))
            }
            Op::Select { condition, yes, no } => {
                format!("select {}", self.values(&[*condition, *yes, *no]))
            }
            Op::Load {
                width,
                regions,
                address,
                offset,
            } => format!("load{}", self.place(*width, *regions, *address, *offset)),
            Op::Store {
                width,
                regions,
                address,
                offset,
                value,
            } => {
                let place = self.place(*width, *regions, *address, *offset);
                format!("store{place}, {}", self.value(*value))
            }
            Op::ReadGlobal(id) => format!("read '{}'", global(id)),
            Op::WriteGlobal(id, value) => format!("write '{}', {}", global(id), self.value(*value)),
            Op::StackArea(size) => format!("stack.area {size}"),
            Op::Call {
                function,
                arguments,
            } => {
                let name = &self.module.functions[*function].name;
                format!("call '{name}'({})", self.values(arguments))
            }
            Op::Result { index, .. } => format!("result {index}"),
            Op::SystemCall(arguments) => format!("system.call {}", self.values(arguments)),
            Op::Halves(Halves::Compare(condition), halves) => {
                format!("{}.halves {}", words(condition), self.values(halves))
            }
            Op::Halves(halves, operands) => format!("{} {}", words(halves), self.values(operands)),
        }
    }

    fn place(&self, width: u8, regions: Regions, address: Value, offset: i32) -> String {
        let (address, offset) = (self.value(address), displacement(offset));
        format!("{width} [{address}{offset}] in {:#x}", regions.0)
    }

    /// Constant bytes are shown in place, since their names say less.
    fn symbol(&self, symbol: Symbol) -> String {
        const SHOWN: usize = 32;
        let data = match symbol {
            Symbol::Function(id) => return format!("&'{}'", self.module.functions[id].name),
            Symbol::Data(id) => &self.module.data[id],
        };
        match &data.contents {
            DataContents::Constant { bytes, .. } if !bytes.is_empty() => {
                let more = if bytes.len() > SHOWN { "..." } else { "" };
                let shown = &bytes[..bytes.len().min(SHOWN)];
                let shown = shown.strip_suffix(b"\0").unwrap_or(shown);
                format!("&\"{}\"{more}", shown.escape_ascii())
            }
            DataContents::Constant { .. } | DataContents::Zeroed(_) => format!("&'{}'", data.name),
        }
    }

    pub(super) fn terminator(&self, terminator: &Terminator) -> String {
        let edges = list(terminator.edges().iter().map(|edge| self.edge(edge)));
        match terminator {
            Terminator::Jump(_) => format!("jump {edges}"),
            Terminator::Branch { condition, .. } => {
                format!("branch {}, {edges}", self.value(*condition))
            }
            Terminator::Switch { index, .. } => format!("switch {}, {edges}", self.value(*index)),
            Terminator::Return(results) if results.is_empty() => "return".into(),
            Terminator::Return(results) => format!("return {}", self.values(results)),
            Terminator::Unreachable => "unreachable".into(),
        }
    }

    fn edge(&self, edge: &Edge) -> String {
        if edge.arguments.is_empty() {
            return self.block(edge.block);
        }
        let arguments = self.values(&edge.arguments);
        format!("{}({arguments})", self.block(edge.block))
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn value(&self, value: Value) -> String {
        match (self.numbers[value], self.function.op(value)) {
            (Some(number), _) => format!("v{number}"),
            (None, op) if op.is_constant() => self.operation(op),
            (None, _) => "undefined".into(),
        }
    }
}

fn displacement(offset: i32) -> String {
    match offset {
        0 => String::new(),
        _ => format!("{offset:+}"),
    }
}
