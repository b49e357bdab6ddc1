//! How much one answer may hold, and where the rest goes.

use super::ListForm;
use serde::{Deserialize, Serialize};

/// How much of a worker's stdout or stderr is kept, unless the cap is higher or is lifted.
const MOST_CAPTURED_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Budget {
    pub(crate) cap: Cap,
    /// The bytes that an envelope needs even without data. No limit is taken to be lower.
    pub(crate) envelope_bytes: usize,
    /// The most items of a list.
    pub(crate) items: Option<usize>,
    pub(crate) overflow: Overflow,
}

/// The limit on an answer's bytes, by who has set it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cap {
    /// Nobody has.
    #[default]
    Unset,
    /// The caller wants all of the output, and has passed `--max-output 0`.
    Lifted,
    /// The caller has passed `--max-output`. Only this cap applies to a stream too.
    Asked(usize),
    /// The program or its MCP server has a default.
    Default {
        answer: usize,
        /// A page can be shorter at little cost, since a cursor leads on from it.
        page: usize,
        /// Some hosts show less of a failure.
        failure: usize,
    },
}

/// Where the items go that a list has no room for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Overflow {
    /// The command is safe, so it is ended early, and run again for the rest.
    Cursor,
    /// The command must not run twice, so the rest is saved.
    #[default]
    File,
}

impl Cap {
    /// The same default for every kind of answer. 0 stands for none.
    pub(crate) fn default_of(bytes: usize) -> Self {
        match bytes {
            0 => Self::Unset,
            _ => Self::Default { answer: bytes, page: bytes, failure: bytes },
        }
    }
}

impl Budget {
    /// The most bytes of an answer. One that is longer is cut, and saved whole.
    pub(crate) fn answer_bytes(&self) -> Option<usize> {
        match self.cap {
            Cap::Unset | Cap::Lifted => None,
            Cap::Asked(bytes) => Some(bytes),
            Cap::Default { answer, .. } => Some(answer.max(self.envelope_bytes)),
        }
    }

    /// The most bytes of a list in this `form`.
    pub(super) fn list_bytes(&self, form: ListForm) -> Option<usize> {
        match (self.cap, form) {
            (Cap::Asked(bytes), ListForm::Page | ListForm::Text) => Some(bytes),
            // The last line is an envelope.
            (Cap::Asked(bytes), ListForm::Lines) => Some(bytes - self.envelope_bytes),
            (Cap::Default { page, .. }, ListForm::Page) => Some(page.max(self.envelope_bytes)),
            (Cap::Default { .. } | Cap::Unset | Cap::Lifted, _) => None,
        }
    }

    /// The most bytes of a worker's stdout or stderr that are kept, in the answer or in its file.
    pub(crate) fn captured_bytes(&self) -> Option<usize> {
        if self.cap == Cap::Lifted {
            return None;
        }
        match self.answer_bytes() {
            Some(bytes) => Some(bytes.max(MOST_CAPTURED_BYTES)),
            None => Some(MOST_CAPTURED_BYTES),
        }
    }

    /// The budget that holds if the call has failed.
    pub(super) fn after_failure(mut self) -> Self {
        if let Cap::Default { page, failure, .. } = self.cap {
            self.cap = Cap::Default { answer: failure, page: page.min(failure), failure };
        }
        self
    }

    pub(crate) fn has_cursor(&self) -> bool {
        self.overflow == Overflow::Cursor
    }
}
