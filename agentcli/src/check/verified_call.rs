//! For callers: run a tool in a directory, and make sure that it worked there.

use super::command_line::CheckedLine;
use super::excerpt::excerpt;
use super::subprocess;
use super::workspace;
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::output::Response;
use crate::sys;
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
    let dir = workspace::existing_directory(dir.as_ref())?;
    let args: Vec<OsString> = args.into_iter().map(|arg| arg.as_ref().to_owned()).collect();
    let line = CheckedLine::new(program.as_ref(), &args, "--cwd", &dir);
    let words = line.with_flag(line.places()[0], &dir);

    let cx = Context::new(&dir);
    let ended = subprocess::run(&cx, cx.command(&words[0]).args(&words[1..]), None)
        .map_err(|cause| subprocess::cannot_start(&cause))?;
    let stdout = String::from_utf8_lossy(&ended.stdout);
    let Ok(envelope @ Value::Object(_)) =
        serde_json::from_str(stdout.trim_start_matches('\u{feff}'))
    else {
        let message = format!("{} {} without a JSON envelope", words[0].display(), ended.end);
        return Err(Error::new(Exit::GeneralError, "NO_ENVELOPE", message)
            .with_suggestion("If the tool needs a flag such as `--output json`, pass it")
            .with_context("stdout", excerpt(&stdout))
            .with_context("stderr", excerpt(&String::from_utf8_lossy(&ended.stderr))));
    };
    verify_cwd(&envelope, &dir)?;
    let exit_code = ended.end.code().and_then(|code| u8::try_from(code).ok());
    Ok(Response::received(exit_code.unwrap_or(1), envelope.to_string()))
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
    let (code, message) = match &envelope["meta"]["cwd"] {
        reported if names(reported, dir) => return Ok(()),
        Value::Null => {
            let said = envelope["error"]["message"].as_str();
            let said = said.map(|message| format!("; it said: {message}")).unwrap_or_default();
            ("META_CWD_MISSING", format!("the tool did not say where it worked{said}"))
        }
        other => {
            ("META_CWD_WRONG", format!("the tool worked in {other}, not in {}", dir.display()))
        }
    };
    Err(Error::new(Exit::GeneralError, code, message)
        .with_suggestion("Do not rely on the result, and check what the tool changed")
        .with_context("envelope", envelope))
}

/// Whether `reported` is an absolute path to `dir`.
pub(super) fn names(reported: &Value, dir: &Path) -> bool {
    let physical = |path: &Path| sys::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    reported.as_str().map(Path::new).is_some_and(|path| {
        // JSON can only carry a name that is not UTF-8 lossily.
        path.is_absolute() && physical(path).to_string_lossy() == physical(dir).to_string_lossy()
    })
}
