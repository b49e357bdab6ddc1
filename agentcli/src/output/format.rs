//! The forms in which an answer can be written.

use serde::{Deserialize, Serialize};

/// Whether an answer is for a program or for a person.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Format {
    #[default]
    Json,
    Text,
}

/// How the items of a list reach the caller.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ListForm {
    /// As an array in the envelope.
    #[default]
    Page,
    /// As they come, in a line of JSON each.
    Lines,
    /// As they come, in text.
    Text,
}
