//! Making the author's help texts fit to stand in a skill.

use crate::text::printable;
use clap::Command;

/// `text` on one line, with nothing that could control a terminal.
pub(super) fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    printable(&words.join(" "))
}

/// `text` on one line, and with the full stop that clap drops from a doc comment.
pub(super) fn sentence(text: &str) -> String {
    let text = one_line(text);
    if text.is_empty() || text.ends_with(['.', '!', '?']) { text } else { text + "." }
}

/// The first paragraph of the author's short description of `command`. It may be empty.
pub(super) fn summary(command: &Command) -> String {
    let Some(about) = command.get_about().or(command.get_long_about()) else {
        return String::new();
    };
    let about = about.to_string();
    match about.trim().split_once("\n\n") {
        Some((first_paragraph, _)) => sentence(first_paragraph),
        None => sentence(&about),
    }
}

/// The author's fullest description of `command`, on one line. It may be empty.
pub(super) fn full_description(command: &Command) -> String {
    match command.get_long_about().or(command.get_about()) {
        Some(about) => sentence(&about.to_string()),
        None => String::new(),
    }
}

/// Breaks up the two sequences that make Claude Code run the text after them in a shell.
pub(super) fn escape_shell_triggers(text: &str) -> String {
    text.replace("!`", "! `").replace("```!", "``` !")
}
