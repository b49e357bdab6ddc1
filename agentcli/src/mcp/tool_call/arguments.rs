//! Reading a call's JSON arguments as the framework's options and the author's args.

use crate::args::{AgentFlag, Options};
use crate::error::Error;
use crate::mcp::tools::long_options::{self, LongOption, LongOptionCommand, LongOptionGrammar};
use crate::mcp::tools::{ArgInput, FlagParam, Param, RouteArg, Tool};
use crate::paths;
use rmcp::model::JsonObject;
use serde_json::Value;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The reader treats a faulty argument as left out and goes on. It keeps the first error.
pub(super) struct ArgumentReader<'a> {
    tool: &'a Tool,
    arguments: &'a JsonObject,
    first_error: Option<Error>,
}

impl<'a> ArgumentReader<'a> {
    pub(super) fn new(tool: &'a Tool, arguments: &'a JsonObject) -> Self {
        Self { tool, arguments, first_error: None }
    }

    pub(super) fn into_first_error(self) -> Option<Error> {
        self.first_error
    }

    /// Records an error if the call has an argument for which the tool has no parameter.
    pub(super) fn check_names(&mut self) {
        let known: Vec<_> = self.tool.params().flat_map(Param::names).collect();
        if let Some(unknown) = self.arguments.keys().find(|name| !known.contains(&name.as_str())) {
            self.record(Error::argument(
                format!("`{}` has no argument `{unknown}`", self.tool.name),
                format!("Use only {}", known.join(", ")),
            ));
        }
    }

    pub(super) fn read_stdin(&mut self) -> Option<String> {
        let param = self.tool.stdin.as_ref()?;
        self.read(param)?.joined()
    }

    /// Reads the framework's flags. A call that names no directory is given `server_base`.
    pub(super) fn read_options(&mut self, server_base: Option<&Path>) -> Options {
        let mut options = Options::default();
        if self.directory_arguments().is_empty() {
            options.cwd_dirs.extend(server_base.map(Path::to_owned));
        }

        for FlagParam { flag, param } in &self.tool.flags {
            match self.read(param) {
                None | Some(ArgInput::Occurrences(0)) => {
                    // A `cwd` that was sent but could not be read leaves the base unknown.
                    if *flag == AgentFlag::Cwd && self.non_null_argument(param.name).is_some() {
                        options.base_is_unknown = true;
                    }
                }
                Some(input) => {
                    let value = input.joined();
                    let value = value.as_deref().map(OsStr::new);
                    if let Err(error) = options.set(*flag, param.name, value) {
                        self.record(error);
                    }
                }
            }
        }
        options
    }

    /// Appends the route and the author's args to `argv`, and returns the grammar that reads them.
    pub(super) fn read_as_long_options(&mut self, argv: &mut Vec<OsString>) -> LongOptionGrammar {
        let mut commands = Vec::new();
        for command in &self.tool.commands {
            argv.push(command.name.into());
            let mut options = Vec::new();
            for arg in &command.args {
                options.push(self.read_as_long_option(arg, argv));
            }
            commands.push(LongOptionCommand { name: command.name.into(), options });
        }
        LongOptionGrammar { commands }
    }

    fn read_as_long_option(&mut self, arg: &RouteArg, argv: &mut Vec<OsString>) -> LongOption {
        let input = match &arg.param {
            Some(param) => self.read(param),
            None if arg.is_always_passed => Some(ArgInput::Occurrences(1)),
            None => None,
        };
        let option = LongOption {
            id: arg.definition.get_id().to_string(),
            name: arg.name.into(),
            // What the call sends overrides the variable, even `false` or an empty list.
            ignores_variable: input.is_some() || arg.is_set_on_subcommand,
            has_values: matches!(input, Some(ArgInput::Values(_))),
        };
        if let Some(input) = &input {
            long_options::push_words(&option.rewrite(&arg.definition), input, argv);
        }
        option
    }

    /// Whether the call names its base by an absolute path.
    pub(super) fn has_absolute_cwd(&self) -> bool {
        self.directory_arguments().into_iter().any(is_absolute_path)
    }

    /// What the call sends for the author's flags for the base, and for `cwd`.
    fn directory_arguments(&self) -> Vec<&'a Value> {
        let authors = self.tool.args().filter(|arg| arg.is_base && arg.param.is_some());
        let names = authors.map(|arg| arg.name).chain(["cwd"]);
        names.filter_map(|name| self.non_null_argument(name)).collect()
    }

    fn non_null_argument(&self, name: &str) -> Option<&'a Value> {
        self.arguments.get(name).filter(|value| !value.is_null())
    }

    fn read(&mut self, param: &Param) -> Option<ArgInput> {
        match param.read(self.arguments) {
            Ok(input) => input,
            Err(error) => {
                self.record(error);
                None
            }
        }
    }

    fn record(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }
}

/// The author's flag for the base may take a list, whose first item then decides.
fn is_absolute_path(argument: &Value) -> bool {
    let path = argument.get(0).unwrap_or(argument);
    path.as_str().is_some_and(|path| paths::is_absolute_or_tilde(path.as_ref()))
}
