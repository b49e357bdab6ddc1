//! Finding the values of `#[agent(secret)]` arguments, on the line and in files.

use super::line::CommandLine;
use super::scan::SecretFile;
use crate::error::Error;
use crate::output::Secrets;
use crate::paths::{self, PathFault};
use clap::Arg;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_FILE: usize = 1 << 20;

/// `arg`, without anything in its help or schema that would give its value away.
pub(crate) fn concealed(arg: Arg) -> Arg {
    // clap allows the last two settings only for an argument that takes a value.
    let takes_value = arg.get_action().takes_values();
    arg.hide_env_values(true).hide_default_value(takes_value).hide_possible_values(takes_value)
}

/// The secret arguments on the route. A global argument comes once for each level, since its copies
/// differ in the tree of an MCP call.
pub(super) fn args<'l>(line: &'l CommandLine<'_>) -> impl Iterator<Item = &'l Arg> {
    line.levels().enumerate().flat_map(move |(depth, level)| {
        level.get_arguments().filter(move |arg| line.facts.find_secret(depth, arg).is_some())
    })
}

/// The values that were typed for secret arguments.
pub(super) fn typed_values<'l>(line: &'l CommandLine<'_>) -> impl Iterator<Item = &'l OsStr> {
    let secrets = &line.facts.secrets;
    line.scan
        .values
        .iter()
        .filter(|typed| secrets.iter().any(|secret| typed.is_for(secret.depth, secret.id)))
        .map(|typed| typed.value)
}

/// Has `secrets` redact each secret value that is typed, in a variable, or a default.
pub(super) fn register(line: &CommandLine<'_>, secrets: &Secrets) {
    for value in typed_values(line) {
        secrets.add(value);
    }
    for arg in args(line) {
        if let Some(variable) = arg.get_env() {
            secrets.add_variable(variable);
        }
        for value in arg.get_default_values() {
            secrets.add(value);
        }
    }
}

/// Has `secrets` redact every secret value of the call. Returns the content of each file that a
/// `--NAME-from-file` names, in the order of the line.
pub(super) fn load(
    line: &CommandLine<'_>,
    base: Option<&Path>,
    secrets: &Secrets,
) -> Result<Vec<String>, Error> {
    let mut values = Vec::new();
    if line.facts.secrets.is_empty() {
        return Ok(values);
    }
    register(line, secrets);
    for file in &line.scan.secret_files {
        // Without a base, a relative path is left as it is.
        let value = read_secret(file, base.unwrap_or(Path::new("")))?;
        secrets.add(value.as_ref());
        values.push(value);
    }
    Ok(values)
}

fn read_secret(file: &SecretFile<'_>, base: &Path) -> Result<String, Error> {
    let flag = format!("--{}", file.field.from_file);
    let Some(typed_path) = file.path else {
        let message = format!("{flag} needs a value, but none was given");
        return Err(Error::argument(message, format!("Write {flag} PATH")));
    };
    if file.is_misplaced {
        let secret = &file.label;
        let message = format!("{flag} stands for {secret}, which cannot come here");
        return Err(Error::argument(message, format!("Put {flag} where {secret} would go")));
    }

    let bad_path = |fault: PathFault| Error::bad_path(&fault, &flag);
    let path = paths::make_absolute(base, Path::new(typed_path), &[]).map_err(bad_path)?;
    let bytes = read_start(&path).map_err(|cause| bad_path(PathFault::from_io(&path, cause)))?;

    let refuse = |problem: &str, fix: &'static str| {
        Err(Error::argument(format!("{flag} file {problem}: {}", path.display()), fix))
    };
    if bytes.len() > LARGEST_FILE {
        return refuse("is larger than 1 MiB", "Name a file that holds only the secret");
    }
    let Some(text) = (file.field.decode)(&bytes).filter(|text| !text.contains('\0')) else {
        return refuse("is not text", "Save the file as UTF-8");
    };
    let value = without_line_ending(&text);
    if value.is_empty() {
        return refuse("is empty", "Write the secret into the file");
    }
    if value.starts_with('-') && file.is_positional {
        let problem = "starts with a hyphen, so it would be read as a flag";
        return refuse(problem, "Pass the value after `--`");
    }
    Ok(value.to_owned())
}

/// Reads just enough of a file to tell whether it is larger than [`LARGEST_FILE`].
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn without_line_ending(text: &str) -> &str {
    match text.strip_suffix('\n') {
        Some(line) => line.strip_suffix('\r').unwrap_or(line),
        None => text,
    }
}
