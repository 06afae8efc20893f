//! `Parse flags`: one call of a routine that reads a table, which `runtime/program/flags.vox` lays out.
//!
//! Each flag's value is moved into a slot before the call and out of it after, so the code has no
//! branch, however many flags there are.

use crate::abi::Feature;
use crate::check::tree::{Flag, Statement, StatementKind, Type, VariableId};
use crate::check::walk;
use crate::ir::{self, Regions};
use crate::lower::function::body::Body;
use crate::lower::function::variables::whole;
use crate::runtime::{constant, routine};

const SLOT_SIZE: u32 = 16;

/// How wide the column of spellings in `--help` may grow before a long entry sticks out of it.
const WIDEST_COLUMN: usize = 40;

impl Body<'_, '_> {
    pub fn parse_flags(&mut self, statement: &Statement, flags: &[Flag]) {
        let slots = self
            .unit
            .zeroed("flag slots", SLOT_SIZE * flags.len().max(1) as u32);
        let slots = self.code.address(slots);
        let placed = || (0..).step_by(SLOT_SIZE as usize).zip(flags);
        let mut table = Vec::new();
        for (offset, flag) in placed() {
            let value = self.read(&whole(flag.variable)).word();
            self.code.store(8, Regions::CONTENTS, slots, offset, value);
            self.add_flag_rows(&mut table, flag, offset);
        }
        let help = self.flag_help(flags);
        let is_handled = precedes_handler(&self.function.body, statement);
        let arguments = [
            self.text(&table),
            slots,
            self.text(&help),
            self.code.word(is_handled.into()),
        ];
        self.support(routine!("parse flags"), &arguments);
        for (offset, flag) in placed() {
            let value = self
                .code
                .load(ir::Type::Word, 8, Regions::CONTENTS, slots, offset);
            self.write(&whole(flag.variable), &[value]);
        }
    }

    fn add_flag_rows(&mut self, table: &mut Vec<u8>, flag: &Flag, offset: i32) {
        let (kind, feature) = match self.variable_type(flag.variable) {
            Type::Number => (constant!("number flag"), Some(Feature::NumberFlags)),
            Type::Text => (constant!("text flag"), Some(Feature::TextFlags)),
            _ => (constant!("boolean flag"), None),
        };
        for feature in feature
            .into_iter()
            .chain(flag.required.then_some(Feature::RequiredFlags))
        {
            self.use_feature(feature);
        }
        // A missing flag is named by its longest spelling.
        let named = flag.spellings.iter().max_by_key(|spelling| spelling.len());
        // No argument holds a NUL, so a spelling that does is never given.
        for spelling in flag
            .spellings
            .iter()
            .filter(|spelling| !spelling.contains(&0))
        {
            let is_required = flag.required && named == Some(spelling);
            let required = if is_required {
                constant!("required flag")
            } else {
                0
            };
            table.push((kind + required) as u8);
            table.extend(offset.to_le_bytes());
            table.extend(spelling);
            table.push(0);
        }
    }

    /// What `--help` prints after the program's name. A flag is described by its variable's name.
    fn flag_help(&self, flags: &[Flag]) -> Vec<u8> {
        let entry = |flag: &Flag| {
            let spellings = flag.spellings.join(&b", "[..]);
            let value = match self.variable_type(flag.variable) {
                Type::Number => " NUMBER",
                Type::Text => " TEXT",
                _ => "",
            };
            let name = match flag.variable {
                VariableId::Global(index) => &self.unit.program.globals[index as usize].name,
                VariableId::Local(index) => &self.function.locals[index as usize].name,
            };
            let note = match &flag.shown_default {
                _ if flag.required => " (required)".into(),
                Some(default) => format!(" (default {default})"),
                None => String::new(),
            };
            (
                format!("{}{value}", String::from_utf8_lossy(&spellings)),
                format!("{}{note}", name.replace('_', " ").trim()),
            )
        };
        let entries: Vec<_> = flags.iter().map(entry).collect();
        let widths = entries.iter().map(|(usage, _)| usage.chars().count());
        let width = widths
            .filter(|&width| width <= WIDEST_COLUMN)
            .max()
            .unwrap_or(0);
        let mut help = String::from(" [FLAG...] [ARGUMENT...]\n");
        for (usage, description) in entries {
            help += &format!("  {usage:width$}  {description}\n");
        }
        help.into_bytes()
    }
}

/// Whether `On error` is the very next sentence after this one, which lies somewhere in the block.
fn precedes_handler(block: &[Statement], statement: &Statement) -> bool {
    let is_pair = |pair: &[Statement]| {
        std::ptr::eq(&pair[0], statement) && matches!(pair[1].kind, StatementKind::OnError(_))
    };
    let mut found = block.windows(2).any(is_pair);
    for outer in block {
        walk::blocks(outer, &mut |inner| {
            found = found || precedes_handler(inner, statement)
        });
    }
    found
}
