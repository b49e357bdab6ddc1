//! One call, on its own thread: through the pipeline here, or through a worker.

use super::assumed;
use super::halt::Halt;
use super::invocation::Invocation;
use super::selection::Selection;
use super::terms::Terms;
use super::tool::Tool;
use crate::args::Program;
use crate::call::{Call, Danger, Settings, Warning};
use crate::error::Error;
use crate::json;
use crate::pipeline::{Outcome, Request};
use crate::worker::{Brief, Protection, Worker};
use clap::Command;
use rmcp::model::JsonObject;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::env;
use std::path::Path;
use std::sync::Arc;

/// What all the calls of a server share.
pub(super) struct Setup {
    pub(super) program: Program,
    pub(super) terms: Terms,
    pub(super) server: Arc<Halt>,
    /// An adopted tool's tree, without its value parsers.
    pub(super) grammar: Option<Command>,
}

/// A call, as the worker of an isolated program is told it.
#[derive(Serialize, Deserialize)]
struct ToolCall {
    name: String,
    arguments: JsonObject,
    terms: Terms,
}

/// One `tools/call`.
pub(super) struct Job {
    pub(super) tool: Arc<Tool>,
    pub(super) arguments: JsonObject,
    pub(super) terms: Terms,
}

impl Job {
    /// Tells `begin` the call as soon as it is resolved. There is no outcome if `begin` says that nobody
    /// waits for it.
    pub(super) fn run(
        mut self,
        setup: &Setup,
        begin: impl FnOnce(Arc<Call>) -> bool,
    ) -> Option<Outcome> {
        self.tool.drop_conflicting_defaults(&mut self.arguments);
        let invocation = Invocation::new(&setup.program, &self.terms, &self.tool, &self.arguments);
        let settings =
            || Settings { server: Some(Arc::clone(&setup.server.call)), ..Settings::default() };
        let (mut request, mut refusal) =
            (invocation.request(settings()), invocation.refusal.clone());
        match self.check_checkout(setup, &invocation, &request.call) {
            Ok(warning) => request.call.notes().warnings.extend(warning),
            Err(required) => {
                (request, refusal) = (invocation.request_nowhere(settings()), Some(required))
            }
        }
        begin(Arc::clone(&request.call)).then_some(())?;
        let outcome = refusal.map_or_else(|| self.carry_out(setup, &invocation, request), Err);
        Some(outcome.unwrap_or_else(Outcome::Failed))
    }

    fn check_checkout(
        &self,
        setup: &Setup,
        invocation: &Invocation,
        call: &Call,
    ) -> Result<Option<Warning>, Error> {
        let dir = match &invocation.refusal {
            _ if invocation.is_anchored || !self.tool.minds_directory => None,
            None => call.base(),
            Some(refusal) => setup.program.launch.as_deref().filter(|_| refusal.is_cwd_required()),
        };
        dir.map_or(Ok(None), |dir| assumed::check(dir, &self.tool, &self.terms))
    }

    fn carry_out(
        &self,
        setup: &Setup,
        invocation: &Invocation,
        mut request: Request<'_>,
    ) -> Result<Outcome, Error> {
        let (Self { tool, arguments, terms }, line) = (self, request.line()?);
        let base = request.call.base().unwrap_or(Path::new(""));
        let worker = match &setup.grammar {
            Some(grammar) => {
                let admit = |path: &Path| terms.fence.admit_as_typed(base, path);
                let worker = tool.worker(&setup.program, grammar, arguments, &admit)?;
                if tool.danger == Danger::Destructive && !invocation.options.confirmed {
                    let advice = r#"Call again with "confirm_destructive": true"#;
                    return Err(Error::unconfirmed("confirming", advice));
                }
                worker
            }
            None if setup.program.has_workers() => self.briefed(setup),
            None => return Ok(request.run(&|| ())),
        };
        let protection = Protection::of(line, &request.call, || terms.fence.writable(base));
        let worker = Worker { stdin: invocation.stdin.clone(), protection, ..worker };
        if line.facts.is_raw() {
            worker.capture(&request.call, &|| None)
        } else {
            worker.ask(&request.call)
        }
    }

    fn briefed(&self, setup: &Setup) -> Worker {
        let (name, arguments, terms) =
            (self.tool.name.clone(), self.arguments.clone(), self.terms.clone());
        let tool_call = Some(json::of(&ToolCall { name, arguments, terms }));
        let launch = setup.program.launch.clone().map(Into::into);
        let brief = Brief { launch, tool_call, is_captured: true, ..Brief::default() };
        // The server's own line, in case `main` looks at it.
        Worker { argv: env::args_os().collect(), briefing: Some(brief.into()), ..Worker::default() }
    }
}

/// In a worker: the `call` in its brief. `None` if the program has no such tool, as when its file
/// has been replaced by another version.
pub(crate) fn unpack(program: &Program, call: &RawValue) -> Option<Invocation> {
    let ToolCall { name, arguments, terms } = serde_json::from_str(call.get()).ok()?;
    let tool = Selection { only: vec![name], ..Selection::default() }.tools(program).ok()?.pop()?;
    Some(Invocation::new(program, &terms, &tool, &arguments)).filter(|call| call.refusal.is_none())
}
