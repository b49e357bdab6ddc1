//! `tool fix`.

use crate::checks::{self, Issue, Rule};
use crate::settings::Settings;
use crate::unreadable::Unreadable;
use crate::{checkout, shown, walk};
use agentcli::{AgentCommand, Context, Error, Exit, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Mend what `lint` reports, in place: remove trailing whitespace, and add a final newline.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
pub(crate) struct Fix {
    /// Files or directories to mend.
    #[rooted(exists, confined)]
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Report {
    mended: Vec<Issue>,
    /// What needs a person: merge markers, and anything in a link or a file of version control.
    left: Vec<Issue>,
}

#[agentcli::command]
impl Fix {
    fn preview(&self, cx: &Context) -> Result<Report> {
        let settings = Settings::find(cx)?.unwrap_or_default();
        let mut report = Report::default();
        let unreadable = Unreadable::default();
        let files = walk::files(cx, &self.paths, &unreadable);
        for path in files.iter().filter(|path| !settings.excludes(path)) {
            let issues = checks::check(path).unwrap_or_else(|error| {
                unreadable.note_file(path, &error);
                None
            });
            let Some(issues) = issues.filter(|issues| !issues.is_empty()) else { continue };
            // A link may lead out of the project, and a newline in one of its files breaks jj.
            let is_off_limits = path.is_symlink() || checkout::lies_in_metadata(path);
            for issue in issues.into_iter().filter(|issue| !settings.allows(issue.rule)) {
                let is_left = is_off_limits || issue.rule == Rule::MergeMarker;
                if is_left { &mut report.left } else { &mut report.mended }.push(issue);
            }
        }
        match unreadable.error(Exit::Precondition) {
            Some(error) => Err(error.into()),
            None => Ok(report),
        }
    }

    fn run(&self, cx: &Context) -> Result<Report> {
        let mut report = self.preview(cx)?;
        let (mut done, mut failure) = (0, None);
        for issues in
            report.mended.chunk_by(|a, b| a.path == b.path).take_while(|_| !cx.cancelled())
        {
            let path = &issues[0].path;
            if let Err(cause) = mend(path, issues) {
                let message = format!("cannot mend {}", path.display());
                failure = Some(
                    Error::new(Exit::PartialFailure, "NOT_MENDED", message).with_source(cause),
                );
                break;
            }
            done += issues.len();
        }
        report.left.extend(report.mended.drain(done..));
        match failure {
            Some(error) => Err(error
                .with_data(report)
                .with_suggestion("Make it and its directory writable")
                .into()),
            None => Ok(report),
        }
    }

    fn render(&self, report: &Report, cx: &Context) -> String {
        let line = |verb: &str, issue: &Issue| {
            format!("{verb} {}:{}: {}", shown::path(cx, &issue.path), issue.line, issue.message)
        };
        let [mended, left] =
            if cx.is_preview() { ["would mend", "would leave"] } else { ["mended", "left"] };
        let mut lines: Vec<_> = report.mended.iter().map(|issue| line(mended, issue)).collect();
        lines.extend(report.left.iter().map(|issue| line(left, issue)));
        if lines.is_empty() { "nothing to mend".to_owned() } else { lines.join("\n") }
    }
}

/// The new text is complete before it takes the old one's place, so a failure loses nothing.
fn mend(path: &Path, issues: &[Issue]) -> io::Result<()> {
    let has = |rule| issues.iter().any(|issue| issue.rule == rule);
    let (trims, ends) = (has(Rule::TrailingWhitespace), has(Rule::FinalNewline));
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let new = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let (mut reader, mut writer) =
        (BufReader::new(File::open(path)?), BufWriter::new(new.as_file()));
    let (mut line, mut usual_ending) = (Vec::new(), "\n");
    while reader.read_until(b'\n', &mut line)? > 0 {
        let ending = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|end| line.ends_with(end.as_bytes()))
            .unwrap_or_default();
        line.truncate(line.len() - ending.len());
        while trims && matches!(line.last(), Some(b' ' | b'\t')) {
            line.pop();
        }
        let is_whole = ending.ends_with('\n');
        if is_whole {
            usual_ending = ending;
        }
        writer.write_all(&line)?;
        writer.write_all(
            if ends && !is_whole && !line.is_empty() { usual_ending } else { ending }.as_bytes(),
        )?;
        line.clear();
    }
    writer.into_inner()?.set_permissions(permissions)?;
    new.persist(path)?;
    Ok(())
}
