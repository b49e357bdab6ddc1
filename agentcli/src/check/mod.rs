//! Checks that a program, in any language, does the same wherever it is launched.
//!
//! | For | Use |
//! |---|---|
//! | A score from 0 to 3, with findings | [`Check::run`] |
//! | An author's test | [`Check::assert_independent`] |
//! | Calling a tool, and knowing where it worked | [`call`], or [`verify_cwd`] on an envelope that you have |
//!
//! ```no_run
//! use agentcli::check::Check;
//!
//! let report = Check::new("/project", "git").flag("-C").args(["status", "--short"]).run()?;
//! for finding in report.findings() {
//!     println!("{}: {}", finding.fault().code(), finding.fix());
//! }
//! # Ok::<(), agentcli::Error>(())
//! ```

// `Check::run` goes through the files in this order:
//
// 1. `runner` prepares. `workspace` copies the project and builds the decoy, at the paths in
//    `dirs`. `path_rewrite` points the `command_line` and the `environment` at the copy.
// 2. `experiment` decides which runs to make, and has `compare` tell how their results differ.
// 3. For each run, `runner` resets the workspace and starts a `subprocess`. What the program
//    printed (`output`) and changed becomes a `run_record`. The last run is made under strace
//    (`trace`).
// 4. `judge` turns the records into one verdict for each aspect in `fault`, and `report` scores
//    them.
//
// `verified_call` stands apart from all that: it runs a tool once, in the real directory.

mod cli_framework;
mod command_line;
mod compare;
mod directory_flag;
mod dirs;
mod environment;
mod excerpt;
mod experiment;
mod fault;
mod judge;
mod launchers;
mod options;
mod os_bytes;
mod output;
mod path_rewrite;
mod report;
mod run_record;
mod runner;
mod subprocess;
mod trace;
mod verified_call;
mod workspace;

pub use fault::{Aspect, Fault};
pub use report::{Finding, NotChecked, Report};
pub use verified_call::{call, verify_cwd};

use crate::command::Context;
use crate::error::{Error, Exit};
use crate::sys::sync::lock;
use crate::text::printable;
use directory_flag::DirectoryFlag;
use options::CheckOptions;
use runner::CheckRunner;
use std::ffi::OsStr;
use std::fmt;
use std::io::{self, Write as _};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// One command to examine.
///
/// **Running a check executes the program**, five times or more: inside a temporary copy of the
/// project, and from other directories with its directory flag pointing at that copy. The copy
/// protects the project from a program that behaves ordinarily; it is no sandbox.
///
/// ```no_run
/// // A linter that exits with 1 when it has findings, and takes `--dir=DIR`.
/// let report = agentcli::check::Check::new("/project", "linter")
///     .args(["--json", "src"])
///     .flag("--dir=")
///     .expect_exit(1)
///     .run()?;
/// println!("{} of 3", report.score());
/// # Ok::<(), agentcli::Error>(())
/// ```
#[derive(Clone)]
pub struct Check {
    options: CheckOptions,
}

impl Check {
    /// Prepares to check `program` on the directory `project`.
    ///
    /// A `program` without a separator is found on `PATH`, and a relative one from `project`.
    pub fn new(project: impl AsRef<Path>, program: impl AsRef<OsStr>) -> Self {
        let options = CheckOptions {
            project: project.as_ref().to_owned(),
            program: program.as_ref().to_owned(),
            args: Vec::new(),
            env: Vec::new(),
            flag: DirectoryFlag::default(),
            timeout: Duration::from_secs(30),
            expected_exit: 0,
            in_place: false,
            trace: true,
            should_stop: Arc::new(|| false),
            context: None,
        };
        Self { options }
    }

    /// Adds an argument, as you would type it inside the project.
    ///
    /// The directory flag is tried after the arguments and before them, unless an argument
    /// `{flag}` marks its place.
    pub fn arg(&mut self, arg: impl AsRef<OsStr>) -> &mut Self {
        self.args([arg])
    }

    /// Adds arguments, as [`arg`](Self::arg) does.
    pub fn args(&mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.options.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Sets a variable for every run.
    pub fn env(&mut self, key: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.options.env.push((key.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Names the program's directory flag; the default is `--cwd`. One that ends in `=`, such as
    /// `--dir=`, is joined to its value.
    pub fn flag(&mut self, flag: impl Into<String>) -> &mut Self {
        self.options.flag = DirectoryFlag::new(flag.into());
        self
    }

    /// Limits each run; the default is 30 seconds, and zero means no limit.
    pub fn timeout(&mut self, timeout: Duration) -> &mut Self {
        self.options.timeout = timeout;
        self
    }

    /// Sets the exit code of a normal run, for a linter with findings, say; the default is 0.
    pub fn expect_exit(&mut self, code: i32) -> &mut Self {
        self.options.expected_exit = code;
        self
    }

    /// Runs on the project itself rather than on a copy. What the program changes stays changed.
    pub fn in_place(&mut self, in_place: bool) -> &mut Self {
        self.options.in_place = in_place;
        self
    }

    /// Whether to use `strace` where it works, as is the default. Without it, changes of directory
    /// and reads of the launch directory are not checked.
    pub fn trace(&mut self, trace: bool) -> &mut Self {
        self.options.trace = trace;
        self
    }

    /// Gives up, and cleans up, once `should_stop` returns true. It is asked often.
    pub fn stop_when(
        &mut self,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.options.should_stop = Arc::new(should_stop);
        self
    }

    /// Makes the check a part of a command's call. It stops when the call is cancelled, in place of
    /// any [`stop_when`](Self::stop_when). The call gets its progress, and the warning
    /// `PROJECT_CHANGED` if the project itself changes.
    pub fn within(&mut self, cx: &Context) -> &mut Self {
        self.options.context = Some(cx.clone());
        let cx = cx.clone();
        self.stop_when(move || cx.cancelled())
    }

    /// Runs the program, and scores it.
    ///
    /// If the project itself has changed meanwhile, a note of the report says how, or else the
    /// message of the error does.
    ///
    /// # Errors
    ///
    /// When there is nothing to score: `PROJECT_NOT_FOUND`, `PROJECT_TOO_LARGE`,
    /// `LEADS_TO_PROJECT`, `CANNOT_START`, `PROGRAM_FAILED` or `TIMEOUT` (inside the project),
    /// `ARG_ERROR`, `SETUP_FAILED` or `CANCELLED`.
    pub fn run(&self) -> Result<Report, Error> {
        let mut runner = CheckRunner::new(&self.options)?;
        let outcome = experiment::conduct(&mut runner);

        // The user must hear of a change to the real project however the experiment ended.
        let damage = runner.workspace.damage_to_original();
        if let Some(damage) = &damage
            && let Some(cx) = &self.options.context
        {
            cx.warn("PROJECT_CHANGED", damage);
        }

        match outcome {
            Ok(results) => {
                let mut notes = runner.workspace.notes();
                notes.extend(damage);
                Ok(judge::report(&results, &runner, notes))
            }
            Err(error) => match damage {
                Some(damage) => Err(error_with_damage(&error, &damage)),
                None => Err(error),
            },
        }
    }

    /// Asserts that the program is independent of its launch directory: that there is no finding.
    ///
    /// What could not be checked, as without `strace`, is said on stderr with the report's notes,
    /// and does not fail the assertion. A test program prints each such line once. To insist on
    /// every check, assert that the returned report scores 3.
    ///
    /// ```no_run
    /// # let binary = "tool";
    /// // In an integration test, `binary` is `env!("CARGO_BIN_EXE_tool")`.
    /// agentcli::check::Check::new("tests/sample", binary).args(["lint", "src"]).assert_independent();
    /// ```
    ///
    /// # Panics
    ///
    /// With the report if there is a finding, and with the error if the check cannot be made.
    #[track_caller]
    pub fn assert_independent(&self) -> Report {
        let program = self.options.program.display();
        let report = match self.run() {
            Ok(report) => report,
            Err(error) => {
                let suggestion = error.suggestion().unwrap_or_default();
                panic!("{program} could not be checked: {error}\n{suggestion}")
            }
        };
        assert!(report.findings().is_empty(), "{program} is not independent:\n\n{report}");

        for not_checked in report.not_checked() {
            print_once(format!("{program}: not checked: {not_checked}"));
        }
        for note in report.notes() {
            print_once(format!("{program}: {}", printable(note)));
        }
        report
    }
}

/// A test suite makes many checks of one sample, and most have the same notes.
fn print_once(line: String) {
    static PRINTED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut printed = lock(&PRINTED);
    if !printed.contains(&line) {
        // The test harness would hide the output of `eprintln!` when the test passes.
        let _ = writeln!(io::stderr(), "{line}");
        printed.push(line);
    }
}

/// `error`, extended to say that the real project has changed as `damage` describes.
fn error_with_damage(error: &Error, damage: &str) -> Error {
    // Every exit code but these two promises that nothing has changed.
    let exit = if error.has_exit(Exit::Timeout) { Exit::Timeout } else { Exit::GeneralError };
    let mut suggestion = String::from("Look at what changed in the project first");
    if let Some(original_suggestion) = error.suggestion() {
        suggestion = format!("{suggestion}. {original_suggestion}");
    }
    Error::new(exit, error.code(), format!("{error}; and {damage}")).with_suggestion(suggestion)
}

impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check")
            .field("project", &self.options.project)
            .field("program", &self.options.program)
            .field("args", &self.options.args)
            .field("flag", &self.options.flag.as_str())
            .finish_non_exhaustive()
    }
}
