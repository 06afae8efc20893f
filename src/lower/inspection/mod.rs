//! Lowering for a debugger, which must find each variable and never be shown a stale one.
//!
//! A named variable then lives in memory, where `abi/inspection` says, and keeps its value until it is
//! replaced or its call ends. Where its words do go stale, because it is lent or given up, its
//! cell says so. An element is lent as a copy, since any other name for its list could still be shown.
//!
//! The standard modules' functions are lowered as usual.

pub mod cells;
mod scopes;

use rustc_hash::FxHashMap;

use super::Lowered;
use super::function::body::{Body, Origin};
use super::module::unit::Unit;
use crate::abi::inspection::{Area, Cell, Inspection, Thing, Variable, WITHHELD};
use crate::abi::layout::HEADER_SIZE;
use crate::check::tree::{self, ThingId, ThingKind, Type, VariableId};
use crate::ir::{Data, DataContents};
use crate::runtime::routine;

/// What the functions of one program share.
#[derive(Default)]
pub struct Statics {
    /// One for each global, or none at all.
    pub cells: Vec<Cell>,
    /// The globals that only their own file's functions can see, as another has the same name.
    namesakes: Vec<u32>,
}

/// Whether the program wrote its name.
fn is_named(variable: &tree::Variable) -> bool {
    !variable.name.is_empty() && variable.name != tree::Variable::HIDDEN
}

fn described(variable: &tree::Variable, cell: Cell) -> Variable {
    let (name, ty) = (variable.name.as_str().into(), variable.ty);
    Variable { name, ty, cell }
}

fn described_thing(thing: &tree::Thing) -> Thing {
    let field = |it: &tree::ThingField| {
        let unquoted = it
            .name
            .strip_prefix('\'')
            .and_then(|it| it.strip_suffix('\''));
        (unquoted.unwrap_or(&it.name).to_owned(), it.ty)
    };
    Thing {
        name: thing.name.clone(),
        fields: thing.fields.iter().map(field).collect(),
        is_opaque: thing.is_conduit,
        options: match &thing.kind {
            ThingKind::Choice(options) => options.clone(),
            ThingKind::Record | ThingKind::Tuple => Vec::new(),
        },
        shape: None,
    }
}

impl Unit<'_> {
    /// Places the globals of the program in hand, and starts its description.
    pub fn begin_inspection(&mut self) {
        if !self.options.is_inspectable {
            return;
        }
        let globals = &self.program.globals;
        let area = Area::Static(self.module.data.next_id());
        let (cells, size) = cells::lay_out(area, globals, &self.shapes);
        self.module.data.push(Data {
            name: "top-level variables".into(),
            contents: DataContents::Zeroed(size),
        });

        let mut by_name = FxHashMap::<&str, Vec<u32>>::default();
        for (index, global) in (0..).zip(globals) {
            if !self.sources.is_standard(global.span) {
                by_name.entry(&global.name).or_default().push(index);
            }
        }
        let (mut everywhere, mut namesakes) = (Vec::new(), Vec::new());
        for mut indices in by_name.into_values() {
            if indices.len() > 1 {
                indices.retain(|&index| self.summary.globals[index as usize].shared);
                namesakes.extend(indices);
            } else {
                everywhere.extend(indices);
            }
        }
        everywhere.sort_unstable();
        namesakes.sort_unstable();
        let global = |index| described(&globals[index as usize], cells[index as usize]);
        let things = (0..self.program.things.len() as u32).map(|it| Type::Thing(ThingId(it)));
        let widths = things.map(|ty| self.shapes.width(ty));
        let words = vec![WITHHELD; widths.fold(HEADER_SIZE as usize / 8, usize::max)];
        let stand_in = self.constant("withheld", words, Vec::new());
        self.inspections.push(Inspection {
            stand_in,
            things: self.program.things.iter().map(described_thing).collect(),
            globals: everywhere.into_iter().map(global).collect(),
            frames: FxHashMap::default(),
            lists_can_mix: false,
        });
        self.statics = Statics { cells, namesakes };
    }

    /// Adds what is known only once the routines have been linked.
    pub fn into_lowered(mut self) -> Lowered {
        let mixers = [routine!("mix list"), routine!("blank mixed list")];
        let can_mix = mixers.into_iter().any(|it| self.has_used(it.into()));
        for inspection in &mut self.inspections {
            inspection.lists_can_mix = can_mix;
        }
        (self.module, self.inspections)
    }

    pub fn inspects(&self, function: &tree::Function, origin: Origin) -> bool {
        self.options.is_inspectable
            && origin != Origin::Routine
            && !function.is_standard
            && !function.body.is_empty()
    }
}

impl Body<'_, '_> {
    pub fn is_inspected(&self) -> bool {
        self.unit.inspects(self.function, self.origin)
    }

    /// Comes between the function's prologue and its first sentence.
    pub fn describe_frame(&mut self) {
        let Unit {
            program, sources, ..
        } = *self.unit;
        let variable = |id| {
            let variable = program.variable(self.function, id);
            let cell = self
                .cell(id)
                .filter(|_| !sources.is_standard(variable.span));
            Some(described(variable, cell?))
        };
        let mut frame = scopes::frame(self.function, self.origin, variable);
        let file = |span| sources.file(span).map(|file| file.base);
        for &index in &self.unit.statics.namesakes {
            let global = &program.globals[index as usize];
            let mut own = frame.parameters.iter().chain(&frame.locals);
            if self.origin != Origin::Program(None)
                && file(global.span) == file(self.function.span)
                && !own.any(|it| *it.name == global.name)
            {
                frame.locals.extend(variable(VariableId::Global(index)));
            }
        }
        if let Some(inspection) = self.unit.inspections.last_mut() {
            inspection.frames.insert(self.id, frame);
        }
        // A breakpoint on the function needs a place that is not the top of a loop.
        self.code.span = self.function.body[0].span;
        self.mark_released(false);
    }
}
