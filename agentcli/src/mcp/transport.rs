//! The protocol's two streams, moved out of the commands' reach.
//!
//! rmcp's own stdio transport reads descriptor 0, where a command could too, and leaves a line
//! that is not JSON unanswered.

use super::incoming::{self, Incoming};
use crate::call::{Call, GRACE, Stop};
use crate::sys::{self, Blocking};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use std::future::ready;
use std::io::{self, BufReader, Write};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use tokio::sync::mpsc as async_mpsc;

/// `None` ends the writer.
type Outbox = mpsc::Sender<Option<ServerJsonRpcMessage>>;

pub(super) struct Stdio {
    inbox: async_mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Outbox,
    server: Arc<Call>,
}

pub(super) struct Writer {
    outbox: Outbox,
    thread: JoinHandle<io::Result<()>>,
}

impl Stdio {
    /// From now on descriptor 0 is empty, and descriptor 1 leads to stderr. `server` is stopped
    /// when the client leaves.
    pub(super) fn take(server: &Arc<Call>) -> io::Result<(Self, Writer)> {
        let (stdin, stdout) = (sys::divert_stdin()?, sys::divert_stdout()?);
        let (arrivals, inbox) = async_mpsc::channel(1);
        let (outbox, departures) = mpsc::channel();

        let (refusals, call) = (outbox.clone(), Arc::clone(server));
        thread::Builder::new().spawn(move || {
            read(&stdin, &arrivals, &refusals);
            drop(arrivals);
            // A script may close stdin straight after its last request, and still want the answer.
            thread::sleep(GRACE);
            call.cancel(Stop::Client);
        })?;
        let call = Arc::clone(server);
        let thread = thread::Builder::new().spawn(move || {
            write(&stdout, &departures).inspect_err(|_| call.cancel(Stop::Client))
        })?;
        let transport = Self { inbox, outbox: outbox.clone(), server: Arc::clone(server) };
        Ok((transport, Writer { outbox, thread }))
    }
}

impl Writer {
    /// Waits until everything sent so far is written.
    pub(super) fn finish(self) -> io::Result<()> {
        let _ = self.outbox.send(None);
        match self.thread.join() {
            Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // If the writer has failed, it has stopped the server, and `finish` will say why.
        let _ = self.outbox.send(Some(message));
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
    let mut stdin = BufReader::new(stdin);
    while let Ok(Some(incoming)) = incoming::next(&mut stdin) {
        match incoming {
            Incoming::Message(message) => drop(arrivals.blocking_send(*message)),
            Incoming::Refused(error, id) => {
                drop(refusals.send(Some(ServerJsonRpcMessage::error(error, id))))
            }
            Incoming::Nothing => {}
        }
    }
}

fn write(
    mut stdout: &Blocking,
    departures: &mpsc::Receiver<Option<ServerJsonRpcMessage>>,
) -> io::Result<()> {
    while let Ok(Some(message)) = departures.recv() {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        stdout.write_all(&line)?;
    }
    Ok(())
}
