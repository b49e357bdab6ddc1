//! Names that every host accepts. Several hosts refuse the whole list of tools for one bad name.

use crate::describe::catalog::CatalogEntry;
use crate::text::fingerprint;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

const LONGEST_NAME: usize = 64;

/// A tool's name for each of `entries`, in order: the command's dotted name, with `_` for the dots.
///
/// A name that is too long, has a refused character, or is another command's too gets a hash of the
/// route. Of two commands that share a name, one that had no dots to replace keeps it.
pub(super) fn tool_names(entries: &[&CatalogEntry<'_>]) -> Vec<String> {
    let plain_names: Vec<_> = entries.iter().map(|entry| entry.name.replace('.', "_")).collect();
    let mut uses = HashMap::<String, usize>::new();
    for plain in &plain_names {
        *uses.entry(plain.clone()).or_default() += 1;
    }

    let mut names = Vec::new();
    for (entry, plain) in entries.iter().zip(plain_names) {
        let may_keep_plain = plain == entry.name || uses[&plain] == 1;
        if may_keep_plain && is_accepted(&plain) {
            names.push(plain);
            continue;
        }
        let name =
            unused_hashed_name(&plain, entry.route.join("\0"), &|name| uses.contains_key(name));
        uses.insert(name.clone(), 1);
        names.push(name);
    }
    names
}

/// The name of the tool that is `tool` with a `switch`. It is not in `taken`, and is added there.
pub(super) fn switched_tool_name(tool: &str, switch: &str, taken: &mut HashSet<String>) -> String {
    let mut name = format!("{tool}_{}", switch.trim_start_matches('-').replace('-', "_"));
    if !is_accepted(&name) || taken.contains(&name) {
        name = unused_hashed_name(&name, format!("{tool} {switch}"), &|name| taken.contains(name));
    }
    taken.insert(name.clone());
    name
}

/// The name under which a host is to know the program.
pub(crate) fn server_name(program: &str) -> String {
    let name = replace_refused_characters(program);
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("tool{name}") }
}

/// The name under which a parameter is listed. `name` has no refused character, but may be too long.
pub(crate) fn param_name(name: &str) -> Cow<'_, str> {
    if name.len() <= LONGEST_NAME { name.into() } else { hashed_name(name, name).into() }
}

/// The names that one tool has given out so far.
#[derive(Default)]
pub(super) struct TakenParamNames(Vec<&'static str>);

impl TakenParamNames {
    pub(super) fn contains(&self, name: &str) -> bool {
        self.0.contains(&name)
    }

    pub(super) fn reserve(&mut self, name: &'static str) {
        self.0.push(name);
    }

    /// Takes the name `wanted`, with `prefix` put in front as often as it takes to find a free one.
    pub(super) fn claim(&mut self, mut wanted: String, prefix: &str) -> &'static str {
        while self.contains(&param_name(&wanted)) {
            wanted = format!("{prefix}_{wanted}");
        }
        // clap wants `'static` names. The leak is bounded, as tools are built only at the start.
        let name = param_name(&wanted).into_owned().leak();
        self.reserve(name);
        name
    }
}

fn is_accepted(name: &str) -> bool {
    name.len() <= LONGEST_NAME && name.chars().all(is_accepted_character)
}

fn is_accepted_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn replace_refused_characters(name: &str) -> String {
    name.replace(|c| !is_accepted_character(c), "_")
}

/// The first hashed form of `name` that is not taken. Each further try hashes a longer `identity`.
fn unused_hashed_name(name: &str, mut identity: String, is_taken: &dyn Fn(&str) -> bool) -> String {
    loop {
        let hashed = hashed_name(name, &identity);
        if !is_taken(&hashed) {
            return hashed;
        }
        identity.push('\0');
    }
}

/// `name` with a hash of `identity` at its end. A long name keeps its two ends, which tell the most.
fn hashed_name(name: &str, identity: &str) -> String {
    const HASH_LENGTH: usize = 8;
    // Two underscores join the parts, and the whole stays one short of the longest name, which
    // Gemini CLI would cut.
    const END_LENGTH: usize = (LONGEST_NAME - HASH_LENGTH - 3) / 2;

    let mut name = replace_refused_characters(name);
    if name.len() > 2 * END_LENGTH + 1 {
        name.replace_range(END_LENGTH..name.len() - END_LENGTH, "_");
    }
    // The last digits of this hash depend on more of its input than the first do.
    let hash = fingerprint(identity.as_bytes());
    format!("{name}_{}", &hash[hash.len() - HASH_LENGTH..])
}
