//! Guessing which framework the program is built with, since that may allow a shorter fix.

use super::fault::Fault;
use super::output::ProgramOutput;
use memchr::memmem;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of the executable is searched.
const MAX_EXECUTABLE_BYTES: u64 = 256 << 20;

// Even a stripped executable keeps these strings. The first is how the name begins of the variable
// by which agentcli marks a call's children.
const AGENTCLI_SIGNATURE: &str = "AGENTCLI_CALL_";
const CLAP_SIGNATURE: &str = "clap_builder";

/// The last line of clap's message about an unknown flag.
const CLAP_USAGE_HINT: &str = "For more information, try '--help'.";

const ADOPT_FIX: &str = "This is a clap tool: put `agentcli::adopt(Cli::command).intercept();` first in \
     `main`, and call it with --cwd (or --root, if that name is taken) and --envelope";

#[derive(Clone, Copy)]
pub(super) enum CliFramework {
    Agentcli,
    Clap,
    Unknown,
}

impl CliFramework {
    /// `output` is what the program printed when it was given the directory flag.
    pub(super) fn detect(executable: Option<&Path>, output: &ProgramOutput) -> Self {
        let mut contents = Vec::new();
        if let Some(path) = executable
            && let Ok(file) = File::open(path)
        {
            // After a failed read, the guess rests on the output and on what was read so far.
            let _ = file.take(MAX_EXECUTABLE_BYTES).read_to_end(&mut contents);
        }
        let executable_has = |text: &str| memmem::find(&contents, text.as_bytes()).is_some();

        // Behind a launcher such as cargo, only the output shows what the tool is built with.
        if output.is_adopted_envelope() || executable_has(AGENTCLI_SIGNATURE) {
            Self::Agentcli
        } else if output.stderr.contains(CLAP_USAGE_HINT) || executable_has(CLAP_SIGNATURE) {
            Self::Clap
        } else {
            Self::Unknown
        }
    }

    /// A fix for `fault` that is shorter than the general one, if the framework has such a fix.
    pub(super) fn shorter_fix(self, fault: Fault) -> Option<&'static str> {
        match self {
            Self::Agentcli if fault == Fault::MetaCwdMissing => {
                Some("Add --envelope to the command")
            }
            // Adoption does not change the paths that a tool prints.
            Self::Clap if fault != Fault::RelativePath => Some(ADOPT_FIX),
            Self::Agentcli | Self::Clap | Self::Unknown => None,
        }
    }
}
