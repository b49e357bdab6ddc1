//! Following a path name by name, as the kernel would, to see where it enters the project.

use super::Redirect;
use crate::paths::tidy;
use crate::sys;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(super) struct Walk<'a> {
    redirect: &'a Redirect,
    /// Where it stands now. This holds no link, and need not exist.
    pub(super) at: PathBuf,
    /// Where it last came into the project from outside, unless it has climbed out since.
    pub(super) entry: Option<PathBuf>,
    /// All that it met in the project, links and their targets alike.
    pub(super) met: Vec<PathBuf>,
}

impl<'a> Walk<'a> {
    pub(super) fn from(redirect: &'a Redirect, at: PathBuf) -> Self {
        Self { redirect, at, entry: None, met: Vec::new() }
    }

    /// Goes on to `name`, and tells whether that is a way into the project.
    pub(super) fn step(&mut self, name: &OsStr) -> bool {
        let was_inside = self.redirect.is_in_project(&self.at);
        let named = tidy(&self.at.join(name));
        self.at = physical(&named);
        let is_inside = self.redirect.is_in_project(&self.at);
        if is_inside {
            self.met.extend([named, self.at.clone()]);
        } else if name == ".." || self.at.starts_with(&self.redirect.stage) {
            // A last link that leads out does not count: `rm` would remove the link itself.
            self.entry = None;
        }
        let enters = is_inside && !was_inside;
        if enters {
            self.entry = Some(self.at.clone());
        }
        enters
    }
}

/// The absolute `path` with every link followed, even one whose target does not exist yet.
pub(in crate::check) fn physical(path: &Path) -> PathBuf {
    fn follow(path: &Path, links_left: &mut u8) -> PathBuf {
        if let Ok(existing) = sys::canonicalize(path) {
            return existing;
        }
        let (Some(parent), Some(last)) = (path.parent(), path.iter().next_back()) else {
            return path.to_owned();
        };
        let dir = follow(parent, links_left);
        match dir.join(last).read_link() {
            Ok(target) if *links_left > 0 => {
                *links_left -= 1;
                follow(&dir.join(target), links_left)
            }
            _ => tidy(&dir.join(last)),
        }
    }
    follow(path, &mut 40)
}
