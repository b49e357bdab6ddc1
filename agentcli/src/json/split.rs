//! Putting finished pieces of JSON together, and taking them apart again.
//!
//! A result is serialized once. The envelope, the cap and the text layout then work on its text,
//! which keeps the order of keys and the digits of numbers, and keeps a JSON parser and float
//! formatting out of programs that have no other use for them.

/// Writes an object, member by member.
pub(crate) struct Object(String);

impl Object {
    pub(crate) fn new() -> Self {
        Self(String::from("{"))
    }

    /// The members that follow one already written, which may be too large to copy.
    pub(crate) fn continued() -> Self {
        Self(String::with_capacity(256))
    }

    /// Adds a member that is an object, which `fill` writes in place.
    pub(crate) fn object(&mut self, key: &'static str, fill: &dyn Fn(&mut Self)) -> &mut Self {
        self.key(key).push('{');
        fill(self);
        self.0.push('}');
        self
    }

    /// Starts a member, and returns where its value goes. `key` needs no escaping.
    #[inline(never)]
    fn key(&mut self, key: &str) -> &mut String {
        let is_first = self.0.as_bytes().last() == Some(&b'{');
        self.0.push_str(if is_first { "\"" } else { ",\"" });
        self.0.push_str(key);
        self.0.push_str("\":");
        &mut self.0
    }

    /// Adds a member whose key came from outside, and is a JSON string already.
    pub(crate) fn member(&mut self, quoted_key: &str, json: &str) {
        self.key(quoted_key.get(1..quoted_key.len() - 1).unwrap_or_default()).push_str(json);
    }

    #[inline(never)]
    pub(crate) fn json(&mut self, key: &'static str, json: &str) -> &mut Self {
        self.key(key).push_str(json);
        self
    }

    #[inline(never)]
    pub(crate) fn text(&mut self, key: &'static str, text: &str) -> &mut Self {
        push_string(self.key(key), text);
        self
    }

    pub(crate) fn text_if_any(&mut self, key: &'static str, text: Option<&String>) -> &mut Self {
        match text {
            Some(text) => self.text(key, text),
            None => self,
        }
    }

    #[inline(never)]
    pub(crate) fn number(&mut self, key: &'static str, number: usize) -> &mut Self {
        self.key(key).push_str(&number.to_string());
        self
    }

    /// Adds a member that is a list of finished values.
    #[inline(never)]
    pub(crate) fn list(&mut self, key: &'static str, items: &mut dyn Iterator<Item = String>) {
        let json = self.key(key);
        json.push('[');
        for (index, item) in items.enumerate() {
            json.push_str(if index > 0 { "," } else { "" });
            json.push_str(&item);
        }
        json.push(']');
    }

    pub(crate) fn true_if(&mut self, key: &'static str, holds: bool) -> &mut Self {
        if holds { self.json(key, "true") } else { self }
    }

    #[inline(never)]
    pub(crate) fn finish(&mut self) -> String {
        self.0.push('}');
        std::mem::take(&mut self.0)
    }
}

pub(crate) fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

fn push_string(json: &mut String, text: &str) {
    if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        return json.push_str(&string(text));
    }
    json.push('"');
    json.push_str(text);
    json.push('"');
}

/// The outermost level of a valid JSON value.
pub(crate) enum Node<'a> {
    List(Vec<&'a str>),
    /// Keys are still quoted.
    Object(Vec<(&'a str, &'a str)>),
    Scalar,
}

impl<'a> Node<'a> {
    pub(crate) fn open(json: &'a str) -> Self {
        match json.as_bytes().first() {
            Some(b'[') => Self::List(pieces(json)),
            Some(b'{') => {
                Self::Object(pieces(json).chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
            }
            _ => Self::Scalar,
        }
    }
}

/// What lies between the outermost brackets, commas and colons.
fn pieces(json: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 1, 0_usize);
    let (mut in_string, mut escaped) = (false, false);
    for (at, byte) in json.bytes().enumerate().skip(1) {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 0 => depth -= 1,
            b']' | b'}' | b',' | b':' if depth == 0 => {
                pieces.extend(Some(json[start..at].trim_ascii()).filter(|piece| !piece.is_empty()));
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces
}

/// The text of a JSON string, or the JSON of anything else.
pub(crate) fn unquote(json: &str) -> String {
    let Some(mut rest) = json.strip_prefix('"').and_then(|json| json.strip_suffix('"')) else {
        return json.to_owned();
    };
    // `\u` escapes are UTF-16 code units, and may come in pairs.
    let mut units = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, length) = match escape.as_bytes().first() {
            Some(b'u') => (escape.get(1..5).and_then(|hex| u16::from_str_radix(hex, 16).ok()), 5),
            Some(b'b') => (Some(0x08), 1),
            Some(b'f') => (Some(0x0C), 1),
            Some(b'n') => (Some(0x0A), 1),
            Some(b'r') => (Some(0x0D), 1),
            Some(b't') => (Some(0x09), 1),
            literal => (literal.map(|byte| u16::from(*byte)), 1),
        };
        units.extend(unit);
        rest = escape.get(length..).unwrap_or_default();
    }
    String::from_utf16_lossy(&units) + rest
}

#[cfg(test)]
mod tests {
    use super::{Node, Object, push_string, unquote};
    use serde_json::{Value, json};

    /// Takes `json` apart, and puts it together again.
    fn rebuilt(json: &str) -> String {
        match Node::open(json) {
            Node::List(items) => {
                format!("[{}]", items.into_iter().map(rebuilt).collect::<Vec<_>>().join(","))
            }
            Node::Object(members) => {
                let mut object = Object::new();
                for (key, value) in members {
                    object.member(key, &rebuilt(value));
                }
                object.finish()
            }
            Node::Scalar if json.starts_with('"') => {
                let mut text = String::new();
                push_string(&mut text, &unquote(json));
                text
            }
            Node::Scalar => json.to_owned(),
        }
    }

    #[test]
    fn agrees_with_serde_json() {
        let awkward: String = (0..=0x7f_u8).map(char::from).chain("é😀\\\"]\\".chars()).collect();
        let value =
            json!({&awkward: awkward, "": [[], {}, [1.5e300, null, "],"], {"a": {"b": ""}}]});
        for json in [value.to_string(), serde_json::to_string_pretty(&value).unwrap()] {
            assert_eq!(serde_json::from_str::<Value>(&rebuilt(&json)).unwrap(), value);
        }
        assert_eq!(unquote(r#""\ud83d\ude00\/\u00e9""#), "😀/é");
    }
}
