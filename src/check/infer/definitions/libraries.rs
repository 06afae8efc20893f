//! The functions that a program takes from shared libraries, and those that a library offers.
//!
//! Neither side sees the other's code, so a collection that crosses may hold anything. The one
//! exception is a list that a library makes and returns: its element type is proven, and published.

use rustc_hash::FxHashMap;

use crate::check::elements::UNKNOWABLE;
use crate::check::infer::Checker;
use crate::check::resolve::built_in;
use crate::check::tree::{
    self, Export, ExpressionKind, Foreign, FunctionId, Library, PublishedType, StatementKind, Type,
    Variable, VariableId,
};
use crate::check::typed::{Slot, Trust};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Entry, EntryType, Item, TypeKind};

pub struct Imported {
    pub entry: Entry,
    pub symbol: String,
    pub abi_hash: i64,
    /// The `see` that brought it in.
    pub seen: Span,
}

impl Checker<'_> {
    /// Gives each import a signature, and a function with no body.
    pub fn declare_imports(&mut self, imports: &[Imported]) -> Vec<(Foreign, tree::Function)> {
        let mut by_symbol = FxHashMap::default();
        let mut declared: Vec<(Foreign, tree::Function)> = Vec::new();
        for Imported {
            entry,
            symbol,
            abi_hash,
            seen,
        } in imports
        {
            if let Some(&id) = by_symbol.get(symbol) {
                self.resolver.name_import(&entry.name, id, *seen);
                continue;
            }
            let parameter =
                |(name, ty): &(ast::Name, EntryType)| (name.clone(), open_slot(&ty.kind));
            let parameters: Vec<_> = entry.parameters.iter().map(parameter).collect();
            self.graph.admit_foreign_keys();
            let result = self.imported_result(entry.result.as_ref());
            let variable = |(name, slot): &(ast::Name, Slot)| Variable {
                name: name.text.to_string(),
                ty: slot.ty,
                span: name.span,
                is_changeable: false,
            };
            let function = tree::Function {
                name: entry.name.text.to_string(),
                span: *seen,
                parameters: parameters.len(),
                locals: parameters.iter().map(variable).collect(),
                result: result.ty,
                body: Vec::new(),
                is_standard: false,
            };
            let id = self.declare_import(&entry.name, parameters, result);
            self.resolver.name_import(&entry.name, id, *seen);
            by_symbol.insert(symbol, id);
            declared.push((
                Foreign {
                    function: id,
                    symbol: symbol.clone(),
                    abi_hash: *abi_hash,
                },
                function,
            ));
        }
        declared
    }

    fn imported_result(&mut self, result: Option<&EntryType>) -> Slot {
        let Some(EntryType { kind, elements }) = result else {
            return self.stated_slot(Type::Void);
        };
        let elements = elements
            .as_ref()
            .and_then(built_in)
            .filter(|ty| ty.is_scalar());
        let Some(elements) = elements else {
            return open_slot(kind);
        };
        let node = self.graph.node();
        let items = self.graph.items(node);
        self.graph.add(items, elements);
        Slot {
            node: Some(node),
            ..open_slot(kind)
        }
    }

    /// `functions` holds the program's definitions, in order.
    pub fn exports(&mut self, program: &ast::Program, functions: &[tree::Function]) -> Vec<Export> {
        let mut libraries = program.items.iter().filter_map(|item| match item {
            Item::Library(library) => Some(library),
            _ => None,
        });
        let start = program.file.before();
        let Some(mut library) = libraries.next() else {
            let diagnostic =
                Diagnostic::error(start, "a shared library needs a name and a version");
            self.report(diagnostic.help("start the file with `Library NAME version \"1.0\".`"));
            return Vec::new();
        };
        let mut exports = Vec::new();
        for item in &program.items {
            match item {
                Item::Library(next) if program.file.covers(next.span) => library = next,
                Item::Statement(statement) => {
                    let diagnostic = Diagnostic::error(
                        statement.span,
                        "nothing would run this sentence of a shared library",
                    );
                    self.report(diagnostic.help(
                        "move it into a function; a library's top level holds only definitions",
                    ));
                }
                Item::Function(_) => {
                    let function = FunctionId(exports.len() as u32);
                    let library = Library {
                        name: library.name.text.to_string(),
                        version: library.version.text.clone(),
                        span: library.span,
                    };
                    exports.push(self.export(function, &functions[exports.len()], library));
                }
                Item::Library(_) | Item::Thing(_) | Item::Import(_) => {}
            }
        }
        if exports.is_empty() {
            let diagnostic =
                Diagnostic::error(library.span, "this library has no function to export");
            self.report(diagnostic.help("define one: `To greet. Print \"hello\".`"));
        }
        exports
    }

    fn export(&mut self, id: FunctionId, function: &tree::Function, library: Library) -> Export {
        self.graph.admit_foreign_keys();
        let signature = self.resolver.symbols.function(id);
        let (name, result) = (signature.name.clone(), signature.result);
        let mut parameters = Vec::new();
        if let Some(&index) = signature.changeable.first() {
            let span = signature.parameters[index].0.span;
            let message = "an export cannot have a changeable parameter";
            self.errors
                .push(Diagnostic::error(span, message).help("return the new value"));
        }
        let signature = self.signature(id);
        for (index, (parameter, slot)) in (0..).zip(signature.parameters.clone()) {
            if let Some(node) = slot.node {
                self.graph.share(node, UNKNOWABLE);
                if slot.is_inferred() {
                    self.graph.add(node, Type::Value);
                }
            }
            let ty = self.published(slot.ty, "takes", parameter.span);
            let elements =
                appended_type(&function.body, VariableId::Local(index)).filter(|ty| ty.is_scalar());
            parameters.push(PublishedType { ty, elements });
        }
        if let Some(node) = result.node {
            // The caller may take any element for a `value`, which no thing can be.
            self.copy_elements(node, UNKNOWABLE);
        }
        let is_published = result.trust == Trust::Stated && result.ty != Type::Void;
        let result = is_published.then(|| {
            let items = result
                .node
                .filter(|_| result.ty == Type::List)
                .map(|list| self.graph.items(list));
            let elements = items.map(|items| self.graph.assume(function.span, items, Type::Value));
            let ty = self.published(result.ty, "returns", name.span);
            PublishedType {
                ty,
                elements: elements.filter(|ty| ty.is_scalar()),
            }
        });
        Export {
            function: id,
            span: name.span,
            library,
            parameters,
            result,
        }
    }

    fn published(&mut self, ty: Type, verb: &str, span: Span) -> Type {
        if let Type::Thing(_) = ty {
            let message = format!(
                "this export {verb} {}, which a .lib cannot describe",
                self.words().a(ty)
            );
            self.report(
                Diagnostic::error(span, message).help("pass the thing's fields across one by one"),
            );
        }
        ty
    }
}

/// A slot whose collections may hold anything.
fn open_slot(kind: &TypeKind) -> Slot {
    let ty = built_in(kind).unwrap_or(Type::Value);
    Slot {
        ty,
        trust: Trust::Stated,
        node: ty.may_hold_collection().then_some(UNKNOWABLE),
    }
}

/// The one type that a body appends to a list. It is for the reader of the `.lib`, and proves nothing.
fn appended_type(body: &[tree::Statement], list: VariableId) -> Option<Type> {
    let mut types = Vec::new();
    crate::check::walk::statements(body, &mut |statement| {
        if let StatementKind::Append { item, list: target } = &statement.kind
            && matches!(&target.kind, ExpressionKind::Read(place) if place.variable == list)
        {
            types.push(match &item.kind {
                ExpressionKind::Convert(inner) if item.ty == Type::Value => inner.ty,
                _ => item.ty,
            });
        }
    });
    types.dedup();
    types.pop().filter(|_| types.is_empty())
}
