//! `tool search`.

use crate::unreadable::Unreadable;
use crate::{shown, walk};
use agentcli::{AgentCommand, Context, Error, Exit, Items, Result};
use clap::Args;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Lossy;
use grep_searcher::{BinaryDetection, SearcherBuilder};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// Find the lines that match a regular expression, in the files that git does not ignore.
#[derive(Args, AgentCommand)]
#[agent(safe)]
pub(crate) struct Search {
    /// A regular expression, in ripgrep's syntax.
    pattern: String,
    /// Files or directories to search.
    #[rooted(exists)]
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Match upper and lower case alike.
    #[arg(short, long)]
    ignore_case: bool,
    /// Take the pattern as plain text.
    #[arg(short = 'F', long)]
    fixed_strings: bool,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    path: PathBuf,
    /// Counted from 1.
    line: u64,
    text: String,
}

#[agentcli::command]
impl Search {
    fn validate(&self, _: &Context) -> Result<(), Error> {
        self.matcher().map(drop)
    }

    fn run(&self, cx: &Context, hits: &mut Items<Hit>) -> Result<()> {
        let matcher = self.matcher()?;
        let mut searcher =
            SearcherBuilder::new().binary_detection(BinaryDetection::quit(0)).build();
        let unreadable = Unreadable::default();
        for (done, path) in (0..).zip(walk::each_file(cx, &self.paths, &unreadable)) {
            cx.progress(done, None, path.strip_prefix(cx.cwd()).unwrap_or(&path).display());
            let mut pushed = Ok(());
            let on_match = Lossy(|line, text| {
                let text = text.trim_end_matches(['\r', '\n']).to_owned();
                pushed = hits.push(Hit { path: path.clone(), line, text });
                Ok(pushed.is_ok())
            });
            if let Err(error) = searcher.search_path(&matcher, &path, on_match) {
                unreadable.note_file(&path, &error);
            }
            pushed?;
        }
        Ok(unreadable.check(())?)
    }

    fn render(&self, hit: &Hit, cx: &Context) -> String {
        format!("{}:{}:{}", shown::path(cx, &hit.path), hit.line, shown::text(&hit.text))
    }

    fn matcher(&self) -> Result<RegexMatcher, Error> {
        let mut builder = RegexMatcherBuilder::new();
        builder.case_insensitive(self.ignore_case).fixed_strings(self.fixed_strings);
        builder.multi_line(true).crlf(true).line_terminator(Some(b'\n'));
        builder.build(&self.pattern).map_err(|cause| {
            Error::new(Exit::ArgError, "INVALID_PATTERN", "the pattern is not a regular expression")
                .with_source(cause)
                .with_suggestion("Correct it, or search for it as it is with --fixed-strings (over MCP, `fixed_strings`)")
        })
    }
}
