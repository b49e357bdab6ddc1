//! The part of a skill that an agent reads to decide whether it needs the rest.

use crate::describe::catalog::{self, Entry};
use crate::describe::skill::call_syntax::Spelling;
use crate::describe::skill::{inert, one_line, summary};
use std::fmt::Write as _;

const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;

/// Bends `title` to lowercase letters and digits, with single hyphens between them.
pub(crate) fn name(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_NAME);
    match name.trim_end_matches('-') {
        "" => format!("tool-{}", &catalog::fingerprint(title.as_bytes())[..8]),
        name => name.to_owned(),
    }
}

pub(crate) fn write(name: &str, spelling: &Spelling, entries: &[Entry<'_>]) -> String {
    let mut text = String::from("---\n");
    // Unquoted, YAML would read such a name as a number, a boolean or null.
    let is_text = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !matches!(name, "true" | "false" | "yes" | "no" | "on" | "off" | "null" | "y" | "n");
    let _ = writeln!(text, "name: {}", if is_text { name.to_owned() } else { quoted(name) });
    let _ = writeln!(text, "description: {}", quoted(&description(spelling, entries)));
    text.push_str("metadata:\n  generator: agentcli\n");
    if let Some(version) = spelling.top(entries).command().get_version() {
        let _ = writeln!(text, "  version: {}", quoted(&one_line(version)));
    }
    text + "---\n\n"
}

/// What the program does and when to use it, with as much about its commands as fits.
fn description(spelling: &Spelling, entries: &[Entry<'_>]) -> String {
    let start = spelling.line([]);
    let title = one_line(if start.is_empty() { &spelling.title } else { &start });
    let about = cut(&summary(spelling.top(entries).command()), MAX_DESCRIPTION / 2);
    let opening = format!("{about} Use when a task calls for that, or before running `{title}`.");
    let opening = if about.is_empty() { format!("Use before running `{title}`.") } else { opening };

    let is_listed = |entry: &&Entry<'_>| entry.runs() && !spelling.route(entry).is_empty();
    let with_commands = |describe: &dyn Fn(&Entry<'_>) -> String, separator: &str| {
        let commands: Vec<_> = entries.iter().filter(is_listed).map(describe).collect();
        if commands.is_empty() {
            return inert(&opening);
        }
        inert(&format!("{opening} Commands: {}.", commands.join(separator)))
    };
    let name = |entry: &Entry<'_>| one_line(&spelling.route(entry).join(" "));
    let explained = |entry: &Entry<'_>| match summary(entry.command()).trim_end_matches('.') {
        "" => name(entry),
        about => format!("{} ({about})", name(entry)),
    };
    let full = with_commands(&explained, "; ");
    let fits = full.chars().count() <= MAX_DESCRIPTION;
    let text = if fits { full } else { cut(&with_commands(&name, ", "), MAX_DESCRIPTION) };
    // An upload is refused if its description has an angle bracket.
    text.replace('<', "‹").replace('>', "›")
}

/// At most `most` characters, ending between words if there are any.
fn cut(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let start: String = text.chars().take(most - " ...".len()).collect();
    format!("{} ...", start.rsplit_once(' ').map_or(&*start, |(words, _)| words))
}

/// A YAML string on one line. The reference validator ends the front matter at any `---`.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', r#"\""#).replace("---", r"-\x2D\x2D");
    format!("\"{escaped}\"")
}
