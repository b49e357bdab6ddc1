//! The program: a command tree, and the options that apply to all of it.

use crate::args::{self, Origin, Program};
use crate::call::Role;
use crate::command::AgentCommand;
use crate::output::Response;
use crate::{isolation, manifest, pipeline, process, skill};
use clap::Parser;
use std::ffi::OsString;
use std::fmt;
use std::process::ExitCode;

/// A program built from a clap [`Parser`].
///
/// ```
/// # use agentcli::{AgentCommand, App, Context, Result};
/// #[derive(clap::Parser, AgentCommand)]
/// struct Here;
///
/// #[agentcli::command]
/// impl Here {
///     fn run(&self, cx: &Context) -> Result<Vec<std::path::PathBuf>> {
///         Ok(vec![cx.resolve("notes.txt")])
///     }
/// }
///
/// let mut app = App::new::<Here>();
/// app.enable_cwd_flag().max_output(1 << 20);
/// // `main` would end in `app.run()`.
/// # #[cfg(unix)]
/// assert_eq!(app.call(["--cwd", "/"]).json()["data"][0], "/notes.txt");
/// ```
#[derive(Clone)]
pub struct App {
    program: Program,
    /// A pointer, so that a program without isolation links none of it.
    run: fn(&Program) -> ExitCode,
}

impl App {
    /// Creates the program, and notes the directory that it was launched from.
    pub fn new<T: Parser + AgentCommand>() -> Self {
        let origin = Origin::Derived {
            describe: T::__describe,
            parse: |matches| Ok(Box::new(T::from_arg_matches_mut(matches)?)),
        };
        Self { program: Program::new(T::command, origin), run: process::run }
    }

    /// Gives `--cwd` to every command. Without this, only those that have a rooted field or a
    /// project root take it.
    pub fn enable_cwd_flag(&mut self) -> &mut Self {
        self.program.cwd_everywhere = true;
        self
    }

    /// Runs each command-line and MCP call in a second process of this program, which starts in the
    /// base.
    ///
    /// Then all code sees the base, whether or not a macro can: a path in a `String`, a value parser,
    /// a dependency, a plain `std::process::Command`. A crash still gets an answer, and a `raw`
    /// command can answer in JSON and over MCP, with what it printed.
    ///
    /// What `main` does before [`run`](Self::run) happens in both processes.
    /// [`call`](Self::call) stays in this one.
    pub fn enable_isolation(&mut self) -> &mut Self {
        // `call` runs the author's code here, as a worker does. `run` finds out for itself.
        self.program.role = Role::Worker;
        self.run = isolation::run;
        self
    }

    /// Has the kernel keep a call from writing what it should not. This implies
    /// [isolation](Self::enable_isolation).
    ///
    /// A `safe` command, a preview and `--validate-only` can then write to nothing but their output,
    /// a private `TMPDIR` and the [`writable`](Self::writable) paths. On a server with `--allow`, any
    /// other call can also write to the allowed directories, and commit there.
    ///
    /// It needs Linux 6.2. Elsewhere a call runs without it, and `meta.write_protected` is false.
    #[cfg(feature = "write-protection")]
    #[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
    pub fn enable_write_protection(&mut self) -> &mut Self {
        self.program.protection.is_enabled = true;
        self.enable_isolation()
    }

    /// Names files or directories that even a [protected](Self::enable_write_protection) call may
    /// write to, such as a cache.
    ///
    /// One that is absolute or starts with `~` is made, as a directory, if it is missing. Any other
    /// starts at the base, and counts only if it exists and leads through no symlink.
    #[cfg(feature = "write-protection")]
    #[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
    pub fn writable(
        &mut self,
        paths: impl IntoIterator<Item = impl Into<std::path::PathBuf>>,
    ) -> &mut Self {
        self.program.protection.writable.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds the command `manifest`, which describes every command in one answer: its arguments, its
    /// danger and its exit codes. The flag `--schema` then describes one command. A command or flag
    /// of your own with either name wins.
    pub fn enable_manifest(&mut self) -> &mut Self {
        self.program.builtins.push(&manifest::BUILTIN);
        self.program.describer = Some(manifest::describe);
        self
    }

    /// Adds the command `skill`, which prints a `SKILL.md`: a page that tells an agent when and how
    /// to use the program. `skill install` puts it where agents look, and `skill check` fails if
    /// such a copy is stale. A command of your own with that name wins.
    ///
    /// The page points to `--schema`, so this adds that flag too, and reserves it even where a
    /// positional argument allows hyphens.
    pub fn enable_skill(&mut self) -> &mut Self {
        self.program.builtins.push(&skill::BUILTIN);
        self.program.describer = Some(manifest::describe);
        self.program.reserves_schema = true;
        self
    }

    /// Adds Markdown of your own to the [skill](Self::enable_skill), for what the commands' help
    /// does not say: the usual order of work, or an example. Each call adds a paragraph.
    pub fn skill_notes(&mut self, text: impl AsRef<str>) -> &mut Self {
        skill::add_notes(&mut self.program.skill_notes, text.as_ref());
        self
    }

    /// Adds the command `mcp`, a server on stdio that offers each command as a tool.
    /// A `raw` one is offered only under isolation. A command of your own with that name wins.
    ///
    /// Calls run at the same time, each in the directory that its `cwd` argument names. So unless
    /// they are [isolated](Self::enable_isolation), a command must not end the process or rely on
    /// being the only one in it.
    #[cfg(feature = "mcp")]
    #[cfg_attr(docsrs, doc(cfg(feature = "mcp")))]
    pub fn enable_mcp(&mut self) -> &mut Self {
        self.program.builtins.push(&crate::mcp::BUILTIN);
        self
    }

    /// Answers in text unless a flag asks for JSON, even into a pipe. This suits a tool that people
    /// use as `tool list | grep ..`. Agents then have to pass `--json`.
    pub fn text_by_default(&mut self) -> &mut Self {
        self.program.text_by_default = true;
        self
    }

    /// Shows a person the preview of a destructive command, and asks whether to go ahead. No is
    /// exit 4, `DECLINED`. Any other caller still needs `--confirm-destructive`.
    pub fn enable_prompts(&mut self) -> &mut Self {
        self.program.prompt = Some(pipeline::prompt);
        self
    }

    /// Caps every answer at `bytes`, unless the caller passes `--max-output`; 0 lifts the cap.
    ///
    /// A longer answer has its lists cut between items, and is saved whole in a private temporary
    /// file that `meta.full_output` names.
    pub fn max_output(&mut self, bytes: usize) -> &mut Self {
        self.program.max_output = bytes;
        self
    }

    /// The clap command with the framework's flags added, for completions and man pages.
    pub fn clap_command(&self) -> clap::Command {
        args::with_framework_flags(&self.program, None)
    }

    /// Runs the process's command line, and answers on stdout. Return the result from `main`.
    ///
    /// This takes over the process: stdout, the stop signals and the panic hook. On a signal or a
    /// timeout it answers and ends the process without returning.
    #[must_use = "return the exit code from `main`"]
    pub fn run(&self) -> ExitCode {
        (self.run)(&self.program)
    }

    /// Runs one command in this process. `args` lacks the program's name.
    ///
    /// It is safe from many threads, and changes no process state. So stdout is not redirected, a
    /// timeout only sets [`cancelled`](crate::Context::cancelled) and stops children, and a `raw`
    /// command is refused with exit 2.
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        pipeline::call(&self.program, args.into_iter().map(Into::into).collect())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("launch", &self.program.launch).finish_non_exhaustive()
    }
}
