//! Running the real program from a test.

use crate::child::{environment, git_variables};
use crate::hosts;
use crate::output::Response;
use serde_json::Value;
use std::ffi::OsString;
use std::io::Write;
use std::path::{self, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{io, thread};

/// A built program, for a test to call as an agent would.
///
/// ```no_run
/// # macro_rules! env { ($name:literal) => { "tool" } }
/// let tool = agentcli::Binary::new(env!("CARGO_BIN_EXE_tool"));
/// let response = tool.call(["lint", "--cwd", "/project"]);
/// assert_eq!(response.json()["meta"]["cwd"], "/project");
/// ```
///
/// Unlike [`App::call`](crate::App::call), this runs `main`, [`setup`](crate::App::setup) and any
/// worker. The program does not get the variables that CI, an agent or a git hook sets, so the
/// result does not depend on who runs the test.
#[derive(Clone, Debug)]
pub struct Binary {
    program: PathBuf,
    launch_dir: Option<PathBuf>,
    variables: Vec<(OsString, Option<OsString>)>,
    stdin: Vec<u8>,
}

impl Binary {
    /// In an integration test, pass `env!("CARGO_BIN_EXE_tool")`.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let program = program.into();
        // It must stay the same file whatever the launch directory is.
        let program = path::absolute(&program).unwrap_or(program);
        Self { program, launch_dir: None, variables: Vec::new(), stdin: Vec::new() }
    }

    /// Launches the program in `dir`, and not where the test runs.
    #[must_use]
    pub fn launched_in(mut self, dir: impl Into<PathBuf>) -> Self {
        self.launch_dir = Some(dir.into());
        self
    }

    /// Sets a variable, even one that is otherwise removed.
    #[must_use]
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), Some(value.into())));
        self
    }

    /// Removes a variable.
    #[must_use]
    pub fn env_remove(mut self, name: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), None));
        self
    }

    /// Gives each [`call`](Self::call) this input, in place of none.
    #[must_use]
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.stdin = input.into();
        self
    }

    /// Runs the program to its end. `args` lacks its name. What it writes to stderr is shown if the
    /// test fails.
    ///
    /// # Panics
    ///
    /// If the program cannot be started, or its stdout is not one envelope. A `raw` command, an
    /// adopted tool and one that answers in text by default all need `--json` for that.
    #[track_caller]
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        let mut command = self.command();
        command.args(args.into_iter().map(Into::into));
        let program = self.program.display();
        let output = match self.run(command) {
            Ok(output) => output,
            Err(cause) => panic!("cannot run {program}: {cause}"),
        };
        let stdout = String::from_utf8_lossy(&output.stdout);
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        match read_envelope(&stdout, &output) {
            Some(response) => response,
            None => panic!(
                "{program} gave no envelope ({}). If it needs `--json`, pass that; for other \
                 output, use `Binary::command`. Its stdout:\n{stdout}",
                output.status
            ),
        }
    }

    /// The program with its directory and variables, for a test of text, a stream or a terminal.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        for name in hosts::caller_variables() {
            command.env_remove(name);
        }
        for name in git_variables::names() {
            command.env_remove(name);
        }
        if let Some(dir) = &self.launch_dir {
            command.current_dir(dir).env_remove("PWD");
        }
        environment::apply_changes(&mut command, self.variables.iter().cloned());
        command
    }

    fn run(&self, mut command: Command) -> io::Result<Output> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            // The program need not read all of it.
            if let Some(mut stdin) = stdin {
                scope.spawn(move || stdin.write_all(&self.stdin));
            }
            child.wait_with_output()
        })
    }
}

fn read_envelope(stdout: &str, output: &Output) -> Option<Response> {
    let envelope: Value = serde_json::from_str(stdout).ok()?;
    if !envelope["ok"].is_boolean() || !envelope["meta"].is_object() {
        return None;
    }
    let exit_code = output.status.code()?.try_into().ok()?;
    Some(Response::received(exit_code, stdout.trim_end().to_owned()))
}
