//! Where each variable lives, and what it holds when its function starts and ends.
//!
//! A local, or a top-level variable that no function names, is a run of slots. Other top-level
//! variables are IR globals. For a debugger, all that have names are cells in memory (`inspection`). A variable owns what it holds, except for a parameter that is never
//! given anything else: that one borrows from the caller. A thing that the function changes is copied
//! by the caller, which may know that no copy is needed.

use std::ops::Range;

use super::body::{BAD_CAST, Body, FLAG, HALTED, Origin};
use super::builder::Builder;
use super::labels::Slots;
use crate::abi::inspection::Cell;
use crate::check::tree::{Function, Place, Statement, StatementKind, Type, VariableId};
use crate::check::walk;
use crate::ir::{self, GlobalId, Id, Op, Value};
use crate::lower::analysis::early_reads;
use crate::lower::analysis::usage::Usage;
use crate::lower::inspection::cells;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::module::unit::Unit;

pub struct Variables {
    /// The function's locals and, at the top level, the globals after them.
    all: Vec<Variable>,
    locals: usize,
    /// The address of the area that holds its cells.
    pub frame: Option<Value>,
}

#[derive(Clone, Copy)]
struct Variable {
    id: VariableId,
    ty: Type,
    home: Home,
    owned: bool,
    /// What it holds goes back to the place that it stands for, so it is never released or given up.
    is_changeable: bool,
}

#[derive(Clone, Copy)]
enum Home {
    Slots(usize),
    Globals(GlobalId),
    Cell(Cell),
}

impl Variables {
    pub fn new(unit: &Unit, function: &Function, origin: Origin, code: &mut Builder) -> Self {
        let globals = if origin == Origin::Program(None) {
            &unit.program.globals[..]
        } else {
            &[]
        };
        let opened = (unit.inspects(function, origin))
            .then(|| cells::open_frame(&function.locals, &unit.shapes, code));
        let (frame, cells) = opened.unzip();
        let mut cells = cells.into_iter().flatten();
        let locals = (0..).map(VariableId::Local).zip(&function.locals);
        let all = locals
            .chain((0..).map(VariableId::Global).zip(globals))
            .map(|(id, variable)| {
                let lasting = unit.program.lasting_variable(id);
                let cell = cells.next().flatten().map(Home::Cell);
                let home = cell.or(shared_home(unit, id)).unwrap_or_else(|| {
                    let first = code.slots.count();
                    for ty in unit.shapes.ir_types(variable.ty) {
                        let zero = code.zero(ty);
                        code.slots.add(zero);
                    }
                    Home::Slots(first)
                });
                Variable {
                    id,
                    ty: variable.ty,
                    home,
                    owned: !lasting.is_some_and(|it| it.is_kept),
                    is_changeable: variable.is_changeable,
                }
            });
        Self {
            all: all.collect(),
            locals: function.locals.len(),
            frame,
        }
    }

    fn position(&self, id: VariableId) -> usize {
        match id {
            VariableId::Local(index) => index as usize,
            VariableId::Global(index) => self.locals + index as usize,
        }
    }

    pub fn is_borrowed(&self, id: VariableId) -> bool {
        matches!(id, VariableId::Local(_)) && !self.all[self.position(id)].owned
    }

    /// Those that must be released, in the order of their slots.
    pub fn owners(&self, is_counted: impl Fn(Type) -> bool) -> Vec<VariableId> {
        let owners = self
            .all
            .iter()
            .filter(|it| it.owned && !it.is_changeable && is_counted(it.ty));
        owners.map(|variable| variable.id).collect()
    }

    pub fn is_owned_local(&self, id: VariableId) -> bool {
        matches!(id, VariableId::Local(_)) && {
            let variable = self.all[self.position(id)];
            variable.owned && !variable.is_changeable
        }
    }
}

fn shared_home(unit: &Unit, id: VariableId) -> Option<Home> {
    match id {
        VariableId::Global(index) => match unit.statics.cells.get(index as usize) {
            Some(&cell) => Some(Home::Cell(cell)),
            None => unit.shared[index as usize].map(Home::Globals),
        },
        VariableId::Local(_) => None,
    }
}

impl Body<'_, '_> {
    pub fn variable_type(&self, id: VariableId) -> Type {
        self.unit.program.variable(self.function, id).ty
    }

    fn home(&self, id: VariableId) -> Home {
        shared_home(self.unit, id)
            .unwrap_or_else(|| self.variables.all[self.variables.position(id)].home)
    }

    pub fn cell(&self, id: VariableId) -> Option<Cell> {
        match self.home(id) {
            Home::Cell(cell) => Some(cell),
            Home::Slots(_) | Home::Globals(_) => None,
        }
    }

    pub fn usage(&self, id: VariableId) -> Usage {
        match self.origin {
            Origin::Program(function) => self.unit.summary.usages.usage(function, id),
            Origin::Routine => Usage {
                is_set: true,
                walks: false,
                escapes: true,
                is_kept: true,
                is_consumed: false,
                is_changeable: false,
            },
        }
    }

    /// Whether it is a thing that never changes its collections, and so may share them with others.
    pub fn is_frozen(&self, id: VariableId) -> bool {
        matches!(self.variable_type(id), Type::Thing(_))
            && !self.variables.is_borrowed(id)
            && self.usage(id).only_looks()
    }

    /// Whether no other function can see it.
    pub fn is_private(&self, id: VariableId) -> bool {
        match (self.home(id), id) {
            (Home::Slots(_), _) | (_, VariableId::Local(_)) => true,
            (Home::Cell(_), VariableId::Global(index)) => {
                !self.unit.summary.globals[index as usize].shared
            }
            (Home::Globals(_), _) => false,
        }
    }

    pub fn read(&mut self, place: &Place) -> Operand {
        let whole = self.variable_type(place.variable);
        let (ty, range) = self.unit.shapes.field(whole, &place.fields);
        let words = match self.home(place.variable) {
            Home::Slots(first) => self
                .code
                .slots
                .run(first + range.start..first + range.end)
                .into(),
            Home::Globals(first) => {
                let global = |offset| GlobalId::new(first.index() + offset);
                let types = self.unit.shapes.ir_types(ty);
                let reads = range.map(global).map(Op::ReadGlobal).zip(types);
                reads.map(|(read, ty)| self.code.emit(read, ty)).collect()
            }
            Home::Cell(cell) => self.read_cell(cell, range, ty),
        };
        let volatile = match place.variable {
            VariableId::Global(index) => {
                let used = self.unit.summary.globals[index as usize];
                used.set_by_function || used.shared && matches!(ty, Type::Thing(_))
            }
            VariableId::Local(_) => false,
        };
        // Another name may reach its fields, so it is never lent across a change, nor moved unchecked.
        let is_aliased = matches!(ty, Type::Thing(_)) && self.usage(place.variable).is_kept;
        let is_lent = self.lent.iter().any(|lent| lent.overlaps(place));
        let hold = if volatile || is_aliased || is_lent {
            Hold::Volatile
        } else {
            Hold::Borrowed
        };
        let nesting = if self.is_frozen(place.variable) {
            Nesting::Element
        } else if place.fields.is_empty() && !is_aliased {
            Nesting::Named
        } else {
            Nesting::Field
        };
        Operand {
            ty,
            words,
            hold,
            nesting,
        }
    }

    /// Stores without releasing what was there.
    pub fn write(&mut self, place: &Place, words: &[Value]) {
        self.write_changes(place, &[], words);
    }

    /// As [`Self::write`], but for the words that are as they were.
    pub fn write_changes(&mut self, place: &Place, old: &[Value], words: &[Value]) {
        let whole = self.variable_type(place.variable);
        let (_, range) = self.unit.shapes.field(whole, &place.fields);
        let start = range.start;
        let changes = range
            .zip(words)
            .filter(|&(offset, word)| old.get(offset - start) != Some(word));
        match self.home(place.variable) {
            Home::Slots(first) => {
                for (offset, &word) in changes {
                    self.code.slots[first + offset] = word;
                }
            }
            Home::Globals(first) => {
                for (offset, &word) in changes {
                    let global = GlobalId::new(first.index() + offset);
                    self.code
                        .emit(Op::WriteGlobal(global, word), ir::Type::Void);
                }
            }
            Home::Cell(cell) => self.write_cell(cell, changes.map(|(at, &word)| (at, word))),
        }
    }

    /// Stores what the place is to own, and releases what it had.
    pub fn replace(&mut self, place: &Place, words: &[Value]) {
        let (ty, _) = self
            .unit
            .shapes
            .field(self.variable_type(place.variable), &place.fields);
        let old = self.unit.shapes.is_counted(ty).then(|| self.read(place));
        self.write(place, words);
        if let Some(old) = old {
            self.release(ty, &old.words);
        }
    }

    /// The slots of a variable or of a field of it. A global or a cell has none.
    pub fn slots_of(&self, id: VariableId, fields: &[u32]) -> Range<usize> {
        let Home::Slots(first) = self.home(id) else {
            return 0..0;
        };
        let (_, range) = self.unit.shapes.field(self.variable_type(id), fields);
        first + range.start..first + range.end
    }

    /// The slots that can change within these statements, and some more.
    pub fn changing_slots(&self, block: &[Statement], more: &[usize]) -> Slots {
        let mut slots = more.to_vec();
        slots.extend(self.tracks_flag.then_some(FLAG));
        let is_lent = |slot: &&usize| ![FLAG, BAD_CAST, HALTED].contains(slot);
        slots.extend(self.sentence_slots.iter().filter(is_lent));
        walk::statements(block, &mut |statement| {
            walk::lent_places(statement, &mut |it| {
                slots.extend(self.slots_of(it.variable, &it.fields))
            });
            let emptied = self.lifetimes.emptied(statement).into_iter();
            slots.extend(emptied.flat_map(|word| self.slots_of_word(word)));
            walk::own_targets(statement, &mut |id| {
                let fields = match &statement.kind {
                    StatementKind::Assign { place, .. } => &place.fields[..],
                    _ => &[],
                };
                slots.extend(self.slots_of(id, fields));
            });
        });
        slots.sort_unstable();
        slots.dedup();
        slots.into()
    }

    /// Gives back the IR parameters that are left over.
    pub fn receive_parameters<'all>(&mut self, mut values: &'all [Value]) -> &'all [Value] {
        let mut assigned = vec![false; self.function.locals.len()];
        walk::statements(&self.function.body, &mut |statement| {
            walk::targets(statement, &mut |id| {
                if let VariableId::Local(index) = id {
                    assigned[index as usize] = true;
                }
            });
        });
        for (index, &assigned) in assigned[..self.function.parameters].iter().enumerate() {
            let Variable { id, ty, .. } = self.variables.all[index];
            let (own, rest) = values.split_at(self.unit.shapes.width(ty));
            values = rest;
            let is_taken_over = self.usage(id).takes_over(ty) || self.usage(id).is_changeable;
            if assigned && !is_taken_over {
                self.own(Operand::new(ty, own, Hold::Borrowed));
            }
            self.variables.all[index].owned = assigned || is_taken_over;
            self.write(&whole(id), own);
        }
        values
    }

    /// Gives its empty value to each variable that might be read before it is set. The rest start
    /// as zeros, which are safe to release.
    pub fn start_variables(&mut self) {
        let is_top_level = self.origin == Origin::Program(None);
        let globals = if is_top_level {
            &self.unit.summary.globals[..]
        } else {
            &[]
        };
        let mut unset = early_reads::find(self.function, globals, &self.unit.summary.failures);
        // An earlier entry of `vox repl` has set some, and a later one may read any.
        let program = self.unit.program;
        unset.retain(|&id| program.lasting_variable(id).is_none());
        let new = program
            .lasting()
            .filter(|it| is_top_level && !it.is_restored);
        for id in unset.into_iter().chain(new.map(|it| it.variable())) {
            let ty = self.variable_type(id);
            let empty = self.empty(ty);
            self.write(&whole(id), &empty.words);
        }
    }
}

pub fn whole(variable: VariableId) -> Place {
    Place {
        variable,
        fields: Vec::new(),
    }
}
