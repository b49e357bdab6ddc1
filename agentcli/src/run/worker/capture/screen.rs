//! What a terminal would leave of text that is coloured, erased and redrawn.
//!
//! The screen works on bytes, so that text which is not UTF-8 passes unchanged. It wraps no line.

use crate::text::is_utf8_continuation;
use anstyle_parse::state::{Action, State, state_change};

/// How many of the latest bytes can still be redrawn.
const REDRAWABLE_BYTES: usize = 1 << 14;
/// After this many bytes, an unfinished escape sequence is taken for text.
const LONGEST_SEQUENCE: usize = 4096;
/// Moving down adds lines, so a short sequence could otherwise make much text.
const MOST_LINES_DOWN: usize = 100;

const ESCAPE: u8 = 0x1b;
const BACKSPACE: u8 = 0x08;

#[derive(Default)]
pub(super) struct Screen {
    text: Vec<u8>,
    /// The offset in `text` at which the next text is written.
    cursor: usize,
    /// The escape sequence that has begun, if any.
    sequence: Option<EscapeSequence>,
}

impl Screen {
    /// Writes `bytes` to the screen. Returns the text that has scrolled off the top, and is final.
    pub(super) fn write(&mut self, mut bytes: &[u8]) -> Vec<u8> {
        while let Some(&first) = bytes.first() {
            let used = match self.sequence.take() {
                Some(sequence) => self.continue_sequence(sequence, first),
                None => self.write_text_or_control(bytes),
            };
            bytes = &bytes[used..];
        }

        let scrolled_off = self.text.len().saturating_sub(REDRAWABLE_BYTES);
        self.cursor = self.cursor.saturating_sub(scrolled_off);
        self.text.drain(..scrolled_off).collect()
    }

    /// The text that is left on the screen when the output ends.
    pub(super) fn into_text(mut self) -> Vec<u8> {
        if let Some(unfinished) = self.sequence.take() {
            self.keep_as_text(&unfinished);
        }
        self.text
    }

    /// Handles the text or the one control at the start of `bytes`. Returns how many bytes it used.
    fn write_text_or_control(&mut self, bytes: &[u8]) -> usize {
        match bytes[0] {
            ESCAPE => self.sequence = Some(EscapeSequence::new()),
            BACKSPACE => self.move_left(1),
            b'\r' => self.cursor = self.line_start(),
            b'\n' => self.move_down(1),
            _ => {
                let ends_text = |byte: &u8| matches!(*byte, ESCAPE | BACKSPACE | b'\r' | b'\n');
                let length = bytes.iter().position(ends_text).unwrap_or(bytes.len());
                self.overwrite(&bytes[..length]);
                return length;
            }
        }
        1
    }

    /// Offers `byte` to `sequence`. Returns how many bytes it used, which is 0 or 1.
    fn continue_sequence(&mut self, mut sequence: EscapeSequence, byte: u8) -> usize {
        match sequence.advance(byte) {
            SequenceStatus::Unfinished => self.sequence = Some(sequence),
            SequenceStatus::Csi { command, parameter } => self.run_csi(command, parameter),
            SequenceStatus::Ignored => {}
            SequenceStatus::NotASequence => {
                self.keep_as_text(&sequence);
                return 0;
            }
        }
        1
    }

    /// Appends bytes that began as an escape sequence, so that a stray ESC loses no output.
    fn keep_as_text(&mut self, sequence: &EscapeSequence) {
        self.text.extend_from_slice(&sequence.bytes);
        self.cursor = self.text.len();
    }

    /// Carries out `ESC [ parameter command`.
    fn run_csi(&mut self, command: u8, parameter: u16) {
        let count = usize::from(parameter.max(1));
        match (command, parameter) {
            (b'A' | b'F', _) => self.move_up(count),
            (b'B' | b'E', _) => self.move_down(count.min(MOST_LINES_DOWN)),
            (b'C', _) => self.move_right(count),
            (b'D', _) => self.move_left(count),
            (b'G', _) => self.move_to_column(count),
            (b'J', 0) => self.erase(self.cursor, self.text.len()),
            (b'K', 0) => self.erase(self.cursor, self.line_end()),
            (b'K', 1) => self.erase(self.line_start(), self.cursor),
            (b'K', _) => self.erase(self.line_start(), self.line_end()),
            // Colours, modes and the clearing of the whole screen change no text.
            _ => {}
        }
    }

    /// Writes `text` at the cursor, in place of as many characters of the line as `text` has.
    fn overwrite(&mut self, text: &[u8]) {
        if self.cursor == self.text.len() {
            self.text.extend_from_slice(text);
        } else {
            let characters = text.iter().filter(|byte| !is_utf8_continuation(**byte)).count();
            let end = self.offset_to_right(characters);
            self.text.splice(self.cursor..end, text.iter().copied());
        }
        self.cursor += text.len();
    }

    fn erase(&mut self, start: usize, end: usize) {
        self.text.drain(start..end);
        self.cursor = start;
    }

    /// Moves to the start of an earlier line, but not above the first.
    fn move_up(&mut self, lines: usize) {
        self.cursor = self.line_start();
        for _ in 0..lines {
            if self.cursor == 0 {
                break;
            }
            self.cursor -= 1;
            self.cursor = self.line_start();
        }
    }

    /// Moves to the start of a later line, and adds the lines that are not there yet.
    fn move_down(&mut self, lines: usize) {
        for _ in 0..lines {
            let line_end = self.line_end();
            if line_end == self.text.len() {
                self.text.push(b'\n');
            }
            self.cursor = line_end + 1;
        }
    }

    /// Moves left, but not past the start of the line.
    fn move_left(&mut self, characters: usize) {
        let line = (0..self.cursor).rev().take_while(|offset| self.text[*offset] != b'\n');
        let character_starts = line.filter(|offset| !is_utf8_continuation(self.text[*offset]));
        if let Some(offset) = character_starts.take(characters).last() {
            self.cursor = offset;
        }
    }

    /// Moves right, but not past the end of the line.
    fn move_right(&mut self, characters: usize) {
        self.cursor = self.offset_to_right(characters);
    }

    /// Columns are counted from 1.
    fn move_to_column(&mut self, column: usize) {
        self.cursor = self.line_start();
        self.move_right(column - 1);
    }

    fn line_start(&self) -> usize {
        match self.text[..self.cursor].iter().rposition(|byte| *byte == b'\n') {
            Some(line_break) => line_break + 1,
            None => 0,
        }
    }

    /// The offset of the next line break, or else of the end of the text.
    fn line_end(&self) -> usize {
        match self.text[self.cursor..].iter().position(|byte| *byte == b'\n') {
            Some(distance) => self.cursor + distance,
            None => self.text.len(),
        }
    }

    /// The offset that many `characters` to the right of the cursor, or else the end of the line.
    fn offset_to_right(&self, characters: usize) -> usize {
        let character_starts = (self.cursor..self.text.len())
            .filter(|offset| !is_utf8_continuation(self.text[*offset]));
        for (passed, offset) in character_starts.enumerate() {
            if passed == characters || self.text[offset] == b'\n' {
                return offset;
            }
        }
        self.text.len()
    }
}

/// The bytes from an ESC on, while `anstyle_parse`'s state machine looks for their end.
///
/// This drives the state machine directly, since `anstyle_parse::Parser` does not show its state,
/// and ends a malformed sequence without telling anyone. It would then swallow the text that follows.
struct EscapeSequence {
    state: State,
    bytes: Vec<u8>,
}

/// What an escape sequence has become with its latest byte.
enum SequenceStatus {
    Unfinished,
    /// A whole control sequence, `ESC [ parameter command`.
    Csi {
        command: u8,
        parameter: u16,
    },
    /// A whole sequence that changes no text, such as a title or a link.
    Ignored,
    /// The ESC was a stray one. The latest byte has not been added.
    NotASequence,
}

impl EscapeSequence {
    fn new() -> Self {
        Self { state: State::Escape, bytes: vec![ESCAPE] }
    }

    fn advance(&mut self, byte: u8) -> SequenceStatus {
        let (next_state, action) = state_change(self.state, byte);
        if self.bytes.len() > LONGEST_SEQUENCE || is_out_of_place(byte, action) {
            return SequenceStatus::NotASequence;
        }

        match (next_state, action) {
            (_, Action::CsiDispatch) => {
                return SequenceStatus::Csi { command: byte, parameter: self.csi_parameter() };
            }
            (State::Ground, _) => return SequenceStatus::Ignored,
            // `Anywhere` means that the state does not change.
            (State::Anywhere, _) => {}
            _ => self.state = next_state,
        }
        self.bytes.push(byte);
        SequenceStatus::Unfinished
    }

    /// The number after the `[`. A parameter that is missing means 0. So does anything but one
    /// number, which no command that the screen knows has.
    fn csi_parameter(&self) -> u16 {
        let Some(bracket) = self.bytes.iter().rposition(|byte| *byte == b'[') else { return 0 };
        let Ok(digits) = str::from_utf8(&self.bytes[bracket + 1..]) else { return 0 };
        digits.parse().unwrap_or(0)
    }
}

/// Whether `byte` shows that an escape sequence is really text. A terminal would read on, and drop
/// whatever comes until some byte happens to end the sequence.
fn is_out_of_place(byte: u8, action: Action) -> bool {
    match action {
        _ if byte == b'\n' => true,
        // The byte is a control, such as a tab.
        Action::Execute => true,
        // A title or a link may be in any language.
        Action::OscPut => false,
        _ => !byte.is_ascii(),
    }
}

#[cfg(test)]
mod tests {
    use super::{LONGEST_SEQUENCE, MOST_LINES_DOWN, REDRAWABLE_BYTES, Screen};

    fn render_in_chunks(bytes: &[u8], chunk_length: usize) -> Vec<u8> {
        let mut screen = Screen::default();
        let mut text = Vec::new();
        for chunk in bytes.chunks(chunk_length) {
            text.extend(screen.write(chunk));
        }
        text.extend(screen.into_text());
        text
    }

    /// A pipe may split the output anywhere, so each case is written whole and byte by byte.
    #[track_caller]
    fn assert_leaves(printed: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) {
        for chunk_length in [usize::MAX, 1] {
            let text = render_in_chunks(printed.as_ref(), chunk_length);
            assert_eq!(
                text.escape_ascii().to_string(),
                expected.as_ref().escape_ascii().to_string()
            );
        }
    }

    #[track_caller]
    fn assert_unchanged(printed: impl AsRef<[u8]>) {
        assert_leaves(&printed, &printed);
    }

    #[test]
    fn every_byte_that_does_not_move_the_cursor_is_text() {
        let bytes: Vec<u8> = (0..=255).filter(|byte| !b"\x1b\x08\r".contains(byte)).collect();
        assert_unchanged(&bytes);
        assert_leaves([b"\x1b[1m", &bytes[..], b"\x1b[0m"].concat(), &bytes);
    }

    #[test]
    fn colours_modes_titles_and_links_are_removed() {
        assert_leaves("\x1b[38:2::1:2:3ma\x1b[?25lb\x1b(Bc\x1b7d\x1b[2Je", "abcde");
        assert_leaves("\x1b]0;títle ✓\x07a\x1b]8;;file:///x\x1b\\b\x1bP+q544e\x1b\\c", "abc");
    }

    #[test]
    fn the_cursor_moves_by_characters_and_stays_on_the_screen() {
        assert_leaves("éàü\x1b[2Dx", "éxü");
        assert_leaves("éàü\r\x1b[Cx\x1b[9Cy", "éxüy");
        assert_leaves("éàü\x1b[3Gx", "éàx");
        assert_leaves("a\nb\x08\x08\x08x", "a\nx");
        assert_leaves("a\nb\nc\x1b[9Ax\x1b[By", "x\ny\nc");
        assert_leaves("\x1b[65535B", "\n".repeat(MOST_LINES_DOWN));
    }

    #[test]
    fn erasing_takes_a_part_of_the_line_or_all_below() {
        let at_c = "abcd\nef\x1b[A\x1b[3G";
        assert_leaves(format!("{at_c}\x1b[K"), "ab\nef");
        assert_leaves(format!("{at_c}\x1b[1K"), "cd\nef");
        assert_leaves(format!("{at_c}\x1b[2K"), "\nef");
        assert_leaves(format!("{at_c}\x1b[J"), "ab");
    }

    #[test]
    fn a_stray_escape_loses_no_text() {
        assert_unchanged("a\x1b\nb");
        assert_unchanged("a\x1b\tb");
        assert_unchanged("a\x1béb");
        assert_unchanged(b"a\x1b[1\xffb");
        assert_unchanged("a\x1b[1\x18b");
        assert_unchanged("a\x1b]no end\nb\x07");
        assert_unchanged("a\x1bPlease\nb");
        assert_unchanged("a\x1b[12");
    }

    #[test]
    fn an_endless_sequence_becomes_text() {
        let endless = format!("\x1b]{}", "x".repeat(2 * LONGEST_SEQUENCE));
        assert_leaves(format!("{endless}\x1b[0m\x07"), format!("{endless}\x07"));
    }

    #[test]
    fn a_malformed_sequence_ends_at_its_final_byte() {
        assert_leaves("\x1b[1?mé\ttext", "é\ttext");
    }

    #[test]
    fn an_escape_starts_a_sequence_again() {
        assert_leaves("\x1b\x1b[1ma", "a");
        assert_leaves("abc\x1b[1\x1b[2Dx", "axc");
    }

    #[test]
    fn text_that_has_scrolled_off_is_final() {
        let mut screen = Screen::default();
        let text = format!("first\n{}", "x".repeat(REDRAWABLE_BYTES));
        assert_eq!(screen.write(text.as_bytes()), b"first\n");
        assert_eq!(screen.write(b"\x1b[A\x1b[J"), b"");
        assert_eq!(screen.into_text(), b"");
    }
}
