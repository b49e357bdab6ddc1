//! The command `mcp` and its options: reading them, and writing them again for a host.

use crate::args::builtin::{self, Builtin};
use crate::args::{CargoWord, CommandLine};
use crate::call::{Danger, Mode};
use crate::command::Cli;
use crate::hosts::Host;
use crate::mcp::command::{Action, Serve};
use crate::mcp::tools::policy::Selection;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub(crate) const ALLOW: &str = "--allow";
const WORKTREES: &str = "--allow-worktrees";
const ONLY: &str = "--only";
const READ_ONLY: &str = "--read-only";
pub(crate) const WRITABLE: &str = "--writable";
const REQUIRE_CWD: &str = "--require-cwd";

/// For an adopted tool, where any bare word may be an argument.
pub(crate) static AS_FLAG: Builtin = Builtin { name: "--mcp", ..BUILTIN };

pub(crate) static BUILTIN: Builtin = Builtin {
    name: "mcp",
    about: "Serve the commands as MCP tools, on stdin and stdout",
    danger: Danger::Mutating,
    is_raw: true,
    mode: Mode::Server,
    options: &[allow, allow_worktrees, only, read_only, writable, require_cwd, setup],
    subcommands: &[],
    parse,
};

fn option(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(&name["--".len()..]).help(help).action(ArgAction::SetTrue)
}

fn directories(name: &'static str, help: &'static str) -> Arg {
    option(name, help)
        .action(ArgAction::Append)
        .value_name("DIR")
        .value_parser(ValueParser::os_string())
        .value_hint(ValueHint::DirPath)
}

fn allow() -> Arg {
    directories(
        ALLOW,
        "Refuse calls whose directory or path arguments are outside DIR; may be repeated",
    )
}

fn allow_worktrees() -> Arg {
    option(WORKTREES, "Allow each --allow directory in its repository's other checkouts too")
}

fn only() -> Arg {
    let option = option(ONLY, "Offer only these tools, or those in these groups");
    option.action(ArgAction::Append).value_name("NAME").value_delimiter(',')
}

fn read_only() -> Arg {
    option(READ_ONLY, "Offer only the commands that are declared safe, and keep them from writing")
}

fn writable() -> Arg {
    directories(
        WRITABLE,
        "Let even a call that is kept from writing use DIR, such as a cache; may be repeated",
    )
}

fn require_cwd() -> Arg {
    option(
        REQUIRE_CWD,
        "Do not let the server's --cwd stand in for a call's own, and need one for every change",
    )
}

fn setup() -> Arg {
    option("--setup", "Print the command that registers this server with HOST, and serve nothing")
        .action(ArgAction::Set)
        .value_name("HOST")
        .num_args(0..=1)
        .value_parser([&Host::ALL.map(Host::program)[..], &["all"]].concat())
        .default_missing_value("all")
}

fn parse(line: &CommandLine<'_>, matches: &ArgMatches) -> Result<Box<dyn Cli>, clap::Error> {
    builtin::check_no_stray_option(line, matches, &BUILTIN)?;
    let values = |option: fn() -> Arg| builtin::values(line, matches, option());
    let host_named = |name: OsString| -> Result<Option<Host>, clap::Error> {
        // A supervisor's tree has no value parsers, so clap may not have checked it yet.
        let words = [BUILTIN.name.into(), ["--setup=".as_ref(), &*name].join(OsStr::new(""))];
        Command::new(BUILTIN.name).arg(setup()).try_get_matches_from::<_, OsString>(words)?;
        Ok(Host::named(&name))
    };
    let host = values(setup).pop().map(host_named).transpose()?;
    Ok(Box::new(Serve {
        program: line.program.subject().clone(),
        action: host.map_or(Action::Serve, Action::Setup),
        allowed: values(allow).into_iter().map(PathBuf::from).collect(),
        writable: values(writable).into_iter().map(PathBuf::from).collect(),
        allows_worktrees: !values(allow_worktrees).is_empty(),
        selection: Selection {
            only: values(only)
                .iter()
                .map(|name| name.to_string_lossy().trim().to_owned())
                .collect(),
            is_read_only: !values(read_only).is_empty(),
            names_base: line.names_base(),
            requires_cwd: !values(require_cwd).is_empty(),
        },
        options: line.options.clone(),
    }))
}

impl Serve {
    /// The arguments that start this same server from any directory.
    pub(crate) fn args(&self, base: &Path) -> Vec<OsString> {
        let joined = |option: &str, value: &OsStr| [option.as_ref(), value].join("=".as_ref());
        let mut args = match self.program.adopted() {
            None => vec![BUILTIN.name.into()],
            Some(tool) if tool.cargo_word == CargoWord::Absent => vec![AS_FLAG.name.into()],
            Some(_) => env::args_os().nth(1).into_iter().chain([AS_FLAG.name.into()]).collect(),
        };
        args.extend(self.selection.names_base.then(|| joined("--cwd", base.as_ref())));
        args.extend(self.allowed.iter().map(|dir| joined(ALLOW, dir.as_ref())));
        args.extend(self.writable.iter().map(|dir| joined(WRITABLE, dir.as_ref())));
        args.extend(self.selection.only.iter().map(|name| joined(ONLY, name.as_ref())));
        let switches = [
            (WORKTREES, self.allows_worktrees),
            (READ_ONLY, self.selection.is_read_only),
            (REQUIRE_CWD, self.selection.requires_cwd),
        ];
        args.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
        args.extend(
            self.options.timeout.map(|limit| format!("--timeout={}s", limit.as_secs_f64()).into()),
        );
        args.extend(self.options.max_output.map(|cap| format!("--max-output={cap}").into()));
        args
    }
}
