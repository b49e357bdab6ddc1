//! Copying a child's output to stderr, without letting a slow reader defeat the child's time limit.

use crate::call::Progress;
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long the reader may take in all, after the limit, over the child's last words.
const OVERTIME: Duration = Duration::from_millis(500);

pub(super) struct Mirror {
    progress: Arc<Progress>,
    /// `None` if the child has no limit. It is then simply held up by a slow reader.
    writer: Option<TimedWriter>,
}

/// A blocked write has no time limit. So a thread writes, and the wait for that thread has one.
struct TimedWriter {
    pieces: Sender<Vec<u8>>,
    written: Receiver<()>,
    started: Instant,
    limit: Duration,
    overtime_left: Cell<Duration>,
    has_given_up: Cell<bool>,
}

impl Mirror {
    pub(super) fn new(progress: &Arc<Progress>, limit: Option<Duration>) -> io::Result<Self> {
        let writer = limit.map(|limit| TimedWriter::start(Arc::clone(progress), limit));
        Ok(Self { progress: Arc::clone(progress), writer: writer.transpose()? })
    }

    /// A bar would be drawn over an unfinished line.
    pub(super) fn needs_whole_lines(&self) -> bool {
        self.progress.has_bar()
    }

    pub(super) fn show(&self, bytes: &[u8]) {
        match &self.writer {
            Some(writer) => writer.write(bytes),
            None => write_to_stderr(&self.progress, bytes),
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| writer.has_given_up.get())
    }
}

impl TimedWriter {
    fn start(progress: Arc<Progress>, limit: Duration) -> io::Result<Self> {
        let (pieces, to_write) = mpsc::channel::<Vec<u8>>();
        let (done, written) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            for piece in to_write {
                write_to_stderr(&progress, &piece);
                let _ = done.send(());
            }
        })?;
        Ok(Self {
            pieces,
            written,
            started: Instant::now(),
            limit,
            overtime_left: Cell::new(OVERTIME),
            has_given_up: Cell::new(false),
        })
    }

    fn write(&self, bytes: &[u8]) {
        if self.has_given_up.get() {
            return;
        }
        let time_left = self.limit.saturating_sub(self.started.elapsed());
        let overtime_left = self.overtime_left.get();
        let since = Instant::now();
        let _ = self.pieces.send(bytes.to_vec());
        if self.written.recv_timeout(time_left.saturating_add(overtime_left)).is_err() {
            self.has_given_up.set(true);
            // In case the reader comes back.
            let _ = self.pieces.send(b"\n[... the rest was not shown ...]\n".to_vec());
        }
        let overtime = since.elapsed().saturating_sub(time_left);
        self.overtime_left.set(overtime_left.saturating_sub(overtime));
    }
}

/// That stderr is closed is no reason to fail the child.
fn write_to_stderr(progress: &Progress, bytes: &[u8]) {
    let _ = progress.without_bar(|| io::stderr().write_all(bytes));
}
