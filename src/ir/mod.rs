//! SSA in flat arrays, with block parameters. It knows neither Vox nor the machine.
//!
//! A [`Value`] names an instruction and what it yields. Constants belong to no block: they are
//! interned, so equal constants are one value, and the target makes each where it is used. A call
//! yields nothing itself; each of its results is read by an [`Op::Result`].

mod function;
mod module;
mod op;
mod table;

pub use function::{Block, BlockData, Edge, Function, Instruction, Linkage, Terminator, Value};
pub use module::{Data, DataContents, DataId, FunctionId, Global, GlobalId, Module, StackGuard};
pub use op::{Binary, Condition, Op, Regions, Symbol, Type, Unary};
pub use table::{Id, Table};
