//! A tool call in the form of a command line, so that it is resolved as any other call is.

use super::allowed_paths::{CallPathRules, PathCheck, StdinArgument};
use super::arguments::ArgumentReader;
use super::{ServerContext, ToolCall, adopted};
use crate::args::{CommandLine, Options, Program};
use crate::call::{Mode, Settings};
use crate::error::Error;
use crate::mcp::tools::long_options::LongOptionGrammar;
use crate::output::Cap;
use crate::run::Request;
use crate::text::Wording;
use std::ffi::OsString;
use std::sync::Arc;

/// An invocation holds whatever was valid in a call, even if the call is to be refused. Thus a
/// refusal too says where it happened, and obeys the cap.
pub(super) struct Invocation {
    /// The served program, with a grammar that reads `argv` in place of the author's.
    program: Program,
    /// The route, and for a derived program the author's args as long options.
    argv: Vec<OsString>,
    /// How a worker makes that same grammar. `None` for an adopted program.
    pub(super) long_option_grammar: Option<Arc<LongOptionGrammar>>,
    /// What the call asks of the framework.
    pub(super) options: Options,
    pub(super) stdin: Option<String>,
    /// The call's base does not depend on the server's.
    pub(super) has_absolute_cwd: bool,
    /// The first fault in the arguments.
    pub(super) first_error: Option<Error>,
    pub(super) path_rules: CallPathRules,
    /// `path_rules` as the function that a `Request` borrows.
    check_path: PathCheck,
    command_name: String,
    default_cap: Cap,
}

impl Invocation {
    pub(super) fn new(tool_call: &ToolCall, server: &ServerContext) -> Self {
        let ToolCall { tool, arguments, host } = tool_call;

        // The order of these steps decides which of several faults is reported.
        let mut reader = ArgumentReader::new(tool, arguments);
        reader.check_names();
        let stdin = reader.read_stdin();
        let mut options = reader.read_options(server.program.launch_dir.as_deref());
        server.limits.apply_to(&mut options);

        let mut argv = Vec::new();
        let mut long_option_grammar = None;
        let program = if server.program.adopted().is_some() {
            let route_only = adopted::route_only_grammar(tool, &mut argv);
            server.program.with_command_tree(move || route_only.clone())
        } else {
            let grammar = Arc::new(reader.read_as_long_options(&mut argv));
            long_option_grammar = Some(Arc::clone(&grammar));
            let authors_root = Arc::clone(&server.grammar);
            server.program.with_command_tree(move || grammar.rewrite(&authors_root))
        };

        let path_rules = CallPathRules {
            allowed: server.allowed_paths.clone(),
            stdin: match (&tool.stdin, &stdin) {
                (None, _) => StdinArgument::NotOffered,
                (Some(_), None) => StdinArgument::LeftOut,
                (Some(_), Some(_)) => StdinArgument::Given,
            },
        };
        Self {
            program,
            argv,
            long_option_grammar,
            options,
            stdin,
            has_absolute_cwd: reader.has_absolute_cwd(),
            first_error: reader.into_first_error(),
            check_path: path_rules.clone().into_check(),
            path_rules,
            command_name: tool.command_name.clone(),
            default_cap: server.limits.default_cap(&server.program, *host),
        }
    }

    pub(super) fn request(&self) -> Request<'_> {
        self.request_with_options(self.options.clone())
    }

    /// A request for a refusal that must not say where the call would have worked.
    pub(super) fn request_without_base(&self) -> Request<'_> {
        self.request_with_options(Options { base_is_unknown: true, ..self.options.clone() })
    }

    fn request_with_options(&self, options: Options) -> Request<'_> {
        let settings = Settings {
            mode: Mode::ToolCall,
            command: Some(self.command_name.clone()),
            server_cap: Some(self.default_cap),
            ..Settings::default()
        };
        let read_line =
            || CommandLine::read_with_options(&self.program, &self.argv, Wording::Mcp, options);
        Request::new(read_line, settings, Some(&*self.check_path))
    }
}
