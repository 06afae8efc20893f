//! How each type is spread over IR values. A `Value` is a tag and contents, a thing is its fields
//! laid out flat, and everything else is one word or float.

use crate::abi::{Feature, Routine};
use crate::runtime::{constant, routine};
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::check::tree::{Thing, ThingField, Type};
use crate::ir;

pub type Leaves = SmallVec<[Type; 2]>;

pub struct Shapes<'program> {
    things: &'program [Thing],
    leaves: Vec<Leaves>,
}

impl<'program> Shapes<'program> {
    pub fn new(things: &'program [Thing]) -> Self {
        let mut shapes = Self {
            things,
            leaves: vec![Leaves::new(); things.len()],
        };
        (0..things.len()).for_each(|index| shapes.lay_out(index));
        shapes
    }

    fn lay_out(&mut self, index: usize) {
        if !self.leaves[index].is_empty() {
            return;
        }
        for field in &self.things[index].fields {
            if let Type::Thing(inner) = field.ty {
                self.lay_out(inner.0 as usize);
            }
            let leaves = self.leaves(field.ty);
            self.leaves[index].extend(leaves);
        }
    }

    /// What it is made of, at any depth, each with its words: one, or a `Value`'s two.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = (Type, Range<usize>)> + use<> {
        let mut leaves = self.leaves(ty).into_iter().enumerate();
        std::iter::from_fn(move || {
            let (first, leaf) = leaves.next()?;
            let last = if leaf == Type::Value {
                leaves.next()?.0
            } else {
                first
            };
            Some((leaf, first..last + 1))
        })
    }

    /// The type of each IR value. Both words of a `Value` are listed as `Value`.
    pub fn leaves(&self, ty: Type) -> Leaves {
        match ty {
            Type::Void => smallvec![],
            Type::Value => smallvec![Type::Value; 2],
            Type::Thing(thing) => self.leaves[thing.0 as usize].clone(),
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Time
            | Type::Text
            | Type::Buffer
            | Type::List
            | Type::Map
            | Type::File
            | Type::Timer => smallvec![ty],
        }
    }

    pub fn ir_types(&self, ty: Type) -> impl Iterator<Item = ir::Type> + use<> {
        self.leaves(ty).into_iter().map(ir_type)
    }

    pub fn width(&self, ty: Type) -> usize {
        match ty {
            Type::Thing(thing) => self.leaves[thing.0 as usize].len(),
            _ => self.leaves(ty).len(),
        }
    }

    /// Any type but a thing has none.
    pub fn fields(&self, ty: Type) -> &'program [ThingField] {
        match ty {
            Type::Thing(thing) => &self.things[thing.0 as usize].fields,
            _ => &[],
        }
    }

    /// The type of the field at the end of a path, and which of the thing's values are its.
    pub fn field(&self, mut ty: Type, path: &[u32]) -> (Type, Range<usize>) {
        let mut start = 0;
        for &step in path {
            if let Type::Thing(thing) = ty {
                let fields = &self.things[thing.0 as usize].fields;
                let before = &fields[..step as usize];
                start += before
                    .iter()
                    .map(|field| self.width(field.ty))
                    .sum::<usize>();
                ty = fields[step as usize].ty;
            }
        }
        (ty, start..start + self.width(ty))
    }

    /// Whether any of it has a reference count.
    pub fn is_counted(&self, ty: Type) -> bool {
        let counted = |leaf| leaf == Type::Value || release_routine(leaf).is_some();
        self.leaves(ty).into_iter().any(counted)
    }

    /// Whether any of it can be changed in place.
    pub fn is_changeable(&self, ty: Type) -> bool {
        let changeable = |leaf| leaf == Type::Value || unshare_routine(leaf).is_some();
        self.leaves(ty).into_iter().any(changeable)
    }
}

pub fn ir_type(leaf: Type) -> ir::Type {
    if leaf == Type::Float {
        ir::Type::Float
    } else {
        ir::Type::Word
    }
}

/// For the types that are the address of one counted block.
pub fn release_routine(ty: Type) -> Option<&'static Routine> {
    match ty {
        Type::Text => Some(routine!("release text")),
        Type::Buffer => Some(routine!("release buffer")),
        Type::List => Some(routine!("release list")),
        Type::Map => Some(routine!("release map")),
        Type::File => Some(routine!("release file")),
        Type::Timer => Some(routine!("release timer")),
        Type::Number
        | Type::Float
        | Type::Boolean
        | Type::Time
        | Type::Value
        | Type::Thing(_)
        | Type::Void => None,
    }
}

/// For the blocks that are copied along with whatever holds them.
pub fn unshare_routine(ty: Type) -> Option<&'static Routine> {
    match ty {
        Type::Buffer => Some(routine!("unshared buffer")),
        Type::List => Some(routine!("unshared list")),
        Type::Map => Some(routine!("unshared map")),
        Type::Number
        | Type::Float
        | Type::Boolean
        | Type::Time
        | Type::Text
        | Type::File
        | Type::Timer
        | Type::Value
        | Type::Thing(_)
        | Type::Void => None,
    }
}

/// A type's tag, and the feature that using the tag brings in.
pub fn tag(ty: Type) -> (i64, Option<Feature>) {
    match ty {
        Type::Number | Type::Time => (constant!("number tag"), None),
        Type::Boolean => (constant!("boolean tag"), None),
        Type::Text => (constant!("text tag"), Some(Feature::HeldTexts)),
        Type::Float => (constant!("float tag"), Some(Feature::HeldFloats)),
        Type::List => (constant!("list tag"), Some(Feature::HeldLists)),
        Type::Map => (constant!("map tag"), Some(Feature::HeldMaps)),
        Type::Thing(_) => (constant!("thing tag"), Some(Feature::HeldThings)),
        Type::Buffer => (constant!("buffer tag"), Some(Feature::HeldBuffers)),
        Type::File => (constant!("file tag"), Some(Feature::HeldFiles)),
        Type::Void | Type::Value | Type::Timer => (constant!("nothing tag"), None),
    }
}
