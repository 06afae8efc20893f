//! The IR as text after chosen passes, for whoever is working on one.

use std::fmt::Write;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::pass_names;
use crate::ir::{Function, FunctionId, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DumpAfter {
    /// Each function that this pass runs on.
    Pass(&'static str),
    /// Each function as lowered, and again whenever a pass changes it.
    All,
}

impl FromStr for DumpAfter {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let passes = pass_names();
        match passes.iter().find(|&&pass| pass == name) {
            Some(pass) => Ok(DumpAfter::Pass(pass)),
            None if name == "all" => Ok(DumpAfter::All),
            None => Err(format!("expected all, or one of: {}", passes.join(", "))),
        }
    }
}

pub struct Dump {
    after: DumpAfter,
    pub text: String,
    last_shown: FxHashMap<FunctionId, String>,
}

impl Dump {
    pub fn new(after: DumpAfter) -> Self {
        Self {
            after,
            text: String::new(),
            last_shown: FxHashMap::default(),
        }
    }

    /// Serves as a [`Watcher`](super::Watcher).
    pub fn watch(&mut self, pass: &'static str, module: &Module, only: Option<FunctionId>) {
        if self.after != DumpAfter::All && self.after != DumpAfter::Pass(pass) {
            return;
        }
        for (id, function) in module.functions.iter() {
            if !function.has_body() || only.is_some_and(|only| only != id) {
                continue;
            }
            let is_this = |other: &Function| std::ptr::eq(other, function);
            let text = module.display_where(is_this).to_string();
            if self.after != DumpAfter::All || self.last_shown.get(&id) != Some(&text) {
                // Writing to a `String` cannot fail.
                let _ = writeln!(self.text, "; after {pass}\n{text}");
                self.last_shown.insert(id, text);
            }
        }
    }
}
