//! Each command with its danger, in as much detail as there is room for.

use crate::args::{AgentFlag, tree};
use crate::call::Danger;
use crate::command::Role;
use crate::describe::catalog::values::{Arity, Scalar, Takes, variable};
use crate::describe::catalog::{Entry, with_beneath};
use crate::describe::skill::call_syntax::Spelling;
use crate::describe::skill::{one_line, sentence, summary};
use clap::Arg;
use serde_json::Value;
use std::fmt::Write as _;

/// About the 5,000 tokens that the format recommends for a whole skill.
const MAX_DETAIL_BYTES: usize = 16_000;

pub(crate) fn write(spelling: &Spelling, entries: &[Entry<'_>], room: usize) -> String {
    let list = List { spelling, entries };
    let fits = |text: &String| text.lines().count() <= room;
    let detailed = Some(list.detailed()).filter(|text| text.len() <= MAX_DETAIL_BYTES);
    let text = detailed.filter(fits).or_else(|| Some(list.brief()).filter(fits));
    text.unwrap_or_else(|| list.names())
}

struct List<'a> {
    spelling: &'a Spelling,
    entries: &'a [Entry<'a>],
}

impl List<'_> {
    fn commands(&self) -> impl Iterator<Item = &Entry<'_>> {
        self.entries.iter().filter(|entry| entry.runs())
    }

    /// A section for each command, and for each group that has arguments of its own.
    fn detailed(&self) -> String {
        let mut text = String::from("## Commands\n");
        for (entry, beneath) in with_beneath(self.entries) {
            let arguments: String =
                own_arguments(entry).map(|arg| Self::argument(entry, beneath, arg)).collect();
            let command = entry.command();
            let (heading, about) = if entry.runs() {
                let about = command.get_long_about().or(command.get_about());
                let about = sentence(&about.map(ToString::to_string).unwrap_or_default());
                let facts = [
                    format!("**{}.**", self.marks(entry)),
                    about,
                    entry.result_keys().unwrap_or_default(),
                    entry.marks.notes().join(" "),
                ];
                (format!("`{}`", self.usage(entry)), facts.join(" "))
            } else if arguments.is_empty() {
                continue;
            } else {
                let group =
                    self.spelling.line(self.spelling.route(entry).iter().map(String::as_str));
                (format!("Arguments of every command of `{}`", one_line(&group)), String::new())
            };
            for part in [&format!("### {heading}"), &one_line(&about), arguments.trim_end()] {
                if !part.is_empty() {
                    let _ = write!(text, "\n{part}\n");
                }
            }
        }
        text
    }

    /// A line for each command.
    fn brief(&self) -> String {
        let mut text = self.heading("Their options are not shown here.");
        for entry in self.commands() {
            let (usage, marks) = (self.usage(entry), self.marks(entry));
            let notes = one_line(&entry.marks.notes().join(" "));
            let line = format!("- `{usage}` ({marks}) {} {notes}", summary(entry.command()));
            let _ = writeln!(text, "{}", line.trim_end());
        }
        text
    }

    /// A line for each danger, and for each mark that changes how a command is called.
    fn names(&self) -> String {
        let mut text = self.heading("Only their names are shown here.");
        let mut push = |label: &str, test: &dyn Fn(&Entry<'_>) -> bool| {
            let name = |entry| format!("`{}`", one_line(&self.spelling.route(entry).join(" ")));
            let names: Vec<_> = self.commands().filter(|entry| test(entry)).map(name).collect();
            if !names.is_empty() {
                let _ = writeln!(text, "- {label}: {}", names.join(", "));
            }
        };
        for danger in [Danger::Safe, Danger::Mutating, Danger::Destructive] {
            push(danger.name(), &|entry| entry.facts.danger() == danger);
        }
        push("destructive with a switch", &|entry| entry.facts.has_destructive_switch);
        push("for a person", &|entry| entry.facts.requires_person);
        push("with the flags from above first", &|entry| {
            self.spelling.flags_first(entry).is_some()
        });
        text
    }

    fn heading(&self, left_out: &str) -> String {
        let flag = self.spelling.flag(AgentFlag::Schema).unwrap_or_else(|| "--help".to_owned());
        format!("## Commands\n\n{left_out} Ask a command for its `{flag}` before you use it.\n\n")
    }

    /// The command line, with every positional and the options that are required.
    fn usage(&self, entry: &Entry<'_>) -> String {
        let mut words = Vec::new();
        for (depth, level) in entry.levels.iter().enumerate() {
            if !self.spelling.starts_with_level(depth) {
                words.push(level.get_name().to_owned());
            }
            let is_last = depth == entry.route.len();
            let is_excused = level.is_subcommand_negates_reqs_set()
                || level.is_args_conflicts_with_subcommands_set();
            let is_shown = |arg: &&Arg| {
                let is_needed = arg.is_required_set()
                    && entry.role(depth, arg) != Some(Role::Base)
                    && (entry.secret_file(depth, arg).is_none() || arg.get_env().is_none());
                entry.offers(depth, arg)
                    && if is_last {
                        is_needed || arg.is_positional()
                    } else {
                        is_needed && !is_excused
                    }
            };
            let mut args: Vec<_> = level.get_arguments().filter(is_shown).collect();
            args.sort_by_key(|arg| arg.get_index());
            for arg in args {
                words.extend(arg.is_last_set().then(|| "--".to_owned()));
                words.push(written(entry, depth, arg));
            }
        }
        one_line(&self.spelling.line(words.iter().map(String::as_str)))
    }

    /// The danger, and where the command departs from the guide.
    fn marks(&self, entry: &Entry<'_>) -> String {
        let mut marks = vec![entry.facts.danger().name().to_owned()];
        marks.extend(entry.facts.requires_person.then(|| "for a person".into()));
        if entry.facts.is_raw() && !self.spelling.is_adopted {
            marks.push("prints for itself".into());
        }
        marks.extend(entry.facts.is_list().then(|| "returns a list".into()));
        marks.extend(entry.facts.requires_cwd.then(|| "needs `--cwd`".into()));
        let is_previewed = entry.facts.has_preview() && entry.facts.danger() == Danger::Mutating;
        marks.extend(is_previewed.then(|| "`--dry-run` previews it".into()));
        for flag in [AgentFlag::Cwd, AgentFlag::Json, AgentFlag::Schema] {
            marks.extend(
                self.spelling.lacked_by(entry, flag).map(|flag| format!("leave out `{flag}`")),
            );
        }
        if let Some(flags) = self.spelling.flags_first(entry) {
            marks.push(format!("put {flags} first, before the command"));
        }
        if entry.needs_options_first() {
            marks.push("put every option before the values".into());
        }
        marks.join("; ")
    }

    fn argument(entry: &Entry<'_>, beneath: &[Entry<'_>], arg: &Arg) -> String {
        let takes = Takes::of(arg, entry.role(entry.route.len(), arg).is_some());
        let help = arg.get_long_help().or(arg.get_help()).map(ToString::to_string);
        let mut facts = vec![sentence(&help.unwrap_or_default())];
        let takes_value = !matches!(takes.arity, Arity::Switch(_) | Arity::Count);
        if let Scalar::Choice(choices) = &takes.scalar {
            facts.push(format!("One of `{}`.", choices.join("`, `")));
        }
        if let Some(default) = takes.default(arg).filter(|_| takes_value) {
            facts.push(format!("The default is `{}`.", as_typed(&default)));
        }
        if takes.arity == Arity::List && !arg.is_positional() && tree::most_values(arg) == 1 {
            facts.push(match arg.get_value_delimiter() {
                Some(mark) => format!("Separate several with `{mark}`."),
                None => "It may be repeated.".into(),
            });
        }
        if takes.arity == Arity::Count {
            facts.push("It may be repeated.".into());
        }
        if entry.secret_file(entry.route.len(), arg).is_some() {
            facts.push("It is a secret, so name a file that holds it.".into());
        }
        facts.extend(
            variable(arg).map(|name| format!("Without it, the variable `{name}` is used.")),
        );
        if !arg.is_global_set()
            && !entry.command().is_args_conflicts_with_subcommands_set()
            && beneath.iter().any(Entry::runs)
        {
            facts.push("It goes before the subcommand.".into());
        }
        // The usage has said all that there is to say.
        if entry.runs() && arg.is_positional() && facts.concat().is_empty() {
            return String::new();
        }
        let line = one_line(&format!(
            "- `{}`: {}",
            written(entry, entry.route.len(), arg),
            facts.join(" ")
        ));
        format!("{}\n", line.trim_end_matches(':'))
    }
}

/// The author's arguments, with a global one only where it is declared.
fn own_arguments<'a>(entry: &'a Entry<'a>) -> impl Iterator<Item = &'a Arg> {
    let parent = entry.route.len().checked_sub(1).map(|depth| entry.levels[depth]);
    let is_inherited = move |arg: &Arg| {
        arg.is_global_set()
            && parent.is_some_and(|parent| tree::arg(parent, arg.get_id().as_str()).is_some())
    };
    let is_custom =
        |arg: &Arg| tree::framework_flag(arg).is_none() && entry.secret_read_by(arg).is_none();
    let arguments = entry.command().get_arguments();
    arguments.filter(move |arg| {
        entry.offers(entry.route.len(), arg) && is_custom(arg) && !is_inherited(arg)
    })
}

/// `arg` as an agent should write it, which keeps a secret out of its transcript.
fn written(entry: &Entry<'_>, depth: usize, arg: &Arg) -> String {
    entry.secret_file(depth, arg).map_or_else(|| arg.to_string(), |flag| format!("--{flag} <PATH>"))
}

fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
