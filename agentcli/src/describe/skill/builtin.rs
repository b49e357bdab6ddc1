//! The built-in `skill` command, and its subcommands `install`, `check` and `permissions`.

use super::call_syntax::{CallSyntax, SKILL_COMMAND, SKILL_FLAG};
use super::document::SkillDocument;
use super::install::{self, IfStale, Installation, RequiredCopies};
use super::permissions::{self, HostFormat, Permissions};
use crate::args::{Builtin, BuiltinLine, Program};
use crate::call::{Danger, Mode};
use crate::command::rooted::PathRules;
use crate::command::{Context, Hooks, ParsedCommand, Reply, Rooter, RouteStep};
use crate::describe::catalog;
use crate::error::{Error, report};
use crate::output::Warning;
use crate::paths;
use crate::text::push_shell_word;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::PathBuf;

const TO_FLAG: &str = "--to";

/// The same command as a flag, for an adopted program.
pub(crate) static BUILTIN_AS_FLAG: Builtin = Builtin { name: SKILL_FLAG, ..BUILTIN };

pub(crate) static BUILTIN: Builtin = Builtin {
    name: SKILL_COMMAND,
    about: "Print a SKILL.md, which tells an agent how to use this program",
    danger: Danger::Safe,
    is_raw: true,
    mode: Mode::Direct,
    options: &[],
    subcommands: &[INSTALL, CHECK, PERMISSIONS],
    parse: |line| Ok(Box::new(SkillCall::new(line, SkillAction::Print))),
};

const INSTALL: Builtin = Builtin {
    name: "install",
    about: "Write the skill to the project's .agents/skills and .claude/skills",
    danger: Danger::Mutating,
    is_raw: false,
    mode: Mode::Direct,
    options: &[to_option, force_option],
    subcommands: &[],
    parse: |line| {
        let is_forced = !line.values(force_option()).is_empty();
        let if_stale = if is_forced { IfStale::Replace } else { IfStale::Refuse };
        let mut call = SkillCall::new(line, SkillAction::Install(if_stale));
        call.named_dirs = named_dirs(line);
        Ok(Box::new(call))
    },
};

const CHECK: Builtin = Builtin {
    name: "check",
    about: "Fail if an installed copy of the skill is stale, or there is none",
    danger: Danger::Safe,
    is_raw: false,
    mode: Mode::Direct,
    options: &[to_option],
    subcommands: &[],
    parse: |line| {
        let mut call = SkillCall::new(line, SkillAction::Check);
        call.named_dirs = named_dirs(line);
        Ok(Box::new(call))
    },
};

const PERMISSIONS: Builtin = Builtin {
    name: "permissions",
    about: "Print a host's rules that allow the safe commands, and ask about the destructive",
    danger: Danger::Safe,
    is_raw: true,
    mode: Mode::Direct,
    options: &[host_argument],
    subcommands: &[],
    parse: |line| {
        let host_name = line.values(host_argument()).pop();
        Ok(Box::new(SkillCall::new(line, SkillAction::Permissions { host_name })))
    },
};

fn to_option() -> Arg {
    Arg::new(TO_FLAG)
        .long("to")
        .value_name("DIR")
        .help("Use DIR/NAME/SKILL.md instead of the two usual places")
        .action(ArgAction::Append)
        .value_parser(ValueParser::os_string())
        .value_hint(ValueHint::DirPath)
}

fn force_option() -> Arg {
    Arg::new("--force").long("force").action(ArgAction::SetTrue).help("Replace a copy that differs")
}

fn host_argument() -> Arg {
    let help = format!("{}; all of them if it is left out", permissions::list_hosts("or"));
    Arg::new("<HOST>").value_name("HOST").value_parser(ValueParser::os_string()).help(help)
}

fn named_dirs(line: &BuiltinLine<'_>) -> Vec<PathBuf> {
    line.values(to_option()).into_iter().map(PathBuf::from).collect()
}

/// A parsed call of `skill`, or of one of its subcommands.
struct SkillCall {
    /// The program that the skill describes.
    program: Program,
    /// The program's file, as the caller named it.
    argv0: Option<OsString>,
    action: SkillAction,
    /// The value of each `--to`.
    named_dirs: Vec<PathBuf>,
}

enum SkillAction {
    Print,
    Install(IfStale),
    Check,
    Permissions { host_name: Option<OsString> },
}

impl ParsedCommand for SkillCall {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        // `--to` is two subcommands down, as in `skill install`, and `root_variant` descends one.
        rooter.root_variant(|rooter| {
            rooter.root_variant(|rooter| {
                rooter.root_field(&mut self.named_dirs, TO_FLAG, PathRules::default())
            });
        });
    }

    fn steps(&self) -> Vec<RouteStep<'_>> {
        vec![RouteStep { value: self, hooks: Some(self) }]
    }
}

impl Hooks for SkillCall {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        if let SkillAction::Permissions { host_name: Some(name) } = &self.action {
            HostFormat::named(name)?;
        }
        Ok(())
    }

    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        match &self.action {
            SkillAction::Print => self.print(cx),
            SkillAction::Install(if_stale) => self.install(*if_stale, cx),
            SkillAction::Check => self.check(cx),
            SkillAction::Permissions { host_name } => self.permissions(host_name.as_deref(), cx),
        }
    }
}

impl SkillCall {
    fn new(line: &BuiltinLine<'_>, action: SkillAction) -> Self {
        let has_argv0 = !line.root.is_no_binary_name_set();
        let argv0 = if has_argv0 { line.argv.first().cloned() } else { None };
        Self { program: line.program.subject().clone(), argv0, action, named_dirs: Vec::new() }
    }

    fn print(&self, cx: &Context) -> Result<Reply, Error> {
        let document = self.document()?;
        if !cx.call.command_owns_stdout() {
            return Reply::data(&document, cx);
        }
        io::stdout().write_all(document.text.as_bytes()).map_err(report)?;
        Ok(Reply::default())
    }

    fn install(&self, if_stale: IfStale, cx: &Context) -> Result<Reply, Error> {
        let document = self.document()?;
        let mut installation = Installation::read(&document, &self.skills_dirs(cx))?;
        installation.update(&document, if_stale, &self.install_command(&document, cx))?;
        Reply::data(&installation, cx)
    }

    fn check(&self, cx: &Context) -> Result<Reply, Error> {
        // A project may keep a copy for only one host, so one of the default copies is enough.
        let required =
            if self.named_dirs.is_empty() { RequiredCopies::One } else { RequiredCopies::All };

        let document = self.document()?;
        let installation = Installation::read(&document, &self.skills_dirs(cx))?;
        installation.check(required, &self.install_command(&document, cx))?;
        Reply::data(&installation, cx)
    }

    fn permissions(&self, host_name: Option<&OsStr>, cx: &Context) -> Result<Reply, Error> {
        let formats = match host_name {
            Some(name) => vec![HostFormat::named(name)?],
            None => HostFormat::all(),
        };
        let root = catalog::build_tree(&self.program)?;
        let entries = catalog::entries_with_hidden(&self.program, &root);
        let syntax = CallSyntax::new(&self.program, self.argv0.as_deref(), &entries);
        let permissions = Permissions::new(&self.program, &syntax, &entries, &formats);

        if !cx.call.command_owns_stdout() {
            return Reply::data(&permissions, cx);
        }
        permissions.print().map_err(report)?;
        Ok(Reply::default())
    }

    fn document(&self) -> Result<SkillDocument, Error> {
        SkillDocument::new(&self.program, self.argv0.as_deref())
    }

    /// The directories of skills that should hold a copy of this skill.
    fn skills_dirs(&self, cx: &Context) -> Vec<PathBuf> {
        if self.named_dirs.is_empty() {
            install::default_skills_dirs(&self.project_dir(cx))
        } else {
            self.named_dirs.clone()
        }
    }

    /// The project root, if the root command has markers and one is found. Otherwise the base.
    fn project_dir(&self, cx: &Context) -> PathBuf {
        let search = paths::find_project_root(cx.cwd(), self.program.facts(&[]).markers);
        if let Some(warning) = Warning::of_skipped_match(&search) {
            cx.call.warn(warning);
        }
        search.dir.unwrap_or_else(|| cx.cwd().to_owned())
    }

    /// The command line that installs the same copies, from any directory.
    fn install_command(&self, document: &SkillDocument, cx: &Context) -> String {
        let mut command = format!("{} install --cwd", document.skill_command);
        push_shell_word(&mut command, cx.cwd().as_os_str());
        for dir in &self.named_dirs {
            push_shell_word(&mut command, TO_FLAG.as_ref());
            push_shell_word(&mut command, dir.as_os_str());
        }
        command
    }
}
