//! The body of a C function: it checks and converts the arguments, calls, and converts what comes back.
//!
//! It is an ordinary typed tree, so that ownership, the error flag and reports need no special case.
//! Every value crosses as a number that holds its bits.

use crate::abi::c::{Class, Integer, Prototype};
use crate::abi::{Intrinsic, Machine, Routine};
use crate::check::tree::{
    Branch, CCall, Comparison, Expression, ExpressionKind, Function, Part, Place, Specifier,
    Statement, StatementKind, Type, Variable, VariableId,
};
use crate::runtime::routine;
use crate::syntax::ast::Quoted;
use crate::syntax::c::{self, Declaration, Extent, Kind, Sign};

struct Wrapper<'a> {
    function: Function,
    declaration: &'a Declaration,
    machine: Machine,
}

/// `function` has its parameters and its result.
pub fn fill_in(function: Function, declaration: &Declaration, machine: Machine) -> Function {
    let mut wrapper = Wrapper {
        function,
        declaration,
        machine,
    };
    wrapper.write();
    wrapper.function
}

fn number(number: i64) -> Expression {
    Expression::number(number)
}

fn call<const N: usize>(routine: &'static Routine, arguments: [Expression; N]) -> Expression {
    let arguments = arguments.into();
    ExpressionKind::Routine { routine, arguments }.of(routine.result)
}

fn intrinsic(intrinsic: Intrinsic, arguments: Vec<Expression>, ty: Type) -> Expression {
    let kind = ExpressionKind::Intrinsic {
        intrinsic,
        arguments,
    };
    kind.of(ty)
}

fn compare(left: &Expression, comparison: Comparison, right: i64) -> Expression {
    let (left, right) = (Box::new(left.clone()), Box::new(number(right)));
    let kind = ExpressionKind::Compare {
        comparison,
        left,
        right,
    };
    kind.of(Type::Boolean)
}

fn text(words: String) -> Expression {
    ExpressionKind::Text(words.into_bytes()).of(Type::Text)
}

fn ending_with(words: String, value: &Expression) -> Expression {
    let hole = Part::Hole(value.clone(), Specifier::default());
    ExpressionKind::Format(vec![Part::Literal(words.into_bytes()), hole]).of(Type::Text)
}

impl Wrapper<'_> {
    fn write(&mut self) {
        let declaration = self.declaration;
        let mut locals = (0..).map(VariableId::Local);
        let has_local = |it: &c::Parameter| !matches!(it.ty.kind, Kind::Null);
        let parameters: Vec<_> = (declaration.parameters.iter())
            .map(|it| (it, has_local(it).then(|| locals.next()).flatten()))
            .collect();
        let (mut classes, mut words) = (Vec::new(), Vec::new());
        for (index, &(parameter, local)) in parameters.iter().enumerate() {
            let is_variadic = declaration.fixed.is_some_and(|fixed| index >= fixed);
            let (class, word) = self.argument(parameter, local, is_variadic);
            classes.push(class);
            words.push(self.keep(word));
        }
        let (answer, errno) = self.enter(classes, words.clone());
        let result = (declaration.result.as_ref()).map(|ty| {
            let value = self.received(ty, self.function.result, &answer);
            self.keep(value)
        });

        // A function that fails may still have written these, and a text may need to be freed.
        for (&(parameter, local), word) in parameters.iter().zip(&words) {
            if let Some(variable) = local.filter(|_| is_written_back(parameter)) {
                let bits = intrinsic(Intrinsic::Load(8), vec![word.clone()], Type::Number);
                let bits = self.keep(bits);
                let value = self.received(&parameter.ty, self.read(variable).ty, &bits);
                let value = self.keep(value);
                let place = Place::whole(variable);
                self.say(StatementKind::Assign { place, value });
            }
        }
        self.test_result(&answer, errno);
        for &(parameter, local) in &parameters {
            let Some(value) = local.map(|it| self.read(it)) else {
                continue;
            };
            if is_written_back(parameter) {
                self.require_number(&parameter.ty, &value, &parameter.name.text);
            }
            let size = match &parameter.filled {
                Some(Extent::Result) => result.clone(),
                Some(Extent::Parameter(name)) => (parameters.iter())
                    .find(|it| it.0.name.text == name.text && it.0.filled.is_none())
                    .and_then(|it| Some(self.read(it.1?))),
                Some(Extent::Nul) => Some(call(routine!("length before nul"), [value.clone()])),
                Some(Extent::Capacity) => Some(number(i64::MAX)),
                None => (parameter.is_changeable && value.ty == Type::Buffer)
                    .then(|| ExpressionKind::Length(value.clone().into()).of(Type::Number)),
            };
            if let Some(size) = size {
                let size = self.keep(size);
                self.run(call(routine!("note filling"), [value, size]));
            }
        }
        if result.is_some() {
            self.say(StatementKind::Return(result));
        }
    }

    fn statement(&self, kind: StatementKind) -> Statement {
        let span = self.function.span;
        Statement { span, kind }
    }

    fn say(&mut self, kind: StatementKind) {
        self.function.body.push(self.statement(kind));
    }

    fn run(&mut self, action: Expression) {
        self.say(StatementKind::Evaluate(action));
    }

    fn read(&self, variable: VariableId) -> Expression {
        let (VariableId::Local(index) | VariableId::Global(index)) = variable;
        ExpressionKind::Read(Place::whole(variable)).of(self.function.locals[index as usize].ty)
    }

    /// Works a value out now, and gives a read of it.
    fn keep(&mut self, value: Expression) -> Expression {
        let variable = VariableId::Local(self.function.locals.len() as u32);
        self.function.locals.push(Variable {
            name: "_crossing".into(),
            ty: value.ty,
            span: self.function.span,
            is_changeable: false,
        });
        self.say(StatementKind::Declare { variable, value });
        self.read(variable)
    }

    fn when(&mut self, condition: Expression, write: impl FnOnce(&mut Self)) {
        let start = self.function.body.len();
        write(self);
        let branches = vec![Branch {
            span: self.function.span,
            condition,
            body: self.function.body.split_off(start),
        }];
        let otherwise = Vec::new();
        self.say(StatementKind::If {
            branches,
            otherwise,
        });
    }

    fn fail_when(&mut self, condition: Expression, reason: Expression) {
        self.when(condition, |it| it.say(StatementKind::Fail(reason)));
    }

    fn class(&self, kind: &Kind) -> Class {
        match kind {
            Kind::Integer(integer) => integer.class(self.machine),
            Kind::Bool => Class::Narrow,
            Kind::Float => Class::Single,
            Kind::Double => Class::Double,
            Kind::Text(_) | Kind::Buffer | Kind::Handle(_) | Kind::Null => {
                Integer::POINTER.class(self.machine)
            }
        }
    }

    fn argument(
        &mut self,
        parameter: &c::Parameter,
        local: Option<VariableId>,
        is_variadic: bool,
    ) -> (Class, Expression) {
        let bits = local.map_or(number(0), |it| self.sent(parameter, it));
        if is_written_back(parameter) {
            let place = self.keep(intrinsic(
                Intrinsic::StackArea,
                vec![number(8)],
                Type::Number,
            ));
            self.run(intrinsic(
                Intrinsic::Store(8),
                vec![place.clone(), bits],
                Type::Void,
            ));
            return (self.class(&Kind::Null), place);
        }
        match self.class(&parameter.ty.kind) {
            Class::Single if is_variadic => {
                let promoted = vec![call(routine!("float from single"), [bits])];
                let bits = intrinsic(Intrinsic::FloatBits, promoted, Type::Number);
                (Class::Double, bits)
            }
            class => (class, bits),
        }
    }

    /// The bits of a parameter, once it is known to fit.
    fn sent(&mut self, parameter: &c::Parameter, variable: VariableId) -> Expression {
        let (value, name) = (self.read(variable), &parameter.name.text);
        let lead = format!("cannot call {}: {name}", self.declaration.symbol.text);
        match &parameter.ty.kind {
            Kind::Integer(integer) => {
                let (least, most) = integer.range(self.machine);
                if (least, most) != (i64::MIN, i64::MAX) {
                    let below = compare(&value, Comparison::Less, least);
                    let above = compare(&value, Comparison::Greater, most);
                    let is_outside = ExpressionKind::Any(vec![below, above]).of(Type::Boolean);
                    let words = format!("{lead} must be from {least} to {most}, but is ");
                    self.fail_when(is_outside, ending_with(words, &value));
                }
                value
            }
            Kind::Bool => ExpressionKind::Convert(value.into()).of(Type::Number),
            Kind::Float => {
                let is_too_large = call(routine!("overflows single"), [value.clone()]);
                let reason = text(format!("{lead} is too large for a C float"));
                self.fail_when(is_too_large, reason);
                call(routine!("single from float"), [value])
            }
            Kind::Double => intrinsic(Intrinsic::FloatBits, vec![value], Type::Number),
            Kind::Text(_) if !parameter.is_changeable => {
                let holds_nul = call(routine!("holds a nul"), [value.clone()]);
                self.fail_when(holds_nul, text(format!("{lead} holds a NUL")));
                call(routine!("bytes of"), [value])
            }
            Kind::Text(_) | Kind::Null => number(0),
            Kind::Buffer => call(routine!("storage for c"), [value]),
            Kind::Handle(_) => {
                let fields = vec![0];
                ExpressionKind::Read(Place { variable, fields }).of(Type::Number)
            }
        }
    }

    fn call_c(
        &mut self,
        symbol: &Quoted,
        prototype: Prototype,
        arguments: Vec<Expression>,
    ) -> Expression {
        let index = self.function.c_calls.len() as u32;
        self.function.c_calls.push(CCall {
            symbol: symbol.clone(),
            library: self.declaration.library.clone(),
            prototype,
        });
        self.keep(intrinsic(Intrinsic::CallC(index), arguments, Type::Number))
    }

    /// Gives the bits of the result, and `errno` if the declaration asks for it.
    fn enter(
        &mut self,
        parameters: Vec<Class>,
        arguments: Vec<Expression>,
    ) -> (Expression, Option<Expression>) {
        let declaration = self.declaration;
        let sets_errno = declaration.failing.as_ref().is_some_and(|it| it.sets_errno);
        // The mathematics library neither prints nor waits.
        let may_print = (declaration.library.as_ref()).is_none_or(|it| it.text != "m");
        if may_print {
            self.run(call(routine!("send output first"), []));
        }
        if sets_errno {
            self.run(call(routine!("clear errno"), []));
        }
        let prototype = Prototype {
            parameters,
            fixed: declaration.fixed,
            result: declaration.result.as_ref().map(|it| self.class(&it.kind)),
        };
        let answer = self.call_c(&declaration.symbol, prototype, arguments);
        let errno = sets_errno.then(|| self.keep(call(routine!("errno"), [])));
        if may_print {
            self.run(call(routine!("send output of c"), []));
        }
        (answer, errno)
    }

    /// C leaves the bits above a narrow type's own undefined.
    fn extended(&self, integer: Integer, bits: &Expression) -> Expression {
        let (mask, (least, _)) = (integer.mask(self.machine), integer.range(self.machine));
        let arguments = [bits.clone(), number(mask), number(least & mask)];
        call(routine!("extended integer"), arguments)
    }

    /// What these bits from C are as a Vox value of the type `ty`.
    fn received(&mut self, written: &c::Type, ty: Type, bits: &Expression) -> Expression {
        let address = self.extended(Integer::POINTER, bits);
        match &written.kind {
            Kind::Integer(integer) => self.extended(*integer, bits),
            Kind::Bool => compare(&self.extended(Integer::BYTE, bits), Comparison::NotEqual, 0),
            Kind::Float => call(routine!("float from single"), [bits.clone()]),
            Kind::Double => intrinsic(Intrinsic::FloatFromBits, vec![bits.clone()], Type::Float),
            Kind::Text(None) => call(routine!("text from host"), [address]),
            Kind::Text(Some(free)) => {
                let copy = self.keep(call(routine!("text from host"), [address.clone()]));
                let prototype = Prototype {
                    parameters: vec![self.class(&written.kind)],
                    fixed: None,
                    result: None,
                };
                self.when(compare(&address, Comparison::NotEqual, 0), |it| {
                    it.call_c(free, prototype, vec![address]);
                    it.run(call(routine!("send output of c"), []));
                });
                copy
            }
            Kind::Handle(_) | Kind::Buffer | Kind::Null => {
                ExpressionKind::Thing(vec![(0, address)]).of(ty)
            }
        }
    }

    fn test_result(&mut self, answer: &Expression, errno: Option<Expression>) {
        let Declaration {
            symbol: Quoted { text: symbol, .. },
            result,
            failing,
            ..
        } = self.declaration;
        let kind = result.as_ref().map(|it| &it.kind);
        let integer = match kind {
            Some(Kind::Integer(integer)) => *integer,
            Some(Kind::Bool) => Integer::BYTE,
            _ => Integer::POINTER,
        };
        let given = self.keep(self.extended(integer, answer));
        let gave_null = || text(format!("{symbol} gave a null pointer"));
        let is_null = compare(&given, Comparison::Equal, 0);
        if let Some(failing) = failing {
            let as_given = |result: i64| match integer.is_signed(self.machine) {
                true => result,
                false => result & integer.mask(self.machine),
            };
            let each = |results: &[i64], comparison| {
                let test = |&result: &i64| compare(&given, comparison, as_given(result));
                results.iter().map(test).collect()
            };
            let has_errno = errno
                .as_ref()
                .map(|it| compare(it, Comparison::NotEqual, 0));
            let has_failed = match &failing.sign {
                Sign::Among(results) => ExpressionKind::Any(each(results, Comparison::Equal)),
                Sign::NotAmong(results) => ExpressionKind::All(each(results, Comparison::NotEqual)),
                Sign::Negative => compare(&given, Comparison::Less, 0).kind,
                Sign::Errno => ExpressionKind::Any(Vec::from_iter(has_errno.clone())),
            };
            self.when(has_failed.of(Type::Boolean), |it| {
                if let Some((errno, has_errno)) = errno.zip(has_errno) {
                    it.when(has_errno, |it| it.fail_with_errno(errno));
                }
                if matches!(kind, Some(Kind::Text(_) | Kind::Handle(_))) {
                    it.fail_when(is_null.clone(), gave_null());
                }
                let reason = ending_with(format!("{symbol} gave "), &given);
                it.say(StatementKind::Fail(reason));
            });
        }
        match result {
            Some(ty) if matches!(ty.kind, Kind::Text(_)) => self.fail_when(is_null, gave_null()),
            Some(ty) => self.require_number(ty, &given, "the result"),
            None => {}
        }
    }

    fn fail_with_errno(&mut self, errno: Expression) {
        let action = text(format!(": {} failed: ", self.declaration.symbol.text));
        let action = call(routine!("bytes of"), [action]);
        let failure = self.keep(call(routine!("errno failure"), [errno, action]));
        self.say(StatementKind::PassOn(failure));
    }

    /// The upper half of what an unsigned type of 64 bits holds is beyond any number.
    fn require_number(&mut self, ty: &c::Type, value: &Expression, what: &str) {
        if matches!(ty.kind, Kind::Integer(it) if it.range(self.machine) == (0, i64::MAX)) {
            let symbol = &self.declaration.symbol.text;
            let reason = text(format!("{what} of {symbol} is too large for a number"));
            self.fail_when(compare(value, Comparison::Less, 0), reason);
        }
    }
}

/// Whether C is given the address of a copy, which then becomes the parameter's value.
fn is_written_back(parameter: &c::Parameter) -> bool {
    parameter.is_changeable && !matches!(parameter.ty.kind, Kind::Buffer | Kind::Null)
}
