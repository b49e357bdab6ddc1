//! Cutting the middle out of a captured stream, so that its two ends fit in an answer.

use super::buffer::OutputBuffer;
use crate::text::json::{self, Cut, CutUnit};

/// The size of a stream's whole text.
#[derive(Clone, Copy, Default)]
pub(super) struct TextSize {
    bytes: usize,
    line_breaks: usize,
}

impl TextSize {
    pub(super) fn add(&mut self, text: &str) {
        self.bytes += text.len();
        self.line_breaks += count_line_breaks(text);
    }
}

/// The text that stands for the part of a stream that is not shown.
pub(super) fn cut_marker(count: usize, unit: &str) -> String {
    format!("\n[... {count} {unit} cut ...]\n")
}

/// The two ends of `buffer` within `room` bytes of JSON, and the [`Cut`] that reports them as the
/// value at `pointer`. The ends are cut between lines, unless that would lose most of either.
pub(super) fn keep_both_ends(
    buffer: &OutputBuffer,
    size: TextSize,
    room: usize,
    pointer: String,
) -> (String, Cut) {
    let head = buffer.head_text();
    let tail = buffer.tail_text();
    let unterminated_lines = usize::from(!tail.ends_with('\n'));
    let total_lines = size.line_breaks + unterminated_lines;

    let longest_marker = escaped_len(&cut_marker(size.bytes, "bytes"));
    let Some(room_for_ends) = room.checked_sub(longest_marker) else {
        let cut = Cut { pointer, returned: 0, total: total_lines, unit: CutUnit::Items };
        return (String::new(), cut);
    };
    let head = &head[..length_that_fits(head.chars(), room_for_ends / 2)];
    let tail = &tail[tail.len() - length_that_fits(tail.chars().rev(), room_for_ends / 2)..];

    if let Some(first_lines) = whole_lines_of_head(head)
        && let Some(last_lines) = whole_lines_of_tail(tail)
    {
        let returned = count_line_breaks(head) + count_line_breaks(last_lines) + unterminated_lines;
        let marker = cut_marker(total_lines.saturating_sub(returned), "lines");
        let cut = Cut { pointer, returned, total: total_lines, unit: CutUnit::Items };
        return ([first_lines, &marker, last_lines].concat(), cut);
    }

    let returned = head.len() + tail.len();
    let marker = cut_marker(size.bytes.saturating_sub(returned), "bytes");
    let cut = Cut { pointer, returned, total: size.bytes, unit: CutUnit::Bytes };
    ([head, &marker, tail].concat(), cut)
}

/// `head` up to its last line break. `None` if that is less than half of it.
fn whole_lines_of_head(head: &str) -> Option<&str> {
    let (lines, partial_line) = head.rsplit_once('\n')?;
    if lines.len() >= partial_line.len() { Some(lines) } else { None }
}

/// `tail` after its first line break. `None` unless that is more than half of it.
fn whole_lines_of_tail(tail: &str) -> Option<&str> {
    let (partial_line, lines) = tail.split_once('\n')?;
    if lines.len() > partial_line.len() { Some(lines) } else { None }
}

/// The length in UTF-8 of as many of the first `characters` as fit in `room` bytes of JSON.
fn length_that_fits(characters: impl Iterator<Item = char>, mut room: usize) -> usize {
    let mut length = 0;
    for character in characters {
        let needed = escaped_len(character.encode_utf8(&mut [0; 4]));
        if needed > room {
            break;
        }
        room -= needed;
        length += character.len_utf8();
    }
    length
}

/// The length of `text` in a JSON string, without the quotes.
pub(super) fn escaped_len(text: &str) -> usize {
    json::line_len(&text) - "\"\"\n".len()
}

fn count_line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}
