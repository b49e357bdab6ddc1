//! The answers to the client's requests: the server's description, `tools/list` and `tools/call`.

use super::scheduler::Scheduler;
use crate::call::ProgressReport;
use crate::describe::catalog;
use crate::describe::catalog::values::append_sentences;
use crate::hosts::Host;
use crate::mcp::protocol::{Backlog, progress};
use crate::mcp::tool_call::{ServerContext, ToolCall};
use crate::mcp::tools::{Tool, names};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::sync::Arc;
use tokio::sync::watch;

const USAGE: &str = "Always pass `cwd`: the absolute path of the directory that you are working in now, \
    which is the worktree if you have moved to one. Every answer says where it worked, in `meta.cwd`. \
    Where a tool has them, `timeout` takes a duration such as 30s, `max_output` cuts an answer to that \
    many bytes, and `validate_only` checks the arguments and runs nothing.";

pub(super) struct RequestHandler {
    info: ServerConfig,
    tools: Vec<Arc<Tool>>,
    scheduler: Scheduler,
}

impl RequestHandler {
    pub(super) fn new(server: ServerContext, tools: Vec<Tool>, backlog: Arc<Backlog>) -> Self {
        Self {
            info: server_info(&server),
            tools: tools.into_iter().map(Arc::new).collect(),
            scheduler: Scheduler::new(server, backlog),
        }
    }

    fn unknown_tool(&self, name: &str) -> ErrorData {
        // A caller may have taken a command's dotted name from the manifest, or from `meta.command`.
        let is_meant =
            |tool: &&Arc<Tool>| tool.command_name == name && !tool.always_passes_switch();
        let advice = match self.tools.iter().find(is_meant) {
            Some(tool) => format!("that command is the tool `{}`", tool.name),
            None => "tools/list names them all".to_owned(),
        };
        ErrorData::invalid_params(format!("there is no tool `{name}`; {advice}"), None)
    }
}

impl ServerHandler for RequestHandler {
    fn get_info(&self) -> ServerConfig {
        self.info.clone()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let cursor = page.and_then(|page| page.cursor);
        if cursor.is_some_and(|cursor| !cursor.is_empty()) {
            let message = "the tools are on one page, so leave out `cursor`";
            return Err(ErrorData::invalid_params(message, None));
        }

        let host = requesting_host(&context);
        let listings = self.tools.iter().map(|tool| tool.listing(host));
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
        let tool_call = ToolCall {
            tool: Arc::clone(tool),
            arguments: with_listed_names(request.arguments.unwrap_or_default()),
            host: requesting_host(&context),
        };

        let cancelled = context.ct.cancelled();
        let result = match context.meta.get_progress_token() {
            Some(token) => {
                let (report_sender, reports) = watch::channel(ProgressReport::default());
                let running = self.scheduler.run(tool_call, Some(report_sender), cancelled);
                progress::notify_during(running, &context.peer, token, reports).await
            }
            None => self.scheduler.run(tool_call, None, cancelled).await,
        };
        Ok(result.into())
    }
}

fn server_info(server: &ServerContext) -> ServerConfig {
    let root = server.program.authors_command();
    let about = root.get_about().map(ToString::to_string).unwrap_or_default();
    let mut instructions = append_sentences(about, [USAGE]);
    if !server.allowed_paths.allows_everything() {
        let rule = format!("Paths must lie under one of: {}", server.allowed_paths.description());
        instructions = append_sentences(instructions, [rule.as_str()]);
    }

    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_server_info(Implementation::new(root.get_name(), catalog::version(&root)))
        .with_instructions(instructions)
}

/// `None` if the client is not a host that the framework knows.
fn requesting_host(context: &RequestContext<RoleServer>) -> Option<Host> {
    Host::with_client_name(&context.client_info()?.name)
}

/// A parameter whose name is too long is listed under a shorter one, and a call may use either.
fn with_listed_names(arguments: JsonObject) -> JsonObject {
    let rename = |(name, value): (String, _)| (names::param_name(&name).into_owned(), value);
    arguments.into_iter().map(rename).collect()
}
