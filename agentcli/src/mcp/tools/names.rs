//! Names that every host accepts. Several refuse the whole list of tools for one that they do not.

use crate::describe::catalog::{Entry, fingerprint};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

const LONGEST: usize = 64;

/// A name for each of `entries`, in order: its path, with `_` for the dots.
///
/// Where that is too long, loses a character or is another's too, a hash of the path is added. A
/// name that needed no change is never the one to give way.
pub(crate) fn of_tools(entries: &[&Entry<'_>]) -> Vec<String> {
    let plain: Vec<_> = entries.iter().map(|entry| entry.name.replace('.', "_")).collect();
    let (mut names, mut uses) = (Vec::new(), HashMap::<String, usize>::new());
    for name in &plain {
        *uses.entry(name.clone()).or_default() += 1;
    }
    for (entry, name) in entries.iter().zip(&plain) {
        let is_own = *name == entry.name || uses[name] == 1;
        if is_own && name.len() <= LONGEST && name.chars().all(is_allowed) {
            names.push(name.clone());
            continue;
        }
        let mut identity = entry.route.join("\0");
        while uses.contains_key(&hashed(name, &identity)) {
            identity.push('\0');
        }
        uses.insert(hashed(name, &identity), 1);
        names.push(hashed(name, &identity));
    }
    names
}

/// The name of `tool` with a `switch`. It gives way to those that are `taken`.
pub(crate) fn with_switch(tool: &str, switch: &str, taken: &mut HashSet<String>) -> String {
    let plain = format!("{tool}_{}", switch.trim_start_matches('-').replace('-', "_"));
    let (mut name, mut identity) = (plain.clone(), format!("{tool} {switch}"));
    while name.len() > LONGEST || !name.chars().all(is_allowed) || !taken.insert(name.clone()) {
        name = hashed(&plain, &identity);
        identity.push('\0');
    }
    name
}

/// The name under which a host is to know the program.
pub(crate) fn of_server(program: &str) -> String {
    let name = program.replace(|c| !is_allowed(c), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("tool{name}") }
}

/// An argument's name has only allowed characters, but may be too long.
pub(crate) fn of_argument(name: &str) -> Cow<'_, str> {
    if name.len() <= LONGEST { name.into() } else { hashed(name, name).into() }
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The two ends of `name`, which tell most, and a hash. It is one short of the longest, which
/// Gemini CLI would cut.
fn hashed(name: &str, identity: &str) -> String {
    const HASH: usize = 8;
    const END: usize = (LONGEST - HASH - 3) / 2;
    let mut name = name.replace(|c| !is_allowed(c), "_");
    if name.len() > 2 * END + 1 {
        name.replace_range(END..name.len() - END, "_");
    }
    // The last digits of this hash depend on more of its input than the first do.
    let hash = fingerprint(identity.as_bytes());
    format!("{name}_{}", &hash[hash.len() - HASH..])
}
