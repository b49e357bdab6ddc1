//! The base: the one directory that a call works in.

use super::absolute::{canonicalize_dir, check_searchable, expand_tilde, make_absolute};
use super::as_os_string;
use super::explanation::Explanation;
use super::fault::PathFault;
use super::lexical::{join_lexically, normalize_lexically};
use super::look_alike::LookAlikeFinder;
use super::wrong_syntax::windows_drive_path;
use crate::sys;
use crate::text::Wording;
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};

/// The directory that a call works in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Base {
    /// The physical path.
    #[serde(with = "as_os_string")]
    pub(crate) path: PathBuf,
    /// What the caller passed. It is kept only if a symlink led somewhere else.
    #[serde(with = "as_os_string::optional")]
    pub(crate) as_given: Option<PathBuf>,
}

/// One use of `--cwd`, or of the author's `#[agent(cwd)]` flag.
pub(crate) struct BaseArgument {
    /// What messages call the argument.
    pub(crate) flag: String,
    pub(crate) value: PathBuf,
    /// The value is from the command line, rather than from a variable or a default.
    pub(crate) was_typed: bool,
    pub(crate) wording: Wording,
}

impl Base {
    /// The directory that all of `arguments` name, or the launch directory if there are none.
    ///
    /// `launch_dir` is `None` if that directory no longer exists.
    pub(crate) fn from_arguments(
        launch_dir: Option<&Path>,
        arguments: &[BaseArgument],
    ) -> Result<Self, Explanation> {
        let Some((first, others)) = arguments.split_first() else {
            return Self::from_launch_dir(launch_dir);
        };

        let base = Self::from_argument(launch_dir, first)?;
        for argument in others {
            let other = Self::from_argument(launch_dir, argument)?;
            if other.path != base.path {
                let message = format!(
                    "{} was given twice, with different directories: {} and {}",
                    argument.flag,
                    base.path.display(),
                    other.path.display(),
                );
                return Err(Explanation::new(message, "Name the directory once"));
            }
        }
        Ok(base)
    }

    fn from_launch_dir(launch_dir: Option<&Path>) -> Result<Self, Explanation> {
        match launch_dir {
            Some(dir) if check_searchable(dir).is_ok() => {
                Ok(Self { path: spell_as_on_disk(dir.to_owned()), as_given: None })
            }
            _ => Err(unusable_launch_dir()),
        }
    }

    fn from_argument(
        launch_dir: Option<&Path>,
        argument: &BaseArgument,
    ) -> Result<Self, Explanation> {
        // Only a value that was typed can have come from a shell's `*`.
        let glob_dir = if argument.was_typed { launch_dir } else { None };
        let expanded = expand_tilde(&argument.value, glob_dir.as_slice())
            .map_err(|fault| fault.explain(&argument.flag))?;
        let given = expanded.as_deref().unwrap_or(&argument.value);

        let start = if given.is_absolute() {
            // An absolute path works even if the launch directory is gone.
            Path::new("")
        } else {
            launch_dir.ok_or_else(unusable_launch_dir)?
        };
        let joined = join_lexically(start, given);
        if let Some(look_alike) = LookAlikeFinder::default().find(&joined, given) {
            let look_alike = Box::new(look_alike.without_literal());
            return Err(PathFault::LookAlike(look_alike, argument.wording).explain(&argument.flag));
        }

        let path = make_absolute(start, given, &[])
            .and_then(|dir| canonicalize_dir(&dir))
            .map_err(|fault| explain_unusable_dir(&fault, &argument.flag, given))?;
        if path == normalize_lexically(&joined) {
            return Ok(Self { path, as_given: None });
        }
        Ok(Self { path, as_given: Some(argument.value.clone()) })
    }
}

/// Whether `base` is the current directory of this process.
pub(crate) fn is_current_dir(base: &Path) -> bool {
    env::current_dir().is_ok_and(|dir| spell_as_on_disk(dir).as_os_str() == base.as_os_str())
}

/// Corrects the spelling of a process's current directory, which Windows keeps as it was typed.
fn spell_as_on_disk(dir: PathBuf) -> PathBuf {
    if sys::PATHS_HAVE_ONE_SPELLING { dir } else { sys::canonicalize(&dir).unwrap_or(dir) }
}

/// Explains `fault`. If `given` is Git Bash's spelling of a Windows path, the suggestion says so.
fn explain_unusable_dir(fault: &PathFault, flag: &str, given: &Path) -> Explanation {
    let mut explanation = fault.explain(flag);
    if let Some(meant) = windows_drive_path(given) {
        explanation.suggestion = format!("Give it as Windows spells it: {meant}");
    }
    explanation
}

fn unusable_launch_dir() -> Explanation {
    Explanation::new(
        "the launch directory no longer exists, or cannot be searched",
        "Pass --cwd with an absolute path, or launch from a directory that exists",
    )
}
