//! A C function: what is wrong with its declaration, or else the body that calls it.

mod wrapper;

use crate::check::infer::Checker;
use crate::check::tree::{self, FunctionId, Type, Variable};
use crate::check::typed::Slot;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;
use crate::syntax::c::{self, Declaration, Extent, Kind, Sign};

impl Checker<'_> {
    pub fn c_function(
        &mut self,
        id: FunctionId,
        source: &ast::Function,
        declaration: &Declaration,
    ) -> tree::Function {
        let signature = self.signature(id);
        let variable = |(index, (name, slot)): (usize, &(ast::Name, Slot))| Variable {
            name: name.text.to_string(),
            ty: slot.ty,
            span: name.span,
            is_changeable: signature.changeable.contains(&index),
        };
        let function = tree::Function {
            name: source.name.text.to_string(),
            span: source.header,
            parameters: signature.parameters.len(),
            locals: (signature.parameters.iter().enumerate().map(variable)).collect(),
            result: signature.result.ty,
            is_standard: true,
            ..tree::Function::default()
        };
        let written = declaration.parameters.iter().map(|it| &it.ty);
        let written = written.filter(|ty| !matches!(ty.kind, Kind::Null));
        let types = function
            .locals
            .iter()
            .map(|it| it.ty)
            .chain([function.result]);
        let mut faults: Vec<_> = (written.chain(&declaration.result).zip(types))
            .filter_map(|(written, ty)| self.false_handle(written, ty))
            .collect();
        faults.extend(self.result_fault(declaration));
        let parameters = declaration.parameters.iter();
        faults.extend(parameters.filter_map(|it| extent_fault(it, declaration)));
        if faults.is_empty() {
            return wrapper::fill_in(function, declaration, self.options.machine);
        }
        faults.into_iter().for_each(|fault| self.report(fault));
        function
    }

    /// Said once, at the first declaration.
    pub fn require_leave_to_call_c(&mut self, functions: &[(FunctionId, &ast::Function)]) {
        let Some((_, first)) = functions.iter().find(|it| it.1.c.is_some()) else {
            return;
        };
        if self.options.is_library {
            self.report(
                Diagnostic::error(first.name.span, "a shared library cannot call C")
                    .label("only a program can start the C library")
                    .help("leave out `--shared`, and `see` this file's source from the program"),
            );
        } else if !self.options.allows_c {
            self.report(
                Diagnostic::error(first.name.span, "a C function steps outside memory safety")
                    .label("it could write anywhere")
                    .help("if you trust this program, compile it with `--allow-c`"),
            );
        }
    }

    fn false_handle(&self, written: &c::Type, ty: Type) -> Option<Diagnostic> {
        let Kind::Handle(name) = &written.kind else {
            return None;
        };
        let is_handle = matches!(ty, Type::Thing(id) if matches!(&self.thing(id).fields[..],
            [only] if *only.name.text == *c::HANDLE_FIELD && only.slot.ty == Type::Number));
        (!is_handle).then(|| {
            Diagnostic::error(name.span, format!("{} is not a C handle", code(&name.text)))
                .label("C cannot take or give a thing or a choice")
                .help("pass a struct in a buffer, and an enum as an `int`")
        })
    }

    fn result_fault(&self, declaration: &Declaration) -> Option<Diagnostic> {
        let (result, machine) = (declaration.result.as_ref(), self.options.machine);
        if let Some(ty) = result.filter(|ty| matches!(ty.kind, Kind::Buffer | Kind::Null)) {
            let error = Diagnostic::error(ty.span, "a C function cannot give this");
            return Some(error.help("a pointer that is no string comes back as a C handle"));
        }
        let failing = declaration.failing.as_ref()?;
        let (least, most) = match (result.map(|ty| &ty.kind), &failing.sign) {
            (_, Sign::Errno) => return None,
            (Some(Kind::Integer(integer)), _) => integer.range(machine),
            (Some(Kind::Bool), _) => (0, 1),
            (Some(Kind::Text(_) | Kind::Handle(_)), _) => (0, i64::MAX),
            _ => {
                let message = "only an integer, a bool or a pointer can show a failure";
                let help = "if the function sets `errno`, write just `failing with errno`";
                return Some(Diagnostic::error(failing.span, message).help(help));
            }
        };
        // C writes the greatest unsigned integer, and some pointers, as -1.
        let is_possible = match &failing.sign {
            Sign::Among(results) | Sign::NotAmong(results) => {
                (results.iter()).all(|it| (least.min(-1)..=most).contains(it))
            }
            Sign::Negative | Sign::Errno => least < 0,
        };
        (!is_possible).then(|| {
            Diagnostic::error(failing.span, "the result can never be that")
                .help(format!("its type holds {least} to {most}"))
        })
    }
}

fn extent_fault(buffer: &c::Parameter, declaration: &Declaration) -> Option<Diagnostic> {
    let is_integer = |ty: &c::Type| matches!(ty.kind, Kind::Integer(_));
    let (span, message) = match buffer.filled.as_ref()? {
        Extent::Result if !declaration.result.as_ref().is_some_and(is_integer) => {
            (buffer.name.span, "this function gives no integer".into())
        }
        Extent::Parameter(name) => {
            let mut parameters = declaration.parameters.iter();
            if parameters.any(|it| it.name.text == name.text && is_integer(&it.ty)) {
                return None;
            }
            let message = format!("no integer parameter is called {}", code(&name.text));
            (name.span, message)
        }
        _ => return None,
    };
    let help =
        "a buffer is `filled to` `the result`, an integer parameter, `a NUL` or `its capacity`";
    Some(Diagnostic::error(span, message).help(help))
}
