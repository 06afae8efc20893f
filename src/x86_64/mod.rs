//! The x86-64 target: from IR to an ELF file or NASM text.

use std::path::Path;

use crate::elf::Linking;
use crate::ir::Module;
use crate::source::Sources;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Check the register allocation.
    pub verify: bool,
    pub linking: Linking,
}

/// A fault of the compiler, or a program too large to address.
#[derive(Clone, Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub struct Program<'a>(std::marker::PhantomData<&'a Module>);

pub fn compile<'a>(_: &'a Module, _: &'a Options) -> Result<Program<'a>, Error> {
    Err(Error("the x86-64 target is not written yet".into()))
}

impl Program<'_> {
    pub fn elf(&self) -> Vec<u8> {
        Vec::new()
    }

    pub fn elf_with_debugging(&self, _: &Sources, _directory: &Path) -> Result<Vec<u8>, Error> {
        Ok(Vec::new())
    }

    pub fn nasm(&self, _: &Sources) -> String {
        String::new()
    }

    pub fn system_calls(&self) -> Vec<String> {
        Vec::new()
    }
}
