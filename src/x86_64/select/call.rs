//! Both sides of a call, and system calls.

use super::Selector;
use crate::ir::{FunctionId, Type, Value};
use crate::x86_64::convention::{SYSTEM_CALL_ARGUMENTS, Signature, Summary};
use crate::x86_64::instruction::{Instruction, Memory, Mnemonic, Operand, Width};
use crate::x86_64::label::Target;
use crate::x86_64::machine::{Action, Exit, Fixed, Step};
use crate::x86_64::register::{Class, INCOMING, LOCALS, OUTGOING, RAX, RDI, RegisterSet};

pub fn move_of(ty: Type) -> Mnemonic {
    match ty {
        Type::Float => Mnemonic::Movsd,
        Type::Vector(_) => Mnemonic::Movups,
        Type::Word | Type::Void => Mnemonic::Mov,
    }
}

impl Selector<'_, '_> {
    fn own_signature(&self) -> Signature {
        Signature::of(self.function, Memory::at(INCOMING, 8))
    }

    pub(super) fn enter(&mut self, parameters: &[Value]) {
        self.span = self.function.span;
        let module = self.context.module;
        let entry = module.entry.map(|entry| &module.functions[entry]);
        let places = match entry.is_some_and(|entry| std::ptr::eq(entry, self.function)) {
            true => vec![Operand::Address(Memory::at(INCOMING, 0))],
            false => self.own_signature().parameters,
        };
        let used = parameters.iter().zip(places);
        let used = used.filter_map(|(&value, place)| Some((self.registers[value]?, place)));
        let pointer = self.hidden_pointer.map(|pointer| (pointer, RDI.into()));
        self.push(Step::Fixed(Fixed {
            action: Action::Enter,
            inputs: Box::default(),
            outputs: used.chain(pointer).collect(),
            clobbers: RegisterSet::NONE,
            stack_bytes: 0,
        }));
    }

    pub(super) fn leave(&mut self, results: &[Value]) -> Exit {
        let signature = self.own_signature();
        if !signature.hidden_pointer {
            return Exit::Return(self.placed(signature.results, results));
        }
        let pointer = self
            .hidden_pointer
            .unwrap_or_else(|| self.temporary(Class::Word));
        self.hidden_pointer = Some(pointer);
        for (index, &result) in (0..).zip(results) {
            let (place, source) = (Memory::at(pointer, 8 * index), self.register(result));
            let mnemonic = move_of(self.function.ty(result));
            self.effect(mnemonic, Width::Qword, place.into(), source.into());
        }
        Exit::Return(vec![(RAX.into(), pointer.into())])
    }

    fn placed(
        &mut self,
        places: impl IntoIterator<Item = Operand>,
        values: &[Value],
    ) -> Vec<(Operand, Operand)> {
        let pairs = places.into_iter().zip(values);
        pairs
            .map(|(place, &value)| (place, self.source(value)))
            .collect()
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Value]) {
        let callee = &self.context.module.functions[id];
        let signature = Signature::of(callee, Memory::at(OUTGOING, 0));
        let mut results = std::mem::take(&mut self.results);
        let mut inputs = self.placed(signature.parameters, arguments);
        let mut outputs = Vec::new();
        let mut area = 0;
        if signature.hidden_pointer {
            area = self.new_area(8 * callee.results.len() as u32);
            inputs.push((RDI.into(), Operand::Address(Memory::at(LOCALS, area))));
        } else {
            let output = |(index, result)| (result, signature.results[index]);
            outputs = results.drain(..).map(output).collect();
        }
        let summary = self.context.summaries[id].unwrap_or_else(Summary::unknown);
        let action = Action::Call(self.context.labels.of(Target::Function(id)));
        self.push(Step::Fixed(Fixed {
            action,
            inputs: inputs.into(),
            outputs: outputs.into(),
            clobbers: summary.clobbers,
            stack_bytes: signature.stack_bytes,
        }));
        for (index, result) in results {
            let place = Memory::at(LOCALS, area + 8 * index as i32);
            self.define(
                move_of(callee.results[index]),
                Width::Qword,
                result,
                place.into(),
            );
        }
    }

    pub(super) fn system_call(&mut self, value: Value, arguments: &[Value]) {
        let number = arguments
            .first()
            .and_then(|&first| self.function.as_word(first));
        let number = number.and_then(|number| u32::try_from(number).ok());

        let inputs = self.placed(SYSTEM_CALL_ARGUMENTS.map(Operand::from), arguments);
        let output = self.registers[value].map(|result| (result, RAX.into()));
        self.push(Step::Fixed(Fixed {
            action: Action::SystemCall(number),
            inputs: inputs.into(),
            outputs: output.into_iter().collect(),
            clobbers: Instruction::bare(Mnemonic::Syscall(number)).written(),
            stack_bytes: 0,
        }));
    }
}
