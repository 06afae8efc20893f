//! Writes a program as Vox. Every clause is closed by periods of its own, never by a blank line.

mod expressions;

use crate::program::{
    Action, Block, Expression, Form, Function, OPTIONS, Program, Sentence, Serial, Site, Type,
    Variable,
};

/// Stands on either side of a site's numbers until the lines are known. No source holds one.
const MARK: char = '\0';

pub struct Source {
    pub text: String,
    /// The line on which each site is written, from 1.
    pub lines: Vec<(Site, usize)>,
}

pub fn spell(program: &Program) -> Source {
    let (mut text, mut lines, mut line) = (String::new(), Vec::new(), 1);
    let marked = marked_source(program);
    let mut pieces = marked.split(MARK);
    while let Some(words) = pieces.next() {
        text += words;
        line += words.matches('\n').count();
        lines.extend(pieces.next().and_then(read_mark).map(|site| (site, line)));
    }
    Source { text, lines }
}

fn mark(serial: Serial, branch: usize) -> String {
    format!("{MARK}{} {branch}{MARK}", serial.0)
}

fn read_mark(numbers: &str) -> Option<Site> {
    let (serial, branch) = numbers.split_once(' ')?;
    Some(Site {
        serial: Serial(serial.parse().ok()?),
        branch: branch.parse().ok()?,
    })
}

fn marked_source(program: &Program) -> String {
    let writer = |result| Writer { program, result };
    let mut source = String::new();
    for (index, fields) in program.things.iter().enumerate() {
        let fields = fields.iter().enumerate().map(|(index, field)| {
            writer(None).declaration(&field.ty, &format!("part{index}"), field.default.as_ref())
        });
        let fields = fields.collect::<Vec<_>>().join(",\n    ");
        source += &format!("A thing called shape{index} has\n    {fields}.\n\n");
    }
    for (index, function) in program.functions.iter().enumerate() {
        if !function.body.is_empty() {
            source += &writer(None).holder(index, function).unwrap_or_default();
            source += &writer(function.result.as_ref()).function(index, function);
        }
    }
    source += &writer(None).paragraph(&program.main, 0);
    if source.contains("option") || source.contains("pick") {
        let choice = format!("A choice called pick is {}.\n\n", options(0..OPTIONS));
        source.insert_str(0, &choice);
    }
    source
}

/// As `a, b or c`.
fn series(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    match items.is_empty() {
        true => last,
        false => format!("{} {conjunction} {last}", items.join(", ")),
    }
}

fn options(options: impl Iterator<Item = usize>) -> String {
    series(options.map(|it| format!("option{it}")).collect(), "or")
}

struct Writer<'a> {
    program: &'a Program,
    /// That of the function being written.
    result: Option<&'a Type>,
}

fn noun(ty: &Type) -> String {
    match ty {
        Type::Number => "number".into(),
        Type::Float => "float".into(),
        Type::Boolean => "boolean".into(),
        Type::Text => "text".into(),
        Type::Buffer => "buffer".into(),
        Type::Value => "value".into(),
        Type::List(_) => "list".into(),
        Type::Map(_) => "map".into(),
        Type::Thing(index) => format!("shape{index}"),
        Type::Choice => "pick".into(),
        Type::Tuple(parts) => {
            let parts = parts.iter().map(|ty| format!("a {}", noun(ty)));
            format!("tuple of {}", series(parts.collect(), "and"))
        }
    }
}

/// What a slice of the last operand is made of.
fn unit(operands: &[Expression]) -> &'static str {
    match operands.last().map(|whole| &whole.ty) {
        Some(Type::List(_)) => "elements",
        _ => "bytes",
    }
}

/// Puts an operand in place of each `_`.
fn fill_in(words: &str, operands: Vec<String>) -> String {
    let operands = operands.into_iter().chain([String::new()]);
    let pieces = words.split('_').zip(operands);
    pieces
        .map(|(words, operand)| words.to_owned() + &operand)
        .collect()
}

fn margin(depth: usize) -> String {
    "    ".repeat(depth)
}

impl Writer<'_> {
    fn name(&self, variable: usize) -> String {
        let kind = noun(&self.program.variables[variable].ty);
        format!("{}{variable}", &kind[..2])
    }

    fn declaration(&self, ty: &Type, name: &str, value: Option<&Expression>) -> String {
        let value = value.map(|value| format!(" is {}", self.expression(value)));
        format!("a {} called {name}{}", noun(ty), value.unwrap_or_default())
    }

    fn declare(&self, variable: usize, value: Option<&Expression>) -> String {
        let Variable {
            ty, is_changeable, ..
        } = &self.program.variables[variable];
        match is_changeable {
            true => format!("a changeable {} called {}", noun(ty), self.name(variable)),
            false => self.declaration(ty, &self.name(variable), value),
        }
    }

    fn function(&self, index: usize, function: &Function) -> String {
        let parameters = function
            .parameters
            .iter()
            .map(|&parameter| self.declare(parameter, None));
        let parameters = parameters.collect::<Vec<_>>().join(" and ");
        let with = if parameters.is_empty() { "" } else { " with " };
        format!(
            "To work{index}{with}{parameters}.\n{}\n",
            self.paragraph(&function.body, 1)
        )
    }

    /// The kind of a function that is held, and the variable that holds it.
    fn holder(&self, index: usize, function: &Function) -> Option<String> {
        let a = |ty| format!("a {}", noun(ty));
        let parameters = function.parameters.iter();
        let takes: Vec<_> = parameters
            .map(|&it| a(&self.program.variables[it].ty))
            .collect();
        let gives = function
            .result
            .as_ref()
            .map(|ty| format!(" and gives {}", a(ty)));
        let (takes, gives) = (takes.join(" and "), gives.unwrap_or_default());
        function.is_held.then(|| {
            format!("A kind of function called job takes {takes}{gives}.\na job called held is work{index}.\n\n")
        })
    }

    fn handler(&self, block: &Block, depth: usize) -> String {
        match block.is_empty() {
            true => "On error ignore it.".into(),
            false => format!("On error{}", self.body(block, depth, true)),
        }
    }

    fn paragraph(&self, block: &Block, depth: usize) -> String {
        let line = |sentence: &Sentence| {
            let period = if sentence.blocks.is_empty() { "." } else { "" };
            format!(
                "{}{}{period}\n",
                margin(depth),
                self.sentence(sentence, depth)
            )
        };
        block.iter().map(line).collect()
    }

    /// In an `Otherwise` or a handler, a comma must follow even a clause.
    fn body(&self, block: &Block, depth: usize, needs_commas: bool) -> String {
        if block.is_empty() {
            return " Print \"\" without newline.".into();
        }
        let mut written = String::new();
        for (index, sentence) in block.iter().enumerate() {
            written += &format!(
                "\n{}{}",
                margin(depth + 1),
                self.sentence(sentence, depth + 1)
            );
            if index + 1 < block.len() && (needs_commas || sentence.blocks.is_empty()) {
                written.push(',');
            }
        }
        written + "."
    }

    fn sentence(&self, sentence: &Sentence, depth: usize) -> String {
        let whole = |index: usize| self.expression(&sentence.operands[index]);
        let part = |index: usize| self.operand(&sentence.operands[index]);
        let body = || self.body(&sentence.blocks[0], depth, false);
        let words = match sentence.action {
            Action::Declare(variable) => self.declare(variable, sentence.operands.first()),
            Action::Set => format!("Set {} to {}", whole(0), whole(1)),
            Action::Unpack => {
                let places = (1..sentence.operands.len()).map(whole).collect();
                format!("Set {} to {}", series(places, "and"), whole(0))
            }
            Action::Step(1) => format!("Increment {}", whole(0)),
            Action::Step(_) => format!("Decrement {}", whole(0)),
            Action::Retype => format!("{} is a {}", whole(0), noun(&sentence.operands[0].ty)),
            Action::Print { newline: true } => format!("Print {}", whole(0)),
            Action::Print { newline: false } => format!("Print {} without newline", part(0)),
            Action::Append => format!("Append {} to {}", part(0), whole(1)),
            Action::Copy => format!("Copy {} to {}", part(0), whole(1)),
            Action::Clear => format!("Clear {}", whole(0)),
            Action::Resize => format!("Resize {} to {} bytes", whole(0), part(1)),
            Action::Free => format!("Free {}", whole(0)),
            Action::Remove => format!("Remove {}", whole(0)),
            Action::Edit(edit) => {
                let operands = &sentence.operands;
                let parts = (0..operands.len()).map(part).collect();
                fill_in(&edit.words(operands.len(), unit(operands)), parts)
            }
            Action::Perform => whole(0),
            Action::If => self.conditional(sentence, depth),
            Action::Depending {
                case_of,
                has_otherwise,
            } => {
                let mut written = format!("Depending on {},", whole(0));
                for (case, block) in sentence.blocks.iter().enumerate() {
                    written += &format!("\n{}", margin(depth));
                    written += &if has_otherwise && case + 1 == sentence.blocks.len() {
                        self.otherwise(block, depth)
                    } else {
                        let named = options((0..OPTIONS).filter(|&it| case_of[it] == case));
                        format!("In case of {named},{}", self.body(block, depth, false))
                    };
                }
                written
            }
            Action::While => format!("While {},{}", whole(0), body()),
            Action::Repeat => format!("Repeat {} times,{}", part(0), body()),
            Action::Range(variable) => {
                format!(
                    "For each {} from {} to {},{}",
                    self.name(variable),
                    part(0),
                    part(1),
                    body()
                )
            }
            Action::Each(variable) if sentence.operands[0].form == Form::Lend => {
                format!(
                    "For each changeable {} in {},{}",
                    self.name(variable),
                    part(0),
                    body()
                )
            }
            Action::Each(variable) => self.expansion(variable, sentence).unwrap_or_else(|| {
                format!("For each {} in {},{}", self.name(variable), part(0), body())
            }),
            Action::Stride {
                counter,
                counts_down,
            } => {
                let (name, down) = (self.name(counter), if counts_down { " down" } else { "" });
                let step =
                    (sentence.operands.len() > 2).then(|| format!(" in steps of {}", part(2)));
                let step = step.unwrap_or_default();
                format!(
                    "For each {name} from {}{down} to {}{step},{}",
                    part(0),
                    part(1),
                    body()
                )
            }
            Action::Entries(variables) => {
                let [key, value] = variables.map(|variable| self.name(variable));
                format!("For each {key} and {value} in {},{}", part(0), body())
            }
            Action::SortByField { field, descending } => {
                let order = if descending { " descending" } else { "" };
                format!("Sort {} by part{field}{order}", part(0))
            }
            Action::Break => "Break".into(),
            Action::Continue => "Continue".into(),
            Action::Return => match self.result {
                Some(Type::Tuple(types)) if sentence.operands[0].form == Form::Tuple => {
                    let parts = types.iter().zip(&sentence.operands[0].operands);
                    let results: Vec<_> = parts
                        .map(|(ty, it)| format!("a {}, {}", noun(ty), self.operand(it)))
                        .collect();
                    format!("Return {}", results.join(", and "))
                }
                Some(ty) => format!("Return a {}, {}", noun(ty), whole(0)),
                None => "Return".into(),
            },
            Action::Exit => format!("Exit {}", part(0)),
            Action::OnError => self.handler(&sentence.blocks[0], depth),
            Action::Try => {
                let handler = self.handler(&sentence.blocks[1], depth);
                format!("Try,{}\n{}{handler}", body(), margin(depth))
            }
            Action::Fail => format!("Fail with {}", whole(0)),
            Action::PassOn => "Pass it on".into(),
        };
        mark(sentence.serial, 0) + &words
    }

    fn conditional(&self, sentence: &Sentence, depth: usize) -> String {
        let branch = |(index, block): (usize, &Block)| match sentence.operands.get(index) {
            Some(condition) => {
                let opening = if index == 0 { "If" } else { "But if" };
                format!(
                    "{opening} {}{} then,{}",
                    mark(sentence.serial, index),
                    self.expression(condition),
                    self.body(block, depth, false)
                )
            }
            None => self.otherwise(block, depth),
        };
        let branches: Vec<_> = sentence.blocks.iter().enumerate().map(branch).collect();
        branches.join(&format!("\n{}", margin(depth)))
    }

    /// The `If` takes one more period after its `Otherwise`, and would take its parent's.
    fn otherwise(&self, block: &Block, depth: usize) -> String {
        format!("Otherwise,{}.", self.body(block, depth, true))
    }

    /// A loop that only prints its variable, as `Print each`.
    fn expansion(&self, variable: usize, sentence: &Sentence) -> Option<String> {
        let [only] = &sentence.blocks[0][..] else {
            return None;
        };
        let prints_it = only.action == Action::Print { newline: true }
            && only.operands[0].form == Form::Variable(variable);
        let collection = self.operand(&sentence.operands[0]);
        prints_it.then(|| format!("Print each {} from {collection}.", self.name(variable)))
    }
}
