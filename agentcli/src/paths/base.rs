//! The base: the one directory that a call works from.

use super::foreign::on_drive;
use super::join::enter;
use super::{PathFault, Refusal, attach, check_searchable, expand, locate, tidy};
use crate::sys;
use std::path::{Path, PathBuf};

pub(crate) struct Base {
    pub(crate) path: PathBuf,
    /// What the caller passed, when a symlink led elsewhere.
    pub(crate) arg: Option<PathBuf>,
}

/// One place where the base was named.
pub(crate) struct BaseArgument {
    pub(crate) flag: String,
    pub(crate) value: PathBuf,
    /// On the command line, rather than in the environment or a default.
    pub(crate) typed: bool,
}

impl Base {
    /// The directory that all of `base_arguments` name, or `launch` when there are none.
    pub(crate) fn establish(
        launch: Option<&Path>,
        base_arguments: &[BaseArgument],
    ) -> Result<Self, Refusal> {
        let Some((first, others)) = base_arguments.split_first() else {
            let launch =
                launch.filter(|dir| check_searchable(dir).is_ok()).ok_or_else(launch_gone)?;
            // Windows keeps the directory as it was typed.
            let on_disk =
                (!sys::HAS_ONE_SPELLING).then(|| sys::canonicalize(launch).ok()).flatten();
            return Ok(Self { path: on_disk.unwrap_or_else(|| launch.to_owned()), arg: None });
        };
        let base = Self::named(launch, first)?;
        for other in others {
            let path = Self::named(launch, other)?.path;
            if path != base.path {
                let (flag, a, b) = (&other.flag, base.path.display(), path.display());
                let message =
                    format!("{flag} was given twice, with different directories: {a} and {b}");
                return Err(Refusal::new(message, "Name the directory once"));
            }
        }
        Ok(base)
    }

    fn named(launch: Option<&Path>, argument: &BaseArgument) -> Result<Self, Refusal> {
        let explain = |fault: PathFault| fault.explain(&argument.flag);
        let globbed_in = launch.filter(|_| argument.typed);
        let expanded = expand(&argument.value, globbed_in.as_slice()).map_err(explain)?;
        let given = expanded.as_deref().unwrap_or(&argument.value);
        let from =
            if given.is_absolute() { Path::new("") } else { launch.ok_or_else(launch_gone)? };
        let path = locate(from, given, &[]).and_then(|dir| enter(&dir)).map_err(|fault| {
            let (refusal, meant) = (explain(fault), on_drive(given));
            let suggestion = meant.map(|meant| format!("Give it as Windows spells it: {meant}"));
            Refusal { suggestion: suggestion.unwrap_or(refusal.suggestion), ..refusal }
        })?;
        let arg = (path != tidy(&attach(from, given))).then(|| argument.value.clone());
        Ok(Self { path, arg })
    }
}

fn launch_gone() -> Refusal {
    Refusal::new(
        "the launch directory no longer exists, or cannot be searched",
        "Pass --cwd with an absolute path, or launch from a directory that exists",
    )
}
