//! An entry for each variable, with a location that first asks its cell whether it may be shown.

use std::ops::Range;

use gimli::constants::{self as dwarf, DwTag};
use gimli::write::{
    self, Address, AttributeValue, Expression, Location, LocationList, RangeList, Unit, UnitEntryId,
};
use rustc_hash::FxHashMap;

use super::types::{Types, type_of};
use super::{Placed, name_of};
use crate::abi::Type;
use crate::abi::inspection::{Area, Cell, Frame, Inspection, Variable};
use crate::abi::layout::Layout;
use crate::codegen::routine::Item;
use crate::codegen::target::Target;
use crate::ir::DataId;

pub(super) struct Variables<'a> {
    types: Types<'a>,
    addresses: &'a FxHashMap<DataId, u64>,
    /// The address of what stands in for a variable that is withheld.
    stand_in: u64,
}

/// The code in which a variable is described, counted from the unit's first.
struct Extent {
    prologue: Range<u64>,
    end: u64,
    /// The offset of the frame's area from the frame's base.
    area: i32,
}

impl<'a> Variables<'a> {
    /// Adds the globals. `addresses` has those of the data that the program keeps.
    pub fn new(
        unit: &'a mut Unit,
        inspection: &'a Inspection,
        addresses: &'a FxHashMap<DataId, u64>,
    ) -> Self {
        let root = unit.root();
        let mut variables = Self {
            types: Types::new(unit, inspection, addresses),
            addresses,
            stand_in: addresses[&inspection.stand_in],
        };
        for global in &inspection.globals {
            let location = AttributeValue::Exprloc(variables.location(global, 0));
            let id = variables.add(root, dwarf::DW_TAG_variable, global, location);
            let entry = variables.unit().get_mut(id);
            entry.set(dwarf::DW_AT_external, AttributeValue::FlagPresent);
        }
        variables
    }

    fn unit(&mut self) -> &mut Unit {
        self.types.entries.0
    }

    /// `base` is the address of the unit's first instruction.
    pub fn add_frame<T: Target>(
        &mut self,
        function: UnitEntryId,
        frame: &Frame,
        placed: &Placed<T>,
        base: u64,
    ) {
        let mut frame_base = Expression::new();
        frame_base.op(dwarf::DW_OP_call_frame_cfa);
        let entry = self.unit().get_mut(function);
        entry.set(dwarf::DW_AT_frame_base, AttributeValue::Exprloc(frame_base));

        let start = placed.start - base;
        let extent = Extent {
            prologue: start..start + u64::from(placed.prologue.unwrap_or(placed.size)),
            end: start + u64::from(placed.size),
            area: placed.routine.area - T::RETURN_ADDRESS_BYTES,
        };
        let tag = dwarf::DW_TAG_formal_parameter;
        self.add_locals(function, tag, &frame.parameters, &extent);
        self.add_locals(function, dwarf::DW_TAG_variable, &frame.locals, &extent);
        for (scope, ranges) in frame.scopes.iter().zip(scope_ranges(frame, placed)) {
            if scope.is_empty() || ranges.is_empty() {
                continue;
            }
            let pair = |range: Range<u32>| write::Range::OffsetPair {
                begin: start + u64::from(range.start),
                end: start + u64::from(range.end),
            };
            let ranges = RangeList(ranges.into_iter().map(pair).collect());
            let ranges = AttributeValue::RangeListRef(self.unit().ranges.add(ranges));
            let attributes = vec![(dwarf::DW_AT_ranges, ranges)];
            let block = (self.types.entries).add(function, dwarf::DW_TAG_lexical_block, attributes);
            self.add_locals(block, dwarf::DW_TAG_variable, scope, &extent);
        }
    }

    fn add_locals(&mut self, parent: UnitEntryId, tag: DwTag, all: &[Variable], extent: &Extent) {
        for variable in all {
            // Until the prologue has cleared the area, a cell could say anything.
            let mut unknown = Expression::new();
            self.withhold(variable.ty, &mut unknown);
            let known = self.location(variable, extent.area);
            let parts = [
                (extent.prologue.clone(), unknown),
                (extent.prologue.end..extent.end, known),
            ];
            let parts = parts.into_iter().filter(|(range, _)| !range.is_empty());
            let list = parts.map(|(range, data)| Location::OffsetPair {
                begin: range.start,
                end: range.end,
                data,
            });
            let list = self.unit().locations.add(LocationList(list.collect()));
            self.add(parent, tag, variable, AttributeValue::LocationListRef(list));
        }
    }

    fn add(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        variable: &Variable,
        location: AttributeValue,
    ) -> UnitEntryId {
        let ty = type_of(self.types.of(variable.ty));
        let attributes = vec![
            name_of(&variable.name),
            ty,
            (dwarf::DW_AT_location, location),
        ];
        self.types.entries.add(parent, tag, attributes)
    }

    /// `frame_area` is as in an [`Extent`].
    fn location(&self, variable: &Variable, frame_area: i32) -> Expression {
        let (mut code, cell) = (Expression::new(), variable.cell.offset);
        let static_area = match variable.cell.area {
            Area::Frame => None,
            Area::Static(data) if let Some(&address) = self.addresses.get(&data) => Some(address),
            // No code that is kept sets any of them.
            Area::Static(_) => {
                self.withhold(variable.ty, &mut code);
                return code;
            }
        };
        let address = |code: &mut Expression, offset: i32| match static_area {
            Some(area) => code.op_addr(Address::Constant(area + offset as u64)),
            None => code.op_fbreg((frame_area + offset).into()),
        };
        for offset in [cell + Cell::IS_SET, cell + Cell::LOANS, 0] {
            address(&mut code, offset);
            code.op_deref_size(4);
        }
        // It is set, and neither lent nor released.
        code.op(dwarf::DW_OP_plus);
        code.op(dwarf::DW_OP_gt);
        let to_value = code.op_bra();
        self.withhold(variable.ty, &mut code);
        let to_end = code.op_skip();
        code.set_target(to_value, code.next_index());
        address(&mut code, cell + Cell::WORDS);
        if Layout::of(variable.ty).is_some() {
            code.op_deref();
        }
        code.set_target(to_end, code.next_index());
        code
    }

    /// Gives a location that shows no value.
    fn withhold(&self, ty: Type, code: &mut Expression) {
        if ty == Type::Text || self.types.is_plain(ty) {
            // A piece that lies nowhere is optimised out.
            code.op_piece(self.types.size(ty) as u64);
        } else {
            // gdb aborts if it is asked for a member of a located structure that lies nowhere.
            code.op_addr(Address::Constant(self.stand_in));
        }
    }
}

/// The offsets of the code of each scope.
fn scope_ranges<T: Target>(frame: &Frame, placed: &Placed<T>) -> Vec<Vec<Range<u32>>> {
    let mut ranges = vec![Vec::<Range<u32>>::new(); frame.scopes.len()];
    let (body, mut scope) = (placed.prologue.unwrap_or(placed.size), 0);
    for (item, ends) in placed.routine.items.iter().zip(placed.offsets.windows(2)) {
        if let Item::Line(line) = item
            && ends[0] >= body
        {
            scope = frame.scope_of.get(&line.span).copied().unwrap_or(scope);
            match ranges[scope].last_mut() {
                Some(last) if last.end == ends[0] => last.end = ends[1],
                _ => ranges[scope].push(ends[0]..ends[1]),
            }
        }
    }
    ranges
}
