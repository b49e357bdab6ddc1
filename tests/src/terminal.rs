//! A real pseudo-terminal to run a program on.

use crate::{Sandbox, eventually};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

pub struct Terminal {
    keyboard: File,
    shown: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    program: Child,
}

impl Terminal {
    /// Starts `argv` in the foreground of a terminal of its own.
    pub fn start(w: &Sandbox, argv: &[&str], env: &[(&str, &str)]) -> Self {
        let controller =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::grantpt(&controller).unwrap();
        pty::unlockpt(&controller).unwrap();
        let name = pty::ptsname(&controller, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = || rustix::fs::open(&*name, flags, Mode::empty()).unwrap();
        keep_output_on_ctrl_c(&controller);

        // The tests may themselves be a background job, which ignores Ctrl-C.
        let mut command = w.command("env");
        command.args(["--default-signal", "setsid", "--ctty", "--wait"]).args(argv);
        command.env("TERM", "xterm").envs(env.iter().copied());
        let program = command.stdin(device()).stdout(device()).stderr(device()).spawn().unwrap();

        let (keyboard, shown) = (File::from(controller), Arc::<Mutex<Vec<u8>>>::default());
        let (mut screen, sink) = (keyboard.try_clone().unwrap(), Arc::clone(&shown));
        let reader = thread::spawn(move || {
            let mut chunk = [0; 4096];
            // The end of a terminal's output is an error.
            while let Ok(count @ 1..) = screen.read(&mut chunk) {
                sink.lock().unwrap().extend_from_slice(&chunk[..count]);
            }
        });
        Self { keyboard, shown, reader, program }
    }

    pub fn type_in(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        eventually(&format!("{text:?} is shown"), || as_text(&self.shown).contains(text));
        self
    }

    /// How the program ended, and everything that it showed.
    pub fn finish(mut self) -> (ExitStatus, String) {
        eventually("the program ends", || self.reader.is_finished());
        (self.program.wait().unwrap(), as_text(&self.shown))
    }
}

/// By default Ctrl-C makes a terminal drop the output that has not been read yet. A test would then
/// see a gap whenever its reader was behind.
fn keep_output_on_ctrl_c(terminal: &OwnedFd) {
    let mut settings = termios::tcgetattr(terminal).unwrap();
    settings.local_modes.insert(LocalModes::NOFLSH);
    termios::tcsetattr(terminal, OptionalActions::Now, &settings).unwrap();
}

fn as_text(shown: &Mutex<Vec<u8>>) -> String {
    String::from_utf8_lossy(&shown.lock().unwrap()).replace("\r\n", "\n")
}
