//! The faults found in one file.

use crate::Diagnostic;

#[derive(Debug)]
pub struct SyntaxErrors {
    /// At least one, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The only fault is that the text ends too soon, so more lines could mend it.
    pub is_unfinished: bool,
}

/// Collects the faults of every step.
#[derive(Default)]
pub struct Errors {
    diagnostics: Vec<Diagnostic>,
    has_lasting_fault: bool,
}

impl Errors {
    pub fn push(&mut self, error: Diagnostic) {
        self.has_lasting_fault = true;
        self.diagnostics.push(error);
    }

    /// Reports a fault that more text could mend.
    pub fn push_unfinished(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
    }

    /// Takes back the latest fault, which the next one explains better.
    pub fn retract(&mut self) {
        self.diagnostics.pop();
    }

    pub fn finish<T>(mut self, result: Option<T>) -> Result<T, SyntaxErrors> {
        result.filter(|_| self.diagnostics.is_empty()).ok_or_else(|| {
            self.diagnostics.sort_by_key(|error| error.span.start);
            SyntaxErrors { diagnostics: self.diagnostics, is_unfinished: !self.has_lasting_fault }
        })
    }
}
