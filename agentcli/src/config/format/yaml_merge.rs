//! YAML's `<<`, applied by writing the document again without it.
//!
//! The parser can merge only in a `Value`, which has no lines, and has made a number of `1.10`
//! before it is known that a string is wanted.

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::HashSet;
use std::fmt;
use yaml_serde::{Mapping, Value};

/// A node, with its merges applied.
#[derive(Default)]
pub(super) struct Merged {
    /// In flow style. A comment before a node gives its offset in the file, where that is known.
    pub(super) yaml: String,
    offset: Option<usize>,
    /// What a `<<` takes from it: each key, with the YAML of its entry.
    entries: Vec<(Value, String)>,
}

impl Merged {
    /// `None` if `text`, which parses to `value`, has no merge.
    pub(super) fn of(text: &str, value: &Value) -> yaml_serde::Result<Option<Self>> {
        let mut merged = value.clone();
        if merged.apply_merge().is_ok() && merged == *value {
            return Ok(None);
        }
        Reader { text, value }.deserialize(yaml_serde::Deserializer::from_str(text)).map(Some)
    }

    /// The line of `text` that the node at `index` came from.
    pub(super) fn line_in(&self, text: &str, index: usize) -> Option<usize> {
        let offset = self.yaml.get(..index)?.rsplit_once('#')?.1.lines().next()?.parse().ok()?;
        text.as_bytes().get(..offset).map(crate::config::line_after)
    }
}

/// Reads a node again, now that its `value` is known, and so can ask for a scalar as it is written.
#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    value: &'a Value,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Merged;

    fn deserialize<D: Deserializer<'de>>(self, node: D) -> Result<Merged, D::Error> {
        let (tag, value) = match self.value {
            Value::Tagged(tagged) => (tagged.tag.to_string(), &tagged.value),
            value => (String::new(), value),
        };
        let merged = match value {
            Value::Mapping(_) => node.deserialize_map(self),
            Value::Sequence(_) => node.deserialize_seq(self),
            _ => node.deserialize_str(self),
        }?;
        let place = merged.offset.map(|offset| format!(" #{offset}\n")).unwrap_or_default();
        Ok(Merged { yaml: format!("{place} {tag} {}", merged.yaml), ..merged })
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Merged;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    fn visit_borrowed_str<E: de::Error>(self, written: &'de str) -> Result<Merged, E> {
        let offset = written.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        Ok(Merged { offset, ..self.visit_str(written)? })
    }

    fn visit_str<E: de::Error>(self, written: &str) -> Result<Merged, E> {
        let yaml = match written {
            _ if self.value.is_string() => quoted(written),
            _ if self.value.is_f64() && written.parse::<i128>().is_ok() => {
                format!("!!float {written}")
            }
            // In a flow list, an empty item needs something to stand on.
            "" => "&empty ".to_owned(),
            _ => written.to_owned(),
        };
        Ok(Merged { yaml, ..Merged::default() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Merged, A::Error> {
        let (mut list, mut parts) = (Merged::default(), Vec::new());
        for value in self.value.as_sequence().into_iter().flatten() {
            let item = items.next_element_seed(Self { value, ..self })?.unwrap_or_default();
            list.offset = list.offset.or(item.offset);
            list.entries.extend(item.entries);
            parts.push(item.yaml);
        }
        Ok(Merged { yaml: format!("[{}]", parts.join(",")), ..list })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Merged, A::Error> {
        let (mut offset, mut entries, mut inherited) = (None, Vec::new(), Vec::new());
        for (key, value) in self.value.as_mapping().into_iter().flatten() {
            let name = map.next_key_seed(Self { value: key, ..self })?.unwrap_or_default();
            offset = offset.or(name.offset);
            let are_mappings = |all: &Vec<Value>| all.iter().all(Value::is_mapping);
            if key != "<<" {
                let value = map.next_value_seed(Self { value, ..self })?;
                entries.push((key.clone(), format!("? {} : {}", name.yaml, value.yaml)));
            } else if value.is_mapping() || value.as_sequence().is_some_and(are_mappings) {
                inherited = map.next_value_seed(Self { value, ..self })?.entries;
            } else {
                // The parser refuses it, with its line.
                map.next_value::<Mapping>()?;
            }
        }
        let mut seen = HashSet::new();
        entries.append(&mut inherited);
        entries.retain(|(key, _)| seen.insert(key.clone()));
        let parts: Vec<_> = entries.iter().map(|(_, entry)| entry.as_str()).collect();
        Ok(Merged { yaml: format!("{{{}}}", parts.join(",")), offset, entries })
    }
}

/// A string in which nothing could be taken for a line break or a comment.
fn quoted(text: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_alphanumeric() { c.into() } else { format!("\\U{:08x}", u32::from(c)) }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
