//! An entry for each of the program's functions, and inside it one for each call that was inlined.

use std::ops::Range;

use gimli::constants as dwarf;
use gimli::write::{self, Address, AttributeValue, RangeList, Unit, UnitEntryId};
use rustc_hash::FxHashMap;

use super::lines::Row;
use super::{Placed, name_of};
use crate::codegen::target::Target;
use crate::ir::InlinedCall;
use crate::source::Span;

pub(super) struct Functions<'a> {
    unit: &'a mut Unit,
    /// The address from which ranges count.
    base: u64,
    /// The entry that names each inlined function, by its definition. Imports share their `see`.
    definitions: FxHashMap<(Span, String), UnitEntryId>,
}

impl<'a> Functions<'a> {
    pub fn new(unit: &'a mut Unit, base: u64) -> Self {
        Self {
            unit,
            base,
            definitions: FxHashMap::default(),
        }
    }

    pub fn add<T: Target>(&mut self, name: &str, placed: &Placed<T>, rows: &[Row]) -> UnitEntryId {
        let id = self.named(name);
        let entry = self.unit.get_mut(id);
        let start = AttributeValue::Address(Address::Constant(placed.start));
        entry.set(dwarf::DW_AT_low_pc, start);
        entry.set(
            dwarf::DW_AT_high_pc,
            AttributeValue::Udata(placed.size.into()),
        );
        self.add_calls(id, rows.iter().collect(), 0);
        id
    }

    fn named(&mut self, name: &str) -> UnitEntryId {
        let id = self.unit.add(self.unit.root(), dwarf::DW_TAG_subprogram);
        let entry = self.unit.get_mut(id);
        let (attribute, name) = name_of(name);
        entry.set(attribute, name);
        entry.set(dwarf::DW_AT_external, AttributeValue::FlagPresent);
        id
    }

    /// The rows agree in their first `depth` calls, the last of which is `parent`.
    fn add_calls(&mut self, parent: UnitEntryId, rows: Vec<&Row>, depth: usize) {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        let mut places = FxHashMap::<*const InlinedCall, usize>::default();
        for row in rows.into_iter().filter(|row| row.calls.len() > depth) {
            let place = *places.entry(row.calls[depth].0).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(row);
        }
        for rows in groups {
            let (call, site) = rows[0].calls[depth];
            let (definition, ranges) = (self.definition(call), self.ranges(&rows));
            let id = self.unit.add(parent, dwarf::DW_TAG_inlined_subroutine);
            let entry = self.unit.get_mut(id);
            entry.set(
                dwarf::DW_AT_abstract_origin,
                AttributeValue::UnitRef(definition),
            );
            entry.set(dwarf::DW_AT_ranges, ranges);
            if let Some(site) = site {
                entry.set(
                    dwarf::DW_AT_call_file,
                    AttributeValue::FileIndex(Some(site.file)),
                );
                entry.set(dwarf::DW_AT_call_line, AttributeValue::Udata(site.line));
            }
            self.add_calls(id, rows, depth + 1);
        }
    }

    fn definition(&mut self, call: &InlinedCall) -> UnitEntryId {
        let key = (call.definition, call.name.clone());
        if let Some(&id) = self.definitions.get(&key) {
            return id;
        }
        let id = self.named(&call.name);
        let inlined = AttributeValue::Inline(dwarf::DW_INL_inlined);
        self.unit.get_mut(id).set(dwarf::DW_AT_inline, inlined);
        self.definitions.insert(key, id);
        id
    }

    fn ranges(&mut self, rows: &[&Row]) -> AttributeValue {
        let runs = rows.chunk_by(|one, next| one.addresses.end == next.addresses.start);
        let spanned = |run: &[&Row]| run[0].addresses.start..run[run.len() - 1].addresses.end;
        let offsets = |Range { start, end }| write::Range::OffsetPair {
            begin: start - self.base,
            end: end - self.base,
        };
        let list = RangeList(runs.map(spanned).map(offsets).collect());
        AttributeValue::RangeListRef(self.unit.ranges.add(list))
    }
}
