//! One call of a tool, from its JSON arguments to its worker's outcome.
//!
//! Everything here may block, so the server runs it on a thread that the call has to itself.

mod adopted;
mod adopted_line;
mod allowed_paths;
mod arguments;
mod clap_rules;
mod derived;
mod invocation;
mod limits;
mod missing_cwd;
mod result;

pub(super) use allowed_paths::AllowedPaths;
pub(crate) use derived::WorkerToolCall;
pub(super) use limits::CallLimits;
pub(super) use result::tool_result;

use super::protocol::Shutdown;
use super::tools::Tool;
use crate::args::{Program, tree};
use crate::call::Call;
use crate::error::Error;
use crate::hosts::Host;
use crate::run::worker::Protection;
use crate::run::{Outcome, Request};
use clap::Command;
use invocation::Invocation;
use rmcp::model::JsonObject;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What all the calls of one server share.
pub(super) struct ServerContext {
    /// The served program. Its launch directory is the server's base.
    pub(super) program: Program,
    /// The program's whole tree, built, and without its value parsers.
    grammar: Arc<Command>,
    pub(super) allowed_paths: AllowedPaths,
    limits: CallLimits,
    pub(super) shutdown: Arc<Shutdown>,
}

impl ServerContext {
    /// `server_call` is the call of the `mcp` command itself.
    pub(super) fn new(
        program: Program,
        allowed_paths: AllowedPaths,
        limits: CallLimits,
        server_call: &Arc<Call>,
    ) -> Self {
        let shutdown = Arc::new(Shutdown::new(server_call));
        let grammar = Arc::new(tree::without_parsers(program.authors_command()));
        Self { program, grammar, allowed_paths, limits, shutdown }
    }
}

/// One `tools/call` request.
pub(super) struct ToolCall {
    pub(super) tool: Arc<Tool>,
    pub(super) arguments: JsonObject,
    /// `None` if the client is not a host that the framework knows.
    pub(super) host: Option<Host>,
}

impl ToolCall {
    /// Resolves the call, passes it to `on_resolved`, and then runs it in a worker. If `on_resolved`
    /// breaks, nothing runs and there is no outcome.
    pub(super) fn run(
        mut self,
        server: &ServerContext,
        on_resolved: impl FnOnce(Arc<Call>) -> ControlFlow<()>,
    ) -> Option<Outcome> {
        clap_rules::drop_conflicting_defaults(&self.tool, &server.grammar, &mut self.arguments);
        let invocation = Invocation::new(&self, server);
        let request = self.resolve(server, &invocation);

        request.call.stop_with_server(&server.shutdown.server_call);
        if on_resolved(Arc::clone(&request.call)).is_break() {
            return None;
        }
        Some(self.run_worker(server, &invocation, &request).unwrap_or_else(Outcome::Failed))
    }

    /// The request is a refused one if the call lacks a `cwd` that it needs, or has a bad argument.
    fn resolve<'a>(&self, server: &ServerContext, invocation: &'a Invocation) -> Request<'a> {
        let mut request = invocation.request();
        if !invocation.has_absolute_cwd
            && let Err(error) = missing_cwd::check(self.tool.needs_cwd, request.call.base(), server)
        {
            request = invocation.request_without_base();
            request.refuse(error);
        }
        // This replaces the refusal above, since the bad argument may be a misspelt `cwd`.
        if let Some(error) = &invocation.first_error {
            request.refuse(error.clone());
        }
        request
    }

    fn run_worker(
        &self,
        server: &ServerContext,
        invocation: &Invocation,
        request: &Request<'_>,
    ) -> Result<Outcome, Error> {
        let call = &request.call;
        let line = request.line()?;
        let base = request.admitted_base()?;

        let mut worker = if let Some(grammar) = &invocation.long_option_grammar {
            derived::worker(line, call, grammar, &invocation.path_rules)
        } else {
            let worker = adopted::worker(self, server, call, base)?;
            adopted::check_confirmed(&self.tool, &invocation.options)?;
            worker
        };
        worker.stdin.clone_from(&invocation.stdin);
        worker.protection =
            Protection::for_request(request, || server.allowed_paths.write_scope(base));

        if server.program.adopted().is_some() {
            worker.capture(call, &|exit| adopted::rejected_value(self, exit))
        } else if call.settings.is_raw {
            worker.capture(call, &|_| None)
        } else {
            worker.run_for_answer(call)
        }
    }
}
