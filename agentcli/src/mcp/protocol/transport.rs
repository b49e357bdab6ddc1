//! The protocol's two streams, each with a thread, and moved out of the commands' reach.
//!
//! rmcp's stdio transport is not used. It reads descriptor 0, which a command could read too, and
//! it leaves a line that is not JSON unanswered.

use super::backlog::Backlog;
use super::incoming::{self, Incoming};
use super::outgoing;
use super::shutdown::Shutdown;
use crate::sys::process_tree::GRACE_PERIOD;
use crate::sys::{self, OriginalStream, sync};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use std::future::ready;
use std::io::{self, BufReader, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use tokio::sync::mpsc as async_mpsc;
use tokio::time::{self, Instant};

/// How long an ending server waits for a client that reads nothing.
const STALLED_CLIENT_TIMEOUT: Duration = Duration::from_secs(4);

/// How long an ending server waits for its calls. Only a hung disk needs this much.
const STUCK_CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// The end of the two streams that rmcp holds.
pub(crate) struct StdioTransport {
    inbox: async_mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Outbox,
    shutdown: Arc<Shutdown>,
    /// When stdin ended, or the server was told to stop. rmcp drops and restarts `receive` on every
    /// event, so that future cannot hold this.
    input_ended_at: Option<Instant>,
}

/// A handle on the thread that writes to the client, which outlives rmcp's session.
pub(crate) struct WriterThread {
    outbox: Outbox,
    stdout: Arc<OriginalStream>,
    result: mpsc::Receiver<io::Result<()>>,
}

/// The queue of the writer thread.
#[derive(Clone)]
struct Outbox {
    tasks: mpsc::Sender<WriterTask>,
    backlog: Arc<Backlog>,
}

enum WriterTask {
    Write(String),
    Finish,
}

impl StdioTransport {
    /// Takes over the two streams: from now on descriptor 0 is empty, and descriptor 1 leads to
    /// stderr. The server is shut down when the client leaves.
    pub(crate) fn open(
        shutdown: &Arc<Shutdown>,
        backlog: Arc<Backlog>,
    ) -> io::Result<(Self, WriterThread)> {
        let stdin = sys::divert_stdin()?;
        let stdout = Arc::new(sys::divert_stdout()?);
        let (task_sender, tasks) = mpsc::channel();
        let outbox = Outbox { tasks: task_sender, backlog: Arc::clone(&backlog) };

        let inbox = spawn_reader(stdin, outbox.clone(), Arc::clone(shutdown))?;
        let result = spawn_writer(Arc::clone(&stdout), tasks, backlog, Arc::clone(shutdown))?;

        let transport = Self {
            inbox,
            outbox: outbox.clone(),
            shutdown: Arc::clone(shutdown),
            input_ended_at: None,
        };
        Ok((transport, WriterThread { outbox, stdout, result }))
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.outbox.send(message);
        ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if self.input_ended_at.is_none() {
            tokio::select! {
                message = self.inbox.recv() => if message.is_some() {
                    return message;
                },
                _ = self.shutdown.requested() => {}
            }
        }
        let deadline = *self.input_ended_at.get_or_insert_with(Instant::now) + STUCK_CALL_TIMEOUT;

        // Once rmcp learns of the end, it drops any answer that takes more than 5 s. Stopping a
        // call can take longer, so rmcp is told only when the calls have been answered. The yield
        // lets the handler of the last request start, and be counted.
        tokio::task::yield_now().await;
        let _ = time::timeout_at(deadline, self.shutdown.calls_answered()).await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriterThread {
    /// Waits until everything sent so far is written, for as long as the client goes on reading.
    pub(crate) fn finish(self) -> io::Result<()> {
        let _ = self.outbox.tasks.send(WriterTask::Finish);
        loop {
            let progress_before = self.stdout.progress();
            if let Ok(result) = self.result.recv_timeout(STALLED_CLIENT_TIMEOUT) {
                return match result {
                    // A client may leave without reading its last answers.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                    result => result,
                };
            }
            if self.stdout.progress() == progress_before {
                return Err(io::Error::other("the client has not read its last answers"));
            }
        }
    }
}

impl Outbox {
    fn send(&self, message: ServerJsonRpcMessage) {
        let line = outgoing::serialize(message) + "\n";
        self.backlog.add(line.len());
        // A writer that has failed has shut the server down, and `WriterThread::finish` says why.
        let _ = self.tasks.send(WriterTask::Write(line));
    }
}

/// Returns the channel on which the client's messages arrive.
fn spawn_reader(
    stdin: OriginalStream,
    outbox: Outbox,
    shutdown: Arc<Shutdown>,
) -> io::Result<async_mpsc::Receiver<ClientJsonRpcMessage>> {
    let (message_sender, messages) = async_mpsc::channel(1);
    sync::spawn_thread(move || {
        read_messages(&stdin, &message_sender, &outbox);
        drop(message_sender);
        // A script may close stdin straight after its last request, and still want the answer.
        sync::sleep(GRACE_PERIOD);
        shutdown.client_left();
    })?;
    Ok(messages)
}

/// Passes each valid message on to rmcp, and answers each invalid one, until stdin ends.
fn read_messages(
    stdin: &OriginalStream,
    messages: &async_mpsc::Sender<ClientJsonRpcMessage>,
    outbox: &Outbox,
) {
    let mut stream = BufReader::new(stdin);
    while let Ok(Some(incoming)) = incoming::read_line(&mut stream) {
        match incoming {
            Incoming::Message(message) => _ = messages.blocking_send(*message),
            Incoming::Invalid(error, id) => outbox.send(ServerJsonRpcMessage::error(error, id)),
            Incoming::Ignored => {}
        }
        while outbox.backlog.is_full() && !sys::writer_has_closed(stdin) {
            sync::sleep(Backlog::POLL_INTERVAL);
        }
    }
}

/// Returns the channel on which the thread says how it has ended.
fn spawn_writer(
    stdout: Arc<OriginalStream>,
    tasks: mpsc::Receiver<WriterTask>,
    backlog: Arc<Backlog>,
    shutdown: Arc<Shutdown>,
) -> io::Result<mpsc::Receiver<io::Result<()>>> {
    let (result_sender, result_receiver) = mpsc::channel();
    sync::spawn_thread(move || {
        let result = write_lines(&stdout, &tasks, &backlog);
        if result.is_err() {
            shutdown.client_left();
        }
        let _ = result_sender.send(result);
    })?;
    Ok(result_receiver)
}

fn write_lines(
    mut stdout: &OriginalStream,
    tasks: &mpsc::Receiver<WriterTask>,
    backlog: &Backlog,
) -> io::Result<()> {
    while let Ok(WriterTask::Write(line)) = tasks.recv() {
        stdout.write_all(line.as_bytes())?;
        backlog.remove(line.len());
    }
    Ok(())
}
