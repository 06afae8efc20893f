//! Turns the instruction stream into bytes, with every jump as short as it can be.
//!
//! Only a jump's length depends on an address. All start long, and each round shortens those that
//! reach. That only brings the rest closer, so stopping after any round is safe.

use iced_x86::Encoder;

use super::Error;
use super::forms::to_iced;
use super::instruction::{Instruction, Item, Mnemonic, Routine};
use super::label::{Label, Labels};

const SHORT_JUMP: u8 = 2;
const MOST_ROUNDS: usize = 8;
/// Stands for every label while lengths are measured.
const SOME_ADDRESS: u64 = 0x40_0000;

/// Code whose lengths are settled, but not yet its place.
pub struct Measured {
    /// The length of each instruction of the stream.
    pub lengths: Vec<u8>,
    pub size: u64,
    /// The instructions that name no label, end to end.
    finished: Vec<u8>,
}

/// A label or a jump: all that the rounds need to see.
struct Mark {
    label: Label,
    /// For a jump, its place among the instructions.
    jump: Option<u32>,
    /// The bytes between it and the mark before.
    gap: u32,
}

fn encode(
    encoder: &mut Encoder,
    instruction: &Instruction,
    short_jump: bool,
    address: u64,
    address_of: impl Fn(Label) -> u64,
) -> Result<u8, Error> {
    to_iced(instruction, short_jump, address_of)
        .and_then(|iced| encoder.encode(&iced, address))
        .map(|length| length as u8)
        .map_err(|error| Error(format!("cannot encode {instruction:?}: {error}")))
}

/// Also sets the offset from the start of the code of each label in it.
pub fn measure(routines: &[Routine], labels: &Labels) -> Result<(Measured, Vec<u64>), Error> {
    let (mut encoder, mut trial) = (Encoder::new(64), Encoder::new(64));
    let mut lengths = Vec::with_capacity(routines.iter().map(|routine| routine.items.len()).sum());
    let mut marks = Vec::new();
    let mut gap = 0;
    for routine in routines {
        for item in [&Item::Label(routine.label)]
            .into_iter()
            .chain(&routine.items)
        {
            let instruction = match item {
                Item::Line(line) => &line.instruction,
                Item::Barrier => continue,
                &Item::Label(label) => {
                    let gap = std::mem::take(&mut gap);
                    marks.push(Mark {
                        label,
                        jump: None,
                        gap,
                    });
                    continue;
                }
            };
            if let Some(label) = instruction.jump_target() {
                let (jump, gap) = (Some(lengths.len() as u32), std::mem::take(&mut gap));
                marks.push(Mark { label, jump, gap });
                lengths.push(if instruction.mnemonic == Mnemonic::Jmp {
                    5
                } else {
                    6
                });
                continue;
            }
            let is_finished = instruction.labels().next().is_none();
            let encoder = if is_finished {
                &mut encoder
            } else {
                &mut trial
            };
            let length = encode(encoder, instruction, false, 0, |_| SOME_ADDRESS)?;
            lengths.push(length);
            gap += u32::from(length);
        }
    }
    let mut offsets = vec![0; labels.count()];
    let size = relax(&marks, &mut lengths, &mut offsets) + u64::from(gap);
    let finished = encoder.take_buffer();
    Ok((
        Measured {
            lengths,
            size,
            finished,
        },
        offsets,
    ))
}

/// Gives the offset at which the last mark ends.
fn relax(marks: &[Mark], lengths: &mut [u8], offsets: &mut [u64]) -> u64 {
    let mut rounds = 0..MOST_ROUNDS;
    loop {
        let mut end = 0;
        for mark in marks {
            end += u64::from(mark.gap);
            match mark.jump {
                Some(jump) => end += u64::from(lengths[jump as usize]),
                None => offsets[mark.label.index()] = end,
            }
        }
        if rounds.next().is_none() || !shorten(marks, lengths, offsets) {
            return end;
        }
    }
}

fn shorten(marks: &[Mark], lengths: &mut [u8], offsets: &[u64]) -> bool {
    let (mut offset, mut changed) = (0, false);
    for mark in marks {
        offset += i64::from(mark.gap);
        let Some(jump) = mark.jump else { continue };
        let length = &mut lengths[jump as usize];
        let (target, start) = (offsets[mark.label.index()] as i64, offset);
        offset += i64::from(*length);
        let end = if target > start {
            offset
        } else {
            start + i64::from(SHORT_JUMP)
        };
        if *length > SHORT_JUMP && i8::try_from(target - end).is_ok() {
            (*length, changed) = (SHORT_JUMP, true);
        }
    }
    changed
}

impl Measured {
    /// The code, as it must be to start at `start`.
    pub fn finish(
        &self,
        routines: &[Routine],
        start: u64,
        addresses: &[u64],
    ) -> Result<Vec<u8>, Error> {
        let mut encoder = Encoder::new(64);
        encoder.set_buffer(Vec::with_capacity(self.size as usize));
        let (mut address, mut finished) = (start, self.finished.iter());
        let instructions = routines.iter().flat_map(Routine::instructions);
        for (instruction, &length) in instructions.zip(&self.lengths) {
            if instruction.labels().next().is_none() {
                let bytes = finished.by_ref().take(length.into());
                bytes.for_each(|&byte| encoder.write_u8(byte));
            } else {
                let address_of = |label: Label| addresses[label.index()];
                encode(
                    &mut encoder,
                    instruction,
                    is_short(length),
                    address,
                    address_of,
                )?;
            }
            address += u64::from(length);
        }
        Ok(encoder.take_buffer())
    }
}

/// Whether a jump of this length is the short form.
pub fn is_short(length: u8) -> bool {
    length == SHORT_JUMP
}
