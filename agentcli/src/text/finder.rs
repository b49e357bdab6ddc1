//! Searching text that is too long to hold in memory.

use std::io;

/// The most that is copied at a time.
const CHUNK_SIZE: usize = 64 * 1024;

/// Looks for any of several phrases in text that arrives in pieces, ignoring ASCII case.
pub(crate) struct PhraseFinder<'a> {
    phrases: Vec<&'a str>,
    /// The end of the text so far, in lowercase. A phrase may begin here and end in the next piece.
    window: Vec<u8>,
    has_found: bool,
}

impl<'a> PhraseFinder<'a> {
    /// The `phrases` must be in lowercase.
    pub(crate) fn new(phrases: Vec<&'a str>) -> Self {
        Self { phrases, window: Vec::new(), has_found: false }
    }

    /// Searches the next piece of the text.
    pub(crate) fn search(&mut self, text: &[u8]) {
        for chunk in text.chunks(CHUNK_SIZE) {
            self.search_chunk(chunk);
        }
    }

    pub(crate) fn has_found(&self) -> bool {
        self.has_found
    }

    fn search_chunk(&mut self, chunk: &[u8]) {
        self.window.extend(chunk.iter().map(u8::to_ascii_lowercase));
        let text = String::from_utf8_lossy(&self.window);
        if self.phrases.iter().any(|phrase| text.contains(phrase)) {
            self.has_found = true;
        }

        let longest_phrase = self.phrases.iter().map(|phrase| phrase.len()).max().unwrap_or(0);
        let excess = self.window.len().saturating_sub(longest_phrase);
        self.window.drain(..excess);
    }
}

impl io::Write for PhraseFinder<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.search(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
