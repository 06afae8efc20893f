//! Turns the instruction stream into bytes, with every jump as short as it can be.
//!
//! Only a jump's length depends on an address. All start long, and each round shortens those that
//! reach. That only brings the rest closer, so stopping after any round is safe. Everything else is
//! encoded once, and its fields for addresses are filled in when the code has its place.

use super::Error;
use super::label::{Label, Labels};
use super::routine::{Item, Routine};
use super::target::{Encoder, Form, Instruction, Target};

const MOST_ROUNDS: usize = 8;

/// Code whose lengths are settled, but not yet its place.
pub struct Assembly<'a, T: Target> {
    encoder: T::Encoder,
    /// The length of each instruction of the stream.
    lengths: Vec<u8>,
    /// All but the jumps, end to end.
    straight: Vec<u8>,
    jumps: Vec<Jump<'a, T>>,
    fixups: Vec<Fixup<T>>,
    /// Each label in the code, with its offset in `straight` and the number of jumps before it.
    labels: Vec<(Label, u32, u32)>,
    /// For each number of jumps, the bytes of the first so many.
    jump_bytes: Vec<u32>,
}

struct Jump<'a, T: Target> {
    instruction: &'a T::Instruction,
    target: Label,
    /// Where it goes in `straight`, and its place among the instructions.
    offset: u32,
    place: u32,
    /// The one that it has, and then the shorter ones.
    forms: &'static [Form],
}

/// A field that waits for an address.
struct Fixup<T: Target> {
    /// In `straight`, where so many jumps come before it.
    offset: u32,
    jumps: u32,
    field: <T::Encoder as Encoder>::Field,
    label: Label,
    addend: i32,
}

fn cannot_encode(instruction: &impl Instruction) -> impl FnOnce(String) -> Error {
    move |why| Error(format!("cannot encode {instruction:?}: {why}"))
}

impl<'a, T: Target> Assembly<'a, T> {
    /// Also gives a table by label, in which each label of the code has its offset from the start.
    pub fn new(
        routines: &'a [Routine<T>],
        labels: &Labels,
        is_near: bool,
    ) -> Result<(Self, Vec<u64>), Error> {
        let count = routines.iter().map(|routine| routine.items.len()).sum();
        let mut assembly = Assembly {
            encoder: T::Encoder::new(is_near),
            lengths: Vec::with_capacity(count),
            straight: Vec::with_capacity(4 * count),
            jumps: Vec::with_capacity(count / 4),
            fixups: Vec::with_capacity(count / 4),
            labels: Vec::with_capacity(labels.count()),
            jump_bytes: Vec::new(),
        };
        for routine in routines {
            assembly.add_label(routine.label);
            for item in &routine.items {
                match item {
                    Item::Line(line) => assembly.add(&line.instruction)?,
                    Item::Label(label) => assembly.add_label(*label),
                    Item::Barrier => {}
                }
            }
        }
        let mut offsets = vec![0; labels.count()];
        assembly.measure(&mut offsets);
        for _ in 0..MOST_ROUNDS {
            if !assembly.shorten(&offsets) {
                break;
            }
            assembly.measure(&mut offsets);
        }
        Ok((assembly, offsets))
    }

    fn add_label(&mut self, label: Label) {
        let (offset, jumps) = (self.straight.len() as u32, self.jumps.len() as u32);
        self.labels.push((label, offset, jumps));
    }

    fn add(&mut self, instruction: &'a T::Instruction) -> Result<(), Error> {
        let (offset, jumps) = (self.straight.len() as u32, self.jumps.len() as u32);
        if let Some(target) = instruction.control().target()
            && let forms @ [longest, ..] = T::Encoder::forms(instruction)
        {
            self.jumps.push(Jump {
                instruction,
                target,
                offset,
                place: self.lengths.len() as u32,
                forms,
            });
            self.lengths.push(longest.length);
            return Ok(());
        }
        let wait = |within, field, label, addend| {
            self.fixups.push(Fixup {
                offset: offset + u32::from(within),
                jumps,
                field,
                label,
                addend,
            })
        };
        let encoded = self
            .encoder
            .encode(instruction, 0, &mut self.straight, wait);
        self.lengths
            .push((self.straight.len() - offset as usize) as u8);
        encoded.map_err(cannot_encode(instruction))
    }

    fn measure(&mut self, offsets: &mut [u64]) {
        self.jump_bytes.clear();
        self.jump_bytes.push(0);
        let mut total = 0;
        self.jump_bytes.extend(self.jumps.iter().map(|jump| {
            total += u32::from(jump.forms[0].length);
            total
        }));
        for &(label, offset, jumps) in &self.labels {
            offsets[label.index()] = u64::from(offset + self.jump_bytes[jumps as usize]);
        }
    }

    /// Says whether it shortened any.
    fn shorten(&mut self, offsets: &[u64]) -> bool {
        let mut changed = false;
        for (jump, &before) in self.jumps.iter_mut().zip(&self.jump_bytes) {
            let distance = offsets[jump.target.index()] as i64 - i64::from(jump.offset + before);
            let length = jump.forms[0].length;
            let reaches = |form: &Form| {
                let saved = i64::from(distance > 0) * i64::from(length - form.length);
                i32::try_from(distance - saved).is_ok_and(|it| form.reach.contains(&it))
            };
            if let Some(shortest) = jump.forms[1..].iter().rposition(reaches) {
                jump.forms = &jump.forms[1 + shortest..];
                self.lengths[jump.place as usize] = jump.forms[0].length;
                changed = true;
            }
        }
        changed
    }

    /// The labels that instructions other than jumps name, in their order.
    pub fn named_labels(&self) -> impl Iterator<Item = Label> {
        self.fixups.iter().map(|fixup| fixup.label)
    }

    pub fn size(&self) -> u64 {
        self.straight.len() as u64 + u64::from(self.jump_bytes[self.jumps.len()])
    }

    /// The code as it must be to lie at `start`, and the length of each instruction.
    pub fn finish(mut self, start: u64, addresses: &[u64]) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let mut code = Vec::with_capacity(self.size() as usize);
        let mut copied = 0;
        for (jumps, jump) in (0..).zip(&self.jumps) {
            code.extend_from_slice(&self.straight[copied..jump.offset as usize]);
            copied = jump.offset as usize;
            let wait = |within, field, label, addend| {
                self.fixups.push(Fixup {
                    offset: jump.offset + u32::from(within),
                    jumps,
                    field,
                    label,
                    addend,
                })
            };
            let encoded =
                self.encoder
                    .encode(jump.instruction, jump.forms[0].length, &mut code, wait);
            encoded.map_err(cannot_encode(jump.instruction))?;
        }
        code.extend_from_slice(&self.straight[copied..]);
        for fixup in &self.fixups {
            let offset = fixup.offset + self.jump_bytes[fixup.jumps as usize];
            let target = addresses[fixup.label.index()].wrapping_add_signed(fixup.addend.into());
            let (bytes, address) = (&mut code[offset as usize..], start + u64::from(offset));
            T::Encoder::fill(fixup.field, bytes, address, target).map_err(Error)?;
        }
        Ok((code, self.lengths))
    }
}
