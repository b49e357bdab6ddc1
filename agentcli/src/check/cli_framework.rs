//! What the program is built with, which decides the shortest fix.

use super::report::Fault;
use super::runner::Run;
use memchr::memmem;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub(super) enum Toolkit {
    Agentcli,
    Clap,
    Other,
}

impl Toolkit {
    /// Told from the strings that even a stripped `program` keeps, or from how it refused a flag.
    pub(super) fn of(program: Option<&Path>, with_flag: &Run) -> Self {
        let mut image = Vec::new();
        if let Some(Ok(file)) = program.map(File::open) {
            let _ = file.take(MOST_BYTES).read_to_end(&mut image);
        }
        let has = |text: &str| memmem::find(&image, text.as_bytes()).is_some();
        let refused_as_clap =
            with_flag.output.stderr.contains("For more information, try '--help'.");
        // Behind a launcher such as cargo, only the answer shows that a tool is adopted.
        if with_flag.output.is_captured_answer() || has("AGENTCLI_CALL_") {
            Self::Agentcli
        } else if refused_as_clap || has("clap_builder") {
            Self::Clap
        } else {
            Self::Other
        }
    }

    /// A fix that is shorter than the usual one.
    pub(super) fn fix(self, fault: Fault) -> Option<&'static str> {
        match (self, fault) {
            (Self::Agentcli, Fault::MetaCwdMissing) => Some("Add --envelope to the command"),
            // Adoption leaves what a tool prints as it is.
            (Self::Agentcli | Self::Other, _) | (_, Fault::RelativePath) => None,
            (Self::Clap, _) => Some(
                "This is a clap tool: put `agentcli::adopt(Cli::command).intercept();` first in \
                 `main`, and call it with --cwd (or --root, if that name is taken) and --envelope",
            ),
        }
    }
}
