//! The built-in command `mcp`, which starts the server or prints how to register it.

mod options;
mod program_path;

use super::server;
use super::setup::{ServerLaunch, SetupFor};
use super::tool_call::{AllowedPaths, ServerContext};
use super::tools::{Tool, names};
use crate::args::{Builtin, BuiltinLine, CargoWord, Program};
use crate::call::{Danger, Mode};
use crate::command::rooted::PathRules;
use crate::command::{Context, Hooks, ParsedCommand, Reply, Rooter, RouteStep};
use crate::error::{Error, report};
use crate::{output, paths, sys};
use options::{ALLOW, ServerOptions, WRITABLE};
use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::io::{self, Write};

pub(crate) static BUILTIN: Builtin = Builtin {
    name: options::COMMAND_NAME,
    about: "Serve the commands as MCP tools, on stdin and stdout",
    danger: Danger::Mutating,
    is_raw: true,
    mode: Mode::Server,
    options: options::DEFINITIONS,
    subcommands: &[],
    parse,
};

/// The same command for an adopted program, where any bare word may be an argument of the author's.
pub(crate) static AS_FLAG: Builtin = Builtin { name: "--mcp", ..BUILTIN };

struct McpCommand {
    /// The program whose commands are served.
    program: Program,
    options: ServerOptions,
    /// The value of `--setup`. If there is one, nothing is served.
    setup_for: Option<SetupFor>,
}

fn parse(line: &BuiltinLine<'_>) -> Result<Box<dyn ParsedCommand>, clap::Error> {
    line.check_no_stray_option(&BUILTIN)?;
    Ok(Box::new(McpCommand {
        setup_for: options::read_setup(line)?,
        options: ServerOptions::read(line),
        program: line.program.subject().clone(),
    }))
}

impl ParsedCommand for McpCommand {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        let rules = PathRules { any_checkout: true, ..PathRules::default() };
        rooter.root_variant(|rooter| {
            rooter.root_field(&mut self.options.allowed, ALLOW, rules);
            rooter.root_field(&mut self.options.writable, WRITABLE, rules);
        });
    }

    fn steps(&self) -> Vec<RouteStep<'_>> {
        vec![RouteStep { value: self, hooks: Some(self) }]
    }
}

impl Hooks for McpCommand {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        let options = &self.options;

        // A fault in the author's declarations is not the operator's mistake, so `run` reports it.
        if options.tool_policy.filters_tools() && self.program.check_declarations().is_ok() {
            options.tool_policy.build_tools(&self.program)?;
        }
        if options.allows_worktrees && options.allowed.is_empty() {
            return Err(Error::argument(
                "--allow-worktrees has no --allow directory to extend",
                "Add --allow DIR; without it, every path is allowed",
            ));
        }
        if !options.writable.is_empty() && !self.has_write_protection() {
            return Err(Error::argument(
                "--writable makes an exception to write protection, which is not on",
                "Add --read-only, or leave out --writable",
            ));
        }
        self.check_allowed_directories()
    }

    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        self.program.check_declarations()?;
        let tools = self.options.tool_policy.build_tools(&self.program)?;
        match self.setup_for {
            Some(setup_for) => self.print_setup(setup_for, &tools, cx)?,
            None => self.serve(tools, cx)?,
        }
        Ok(Reply::default())
    }
}

impl McpCommand {
    fn has_write_protection(&self) -> bool {
        self.program.protection.is_enabled || self.options.tool_policy.is_read_only
    }

    /// Fails only if no `--allow` directory can be used, and otherwise warns of each that cannot. A
    /// worktree that has been removed should not take the server down for the other worktrees.
    fn check_allowed_directories(&self) -> Result<(), Error> {
        let mut refusals = Vec::new();
        for dir in &self.options.allowed {
            if let Err(fault) = paths::check_searchable(dir) {
                refusals.push(fault.explain(ALLOW));
            }
        }

        let none_is_usable = refusals.len() == self.options.allowed.len();
        let fatal = if none_is_usable { refusals.pop() } else { None };
        for refusal in refusals {
            output::print_warning(&refusal.message);
        }
        match fatal {
            Some(refusal) => Err(Error::refused(refusal)),
            None => Ok(()),
        }
    }

    fn print_setup(&self, setup_for: SetupFor, tools: &[Tool], cx: &Context) -> Result<(), Error> {
        let mut args = self.command_words();
        args.extend(self.options.to_words(cx.cwd()));
        let variables: BTreeSet<_> = tools.iter().flat_map(Tool::variables).collect();
        let launch = ServerLaunch {
            name: names::server_name(self.program.authors_command().get_name()),
            program: program_path::find(self.program.launch_dir.as_deref()).map_err(report)?,
            args,
            variables: variables.into_iter().map(str::to_owned).collect(),
        };
        io::stdout().write_all(launch.setup_text(setup_for).as_bytes()).map_err(report)
    }

    /// The words after the program's name that select this command.
    fn command_words(&self) -> Vec<OsString> {
        let Some(adopted) = self.program.adopted() else { return vec![BUILTIN.name.into()] };
        let mut words = Vec::new();
        if adopted.cargo_word != CargoWord::Absent {
            words.extend(env::args_os().nth(1));
        }
        words.push(AS_FLAG.name.into());
        words
    }

    fn serve(&self, tools: Vec<Tool>, cx: &Context) -> Result<(), Error> {
        if self.has_write_protection() && sys::WriteRules::new().is_none() {
            output::print_warning(
                "write protection needs Landlock ABI 3, from Linux 6.2 on, so calls run without it",
            );
        }
        if self.program.adopted().is_some() && !self.options.allowed.is_empty() {
            warn_of_unchecked_paths(&tools);
        }

        let program = self.served_program(cx);
        let allowed_paths = AllowedPaths::new(&self.options.allowed, self.options.allows_worktrees);
        let context = ServerContext::new(program, allowed_paths, self.options.limits, &cx.call);
        server::run(context, tools)
    }

    /// The program as every call of this server sees it.
    fn served_program(&self, cx: &Context) -> Program {
        let mut program = self.program.launched_in(Some(cx.cwd().to_owned()));
        // Every tool has the parameter `cwd`, even if its command has no `--cwd`.
        program.cwd_everywhere = true;
        program.protection.is_enabled = self.has_write_protection();
        program.protection.denies_outputs = self.options.tool_policy.is_read_only;
        for dir in &self.options.writable {
            // A separator at the end marks the path as a directory.
            program.protection.writable.push(dir.join(""));
        }
        program
    }
}

/// Tells the operator which parameters of an adopted program `--allow` cannot check.
fn warn_of_unchecked_paths(tools: &[Tool]) {
    const MOST_NAMED: usize = 20;

    let unchecked: BTreeSet<_> = tools.iter().flat_map(Tool::plain_text_params).collect();
    if unchecked.is_empty() {
        return;
    }
    let named = unchecked.iter().take(MOST_NAMED).copied().collect::<Vec<_>>().join("`, `");
    let more = if unchecked.len() > MOST_NAMED { " and more" } else { "" };
    output::print_warning(&format!(
        "--allow cannot see this tool's path arguments where they are plain text: `{named}`{more}"
    ));
}
