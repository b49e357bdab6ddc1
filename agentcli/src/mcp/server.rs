//! What the server says of itself, and which tool a request is for.

use super::calls::Calls;
use super::names;
use super::progress;
use super::tool::Tool;
use crate::call::Report;
use crate::catalog;
use crate::catalog::values::with_notes;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::sync::Arc;
use tokio::sync::{oneshot, watch};

pub(super) struct Server {
    info: ServerConfig,
    tools: Vec<Arc<Tool>>,
    calls: Arc<Calls>,
}

impl Server {
    pub(super) fn new(tools: Vec<Tool>, calls: Calls) -> Self {
        let (program, fence) = (&calls.setup.program, &calls.setup.fence);
        let root = program.own_command();
        let tools = tools.into_iter().map(Arc::new).collect();

        let base = program.launch.clone().unwrap_or_default();
        let usage = format!(
            "Pass `cwd`, the absolute path of the directory to work in. A call without it works in {}. \
             Every answer says where it worked, in `meta.cwd`.",
            base.display()
        );
        let allowed = Some(fence.list()).filter(|list| !list.is_empty());
        let allowed = allowed.map(|list| match program.adopted() {
            Some(_) => format!(
                "`cwd` must lie under one of these, but path arguments cannot be checked: {list}"
            ),
            None => format!("Paths must lie under one of: {list}"),
        });
        let about = root.get_about().map(ToString::to_string).unwrap_or_default();
        let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(root.get_name(), catalog::version(&root)))
            .with_instructions(with_notes(about, [&*usage].into_iter().chain(allowed.as_deref())));
        Self { info, tools, calls: Arc::new(calls) }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        self.info.clone()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|tool| tool.listing()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let by_name = self.tools.iter().find(|tool| tool.name == request.name);
        let by_path = || self.tools.iter().find(|tool| tool.path == request.name);
        let Some(tool) = by_name.or_else(by_path) else {
            let message = format!("there is no tool `{}`; tools/list names them all", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let arguments = request.arguments.into_iter().flatten();
        let arguments = arguments
            .map(|(name, value)| (names::of_argument(&name).into_owned(), value))
            .collect();
        let answer = |reports| {
            self.calls.answer(Arc::clone(tool), arguments, reports, context.ct.cancelled())
        };
        let Some(token) = context.meta.get_progress_token() else {
            return Ok(answer(None).await.into());
        };
        // The notifications end first, so that none follows the result.
        let ((reports, latest), (answering, answered)) =
            (watch::channel(Report::default()), oneshot::channel::<()>());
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
