//! A dependency that changes directory.

use std::path::Path;

pub fn open_workspace(dir: &Path) -> std::io::Result<()> {
    std::env::set_current_dir(dir)
}
