//! One output stream of a worker while it runs, which may be for ever.

use super::buffer::Stream;
use crate::call::Call;
use crate::error::Code;
use crate::output::{Budget, Warning};
use crate::text::json::{self, Object};
use crate::text::{Tail, is_continuation};

/// How much of each end is kept of a stream that passes the ceiling.
const END: usize = 1 << 20;

pub(super) struct Intake {
    budget: Budget,
    length: usize,
    /// `None` past the ceiling.
    whole: Option<Stream>,
    /// It has one byte more, which tells whether a character would be split.
    first: Vec<u8>,
    last: Tail,
}

impl Intake {
    pub(super) fn new(budget: &Budget) -> Self {
        let whole = Some(Stream::new(budget.answer_bytes()));
        Self { budget: *budget, length: 0, whole, first: Vec::new(), last: Tail::new(END) }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.length = self.length.saturating_add(bytes.len());
        self.first.extend_from_slice(&bytes[..bytes.len().min(END + 1 - self.first.len())]);
        self.last.push(bytes);
        self.whole.take_if(|_| self.budget.captured_bytes().is_some_and(|most| self.length > most));
        self.whole.iter_mut().for_each(|whole| whole.push(bytes));
    }

    pub(super) fn has_lost_middle(&self) -> bool {
        self.whole.is_none()
    }

    pub(super) fn finish(self, name: &str, call: &Call) -> Stream {
        if let Some(whole) = self.whole {
            return whole;
        }
        let last = self.last.into_bytes();
        let split = |byte: &&u8| is_continuation(**byte);
        let first = &self.first[..END - self.first.iter().rev().take(3).take_while(split).count()];
        let last = &last[last.iter().take(3).take_while(split).count()..];
        let mut ends = Stream::new(self.budget.answer_bytes());
        for piece in [first, gap(self.length - first.len() - last.len(), "bytes").as_bytes(), last]
        {
            ends.push(piece);
        }
        let message = format!(
            "{name} has {} bytes, so only its first and last MiB were kept; for all of it, give {} 0",
            self.length,
            call.settings.mode.wording().name("max-output"),
        );
        let context = vec![("stream", json::of(name)), ("total_bytes", json::of(&self.length))];
        call.warn(Warning::new(Code::OutputLimit, message).with_context(&Object(context)));
        ends
    }
}

/// What stands for the part of a stream that is not shown.
pub(super) fn gap(count: usize, unit: &str) -> String {
    format!("\n[... {count} {unit} cut ...]\n")
}
