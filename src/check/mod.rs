//! Syntax tree to typed tree.

pub mod tree;

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::source::Sources;

/// The support routines, each parsed and checked on first use.
pub struct Routines;

impl Routines {
    pub fn new(_sources: &mut Sources) -> Self {
        Self
    }

    pub fn get(&mut self, _name: &str) -> Result<Rc<tree::Function>, Vec<Diagnostic>> {
        Err(Vec::new())
    }
}

pub fn check<Ast>(_: &Ast, _: &mut Routines) -> (Option<tree::Program>, Vec<Diagnostic>) {
    (None, Vec::new())
}
