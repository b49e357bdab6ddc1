//! Finding a call's base and project root.

use crate::args::CommandLine;
use crate::call::{Danger, Settings};
use crate::command::rooted::Admit;
use crate::error::Error;
use crate::output::Warning;
use crate::paths::{self, Base};
use crate::sys;
use crate::sys::sync::lock;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// Puts what it finds in `settings`. If the caller named no base, a launch directory that is gone
/// or is a stale worktree does not fail yet, since `--help` needs none. Its error is in the `Ok`.
pub(super) fn settle(
    line: &mut CommandLine<'_>,
    settings: &mut Settings,
    admit: Option<Admit<'_>>,
) -> Result<Option<Error>, Error> {
    line.parse_own_base_flag();
    let arguments = line.base_arguments();
    let markers = line.facts.markers;
    let is_named = arguments.iter().any(|argument| argument.typed);
    // The caller wrote a relative one before `main` had any chance to move.
    let launch = if is_named && settings.mode.is_command_line() {
        sys::launch().directory.clone()
    } else {
        line.program.launch.clone()
    };
    let found = within(settings.timeout, move || {
        let base = Base::establish(launch.as_deref(), &arguments).map_err(Error::refused)?;
        let search = paths::project_root(&base.path, markers);
        // Afterwards, in case the worktree is being removed just now.
        let around_stale = paths::checkout_around_stale(&base.path);
        Ok((base, search, around_stale))
    })?;
    let (base, search, around_stale) = match found {
        Ok(_) if line.options.lacks_dir => return Ok(None),
        Ok(found) => found,
        Err(error) if is_named => return Err(error),
        Err(error) => return Ok(Some(error)),
    };
    settings.command = line.command_name();
    let wording = settings.mode.wording();
    let base = settings.base.insert(base);
    if let Some(Err(fault)) = admit.map(|admit| admit(&base.path)) {
        return Err(Error::bad_path(&fault, &wording.name("cwd")));
    }
    if let Some(checkout) = around_stale.filter(|_| works_in_base(line)) {
        let cwd = line.program.takes_cwd(&line.facts).then_some(wording);
        let stale = Error::stale_worktree(&base.path, &checkout, cwd);
        return if is_named { Err(stale) } else { Ok(Some(stale)) };
    }
    line.options.warnings.extend(Warning::of_skipped_match(&search));
    settings.project_root = search.dir;
    Ok(None)
}

/// The calls of a server name their own directories, and a description is the same in any.
fn works_in_base(line: &CommandLine<'_>) -> bool {
    let only_describes = line.facts.is_builtin() && line.facts.danger() == Danger::Safe;
    !line.facts.is_server() && !only_describes
}

/// A hung mount blocks the thread that looks at it, and nothing watches the time yet.
fn within<T: Send + 'static>(
    limit: Option<Duration>,
    look: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    /// However short the limit, a healthy disk gets the time to answer, so that `meta.cwd` is known.
    const LEAST: Duration = Duration::from_secs(1);
    let Some(limit) = limit else { return Ok(look()) };
    // A channel would add 40 kB to every program.
    let shared = Arc::new((Mutex::new(None), Condvar::new()));
    let theirs = Arc::clone(&shared);
    let looking = thread::Builder::new().spawn(move || {
        let found = look();
        *lock(&theirs.0) = Some(found);
        theirs.1.notify_one();
    });
    let looking = looking.map_err(|cause| Error::not_watched(&cause))?;
    let (found, ready) = &*shared;
    let waited = ready.wait_timeout_while(lock(found), limit.max(LEAST), |found| found.is_none());
    let Some(found) = waited.unwrap_or_else(PoisonError::into_inner).0.take() else {
        return Err(Error::timed_out(limit)
            .with_suggestion("The directory does not answer: check that its disk or mount is up"));
    };
    // `setup` may change the environment, which is sound only while there is no other thread.
    let _ = looking.join();
    Ok(found)
}
