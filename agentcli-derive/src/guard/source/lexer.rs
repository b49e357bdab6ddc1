//! Splits text into tokens. Any text is accepted, and a bracketed group stays one unread token.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    /// An identifier, a keyword or a macro's `$name`.
    Word,
    String,
    /// A number, a character or a lifetime.
    Atom,
    Punct,
    Parens,
    Brackets,
    Braces,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'s> {
    pub(crate) kind: Kind,
    /// As written, except that `r#` is kept only before a keyword.
    pub(crate) text: &'s str,
    pub(crate) at: usize,
    pub(crate) end: usize,
}

impl<'s> Token<'s> {
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// Whether this is a word that can be part of a path.
    pub(crate) fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word) && !is_keyword(self.text)
    }

    pub(crate) fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Parens | Kind::Brackets | Kind::Braces)
    }

    /// The tokens of a group. Its closing bracket is dropped like any stray one.
    pub(crate) fn inner(&self) -> Vec<Token<'s>> {
        if self.is_group() { lex(&self.text[1..], self.at + 1) } else { Vec::new() }
    }

    /// What stands between the quotes of a string, with escapes as written.
    pub(crate) fn string(&self) -> Option<&'s str> {
        if self.kind != Kind::String {
            return None;
        }
        Some(self.text.split_once('"')?.1.rsplit_once('"')?.0)
    }

    /// The value of a string. It is slow, and meant for the few that name a file or a symbol.
    pub(crate) fn unescaped(&self) -> Option<String> {
        self.string()?;
        syn::parse_str::<syn::LitStr>(self.text).ok().map(|literal| literal.value())
    }
}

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

/// Lexes `text`, which starts at offset `base` of its source.
pub(super) fn lex(text: &str, base: usize) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let (kind, end) = match bytes[at] {
            0..=b' ' | b')' | b']' | b'}' => {
                at += 1;
                continue;
            }
            b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => {
                at = comment_end(bytes, at);
                continue;
            }
            b'(' => (Kind::Parens, group_end(bytes, at)),
            b'[' => (Kind::Brackets, group_end(bytes, at)),
            b'{' => (Kind::Braces, group_end(bytes, at)),
            b'"' => (Kind::String, string_end(bytes, at)),
            b'\'' => (Kind::Atom, apostrophe_end(bytes, at)),
            b'0'..=b'9' => (Kind::Atom, word_end(bytes, at)),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => word(bytes, at),
            _ => (Kind::Punct, at + punct_len(&bytes[at..])),
        };
        let mut text = &text[at..end];
        if let ([b'r', b'#', ..], Kind::Word) = (text.as_bytes(), kind)
            && !is_keyword(&text[2..])
        {
            text = &text[2..];
        }
        tokens.push(Token { kind, text, at: base + at, end: base + end });
        at = end;
    }
    tokens
}

/// `>` always stands alone, as it may close generic arguments.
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

/// A word, or the literal that it turns out to be the prefix of.
fn word(bytes: &[u8], at: usize) -> (Kind, usize) {
    let end = word_end(bytes, at + 1);
    match (&bytes[at..end], bytes.get(end)) {
        (b"b" | b"c", Some(b'"')) => (Kind::String, string_end(bytes, end)),
        (b"b", Some(b'\'')) => (Kind::Atom, apostrophe_end(bytes, end)),
        (b"r" | b"br" | b"cr", Some(b'"' | b'#')) => {
            let after = end + hashes(bytes[end..].iter());
            match bytes.get(after) {
                Some(b'"') => (Kind::String, string_end(bytes, after)),
                _ => (Kind::Word, word_end(bytes, after)),
            }
        }
        _ => (Kind::Word, end),
    }
}

fn hashes<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.take_while(|&&byte| byte == b'#').count()
}

fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len()
        && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
    {
        at += 1;
    }
    at
}

/// The bytes that open or close a group, a literal or a comment.
static MATTERS: [bool; 256] = {
    let mut table = [false; 256];
    let mut rest: &[u8] = b"()[]{}\"'/";
    while let [byte, after @ ..] = rest {
        table[*byte as usize] = true;
        rest = after;
    }
    table
};

/// Every byte of a package passes through here, hence the bare indexing.
fn group_end(bytes: &[u8], mut at: usize) -> usize {
    let len = bytes.len();
    let mut depth = 0_usize;
    while at < len {
        let byte = bytes[at];
        at += 1;
        if !MATTERS[byte as usize] {
            continue;
        }
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b'"' => at = string_end(bytes, at - 1),
            b'\'' => at = apostrophe_end(bytes, at - 1),
            b'/' => at = comment_end(bytes, at - 1),
            _ if depth == 1 => return at,
            _ => depth -= 1,
        }
    }
    len
}

/// The end of the comment at `at`, or of the slash if it opens none.
fn comment_end(bytes: &[u8], mut at: usize) -> usize {
    let len = bytes.len();
    match bytes.get(at + 1) {
        Some(b'/') => {
            while at < len && bytes[at] != b'\n' {
                at += 1;
            }
            at
        }
        Some(b'*') => {
            let mut depth = 0_usize;
            while at < len {
                match bytes[at..] {
                    [b'*', b'/', ..] if depth == 1 => return at + 2,
                    [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
                    [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
                    _ => at += 1,
                }
            }
            len
        }
        _ => at + 1,
    }
}

/// The end of the string whose opening quote is at `quote`.
fn string_end(bytes: &[u8], quote: usize) -> usize {
    let len = bytes.len();
    let mut prefix = quote;
    while prefix > 0 && bytes[prefix - 1] == b'#' {
        prefix -= 1;
    }
    let raw = prefix > 0 && bytes[prefix - 1] == b'r';
    let fence = quote - prefix;
    let mut at = quote + 1;
    while at < len {
        match bytes[at] {
            b'\\' if !raw => at += 1,
            b'"' if !raw => return at + 1,
            b'"' if hashes(bytes[at + 1..].iter()) >= fence => return at + 1 + fence,
            _ => {}
        }
        at += 1;
    }
    len
}

/// The end of the character literal or lifetime at `at`.
fn apostrophe_end(bytes: &[u8], at: usize) -> usize {
    match &bytes[at + 1..] {
        [b'\\', _, rest @ ..] => {
            let close = rest.iter().position(|&byte| byte == b'\'');
            close.map_or(bytes.len(), |close| at + close + 4)
        }
        [_, b'\'', ..] => at + 3,
        _ => {
            let end = word_end(bytes, at + 1);
            end + usize::from(bytes.get(end) == Some(&b'\''))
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
