//! The words for a bad input, before they become an error with a code.

/// What is wrong with an input, and how the caller can put it right.
pub(crate) struct Explanation {
    pub(crate) message: String,
    pub(crate) suggestion: String,
}

impl Explanation {
    pub(crate) fn new(message: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { message: message.into(), suggestion: suggestion.into() }
    }
}
