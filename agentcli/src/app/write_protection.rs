//! The options of an [`App`] that keep a call from writing.

use super::derived::App;
use std::path::PathBuf;

#[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
impl App {
    /// Has the kernel keep a call from writing what it should not, through Linux's Landlock. Such a
    /// call runs in a worker.
    ///
    /// It needs Linux 6.2, with Landlock turned on. Elsewhere a call runs without it,
    /// `meta.write_protected` is false, and a server says so once on stderr.
    ///
    /// | Call | Its worker, and all that it starts, may write to |
    /// |---|---|
    /// | A `safe` command, `--dry-run`, `--validate-only`, or a destructive call that is refused with its preview | Only the exceptions below |
    /// | Any other MCP call, on a server with `--allow` | The allowed directories, their repository's git directory, and the exceptions |
    /// | Anything else, including a preview that leads to a question or checks a token | Anywhere |
    ///
    /// [`setup`](Self::setup) is protected too, so a log that it opens must be
    /// [`writable`](Self::writable). What `main` does in the launched process is not.
    ///
    /// # Exceptions
    ///
    /// - stdout, stderr, terminals and harmless devices such as `/dev/null`.
    /// - What [`writable`](Self::writable), [`writable_files`](Self::writable_files) and a server's
    ///   `--writable` name.
    /// - A private `TMPDIR`, but not the rest of `/tmp`, since projects live there too. It is removed
    ///   afterwards. It stays if the answer names a path in it, if the tool is killed, or if the
    ///   command wrote straight to stdout, as a stream or a `raw` command does.
    /// - `/dev/shm`, unless the base or an argument is in it.
    /// - The file in a `safe` command's `#[rooted(stdout)]` field, except on a `--read-only` server.
    ///   The command cannot replace it by a rename. If the file is new, the kernel can only allow its
    ///   directory. The command can then make and write to other files there, but cannot empty, rename
    ///   or remove any.
    ///
    /// # When a write is denied
    ///
    /// A failure that reports a denial gets a suggestion that names `writable`. So does a worker that
    /// ends without an answer. If captured stderr reports one, a
    /// [normal exit](crate::Adoption::normal_exit) counts as a failure. After exit 0 there is only the
    /// warning `PERMISSION_DENIED`, since a read may have been denied. A denial that `output` or `tee`
    /// collects from a child gives that warning too.
    ///
    /// # Limits
    ///
    /// - It does not stop reading, the network, `chmod`, `chown`, or changes to a file's times or
    ///   extended attributes. Nor does it stop a daemon that writes on request.
    /// - Under `--allow` it does not stop a change to git's hooks or config, which run later without it.
    /// - It breaks `sudo`, package managers whose caches are not `writable`, and `sqlite3` in WAL mode.
    ///   git's dry runs of `add`, `commit`, `mv` and `rm` fail too, since they lock the index.
    /// - git cannot refresh its index, so `git diff-index` calls a file changed that was only touched.
    ///   Use `git diff` or `git status`.
    /// - On Docker Desktop's mounts of the host's directories, Landlock is reported to deny what it was
    ///   told to allow. Use a volume.
    /// - Linux allows 16 layers of such rules. A call that inherits as many fails, and says so.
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
    /// directory too. Every protected call makes what is missing, even a preview.
    ///
    /// A relative path starts at the base. It counts only if it leads through no symlink, which a
    /// repository could point anywhere.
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
