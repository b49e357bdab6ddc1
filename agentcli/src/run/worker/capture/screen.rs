//! What a terminal would leave of text that is coloured, erased and redrawn.
//!
//! It works on bytes, so that text which is not UTF-8 passes unchanged, and it wraps no line.

use crate::text::is_continuation;
use std::mem;

/// How much of the latest text can still be redrawn.
const HEIGHT: usize = 1 << 14;
/// A longer sequence was none, and is kept as text.
const LONGEST_SEQUENCE: usize = 4096;
const ESCAPE: u8 = 0x1b;
const BACKSPACE: u8 = 0x08;

#[derive(Default)]
pub(super) struct Screen {
    text: Vec<u8>,
    /// An offset in `text`.
    cursor: usize,
    /// An escape sequence that has begun.
    sequence: Vec<u8>,
}

impl Screen {
    /// Returns the text that has scrolled off the top.
    pub(super) fn write(&mut self, mut bytes: &[u8]) -> Vec<u8> {
        while let [byte, rest @ ..] = bytes {
            match *byte {
                _ if *byte == ESCAPE || !self.sequence.is_empty() => self.add_to_sequence(*byte),
                b'\r' => self.cursor = self.line_start(),
                BACKSPACE => self.move_left(1),
                b'\n' => self.move_down(),
                _ => {
                    let is_control = |byte: &u8| [ESCAPE, BACKSPACE, b'\r', b'\n'].contains(byte);
                    let length = bytes.iter().position(is_control).unwrap_or(bytes.len());
                    self.overwrite(&bytes[..length]);
                    bytes = &bytes[length..];
                    continue;
                }
            }
            bytes = rest;
        }
        let gone = self.text.len().saturating_sub(HEIGHT);
        self.cursor = self.cursor.saturating_sub(gone);
        self.text.drain(..gone).collect()
    }

    pub(super) fn into_text(self) -> Vec<u8> {
        [self.text, self.sequence].concat()
    }

    fn add_to_sequence(&mut self, byte: u8) {
        let mut sequence = mem::take(&mut self.sequence);
        sequence.push(byte);
        match &sequence[1..] {
            [b'[', number @ .., action] if (0x40..=0x7e).contains(action) => {
                let number = str::from_utf8(number).ok().and_then(|text| text.parse().ok());
                self.act(*action, number.unwrap_or(0));
            }
            _ if byte == b'\n' || sequence.len() > LONGEST_SEQUENCE => {
                self.cursor = self.text.len() + sequence.len();
                self.text.append(&mut sequence);
            }
            // A title or a link.
            [b']', .., 0x07] | [b']', .., ESCAPE, b'\\'] => {}
            [] | [b'[' | b']', ..] | [.., 0..0x30] => self.sequence = sequence,
            _ => {}
        }
    }

    /// Colours, modes and the clearing of the whole screen change no text.
    fn act(&mut self, action: u8, number: u16) {
        let count = usize::from(number.max(1));
        match (action, number) {
            (b'A' | b'F', _) => {
                let lines = self.text[..self.cursor].rsplit(|byte| *byte == b'\n').take(count + 1);
                self.cursor -= lines.map(|line| line.len() + 1).sum::<usize>() - 1;
            }
            (b'B' | b'E', _) => (0..count.min(100)).for_each(|_| self.move_down()),
            (b'C', _) => self.cursor = self.after(count),
            (b'D', _) => self.move_left(count),
            (b'G', _) => {
                self.cursor = self.line_start();
                self.cursor = self.after(count - 1);
            }
            (b'J', 0) => self.text.truncate(self.cursor),
            (b'K', _) => {
                let start = if number == 0 { self.cursor } else { self.line_start() };
                let end = if number == 1 { self.cursor } else { self.after(usize::MAX) };
                self.text.drain(start..end);
                self.cursor = start;
            }
            _ => {}
        }
    }

    fn overwrite(&mut self, text: &[u8]) {
        if self.cursor == self.text.len() {
            self.text.extend_from_slice(text);
        } else {
            let end = self.after(text.iter().filter(|byte| !is_continuation(**byte)).count());
            self.text.splice(self.cursor..end, text.iter().copied());
        }
        self.cursor += text.len();
    }

    fn move_down(&mut self) {
        self.cursor = self.after(usize::MAX) + 1;
        if self.cursor > self.text.len() {
            self.text.push(b'\n');
        }
    }

    fn move_left(&mut self, characters: usize) {
        let line = (0..self.cursor).rev().take_while(|at| self.text[*at] != b'\n');
        let starts = line.filter(|at| !is_continuation(self.text[*at]));
        self.cursor = starts.take(characters).last().unwrap_or(self.cursor);
    }

    fn line_start(&self) -> usize {
        self.text[..self.cursor].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1)
    }

    /// The offset that many `characters` to the right, or else the end of the line.
    fn after(&self, characters: usize) -> usize {
        let starts = (self.cursor..self.text.len()).filter(|at| !is_continuation(self.text[*at]));
        let found = starts.enumerate().find(|(n, at)| *n == characters || self.text[*at] == b'\n');
        found.map_or(self.text.len(), |(_, at)| at)
    }
}
