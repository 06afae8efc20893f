//! Byte offsets to and from an editor's positions, which count lines and UTF-16 code units.

use std::ops::Range;

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Whatever it is given, it answers with a place in the text that starts a character.
#[derive(Debug)]
pub struct LineIndex {
    /// Without the `\n`, `\r\n` or `\r` that ends each. There is at least one.
    lines: Vec<Range<usize>>,
    /// Each character outside ASCII.
    wide: Vec<Wide>,
    length: usize,
}

/// Where a character lies, in each of the two encodings.
#[derive(Debug)]
struct Wide([Range<usize>; 2]);

const BYTES: usize = 0;
const UNITS: usize = 1;

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            if end >= start {
                lines.push(start..end);
                start = end + 1 + usize::from(text[end..].starts_with("\r\n"));
            }
        }
        lines.push(start..text.len());

        let (mut wide, mut saved) = (Vec::new(), 0);
        for line in lines.iter().filter(|&it| !text[it.clone()].is_ascii()) {
            let characters = text[line.clone()].char_indices();
            for (at, character) in characters.filter(|it| !it.1.is_ascii()) {
                let (byte, unit) = (line.start + at, line.start + at - saved);
                let (bytes, units) = (character.len_utf8(), character.len_utf16());
                wide.push(Wide([byte..byte + bytes, unit..unit + units]));
                saved += bytes - units;
            }
        }
        let length = text.len();
        LineIndex {
            lines,
            wide,
            length,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let number = self.lines.partition_point(|line| line.start <= offset) - 1;
        let line = &self.lines[number];
        Position {
            line: number as u32,
            column: (self.to_utf16(offset.min(line.end)) - self.to_utf16(line.start)) as u32,
        }
    }

    /// Where the line that holds this offset starts.
    pub fn line_start(&self, offset: usize) -> usize {
        self.lines[self.position(offset).line as usize].start
    }

    /// A column past the end of its line stands for that end, and likewise a line.
    pub fn offset(&self, Position { line, column }: Position) -> usize {
        self.lines.get(line as usize).map_or(self.length, |line| {
            let units = self.to_utf16(line.start).saturating_add(column as usize);
            self.from_utf16(units).min(line.end)
        })
    }

    /// How many code units come before an offset.
    pub fn to_utf16(&self, offset: usize) -> usize {
        self.convert(offset.min(self.length), BYTES, UNITS)
    }

    pub fn from_utf16(&self, units: usize) -> usize {
        (self.convert(units.min(self.length), UNITS, BYTES)).min(self.length)
    }

    fn convert(&self, place: usize, from: usize, to: usize) -> usize {
        let before = self.wide.partition_point(|it| it.0[from].start <= place);
        match self.wide[..before].last() {
            None => place,
            Some(Wide(last)) if place < last[from].end => last[to].start,
            Some(Wide(last)) => last[to].end + (place - last[from].end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "aé𝄞b\r\n\r€\n";

    fn at(line: u32, column: u32) -> Position {
        Position { line, column }
    }

    #[test]
    fn columns_count_utf16_and_any_ending_ends_a_line() {
        let index = LineIndex::new(TEXT);
        let offsets = [0, 1, 3, 7, 8, 10, 11, 14, 15];
        let positions = [
            (0, 0),
            (0, 1),
            (0, 2),
            (0, 4),
            (0, 5),
            (1, 0),
            (2, 0),
            (2, 1),
            (3, 0),
        ];
        for (offset, (line, column)) in offsets.into_iter().zip(positions) {
            assert_eq!(index.position(offset), at(line, column));
            assert_eq!(index.offset(at(line, column)), offset);
        }
    }

    #[test]
    fn what_lies_outside_or_between_is_clamped() {
        let index = LineIndex::new(TEXT);
        assert_eq!(index.offset(at(0, 3)), 3);
        assert_eq!(index.offset(at(0, u32::MAX)), 8);
        assert_eq!(index.offset(at(u32::MAX, 0)), TEXT.len());
        assert_eq!(index.position(5), at(0, 2));
        assert_eq!(index.position(9), at(0, 5));
        assert_eq!(index.position(usize::MAX), at(3, 0));
    }
}
