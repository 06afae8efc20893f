//! The things and functions that a program takes from shared libraries.
//!
//! `exports` says what a `.lib` promises of the collections that cross.

use rustc_hash::FxHashMap;

use crate::check::elements::UNKNOWABLE;
use crate::check::infer::Checker;
use crate::check::resolve::built_in;
use crate::check::symbols::{Signature, Symbol};
use crate::check::tree::{self, Foreign, FunctionId, ThingId, Type, Variable};
use crate::check::typed::Slot;
use crate::source::Span;
use crate::syntax::ast::{self, Entry, EntryParameter, EntryThing, EntryType};

pub struct ImportedLibrary {
    /// The `see` that brought it in.
    pub seen: Span,
    /// Where its block of the `.lib` starts.
    pub header: Span,
    pub things: Vec<EntryThing>,
    /// For each of those, the words that define it and all that it names.
    pub definitions: Vec<String>,
    pub functions: Vec<Imported>,
}

pub struct Imported {
    pub entry: Entry,
    pub symbol: String,
    pub abi_hash: i64,
}

/// By their definitions. Libraries that define a thing alike, as one does that is seen twice or that
/// takes another's thing, have the very same one.
pub type ImportedThings = FxHashMap<String, ThingId>;

impl Checker<'_> {
    pub fn import_things(&mut self, import: &ast::Import, imported: &mut ImportedThings) {
        let (libraries, seen) = (&self.options.imports, import.library.span);
        let Some(library) = libraries.iter().find(|it| it.seen == seen) else {
            return;
        };
        let module = self.resolver.modules.add_interface(seen, library.header);
        let mut new = Vec::new();
        for (thing, definition) in library.things.iter().zip(&library.definitions) {
            if let Some(&id) = imported.get(definition) {
                self.resolver
                    .modules
                    .define(module, &thing.name.text, Symbol::Thing(id));
                continue;
            }
            let source = as_written(thing, &library.functions);
            self.resolver.name_thing(&source);
            if let Some(id) = self.resolver.thing_defined_here(&thing.name) {
                imported.insert(definition.clone(), id);
                new.push((id, thing, source));
            }
        }
        for (_, _, source) in &new {
            self.define_thing(source);
        }
        for (id, thing, _) in new {
            for (index, field) in thing.fields.iter().enumerate() {
                let slot = self.thing(id).fields.get(index).map(|it| it.slot);
                slot.into_iter()
                    .for_each(|slot| self.admit(slot, &field.ty));
            }
        }
    }

    /// Gives each import a signature, and a function with no body.
    pub fn declare_imports(
        &mut self,
        libraries: &[ImportedLibrary],
    ) -> Vec<(Foreign, tree::Function)> {
        let mut by_symbol = FxHashMap::default();
        let mut declared = Vec::new();
        for library in libraries {
            self.graph.admit_foreign_keys();
            for Imported {
                entry,
                symbol,
                abi_hash,
            } in &library.functions
            {
                let function = *by_symbol.entry(symbol).or_insert_with(|| {
                    let (function, tree) = self.declare_import(entry, library.seen);
                    let (symbol, abi_hash) = (symbol.clone(), *abi_hash);
                    declared.push((
                        Foreign {
                            function,
                            symbol,
                            abi_hash,
                        },
                        tree,
                    ));
                    function
                });
                self.resolver.name_import(entry, function);
            }
        }
        declared
    }

    fn declare_import(&mut self, entry: &Entry, seen: Span) -> (FunctionId, tree::Function) {
        let slots: Vec<_> = entry
            .parameters
            .iter()
            .map(|it| self.imported_slot(&it.ty))
            .collect();
        let result = self.imported_result(entry.result.as_ref());
        let parameters = || entry.parameters.iter().zip(slots.iter().copied());
        let variable = |(parameter, slot): (&EntryParameter, Slot)| Variable {
            name: parameter.name.text.to_string(),
            ty: slot.ty,
            span: parameter.name.span,
            is_changeable: parameter.is_changeable,
        };
        let function = tree::Function {
            name: entry.name.text.to_string(),
            span: seen,
            parameters: slots.len(),
            locals: parameters().map(variable).collect(),
            result: result.ty,
            ..tree::Function::default()
        };
        let changeable = (0..slots.len()).filter(|&it| entry.parameters[it].is_changeable);
        let functions = &mut self.resolver.symbols.functions;
        functions.push(Signature {
            name: entry.name.clone(),
            parameters: parameters()
                .map(|(it, slot)| (it.name.clone(), slot))
                .collect(),
            changeable: changeable.collect(),
            result,
            result_span: entry.name.span,
            position: 0,
            called: true,
            is_generated: false,
        });
        (FunctionId(functions.len() as u32 - 1), function)
    }

    fn imported_result(&mut self, result: Option<&EntryType>) -> Slot {
        let Some(result) = result else {
            return self.stated_slot(Type::Void);
        };
        let elements = result.elements().and_then(|it| built_in(&it.ty.kind));
        let Some(elements) =
            elements.filter(|ty| ty.is_scalar() && result.ty.kind == ast::TypeKind::List)
        else {
            return self.imported_slot(result);
        };
        let slot = self.stated_slot(Type::List);
        let items = self.graph.items(slot.node.unwrap_or(UNKNOWABLE));
        self.graph.add(items, elements);
        slot
    }

    fn imported_slot(&mut self, ty: &EntryType) -> Slot {
        let slot = self.slot_of(&ty.ty);
        self.admit(slot, ty);
        slot
    }

    /// Records that the slot's collections may hold whatever the `.lib` allows.
    fn admit(&mut self, slot: Slot, ty: &EntryType) {
        let Some(node) = slot.node else {
            return;
        };
        if let Some(id) = self.resolver.symbols.tuple(slot.ty) {
            for (index, part) in ty.within.iter().enumerate() {
                let slot = self.part_slot(id, Some(node), index);
                self.admit(slot, part);
            }
        } else if let Some(elements) = ty.elements().filter(|it| it.is_thing()) {
            let element = self.slot_of(&elements.ty);
            let node = Some(self.graph.hold_only(node, element.ty, ty.ty.span));
            self.admit(
                Slot {
                    node: element.node.and(node),
                    ..element
                },
                elements,
            );
        } else {
            self.graph.share(node, UNKNOWABLE);
        }
    }
}

/// The definition that a program would write.
fn as_written(thing: &EntryThing, functions: &[Imported]) -> ast::Thing {
    let field = |field: &ast::EntryField| ast::Declaration {
        ty: field.ty.ty.clone(),
        name: field.name.clone(),
        initial: field.default.1.clone(),
    };
    let entries = functions.iter().map(|it| &it.entry);
    let members = entries.filter(|it| {
        it.owner
            .as_ref()
            .is_some_and(|owner| owner.text == thing.name.text)
    });
    ast::Thing {
        name: thing.name.clone(),
        options: thing.options.clone(),
        signature: None,
        fields: thing.fields.iter().map(field).collect(),
        members: members.map(|it| it.name.clone()).collect(),
    }
}
