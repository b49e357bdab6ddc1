//! The running server, from its start until the client leaves or a signal stops it.

mod handler;
mod running_call;
mod saved_files;
mod scheduler;

use super::protocol::{Backlog, StdioTransport};
use super::tool_call::ServerContext;
use super::tools::Tool;
use crate::error::Error;
use crate::output;
use crate::sys::process_tree::{FirstSignal, uninterrupted_pause};
use handler::RequestHandler;
use rmcp::service::ServerInitializeError;
use std::fmt::Display;
use std::sync::Arc;
use std::{panic, thread};
use tokio::runtime::{Builder, Handle};

/// Serves `tools` on stdin and stdout, and returns when the server has stopped.
pub(super) fn run(context: ServerContext, tools: Vec<Tool>) -> Result<(), Error> {
    // The system gives a signal to the main thread, so a server on that thread learns of it first.
    if Handle::try_current().is_err() {
        return run_on_this_thread(context, tools);
    }

    // The author's `main` is async, and tokio's runtimes do not nest on one thread.
    let thread = thread::Builder::new().spawn(move || run_on_this_thread(context, tools));
    match thread.map_err(server_failed)?.join() {
        Ok(result) => result,
        Err(payload) => panic::resume_unwind(payload),
    }
}

fn run_on_this_thread(context: ServerContext, tools: Vec<Tool>) -> Result<(), Error> {
    let _ = output::saved::ON_KEEP.set(saved_files::record);
    let shutdown = Arc::clone(&context.shutdown);
    let backlog = Arc::new(Backlog::default());
    let handler = RequestHandler::new(context, tools, Arc::clone(&backlog));

    // A call that is stuck on a hung mount keeps its thread, and must hold up no other call.
    let runtime = Builder::new_current_thread()
        .max_blocking_threads(usize::MAX)
        .enable_time()
        .build()
        .map_err(server_failed)?;
    let (transport, writer) = StdioTransport::open(&shutdown, backlog).map_err(server_failed)?;

    let session_result = runtime.block_on(run_session(handler, transport));

    runtime.shutdown_background();
    shutdown.server_call.children.stop(FirstSignal::Terminate, &mut uninterrupted_pause);
    writer.finish().map_err(server_failed)?;
    session_result
}

async fn run_session(handler: RequestHandler, transport: StdioTransport) -> Result<(), Error> {
    let session = match rmcp::serve_server(handler, transport).await {
        Ok(session) => session,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(cause) => return Err(server_failed(cause)),
    };
    session.waiting().await.map_err(server_failed)?;
    Ok(())
}

fn server_failed(cause: impl Display) -> Error {
    Error::general(format!("the MCP server failed: {cause}"))
}
