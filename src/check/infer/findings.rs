//! What inference notices in passing that is valid but suspect. `lint` makes the warnings.

use crate::check::symbols::BindingId;
use crate::check::tree::FunctionId;
use crate::check::typed::Typed;
use crate::source::Span;

pub enum Finding {
    /// A text or collection as a condition.
    ConstantCondition(Box<Typed>),
    /// An equality between types that are never equal.
    UnlikeSides(Box<[Typed; 2]>),
    /// A new variable that its own first sum reads, and the name that may have been meant.
    ReadBeforeSet {
        read: Span,
        variable: BindingId,
        meant: Option<String>,
    },
    /// A variable given to `Close`, which was opened at this descriptor.
    ClosedDescriptor {
        operand: Span,
        variable: BindingId,
        descriptor: i64,
    },
    /// The first sentence after one that control never passes, and how control leaves there.
    Unreachable {
        sentence: Span,
        exit: Span,
        how: &'static str,
    },
    /// What comes before an `or else`, and cannot fail.
    NeedlessFallback(Span),
    /// A call of the current function that passes on its own parameters, all scalars.
    RepeatingCall { function: FunctionId, call: Span },
}
