//! `skill`: a `SKILL.md` in the Agent Skills format, made from the command tree.

mod call_syntax;
mod document;
mod install;
mod permissions;

use super::catalog;
use crate::args::builtin::{self, Builtin};
use crate::args::{CommandLine, Program};
use crate::call::{Danger, Mode};
use crate::command::rooted::Rules;
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step};
use crate::error::{Error, report};
use crate::output::Warning;
use crate::paths;
use crate::text::push_word;
use call_syntax::Spelling;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use document::{commands, errors, front_matter, guide};
use install::Copies;
use permissions::Permissions;
use serde::Serialize;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::PathBuf;

/// The format asks for fewer lines than this, since an agent reads them all.
const MAX_LINES: usize = 500;
const TO: &str = "--to";

/// For an adopted tool, where any bare word may be an argument.
pub(crate) static AS_FLAG: Builtin = Builtin { name: "--skill", ..BUILTIN };

pub(crate) static BUILTIN: Builtin = Builtin {
    name: "skill",
    about: "Print a SKILL.md, which tells an agent how to use this program",
    danger: Danger::Safe,
    is_raw: true,
    mode: Mode::Direct,
    options: &[],
    subcommands: &[
        Builtin {
            name: "install",
            about: "Write the skill to the project's .agents/skills and .claude/skills",
            danger: Danger::Mutating,
            is_raw: false,
            mode: Mode::Direct,
            options: &[to_option, force_option],
            subcommands: &[],
            parse: |line, matches| {
                let force = !builtin::values(line, matches, force_option()).is_empty();
                Ok(Skill::command(line, Action::Install { force }, places(line, matches)))
            },
        },
        Builtin {
            name: "check",
            about: "Fail if an installed copy of the skill is stale, or there is none",
            danger: Danger::Safe,
            is_raw: false,
            mode: Mode::Direct,
            options: &[to_option],
            subcommands: &[],
            parse: |line, matches| Ok(Skill::command(line, Action::Check, places(line, matches))),
        },
        Builtin {
            name: "permissions",
            about: "Print a host's rules that allow the safe commands, and ask about the destructive",
            danger: Danger::Safe,
            is_raw: true,
            mode: Mode::Direct,
            options: &[host_argument],
            subcommands: &[],
            parse: |line, matches| {
                let host = builtin::values(line, matches, host_argument()).pop();
                Ok(Skill::command(line, Action::Permissions { host }, Vec::new()))
            },
        },
    ],
    parse: |line, _| Ok(Skill::command(line, Action::Print, Vec::new())),
};

fn to_option() -> Arg {
    let help = "Use DIR/NAME/SKILL.md instead of the two usual places";
    let option = Arg::new(TO).long("to").value_name("DIR").help(help).action(ArgAction::Append);
    option.value_parser(ValueParser::os_string()).value_hint(ValueHint::DirPath)
}

fn force_option() -> Arg {
    Arg::new("--force").long("force").action(ArgAction::SetTrue).help("Replace a copy that differs")
}

fn host_argument() -> Arg {
    let help = "claude, codex, gemini or opencode; all of them if it is left out";
    Arg::new("<HOST>").value_name("HOST").value_parser(ValueParser::os_string()).help(help)
}

fn places(line: &CommandLine<'_>, matches: &ArgMatches) -> Vec<PathBuf> {
    builtin::values(line, matches, to_option()).into_iter().map(PathBuf::from).collect()
}

pub(crate) fn add_notes(notes: &mut String, text: &str) {
    for line in text.trim_start_matches('\u{feff}').trim().lines().chain([""]) {
        notes.extend([line, "\n"]);
    }
}

enum Action {
    Print,
    Install { force: bool },
    Check,
    Permissions { host: Option<OsString> },
}

struct Skill {
    program: Program,
    /// The program's file, as the caller named it.
    called: Option<OsString>,
    action: Action,
    /// Each `--to`.
    places: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Page {
    name: String,
    text: String,
    /// What a caller types to reach `skill`.
    #[serde(skip)]
    command: String,
}

impl Skill {
    fn command(line: &CommandLine<'_>, action: Action, places: Vec<PathBuf>) -> Box<dyn Cli> {
        let called = line.argv.first().filter(|_| !line.command.is_no_binary_name_set()).cloned();
        Box::new(Self { program: line.program.subject().clone(), called, action, places })
    }

    fn page(&self) -> Result<Page, Error> {
        let program = &self.program;
        let root = catalog::described_tree(program)?;
        let mut entries = catalog::entries(program, &root);
        entries.retain(|entry| !entry.facts.is_builtin());
        let spelling = Spelling::of(program, self.called.as_deref(), &entries);

        let name = front_matter::name(&spelling.title);
        let mut text = front_matter::write(&name, &spelling, &entries);
        text += &inert(&guide::write(&spelling, &entries));
        text += &inert(&errors::write(&spelling, &entries));
        if !program.skill_notes.trim().is_empty() {
            text.extend(["## Notes\n\n", &program.skill_notes]);
        }
        let lines_left = (MAX_LINES - 1).saturating_sub(text.lines().count());
        text += &inert(&commands::write(&spelling, &entries, lines_left));

        let builtin = if spelling.is_adopted { AS_FLAG.name } else { BUILTIN.name };
        Ok(Page { name, text, command: spelling.line([builtin]) })
    }

    fn permissions(&self, host: Option<&OsStr>) -> Result<Permissions, Error> {
        let host = host.map(permissions::host_named).transpose()?;
        let root = catalog::described_tree(&self.program)?;
        let entries = catalog::entries_with_hidden(&self.program, &root);
        let spelling = Spelling::of(&self.program, self.called.as_deref(), &entries);
        Ok(Permissions::of(&self.program, &spelling, &entries, host))
    }

    fn copies(&self, page: &Page, cx: &Context) -> Result<Copies, Error> {
        let places = if self.places.is_empty() {
            install::usual_places(&self.project(cx))
        } else {
            self.places.clone()
        };
        Copies::find(&page.name, &page.text, &places)
    }

    /// The project root, if the top-level command has markers and one is found, or else the base.
    fn project(&self, cx: &Context) -> PathBuf {
        let search = paths::project_root(cx.cwd(), self.program.facts(&[]).markers);
        if let Some(warning) = Warning::of_skipped_match(&search) {
            cx.call.warn(warning);
        }
        search.dir.unwrap_or_else(|| cx.cwd().to_owned())
    }

    /// The command that brings the copies up to date, from any directory.
    fn install_command(&self, page: &Page, cx: &Context) -> String {
        let mut command = format!("{} install --cwd", page.command);
        push_word(&mut command, cx.cwd().as_os_str());
        for place in &self.places {
            push_word(&mut command, TO.as_ref());
            push_word(&mut command, place.as_os_str());
        }
        command
    }
}

impl Cli for Skill {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        let root = |rooter: &mut Rooter<'_>| rooter.field(&mut self.places, TO, Rules::default());
        rooter.variant(|rooter| rooter.variant(root));
    }

    fn steps(&self) -> Vec<Step<'_>> {
        vec![Step { value: self, hooks: Some(self) }]
    }
}

impl Hooks for Skill {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        if let Action::Permissions { host: Some(name) } = &self.action {
            permissions::host_named(name)?;
        }
        Ok(())
    }

    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        match &self.action {
            Action::Print if cx.call.command_owns_stdout() => {
                io::stdout().write_all(self.page()?.text.as_bytes()).map_err(report)?;
                Ok(Reply::default())
            }
            Action::Print => Reply::data(&self.page()?, cx),
            Action::Install { force } => {
                let page = self.page()?;
                let advice = self.install_command(&page, cx);
                Reply::data(&self.copies(&page, cx)?.install(&page.text, *force, &advice)?, cx)
            }
            Action::Check => {
                let page = self.page()?;
                let advice = self.install_command(&page, cx);
                Reply::data(&self.copies(&page, cx)?.check(!self.places.is_empty(), &advice)?, cx)
            }
            Action::Permissions { host } if cx.call.command_owns_stdout() => {
                self.permissions(host.as_deref())?.print().map_err(report)?;
                Ok(Reply::default())
            }
            Action::Permissions { host } => Reply::data(&self.permissions(host.as_deref())?, cx),
        }
    }
}

/// The author's text on one line, with nothing that could command a terminal.
fn one_line(text: &str) -> String {
    crate::text::printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// `text` without the two marks that have Claude Code run what follows them in a shell.
fn inert(text: &str) -> String {
    text.replace("!`", "! `").replace("```!", "``` !")
}

/// `text` with a full stop, which clap drops from a doc comment.
fn sentence(text: &str) -> String {
    let text = one_line(text);
    if text.is_empty() || text.ends_with(['.', '!', '?']) { text } else { text + "." }
}

/// What the author says of `command` in brief.
fn summary(command: &clap::Command) -> String {
    let about = command.get_about().or(command.get_long_about());
    let about = about.map(ToString::to_string).unwrap_or_default();
    sentence(about.trim().split("\n\n").next().unwrap_or_default())
}
