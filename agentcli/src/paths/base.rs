//! The base: the one directory that a call works from.

use super::lexical::enter;
use super::wrong_syntax::on_drive;
use super::{
    LookAlikes, PathFault, Refusal, attach, check_searchable, exact, expand, locate, tidy,
};
use crate::sys;
use crate::text::Wording;
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Base {
    #[serde(with = "exact")]
    pub(crate) path: PathBuf,
    /// What the caller passed, when a symlink led elsewhere.
    #[serde(with = "exact::optional")]
    pub(crate) arg: Option<PathBuf>,
}

/// One place where the base was named.
pub(crate) struct BaseArgument {
    pub(crate) flag: String,
    pub(crate) value: PathBuf,
    /// On the command line, rather than in the environment or a default.
    pub(crate) typed: bool,
    pub(crate) wording: Wording,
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
            return Ok(Self { path: as_on_disk(launch.to_owned()), arg: None });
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
        if let Some(mut other) = LookAlikes::default().find(&attach(from, given), given) {
            other.literal = None;
            return Err(explain(PathFault::LooksLikeAnother(Box::new(other), argument.wording)));
        }
        let path = locate(from, given, &[]).and_then(|dir| enter(&dir)).map_err(|fault| {
            let (refusal, meant) = (explain(fault), on_drive(given));
            let suggestion = meant.map(|meant| format!("Give it as Windows spells it: {meant}"));
            Refusal { suggestion: suggestion.unwrap_or(refusal.suggestion), ..refusal }
        })?;
        let arg = (path != tidy(&attach(from, given))).then(|| argument.value.clone());
        Ok(Self { path, arg })
    }
}

/// Whether this process stands in `base`.
pub(crate) fn is_own_directory(base: &Path) -> bool {
    env::current_dir().is_ok_and(|own| as_on_disk(own).as_os_str() == base.as_os_str())
}

/// Windows keeps a process's directory as it was typed.
fn as_on_disk(dir: PathBuf) -> PathBuf {
    if sys::HAS_ONE_SPELLING { dir } else { sys::canonicalize(&dir).unwrap_or(dir) }
}

fn launch_gone() -> Refusal {
    Refusal::new(
        "the launch directory no longer exists, or cannot be searched",
        "Pass --cwd with an absolute path, or launch from a directory that exists",
    )
}
