//! Following a child to its end, while reading the pipes that it writes to.

use super::sync;
use crate::sys;
use std::io::{self, PipeReader, Read};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// How soon the child's end is noticed while a child of its own holds the pipes open.
const POLL: Duration = Duration::from_millis(20);
/// The least time for which the pipes of an ended child are read.
const LINGER: Duration = Duration::from_millis(50);
/// A process that outlives the child, and holds its output, is taken for a daemon after this long a
/// silence, or after this long in all. Until then it may be a filter, such as a `tee`.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
const LONGEST_DRAIN: Duration = Duration::from_secs(10);
/// The most that a pipe can hold: what the child may have left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// Where the bytes of a pipe go.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// What became of the output of a child that has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drained {
    Whole,
    /// A process that it left behind may write more.
    StillOpen,
}

pub(crate) struct Follower<'a> {
    pub(crate) child: Child,
    /// The pipes that have not ended.
    feeds: Vec<Feed<'a>>,
    buffer: Vec<u8>,
    last_heard: Instant,
}

struct Feed<'a> {
    pipe: PipeReader,
    sink: Sink<'a>,
    /// It is the child's stdout or stderr, which other processes may write to in its place.
    is_output: bool,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(child: Child) -> Self {
        Self { child, feeds: Vec::new(), buffer: vec![0; 1 << 16], last_heard: Instant::now() }
    }

    /// Reads whichever of the child's stdout and stderr are piped, and closes its stdin.
    pub(crate) fn of_output(child: Child, [out, err]: [Sink<'a>; 2]) -> Self {
        let mut follower = Self::new(child);
        drop(follower.child.stdin.take());
        if let Some(stdout) = follower.child.stdout.take() {
            follower.read_output(sys::as_pipe(stdout), out);
        }
        if let Some(stderr) = follower.child.stderr.take() {
            follower.read_output(sys::as_pipe(stderr), err);
        }
        follower
    }

    pub(crate) fn read_output(&mut self, pipe: PipeReader, sink: Sink<'a>) {
        self.feeds.push(Feed { pipe, sink, is_output: true });
    }

    /// For a pipe that only the child itself writes to.
    pub(crate) fn read_notes(&mut self, pipe: PipeReader, sink: Sink<'a>) {
        self.feeds.push(Feed { pipe, sink, is_output: false });
    }

    /// Reads until the child has ended.
    pub(crate) fn wait(&mut self) -> io::Result<ExitStatus> {
        while !self.feeds.is_empty() && self.child.try_wait()?.is_none() {
            self.read(POLL);
        }
        self.child.wait()
    }

    /// As [`wait`](Self::wait), but `None` once `gives_up`.
    pub(crate) fn wait_unless(
        &mut self,
        gives_up: &dyn Fn() -> bool,
    ) -> io::Result<Option<ExitStatus>> {
        // A child whose pipes have ended is usually about to end too.
        let mut nap = Duration::from_micros(100);
        loop {
            let status = self.child.try_wait()?;
            if status.is_some() || gives_up() {
                return Ok(status);
            }
            if self.feeds.is_empty() {
                sync::sleep(nap);
                nap = POLL.min(nap * 2);
            } else {
                self.read(POLL);
            }
        }
    }

    /// Takes in the rest of the output of a child that has ended. It waits for a process that has
    /// outlived the child, but not once `gives_up`, and not for a daemon.
    pub(crate) fn drain(&mut self, gives_up: &dyn Fn() -> bool) -> Drained {
        let ended = Instant::now();
        self.last_heard = ended;
        while self.has_open_output() && !gives_up() {
            if self.last_heard.elapsed() >= LONGEST_SILENCE || ended.elapsed() >= LONGEST_DRAIN {
                break;
            }
            self.read(POLL);
        }
        self.linger(LINGER);
        if self.has_open_output() { Drained::StillOpen } else { Drained::Whole }
    }

    fn has_open_output(&self) -> bool {
        self.feeds.iter().any(|feed| feed.is_output)
    }

    /// Reads for `time`, and then what is still waiting in the pipes.
    fn linger(&mut self, time: Duration) {
        let (since, mut late_bytes) = (Instant::now(), 0);
        while !self.feeds.is_empty() {
            let left = time.saturating_sub(since.elapsed());
            let count = self.read(left);
            late_bytes += count;
            if left.is_zero() && (count == 0 || late_bytes > 3 * PIPE_CAPACITY) {
                break;
            }
        }
    }

    /// Lets `time` pass, without leaving a child that is being stopped blocked on a full pipe.
    pub(crate) fn pause(&mut self, time: Duration) {
        let since = Instant::now();
        self.linger(time);
        sync::sleep(time.saturating_sub(since.elapsed()));
    }

    /// Reads once from each pipe that is ready within `time`, drops those that have ended, and says
    /// how many bytes came.
    fn read(&mut self, time: Duration) -> usize {
        let pipes: Vec<_> = self.feeds.iter().map(|feed| &feed.pipe).collect();
        let mut ready = sys::readable(&pipes, time, self.last_heard.elapsed()).into_iter();
        let mut total = 0;
        self.feeds.retain_mut(|Feed { pipe, sink, .. }| {
            if ready.next() != Some(true) {
                return true;
            }
            let count = pipe.read(&mut self.buffer).unwrap_or(0);
            sink(&self.buffer[..count]);
            total += count;
            count > 0
        });
        if total > 0 {
            self.last_heard = Instant::now();
        }
        total
    }
}

impl Drop for Follower<'_> {
    fn drop(&mut self) {
        self.feeds.drain(..).for_each(|feed| sys::discard_rest(feed.pipe));
    }
}
