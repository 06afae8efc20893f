//! The module in WebAssembly's text format, with each sentence of the source above its code.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;
use wasm_encoder::ValType;

use super::instruction::{self, Callee, Instruction, Names as _};
use super::symbols::{DATA_START, Variable};
use super::{Program, Routine, Signature};
use crate::abi::wasi;
use crate::codegen::is_program;
use crate::codegen::listing::{Sentences, excerpt, heading};
use crate::ir::DataContents;
use crate::source::Sources;

const COMMENT: &str = ";;";
/// Scopes that lie deeper are indented no further.
const MOST_INDENTS: usize = 16;

pub struct Names {
    functions: FxHashMap<Callee, String>,
    globals: Vec<String>,
}

impl Names {
    pub fn new(program: &Program) -> Self {
        let module = program.module;
        let mut counts = FxHashMap::<String, usize>::default();
        let mut unique = |prefix: &str, stem: &str| {
            let words = stem.split(|character: char| !character.is_ascii_alphanumeric());
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let name = format!("{prefix}.{}", words.join("_"));
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            match *count {
                1 => name,
                count => format!("{name}.{count}"),
            }
        };
        let mut functions = FxHashMap::default();
        for (callee, call) in program.symbols.imports() {
            functions.insert(callee, unique("wasi", call.name));
        }
        for routine in &program.routines {
            let prefix = match routine.callee {
                Callee::Restartable(_) => "restartable",
                _ if is_program(module, routine.function) => "program",
                _ => "support",
            };
            let name = unique(prefix, &module.functions[routine.function].name);
            functions.insert(routine.callee, name);
        }
        let global = |variable: &Variable| match *variable {
            Variable::Own(id) => unique("variable", &module.globals[id].name),
            Variable::Transfer(ty, _) => unique("transfer", type_name(ty)),
            Variable::StackDepth => unique("support", "stack depth"),
            Variable::Restart => unique("support", "restart"),
        };
        let globals = program.symbols.variables.iter().map(global).collect();
        Self { functions, globals }
    }
}

impl instruction::Names for Names {
    fn function(&self, callee: Callee) -> &str {
        &self.functions[&callee]
    }

    fn global(&self, index: u32) -> &str {
        &self.globals[index as usize]
    }
}

struct Listing<'a> {
    program: &'a Program<'a>,
    names: Names,
    sources: &'a Sources,
}

impl Program<'_> {
    pub fn listing(&self, sources: &Sources) -> String {
        let listing = Listing {
            program: self,
            names: Names::new(self),
            sources,
        };
        listing.to_string()
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (program, names) = (self.program, &self.names);
        writeln!(
            out,
            "{COMMENT} Its imports are all that this code can ask of its host.\n(module"
        )?;
        for (callee, call) in program.symbols.imports() {
            let (name, signature) = (names.function(callee), Signature::of_import(call));
            writeln!(
                out,
                "(import {:?} {:?} (func ${name}{signature}))",
                wasi::MODULE,
                call.name
            )?;
        }
        writeln!(
            out,
            "(memory (export \"memory\") {})",
            program.symbols.pages()
        )?;
        for (name, callee) in program.exports() {
            writeln!(out, "(export {name:?} (func ${}))", names.function(callee))?;
        }
        let is_own = |routine: &Routine| is_program(program.module, routine.function);
        for part in program
            .routines
            .chunk_by(|one, next| is_own(one) == is_own(next))
        {
            let title = if is_own(&part[0]) {
                "The program"
            } else {
                "Support routines"
            };
            heading(out, COMMENT, title)?;
            part.iter()
                .try_for_each(|routine| self.routine(out, routine))?;
        }
        heading(out, COMMENT, "Data")?;
        for (name, &variable) in names.globals.iter().zip(&program.symbols.variables) {
            let ty = type_name(program.symbols.type_of(variable));
            writeln!(out, "(global ${name} (mut {ty}) ({ty}.const 0))")?;
        }
        self.data(out)?;
        writeln!(out, ")")
    }
}

impl Listing<'_> {
    fn routine(&self, out: &mut Formatter, routine: &Routine) -> fmt::Result {
        let module = self.program.module;
        write!(
            out,
            "\n(func ${}{}",
            self.names.function(routine.callee),
            routine.signature
        )?;
        write_types(out, "local", &routine.locals)?;
        writeln!(out)?;
        let function = &module.functions[routine.function];
        let mut sentences = Sentences::start(out, self.sources, COMMENT, function)?;
        let mut depth = 0;
        for line in &routine.lines {
            sentences.move_to(out, line.span)?;
            depth -= usize::from(line.instruction == Instruction::End);
            write!(out, "    {:1$}", "", 2 * depth.min(MOST_INDENTS))?;
            line.instruction.write(&self.names, out)?;
            depth += usize::from(matches!(
                line.instruction,
                Instruction::Block | Instruction::Loop | Instruction::If
            ));
            if let Some(data) = line.data.map(|id| &module.data[id]) {
                let text = match &data.contents {
                    DataContents::Constant { bytes, .. } => excerpt(bytes),
                    DataContents::Zeroed(_) => None,
                };
                let remark = text.unwrap_or_else(|| data.name.escape_debug().to_string());
                write!(out, "  {COMMENT} {remark}")?;
            }
            writeln!(out)?;
        }
        writeln!(out, ")")
    }

    fn data(&self, out: &mut Formatter) -> fmt::Result {
        let (module, symbols) = (self.program.module, &self.program.symbols);
        let has_segment = !symbols.constants.is_empty();
        if has_segment {
            writeln!(out, "(data (i32.const {DATA_START})")?;
        }
        for &(id, address) in &symbols.data {
            let name = module.data[id].name.escape_debug();
            match &module.data[id].contents {
                DataContents::Zeroed(size) => {
                    writeln!(
                        out,
                        "    {COMMENT} {address}: {name}, {size} bytes of zeros"
                    )?;
                }
                DataContents::Constant { words, bytes } if has_segment => {
                    writeln!(out, "    {COMMENT} {address}: {name}")?;
                    let words: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                    for piece in words.chunks(32).chain(bytes.chunks(96)) {
                        write_string(out, piece)?;
                    }
                }
                DataContents::Constant { .. } => {}
            }
        }
        if has_segment {
            writeln!(out, ")")
        } else {
            Ok(())
        }
    }
}

fn write_string(out: &mut Formatter, bytes: &[u8]) -> fmt::Result {
    out.write_str("    \"")?;
    for &byte in bytes {
        match byte {
            b'\n' => out.write_str("\\n")?,
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => write!(out, "{}", char::from(byte))?,
            _ => write!(out, "\\{byte:02x}")?,
        }
    }
    out.write_str("\"\n")
}

fn type_name(ty: ValType) -> &'static str {
    match ty {
        ValType::I32 => "i32",
        ValType::I64 => "i64",
        ValType::F64 => "f64",
        _ => "v128",
    }
}

fn write_types(out: &mut Formatter, keyword: &str, types: &[ValType]) -> fmt::Result {
    if types.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = types.iter().map(|&ty| type_name(ty)).collect();
    write!(out, " ({keyword} {})", names.join(" "))
}

/// It starts with a space, unless it is empty.
impl Display for Signature {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write_types(out, "param", &self.parameters)?;
        write_types(out, "result", &self.results)
    }
}
