//! Starting a worker, and what it does for itself before `main`.
//!
//! Anything done between `fork` and `exec` would rule out `posix_spawn`, which is much quicker. So
//! one variable tells the worker what to do, and [`launch`](super::launch()) reads it.

use super::platform::{self, Tether};
use super::sync::lock;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::process::{self, Child, Command};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub(super) const VARIABLE: &str = "AGENTCLI_WORKER";

/// The line that a worker sends up its link if it exits without having taken its call.
pub(crate) const LEFT_EARLY: &[u8] = b"left early\n";

/// Whether a worker may use its supervisor's terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Terminal {
    Shared,
    Denied,
}

/// The worker's ends of its link: its brief comes down one, and its notes go up the other.
pub(crate) struct LinkEnds {
    pub(crate) down: PipeReader,
    pub(crate) up: PipeWriter,
    /// The writing end of its own stdin, which it keeps open until it takes the link.
    pub(crate) input_hold: Option<PipeWriter>,
}

#[derive(Clone, Copy)]
pub(crate) struct InheritedPipe {
    pub(super) number: usize,
    /// What tells it from any other file that comes to have that number.
    pub(super) identity: u64,
}

/// What a worker knows from the start.
pub(crate) struct Birth {
    pub(crate) supervisor: u32,
    terminal: Terminal,
    /// Down and up. An adopted tool has none.
    link: Option<[InheritedPipe; 2]>,
    /// Only a worker with a link has one.
    input_hold: Option<InheritedPipe>,
}

/// Starts `command` as a worker. It dies with this process for as long as `tether` is kept.
pub(crate) fn spawn_worker(
    command: &mut Command,
    terminal: Terminal,
    ends: Option<LinkEnds>,
    tether: &mut Tether,
) -> io::Result<Child> {
    /// Any child that starts while the ends are open to one would inherit them too.
    static SHARING: Mutex<()> = Mutex::new(());
    let _alone = ends.is_some().then(|| lock(&SHARING));

    let link = match &ends {
        Some(ends) => Some([platform::share(&ends.down)?, platform::share(&ends.up)?]),
        None => None,
    };
    let input_hold = ends.as_ref().and_then(|ends| ends.input_hold.as_ref());
    let input_hold = input_hold.map(platform::share).transpose()?;
    command.env(VARIABLE, Birth { supervisor: process::id(), terminal, link, input_hold }.text());
    if terminal == Terminal::Denied {
        platform::deny_terminal(command);
    }
    let spawned = command.spawn();
    drop(ends);
    let child = spawned?;
    tether.tie(&child);
    Ok(child)
}

impl Birth {
    fn pipes(&self) -> impl Iterator<Item = InheritedPipe> {
        self.link.into_iter().flatten().chain(self.input_hold)
    }

    fn text(&self) -> String {
        let terminal = match self.terminal {
            Terminal::Shared => "shared",
            Terminal::Denied => "denied",
        };
        let mut words = vec![self.supervisor.to_string(), terminal.to_owned()];
        for pipe in self.pipes() {
            words.push(format!("{}:{}", pipe.number, pipe.identity));
        }
        words.join(" ")
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let pipe = |word: &str| {
            let (number, identity) = word.split_once(':')?;
            Some(InheritedPipe { number: number.parse().ok()?, identity: identity.parse().ok()? })
        };
        let mut words = text.split(' ');
        let supervisor = words.next()?.parse().ok()?;
        let terminal = match words.next()? {
            "shared" => Terminal::Shared,
            "denied" => Terminal::Denied,
            _ => return None,
        };
        let link = match words.next() {
            Some(down) => Some([pipe(down)?, pipe(words.next()?)?]),
            None => None,
        };
        let input_hold = words.next().and_then(pipe);
        Some(Self { supervisor, terminal, link, input_hold })
    }

    pub(super) fn take_effect(&self) {
        platform::die_with(self.supervisor);
        if self.terminal == Terminal::Denied {
            platform::leave_terminal();
        }
        for pipe in self.pipes() {
            platform::keep_from_children(pipe);
        }
        if self.link.is_some() {
            platform::at_exit(report_early_exit);
        }
    }

    /// The two ends of the link, down and up. `None` if they are closed, or were taken before.
    pub(crate) fn take_link(&self) -> Option<(File, File)> {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        if IS_TAKEN.swap(true, SeqCst) {
            return None;
        }
        drop(self.input_hold.and_then(platform::take));
        let [down, up] = self.link.filter(|[down, up]| down.number != up.number)?;
        Some((platform::take(down)?, platform::take(up)?))
    }
}

extern "C" fn report_early_exit() {
    let Some(birth) = &super::launch().birth else { return };
    if let Some((_, mut up)) = birth.take_link() {
        // If this fails the supervisor has gone.
        let _ = up.write_all(LEFT_EARLY);
    }
}
