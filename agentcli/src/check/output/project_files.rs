//! Whether a string from the output, taken as a relative path, names something in the project.

use crate::check::dirs::{CheckDirs, LaunchFrom};
use crate::paths::entry_exists;
use crate::paths::normalize_lexically;
use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The project's files from before a run, which the original has, and from after it.
pub(super) struct ProjectFileLookup<'a> {
    dirs: &'a CheckDirs,
    launch_dir: PathBuf,
    /// The names at the top of the project, which spare most words a look at the disk.
    top_level_names: HashSet<String>,
}

impl<'a> ProjectFileLookup<'a> {
    pub(super) fn new(dirs: &'a CheckDirs, from: LaunchFrom) -> Self {
        let mut top_level_names = HashSet::new();
        for dir in [&dirs.project, &dirs.original] {
            let Ok(entries) = fs::read_dir(dir) else { continue };
            for entry in entries.flatten() {
                top_level_names.insert(entry.file_name().display().to_string());
            }
        }
        Self { dirs, launch_dir: dirs.launch_dir(from), top_level_names }
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        let path = Path::new(text);
        let exists_in = |base: &Path| entry_exists(&base.join(path));
        match path.components().find(|component| *component != Component::CurDir) {
            // The text is empty, or it is a `.` that names the project itself.
            None => !text.is_empty(),
            Some(Component::ParentDir) => {
                let from_launch_dir = normalize_lexically(&self.launch_dir.join(path));
                from_launch_dir.starts_with(&self.dirs.project) || exists_in(&self.dirs.original)
            }
            Some(Component::Normal(first_name)) => {
                if !self.top_level_names.contains(&*first_name.to_string_lossy()) {
                    return false;
                }
                // A path that was not UTF-8 has lost bytes, so only its first name can be tested.
                if text.contains(char::REPLACEMENT_CHARACTER) {
                    return true;
                }
                exists_in(&self.dirs.project) || exists_in(&self.dirs.original)
            }
            Some(_) => false,
        }
    }
}
