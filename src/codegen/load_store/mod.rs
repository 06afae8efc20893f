//! What machines share that compute only in registers, and call through a link register.
//!
//! Their instructions have no operand that must also be the result, so an [`Operation`] is just an
//! instruction on virtual registers. Copies and frames are made of a few primitives, [`LoadStore`],
//! and of registers that the allocator never sees.

mod mover;
mod operation;
mod select;
pub mod thunks;

pub use self::mover::Mover;
pub use self::operation::{Operation, Rewrite};
pub use self::select::Place;
use super::emit::Emitter;
use super::operand::Memory;
use super::register::{Register, RegisterSet};
use super::target::Target;

/// None of these may disturb a condition. A [`Memory`] is a real register or a label, with any
/// offset; what no instruction reaches takes one more register of the target's own.
pub trait LoadStore: Target {
    /// Carries a word to memory, from memory or from a constant.
    const CARRIER: Register;
    /// Keeps a word or a float while a cycle of moves is made.
    const ASIDE: Register;
    /// One that always reads as 0.
    const ZERO: Option<Register> = None;
    /// A frame up to this size is made by one move of the stack pointer.
    const SMALL_FRAME: i32;

    /// Writes an operation's instruction, whose registers are now real. A place in the frame still
    /// needs [`Emitter::resolve`].
    fn run(emitter: &mut Emitter<Self>, instruction: Self::Instruction);
    /// The two may be of different classes. With `narrow`, the low half of a word is enough.
    fn move_register(emitter: &mut Emitter<Self>, to: Register, from: Register, narrow: bool);
    /// The only constant that comes to a float's register is 0.
    fn make_constant(emitter: &mut Emitter<Self>, to: Register, word: i64);
    fn make_address(emitter: &mut Emitter<Self>, to: Register, address: Memory);
    /// A whole word, or a float.
    fn load(emitter: &mut Emitter<Self>, to: Register, from: Memory);
    fn store(emitter: &mut Emitter<Self>, from: Register, to: Memory);
    /// Moves the stack pointer down by so many bytes, or up. The caller keeps `depth`.
    fn move_stack(emitter: &mut Emitter<Self>, bytes: i32);

    /// Saves registers in [`Target::saved_bytes`], and makes room for so many bytes `below` them.
    fn push(emitter: &mut Emitter<Self>, saved: RegisterSet, below: i32) {
        mover::store_each(emitter, saved, below);
    }

    fn pop(emitter: &mut Emitter<Self>, saved: RegisterSet, below: i32) {
        mover::load_each(emitter, saved, below);
    }
}
