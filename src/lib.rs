//! The Vox compiler, as a library that does no I/O. `docs/architecture.md` is the map.

#![cfg_attr(
    not(test),
    forbid(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

pub mod abi;
pub mod check;
pub mod codegen;
pub mod compile;
pub mod descriptions;
pub mod diagnostic;
pub mod elf;
pub mod fix;
pub mod ide;
pub mod initramfs;
pub mod ir;
pub mod library;
mod linux_calls;
pub mod lower;
#[cfg(unix)]
pub mod lsp;
pub mod modules;
pub mod opt;
pub mod repl;
pub mod runtime;
pub mod source;
pub mod syntax;
