//! How a supervisor describes a pipe to the worker that inherits it.

/// One end of a pipe that a worker inherits.
#[derive(Clone, Copy)]
pub(crate) struct InheritedPipe {
    /// The file descriptor, or on Windows the handle.
    pub(super) descriptor: usize,
    /// Tells the pipe from another file that reuses its descriptor. This is the inode, or on
    /// Windows the pid of the process that created the pipe.
    pub(super) identity: u64,
}

impl InheritedPipe {
    /// Formats the pipe as `DESCRIPTOR:IDENTITY`.
    pub(super) fn encode(self) -> String {
        format!("{}:{}", self.descriptor, self.identity)
    }

    /// The reverse of [`encode`](Self::encode).
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (descriptor, identity) = text.split_once(':')?;
        Some(Self { descriptor: descriptor.parse().ok()?, identity: identity.parse().ok()? })
    }
}
