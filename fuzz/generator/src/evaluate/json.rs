//! JSON, by RFC 8259.

use std::rc::Rc;

use super::value::Value;
use super::{Run, Stop};

/// `None` if the value has no JSON.
pub fn format(value: &Value) -> Run<Option<Vec<u8>>> {
    let enclosed = |open: &[u8], items: Vec<Option<Vec<u8>>>, close: &[u8]| {
        let items: Vec<_> = items.into_iter().collect::<Option<_>>()?;
        Some([open, &items.join(&b','), close].concat())
    };
    let member = |key: &[u8], item| {
        Ok(string(key)
            .zip(format(item)?)
            .map(|(key, item)| [key, item].join(&b':')))
    };
    Ok(match value {
        Value::Nothing => Some(b"null".into()),
        Value::Boolean(truth) => Some(truth.to_string().into()),
        Value::Number(number) => Some(number.to_string().into()),
        Value::Float(float) if !float.is_finite() => None,
        Value::Float(float) if *float == 0.0 || (1e-4..1e15).contains(&float.abs()) => {
            Some(format!("{float:?}").into())
        }
        // Nothing says from what size a float is written with an exponent.
        Value::Float(_) => return Err(Stop::Open),
        Value::Text(_) | Value::Buffer(_) => string(&value.bytes().unwrap_or_default()),
        Value::List(list) => enclosed(
            b"[",
            list.borrow().items.iter().map(format).collect::<Run<_>>()?,
            b"]",
        ),
        Value::Map(map) => {
            let map = map.borrow();
            let members = map.iter().map(|(key, item)| member(&key.bytes, item));
            enclosed(b"{", members.collect::<Run<_>>()?, b"}")
        }
        Value::Option(option) => string(format!("option{option}").as_bytes()),
        Value::Tuple(parts) => enclosed(b"[", parts.iter().map(format).collect::<Run<_>>()?, b"]"),
        Value::Thing(fields) => {
            let members = (0..)
                .zip(fields)
                .map(|(index, field)| member(format!("part{index}").as_bytes(), field));
            enclosed(b"{", members.collect::<Run<_>>()?, b"}")
        }
    })
}

/// Each letter that may follow a backslash, and what the two stand for.
const ESCAPES: [(char, char); 7] = [
    ('"', '"'),
    ('\\', '\\'),
    ('b', '\x08'),
    ('f', '\x0C'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
];

fn string(bytes: &[u8]) -> Option<Vec<u8>> {
    let escaped = |character| match ESCAPES.iter().find(|escape| escape.1 == character) {
        Some((letter, _)) => format!("\\{letter}"),
        None if character < ' ' => format!("\\u{:04x}", u32::from(character)),
        None => character.to_string(),
    };
    let inside: String = str::from_utf8(bytes).ok()?.chars().map(escaped).collect();
    Some(format!("\"{inside}\"").into())
}

pub fn parse(bytes: &[u8]) -> Option<Value> {
    let mut reader = Reader(str::from_utf8(bytes).ok()?);
    let value = reader.value()?;
    reader.skip_space();
    reader.0.is_empty().then_some(value)
}

/// What is left to read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let length = self
            .0
            .find(|character| !test(character))
            .unwrap_or(self.0.len());
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    fn skip_space(&mut self) {
        self.take_while(|character| " \t\n\r".contains(character));
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0
            .strip_prefix(word)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn token(&mut self, word: &str) -> bool {
        self.skip_space();
        self.eat(word)
    }

    fn value(&mut self) -> Option<Value> {
        let words = [
            ("null", Value::Nothing),
            ("true", Value::Boolean(true)),
            ("false", Value::Boolean(false)),
        ];
        if let Some((_, value)) = words.into_iter().find(|(word, _)| self.token(word)) {
            Some(value)
        } else if self.eat("[") {
            self.sequence("]", Self::value).map(Value::list)
        } else if self.eat("{") {
            let map = Value::Map(Rc::default());
            for (key, item) in self.sequence("}", Self::member)? {
                map.set_key(Value::Text(key).key()?, item);
            }
            Some(map)
        } else if self.0.starts_with('"') {
            self.string().map(Value::Text)
        } else {
            self.number()
        }
    }

    fn sequence<T>(&mut self, close: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.token(close) {
            if !items.is_empty() && !self.token(",") {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self) -> Option<(Rc<[u8]>, Value)> {
        let key = self.string()?;
        self.token(":").then_some(())?;
        Some((key, self.value()?))
    }

    fn string(&mut self) -> Option<Rc<[u8]>> {
        self.token("\"").then_some(())?;
        let mut units = Vec::new();
        while !self.eat("\"") {
            if self.eat("\\u") {
                let digits = self.0.get(..4).filter(|digits| !digits.starts_with('+'))?;
                units.push(u16::from_str_radix(digits, 16).ok()?);
                self.eat(digits);
            } else if self.eat("\\") {
                let mut escapes = ESCAPES.into_iter().chain([('/', '/')]);
                let (_, meant) = escapes.find(|(letter, _)| self.eat(&letter.to_string()))?;
                units.push(meant as u16);
            } else {
                let plain =
                    self.take_while(|character| character >= ' ' && !"\"\\".contains(character));
                (!plain.is_empty()).then(|| units.extend(plain.encode_utf16()))?;
            }
        }
        Some(String::from_utf16(&units).ok()?.as_bytes().into())
    }

    fn number(&mut self) -> Option<Value> {
        let spelling = self.take_while(|character| "0123456789+-.eE".contains(character));
        let unsigned = spelling.strip_prefix('-').unwrap_or(spelling);
        let is_digit_at = |offset| {
            unsigned
                .as_bytes()
                .get(offset)
                .is_some_and(u8::is_ascii_digit)
        };
        let has_bare_point = unsigned
            .find('.')
            .is_some_and(|point| !is_digit_at(point + 1));
        if !is_digit_at(0) || unsigned.starts_with('0') && is_digit_at(1) || has_bare_point {
            return None;
        }
        match spelling.parse() {
            Ok(number) if spelling != "-0" => Some(Value::Number(number)),
            _ => spelling
                .parse()
                .ok()
                .filter(|float: &f64| float.is_finite())
                .map(Value::Float),
        }
    }
}
