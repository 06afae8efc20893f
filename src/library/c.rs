//! Finds the C functions that a program declares, and links the libraries of those that it calls.

use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::import::Importer;
use super::link::Found;
use crate::check::tree::{CCall, Program};
use crate::diagnostic::Diagnostic;
use crate::ir::Module;
use crate::source::{Sources, Span};
use crate::syntax::typo_hints;

/// The soname of the C library on every machine.
const LIBC: &str = "libc.so.6";

#[derive(Default)]
pub struct CLibraries {
    /// In the order in which they are named, but for the C library, which is the first.
    objects: Vec<Found>,
    /// Which of them supplies each function, and where that is declared.
    suppliers: FxHashMap<String, (usize, Span)>,
}

impl Importer<'_> {
    pub fn find_c_functions(&mut self, program: &Program, sources: &Sources) -> Vec<Diagnostic> {
        // With no libraries, the checker has refused every call that the program reaches.
        let Some(machine) = self.machine else {
            return Vec::new();
        };
        let (mut errors, mut opened) = (Vec::new(), FxHashMap::default());
        for call in program.functions.iter().flat_map(|it| &it.c_calls) {
            let name = call.library.as_ref().map_or("c", |it| &it.text);
            let span = call.library.as_ref().unwrap_or(&call.symbol).span;
            let beside = sources.file(span).and_then(|file| file.path.parent());
            let mut open = |name, beside| {
                let objects = opened.entry((name, beside)).or_insert_with(|| {
                    let objects = self.open_c_library(machine.name, name, beside, span);
                    objects.map_err(|error| errors.push(error)).ok()
                });
                objects.clone()
            };
            // As for a C linker, the C library comes after whichever is named.
            let Some(libc) = open("c", None) else { break };
            if let Some(named) = open(name, beside.filter(|_| name.contains('/'))) {
                errors.extend(self.c.supply(call, &[named, libc].concat()).err());
            }
        }
        errors
    }

    /// For a module that calls only the C library's own start and loader.
    pub fn open_libc(&mut self) -> Result<(), Diagnostic> {
        let machine = self.machine.map_or("", |it| it.name);
        (self.open_c_library(machine, "c", None, Span::default())).map(drop)
    }

    /// Gives the indices of its shared objects.
    fn open_c_library(
        &mut self,
        machine: &str,
        name: &str,
        beside: Option<&Path>,
        span: Span,
    ) -> Result<Vec<usize>, Diagnostic> {
        let file = match name {
            "c" => LIBC.into(),
            "m" => "libm.so.6".into(),
            _ if name.contains('/') || name.contains(".so") => name.into(),
            _ => format!("lib{name}.so"),
        };
        let found = self.find_objects(file.as_ref(), beside, 0).map_err(|why| {
            Diagnostic::error(span, why).help(match name {
                "c" | "m" => format!("install glibc for {machine}"),
                _ => format!(
                    "install its development package for {machine}, or give a file's whole name, as in \"libz.so.1\""
                ),
            })
        })?;
        let objects = &mut self.c.objects;
        let add = |found: Found| {
            let known = objects.iter().position(|it| it.identity == found.identity);
            known.unwrap_or_else(|| {
                objects.push(found);
                objects.len() - 1
            })
        };
        Ok(found.into_iter().map(add).collect())
    }

    /// The module also calls the C library to start, to flush and to exit.
    pub fn link_c_functions(&mut self, module: &Module) -> Result<(), String> {
        let CLibraries { objects, suppliers } = std::mem::take(&mut self.c);
        let mut symbols = vec![Vec::new(); objects.len()];
        for function in module.functions.values().filter(|it| it.is_c_import()) {
            let supplier = suppliers.get(&function.name).map_or(0, |it| it.0);
            symbols[supplier].push(&function.name);
        }
        for index in (1..objects.len()).chain(0..objects.len().min(1)) {
            let found = &objects[index];
            for &symbol in &symbols[index] {
                if !found.object.exports.contains_key(symbol) {
                    let path = found.path.display();
                    return Err(format!(
                        "{path} lacks {symbol}; calling C needs glibc 2.34 or later"
                    ));
                }
                self.links.bind(symbol, found);
            }
            if !symbols[index].is_empty() {
                self.link_object(found)?;
            }
        }
        Ok(())
    }
}

impl CLibraries {
    /// What to ask the loader for, to find a function that has been declared or that the runtime calls.
    pub fn library_of(&self, symbol: &str) -> &OsStr {
        let supplier = self.suppliers.get(symbol);
        supplier.map_or(LIBC.as_ref(), |it| self.objects[it.0].identity.as_os_str())
    }

    fn supply(&mut self, call: &CCall, candidates: &[usize]) -> Result<(), Diagnostic> {
        let (symbol, span) = (&call.symbol.text, call.symbol.span);
        let exports = |&index: &usize| &self.objects[index].object.exports;
        let file = |index: usize| self.objects[index].path.display();
        let Some(&supplier) = candidates
            .iter()
            .find(|it| exports(it).contains_key(symbol))
        else {
            let message = format!("{} has no function called {symbol:?}", file(candidates[0]));
            let names = candidates.iter().flat_map(|it| exports(it).keys());
            let help = match typo_hints::nearest(symbol, names.map(String::as_str)) {
                Some(known) => format!("did you mean {known:?}?"),
                None if call.library.is_none() => "name its library, as in `from \"m\"`".into(),
                None => {
                    "a macro or an inline function is in no library; `nm -D` lists what is".into()
                }
            };
            return Err(Diagnostic::error(span, message).help(help));
        };
        let &mut (first, declared) = self
            .suppliers
            .entry(symbol.clone())
            .or_insert((supplier, span));
        if first == supplier {
            return Ok(());
        }
        let message = format!(
            "{symbol:?} would come from both {} and {}",
            file(first),
            file(supplier)
        );
        Err(Diagnostic::error(span, message)
            .related(declared, "it is also declared here")
            .help("a program has one function of each C name, so take it from one library"))
    }
}
