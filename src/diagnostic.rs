//! Errors and warnings as plain data. Only `cli` turns them into text.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// Replaces a range of the source, or with an empty range inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The place at fault. Its text may be empty.
    pub primary: Label,
    /// Other places that explain it, in any file.
    pub related: Vec<Label>,
    /// How to fix it.
    pub help: Option<String>,
    /// The fix. Its edits go together, and lie apart in one file.
    pub edits: Vec<Edit>,
    /// Something else may have been meant, so the fix is offered but never made unasked.
    pub is_guess: bool,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            primary: Label {
                span,
                text: String::new(),
            },
            related: Vec::new(),
            help: None,
            edits: Vec::new(),
            is_guess: false,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(span, message)
        }
    }

    #[must_use]
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.primary.text = text.into();
        self
    }

    #[must_use]
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.related.push(Label { span, text });
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    #[must_use]
    pub fn edit(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.edits.push(Edit { span, text });
        self
    }

    /// An edit that is only likely to be right.
    #[must_use]
    pub fn guess(self, span: Span, text: impl Into<String>) -> Self {
        self.edit(span, text).certain_if(false)
    }

    /// Otherwise its edits are a guess.
    #[must_use]
    pub fn certain_if(mut self, is_certain: bool) -> Self {
        self.is_guess |= !is_certain;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
