//! Calling a tool in a directory, and verifying from its answer that it worked there.

use super::command_line::CheckedCommand;
use super::directory_flag::DirectoryFlag;
use super::dirs::canonical_project;
use super::excerpt::excerpt;
use super::output::is_absolute_path_to;
use super::subprocess::{self, RawRunOutput};
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::output::Response;
use serde_json::Value;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Runs `program` in `dir` with `--cwd DIR`, and returns its envelope once `meta.cwd` confirms it.
///
/// The flag follows `args`, or precedes a `--` among them, or replaces an argument `{flag}`. A
/// relative `program` is found from `dir`. A tool that fails in the right directory is still `Ok`,
/// with its exit code and its error in the response.
///
/// ```no_run
/// let response = agentcli::check::call("/project", "tool", ["lint", "src"])?;
/// if response.exit_code() == 0 {
///     println!("{}", response.json()["data"]["checked_paths"]);
/// }
/// # Ok::<(), agentcli::Error>(())
/// ```
///
/// # Errors
///
/// `PROJECT_NOT_FOUND` and `CANNOT_START` before anything runs; afterwards `NO_ENVELOPE` when
/// stdout is not a JSON object, and those of [`verify_cwd`].
pub fn call(
    dir: impl AsRef<Path>,
    program: impl AsRef<OsStr>,
    args: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<Response, Error> {
    let dir = canonical_project(dir.as_ref())?;
    let args: Vec<OsString> = args.into_iter().map(|arg| arg.as_ref().to_owned()).collect();
    let command = CheckedCommand::new(program.as_ref(), &args, DirectoryFlag::default(), &dir);
    let likeliest_position = command.flag_positions()[0];
    let words = command.with_flag(likeliest_position, &dir);

    let cx = Context::new(&dir);
    let output = subprocess::run_unlimited(cx.command(&words[0]).args(&words[1..]))
        .map_err(|cause| subprocess::cannot_start(&cause))?;

    let envelope = parse_envelope(&words[0], &output)?;
    verify_cwd(&envelope, &dir)?;

    // A fatal signal, or a code that does not fit into a byte, counts as a general error.
    let exit_code = output.exit.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1);
    Ok(Response::received(exit_code, envelope.to_string()))
}

fn parse_envelope(program: &OsStr, output: &RawRunOutput) -> Result<Value, Error> {
    let stdout = String::from_utf8_lossy(&output.stdout);
    let without_bom = stdout.trim_start_matches('\u{feff}');
    if let Ok(envelope @ Value::Object(_)) = serde_json::from_str(without_bom) {
        return Ok(envelope);
    }
    let message = format!("{} {} without a JSON envelope", program.display(), output.exit);
    Err(Error::new(Exit::GeneralError, "NO_ENVELOPE", message)
        .with_suggestion("If the tool needs a flag such as `--output json`, pass it")
        .with_context("stdout", excerpt(&stdout))
        .with_context("stderr", excerpt(&String::from_utf8_lossy(&output.stderr))))
}

/// Fails unless the envelope's `meta.cwd` is absolute and names `dir`, through links or not.
///
/// ```
/// let envelope = serde_json::json!({"ok": true, "meta": {"cwd": "/elsewhere"}});
/// let error = agentcli::check::verify_cwd(&envelope, "/project").unwrap_err();
/// assert_eq!(error.code(), "META_CWD_WRONG");
/// ```
///
/// # Errors
///
/// `META_CWD_MISSING` or `META_CWD_WRONG`, with the envelope as `envelope` in the context.
pub fn verify_cwd(envelope: &Value, dir: impl AsRef<Path>) -> Result<(), Error> {
    let dir = dir.as_ref();
    let reported = &envelope["meta"]["cwd"];
    if is_absolute_path_to(reported, dir) {
        return Ok(());
    }

    let error = if reported.is_null() {
        let mut message = String::from("the tool did not say where it worked");
        if let Some(tool_error) = envelope["error"]["message"].as_str() {
            message = format!("{message}; it said: {tool_error}");
        }
        Error::new(Exit::GeneralError, "META_CWD_MISSING", message)
    } else {
        let message = format!("the tool worked in {reported}, not in {}", dir.display());
        Error::new(Exit::GeneralError, "META_CWD_WRONG", message)
    };
    Err(error
        .with_suggestion("Do not rely on the result, and check what the tool changed")
        .with_context("envelope", envelope))
}
