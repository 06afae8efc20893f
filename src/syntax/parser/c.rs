//! `A C function called ...` and `A C handle called ...`.

use super::failures::fail;
use super::{Parsed, Parser};
use crate::abi::c::Integer;
use crate::syntax::ast::*;
use crate::syntax::c::{self, Extent, Failing, Kind, Sign};
use crate::syntax::lexer;

const USAGE: &str = "A C function called cos from \"m\" takes a double and gives a double";
const TYPES: &str = "a C type is an integer such as `int`, `unsigned long`, `size_t` or `int32_t`, \
    or `bool`, `float`, `double`, `text`, `buffer`, or the name of a C handle";
/// As many as C promises to accept.
const MOST_PARAMETERS: usize = 127;

impl Parser<'_> {
    /// `index` is that of the article, and `noun` is `function` or `handle`.
    pub(super) fn is_c_definition_at(&self, index: usize, noun: &str) -> bool {
        let word = |distance| self.word_at(index + distance);
        matches!(word(0), "a" | "an")
            && word(1).eq_ignore_ascii_case("c")
            && word(2).eq_ignore_ascii_case(noun)
            && word(3) == "called"
    }

    pub(super) fn c_handle(&mut self) -> Parsed<Thing> {
        self.go_to(self.at + 4);
        let name = self.new_name()?;
        let (span, text, kind) = (name.span, c::HANDLE_FIELD.into(), TypeKind::Number);
        if !self.is(".") && !self.at_paragraph_end() {
            let help = "a handle has only a name: `A C handle called stream.`";
            self.report(self.expected("a period").help(help));
            self.skip_action(self.at);
        }
        Ok(Thing {
            signature: None,
            name,
            options: Vec::new(),
            fields: vec![Declaration {
                ty: Type { span, kind },
                name: Name { text, span },
                initial: Initial::Default,
            }],
            members: Vec::new(),
        })
    }

    /// One that cannot be read gives nothing, and its calls then draw no errors of their own.
    pub(super) fn c_function(&mut self) -> Option<Function> {
        let start = self.span();
        self.go_to(self.at + 4);
        let read = (self.new_name()).and_then(|name| Ok((self.c_declaration(&name)?, name)));
        let (declaration, name) = match read {
            Ok(read) => read,
            Err(failure) => {
                self.report(failure);
                self.lost_a_definition = true;
                while !self.is(".") && !self.at_paragraph_end() {
                    self.advance();
                }
                return None;
            }
        };
        let parameter = |it: &c::Parameter| {
            Some(Parameter {
                ty: Some(it.ty.in_vox()?),
                name: it.name.clone(),
                is_changeable: it.is_changeable || it.filled.is_some(),
            })
        };
        let header = self.since(start);
        Some(Function {
            header,
            owner: None,
            name,
            parameters: (declaration.parameters.iter().filter_map(parameter)).collect(),
            contract: Vec::new(),
            body: Vec::new(),
            ending: Ending::Return(header),
            c: Some(Box::new(declaration)),
        })
    }

    /// Steps over these words, and any comma or `and` before them, if they are all there.
    fn eat_part(&mut self, words: &[&str]) -> bool {
        let mut skipped = usize::from(self.is(","));
        skipped += usize::from(self.ahead_is(skipped, "and"));
        let is_there = |(distance, word): (usize, &&str)| {
            let written = self.source(self.token_at(self.at + distance).span);
            self.ahead_is(distance, word) || written.eq_ignore_ascii_case(word)
        };
        let found = (skipped..).zip(words).all(is_there);
        if found {
            self.go_to(self.at + skipped + words.len());
        }
        found
    }

    fn c_declaration(&mut self, name: &Name) -> Parsed<c::Declaration> {
        let mut declaration = c::Declaration {
            symbol: Quoted {
                text: name.text.to_string(),
                span: name.span,
            },
            library: None,
            parameters: Vec::new(),
            fixed: None,
            result: None,
            failing: None,
        };
        if self.eat_part(&["which", "is"]) {
            declaration.symbol = self.quoted("the function's name in C")?;
        }
        if self.eat_part(&["from"]) {
            declaration.library = Some(self.quoted("a library's name")?);
        }
        if self.eat_part(&["takes"]) && !self.eat("nothing") {
            self.c_parameters(&mut declaration)?;
        }
        if self.eat_part(&["gives"]) && !self.eat("nothing") {
            let mut ty = self.c_type()?;
            self.c_freeing(&mut ty)?;
            declaration.result = Some(ty);
        }
        if self.eat_part(&["failing"]) {
            declaration.failing = Some(self.c_failing()?);
        }
        match self.is(".") || self.at_paragraph_end() {
            true => Ok(declaration),
            false => Err(self
                .expected("`takes`, `gives`, `failing` or a period")
                .help(format!("it is written `{USAGE}.`"))),
        }
    }

    fn c_parameters(&mut self, declaration: &mut c::Declaration) -> Parsed<()> {
        loop {
            let parameter = self.c_parameter(declaration.parameters.len())?;
            if declaration.parameters.len() == MOST_PARAMETERS {
                let message = format!("a C function takes at most {MOST_PARAMETERS} parameters");
                return fail(parameter.ty.span, message, "pass the rest in a buffer");
            }
            declaration.parameters.push(parameter);
            if declaration.fixed.is_none() && self.eat_part(&["followed", "by"]) {
                declaration.fixed = Some(declaration.parameters.len());
                match self.eat("nothing") {
                    true => return Ok(()),
                    false => continue,
                }
            }
            let is_joined = self.is(",") || self.is("and");
            if !(is_joined && (self.eat_part(&["a"]) || self.eat_part(&["an"]))) {
                return Ok(());
            }
        }
    }

    fn c_parameter(&mut self, index: usize) -> Parsed<c::Parameter> {
        let _ = self.eat("a") || self.eat("an");
        let is_changeable = self.eat("changeable");
        let mut ty = self.c_type()?;
        let name = match self.eat("called") {
            true => self.new_name()?,
            false => Name {
                text: format!("argument {}", index + 1).into(),
                span: ty.span,
            },
        };
        if is_changeable {
            self.c_freeing(&mut ty)?;
        }
        let is_filled = matches!(ty.kind, Kind::Buffer) && self.eat_part(&["filled", "to"]);
        Ok(c::Parameter {
            filled: is_filled.then(|| self.c_extent()).transpose()?,
            ty,
            name,
            is_changeable,
        })
    }

    fn c_type(&mut self) -> Parsed<c::Type> {
        let _ = self.eat("a") || self.eat("an");
        let start = self.span();
        let words = |it: &&Integer| it.name.split(' ').count();
        let is_here = |it: &&Integer| {
            let mut words = it.name.split(' ').enumerate();
            words.all(|(distance, word)| self.ahead_is(distance, word))
        };
        let integer = Integer::ALL.iter().filter(is_here).max_by_key(words);
        let (kind, length) = match (integer, self.word) {
            (Some(integer), _) => (Kind::Integer(*integer), words(&integer)),
            (_, "boolean") => (Kind::Bool, 1),
            (_, "float") => (Kind::Float, 1),
            (_, "double") => (Kind::Double, 1),
            (_, "text") => (Kind::Text(None), 1),
            (_, "buffer") => (Kind::Buffer, 1),
            (_, "nothing") if self.ahead_is(1, "pointer") => (Kind::Null, 2),
            (_, "number") => {
                let help = "say which integer C has here, such as `an int`, `a long` or `a size_t`";
                return fail(start, "C has no one type for a number", help);
            }
            _ if self.is_name_at(self.at) && self.own_names.is_thing(self.text_at(self.at)) => {
                (Kind::Handle(self.take_name()), 0)
            }
            _ => return Err(self.expected("a C type").help(TYPES)),
        };
        self.go_to(self.at + length);
        let span = self.since(start);
        if self.is("double") {
            let help = "use the function's form for `double`";
            return fail(span.to(self.span()), "Vox has no `long double`", help);
        }
        Ok(c::Type { span, kind })
    }

    fn c_freeing(&mut self, ty: &mut c::Type) -> Parsed<()> {
        if matches!(ty.kind, Kind::Text(_)) && self.eat_part(&["freed", "by"]) {
            ty.kind = Kind::Text(Some(self.quoted("the name of the function that frees it")?));
        }
        Ok(())
    }

    fn c_extent(&mut self) -> Parsed<Extent> {
        Ok(if self.eat_part(&["the", "result"]) {
            Extent::Result
        } else if self.eat_part(&["a", "nul"]) {
            Extent::Nul
        } else if self.eat_part(&["its", "capacity"]) {
            Extent::Capacity
        } else if self.is_name_at(self.at) {
            Extent::Parameter(self.take_name())
        } else {
            let help = "write `the result`, `a NUL`, `its capacity`, or a parameter's name";
            return Err(self.expected("how far it is filled").help(help));
        })
    }

    fn c_failing(&mut self) -> Parsed<Failing> {
        let start = self.previous();
        let sets_errno = self.eat_part(&["with", "errno"]);
        let sign = if self.eat_part(&["if", "it", "is", "negative"]) {
            Sign::Negative
        } else if self.eat_part(&["if", "it", "is"]) {
            Sign::Among(self.c_results()?)
        } else if self.eat_part(&["unless", "it", "is"]) {
            Sign::NotAmong(self.c_results()?)
        } else if sets_errno {
            Sign::Errno
        } else {
            let help = "write `failing unless it is 0`, or `failing with errno if it is -1`";
            return Err(self.expected("how a failure shows").help(help));
        };
        Ok(Failing {
            span: self.since(start),
            sets_errno,
            sign,
        })
    }

    fn c_results(&mut self) -> Parsed<Vec<i64>> {
        let mut results = Vec::new();
        while results.is_empty() || self.eat("or") {
            let is_literal = !matches!(self.kind(), lexer::Kind::Word | lexer::Kind::Quoted);
            let help = "write a number, `nothing` for a null pointer, `true` or `false`";
            let unfit = self.expected("a result").help(help);
            results.push(match is_literal.then(|| self.operand()) {
                Some(Ok(literal)) => match literal.kind {
                    ExpressionKind::Number(number) => number,
                    ExpressionKind::Boolean(truth) => truth.into(),
                    ExpressionKind::Nothing => 0,
                    _ => return Err(unfit),
                },
                _ => return Err(unfit),
            });
        }
        Ok(results)
    }
}
