//! How much source the compiler takes. Each limit lies far above real use; past one, the refusal
//! is quick and says so.

/// The size of a program, counting every file that it sees.
pub const SOURCE_BYTES: usize = 16 << 20;

/// How deeply clauses and expressions may lie within one another. Every later stage recurses over
/// the tree, so this bounds their stacks too. A chain, such as a long sum, is one level.
pub const NESTING: usize = 2500;

/// How long a chain of files may be in which each sees the next.
pub const SEE_DEPTH: usize = 200;

/// How many mistakes of spelling and grammar are looked for in one file. A file with more is most
/// likely not Vox at all, and each message takes far more memory than the text that it is about.
pub const MISTAKES: usize = 1000;

/// How many values a tuple may hold. They are known as `first` to `tenth`.
pub const TUPLE_PARTS: usize = 10;
