//! Starting the server, and ending it.

pub(crate) mod options;
pub(crate) mod program_path;

use crate::args::{Options, Program, tree};
use crate::command::rooted::Rules;
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step};
use crate::error::{Error, report};
use crate::hosts::Host;
use crate::mcp::command::options::{ALLOW, WRITABLE};
use crate::mcp::command::program_path as own_path;
use crate::mcp::protocol::shutdown::Halt;
use crate::mcp::protocol::transport::Stdio;
use crate::mcp::server::handler::Server;
use crate::mcp::server::saved_files as saved;
use crate::mcp::server::scheduler::Calls;
use crate::mcp::setup::Registration;
use crate::mcp::tool_call::Shared;
use crate::mcp::tool_call::allowed_paths::Fence;
use crate::mcp::tool_call::limits::Terms;
use crate::mcp::tools::Tool;
use crate::mcp::tools::names;
use crate::mcp::tools::policy::Selection;
use crate::sys::family::FirstSignal;
use crate::{call, output, paths, sys};
use rmcp::service::ServerInitializeError;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::{panic, thread};
use tokio::runtime::{Builder, Handle};

pub(crate) struct Serve {
    pub(crate) program: Program,
    pub(crate) action: Action,
    pub(crate) allowed: Vec<PathBuf>,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) allows_worktrees: bool,
    pub(crate) selection: Selection,
    pub(crate) options: Options,
}

pub(crate) enum Action {
    Serve,
    /// For one host, or for all.
    Setup(Option<Host>),
}

impl Cli for Serve {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        let rules = Rules { any_checkout: true, ..Rules::default() };
        rooter.variant(|rooter| {
            rooter.field(&mut self.allowed, ALLOW, rules);
            rooter.field(&mut self.writable, WRITABLE, rules);
        });
    }

    fn steps(&self) -> Vec<Step<'_>> {
        vec![Step { value: self, hooks: Some(self) }]
    }
}

impl Hooks for Serve {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        // A fault in the author's marks is no bad input, so it is left to `run`.
        let is_narrowed = self.selection.is_read_only || !self.selection.only.is_empty();
        if is_narrowed && self.program.check_marks().is_ok() {
            self.selection.tools(&self.program)?;
        }
        if self.allows_worktrees && self.allowed.is_empty() {
            let message = "--allow-worktrees has no --allow directory to extend";
            return Err(Error::argument(
                message,
                "Add --allow DIR; without it, every path is allowed",
            ));
        }
        if !self.writable.is_empty() && !self.protects() {
            let message = "--writable makes an exception to write protection, which is not on";
            return Err(Error::argument(message, "Add --read-only, or leave out --writable"));
        }
        // A work tree that has been removed should not take the server down for the others.
        let faults = self.allowed.iter().filter_map(|dir| paths::check_searchable(dir).err());
        let mut refusals: Vec<_> = faults.map(|fault| fault.explain(ALLOW)).collect();
        let last = if refusals.len() == self.allowed.len() { refusals.pop() } else { None };
        for refusal in refusals {
            output::print_warning(&refusal.message);
        }
        last.map_or(Ok(()), |refusal| Err(Error::refused(refusal)))
    }

    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        self.program.check_marks()?;
        let tools = self.selection.tools(&self.program)?;
        match self.action {
            Action::Setup(host) => {
                let text = self.registration(&tools, cx)?.text(host);
                io::stdout().write_all(text.as_bytes()).map_err(report)?;
            }
            // The main thread is the one that the system gives a signal to, so it knows first.
            Action::Serve if Handle::try_current().is_err() => self.serve(tools, cx)?,
            // `main` is async, and runtimes do not nest on one thread.
            Action::Serve => thread::scope(|scope| {
                let serving = thread::Builder::new().spawn_scoped(scope, || self.serve(tools, cx));
                serving
                    .map_err(failed)?
                    .join()
                    .unwrap_or_else(|payload| panic::resume_unwind(payload))
            })?,
        }
        Ok(Reply::default())
    }
}

impl Serve {
    fn protects(&self) -> bool {
        self.program.protection.is_enabled || self.selection.is_read_only
    }

    fn registration(&self, tools: &[Tool], cx: &Context) -> Result<Registration, Error> {
        let variables: BTreeSet<_> = tools.iter().flat_map(Tool::variables).collect();
        Ok(Registration {
            name: names::of_server(self.program.own_command().get_name()),
            program: own_path::find(self.program.launch.as_deref()).map_err(report)?,
            args: self.args(cx.cwd()),
            variables: variables.into_iter().map(str::to_owned).collect(),
        })
    }

    /// Tells the operator what the server cannot hold its calls to.
    fn warn_of_gaps(&self, tools: &[Tool]) {
        const MOST_NAMED: usize = 20;
        if self.protects() && sys::WriteRules::new().is_none() {
            output::print_warning(
                "write protection needs Landlock ABI 3, from Linux 6.2 on, so calls run without it",
            );
        }
        let unchecked: BTreeSet<_> = tools.iter().flat_map(Tool::free_text).collect();
        if self.program.adopted().is_some() && !self.allowed.is_empty() && !unchecked.is_empty() {
            let named = unchecked.iter().take(MOST_NAMED).copied().collect::<Vec<_>>().join("`, `");
            let more = if unchecked.len() > MOST_NAMED { " and more" } else { "" };
            output::print_warning(&format!(
                "--allow cannot see this tool's path arguments where they are plain text: `{named}`{more}"
            ));
        }
    }

    fn serve(&self, tools: Vec<Tool>, cx: &Context) -> Result<(), Error> {
        let mut program = self.program.launched_in(Some(cx.cwd().to_owned()));
        program.protection.is_enabled = self.protects();
        program.protection.denies_outputs = self.selection.is_read_only;
        // The separator at the end says that each is a directory.
        program.protection.writable.extend(self.writable.iter().map(|dir| dir.join("")));
        let _ = output::saved::ON_KEEP.set(saved::record);
        self.warn_of_gaps(&tools);
        let Options { timeout, max_output, .. } = self.options;
        let halt = Halt::of(&cx.call);
        let shared = Shared {
            grammar: Arc::new(tree::without_parsers(program.own_command())),
            program,
            terms: Terms {
                fence: Fence::around(&self.allowed, self.allows_worktrees),
                timeout,
                max_output,
                host: None,
            },
            server: Arc::clone(&halt),
        };
        let backlog = Arc::default();
        let server = Server::new(tools, Calls::new(shared, Arc::clone(&backlog)));
        // A call that is stuck on a hung mount keeps its thread, and must hold up no other.
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(usize::MAX)
            .enable_time()
            .build()
            .map_err(failed)?;
        let (stdio, writer) = Stdio::take(&halt, backlog).map_err(failed)?;

        let ended = runtime.block_on(async {
            match rmcp::serve_server(server, stdio).await {
                Ok(session) => session.waiting().await.map(drop).map_err(failed),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(cause) => Err(failed(cause)),
            }
        });
        runtime.shutdown_background();
        cx.call.children.stop(FirstSignal::None, &mut call::sleep);
        writer.finish().map_err(failed)?;
        ended
    }
}

fn failed(cause: impl Display) -> Error {
    Error::general(format!("the MCP server failed: {cause}"))
}
