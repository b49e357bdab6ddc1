//! One line that gives any clap tool `--cwd`, an envelope on request, and timeouts.

use super::intercept::{self, AdoptionOptions, run_builtin};
use crate::args::{self, AgentFlag, CargoWord, Declaration};
use crate::call::Danger;
use crate::describe::skill;
use crate::run::answer;
use crate::text::json::JsonForm;
use clap::Command;
use std::{env, fmt, process};

/// Adopts a clap tool as it is. Make this the first line of `main`, since what comes before it
/// can run twice. A read of stdin there would leave the tool no input, and nothing notices that.
///
/// ```no_run
/// use clap::{CommandFactory, Parser};
///
/// #[derive(Parser)]
/// struct Cli {
///     file: String,
/// }
///
/// agentcli::adopt(Cli::command).intercept();
/// let cli = Cli::parse();
/// ```
///
/// The tool gains `--cwd`, `--json`, `--timeout` and `--max-output`, under those of their names that
/// it does not use itself. Given one of them, the program starts itself again in the base without
/// them, and stands in for that second process. So all of its code works in the base, dependencies
/// included, and none of it has to change. It also gains `--schema`, which describes a command.
///
/// `command` builds the tool's [`clap::Command`]; with the builder API, pass the function that does.
/// It is called only when the command line may hold one of the flags, or ask for help.
///
/// # Whose flag a word is
///
/// The line is read by your clap definition. What the tool would have taken for itself is left alone.
///
/// | Command line | Who gets the flag |
/// |---|---|
/// | `tool grep -e --json`, where `-e` has `allow_hyphen_values` | The tool, as the value of `-e` |
/// | `tool run yarn --cwd x`, where `run` has `trailing_var_arg` | The tool. If JSON is asked for, it is exit 2 |
/// | `tool --json`, where the tool has its own, or takes it as short for `--json-lines` | The tool |
/// | `tool --cwd p run yarn` | agentcli, even if the tool would accept any word as a value |
/// | `tool grep --schema`, where the first value may start with a hyphen | agentcli. Write `-- --schema` for the value. After another value, it may be the tool's |
/// | `tool old --json a b`, or any of the flags twice | Nobody, since the values could shift. It is exit 2 |
/// | `tool --files a b --cwd p sub` | Nobody, since `sub` would become a third file. It is exit 2 |
///
/// `--skill` must come before the tool's own arguments. `--max-output` is exit 2 unless JSON is asked
/// for.
///
/// cargo chooses its toolchain before a subcommand sees `--cwd`. So a `rust-toolchain.toml` in the base
/// does not apply. A program without `/proc`, or started through `ld.so`, cannot start itself again, and
/// refuses the flags.
///
/// # Captured answers
///
/// Asked for JSON, the tool's output is collected and returned as `data`. The same holds for a `raw`
/// command of an [`App`](crate::App).
///
/// - `data.stdout` is exact. `data.stderr` has what a terminal would leave of colours and redrawn lines.
/// - Bytes that are not UTF-8 are shown with replacement characters. The warning `OUTPUT_NOT_UTF8` names
///   a file that has the exact ones.
/// - After a crash or a stop, `data` has the output so far, and `data.partial` is true.
///   `data.exit_code` is null if a signal ended the tool.
/// - Under `--max-output`, a long stream keeps its start and its end. Memory use then does not grow
///   with the output.
/// - Of a stream beyond 256 MiB, only the first and last MiB are kept. The code is `OUTPUT_LIMIT`. It is
///   an error for a stdout that no cap would have cut, and otherwise a warning. `--max-output 0`, or a
///   larger value, lifts that limit.
/// - A process that the tool leaves behind is waited for as in [`tee`](crate::Command::tee). On Unix, a
///   `cat` then stays to discard its output, so that a daemon does not die of a closed pipe. On Windows
///   its write fails.
/// - The tool gets `NO_COLOR=1`, no terminal as stdin, and no pager, editor or credential prompt. One
///   that repeats its question at the end of stdin never ends, so give it a `--timeout`.
/// - An argument that clap knows to be a path is checked, by its type or its value hint. It is exit 2 if
///   it lies in another checkout, only looks like a name on the disk, or was meant for a shell. That
///   includes `~`, which the tool may not expand.
pub fn adopt<F: Fn() -> Command>(command: F) -> Adoption<F> {
    Adoption { command, options: AdoptionOptions::default() }
}

/// A tool that is being adopted, from [`adopt()`].
///
/// A command is named by its dotted path, such as `"remote.add"`; `""` is the tool itself. A name
/// that stands for nothing is reported when the schema, the skill or the server is asked for.
/// In [`destructive`](Self::destructive), it also fails every call that asks for an envelope.
#[must_use = "call `intercept`, or the tool gains nothing"]
pub struct Adoption<F> {
    command: F,
    options: AdoptionOptions,
}

impl<F: Fn() -> Command> Adoption<F> {
    /// Adds `--mcp`, which serves each command as a tool of an MCP server on stdio.
    ///
    /// The server is that of [`App::enable_mcp`](crate::App::enable_mcp). Each tool has an
    /// argument `stdin`, for the text of its standard input.
    ///
    /// The server turns each call into a command line. If the tool would misread a value there, the call
    /// is exit 2. So a value never turns into a flag, and `["a,b"]` is refused for a list that clap splits
    /// at commas.
    ///
    /// `--allow` checks `cwd`, and each argument that clap knows to be a path. At start-up the server
    /// names the arguments that are plain text, and so are not checked.
    #[cfg(feature = "mcp")]
    #[cfg_attr(docsrs, doc(cfg(feature = "mcp")))]
    pub fn enable_mcp(mut self) -> Self {
        self.options.builtins.push((AgentFlag::Mcp, |tool, name, words| {
            run_builtin(tool, &crate::mcp::AS_FLAG, name, words)
        }));
        self
    }

    /// Adds `--skill`, which prints a `SKILL.md`: a page that tells an agent when and how to use the
    /// tool. `--skill install` puts it where agents look, and `--skill check` fails if such a copy
    /// is stale. `--skill permissions` prints rules for the agent's host, which allow the safe
    /// commands and ask about the destructive ones.
    pub fn enable_skill(mut self) -> Self {
        self.options.builtins.push((AgentFlag::Skill, |tool, name, words| {
            run_builtin(tool, &skill::BUILTIN_AS_FLAG, name, words)
        }));
        self
    }

    /// Adds Markdown of your own to the [skill](Self::enable_skill). Each call adds a paragraph.
    pub fn skill_notes(mut self, text: impl AsRef<str>) -> Self {
        skill::add_notes(&mut self.options.skill_notes, text.as_ref());
        self
    }

    /// Has the kernel keep an MCP call from writing what it should not, as
    /// [`App::enable_write_protection`](crate::App::enable_write_protection) does. The command line
    /// stays as it is.
    #[cfg(feature = "write-protection")]
    #[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
    pub fn enable_write_protection(mut self) -> Self {
        self.options.protection.is_enabled = true;
        self
    }

    /// Names what even a protected call may write to, as [`App::writable`](crate::App::writable) does.
    #[cfg(feature = "write-protection")]
    #[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
    pub fn writable(
        mut self,
        paths: impl IntoIterator<Item = impl Into<std::path::PathBuf>>,
    ) -> Self {
        self.options.protection.writable.extend(paths.into_iter().map(Into::into));
        self
    }

    /// The same for files that may be missing, as [`App::writable_files`](crate::App::writable_files) does.
    #[cfg(feature = "write-protection")]
    #[cfg_attr(docsrs, doc(cfg(feature = "write-protection")))]
    pub fn writable_files(
        mut self,
        paths: impl IntoIterator<Item = impl Into<std::path::PathBuf>>,
    ) -> Self {
        self.options.protection.writable_files.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Declares commands that change nothing. Naming a group that cannot run by itself covers the
    /// commands in it.
    ///
    /// `"fmt --check"` declares a command safe with that switch, and `"--check"` the tool itself.
    /// MCP then has a further tool, `fmt_check`, which always passes it. That tool has no option that
    /// conflicts with the switch, and `--read-only` offers it.
    pub fn safe(self, commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.declare(commands, &Declaration::Danger(Danger::Safe))
    }

    /// Declares commands whose changes cannot be undone, and those beneath them. Once an envelope is
    /// asked for they need `--confirm-destructive`, and over MCP `confirm_destructive`. A line that
    /// asks for none runs as it always did.
    ///
    /// `"regex --force"` declares a command destructive with that switch. Over MCP the tool `regex`
    /// then lacks the switch, and a further tool, `regex_force`, always passes it. The switch's
    /// variable counts as the switch. A call that also has a safe switch is still destructive.
    pub fn destructive(self, commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.declare(commands, &Declaration::Danger(Danger::Destructive))
    }

    /// Keeps commands, such as interactive ones, out of what agents are offered. Those beneath them
    /// go too, except beneath `""`.
    ///
    /// `"show --dump-config"` keeps out only that option. People can still use all of them.
    pub fn hide(self, commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.declare(commands, &Declaration::Hidden)
    }

    /// Declares an exit that `command`, and those beneath it, never use for a failure, as when a
    /// linter has findings. In an envelope it is a success, with `meaning` in `data.meaning`.
    pub fn normal_exit(
        self,
        command: impl Into<String>,
        code: i32,
        meaning: impl Into<String>,
    ) -> Self {
        self.declare([command], &Declaration::NormalExit(code, meaning.into()))
    }

    /// Declares the `words` that make `command` print one JSON document. Naming a group that cannot
    /// run by itself covers the commands in it.
    ///
    /// They are added when an envelope is asked for, unless the caller gave that option or one that
    /// conflicts with it. The document then arrives in `data.json`. Other output, and any that a cap
    /// must cut, stays in `data.stdout`.
    pub fn json_flags(
        self,
        command: impl Into<String>,
        words: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        self.declare([command], &Declaration::JsonFlags(words, JsonForm::Document))
    }

    /// As [`json_flags`](Self::json_flags), for a command that prints a JSON value on each line.
    /// `data.json` is then a list, even of one value or of none.
    pub fn json_lines_flags(
        self,
        command: impl Into<String>,
        words: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        self.declare([command], &Declaration::JsonFlags(words, JsonForm::Lines))
    }

    /// The tool's clap command with agentcli's flags added, for completions and man pages.
    pub fn clap_command(&self) -> Command {
        let tree = (self.command)();
        let cargo_word = intercept::cargo_word(&tree, &env::args_os().collect::<Vec<_>>());
        args::with_framework_flags(&self.options.program(tree, cargo_word))
    }

    /// Panics if a declaration names no command or option of the tool, or if clap's own
    /// [`debug_assert`](Command::debug_assert) does. Call it in a unit test.
    ///
    /// ```
    /// # use clap::Command;
    /// # let command = || Command::new("tool").subcommand(Command::new("list"));
    /// agentcli::adopt(command).safe(["list"]).debug_assert();
    /// ```
    #[track_caller]
    pub fn debug_assert(self) {
        (self.command)().debug_assert();
        let program = self.options.program((self.command)(), CargoWord::Absent);
        if let Err(fault) = program.check_declarations() {
            panic!("{fault}. {}", fault.suggestion().unwrap_or("Correct the declaration"));
        }
    }

    /// Returns at once, unless the command line holds one of agentcli's flags or asks for help. In
    /// that case it answers, and ends the process.
    pub fn intercept(self) {
        if !env::args_os().skip(1).any(|word| intercept::may_be_for_framework(&word)) {
            return;
        }
        if let Some(code) = intercept::answer_line((self.command)(), &self.options) {
            process::exit(answer::exit_number(code).into());
        }
    }

    fn declare(
        mut self,
        names: impl IntoIterator<Item = impl Into<String>>,
        what: &Declaration,
    ) -> Self {
        self.options.declared.extend(names.into_iter().map(|name| (name.into(), what.clone())));
        self
    }
}

impl<F> fmt::Debug for Adoption<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adoption").finish_non_exhaustive()
    }
}
