//! One call, on its own thread: through the pipeline here, or through a worker.

use super::fence::Fence;
use super::selection::Selection;
use super::tool::{Invocation, Tool};
use crate::args::{AgentFlag, Program};
use crate::call::{Asker, Call, Settings};
use crate::command::rooted::Admit;
use crate::error::Error;
use crate::json;
use crate::pipeline::{Outcome, Request};
use crate::worker::{Brief, Worker};
use clap::Command;
use rmcp::model::JsonObject;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// What all the calls of a server share.
pub(super) struct Setup {
    pub(super) program: Program,
    pub(super) fence: Fence,
    pub(super) timeout: Option<Duration>,
    /// The limits that the operator set, which a call may change but not lift.
    pub(super) kept_limits: Vec<AgentFlag>,
    /// The `mcp` command's own call. When that stops, all do.
    pub(super) server: Arc<Call>,
    /// An adopted tool's tree, without its value parsers.
    pub(super) grammar: Option<Command>,
}

/// A call, as the worker of an isolated program is told it.
#[derive(Serialize, Deserialize)]
struct ToolCall {
    name: String,
    arguments: JsonObject,
    fence: Fence,
    max_output: usize,
    page_bytes: Option<usize>,
}

/// Tells `begin` the call as soon as it has a base, or else why it has none. In that case, or if
/// `begin` says that nobody waits for it, there is no outcome.
pub(super) fn run(
    setup: &Setup,
    tool: &Tool,
    arguments: &JsonObject,
    begin: impl FnOnce(Result<Arc<Call>, Error>) -> bool,
) -> Option<Outcome> {
    let (invocation, refusal) =
        match (tool.invocation(arguments), || tool.with_cwd_alone(arguments)) {
            (Ok(invocation), _) => (invocation, tool.missing_secret()),
            (Err(refusal), fallback) => {
                let Some(invocation) = fallback() else {
                    begin(Err(refusal));
                    return None;
                };
                (invocation, Some(refusal))
            }
        };
    let program = setup.program.standing_in(invocation.command);
    let admit = |path: &Path| setup.fence.admit(path, tool.stdin_of(arguments));
    let (timeout, server) = (setup.timeout, Some(Arc::clone(&setup.server)));
    let settings = Settings { asker: Asker::McpClient, timeout, server, ..Settings::default() };
    let mut request = Request::read(&program, &invocation.argv, settings, Some(&admit));
    let call = Arc::clone(&request.call);
    begin(Ok(Arc::clone(&call))).then_some(())?;

    let outcome = match (refusal.map_or_else(|| request.line(), Err), &setup.grammar) {
        (Err(refusal), _) => Err(refusal),
        (Ok(_), Some(grammar)) => tool
            .worker(&setup.program, grammar, arguments)
            .and_then(|worker| worker.capture(&call, &|| None)),
        (Ok(line), None) if program.has_workers => {
            let worker = briefed(setup, tool, arguments);
            if line.facts.is_raw() { worker.capture(&call, &|| None) } else { worker.ask(&call) }
        }
        (Ok(_), None) => Ok(request.run(&|| ())),
    };
    Some(outcome.unwrap_or_else(Outcome::Failed))
}

fn briefed(setup: &Setup, tool: &Tool, arguments: &JsonObject) -> Worker {
    let call = ToolCall {
        name: tool.name.clone(),
        arguments: arguments.clone(),
        fence: setup.fence.clone(),
        max_output: setup.program.max_output,
        page_bytes: setup.program.page_bytes,
    };
    let (launch, tool_call) = (setup.program.launch.clone().map(Into::into), Some(json::of(&call)));
    let brief = Brief { launch, tool_call, is_captured: true, ..Brief::default() };
    // The server's own line, in case `main` looks at it.
    Worker {
        argv: env::args_os().collect(),
        brief: Some(brief),
        stdin: tool.stdin_text(arguments).ok().flatten(),
        ..Worker::default()
    }
}

/// In a worker: gives `run` what the pipeline needs for the `call` in its brief. `None` if the
/// program has no such tool, as when its file has been replaced by another version.
pub(crate) fn unpack<T>(
    mut program: Program,
    call: &RawValue,
    run: impl FnOnce(&Program, &[OsString], Settings, Option<Admit<'_>>) -> T,
) -> Option<T> {
    let call: ToolCall = serde_json::from_str(call.get()).ok()?;
    (program.cwd_everywhere, program.max_output, program.page_bytes) =
        (true, call.max_output, call.page_bytes);
    let only = Selection { only: vec![call.name.clone()], ..Selection::default() };
    let tool = only.tools(&program).ok()?.pop()?;
    let Invocation { command, argv } = tool.invocation(&call.arguments).ok()?;
    let settings = Settings { asker: Asker::McpClient, ..Settings::default() };
    let admit = |path: &Path| call.fence.admit(path, tool.stdin_of(&call.arguments));
    Some(run(&program.standing_in(command), &argv, settings, Some(&admit)))
}
