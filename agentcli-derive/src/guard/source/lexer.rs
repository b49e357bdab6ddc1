//! Splits text into tokens.
//!
//! Any text is accepted. A bracketed group is one token, whose contents are lexed only on request,
//! so most function bodies are never lexed at all.
//!
//! Every byte of a package passes through this file in an unoptimised build. That is why it uses
//! index loops, and `matches!` where `==` would call a function.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum TokenKind {
    /// An identifier, a keyword or a macro's `$name`.
    Word,
    String,
    /// A number, a character or a lifetime. The guard never needs their values.
    Atom,
    Punct,
    /// A whole `(..)` group.
    Parens,
    /// A whole `[..]` group.
    Brackets,
    /// A whole `{..}` group.
    Braces,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'s> {
    pub(crate) kind: TokenKind,
    /// The text as written, except that `r#` is kept only before a keyword.
    pub(crate) text: &'s str,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<'s> Token<'s> {
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// Whether this is a word that can be part of a path.
    pub(crate) fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word) && !is_keyword(self.text)
    }

    pub(crate) fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Parens | TokenKind::Brackets | TokenKind::Braces)
    }

    /// The tokens inside a group. Any other token has none.
    pub(crate) fn inner(&self) -> Vec<Token<'s>> {
        // The closing bracket may be missing, so it is left in for `lex` to skip as a stray one.
        if self.is_group() { lex(&self.text[1..], self.start + 1) } else { Vec::new() }
    }

    /// The text between the quotes of a string, with its escapes as written.
    pub(crate) fn string_contents(&self) -> Option<&'s str> {
        if self.kind != TokenKind::String {
            return None;
        }
        let (_prefix, after_quote) = self.text.split_once('"')?;
        let (contents, _suffix) = after_quote.rsplit_once('"')?;
        Some(contents)
    }

    /// The value of a string, with its escapes decoded. This is slow, and is meant for the few
    /// strings that name a file or a symbol.
    pub(crate) fn string_value(&self) -> Option<String> {
        // Handing the compiler's lexer anything but a closed string could fail the build.
        self.string_contents()?;
        let literal: syn::LitStr = syn::parse_str(self.text).ok()?;
        Some(literal.value())
    }
}

/// `crate`, `self`, `Self` and `super` are left out, because they can be part of a path.
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        b"as" | b"async" | b"await" | b"break" | b"const" | b"continue" | b"dyn" | b"else"
            | b"enum" | b"extern" | b"false" | b"fn" | b"for" | b"if" | b"impl" | b"in" | b"let"
            | b"loop" | b"match" | b"mod" | b"move" | b"mut" | b"pub" | b"ref" | b"return"
            | b"static" | b"struct" | b"trait" | b"true" | b"type" | b"unsafe" | b"use"
            | b"where" | b"while"
    )
}

/// Lexes `text`, which starts at the offset `base` of its source.
pub(super) fn lex(text: &str, base: usize) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let (kind, end) = match bytes[start] {
            // Whitespace and stray closing brackets are skipped.
            0..=b' ' | b')' | b']' | b'}' => {
                start += 1;
                continue;
            }
            b'/' if matches!(bytes.get(start + 1), Some(b'/' | b'*')) => {
                start = comment_end(bytes, start);
                continue;
            }
            b'(' => (TokenKind::Parens, group_end(bytes, start)),
            b'[' => (TokenKind::Brackets, group_end(bytes, start)),
            b'{' => (TokenKind::Braces, group_end(bytes, start)),
            b'"' => (TokenKind::String, string_end(bytes, start)),
            b'\'' => (TokenKind::Atom, char_or_lifetime_end(bytes, start)),
            b'0'..=b'9' => (TokenKind::Atom, word_end(bytes, start)),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => word_or_literal(bytes, start),
            _ => (TokenKind::Punct, start + punct_len(&bytes[start..])),
        };

        // `r#chdir` must compare equal to `chdir`, but `r#match` must not look like `match`.
        let mut token_text = &text[start..end];
        if let ([b'r', b'#', ..], TokenKind::Word) = (token_text.as_bytes(), kind)
            && !is_keyword(&token_text[2..])
        {
            token_text = &token_text[2..];
        }
        tokens.push(Token { kind, text: token_text, start: base + start, end: base + end });
        start = end;
    }
    tokens
}

/// The length of the operator that `bytes` starts with. A `>` never joins what follows it, because
/// it may close generic arguments.
fn punct_len(bytes: &[u8]) -> usize {
    match bytes {
        [b'.', b'.', b'=', ..] => 3,
        [b':', b':', ..]
        | [b'.', b'.', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..]
        | [b'-' | b'=', b'>', ..]
        | [b'=' | b'!' | b'<', b'=', ..] => 2,
        _ => 1,
    }
}

/// The kind and the end of a token that starts with a letter: a word, or a literal with a prefix.
fn word_or_literal(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    let end = word_end(bytes, start + 1);
    match (&bytes[start..end], bytes.get(end)) {
        (b"b" | b"c", Some(b'"')) => (TokenKind::String, string_end(bytes, end)),
        (b"b", Some(b'\'')) => (TokenKind::Atom, char_or_lifetime_end(bytes, end)),
        (b"r" | b"br" | b"cr", Some(b'"' | b'#')) => {
            let after_hashes = end + leading_hashes(&bytes[end..]);
            match bytes.get(after_hashes) {
                Some(b'"') => (TokenKind::String, string_end(bytes, after_hashes)),
                _ => (TokenKind::Word, word_end(bytes, after_hashes)),
            }
        }
        _ => (TokenKind::Word, end),
    }
}

fn leading_hashes(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b'#').count()
}

fn word_end(bytes: &[u8], mut offset: usize) -> usize {
    while offset < bytes.len()
        && matches!(bytes[offset], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
    {
        offset += 1;
    }
    offset
}

/// For each byte, whether it may open or close a group, a literal or a comment.
static IS_DELIMITER: [bool; 256] = {
    let delimiters = b"()[]{}\"'/";
    let mut table = [false; 256];
    let mut index = 0;
    while index < delimiters.len() {
        table[delimiters[index] as usize] = true;
        index += 1;
    }
    table
};

/// The end of the group that opens at `offset`. Brackets are only counted, and not matched by kind.
fn group_end(bytes: &[u8], mut offset: usize) -> usize {
    let len = bytes.len();
    let mut depth = 0_usize;
    while offset < len {
        let byte = bytes[offset];
        offset += 1;
        if !IS_DELIMITER[byte as usize] {
            continue;
        }
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b'"' => offset = string_end(bytes, offset - 1),
            b'\'' => offset = char_or_lifetime_end(bytes, offset - 1),
            b'/' => offset = comment_end(bytes, offset - 1),
            // Only the closing brackets remain.
            _ if depth == 1 => return offset,
            _ => depth -= 1,
        }
    }
    len
}

/// The end of the comment that starts at `offset`, or of the slash there if it starts none.
fn comment_end(bytes: &[u8], mut offset: usize) -> usize {
    let len = bytes.len();
    match bytes.get(offset + 1) {
        Some(b'/') => {
            while offset < len && bytes[offset] != b'\n' {
                offset += 1;
            }
            offset
        }
        Some(b'*') => block_comment_end(bytes, offset),
        _ => offset + 1,
    }
}

/// The end of the `/* .. */` that starts at `offset`. Such comments nest.
fn block_comment_end(bytes: &[u8], mut offset: usize) -> usize {
    let len = bytes.len();
    let mut depth = 0_usize;
    while offset < len {
        match bytes[offset..] {
            [b'*', b'/', ..] if depth == 1 => return offset + 2,
            [b'*', b'/', ..] => {
                depth -= 1;
                offset += 2;
            }
            [b'/', b'*', ..] => {
                depth += 1;
                offset += 2;
            }
            _ => offset += 1,
        }
    }
    len
}

/// The end of the string whose opening quote is at `quote`.
fn string_end(bytes: &[u8], quote: usize) -> usize {
    // `group_end` stops only at the quote, so the `r##` of a raw string is found by looking back.
    let mut first_hash = quote;
    while first_hash > 0 && bytes[first_hash - 1] == b'#' {
        first_hash -= 1;
    }
    let is_raw = first_hash > 0 && bytes[first_hash - 1] == b'r';
    let hashes = quote - first_hash;

    let len = bytes.len();
    let mut offset = quote + 1;
    while offset < len {
        match bytes[offset] {
            b'\\' if !is_raw => offset += 1,
            b'"' if !is_raw => return offset + 1,
            b'"' if leading_hashes(&bytes[offset + 1..]) >= hashes => return offset + 1 + hashes,
            _ => {}
        }
        offset += 1;
    }
    len
}

/// The end of the character literal or the lifetime whose apostrophe is at `start`.
fn char_or_lifetime_end(bytes: &[u8], start: usize) -> usize {
    match &bytes[start + 1..] {
        // An escape, such as `'\''` or `'\u{e9}'`.
        [b'\\', _, after @ ..] => match after.iter().position(|&byte| byte == b'\'') {
            Some(closing) => start + 3 + closing + 1,
            None => bytes.len(),
        },
        [_, b'\'', ..] => start + 3,
        // A lifetime, or a character of several bytes.
        _ => {
            let end = word_end(bytes, start + 1);
            if bytes.get(end) == Some(&b'\'') { end + 1 } else { end }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::lex;

    fn texts(text: &str) -> Vec<&str> {
        lex(text, 0).iter().map(|token| token.text).collect()
    }

    #[test]
    fn brackets_in_literals_and_comments_close_nothing() {
        let group = r##"{ "}\"" r#""}"# r"\" '}' '\'' '"' b'}' /* /* } */ } */ // }
            &'a é 'é' }"##;
        assert_eq!(texts(&format!("{group} next")), [group, "next"]);
    }

    #[test]
    fn raw_identifiers_lose_their_prefix_unless_they_are_keywords() {
        assert_eq!(texts("r#chdir::r#match"), ["chdir", "::", "r#match"]);
    }

    #[test]
    fn a_closing_angle_never_joins_its_neighbour() {
        assert_eq!(texts("A<B>=>=c"), ["A", "<", "B", ">", "=>", "=", "c"]);
    }
}
