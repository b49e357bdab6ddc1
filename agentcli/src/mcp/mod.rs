//! `mcp`: every command as a tool of an MCP server on stdio.
//!
//! A request passes through [`transport`], [`server`] and [`calls`]. [`tool`] turns its arguments
//! into a command line, and from there it takes the same pipeline as any other.

mod bounds;
mod calls;
mod fence;
mod incoming;
mod job;
mod names;
mod numbers;
mod output_schema;
mod param;
mod progress;
mod real_line;
mod result;
mod saved;
mod selection;
mod server;
mod stand_in;
mod tool;
mod transport;

pub(crate) use job::unpack;

use crate::args::builtin::{self, Builtin};
use crate::args::{AgentFlag, Program, tree};
use crate::call::Danger;
use crate::command::rooted::Rules;
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step, Supplies};
use crate::error::Error;
use crate::{catalog, output, paths};
use calls::Calls;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use fence::Fence;
use job::Setup;
use rmcp::service::ServerInitializeError;
use selection::Selection;
use server::Server;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use transport::Stdio;

const DEFAULT_MAX_OUTPUT: usize = 1 << 20;
/// Model hosts accept this much. It ends a page, and caps an adopted tool, which prints for people.
const HOSTS_MAX_OUTPUT: usize = 40_000;
const ALLOW: &str = "--allow";

/// For an adopted tool, where any bare word may be an argument.
pub(crate) static AS_FLAG: Builtin = Builtin { name: "--mcp", ..BUILTIN };

pub(crate) static BUILTIN: Builtin = Builtin {
    name: "mcp",
    about: "Serve the commands as MCP tools, on stdin and stdout",
    danger: Danger::Mutating,
    supplies: Supplies::Protocol,
    options: &[allow_option, only_option, read_only_option, require_cwd_option],
    subcommands: &[],
    parse: |line, matches| {
        builtin::check_no_stray_option(line, matches, &BUILTIN)?;
        let values = |option: fn() -> Arg| builtin::values(line, matches, option());
        let only = values(only_option).into_iter();
        let selection = Selection {
            only: only.map(|name| name.to_string_lossy().trim().to_owned()).collect(),
            is_read_only: !values(read_only_option).is_empty(),
            requires_cwd: !values(require_cwd_option).is_empty(),
        };
        let (allowed, (options, _)) = (values(allow_option), line.options());
        let mut program = line.program.subject().clone();
        let own_cap = Some(program.max_output).filter(|cap| *cap > 0);
        let usual_cap =
            if program.adopted().is_some() { HOSTS_MAX_OUTPUT } else { DEFAULT_MAX_OUTPUT };
        program.page_bytes = options.max_output.or(own_cap).is_none().then_some(HOSTS_MAX_OUTPUT);
        program.max_output = options.max_output.or(own_cap).unwrap_or(usual_cap);
        let allowed = allowed.into_iter().map(PathBuf::from).collect();
        Ok(Box::new(Serve {
            program,
            allowed,
            selection,
            timeout: options.timeout,
            has_cap: options.max_output.is_some(),
        }))
    },
};

fn allow_option() -> Arg {
    let help = "Refuse calls whose directory or path arguments are outside DIR; may be repeated";
    let option = Arg::new(ALLOW).long("allow").value_name("DIR").help(help);
    let option = option.value_parser(ValueParser::os_string()).value_hint(ValueHint::DirPath);
    option.action(ArgAction::Append)
}

fn only_option() -> Arg {
    let option = Arg::new("--only").long("only").value_name("NAME").value_delimiter(',');
    option.action(ArgAction::Append).help("Offer only these tools, or those in these groups")
}

fn read_only_option() -> Arg {
    let option = Arg::new("--read-only").long("read-only").action(ArgAction::SetTrue);
    option.help("Offer only the commands that are declared safe")
}

fn require_cwd_option() -> Arg {
    let option = Arg::new("--require-cwd").long("require-cwd").action(ArgAction::SetTrue);
    option.help("Refuse a call that names no directory, unless its command is declared safe")
}

struct Serve {
    program: Program,
    allowed: Vec<PathBuf>,
    selection: Selection,
    timeout: Option<Duration>,
    has_cap: bool,
}

impl Cli for Serve {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        rooter.variant(|rooter| rooter.field(&mut self.allowed, ALLOW, Rules::default()));
    }

    fn steps(&self) -> Vec<Step<'_>> {
        vec![Step { value: self, hooks: Some(self) }]
    }
}

impl Hooks for Serve {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        // A fault in the author's marks is no bad input, so it is left to `run`.
        if let Ok(program) = catalog::with_marks_spread(&self.program)
            && (self.selection.is_read_only || !self.selection.only.is_empty())
        {
            self.selection.tools(&program)?;
        }
        // A work tree that has been removed should not take the server down for the others.
        let faults = self.allowed.iter().filter_map(|dir| paths::check_searchable(dir).err());
        let mut refusals: Vec<_> = faults.map(|fault| fault.explain(ALLOW)).collect();
        let last = if refusals.len() == self.allowed.len() { refusals.pop() } else { None };
        for refusal in refusals {
            output::warn_at_once(&refusal.message);
        }
        last.map_or(Ok(()), |refusal| Err(Error::refused(refusal)))
    }

    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        let mut program = catalog::with_marks_spread(&self.program)?;
        program.cwd_everywhere = true;
        program.launch = Some(cx.cwd().to_owned());
        let tools = self.selection.tools(&program)?;
        let _ = output::saved::KEEPER.set(saved::record);
        let fence = Fence::around(&self.allowed);
        if program.adopted().is_some() && !self.allowed.is_empty() {
            output::warn_at_once(
                "--allow checks each call's `cwd`; it cannot see this tool's path arguments",
            );
        }
        let limits =
            [(AgentFlag::Timeout, self.timeout.is_some()), (AgentFlag::MaxOutput, self.has_cap)];
        let setup = Setup {
            grammar: program.adopted().map(|_| tree::without_parsers(program.own_command())),
            program,
            fence,
            timeout: self.timeout,
            kept_limits: limits
                .into_iter()
                .filter_map(|(flag, is_set)| is_set.then_some(flag))
                .collect(),
            server: Arc::clone(&cx.call),
        };
        let backlog = Arc::default();
        let server = Server::new(tools, Calls::new(setup, Arc::clone(&backlog)));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        let runtime = runtime.map_err(failed)?;
        let (stdio, writer) = Stdio::take(&cx.call, backlog).map_err(failed)?;
        // After a signal, the calls that it stopped are still to be answered.
        cx.call.cooperative.set();

        let ended = runtime.block_on(async {
            match rmcp::serve_server(server, stdio).await {
                Ok(session) => session.waiting().await.map(drop).map_err(failed),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(cause) => Err(failed(cause)),
            }
        });
        runtime.shutdown_background();
        cx.call.children.stop(&mut crate::call::sleep);
        writer.finish().map_err(failed)?;
        ended.map(|()| Reply::default())
    }
}

fn failed(cause: impl Display) -> Error {
    Error::general(format!("the MCP server failed: {cause}"))
}
