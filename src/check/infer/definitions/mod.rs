//! What the top level defines: things, functions, and the imports and exports of libraries.

pub mod functions;
pub mod libraries;
pub mod things;
