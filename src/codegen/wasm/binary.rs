//! The module's bytes.

use rustc_hash::FxHashMap;
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, Function,
    FunctionSection, GlobalSection, GlobalType, ImportSection, MemorySection, MemoryType, Module,
    NameMap, NameSection, TypeSection, ValType,
};

use super::instruction::{Callee, Instruction, Names as _};
use super::symbols::DATA_START;
use super::text::Names;
use super::{Error, MOST_BODY_BYTES, Program, Signature, too_large, within};
use crate::abi::wasi;

type Indices = FxHashMap<Callee, u32>;

impl Program<'_> {
    /// With `has_names`, an engine's stack traces and profiles name the functions.
    pub fn binary(&self, has_names: bool) -> Result<Vec<u8>, Error> {
        let indices: Indices = self.callees().zip(0..).collect();
        let mut module = Module::new();
        self.declare_functions(&mut module);
        self.declare_state(&mut module);

        let mut exports = ExportSection::new();
        exports.export("memory", ExportKind::Memory, 0);
        for (name, callee) in self.exports() {
            exports.export(name, ExportKind::Func, indices[&callee]);
        }
        module.section(&exports).section(&self.code(&indices)?);

        if !self.symbols.constants.is_empty() {
            let start = ConstExpr::i32_const(DATA_START as i32);
            let bytes = self.symbols.constants.iter().copied();
            module.section(DataSection::new().active(0, &start, bytes));
        }
        if has_names {
            let (names, mut functions) = (Names::new(self), NameMap::new());
            for (index, callee) in (0..).zip(self.callees()) {
                functions.append(index, names.function(callee));
            }
            let mut section = NameSection::new();
            section.functions(&functions);
            module.section(&section);
        }
        Ok(module.finish())
    }

    /// In the order of their indices.
    fn callees(&self) -> impl Iterator<Item = Callee> {
        let imports = self.symbols.imports().map(|(callee, _)| callee);
        imports.chain(self.routines.iter().map(|routine| routine.callee))
    }

    /// Types are numbered as they are first used, which is what an assembler does with the text.
    fn declare_functions(&self, module: &mut Module) {
        let (mut types, mut known) = (TypeSection::new(), FxHashMap::default());
        let mut type_index = |signature: Signature| {
            *known.entry(signature).or_insert_with_key(|new| {
                (types.ty()).function(new.parameters.clone(), new.results.clone());
                types.len() - 1
            })
        };
        let (mut imports, mut functions) = (ImportSection::new(), FunctionSection::new());
        for (_, call) in self.symbols.imports() {
            let ty = EntityType::Function(type_index(Signature::of_import(call)));
            imports.import(wasi::MODULE, call.name, ty);
        }
        for routine in &self.routines {
            functions.function(type_index(routine.signature.clone()));
        }
        module.section(&types);
        if !imports.is_empty() {
            module.section(&imports);
        }
        module.section(&functions);
    }

    fn declare_state(&self, module: &mut Module) {
        module.section(MemorySection::new().memory(MemoryType {
            minimum: self.symbols.pages(),
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        }));
        let mut globals = GlobalSection::new();
        for &variable in &self.symbols.variables {
            let val_type = self.symbols.type_of(variable);
            let zero = match val_type {
                ValType::I32 => ConstExpr::i32_const(0),
                ValType::F64 => ConstExpr::f64_const(0.0.into()),
                _ => ConstExpr::i64_const(0),
            };
            let ty = GlobalType {
                val_type,
                mutable: true,
                shared: false,
            };
            globals.global(ty, &zero);
        }
        if !globals.is_empty() {
            module.section(&globals);
        }
    }

    fn code(&self, indices: &Indices) -> Result<CodeSection, Error> {
        let mut code = CodeSection::new();
        for routine in &self.routines {
            let locals = routine.locals.iter().copied();
            let mut body = Function::new_with_locals_types(locals).into_raw_body();
            let instructions = routine.lines.iter().map(|line| &line.instruction);
            for instruction in instructions.chain([&Instruction::End]) {
                instruction.encode(|callee| indices[&callee], &mut body);
            }
            if body.len() > MOST_BODY_BYTES {
                let problem = too_large("bytes of code", MOST_BODY_BYTES);
                return Err(within(self.module, routine.function, &problem));
            }
            code.raw(&body);
        }
        Ok(code)
    }
}
