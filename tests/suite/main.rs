//! Every integration test, as one binary so that the build links once. One module a topic.

#[macro_use]
mod harness;

mod agreement;
mod architecture;
mod auditing;
mod c;
mod checker;
mod command_line;
mod cross;
mod documentation;
mod editor;
mod emulated;
mod encodings;
mod examples;
mod flags;
mod generated;
mod growth;
mod halves;
mod ir;
mod libraries;
mod modules;
mod optimiser;
mod printing;
mod programs;
mod repl;
mod reporting;
mod runtime_build;
mod standard;
mod survival;
mod syntax;
mod system;
mod target;
mod threads;
mod variables;
mod wasi;
mod wide;
