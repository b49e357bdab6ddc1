//! The files that a protected call names for its output.
//!
//! The kernel can only allow a file that exists. So a new one is made beforehand, as a shell makes
//! the file after `>`.

use crate::paths;
use crate::sys::WriteRules;
use std::fs::{self, File};
use std::path::PathBuf;

/// Unless it is kept, it removes the files that it made and that are still empty.
pub(super) struct Outputs {
    made: Vec<PathBuf>,
}

impl Outputs {
    pub(super) fn allow(files: &[PathBuf], rules: &mut WriteRules) -> Self {
        let mut made = Vec::new();
        for file in files.iter().filter_map(|file| paths::physical(file)) {
            // That would allow all that is in it.
            if file.is_dir() {
                continue;
            }
            if File::create_new(&file).is_ok() {
                made.push(file.clone());
            }
            rules.allow(&file);
        }
        Self { made }
    }

    pub(super) fn keep(&mut self) {
        self.made.clear();
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        for file in &self.made {
            if file.metadata().is_ok_and(|found| found.len() == 0) {
                let _ = fs::remove_file(file);
            }
        }
    }
}
