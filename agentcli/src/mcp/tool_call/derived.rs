//! Sending a call of a derived program from the server to its worker, and receiving it there.
//!
//! The server has checked the arguments, and made words of them. The worker builds only the
//! commands on the route, and parses the words with the author's value parsers.

use super::allowed_paths::{CallPathRules, PathCheck};
use crate::args::{CommandLine, Options, Program, tree};
use crate::call::Call;
use crate::mcp::tools::long_options::LongOptionGrammar;
use crate::run::Request;
use crate::run::worker::Worker;
use crate::text::{Wording, json};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::env;
use std::ffi::OsString;
use std::path::Path;

/// `G` is a [`LongOptionGrammar`]: borrowed in the server, and owned in the worker.
#[derive(Serialize, Deserialize)]
struct ToolCallMessage<G> {
    grammar: G,
    words: Vec<String>,
    path_rules: CallPathRules,
}

/// In the server: prepares the worker for the resolved `call`.
pub(super) fn worker(
    line: &CommandLine<'_>,
    call: &Call,
    grammar: &LongOptionGrammar,
    path_rules: &CallPathRules,
) -> Worker {
    let words = line.words_for_worker(call.base());
    let message = ToolCallMessage {
        grammar,
        words: words.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        path_rules: path_rules.clone(),
    };
    // The worker is started with the server's command line, in case the author's `main` reads it.
    Worker::derived(line, call, env::args_os().collect(), Some(json::serialize(&message)))
}

/// A tool call, as its worker has it.
pub(crate) struct WorkerToolCall {
    /// The served program, with a grammar that reads `argv` in place of the author's.
    program: Program,
    argv: Vec<OsString>,
    check_path: PathCheck,
}

impl WorkerToolCall {
    pub(crate) fn new(served: &Program, message: &RawValue) -> serde_json::Result<Self> {
        let ToolCallMessage::<LongOptionGrammar> { grammar, words, path_rules } =
            serde_json::from_slice(message.get().as_bytes())?;

        let authors_program = served.clone();
        let program = served.with_command_tree(move || {
            let mut root = authors_program.authors_command();
            tree::build_route(&mut root, &grammar.route());
            grammar.rewrite(&root)
        });
        let argv = words.into_iter().map(OsString::from).collect();
        Ok(Self { program, argv, check_path: path_rules.into_check() })
    }

    pub(crate) fn request(&self, call: Call) -> Request<'_> {
        // Like `--cwd` on a command line, the base gives the author's flag for the base its value.
        let mut options = Options::default();
        options.cwd_dirs.extend(call.base().map(Path::to_owned));

        let read_line =
            || CommandLine::read_with_options(&self.program, &self.argv, Wording::Mcp, options);
        Request::received(read_line, call, Some(&*self.check_path))
    }
}
