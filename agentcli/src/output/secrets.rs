//! The values of `#[agent(secret)]` arguments, and keeping them out of all output.

use crate::sys::sync::lock;
use crate::text::json::{self, Json, Node, OrderedObject};
use crate::text::push_shell_word;
use serde_json::value::RawValue;
use std::ffi::{OsStr, OsString};
use std::sync::{Arc, Mutex};
use std::{env, mem};

/// A shorter value could be part of any sentence.
const SHORTEST: usize = 8;
const MASK: &str = "[redacted]";

/// The secrets of one call. A secret added through one clone is known to all.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<Mutex<KnownSecrets>>);

#[derive(Default)]
struct KnownSecrets {
    /// Each spelling of each secret, the longest first.
    spellings: Vec<String>,
    /// Variables that hold a secret. They may get their values later, as from a `.env` file that `setup` loads.
    variables: Vec<OsString>,
}

impl KnownSecrets {
    fn add(&mut self, value: &OsStr) {
        let text = value.to_string_lossy();
        if text.chars().count() < SHORTEST {
            return;
        }
        let mut for_shell = String::new();
        push_shell_word(&mut for_shell, value);
        let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        self.add_spelling(unquoted(format!("{text:?}")));
        self.add_spelling(unquoted(json::to_line(&text)));
        self.add_spelling(for_shell);
        self.add_spelling(text.into_owned());
    }

    fn add_spelling(&mut self, spelling: String) {
        if !self.spellings.contains(&spelling) {
            let place = self.spellings.partition_point(|other| other.len() >= spelling.len());
            self.spellings.insert(place, spelling);
        }
    }

    fn read_variables(&mut self) {
        let values: Vec<_> = self.variables.iter().filter_map(env::var_os).collect();
        for value in values {
            self.add(&value);
        }
    }
}

impl Secrets {
    pub(crate) fn add(&self, value: &OsStr) {
        lock(&self.0).add(value);
    }

    /// Whatever the variable holds is secret, now and later.
    pub(crate) fn add_variable(&self, name: &OsStr) {
        let mut known = lock(&self.0);
        if !known.variables.iter().any(|variable| variable == name) {
            known.variables.push(name.to_owned());
        }
        known.read_variables();
    }

    /// Takes the [`spellings`](Self::spellings) of another process.
    pub(crate) fn add_spellings(&self, spellings: Vec<String>) {
        let mut known = lock(&self.0);
        for spelling in spellings {
            known.add_spelling(spelling);
        }
    }

    /// Each way in which a secret may be written, the longest first.
    pub(crate) fn spellings(&self) -> Vec<String> {
        let mut known = lock(&self.0);
        known.read_variables();
        known.spellings.clone()
    }

    pub(crate) fn redact(&self, text: &mut String) {
        mask(text, &self.spellings());
    }

    /// Bytes that are not UTF-8 are kept as they are.
    pub(crate) fn redact_bytes(&self, bytes: &mut Vec<u8>) {
        let spellings = self.spellings();
        for chunk in mem::take(bytes).utf8_chunks() {
            let mut text = chunk.valid().to_owned();
            mask(&mut text, &spellings);
            bytes.extend_from_slice(text.as_bytes());
            bytes.extend_from_slice(chunk.invalid());
        }
    }

    pub(crate) fn redact_json(&self, json: &mut Json) {
        let spellings = self.spellings();
        if !spellings.is_empty() {
            *json = masked_json(json, &spellings);
        }
    }
}

fn mask(text: &mut String, spellings: &[String]) {
    for spelling in spellings {
        *text = text.replace(spelling, MASK);
    }
}

fn masked_json(value: &RawValue, spellings: &[String]) -> Json {
    match Node::parse(value) {
        Node::List(items) => {
            let items = items.into_iter().map(|item| masked_json(item, spellings));
            json::serialize(&items.collect::<Vec<_>>())
        }
        Node::Object(members) => {
            let member = |(mut key, value)| {
                mask(&mut key, spellings);
                (key, masked_json(value, spellings))
            };
            json::serialize(&OrderedObject(members.into_iter().map(member).collect()))
        }
        Node::Scalar => {
            let mut text = json::to_plain_text(value);
            mask(&mut text, spellings);
            if text.contains(MASK) { json::serialize(&text) } else { value.to_owned() }
        }
    }
}
