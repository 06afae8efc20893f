//! SSA in flat arrays, with block parameters. It knows neither Vox nor the machine.
//!
//! A [`Value`] names an instruction and what it yields. Constants belong to no block: they are
//! interned, so equal constants are one value, and the target makes each where it is used. A call
//! yields nothing itself; each of its results is read by an [`Op::Result`].

mod calls;
mod cfg;
mod dominators;
pub mod encoding;
mod function;
mod graph;
mod hotness;
mod inlining;
mod loops;
mod module;
mod op;
mod primitive;
mod print;
mod table;
mod verify;

pub use calls::CallGraph;
pub use cfg::{Cfg, Cfgs};
pub use dominators::Dominators;
pub use function::{
    AbiCheck, Block, BlockData, COPY_BY_WORDS, COPY_BYTES, Edge, FILL_BYTES, Function, Instruction,
    Linkage, Terminator, Value,
};
pub use graph::{Graph, Predecessor};
pub use hotness::{HOT, Hotness};
pub use inlining::{InlinedCall, Inlinings, Trace};
pub use loops::{Loop, Loops};
pub use module::{
    Data, DataContents, DataId, Emulation, FunctionId, Global, GlobalId, Module, PackedGlobals,
    StackGuard,
};
pub use op::{
    Access, Binary, Condition, Halves, Lane, MOST_CALL_ARGUMENTS, Op, Regions, Symbol, Type, Unary,
    VECTOR_BYTES,
};
pub use primitive::Primitive;
pub(crate) use table::id;
pub use table::{Id, Table};
pub use verify::VerifyError;
