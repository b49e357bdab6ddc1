//! Starting a child, and waiting for it within its timeout.

use super::Command;
use super::finalize::ForcedColour;
use crate::output::Warning;
use crate::sys::piped_child::{DrainOutcome, PipedChild, Sink};
use crate::sys::process_tree::{FirstSignal, ProcessTree, ReapedBy};
use std::io;
use std::path::Path;
use std::process::{Child, ExitStatus, Output, Stdio};
use std::time::Instant;

/// Where a child's stdout and stderr go, unless the author has redirected them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DefaultOutput {
    Inherit,
    Pipe,
}

impl DefaultOutput {
    fn to_stdio(self) -> Stdio {
        match self {
            Self::Inherit => Stdio::inherit(),
            Self::Pipe => Stdio::piped(),
        }
    }
}

/// How a child ended.
#[derive(Clone, Copy)]
pub(super) struct ChildExit {
    pub(super) status: ExitStatus,
    /// The child was stopped at its timeout.
    pub(super) timed_out: bool,
}

impl Command {
    /// Starts the child, with its stdout going to the first of `sinks` and its stderr to the second.
    pub(crate) fn spawn_with_sinks<'a>(
        &mut self,
        sinks: [Sink<'a>; 2],
    ) -> io::Result<PipedChild<'a>> {
        let child = self.start(DefaultOutput::Pipe)?;
        Ok(PipedChild::from_stdio(child, sinks))
    }

    /// Runs the child to its end, and collects all of its stdout and stderr.
    pub(super) fn collect_output(&mut self) -> io::Result<Output> {
        if self.timeout.is_none() {
            let child = self.start(DefaultOutput::Pipe)?;
            let process_id = child.id();
            let output = child.wait_with_output()?;
            self.call.children.forget_child(process_id);
            return Ok(output);
        }

        let mut stdout = Vec::new();
        let mut stderr = Vec::new();
        let mut on_stdout = |bytes: &[u8]| stdout.extend_from_slice(bytes);
        let mut on_stderr = |bytes: &[u8]| stderr.extend_from_slice(bytes);
        let exit = self.run_to_exit(DefaultOutput::Pipe, &mut on_stdout, &mut on_stderr)?;
        let status = self.status_unless_timed_out(exit)?;
        Ok(Output { status, stdout, stderr })
    }

    /// Runs the child until it ends, or is stopped at its timeout. Whichever of its stdout and stderr
    /// are piped go to the sinks.
    pub(super) fn run_to_exit<'a>(
        &mut self,
        output: DefaultOutput,
        on_stdout: Sink<'a>,
        on_stderr: Sink<'a>,
    ) -> io::Result<ChildExit> {
        // A timeout stops this child and its descendants, and not the call's other children.
        let tree = ProcessTree::default();
        let started = Instant::now();
        let child = if self.timeout.is_some() {
            tree.spawn_member(ReapedBy::Anyone, || self.start_with_marker(output, tree.marker()))?
        } else {
            self.start(output)?
        };
        let mut piped_child = PipedChild::from_stdio(child, [on_stdout, on_stderr]);

        let is_overdue = || self.timeout.is_some_and(|timeout| started.elapsed() >= timeout);
        let timed_out = self.timeout.is_some() && piped_child.wait_unless(&is_overdue)?.is_none();
        if timed_out {
            tree.stop(FirstSignal::Terminate, &mut |time| {
                piped_child.pause(time);
                true
            });
            self.call.warn_of_survivors(&tree);
        }
        let status = piped_child.wait()?;
        self.call.children.forget_child(piped_child.child.id());

        let gives_up = || is_overdue() || self.call.stop_reason().is_some();
        if piped_child.drain(&gives_up) == DrainOutcome::StillOpen {
            let program = format!("`{}`", self.get_program().display());
            self.call.warn_once(Warning::output_still_open(&program));
        }
        Ok(ChildExit { status, timed_out })
    }

    pub(super) fn status_unless_timed_out(&self, exit: ChildExit) -> io::Result<ExitStatus> {
        if exit.timed_out
            && let Some(limit) = self.timeout
        {
            let program = self.get_program().display();
            let message = format!("`{program}` was stopped, as it did not finish within {limit:?}");
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        }
        Ok(exit.status)
    }

    /// Starts the child with the variable `marker` set. The child's descendants inherit it, so they
    /// can be told from the call's other processes even after their parents have gone.
    fn start_with_marker(&mut self, output: DefaultOutput, marker: &str) -> io::Result<Child> {
        if !self.is_env_cleared {
            self.inner.env(marker, "1");
        }
        let child = self.start(output);
        // The command may be run again, with another marker.
        self.inner.env_remove(marker);
        child
    }

    /// Starts the child, which is then stopped if the call is.
    pub(super) fn start(&mut self, output: DefaultOutput) -> io::Result<Child> {
        self.finalize_program_and_stdio();
        #[cfg(windows)]
        crate::sys::keep_cmd_in_directory(&mut self.inner)?;

        if !self.is_stdout_redirected {
            self.inner.stdout(output.to_stdio());
        }
        if !self.is_stderr_redirected {
            self.inner.stderr(output.to_stdio());
        }

        let is_redirected = self.is_stdout_redirected || self.is_stderr_redirected;
        let colour = if is_redirected || output == DefaultOutput::Pipe {
            ForcedColour::Drop
        } else {
            ForcedColour::Keep
        };
        self.finalize_environment(colour);

        self.call
            .spawn(ReapedBy::Anyone, || self.inner.spawn())
            .map_err(|cause| self.explain_spawn_error(&cause))
    }

    /// The system gives the same error for a missing program and a missing directory.
    fn explain_spawn_error(&self, cause: &io::Error) -> io::Error {
        let program = Path::new(self.get_program());
        let dir = self.get_current_dir().unwrap_or(&self.base);
        let reason = if let Some(reason) = why_directory_is_unusable(dir) {
            reason
        } else if cause.kind() == io::ErrorKind::NotFound {
            why_program_is_not_found(program).to_owned()
        } else {
            cause.to_string()
        };
        io::Error::new(cause.kind(), format!("cannot run `{}`: {reason}", program.display()))
    }
}

fn why_directory_is_unusable(dir: &Path) -> Option<String> {
    if dir.as_os_str().is_empty() {
        return Some("the name of its directory is empty".to_owned());
    }
    if !dir.exists() {
        return Some(format!("the directory {} does not exist", dir.display()));
    }
    if !dir.is_dir() {
        return Some(format!("{} is not a directory", dir.display()));
    }
    None
}

fn why_program_is_not_found(program: &Path) -> &'static str {
    if !program.is_absolute() {
        "the program was not found on PATH"
    } else if program.exists() {
        "the interpreter that it names does not exist"
    } else {
        "the program does not exist"
    }
}
