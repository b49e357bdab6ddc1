//! YAML's merge key, `<<`, applied by writing the document again without it.
//!
//! The parser can merge only in a `Value`. But a `Value` has no line numbers for errors, and has
//! made a number of `1.10` before it is known that a string is wanted. The new document keeps each
//! scalar as it was written, and says in comments where each node came from.

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::HashSet;
use std::fmt::{self, Write as _};
use yaml_serde::{Mapping, Value};

const MERGE_KEY: &str = "<<";

/// Whether `value` has a merge key anywhere, even one that cannot be applied.
pub(super) fn has_merge_key(value: &Value) -> bool {
    let mut merged = value.clone();
    merged.apply_merge().is_err() || merged != *value
}

/// Writes `text`, which parses to `value`, again with its merges applied.
pub(super) fn apply_merges(text: &str, value: &Value) -> yaml_serde::Result<MergedNode> {
    NodeRewriter { text, value }.deserialize(yaml_serde::Deserializer::from_str(text))
}

/// A node of the document, or the whole document, with its merges applied.
pub(super) struct MergedNode {
    /// The node in flow style. A comment such as `#120` before a node gives the node's offset in
    /// the original text, where that is known.
    pub(super) yaml: String,
    /// The offset in the original text of the node's first scalar.
    offset: Option<usize>,
    /// What the node gives to a mapping that merges it.
    entries: Vec<MappingEntry>,
}

struct MappingEntry {
    key: Value,
    /// The key and its value, in flow style.
    yaml: String,
}

impl MergedNode {
    /// The offset in the original text of the node that is at `index` in [`yaml`](Self::yaml).
    pub(super) fn original_offset(&self, index: usize) -> Option<usize> {
        let before_node = self.yaml.get(..index)?;
        let (_, last_comment) = before_node.rsplit_once('#')?;
        last_comment.lines().next()?.parse().ok()
    }
}

/// Reads one node for the second time. The first reading gave its `value`, so it is known whether
/// the node is a scalar, and the parser can be asked for a scalar as it is written.
#[derive(Clone, Copy)]
struct NodeRewriter<'a> {
    /// The whole document.
    text: &'a str,
    value: &'a Value,
}

impl<'a> NodeRewriter<'a> {
    fn for_child(self, value: &'a Value) -> Self {
        Self { text: self.text, value }
    }
}

impl<'de> DeserializeSeed<'de> for NodeRewriter<'_> {
    type Value = MergedNode;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<MergedNode, D::Error> {
        let (tag, untagged) = match self.value {
            Value::Tagged(tagged) => (tagged.tag.to_string(), &tagged.value),
            value => (String::new(), value),
        };
        let mut node = match untagged {
            Value::Mapping(_) => deserializer.deserialize_map(self)?,
            Value::Sequence(_) => deserializer.deserialize_seq(self)?,
            _ => deserializer.deserialize_str(self)?,
        };

        let offset_comment = match node.offset {
            Some(offset) => format!(" #{offset}\n"),
            None => String::new(),
        };
        node.yaml = format!("{offset_comment} {tag} {}", node.yaml);
        Ok(node)
    }
}

impl<'de> Visitor<'de> for NodeRewriter<'_> {
    type Value = MergedNode;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    /// A borrowed scalar is a slice of the document, so its address gives its offset.
    fn visit_borrowed_str<E: de::Error>(self, scalar: &'de str) -> Result<MergedNode, E> {
        let mut node = self.visit_str(scalar)?;
        node.offset = scalar.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        Ok(node)
    }

    fn visit_str<E: de::Error>(self, scalar: &str) -> Result<MergedNode, E> {
        let yaml = if self.value.is_string() {
            quote(scalar)
        } else if self.value.is_f64() && scalar.parse::<i128>().is_ok() {
            // Without the tag, this float would be read back as an integer.
            format!("!!float {scalar}")
        } else if scalar.is_empty() {
            // A flow sequence cannot have an empty item, unless the item has an anchor.
            "&empty ".to_owned()
        } else {
            scalar.to_owned()
        };
        Ok(MergedNode { yaml, offset: None, entries: Vec::new() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<MergedNode, A::Error> {
        let mut offset = None;
        let mut items = Vec::new();
        // `<<: [*a, *b]` merges the entries of every item.
        let mut entries = Vec::new();
        for value in self.value.as_sequence().into_iter().flatten() {
            let item =
                sequence.next_element_seed(self.for_child(value))?.ok_or_else(ended_early)?;
            offset = offset.or(item.offset);
            items.push(item.yaml);
            entries.extend(item.entries);
        }
        Ok(MergedNode { yaml: format!("[{}]", items.join(",")), offset, entries })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<MergedNode, A::Error> {
        let mut offset = None;
        let mut entries = Vec::new();
        let mut merged_entries = Vec::new();
        for (key, value) in self.value.as_mapping().into_iter().flatten() {
            let key_node = map.next_key_seed(self.for_child(key))?.ok_or_else(ended_early)?;
            offset = offset.or(key_node.offset);

            if key != MERGE_KEY {
                let value_node = map.next_value_seed(self.for_child(value))?;
                let yaml = format!("? {} : {}", key_node.yaml, value_node.yaml);
                entries.push(MappingEntry { key: key.clone(), yaml });
            } else if can_be_merged(value) {
                merged_entries = map.next_value_seed(self.for_child(value))?.entries;
            } else {
                // Asking for a mapping makes the parser refuse the value, and give its line.
                map.next_value::<Mapping>()?;
            }
        }

        // The first entry for a key wins, and the mapping's entries come before the merged ones.
        entries.append(&mut merged_entries);
        let mut seen_keys = HashSet::new();
        entries.retain(|entry| seen_keys.insert(entry.key.clone()));

        let entry_texts: Vec<_> = entries.iter().map(|entry| entry.yaml.as_str()).collect();
        Ok(MergedNode { yaml: format!("{{{}}}", entry_texts.join(",")), offset, entries })
    }
}

/// A merge key takes a mapping, or a sequence of mappings.
fn can_be_merged(value: &Value) -> bool {
    match value.as_sequence() {
        Some(items) => items.iter().all(Value::is_mapping),
        None => value.is_mapping(),
    }
}

/// Both readings are of the same text, so this error would be a bug in the parser.
fn ended_early<E: de::Error>() -> E {
    E::custom("the parser found fewer items on its second reading")
}

/// `text` as a YAML string in which nothing could be taken for a line break or a comment.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if character.is_ascii_alphanumeric() {
            quoted.push(character);
        } else {
            let _ = write!(quoted, "\\U{:08x}", u32::from(character));
        }
    }
    quoted.push('"');
    quoted
}
