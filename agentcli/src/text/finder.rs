//! Searching text that is too long to hold.

use std::io;

/// Looks for any of some lowercase phrases in text that comes in pieces, whatever its case.
pub(crate) struct Finder<'a> {
    phrases: Vec<&'a str>,
    /// The end of the last piece, where a phrase may have begun.
    carried: Vec<u8>,
    has_found: bool,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(phrases: Vec<&'a str>) -> Self {
        Self { phrases, carried: Vec::new(), has_found: false }
    }

    pub(crate) fn read(&mut self, text: &[u8]) {
        // So that a long text is not copied whole.
        for piece in text.chunks(1 << 16) {
            self.read_piece(piece);
        }
    }

    fn read_piece(&mut self, piece: &[u8]) {
        self.carried.extend(piece.iter().map(u8::to_ascii_lowercase));
        let text = String::from_utf8_lossy(&self.carried);
        self.has_found |= self.phrases.iter().any(|phrase| text.contains(phrase));
        let longest = self.phrases.iter().map(|phrase| phrase.len()).max().unwrap_or(0);
        self.carried.drain(..self.carried.len().saturating_sub(longest));
    }

    pub(crate) fn has_found(&self) -> bool {
        self.has_found
    }
}

impl io::Write for Finder<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.read(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
