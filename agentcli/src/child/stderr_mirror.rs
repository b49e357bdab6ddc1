//! Copying a child's output to stderr, without letting a slow reader defeat the child's timeout.

use crate::call::Progress;
use crate::sys::sync;
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// How long, in all, writes may still take after the timeout. They show the child's last output.
const OVERTIME: Duration = Duration::from_millis(500);

pub(super) struct StderrMirror {
    progress: Arc<Progress>,
    /// `None` if the child has no timeout. A slow reader then simply holds the child up.
    timed_writer: Option<TimedWriter>,
}

impl StderrMirror {
    pub(super) fn new(progress: &Arc<Progress>, timeout: Option<Duration>) -> io::Result<Self> {
        let timed_writer = match timeout {
            Some(timeout) => Some(TimedWriter::start(Arc::clone(progress), timeout)?),
            None => None,
        };
        Ok(Self { progress: Arc::clone(progress), timed_writer })
    }

    /// Whether there is a progress bar, which would be drawn over an unfinished line.
    pub(super) fn needs_whole_lines(&self) -> bool {
        self.progress.has_bar()
    }

    pub(super) fn write(&self, bytes: &[u8]) {
        match &self.timed_writer {
            Some(writer) => writer.write(bytes),
            None => write_to_stderr(&self.progress, bytes),
        }
    }

    /// Whether a write took too long, so that the output after it was not shown.
    pub(super) fn has_given_up(&self) -> bool {
        self.timed_writer.as_ref().is_some_and(|writer| writer.has_given_up.get())
    }
}

/// A blocked write cannot time out. So a thread does the writing, and the wait for that thread can.
struct TimedWriter {
    /// Takes bytes to the thread.
    chunks: Sender<Vec<u8>>,
    /// The thread signals here each time that it has written a chunk.
    written: Receiver<()>,
    started: Instant,
    timeout: Duration,
    overtime_left: Cell<Duration>,
    has_given_up: Cell<bool>,
}

impl TimedWriter {
    fn start(progress: Arc<Progress>, timeout: Duration) -> io::Result<Self> {
        let (chunk_sender, chunk_receiver) = mpsc::channel::<Vec<u8>>();
        let (written_sender, written_receiver) = mpsc::channel();
        sync::spawn_thread(move || {
            for chunk in chunk_receiver {
                write_to_stderr(&progress, &chunk);
                let _ = written_sender.send(());
            }
        })?;
        Ok(Self {
            chunks: chunk_sender,
            written: written_receiver,
            started: Instant::now(),
            timeout,
            overtime_left: Cell::new(OVERTIME),
            has_given_up: Cell::new(false),
        })
    }

    fn write(&self, bytes: &[u8]) {
        if self.has_given_up.get() {
            return;
        }
        let time_left = self.timeout.saturating_sub(self.started.elapsed());
        let overtime_left = self.overtime_left.get();

        let write_started = Instant::now();
        let _ = self.chunks.send(bytes.to_vec());
        if self.written.recv_timeout(time_left.saturating_add(overtime_left)).is_err() {
            self.has_given_up.set(true);
            // The reader sees this notice if it ever reads on.
            let _ = self.chunks.send(b"\n[... the rest was not shown ...]\n".to_vec());
        }

        let overtime_used = write_started.elapsed().saturating_sub(time_left);
        self.overtime_left.set(overtime_left.saturating_sub(overtime_used));
    }
}

fn write_to_stderr(progress: &Progress, bytes: &[u8]) {
    // A closed stderr is no reason to fail the child.
    let _ = progress.without_bar(|| io::stderr().write_all(bytes));
}
