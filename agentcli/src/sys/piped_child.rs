//! Waiting for a child to exit, while reading the pipes that it writes to.
//!
//! The end of a pipe does not show that the child has exited, nor the other way round. The child
//! may close a pipe early, or leave it open in a process that outlives the child.

use super::{platform, sync};
use std::io::{self, PipeReader, Read};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// How soon the child's exit is noticed while another process holds the pipes open.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The shortest time for which open pipes are still read after the child has exited.
const SHORTEST_DRAIN: Duration = Duration::from_millis(50);
/// A process that outlives the child and holds its output open may be a filter, such as `tee`. It
/// counts as a daemon once it has written nothing for this long.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
/// A process that outlives the child by this long counts as a daemon even if it keeps writing.
const LONGEST_DRAIN: Duration = Duration::from_secs(10);

/// The most that the child can have left unread: three full pipes of the largest size.
const MOST_UNREAD_BYTES: usize = 3 * 1024 * 1024;
const READ_BUFFER_SIZE: usize = 64 * 1024;

/// Receives the bytes that are read from a pipe, and then an empty slice when the pipe ends.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Whether all the output of a child was read after it exited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DrainOutcome {
    Complete,
    /// A process that the child left behind may write more.
    StillOpen,
}

/// A child process, together with the pipes that are read from it.
pub(crate) struct PipedChild<'a> {
    pub(crate) child: Child,
    /// A pipe is removed when it ends.
    pipes: Vec<OpenPipe<'a>>,
    buffer: Vec<u8>,
    /// When any pipe last gave bytes.
    last_activity: Instant,
}

struct OpenPipe<'a> {
    reader: PipeReader,
    sink: Sink<'a>,
    /// Whether this is stdout or stderr, which the child's descendants may write to as well.
    is_output: bool,
}

impl<'a> PipedChild<'a> {
    pub(crate) fn new(child: Child) -> Self {
        let buffer = vec![0; READ_BUFFER_SIZE];
        Self { child, pipes: Vec::new(), buffer, last_activity: Instant::now() }
    }

    /// Closes the child's stdin, and adds whichever of its stdout and stderr are piped.
    pub(crate) fn from_stdio(child: Child, [stdout_sink, stderr_sink]: [Sink<'a>; 2]) -> Self {
        let mut piped = Self::new(child);
        drop(piped.child.stdin.take());
        if let Some(stdout) = piped.child.stdout.take() {
            piped.add_output_pipe(platform::into_pipe_reader(stdout), stdout_sink);
        }
        if let Some(stderr) = piped.child.stderr.take() {
            piped.add_output_pipe(platform::into_pipe_reader(stderr), stderr_sink);
        }
        piped
    }

    /// Adds the pipe of the child's stdout or stderr.
    pub(crate) fn add_output_pipe(&mut self, reader: PipeReader, sink: Sink<'a>) {
        self.pipes.push(OpenPipe { reader, sink, is_output: true });
    }

    /// Adds a pipe that only the child itself writes to. [`drain`](Self::drain) does not wait for
    /// such a pipe to end.
    pub(crate) fn add_message_pipe(&mut self, reader: PipeReader, sink: Sink<'a>) {
        self.pipes.push(OpenPipe { reader, sink, is_output: false });
    }

    /// Reads the pipes until the child has exited.
    pub(crate) fn wait(&mut self) -> io::Result<ExitStatus> {
        while !self.pipes.is_empty() && self.child.try_wait()?.is_none() {
            self.read_once(POLL_INTERVAL);
        }
        self.child.wait()
    }

    /// Like [`wait`](Self::wait), but returns `None` as soon as `should_give_up` returns true.
    pub(crate) fn wait_unless(
        &mut self,
        should_give_up: &dyn Fn() -> bool,
    ) -> io::Result<Option<ExitStatus>> {
        // A child whose pipes have ended is usually about to exit, so the first sleeps are short.
        let mut sleep_time = Duration::from_micros(100);
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(Some(status));
            }
            if should_give_up() {
                return Ok(None);
            }

            if self.pipes.is_empty() {
                sync::sleep(sleep_time);
                sleep_time = POLL_INTERVAL.min(sleep_time * 2);
            } else {
                self.read_once(POLL_INTERVAL);
            }
        }
    }

    /// Reads the rest of the output, after the child has exited.
    ///
    /// If a process has outlived the child and holds the output open, this waits for that process
    /// until it counts as a daemon, or until `should_give_up` returns true.
    pub(crate) fn drain(&mut self, should_give_up: &dyn Fn() -> bool) -> DrainOutcome {
        let start = Instant::now();
        self.last_activity = start;
        while self.has_open_output() && !should_give_up() {
            let is_silent = self.last_activity.elapsed() >= LONGEST_SILENCE;
            if is_silent || start.elapsed() >= LONGEST_DRAIN {
                break;
            }
            self.read_once(POLL_INTERVAL);
        }
        self.read_for(SHORTEST_DRAIN);

        if self.has_open_output() { DrainOutcome::StillOpen } else { DrainOutcome::Complete }
    }

    /// Lets `duration` pass. The pipes are read meanwhile, so that a child that is being stopped
    /// does not block on a full pipe.
    pub(crate) fn pause(&mut self, duration: Duration) {
        let start = Instant::now();
        self.read_for(duration);
        sync::sleep(duration.saturating_sub(start.elapsed()));
    }

    fn has_open_output(&self) -> bool {
        self.pipes.iter().any(|pipe| pipe.is_output)
    }

    /// Reads for `duration`, and then reads what is still waiting in the pipes. Returns early if
    /// every pipe ends.
    fn read_for(&mut self, duration: Duration) {
        let start = Instant::now();
        let mut total_bytes = 0;
        while !self.pipes.is_empty() {
            let time_left = duration.saturating_sub(start.elapsed());
            let new_bytes = self.read_once(time_left);
            total_bytes += new_bytes;

            // The limit keeps a process that writes without end from holding this loop up.
            let has_read_backlog = new_bytes == 0 || total_bytes > MOST_UNREAD_BYTES;
            if time_left.is_zero() && has_read_backlog {
                break;
            }
        }
    }

    /// Waits up to `timeout` for a pipe to be ready, reads once from each ready pipe, and removes
    /// the pipes that have ended. Returns how many bytes were read.
    fn read_once(&mut self, timeout: Duration) -> usize {
        let readers: Vec<_> = self.pipes.iter().map(|pipe| &pipe.reader).collect();
        let idle_time = self.last_activity.elapsed();
        let mut readiness = platform::poll_readable(&readers, timeout, idle_time).into_iter();

        let mut total_bytes = 0;
        self.pipes.retain_mut(|pipe| {
            let is_ready = readiness.next() == Some(true);
            if !is_ready {
                return true;
            }
            // A pipe that cannot be read counts as ended.
            let len = pipe.reader.read(&mut self.buffer).unwrap_or(0);
            (pipe.sink)(&self.buffer[..len]);
            total_bytes += len;
            len > 0
        });

        if total_bytes > 0 {
            self.last_activity = Instant::now();
        }
        total_bytes
    }
}

impl Drop for PipedChild<'_> {
    fn drop(&mut self) {
        for pipe in self.pipes.drain(..) {
            platform::discard_in_background(pipe.reader);
        }
    }
}
