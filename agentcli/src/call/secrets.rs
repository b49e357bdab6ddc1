//! The values of `#[agent(secret)]` arguments, and keeping them out of what is said.

use crate::json::{self, Json, Node, Object};
use crate::sync::lock;
use crate::text::push_word;
use serde_json::value::RawValue;
use std::ffi::OsStr;
use std::sync::{Arc, Mutex};

/// A shorter value could be part of any sentence.
const SHORTEST: usize = 8;
const MASK: &str = "[redacted]";

/// Each spelling of each secret, the longest first. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<Mutex<Vec<String>>>);

impl Secrets {
    pub(crate) fn add(&self, value: &OsStr) {
        let text = value.to_string_lossy();
        if text.chars().count() < SHORTEST {
            return;
        }
        let mut for_shell = String::new();
        push_word(&mut for_shell, value);
        let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        let escaped = [unquoted(format!("{text:?}")), unquoted(json::to_line(&text))];
        let mut spellings = lock(&self.0);
        for spelling in escaped.into_iter().chain([for_shell, text.into_owned()]) {
            let place = spellings.partition_point(|other| other.len() >= spelling.len());
            spellings.insert(place, spelling);
        }
    }

    pub(crate) fn scrub(&self, text: &mut String) {
        for spelling in lock(&self.0).iter() {
            *text = text.replace(spelling, MASK);
        }
    }

    pub(crate) fn scrub_json(&self, json: &mut Json) {
        if !lock(&self.0).is_empty() {
            *json = self.scrubbed(json);
        }
    }

    fn scrubbed(&self, value: &RawValue) -> Json {
        match Node::open(value) {
            Node::List(items) => {
                json::of(&items.into_iter().map(|item| self.scrubbed(item)).collect::<Vec<_>>())
            }
            Node::Object(members) => {
                let member = |(mut key, value)| {
                    self.scrub(&mut key);
                    (key, self.scrubbed(value))
                };
                json::of(&Object(members.into_iter().map(member).collect()))
            }
            Node::Scalar => {
                let mut text = json::text_of(value);
                self.scrub(&mut text);
                if text.contains(MASK) { json::of(&text) } else { value.to_owned() }
            }
        }
    }
}
