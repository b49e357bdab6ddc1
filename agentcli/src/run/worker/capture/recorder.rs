//! Recording a worker's stdout or stderr in bounded space, though the worker may print for ever.

use super::buffer::OutputBuffer;
use super::excerpt::cut_marker;
use crate::call::Call;
use crate::error::Code;
use crate::output::{Budget, Warning};
use crate::text::json::{self, OrderedObject};
use crate::text::{Tail, is_utf8_continuation};

/// How much is kept of each end of a stream that is too long to keep whole.
const KEPT_AT_EACH_END: usize = 1 << 20;
/// A UTF-8 character has at most this many bytes after its first.
const MOST_CONTINUATION_BYTES: usize = 3;

/// Keeps a stream whole up to [`Budget::captured_bytes`], and only its two ends beyond that.
pub(super) struct OutputRecorder {
    stream_name: &'static str,
    budget: Budget,
    total_bytes: usize,
    /// `None` once the stream is too long to keep whole.
    whole: Option<OutputBuffer>,
    /// The start of the stream, and one byte more, which shows whether a character would be split.
    head: Vec<u8>,
    tail: Tail,
}

impl OutputRecorder {
    pub(super) fn new(stream_name: &'static str, budget: &Budget) -> Self {
        Self {
            stream_name,
            budget: *budget,
            total_bytes: 0,
            whole: Some(OutputBuffer::new(budget.answer_bytes())),
            head: Vec::new(),
            tail: Tail::new(KEPT_AT_EACH_END),
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.total_bytes = self.total_bytes.saturating_add(bytes.len());

        let room_in_head = KEPT_AT_EACH_END + 1 - self.head.len();
        self.head.extend_from_slice(&bytes[..bytes.len().min(room_in_head)]);
        self.tail.push(bytes);

        if self.budget.captured_bytes().is_some_and(|limit| self.total_bytes > limit) {
            self.whole = None;
        }
        if let Some(whole) = &mut self.whole {
            whole.push(bytes);
        }
    }

    pub(super) fn has_dropped_middle(&self) -> bool {
        self.whole.is_none()
    }

    /// Returns what was kept. If that is only the two ends, `call` gets a warning.
    pub(super) fn finish(self, call: &Call) -> OutputBuffer {
        if let Some(whole) = self.whole {
            return whole;
        }

        // Neither end keeps a part of a character.
        let split_at_end = count_continuation_bytes(self.head.iter().rev());
        let head = &self.head[..KEPT_AT_EACH_END - split_at_end];
        let tail = self.tail.into_bytes();
        let tail = &tail[count_continuation_bytes(tail.iter())..];

        let mut ends = OutputBuffer::new(self.budget.answer_bytes());
        ends.push(head);
        ends.push(cut_marker(self.total_bytes - head.len() - tail.len(), "bytes").as_bytes());
        ends.push(tail);
        call.warn(too_long_warning(self.stream_name, self.total_bytes, call));
        ends
    }
}

/// How many of the first `bytes` continue a character, rather than start one.
fn count_continuation_bytes<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.take(MOST_CONTINUATION_BYTES).take_while(|byte| is_utf8_continuation(**byte)).count()
}

fn too_long_warning(stream_name: &str, total_bytes: usize, call: &Call) -> Warning {
    let flag = call.settings.mode.wording().flag_name("max-output");
    let message = format!(
        "{stream_name} has {total_bytes} bytes, so only its first and last MiB were kept; for all \
         of it, give {flag} 0"
    );
    let context = vec![
        ("stream", json::serialize(stream_name)),
        ("total_bytes", json::serialize(&total_bytes)),
    ];
    Warning::new(Code::OutputLimit, message).with_context(&OrderedObject(context))
}
