//! The standard sentences that a program may use, and how each is written.

/// An expression. Its operands are in the order in which its words have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Contains,
    StartsWith,
    EndsWith,
    ComesBefore,
    ComesAfter,
    /// A third operand says where the search starts.
    Position,
    LastPosition,
    Slice(Part),
    SplitBy,
    Lines,
    Words,
    Characters,
    Joined,
    Trimmed {
        start: bool,
        end: bool,
    },
    Replacing,
    Uppercased,
    Lowercased,
    Unpacked {
        packing: Packing,
        signed: bool,
    },
    Reversed,
    Sorted {
        descending: bool,
    },
    SquareRoot,
    Floor,
    Ceiling,
    Rounded,
    /// Of numbers only: a float's power is not promised to the last place.
    Power,
    Least,
    Greatest,
    ParsedAsJson,
    FormattedAsJson,
}

/// A sentence that changes a list, a map or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Insert,
    RemoveFirst,
    RemoveLast,
    RemovePart(Part),
    RemoveKey,
    Clear,
    Reverse,
    /// A second operand holds the ranks.
    Sort {
        descending: bool,
    },
    Pack(Packing),
    Extend(Packing),
}

/// Which bytes or elements. The whole is the operand after the bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Between,
    Onward,
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    pub bytes: usize,
    pub big_endian: bool,
}

impl Query {
    /// With a `_` for each operand. `unit` is what the last one is made of.
    pub fn words(self, operands: usize, unit: &str) -> String {
        match self {
            Query::Contains => "_ contains _",
            Query::StartsWith => "_ starts with _",
            Query::EndsWith => "_ ends with _",
            Query::ComesBefore => "_ comes before _",
            Query::ComesAfter => "_ comes after _",
            Query::Position if operands == 2 => "the position of _ in _",
            Query::Position => "the position of _ in _ from _",
            Query::LastPosition if operands == 2 => "the last position of _ in _",
            Query::LastPosition => "the last position of _ in _ before _",
            Query::Slice(part) => return part.words(unit),
            Query::SplitBy => "_ split by _",
            Query::Lines => "_ split into lines",
            Query::Words => "_ split into words",
            Query::Characters => "_ split into characters",
            Query::Joined => "_ joined with _",
            Query::Trimmed { start: false, .. } => "_ trimmed at the end",
            Query::Trimmed { end: false, .. } => "_ trimmed at the start",
            Query::Trimmed { .. } => "_ trimmed",
            Query::Replacing => "_ replacing _ with _",
            Query::Uppercased => "_ uppercased",
            Query::Lowercased => "_ lowercased",
            Query::Unpacked { packing, signed } => {
                let sign = if signed { "signed " } else { "" };
                return format!("the {sign}{} at byte _ of _", packing.words());
            }
            Query::Reversed => "_ reversed",
            Query::Sorted { descending } => return format!("_ sorted{}", order(descending)),
            Query::SquareRoot => "the square root of _",
            Query::Floor => "the floor of _",
            Query::Ceiling => "the ceiling of _",
            Query::Rounded => "_ rounded",
            Query::Power => "_ raised to _",
            Query::Least => "the least of _ and _",
            Query::Greatest => "the greatest of _ and _",
            Query::ParsedAsJson => "_ parsed as JSON",
            Query::FormattedAsJson => "_ formatted as JSON",
        }
        .into()
    }
}

impl Edit {
    /// As for a [`Query`].
    pub fn words(self, operands: usize, unit: &str) -> String {
        match self {
            Edit::Insert => "Insert _ into _ at _".into(),
            Edit::RemoveFirst => "Remove the first element of _".into(),
            Edit::RemoveLast => "Remove the last element of _".into(),
            Edit::RemovePart(part) => format!("Remove {}", part.words(unit)),
            Edit::RemoveKey => "Remove key _ from _".into(),
            Edit::Clear => "Clear _".into(),
            Edit::Reverse => "Reverse _".into(),
            Edit::Sort { descending } if operands == 1 => format!("Sort _{}", order(descending)),
            Edit::Sort { descending } => format!("Sort _ by _{}", order(descending)),
            Edit::Pack(packing) => format!("Set the {} at byte _ of _ to _", packing.words()),
            Edit::Extend(packing) => format!("Extend _ with the {} _", packing.words()),
        }
    }

    /// Which operand it changes.
    pub fn subject(self) -> usize {
        match self {
            Edit::RemovePart(Part::Between) => 2,
            Edit::Insert | Edit::RemovePart(_) | Edit::RemoveKey | Edit::Pack(_) => 1,
            _ => 0,
        }
    }
}

impl Part {
    fn words(self, unit: &str) -> String {
        match self {
            Part::Between => format!("{unit} _ to _ of _"),
            Part::Onward => format!("{unit} _ onward of _"),
            Part::First => format!("the first _ {unit} of _"),
            Part::Last => format!("the last _ {unit} of _"),
        }
    }
}

impl Packing {
    fn words(self) -> String {
        let order = if self.big_endian { "big" } else { "little" };
        format!("{order}-endian {}-bit number", self.bytes * 8)
    }
}

fn order(descending: bool) -> &'static str {
    if descending {
        " in descending order"
    } else {
        ""
    }
}
