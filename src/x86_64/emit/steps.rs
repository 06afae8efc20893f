//! Each kind of step, with its operands wherever the allocation put them.

use super::Emitter;
use crate::x86_64::fragment::End;
use crate::x86_64::instruction::{Flag, Instruction, Memory, Mnemonic, Operand, Width};
use crate::x86_64::machine::{Action, Fixed, Step};
use crate::x86_64::register::{Class, OUTGOING, RAX, RCX, RDX, Register, RegisterSet};

impl Emitter<'_> {
    pub(super) fn step(&mut self, step: &Step) {
        match *step {
            Step::Define(instruction) => self.define(instruction),
            Step::Update {
                result,
                instruction,
            } => self.update(result, instruction),
            Step::Effect(instruction) => self.effect(instruction),
            Step::Guard(flag) => {
                let rest = self.sequel();
                self.finish(End::Stop);
                self.guard = Some((self.current, flag, rest));
                self.current = rest;
            }
            Step::Fixed(ref fixed) => self.fixed(fixed),
        }
    }

    fn scratch(&mut self, standing_for: Register) -> Register {
        let index = standing_for.virtual_index();
        let class = index.map_or(Class::Word, |index| self.function.virtuals[index].class);
        let mut free = self.allocation.scratch(self.position, class);
        let scratch = free.find(|&register| !self.scratch_taken.contains(register));
        let scratch =
            scratch.expect("the allocator leaves a register for each operand that needs one");
        self.scratch_taken.insert(scratch);
        scratch
    }

    /// A real register that holds the value.
    fn loaded(&mut self, register: Register) -> Register {
        let place = self.place(register);
        place.as_register().unwrap_or_else(|| {
            let mut free = self.allocation.scratch(self.position, Class::Word);
            if let Some((_, echo)) = self
                .echo
                .filter(|&(slot, echo)| slot == place && free.any(|free| free == echo))
                && !self.scratch_taken.contains(echo)
            {
                self.scratch_taken.insert(echo);
                return echo;
            }
            let scratch = self.scratch(register);
            self.copy(scratch.into(), place, false);
            self.echo = Some((place, scratch));
            scratch
        })
    }

    /// A spilled register becomes its slot, unless it is part of an address.
    fn real(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Register(register) => self.place(register),
            Operand::Memory(mut memory) => {
                memory.base = memory.base.map(|base| self.loaded(base));
                memory.index = memory.index.map(|index| self.loaded(index));
                memory.into()
            }
            Operand::None | Operand::Immediate(_) | Operand::Address(_) => operand,
        }
    }

    /// The register in which to make a result, before copying it to its home.
    fn workplace(&mut self, result: Register) -> Operand {
        match self.place(result) {
            Operand::Memory(_) => self.scratch(result).into(),
            place => place,
        }
    }

    fn define(&mut self, instruction: Instruction) {
        let Instruction {
            mnemonic,
            width,
            operands: [Operand::Register(result), source],
        } = instruction
        else {
            unreachable!("a definition's first operand is a register");
        };
        let (source, target) = (self.real(source), self.workplace(result));
        let mut run =
            |mnemonic, width, source| self.run(Instruction::new(mnemonic, width, target, source));
        match mnemonic {
            Mnemonic::Mov if width == Width::Qword => self.copy(target, source, false),
            Mnemonic::Movq if source.is_memory() => self.copy(target, source, false),
            Mnemonic::Movzx(_) => run(mnemonic, Width::Dword, source),
            Mnemonic::Set(_) => {
                run(mnemonic, width, source);
                run(Mnemonic::Movzx(Width::Byte), Width::Dword, target);
            }
            // These two keep the upper half of their target, and would wait for its last writer.
            Mnemonic::Cvtsi2sd => {
                run(Mnemonic::Xorps, width, target);
                run(mnemonic, width, source);
            }
            Mnemonic::Sqrtsd => {
                self.copy(target, source, false);
                self.run(Instruction::new(mnemonic, width, target, target));
            }
            _ => run(mnemonic, width, source),
        }
        self.send_home(result, target);
    }

    fn update(&mut self, result: Register, instruction: Instruction) {
        use Mnemonic::*;
        let Instruction {
            mut mnemonic,
            width,
            operands,
        } = instruction;
        let [mut left, mut right] = operands.map(|operand| self.real(operand));
        let place = self.place(result);
        let writes_memory = matches!(
            mnemonic,
            Add | Sub | And | Or | Xor | Neg | Not | Shl | Shr | Sar
        );
        if place.is_memory()
            && place == left
            && writes_memory
            && width == Width::Qword
            && !right.is_memory()
        {
            return self.run(Instruction::new(mnemonic, width, place, right));
        }
        let target = self.workplace(result);
        if let Some(commuted) = mnemonic.commuted()
            && left != target
            && right.registers().any(|register| target == register.into())
        {
            (mnemonic, left, right) = (commuted, right, left);
        }
        match (mnemonic, sum(left, right)) {
            (Add, Some(sum)) if left != target => {
                self.run(Instruction::new(Lea, width, target, sum))
            }
            (Cmov(flag), _) if target.as_register().is_some_and(Register::is_xmm) => {
                self.copy(target, left, false);
                self.copy_if(flag, target, right);
            }
            _ => {
                self.copy(target, left, width == Width::Dword);
                self.run(Instruction::new(mnemonic, width, target, right));
            }
        }
        self.send_home(result, target);
    }

    fn send_home(&mut self, result: Register, made_in: Operand) {
        let home = self.home(result);
        self.copy(home, made_in, false);
        if home.is_memory() {
            self.echo = made_in.as_register().map(|register| (home, register));
        }
    }

    /// SSE registers have no conditional move.
    fn copy_if(&mut self, flag: Flag, to: Operand, from: Operand) {
        let (copy, rest) = (self.sequel(), self.sequel());
        self.finish(End::Branch(flag, [copy, rest]));
        self.current = copy;
        self.copy(to, from, false);
        self.finish(End::Jump(rest));
        self.current = rest;
    }

    fn effect(&mut self, mut instruction: Instruction) {
        let [left, right] = instruction.operands;
        let left = match (left, right) {
            (Operand::Register(_), Operand::Immediate(_)) | (Operand::Memory(_), _) => {
                self.real(left)
            }
            (Operand::Register(register), _) => self.loaded(register).into(),
            _ => left,
        };
        let right = match right {
            Operand::Register(register) if left.is_memory() => self.loaded(register).into(),
            _ => self.real(right),
        };
        instruction.operands = match instruction.mnemonic {
            Mnemonic::Test if right.is_memory() => [right, left],
            _ => [left, right],
        };
        self.run(instruction);
    }

    fn fixed(&mut self, fixed: &Fixed) {
        let mut inputs = &fixed.inputs[..];
        let mut last = inputs.last().map_or(Operand::None, |&(place, _)| place);
        if let (Action::Wide(..), [first @ .., (_, Operand::Register(input))]) =
            (fixed.action, inputs)
        {
            let place = self.place(*input);
            if !place
                .as_register()
                .is_some_and(|place| fixed.clobbers.contains(place))
            {
                (inputs, last) = (first, place);
            }
        }
        for &(place, input) in inputs {
            self.add_move(place, input);
        }
        let changed = fixed.clobbers | self.shuffle.targets().collect();
        let outputs = fixed.outputs.iter();
        let outputs = outputs.filter_map(|&(output, _)| self.place(output).as_register());
        let saved = changed & (self.allocation.live_after(self.position) - outputs.collect());
        let places = inputs.iter().map(|&(place, _)| place).chain([last]);
        let in_place = places
            .filter_map(Operand::as_register)
            .collect::<RegisterSet>()
            - self.shuffle.targets().collect();
        let unread = changed - self.shuffle.sources() - in_place;
        let stack_bytes = self.save(saved, unread, fixed.stack_bytes);
        self.make_moves(fixed.clobbers - in_place);
        self.act(fixed.action, last);
        self.clobbers |= fixed.clobbers;
        for &(output, place) in &fixed.outputs {
            let (home, cache) = (self.home(output), self.place(output));
            let narrow = output
                .virtual_index()
                .is_some_and(|index| self.function.virtuals[index].narrow);
            for to in [home].into_iter().chain((cache != home).then_some(cache)) {
                self.shuffle.add(super::Move {
                    to,
                    from: place,
                    narrow,
                });
            }
        }
        self.make_moves(RegisterSet::NONE);
        self.restore(saved, stack_bytes);
    }

    fn act(&mut self, action: Action, last_input: Operand) {
        match action {
            Action::Enter => {}
            Action::Call(callee) => {
                self.run(Instruction::unary(Mnemonic::Call, Operand::label(callee)))
            }
            Action::SystemCall(number) => self.run(Instruction::bare(Mnemonic::Syscall(number))),
            Action::Shift(mnemonic) => self.run(Instruction::new(mnemonic, Width::Qword, RAX, RCX)),
            Action::Wide(mnemonic, width) => {
                match mnemonic {
                    Mnemonic::Idiv => self.run(Instruction::bare(Mnemonic::Cqo)),
                    Mnemonic::Div => self.copy(RDX.into(), 0.into(), true),
                    _ => {}
                }
                self.run(Instruction::new(mnemonic, width, last_input, Operand::None));
            }
        }
    }

    /// Makes room for `OUTGOING` places below the saved registers. Gives the bytes not pushed.
    /// A register that was restored just now, and is `unread` by this step, stays on the stack.
    fn save(&mut self, saved: RegisterSet, unread: RegisterSet, outgoing_bytes: i32) -> i32 {
        for register in (saved & Class::Word.registers()).into_iter().rev() {
            let pop = Instruction::unary(Mnemonic::Pop, register);
            match self
                .lines
                .pop_if(|last| last.instruction == pop && unread.contains(register))
            {
                Some(_) => self.depth += 8,
                None => self.push(register.into()),
            }
        }
        let bytes = outgoing_bytes + 8 * (saved & Class::Float.registers()).len() as i32;
        self.reserve(bytes);
        self.outgoing_depth = self.depth;
        for (register, place) in float_places(saved, bytes) {
            self.copy(place, register, false);
        }
        bytes
    }

    fn restore(&mut self, saved: RegisterSet, bytes: i32) {
        for (register, place) in float_places(saved, bytes) {
            self.copy(register, place, false);
        }
        self.release(bytes);
        for register in saved & Class::Word.registers() {
            self.pop(register.into());
        }
    }
}

/// Each saved SSE register, and its place at the top of so many bytes.
fn float_places(saved: RegisterSet, bytes: i32) -> impl Iterator<Item = (Operand, Operand)> {
    let places = (1..).map(move |index| Memory::at(OUTGOING, bytes - 8 * index).into());
    (saved & Class::Float.registers())
        .into_iter()
        .map(Operand::Register)
        .zip(places)
}

/// The address that is the sum of two operands, if there is one.
fn sum(left: Operand, right: Operand) -> Option<Memory> {
    let base = Some(left.as_register()?);
    let rest = match right {
        Operand::Register(index) => Memory {
            index: Some(index),
            ..Memory::default()
        },
        Operand::Immediate(offset) => Memory {
            offset: offset as i32,
            ..Memory::default()
        },
        Operand::Address(address) => address,
        Operand::None | Operand::Memory(_) => return None,
    };
    Some(Memory { base, ..rest })
}
