//! Choosing whether a call on the command line runs in this process or in a worker.

use crate::args::{CommandLine, ProgramKind, Workers};
use crate::call::{Mode, Settings};
use crate::error::Error;
use crate::output::Format;
use crate::paths;

pub(super) fn choose(line: &CommandLine<'_>, settings: &Settings) -> Result<Mode, Error> {
    if line.facts.is_builtin() {
        return Ok(for_builtin(line, settings));
    }
    let will_print = settings.is_raw && settings.goal.expects_to_run();
    if will_print && settings.asked_format == Some(Format::Json) {
        if line.program.workers == Workers::Never {
            return Err(Error::argument(
                "this command prints its own output, and this program cannot put that in JSON",
                "Leave out the flag that asks for JSON, and read what it prints",
            ));
        }
        return Ok(Mode::Captured);
    }
    let has_worker = match line.program.workers {
        Workers::Never => false,
        Workers::Always => true,
        Workers::WhenNeeded => needs_worker(line, settings),
    };
    Ok(if has_worker { Mode::Relayed } else { Mode::Direct })
}

/// What a built-in command describes may depend on the directory, so it has a worker for another
/// base. An adopted tool's worker cannot be given the framework's flags, so there it has none.
fn for_builtin(line: &CommandLine<'_>, settings: &Settings) -> Mode {
    let is_derived = matches!(line.program.kind, ProgramKind::Derived { .. });
    let may_have_worker = is_derived && line.program.workers != Workers::Never;
    if may_have_worker && has_other_base(settings) { Mode::Relayed } else { Mode::Direct }
}

fn needs_worker(line: &CommandLine<'_>, settings: &Settings) -> bool {
    if has_other_base(settings) {
        return true;
    }
    if line.program.is_write_protected(settings) {
        return true;
    }
    // `setup` runs before any thread, so only another process can keep the time meanwhile.
    settings.timeout.is_some() && !line.program.setups.is_empty()
}

fn has_other_base(settings: &Settings) -> bool {
    settings.base_path().is_some_and(|base| !paths::is_current_dir(base))
}
