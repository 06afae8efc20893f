//! The code of `vox repl`: its worker, and each entry that the worker loads.
//!
//! An entry is a shared object that uses the worker's context, so the two have one heap. It copies the
//! lasting variables that it names out of the store as it starts, and back as it ends. Nothing sees the
//! store in between, since an entry that does not end is undone with its whole process.

use super::unit::Unit;
use super::{contexts, entry};
use crate::check::fallible::statement_can_fail;
use crate::check::tree::{
    Expression, ExpressionKind, Function, Lasting, Program, Statement, StatementKind, ThingId,
    Type, VariableId,
};
use crate::ir::{self, Binary, Condition, GlobalId, Id, Linkage, Op, Regions, Terminator, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::function::variables::whole;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::runtime::{constant, routine};
use crate::source::Span;

/// The worker, as a program. It listens on this descriptor.
pub fn worker(socket: i32) -> Program {
    let (span, routine) = (Span::default(), routine!("serve entries"));
    let typed = |kind, ty| Expression { span, ty, kind };
    let arguments = vec![typed(ExpressionKind::Number(socket.into()), Type::Number)];
    let serve = typed(ExpressionKind::Routine { routine, arguments }, Type::Void);
    let kind = StatementKind::Evaluate(serve);
    let main = Function {
        name: "main".into(),
        body: vec![Statement { span, kind }],
        ..Function::default()
    };
    Program {
        main,
        ..Program::default()
    }
}

pub fn lower_worker(unit: &mut Unit) {
    let size = constant!("commons size") + constant!("store size");
    unit.zeroed("commons", size as u32);
    entry::lower_program(unit);
}

/// The module's one export, which is given the context.
pub fn lower_entry(unit: &mut Unit) {
    let top_level = unit.top_level();
    let flagged = &mut unit.module.functions[top_level];
    (flagged.parameters, flagged.results) = (vec![ir::Type::Word], vec![ir::Type::Word]);
    unit.work();
    let may_recurse = entry::recurses(&unit.module);

    let (program, parameters) = (unit.program, vec![ir::Type::Word]);
    let mut signature = ir::Function::new("entry".into(), Linkage::Export, parameters, Vec::new());
    signature.short_parameters = vec![true];
    unit.build(signature, |body, context| {
        body.adopt_context(context[0]);
        if may_recurse {
            body.guard_the_stack();
        }
        let store = body.support_word(routine!("session store"), &[]);
        for &(kind, place) in program.entry.iter().flat_map(|it| &it.option_tables) {
            let names = body.option_names(kind);
            (body.code).store(8, Regions::CONTENTS, store, place as i32, names);
        }
        for lasting in program.lasting().filter(|it| it.is_restored) {
            body.restore(store, lasting);
        }
        let is_viewer = |it: &&Lasting| {
            body.unit
                .summary
                .usages
                .usage(None, it.variable())
                .only_looks()
        };
        let viewers: Vec<_> = program.lasting().filter(is_viewer).collect();
        let hold = |it: &&Lasting| it.is_restored.then(|| body.held(it.variable()));
        let before: Vec<_> = viewers.iter().map(hold).collect();
        let at = constant!("stored flag") as i32;
        let flag = (body.code).load(ir::Type::Word, 8, Regions::CONTENTS, store, at);
        let flag = body.call_function(top_level, vec![flag])[0];
        body.code.store(8, Regions::CONTENTS, store, at, flag);
        if echo_can_fail(program) {
            let at = constant!("stored flag of the echo") as i32;
            body.code.store(8, Regions::CONTENTS, store, at, flag);
        }
        for (viewer, before) in viewers.iter().zip(&before) {
            body.stop_sharing(viewer.variable(), before.as_deref());
        }
        let frozen: Vec<_> = program.main.body.iter().filter_map(frozen_by).collect();
        for lasting in program.lasting() {
            if lasting.is_kept && !frozen.contains(&lasting.variable()) {
                body.save(store, lasting);
            }
        }
        body.code.terminate(Terminator::Return(Vec::new()));
    });
    unit.module.is_entered_once = true;
    entry::add_emulation(unit);
    unit.work();
    contexts::pass(unit);
}

/// Only then is the flag that the entry leaves its own.
fn echo_can_fail(program: &Program) -> bool {
    let is_echo = program.entry.as_ref().is_some_and(|it| it.is_echo);
    is_echo && program.main.body.last().is_some_and(statement_can_fail)
}

fn frozen_by(statement: &Statement) -> Option<VariableId> {
    let StatementKind::Evaluate(call) = &statement.kind else {
        return None;
    };
    match &call.kind {
        ExpressionKind::Routine { routine, arguments } if *routine == routine!("freeze") => {
            match &arguments[0].kind {
                ExpressionKind::Read(place) => Some(place.variable),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Body<'_, '_> {
    /// Each word of a variable: its IR global, its type and its offset in the store. One that the entry
    /// never names has none.
    fn stored_words(&self, lasting: &Lasting) -> Vec<(GlobalId, ir::Type, i32)> {
        let Some(first) = self.unit.shared[lasting.global as usize] else {
            return Vec::new();
        };
        let ty = self.variable_type(lasting.variable());
        let word = |(index, ty)| {
            let offset = lasting.place as usize + 8 * index;
            (GlobalId::new(first.index() + index), ty, offset as i32)
        };
        let types = self.unit.shapes.ir_types(ty);
        types.enumerate().map(word).collect()
    }

    fn restore(&mut self, store: Value, lasting: &Lasting) {
        for (global, ty, offset) in self.stored_words(lasting) {
            let word = self.code.load(ty, 8, Regions::CONTENTS, store, offset);
            (self.code).emit(Op::WriteGlobal(global, word), ir::Type::Void);
        }
    }

    fn save(&mut self, store: Value, lasting: &Lasting) {
        for (global, ty, offset) in self.stored_words(lasting) {
            let word = self.code.emit(Op::ReadGlobal(global), ty);
            self.code.store(8, Regions::CONTENTS, store, offset, word);
        }
    }

    /// What a variable holds, with one more reference.
    fn held(&mut self, variable: VariableId) -> Words {
        let Operand { ty, words, .. } = self.read(&whole(variable));
        self.own(Operand::new(ty, words, Hold::Borrowed)).words
    }

    /// Gives a viewer a copy of its own, unless it still has what it had `before`, which may have other
    /// names. That has been held meanwhile, so that no other block could take its address.
    fn stop_sharing(&mut self, viewer: VariableId, before: Option<&[Value]>) {
        let Operand { ty, words, .. } = self.read(&whole(viewer));
        let mut is_changed = self.code.word(before.is_none().into());
        for (&now, &then) in words.iter().zip(before.unwrap_or_default()) {
            if self.code.function.ty(now) == ir::Type::Word {
                let differs = self.code.compare(Condition::NotEqual, now, then);
                is_changed = self.code.binary(Binary::Or, is_changed, differs);
            }
        }
        let shared = Operand {
            nesting: Nesting::Element,
            ..Operand::new(ty, words.clone(), Hold::Owned)
        };
        let own = self.either(is_changed, |body| body.unshare(shared).words, |_| words);
        self.write(&whole(viewer), &own);
        before.into_iter().for_each(|it| self.release(ty, it));
    }

    /// A variable that is about to be frozen changes no more in this entry, but may in the next. So
    /// what it holds is saved now, with a reference of its own, and the threads get a copy.
    pub fn save_before_freezing(&mut self, variable: VariableId) {
        let lasting = self.unit.program.lasting_variable(variable);
        if let Some(lasting) = lasting.filter(|it| it.is_kept) {
            self.held(variable);
            let store = self.support_word(routine!("session store"), &[]);
            self.save(store, lasting);
        }
    }

    /// What a shape has for the options of a kind of function that outlasts the entry.
    pub fn stored_options(&self, choice: ThingId) -> Option<Vec<u8>> {
        let tables = &self.unit.program.entry.as_ref()?.option_tables;
        let (_, place) = tables.iter().find(|it| it.0 == choice)?;
        let [first, last] = [constant!("end of option"), constant!("end of options")];
        Some([&[first as u8], place.to_string().as_bytes(), &[last as u8]].concat())
    }
}
