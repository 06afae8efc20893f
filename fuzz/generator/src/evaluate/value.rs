//! What a variable holds. Cloning a list, a map or a buffer gives another name for the same one.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Machine, Run, Stop};
use crate::program::Type;

/// In bytes. A program that makes a longer text or buffer is of no more use than one that does not.
pub const MOST_BYTES: usize = 12_000;

const FIRST_CAPACITY: usize = 4096;

type Shared<T> = Rc<RefCell<T>>;

#[derive(Clone)]
pub enum Value {
    Number(i64),
    Float(f64),
    Boolean(bool),
    Text(Rc<[u8]>),
    Nothing,
    Buffer(Shared<Buffer>),
    List(Shared<List>),
    Map(Shared<Vec<(Key, Value)>>),
    Thing(Vec<Value>),
    Option(usize),
    Tuple(Vec<Value>),
}

/// A number and the text that it prints as are one key, which keeps the form that it came in.
#[derive(Clone)]
pub struct Key {
    pub bytes: Rc<[u8]>,
    pub form: Value,
}

pub struct List {
    pub items: Vec<Value>,
    pub is_freed: bool,
}

#[derive(Clone)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    /// `None` once it has grown by itself, by an amount that the language leaves open.
    pub capacity: Option<usize>,
    pub is_fixed: bool,
    pub is_freed: bool,
}

impl Buffer {
    pub fn dynamic() -> Self {
        Self {
            bytes: Vec::new(),
            capacity: Some(FIRST_CAPACITY),
            is_fixed: false,
            is_freed: false,
        }
    }

    pub fn fixed(capacity: usize) -> Self {
        Self {
            capacity: Some(capacity),
            is_fixed: true,
            ..Self::dynamic()
        }
    }

    /// How many of `size` bytes it can hold, once it has grown if it may.
    pub fn make_room(&mut self, size: usize) -> Run<usize> {
        match self.capacity {
            Some(capacity) if self.is_fixed || size <= capacity => return Ok(size.min(capacity)),
            _ if size > MOST_BYTES => return Err(Stop::Open),
            _ => self.capacity = None,
        }
        Ok(size)
    }

    /// Adds what fits, and says whether all did.
    pub fn append(&mut self, bytes: &[u8]) -> Run<bool> {
        if self.is_freed && bytes.is_empty() {
            return Err(Stop::Open);
        }
        let fitting = self.make_room(self.bytes.len() + bytes.len())? - self.bytes.len();
        self.bytes.extend(&bytes[..fitting]);
        Ok(fitting == bytes.len())
    }
}

impl Value {
    pub fn list(items: Vec<Value>) -> Self {
        Value::List(Rc::new(RefCell::new(List {
            items,
            is_freed: false,
        })))
    }

    pub fn text(bytes: &[u8]) -> Self {
        Value::Text(bytes.into())
    }

    pub fn buffer(buffer: Buffer) -> Self {
        Value::Buffer(Rc::new(RefCell::new(buffer)))
    }

    pub fn is_of(&self, ty: &Type) -> bool {
        match ty {
            Type::Number => matches!(self, Value::Number(_)),
            Type::Float => matches!(self, Value::Float(_)),
            Type::Boolean => matches!(self, Value::Boolean(_)),
            Type::Text => matches!(self, Value::Text(_)),
            Type::Buffer => matches!(self, Value::Buffer(_)),
            Type::List(_) => matches!(self, Value::List(_)),
            Type::Map(_) => matches!(self, Value::Map(_)),
            Type::Thing(_) => matches!(self, Value::Thing(_)),
            Type::Choice => matches!(self, Value::Option(_)),
            Type::Tuple(_) => matches!(self, Value::Tuple(_)),
            Type::Value => true,
        }
    }

    pub fn whole(&self) -> Option<i64> {
        match *self {
            Value::Number(number) => Some(number),
            Value::Boolean(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn amount(&self) -> Option<f64> {
        match *self {
            Value::Float(float) => Some(float),
            _ => self.whole().map(|number| number as f64),
        }
    }

    pub fn bytes(&self) -> Option<Rc<[u8]>> {
        match self {
            Value::Text(text) => Some(text.clone()),
            Value::Buffer(buffer) => Some(buffer.borrow().bytes[..].into()),
            _ => None,
        }
    }

    /// A list's elements, as they lie there.
    pub fn items(&self) -> Run<Vec<Value>> {
        match self {
            Value::List(list) => Ok(list.borrow().items.clone()),
            _ => Err(Stop::Open),
        }
    }

    pub fn length(&self) -> Run<usize> {
        match self {
            Value::Text(text) => Ok(text.len()),
            Value::Buffer(buffer) => Ok(buffer.borrow().bytes.len()),
            Value::List(list) => Ok(list.borrow().items.len()),
            Value::Map(map) => Ok(map.borrow().len()),
            _ => Err(Stop::Open),
        }
    }

    /// The element or byte at a position counted from 1, as it lies there.
    pub fn at(&self, position: i64) -> Option<Value> {
        let offset = usize::try_from(position).ok()?.checked_sub(1)?;
        match self {
            Value::List(list) => list.borrow().items.get(offset).cloned(),
            Value::Text(text) => text.get(offset).map(|&byte| Value::Number(byte.into())),
            Value::Buffer(buffer) => buffer
                .borrow()
                .bytes
                .get(offset)
                .map(|&byte| Value::Number(byte.into())),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<Key> {
        let (bytes, form) = match self {
            Value::Number(number) => (number.to_string().as_bytes().into(), self.clone()),
            _ => (self.bytes()?, Value::Text(self.bytes()?)),
        };
        Some(Key { bytes, form })
    }

    /// What a map holds under a key, as it lies there.
    pub fn under(&self, key: &[u8]) -> Option<Value> {
        let Value::Map(map) = self else { return None };
        map.borrow()
            .iter()
            .find(|entry| *entry.0.bytes == *key)
            .map(|entry| entry.1.clone())
    }

    /// What lies at a position, or under a key that is given as a text.
    pub fn inner(&self, step: &Value) -> Option<Value> {
        match step {
            Value::Text(key) => self.under(key),
            _ => self.at(step.whole()?),
        }
    }

    pub fn set_key(&self, key: Key, item: Value) {
        if let Value::Map(map) = self {
            let mut entries = map.borrow_mut();
            match entries.iter_mut().find(|entry| entry.0.bytes == key.bytes) {
                Some(entry) => entry.1 = item,
                None => entries.push((key, item)),
            }
        }
    }
}

impl Machine<'_> {
    pub fn default(&mut self, ty: &Type) -> Run<Value> {
        Ok(match ty {
            Type::Number => Value::Number(0),
            Type::Float => Value::Float(0.0),
            Type::Boolean => Value::Boolean(false),
            Type::Text => Value::Text(Rc::default()),
            Type::Buffer => Value::buffer(Buffer::dynamic()),
            Type::Value => Value::Nothing,
            Type::List(_) => Value::list(Vec::new()),
            Type::Map(_) => Value::Map(Rc::default()),
            Type::Choice => Value::Option(0),
            Type::Tuple(parts) => Value::Tuple(
                parts
                    .iter()
                    .map(|ty| self.default(ty))
                    .collect::<Run<_>>()?,
            ),
            Type::Thing(thing) => {
                let fields = self.program.things[*thing]
                    .iter()
                    .map(|field| match &field.default {
                        Some(default) => self.first_value(&field.ty, default),
                        None => self.default(&field.ty),
                    });
                Value::Thing(fields.collect::<Run<_>>()?)
            }
        })
    }

    /// An equal value that shares nothing with this one.
    pub fn copy(&mut self, value: &Value) -> Run<Value> {
        self.spend(1)?;
        let mut copy_all =
            |all: &[Value]| all.iter().map(|item| self.copy(item)).collect::<Run<_>>();
        Ok(match value {
            Value::Buffer(buffer) => Value::buffer(buffer.borrow().clone()),
            Value::List(list) => Value::list(copy_all(&list.borrow().items)?),
            Value::Thing(fields) => Value::Thing(copy_all(fields)?),
            Value::Tuple(parts) => Value::Tuple(copy_all(parts)?),
            Value::Map(map) => {
                let map = map.borrow();
                let entries = map
                    .iter()
                    .map(|(key, item)| Ok((key.clone(), self.copy(item)?)));
                Value::Map(Rc::new(RefCell::new(entries.collect::<Run<_>>()?)))
            }
            Value::Number(_)
            | Value::Float(_)
            | Value::Boolean(_)
            | Value::Text(_)
            | Value::Option(_)
            | Value::Nothing => value.clone(),
        })
    }
}
