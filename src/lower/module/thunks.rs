//! Calls into and out of a shared library.
//!
//! An export has two entry thunks. Vox calls the inner one, passing its context first and the error
//! flag last, and texts as they are. The symbol itself is the thunk for C, which finds a context
//! for the calling thread and passes texts as `char *`.

use std::ops::Range;

use super::threads::Guests;
use super::unit::Unit;
use crate::abi::{CAN_FAIL, layout};
use crate::check::tree::{self, Foreign, Type, Variable};
use crate::ir::{
    self, AbiCheck, Binary, Condition, Function, FunctionId, Linkage, Terminator, Value,
};
use crate::lower::function::body::{Body, FLAG};
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Operand};
use crate::runtime::{routine, state};

/// The signature of a function's inner thunk.
fn inner_signature(
    unit: &Unit,
    function: &tree::Function,
    result: Type,
    linkage: Linkage,
) -> Function {
    let mut signature = unit.signature(function, linkage);
    signature.parameters.insert(0, ir::Type::Word);
    signature.parameters.push(ir::Type::Word);
    let returned = returned_types(function, result).flat_map(|ty| unit.shapes.ir_types(ty));
    signature.results = returned.chain([ir::Type::Word]).collect();
    signature
}

/// The result, and then each changeable parameter.
pub fn returned_types(function: &tree::Function, result: Type) -> impl Iterator<Item = Type> {
    let changeable = function.locals[..function.parameters]
        .iter()
        .filter(|it| it.is_changeable);
    [result].into_iter().chain(changeable.map(|it| it.ty))
}

/// Makes both thunks of an export, and gives the one with the symbol. A result whose type is not in
/// the `.lib` is dropped. `set_up` is called first.
pub fn export(
    unit: &mut Unit,
    export: &Foreign,
    publishes_result: bool,
    set_up: Option<FunctionId>,
    guests: &mut Guests,
) -> FunctionId {
    let function = &unit.program.functions[export.function.0 as usize];
    let result = if publishes_result {
        function.result
    } else {
        Type::Void
    };
    let inner = unit.build(
        inner_signature(unit, function, result, Linkage::Foreign),
        |body, words| {
            body.adopt_context(words[0]);
            body.code.slots[FLAG] = words[words.len() - 1];
            let results = body.call_export(export, &words[1..words.len() - 1], result, set_up);
            body.leave_thunk(results);
        },
    );

    let mut outer = inner_signature(unit, function, result, Linkage::Export);
    let can_fail = unit.summary.failures.can_fail(export.function);
    outer.abi_check = Some(AbiCheck {
        hash: export.abi_hash | if can_fail { CAN_FAIL } else { 0 },
        other: inner,
    });
    outer.name.clone_from(&export.symbol);
    outer.parameters = unit.signature(function, Linkage::Program).parameters;
    let locals = function.locals[..function.parameters].iter();
    let leaves = locals.flat_map(|local| unit.shapes.leaves(local.ty));
    let is_short = |leaf| leaf == Type::Boolean || layout::Layout::of(leaf).is_some();
    outer.short_parameters = leaves.map(is_short).collect();
    unit.build(outer, |body, words| {
        let guest = body.admit_guest(guests);
        let start = body.support_word(routine!("enter from host"), &[]);
        body.write_state(state!("process start"), start);
        let (words, texts) = body.arguments_from_host(function, words);
        for (parameter, range) in body
            .parameter_words(function)
            .filter(|it| it.0.is_changeable)
        {
            body.own(Operand::new(parameter.ty, &words[range], Hold::Borrowed));
        }
        let mut results = body.call_export(export, &words, result, set_up);
        texts
            .into_iter()
            .for_each(|text| body.release(Type::Text, &[text]));
        let mut rest = &mut results[..];
        for ty in returned_types(function, result) {
            let words = rest.split_off_mut(..body.unit.shapes.width(ty));
            body.give_to_host(ty, words.unwrap_or_default(), guest, guests);
        }
        body.support(routine!("return to host"), &[]);
        body.dismiss_guest(guests);
        body.code.slots[FLAG] = body.bare_reason(body.code.slots[FLAG]);
        body.leave_thunk(results);
    })
}

impl Body<'_, '_> {
    /// Each parameter, and which of the words that are passed are its.
    fn parameter_words<'a>(
        &self,
        function: &'a tree::Function,
    ) -> impl Iterator<Item = (&'a Variable, Range<usize>)> + use<'a> {
        let mut end = 0;
        let with_words = |it: &'a Variable| {
            let start = end;
            end += self.unit.shapes.width(it.ty);
            (it, start..end)
        };
        let all: Vec<_> = function.locals[..function.parameters]
            .iter()
            .map(with_words)
            .collect();
        all.into_iter()
    }

    /// The caller only lends its things, and must not be left with a field that has another name.
    fn call_export(
        &mut self,
        export: &Foreign,
        words: &[Value],
        result: Type,
        set_up: Option<FunctionId>,
    ) -> Words {
        if let Some(set_up) = set_up {
            self.call_function(set_up, Vec::new());
        }
        let function = &self.unit.program.functions[export.function.0 as usize];
        let usages = &self.unit.summary.usages;
        let usage = |index| usages.parameter(export.function, index);
        let mut words = words.to_vec();
        for (index, (parameter, range)) in (0..).zip(self.parameter_words(function)) {
            if usage(index).takes_over(parameter.ty) {
                let lent = Operand::new(parameter.ty, &words[range.clone()], Hold::Borrowed);
                let copy = self.unshare(lent);
                words[range].copy_from_slice(&copy.words);
            }
        }
        let threads_flag = self.unit.threads_flag(export.function);
        words.extend(threads_flag.then_some(self.code.slots[FLAG]));
        let callee = self.unit.function(export.function);
        let mut results = self.call_function(callee, words);
        if threads_flag && let Some(flag) = results.pop() {
            self.code.slots[FLAG] = flag;
        }
        let mut rest = results.into_iter();
        let mut next = |body: &Self, ty| {
            let words: Words = rest.by_ref().take(body.unit.shapes.width(ty)).collect();
            Operand::new(ty, words, Hold::Owned)
        };
        let (given, mut returned) = (next(self, function.result), Words::new());
        match result {
            Type::Void => self.discard(given),
            _ => returned = given.words,
        }
        for (index, parameter) in (0..).zip(&function.locals[..function.parameters]) {
            if parameter.is_changeable {
                let mut changed = next(self, parameter.ty);
                if matches!(parameter.ty, Type::Thing(_)) && usage(index).is_kept {
                    changed = self.unshare(changed);
                }
                returned.extend(changed.words);
            }
        }
        returned
    }

    fn leave_thunk(&mut self, results: Words) {
        let results = results.into_iter().chain([self.code.slots[FLAG]]).collect();
        self.code.terminate(Terminator::Return(results));
    }

    /// The arguments as Vox has them, and the texts that were made for that.
    fn arguments_from_host(
        &mut self,
        function: &tree::Function,
        words: &[Value],
    ) -> (Vec<Value>, Vec<Value>) {
        let parameters = function.locals[..function.parameters].iter();
        let leaves: Vec<_> = parameters
            .flat_map(|local| self.unit.shapes.leaves(local.ty))
            .collect();
        let mut texts = Vec::new();
        let convert = |(leaf, &word)| match leaf {
            Type::Text => {
                texts.push(self.support_word(routine!("text from host"), &[word]));
                texts[texts.len() - 1]
            }
            // Only the low byte of a C `bool` is defined.
            Type::Boolean => {
                let byte = self.code.binary_word(Binary::And, word, 0xFF);
                self.code.compare_word(Condition::NotEqual, byte, 0)
            }
            _ => word,
        };
        (leaves.into_iter().zip(words).map(convert).collect(), texts)
    }

    /// Puts something that is returned into the form that C takes it in.
    fn give_to_host(&mut self, ty: Type, words: &mut [Value], guest: Value, guests: &mut Guests) {
        for (part, range) in self.unit.shapes.parts(ty) {
            self.keep_for_guest(part, &words[range.clone()], guest, guests);
            if part == Type::Text {
                let text = &mut words[range.start];
                *text = self
                    .code
                    .binary_word(Binary::Add, *text, layout::TEXT_BYTES.into());
            }
        }
    }

    /// The body of a function that a library supplies: a call that is refused if the library is no
    /// longer the one it was compiled against. `words` are the parameters and the flag.
    pub fn call_import(&mut self, import: &Foreign, words: &[Value]) {
        let mut signature = inner_signature(
            self.unit,
            self.function,
            self.function.result,
            Linkage::Import,
        );
        signature.name.clone_from(&import.symbol);
        let refusal = Function::new(
            "changed library".into(),
            Linkage::Foreign,
            Vec::new(),
            Vec::new(),
        );
        let other = self.unit.build(refusal, |body, _| {
            let name = body.text(import.symbol.as_bytes());
            body.support(routine!("refuse library"), &[name]);
            body.code.terminate(Terminator::Unreachable);
        });
        signature.abi_check = Some(AbiCheck {
            hash: import.abi_hash,
            other,
        });
        let callee = self.unit.import(signature);
        let arguments = [&[self.context()], words].concat();
        let results = self.call_function(callee, arguments);
        self.code.terminate(Terminator::Return(results.into_vec()));
    }
}
