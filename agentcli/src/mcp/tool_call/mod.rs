//! One call, on its own thread: resolving it, and following its worker.

pub(crate) mod adopted_line;
pub(crate) mod allowed_paths;
pub(crate) mod derived;
pub(crate) mod invocation;
pub(crate) mod limits;
pub(crate) mod missing_cwd;
pub(crate) mod result;

use crate::args::Program;
use crate::call::{Call, Danger};
use crate::command::rooted::AsTyped;
use crate::error::Error;
use crate::mcp::protocol::shutdown::Halt;
use crate::mcp::tool_call::invocation::Invocation;
use crate::mcp::tool_call::limits::Terms;
use crate::mcp::tools::Tool;
use crate::run::worker::{Protection, Worker};
use crate::run::{Outcome, Request};
use clap::Command;
use rmcp::model::JsonObject;
use std::path::Path;
use std::sync::Arc;

/// What all the calls of a server share.
pub(crate) struct Shared {
    pub(crate) program: Program,
    pub(crate) terms: Terms,
    pub(crate) server: Arc<Halt>,
    /// The program's tree, without its value parsers.
    pub(crate) grammar: Arc<Command>,
}

/// One `tools/call`.
pub(crate) struct Job {
    pub(crate) tool: Arc<Tool>,
    pub(crate) arguments: JsonObject,
    pub(crate) terms: Terms,
}

impl Job {
    /// Tells `begin` the call as soon as it is resolved. There is no outcome if `begin` says that nobody
    /// waits for it.
    pub(crate) fn run(
        mut self,
        shared: &Shared,
        begin: impl FnOnce(Arc<Call>) -> bool,
    ) -> Option<Outcome> {
        self.tool.drop_conflicting_defaults(&shared.grammar, &mut self.arguments);
        let Self { tool, arguments, terms } = &self;
        let invocation = Invocation::new(&shared.program, &shared.grammar, terms, tool, arguments);
        let mut request = invocation.request();
        let servers_base = shared.program.launch.as_deref();
        if !invocation.is_anchored
            && let Err(required) =
                tool.needs_cwd.check(servers_base, request.call.base(), &terms.fence)
        {
            request = invocation.request_nowhere();
            request.refuse(required);
        }
        // This replaces the refusal above, since the bad argument may be a misspelt `cwd`.
        if let Some(refusal) = &invocation.refusal {
            request.refuse(refusal.clone());
        }
        request.call.stop_with_server(&shared.server.call);
        if !begin(Arc::clone(&request.call)) {
            return None;
        }
        Some(self.carry_out(shared, &invocation, &request).unwrap_or_else(Outcome::Failed))
    }

    fn carry_out(
        &self,
        shared: &Shared,
        invocation: &Invocation,
        request: &Request<'_>,
    ) -> Result<Outcome, Error> {
        let line = request.line()?;
        let call = &request.call;
        let base = request.base()?;
        let mut worker = match invocation.derived_worker(line, call, &self.terms) {
            Some(worker) => worker,
            None => self.adopted_worker(shared, invocation, call, base)?,
        };
        worker.stdin.clone_from(&invocation.stdin);
        worker.protection = Protection::of(request, || self.terms.fence.writable(base));
        if shared.program.adopted().is_some() {
            return worker.capture(call, &|exit| self.tool.rejected_value(&self.arguments, exit));
        }
        if call.settings.is_raw { worker.capture(call, &|_| None) } else { worker.ask(call) }
    }

    fn adopted_worker(
        &self,
        shared: &Shared,
        invocation: &Invocation,
        call: &Call,
        base: &Path,
    ) -> Result<Worker, Error> {
        let Self { tool, arguments, terms } = self;
        let paths = AsTyped::new(call, base);
        let admit = |path: &Path| {
            terms.fence.admit_as_typed(base, path)?;
            paths.check(path)
        };
        let worker = tool.adopted_worker(&shared.program, &shared.grammar, arguments, &admit)?;
        if tool.danger == Danger::Destructive && !invocation.options.confirmed {
            let advice = r#"Call again with "confirm_destructive": true"#;
            return Err(Error::confirmation_required("confirming", advice));
        }
        Ok(worker)
    }
}
