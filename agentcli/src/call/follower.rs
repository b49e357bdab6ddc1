//! Following a child to its end, while reading the pipes that it writes to.

use crate::{sync, sys};
use std::io::{self, PipeReader, Read};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// How soon the child's end is noticed while a child of its own holds the pipes open.
const POLL: Duration = Duration::from_millis(20);
/// How long a process that outlives the child usually gets to finish its output.
pub(crate) const LINGER: Duration = Duration::from_millis(50);
/// The most that a pipe can hold: what the child may have left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// Where the bytes of a pipe go.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]);

pub(crate) struct Follower<'a> {
    pub(crate) child: Child,
    /// The pipes that have not ended.
    feeds: Vec<(PipeReader, Sink<'a>)>,
    buffer: Vec<u8>,
    last_heard: Instant,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(child: Child, feeds: Vec<(PipeReader, Sink<'a>)>) -> Self {
        Self { child, feeds, buffer: vec![0; 1 << 16], last_heard: Instant::now() }
    }

    /// Reads whichever of the child's stdout and stderr are piped, and closes its stdin.
    pub(crate) fn of_output(mut child: Child, [out, err]: [Sink<'a>; 2]) -> Self {
        drop(child.stdin.take());
        let stdout = child.stdout.take().map(|pipe| (sys::as_pipe(pipe), out));
        let stderr = child.stderr.take().map(|pipe| (sys::as_pipe(pipe), err));
        Self::new(child, stdout.into_iter().chain(stderr).collect())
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

    /// Takes in what an ended child has left in the pipes. One of its own that outlives it, such as
    /// a `tee`, gets `time` to finish.
    pub(crate) fn linger(&mut self, time: Duration) {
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
        let pipes: Vec<_> = self.feeds.iter().map(|(pipe, _)| pipe).collect();
        let mut ready = sys::readable(&pipes, time, self.last_heard.elapsed()).into_iter();
        let mut total = 0;
        self.feeds.retain_mut(|(pipe, sink)| {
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
        self.feeds.drain(..).for_each(|(pipe, _)| sys::discard_rest(pipe));
    }
}
