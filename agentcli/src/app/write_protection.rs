//! The options of an [`App`] that keep a call from writing.

use super::derived::App;
use std::path::PathBuf;

#[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
impl App {
    /// Has the kernel keep a call from writing what it should not. Such a call runs in a worker.
    ///
    /// A `safe` command, a preview and `--validate-only` can then write to nothing but their output,
    /// a private `TMPDIR` and the [`writable`](Self::writable) paths. A `safe` command's output may be
    /// the file in a `#[rooted(stdout)]` field. On a server with `--allow`, any other call can also
    /// write to the allowed directories, and commit there.
    ///
    /// It needs Linux 6.2. Elsewhere a call runs without it, and `meta.write_protected` is false.
    pub fn enable_write_protection(&mut self) -> &mut Self {
        self.program.protection.is_enabled = true;
        self.needs_workers = Some("enable_write_protection");
        self
    }

    /// Names files or directories that even a [protected](Self::enable_write_protection) call may
    /// write to, such as a cache.
    ///
    /// The kernel can only allow what exists. So end a directory with `/`, and it is made if it is
    /// missing. For a file that may be missing, use [`writable_files`](Self::writable_files). A missing
    /// path such as `~/.cache/tool`, given in full and with no dot in its last name, is taken for a
    /// directory too.
    ///
    /// A relative path starts at the base, and counts only if it leads through no symlink.
    pub fn writable(&mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> &mut Self {
        self.program.protection.writable.extend(paths.into_iter().map(Into::into));
        self
    }

    /// As [`writable`](Self::writable), for files such as a log. One that is missing is made, empty.
    ///
    /// A protected call can change such a file, but cannot remove or replace it.
    pub fn writable_files(
        &mut self,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> &mut Self {
        self.program.protection.writable_files.extend(paths.into_iter().map(Into::into));
        self
    }
}
