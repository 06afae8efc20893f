//! `vox lsp`: its answers, in this process and over files in memory, and then the command itself.

mod changes;
mod client;
mod command;
mod completion;
mod half_typed;
mod interrogation;
mod names;
mod showing;
