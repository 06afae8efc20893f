//! Remembers which inlined calls a piece of code came through, so that a debugger can show them.
//!
//! An inlined instruction's span lies in no file: it is an index into its function's [`Inlinings`].
//! So passes copy it as they do any other, and only a reader of spans need know.

use std::sync::Arc;

use crate::source::Span;

/// The start of every span that is an index.
const INDEXED: u32 = u32::MAX;

#[derive(Debug)]
pub struct InlinedCall {
    pub name: String,
    pub definition: Span,
    site: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Sentence(Span),
    /// A call, and a place in the function that it called.
    Inlined(Arc<(Arc<InlinedCall>, Origin)>),
}

/// Where a piece of code stands in the source.
pub struct Trace<'a> {
    /// From the outermost in, each with the sentence that makes it.
    pub calls: Vec<(&'a InlinedCall, Span)>,
    pub sentence: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Inlinings {
    origins: Vec<Origin>,
}

impl Inlinings {
    /// A call that this function makes at `site`.
    pub fn call(&self, site: Span, name: &str, definition: Span) -> Arc<InlinedCall> {
        Arc::new(InlinedCall {
            name: name.into(),
            definition,
            site: self.origin(site),
        })
    }

    /// This function's span for code that had `span` in the callee.
    pub fn through(&mut self, call: &Arc<InlinedCall>, callee: &Inlinings, span: Span) -> Span {
        let inlined = Arc::new((Arc::clone(call), callee.origin(span)));
        self.origins.push(Origin::Inlined(inlined));
        Span {
            start: INDEXED,
            end: self.origins.len() as u32 - 1,
        }
    }

    pub fn trace(&self, span: Span) -> Trace<'_> {
        let mut calls = Vec::new();
        let sentence = match span.start {
            INDEXED => self.origins[span.end as usize].unfold(&mut calls),
            _ => span,
        };
        Trace { calls, sentence }
    }

    fn origin(&self, span: Span) -> Origin {
        match span.start {
            INDEXED => self.origins[span.end as usize].clone(),
            _ => Origin::Sentence(span),
        }
    }
}

impl Origin {
    /// Adds its calls, and gives its sentence.
    fn unfold<'a>(&'a self, calls: &mut Vec<(&'a InlinedCall, Span)>) -> Span {
        match self {
            Origin::Sentence(span) => *span,
            Origin::Inlined(inlined) => {
                let (call, within) = &**inlined;
                let site = call.site.unfold(calls);
                calls.push((call, site));
                within.unfold(calls)
            }
        }
    }
}
