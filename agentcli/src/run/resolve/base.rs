//! Finding a call's base and project root.

use super::Admission;
use crate::args::CommandLine;
use crate::call::{Danger, Settings};
use crate::command::rooted::PathPolicy;
use crate::error::Error;
use crate::output::Warning;
use crate::paths::{self, Base, BaseArgument, SearchResult};
use crate::sys;
use crate::sys::sync::{self, lock};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

/// However short the timeout, a healthy disk gets this long to answer, so that `meta.cwd` is known.
const LEAST_TIME_FOR_DISK: Duration = Duration::from_secs(1);

/// What the disk says of the base.
struct Located {
    base: Base,
    project_root: SearchResult,
    /// The checkout around the base, if the base is what a removed worktree has left behind.
    around_stale_worktree: Option<PathBuf>,
}

/// Puts the base and the project root in `settings`.
pub(super) fn resolve(
    line: &CommandLine<'_>,
    settings: &mut Settings,
    warnings: &mut Vec<Warning>,
    policy: Option<PathPolicy<'_>>,
) -> Result<Admission, Error> {
    let arguments = line.base_arguments();
    let is_named = arguments.iter().any(|argument| argument.was_typed);
    // A base that the caller has named must be good. A bad launch directory is no reason to
    // withhold `--help`.
    let refuse = |error| if is_named { Err(error) } else { Ok(Admission::HelpOnly(error)) };

    // The caller wrote a relative `--cwd` before `main` had any chance to change directory.
    let launch = if is_named && settings.mode.is_command_line() {
        sys::launch_state().directory.clone()
    } else {
        line.program.launch_dir.clone()
    };
    let markers = line.facts.markers;
    let look = move || locate(launch.as_deref(), &arguments, markers);
    let located = match within_timeout(settings.timeout, look)? {
        Ok(located) => located,
        Err(error) => return refuse(error),
    };
    // Such a call is refused for its flag, and must not name a base that was not meant.
    if line.options.base_is_unknown {
        return Ok(Admission::Admitted);
    }

    settings.command = line.command_name();
    let wording = settings.mode.wording();
    let base = settings.base.insert(located.base);
    if let Some(policy) = policy {
        policy(&base.path).map_err(|fault| Error::bad_path(&fault, &wording.flag_name("cwd")))?;
    }
    if let Some(checkout) = located.around_stale_worktree
        && works_in_base(line)
    {
        let cwd = if line.program.takes_cwd(&line.facts) { Some(wording) } else { None };
        return refuse(Error::stale_worktree(&base.path, &checkout, cwd));
    }
    warnings.extend(Warning::of_skipped_match(&located.project_root));
    settings.project_root = located.project_root.dir;
    Ok(Admission::Admitted)
}

fn locate(
    launch: Option<&Path>,
    arguments: &[BaseArgument],
    markers: &'static [&'static str],
) -> Result<Located, Error> {
    let base = Base::from_arguments(launch, arguments).map_err(Error::refused)?;
    let project_root = paths::find_project_root(&base.path, markers);
    // This comes after the search, in case the worktree is being removed just now.
    let around_stale_worktree = paths::checkout_around_removed_worktree(&base.path);
    Ok(Located { base, project_root, around_stale_worktree })
}

/// The calls of a server name their own directories, and a description is the same in any.
fn works_in_base(line: &CommandLine<'_>) -> bool {
    let only_describes = line.facts.is_builtin() && line.facts.danger() == Danger::Safe;
    !line.facts.is_server() && !only_describes
}

/// A hung mount blocks the thread that looks at it, and nothing watches the time yet. So under a
/// timeout, another thread does the looking.
fn within_timeout<T: Send + 'static>(
    timeout: Option<Duration>,
    look: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let Some(timeout) = timeout else { return Ok(look()) };
    // A channel would add 40 kB to every program.
    let shared = Arc::new((Mutex::new(None), Condvar::new()));
    let for_thread = Arc::clone(&shared);
    let thread = sync::spawn_thread(move || {
        let (slot, filled) = &*for_thread;
        let found = look();
        *lock(slot) = Some(found);
        filled.notify_one();
    });
    let thread = thread.map_err(|cause| Error::not_watched(&cause))?;

    let (slot, filled) = &*shared;
    let (mut slot, _) = filled
        .wait_timeout_while(lock(slot), timeout.max(LEAST_TIME_FOR_DISK), |slot| slot.is_none())
        .unwrap_or_else(PoisonError::into_inner);
    let Some(found) = slot.take() else {
        return Err(Error::timed_out(timeout)
            .with_suggestion("The directory does not answer: check that its disk or mount is up"));
    };
    // `setup` may change the environment, which is sound only while there is no other thread.
    let _ = thread.join();
    Ok(found)
}
