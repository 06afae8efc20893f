//! How much source the compiler takes. Each limit lies far above real use; past one, the refusal
//! is quick and says so.

/// The size of a program, counting every file that it sees.
pub const SOURCE_BYTES: usize = 16 << 20;

/// How deeply clauses and expressions may lie within one another. Every later stage recurses over
/// the tree, so this bounds their stacks too. A chain, such as a long sum, is one level.
pub const NESTING: usize = 2500;

/// How long a chain of files may be in which each sees the next.
pub const SEE_DEPTH: usize = 200;
