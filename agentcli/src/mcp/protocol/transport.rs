//! The protocol's two streams, moved out of the commands' reach.
//!
//! rmcp's own stdio transport reads descriptor 0, where a command could too, and leaves a line
//! that is not JSON unanswered.

use crate::call::StopReason;
use crate::mcp::protocol::incoming::{self, Incoming};
use crate::mcp::protocol::shutdown::Halt;
use crate::mcp::tool_call::result;
use crate::sys::family::GRACE;
use crate::sys::{self, Blocking, sync};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use std::future::ready;
use std::io::{self, BufReader, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;
use tokio::sync::mpsc as async_mpsc;

/// The bytes that wait for the client to read them. While they are many, no request is read and no
/// call starts.
#[derive(Default)]
pub(crate) struct Backlog(AtomicUsize);

impl Backlog {
    pub(crate) const POLL: Duration = Duration::from_millis(10);

    pub(crate) fn is_full(&self) -> bool {
        self.0.load(Relaxed) > 4 << 20
    }
}

#[derive(Clone)]
struct Outbox {
    /// `None` ends the writer.
    lines: mpsc::Sender<Option<String>>,
    backlog: Arc<Backlog>,
}

impl Outbox {
    /// If the writer has failed, it has stopped the server, and `finish` will say why.
    fn send(&self, message: ServerJsonRpcMessage) {
        let line = result::to_line(message) + "\n";
        self.backlog.0.fetch_add(line.len(), Relaxed);
        let _ = self.lines.send(Some(line));
    }
}

pub(crate) struct Stdio {
    inbox: async_mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Outbox,
    server: Arc<Halt>,
}

pub(crate) struct Writer {
    outbox: Outbox,
    stdout: Arc<Blocking>,
    ended: mpsc::Receiver<io::Result<()>>,
}

impl Stdio {
    /// From now on descriptor 0 is empty, and descriptor 1 leads to stderr. `server` is stopped
    /// when the client leaves.
    pub(crate) fn take(server: &Arc<Halt>, backlog: Arc<Backlog>) -> io::Result<(Self, Writer)> {
        let (stdin, stdout) = (sys::divert_stdin()?, Arc::new(sys::divert_stdout()?));
        let (arrivals, inbox) = async_mpsc::channel(1);
        let ((lines, departures), (end, ended)) = (mpsc::channel(), mpsc::channel());
        let outbox = Outbox { lines, backlog: Arc::clone(&backlog) };

        let (refusals, call) = (outbox.clone(), Arc::clone(&server.call));
        thread::Builder::new().spawn(move || {
            read(&stdin, &arrivals, &refusals);
            drop(arrivals);
            // A script may close stdin straight after its last request, and still want the answer.
            sync::sleep(GRACE);
            call.cancel(StopReason::Client);
        })?;
        let (out, call) = (Arc::clone(&stdout), Arc::clone(&server.call));
        thread::Builder::new().spawn(move || {
            end.send(
                write(&out, &departures, &backlog).inspect_err(|_| call.cancel(StopReason::Client)),
            )
        })?;
        let transport = Self { inbox, outbox: outbox.clone(), server: Arc::clone(server) };
        Ok((transport, Writer { outbox, stdout, ended }))
    }
}

impl Writer {
    /// Waits until everything sent so far is written, for as long as the client goes on reading.
    pub(crate) fn finish(self) -> io::Result<()> {
        const PATIENCE: Duration = Duration::from_secs(4);
        let _ = self.outbox.lines.send(None);
        loop {
            let before = self.stdout.progress();
            match self.ended.recv_timeout(PATIENCE) {
                Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error),
                Ok(_) => return Ok(()),
                Err(_) if self.stdout.progress() == before => {
                    return Err(io::Error::other("the client has not read its last answers"));
                }
                Err(_) => {}
            }
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.outbox.send(message);
        ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        tokio::select! {
            message = self.inbox.recv() => message,
            _ = self.server.stopped() => None,
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read(stdin: &Blocking, arrivals: &async_mpsc::Sender<ClientJsonRpcMessage>, refusals: &Outbox) {
    let mut lines = BufReader::new(stdin);
    while let Ok(Some(incoming)) = incoming::next(&mut lines) {
        match incoming {
            Incoming::Message(message) => drop(arrivals.blocking_send(*message)),
            Incoming::Refused(error, id) => refusals.send(ServerJsonRpcMessage::error(error, id)),
            Incoming::Nothing => {}
        }
        while refusals.backlog.is_full() && !sys::writer_left(stdin) {
            sync::sleep(Backlog::POLL);
        }
    }
}

fn write(
    mut stdout: &Blocking,
    departures: &mpsc::Receiver<Option<String>>,
    backlog: &Backlog,
) -> io::Result<()> {
    while let Ok(Some(line)) = departures.recv() {
        stdout.write_all(line.as_bytes())?;
        backlog.0.fetch_sub(line.len(), Relaxed);
    }
    Ok(())
}
