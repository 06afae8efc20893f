//! What the thunks of these machines share.

use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::routine::Item;
use crate::codegen::target::{Instruction, Target};
use crate::ir::AbiCheck;
use crate::source::Span;

/// The start of an export, in which `hash` is what holds the ABI hash as eight bytes of data:
///
/// ```text
/// symbol: jump body     ; C goes this way
///         HASH          ; where any reader can find it
///         jump other    ; Vox calls here
/// body:
/// ```
///
/// The stack is always aligned as C needs it, so an import's thunk need only jump to one of the two.
pub fn export<T: Target>(
    check: AbiCheck,
    hash: T::Instruction,
    span: Span,
    labels: &mut Labels,
) -> Vec<Item<T>> {
    let body: Label = labels.fresh(Referent::Local);
    let other = labels.of(Referent::Function(check.other));
    let code = [
        T::Instruction::jump(body),
        hash,
        T::Instruction::jump(other),
    ];
    let lines = code.map(|instruction| Item::line(instruction, span));
    lines.into_iter().chain([Item::Label(body)]).collect()
}
