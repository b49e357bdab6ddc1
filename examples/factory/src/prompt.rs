//! From the PROMPT argument and two templates to what the agent reads.

use crate::errors::RunError;
use agentcli::Context;
use anyhow::Result;
use fs_err as fs;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value};
use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) const SYSTEM_TEMPLATE: &str = include_str!("../templates/system.md");
pub(crate) const USER_TEMPLATE: &str = include_str!("../templates/user.md");

/// What the user asked for.
pub(crate) struct Task {
    pub(crate) text: String,
    pub(crate) file: Option<PathBuf>,
}

impl Task {
    /// Takes `argument` as `-` for stdin, as a file if the base has one of that name, or as text.
    pub(crate) fn read(cx: &Context, argument: &OsStr) -> Result<Self> {
        let path = cx.resolve(argument);
        let task = if argument == "-" {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes)?;
            Self { text: decode(&bytes, "stdin")?, file: None }
        } else if path.metadata().is_ok_and(|found| !found.is_dir()) {
            Self { text: read_text(&path)?, file: Some(path) }
        } else {
            let text = decode(argument.as_encoded_bytes(), "PROMPT")?;
            if looks_like_a_file(&text) {
                return Err(RunError::NoPromptFile(path).into());
            }
            Self { text, file: None }
        };
        if task.text.trim().is_empty() {
            return Err(RunError::EmptyPrompt.into());
        }
        Ok(task)
    }

    /// The first line, made fit for a commit's subject or a terminal.
    pub(crate) fn summary(&self) -> String {
        let line = self.text.trim().lines().next().unwrap_or_default();
        line.chars().map(|c| if c.is_control() { ' ' } else { c }).take(72).collect()
    }
}

/// A URL does not, and nor does an agent's own command such as `/review`.
fn looks_like_a_file(text: &str) -> bool {
    if text.contains(char::is_whitespace) || text.contains("://") {
        return false;
    }
    let is_plain = |end: &OsStr| {
        !end.is_empty() && end.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric)
    };
    // Some languages write a whole sentence without a space.
    match Path::new(text).extension() {
        Some(extension) => is_plain(extension),
        None => text.is_ascii() && text.trim_start_matches('/').contains('/'),
    }
}

pub(crate) struct Prompts {
    system: String,
    user: String,
}

impl Prompts {
    /// `variables` are only ever values, so template syntax in a task stays as it was typed.
    pub(crate) fn render(
        system: Option<&Path>,
        user: Option<&Path>,
        variables: &Value,
    ) -> Result<Self> {
        let mut jinja = Environment::new();
        jinja.set_undefined_behavior(UndefinedBehavior::Strict);
        jinja.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
        let render = |file: Option<&Path>, built_in| -> Result<String> {
            let Some(file) = file else {
                return Ok(jinja.render_str(built_in, variables.clone())?);
            };
            let rendered = jinja.render_str(&read_text(file)?, variables.clone());
            Ok(rendered.map_err(|cause| bad_template(file, &cause))?)
        };
        Ok(Self { system: render(system, SYSTEM_TEMPLATE)?, user: render(user, USER_TEMPLATE)? })
    }

    /// Writes the audit copies into `dir`, and returns the one that is the agent's stdin.
    pub(crate) fn save(&self, dir: &Path) -> Result<PathBuf> {
        fs::create_dir_all(dir)?;
        fs::write(dir.join("system.md"), &self.system)?;
        fs::write(dir.join("user.md"), &self.user)?;
        let stdin = dir.join("stdin.md");
        fs::write(&stdin, format!("{}\n\n{}", self.system.trim_end(), self.user))?;
        Ok(stdin)
    }
}

fn bad_template(file: &Path, cause: &minijinja::Error) -> RunError {
    let line = cause.line().map(|line| format!(", line {line}")).unwrap_or_default();
    let detail = cause.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    RunError::TemplateInvalid(format!("{}{line}: {}{detail}", file.display(), cause.kind()))
}

pub(crate) fn read_text(path: &Path) -> Result<String, RunError> {
    let bytes = fs::read(path).map_err(RunError::FileUnreadable)?;
    decode(&bytes, &path.to_string_lossy())
}

/// Reads UTF-8, or whatever a byte order mark announces.
fn decode(bytes: &[u8], source: &str) -> Result<String, RunError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(RunError::NotText(source.into()));
    }
    Ok(text.into_owned())
}
