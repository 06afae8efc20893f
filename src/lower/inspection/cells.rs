//! Variables in memory: reading and writing them, and saying when they may be shown.

use std::ops::Range;

use super::is_named;
use crate::abi::inspection::{Area, Cell};
use crate::check::paths::{Path, lent};
use crate::check::tree::{self, Expression, FunctionId, Type, VariableId};
use crate::ir::{self, Binary, Op, Regions, Value};
use crate::lower::function::body::{Body, Origin};
use crate::lower::function::builder::{Builder, Words};
use crate::lower::memory::regions;
use crate::lower::memory::shape::Shapes;

/// A cell for each variable, and the size of the area.
pub fn lay_out<'tree>(
    area: Area,
    variables: impl IntoIterator<Item = &'tree tree::Variable>,
    shapes: &Shapes,
) -> (Vec<Cell>, u32) {
    let mut size = 8;
    let place = |variable: &tree::Variable| {
        let offset = size;
        size += Cell::WORDS + 8 * shapes.width(variable.ty) as i32;
        Cell { area, offset }
    };
    let cells = variables.into_iter().map(place).collect();
    (cells, size as u32)
}

/// Makes a function's area, full of zeros. Gives its address, and the cell of each local that has one.
pub fn open_frame(
    locals: &[tree::Variable],
    shapes: &Shapes,
    code: &mut Builder,
) -> (Value, Vec<Option<Cell>>) {
    let (cells, size) = lay_out(Area::Frame, locals.iter().filter(|it| is_named(it)), shapes);
    let (address, zero) = (code.emit(Op::StackArea(size), ir::Type::Word), code.word(0));
    for offset in (0..size as i32).step_by(8) {
        code.store(8, region(), address, offset, zero);
    }
    let mut cells = cells.into_iter();
    let cell = |local| is_named(local).then(|| cells.next())?;
    (address, locals.iter().map(cell).collect())
}

/// Any will do that promises nothing of the word, as no access is moved.
fn region() -> Regions {
    regions::of_element(Type::Number)
}

impl Body<'_, '_> {
    fn area_address(&mut self, area: Area) -> Value {
        match area {
            Area::Frame => self.variables.frame.expect("its cells lie in it"),
            Area::Static(data) => self.code.address(data),
        }
    }

    /// The words in this range are of the type `ty`.
    pub fn read_cell(&mut self, cell: Cell, words: Range<usize>, ty: Type) -> Words {
        let address = self.area_address(cell.area);
        let offsets = words.map(|word| cell.offset + Cell::WORDS + 8 * word as i32);
        let loads = offsets.zip(self.unit.shapes.ir_types(ty));
        loads
            .map(|(offset, ty)| self.code.load(ty, 8, region(), address, offset))
            .collect()
    }

    /// Each word comes with its index.
    pub fn write_cell(&mut self, cell: Cell, words: impl Iterator<Item = (usize, Value)>) {
        let address = self.area_address(cell.area);
        for (index, word) in words {
            let offset = cell.offset + Cell::WORDS + 8 * index as i32;
            self.code.store(8, region(), address, offset, word);
        }
        self.store_flag(cell.area, cell.offset + Cell::IS_SET, true);
    }

    fn store_flag(&mut self, area: Area, offset: i32, flag: bool) {
        let (address, flag) = (self.area_address(area), self.code.word(flag.into()));
        self.code.store(4, region(), address, offset, flag);
    }

    /// The variable has given up what it held, and is not to be shown until it is next set.
    pub fn mark_unset(&mut self, id: VariableId) {
        if let Some(cell) = self.cell(id) {
            self.store_flag(cell.area, cell.offset + Cell::IS_SET, false);
        }
    }

    /// Says whether all the function's variables are about to be released.
    pub fn mark_released(&mut self, is_released: bool) {
        let area = match self.unit.statics.cells.first() {
            Some(global) if self.origin == Origin::Program(None) => Some(global.area),
            _ => self.variables.frame.map(|_| Area::Frame),
        };
        if let Some(area) = area {
            self.store_flag(area, 0, is_released);
        }
    }

    /// Adds to the loans of each variable, or with a negative `count` takes from them.
    pub fn count_loans(&mut self, holders: impl IntoIterator<Item = VariableId>, count: i64) {
        for holder in holders {
            let Some(cell) = self.cell(holder) else {
                continue;
            };
            let (address, offset) = (self.area_address(cell.area), cell.offset + Cell::LOANS);
            let loans = self.code.load(ir::Type::Word, 4, region(), address, offset);
            let loans = self.code.binary_word(Binary::Add, loans, count);
            self.code.store(4, region(), address, offset, loans);
        }
    }

    /// The variables in cells that are out of date while this call lasts.
    pub fn stale_during(&self, function: FunctionId, arguments: &[Expression]) -> Vec<VariableId> {
        if !self.unit.options.is_inspectable {
            return Vec::new();
        }
        let holder = |(index, argument)| {
            let path = Path::of(lent(argument)?)?;
            let mut replaced = self.unit.summary.loans.returned(function, index);
            (path.enters_collection() || replaced.next().is_some()).then_some(path.root)
        };
        (0..).zip(arguments).filter_map(holder).collect()
    }
}
