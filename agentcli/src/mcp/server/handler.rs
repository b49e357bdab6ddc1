//! What the server says of itself, and which tool a request is for.

use crate::call::ProgressReport;
use crate::describe::catalog;
use crate::describe::catalog::values::with_notes;
use crate::hosts::Host;
use crate::mcp::protocol::progress;
use crate::mcp::server::scheduler::Calls;
use crate::mcp::tool_call::Job;
use crate::mcp::tool_call::limits::Terms;
use crate::mcp::tools::Tool;
use crate::mcp::tools::names;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::sync::Arc;
use tokio::sync::{oneshot, watch};

const USAGE: &str = "Always pass `cwd`: the absolute path of the directory that you are working in now, \
    which is the worktree if you have moved to one. Every answer says where it worked, in `meta.cwd`. \
    Where a tool has them, `timeout` takes a duration such as 30s, `max_output` cuts an answer to that \
    many bytes, and `validate_only` checks the arguments and runs nothing.";

pub(crate) struct Server {
    info: ServerConfig,
    tools: Vec<Arc<Tool>>,
    calls: Arc<Calls>,
}

impl Server {
    pub(crate) fn new(tools: Vec<Tool>, calls: Calls) -> Self {
        let (program, fence) = (&calls.shared.program, &calls.shared.terms.fence);
        let root = program.own_command();
        let tools = tools.into_iter().map(Arc::new).collect();

        let allowed = Some(fence.list()).filter(|list| !list.is_empty());
        let allowed = allowed.map(|list| format!("Paths must lie under one of: {list}"));
        let about = root.get_about().map(ToString::to_string).unwrap_or_default();
        let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(root.get_name(), catalog::version(&root)))
            .with_instructions(with_notes(about, [USAGE].into_iter().chain(allowed.as_deref())));
        Self { info, tools, calls: Arc::new(calls) }
    }

    fn unknown_tool(&self, name: &str) -> ErrorData {
        // A caller may have taken a command's dotted name from the manifest, or from `meta.command`.
        let is_meant = |tool: &&Arc<Tool>| tool.path == name && !tool.always_passes_switch();
        let advice = match self.tools.iter().find(is_meant) {
            Some(tool) => format!("that command is the tool `{}`", tool.name),
            None => "tools/list names them all".to_owned(),
        };
        ErrorData::invalid_params(format!("there is no tool `{name}`; {advice}"), None)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        self.info.clone()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        if page.and_then(|page| page.cursor).is_some_and(|cursor| !cursor.is_empty()) {
            return Err(ErrorData::invalid_params(
                "the tools are on one page, so leave out `cursor`",
                None,
            ));
        }
        let listings = self.tools.iter().map(|tool| tool.listing(host_of(&context)));
        Ok(ListToolsResult::with_all_items(listings.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name) else {
            return Err(self.unknown_tool(&request.name));
        };
        let arguments = request.arguments.into_iter().flatten();
        let arguments = arguments
            .map(|(name, value)| (names::of_argument(&name).into_owned(), value))
            .collect();
        let terms = Terms { host: host_of(&context), ..self.calls.shared.terms.clone() };
        let job = Job { tool: Arc::clone(tool), arguments, terms };
        let answer = |reports| self.calls.answer(job, reports, context.ct.cancelled());
        let Some(token) = context.meta.get_progress_token() else {
            return Ok(answer(None).await.into());
        };
        // The notifications end first, so that none follows the result.
        let ((reports, latest), (answering, answered)) =
            (watch::channel(ProgressReport::default()), oneshot::channel::<()>());
        let answer = async {
            let result = answer(Some(reports)).await;
            drop(answering);
            result
        };
        let (result, ()) =
            tokio::join!(answer, progress::notify(&context.peer, token, latest, answered));
        Ok(result.into())
    }
}

fn host_of(context: &RequestContext<RoleServer>) -> Option<Host> {
    Host::with_client_name(&context.client_info()?.name)
}
