//! The program's commands as MCP tools. They are built when the server starts.
//!
//! [`policy`] chooses the commands, and [`build`] makes a [`Tool`] of each. An *arg* is an argument
//! in clap's tree, a *parameter* is a property of a tool's input schema, and a call's *arguments*
//! are the JSON values that it sends for the parameters.

mod blocked_options;
mod build;
pub(super) mod long_options;
pub(super) mod names;
mod output_schema;
mod param;
mod policy;

pub(super) use output_schema::OutputSchema;
pub(super) use param::{ArgInput, Param};
pub(super) use policy::ToolPolicy;

use crate::args::AgentFlag;
use crate::call::Danger;
use crate::describe::catalog::values::Scalar;
use crate::hosts::Host;
use clap::Arg;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::json;
use std::env;
use std::ffi::OsString;

pub(super) struct Tool {
    pub(super) name: String,
    /// The dotted name of the tool's command, as `meta.command` has it.
    pub(super) command_name: String,
    description: String,
    pub(super) danger: Danger,
    /// The command is safe, and a call cannot have it write an output file either.
    is_read_only: bool,
    pub(super) needs_cwd: NeedsCwd,
    /// The root command, and then each subcommand on the route.
    pub(super) commands: Vec<RouteCommand>,
    /// The parameters that stand for the framework's flags.
    pub(super) flags: Vec<FlagParam>,
    /// The parameter whose text the command reads on stdin.
    pub(super) stdin: Option<Param>,
    pub(super) output_schema: Option<OutputSchema>,
}

/// Whether a tool's calls must have an absolute `cwd`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NeedsCwd {
    Always,
    /// The operator has chosen a default directory, which serves unless its repository has several
    /// checkouts.
    AmongCheckouts,
    /// The tool's command takes no directory.
    Never,
}

pub(super) struct FlagParam {
    pub(super) flag: AgentFlag,
    pub(super) param: Param,
}

/// One command on a tool's route.
pub(super) struct RouteCommand {
    pub(super) name: &'static str,
    pub(super) args: Vec<RouteArg>,
}

/// One of the author's args, and what a tool does with it.
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(super) struct RouteArg {
    /// The arg as the author defined it.
    pub(super) definition: Arg,
    /// The arg's name in [`long_options`], and that of its parameter. It is unique in the tool.
    pub(super) name: &'static str,
    /// `None` if a call cannot set the arg on this command.
    pub(super) param: Option<Param>,
    /// The arg is global, and a call sets it on a subcommand instead.
    pub(super) is_set_on_subcommand: bool,
    /// The arg is the author's flag for the base.
    pub(super) is_base: bool,
    /// The arg is the switch that gives the tool its danger, so every call passes it.
    pub(super) is_always_passed: bool,
    /// The arg is a switch that would make the command destructive. Another tool passes it.
    pub(super) is_never_passed: bool,
}

impl Tool {
    /// The author's args on the whole route.
    pub(super) fn args(&self) -> impl Iterator<Item = &RouteArg> {
        self.commands.iter().flat_map(|command| &command.args)
    }

    /// The parameters for the author's args, and then those that the framework adds.
    pub(super) fn params(&self) -> impl Iterator<Item = &Param> {
        let for_flags = self.flags.iter().map(|flag| &flag.param);
        self.params_for_args().chain(for_flags).chain(&self.stdin)
    }

    fn params_for_args(&self) -> impl Iterator<Item = &Param> {
        self.args().filter_map(|arg| arg.param.as_ref())
    }

    /// Whether the tool stands for its command with a switch, such as `fmt --check`.
    pub(super) fn always_passes_switch(&self) -> bool {
        self.args().any(|arg| arg.is_always_passed)
    }

    /// The names of the parameters that may hold a path without clap knowing it.
    pub(super) fn plain_text_params(&self) -> impl Iterator<Item = &'static str> {
        self.params_for_args()
            .filter(|param| matches!(param.scalar(), Scalar::Text | Scalar::Parsed))
            .map(|param| param.name)
    }

    /// The names of the variables that the author's args read.
    pub(super) fn variables(&self) -> impl Iterator<Item = &str> {
        self.args().filter_map(|arg| arg.definition.get_env()?.to_str())
    }

    /// The tool's entry in the answer to `tools/list`.
    pub(super) fn listing(&self, host: Option<Host>) -> model::Tool {
        let input_schema = self.input_schema(host);
        let mut tool = model::Tool::new(self.name.clone(), self.description.clone(), input_schema);
        tool.annotations = Some(self.annotations());
        tool.output_schema = self.output_schema.as_ref().map(|schema| schema.to_object().into());
        tool
    }

    fn input_schema(&self, host: Option<Host>) -> JsonObject {
        let properties = self.params().flat_map(|param| param.schema_properties(host));
        let required = self.params().filter(|param| param.is_required).map(|param| param.name);
        JsonObject::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties.collect()),
            ("required".to_owned(), required.collect()),
            ("additionalProperties".to_owned(), json!(false)),
        ])
    }

    fn annotations(&self) -> ToolAnnotations {
        let annotations = ToolAnnotations::new().read_only(self.is_read_only);
        let is_destructive = self.danger == Danger::Destructive;
        if self.is_read_only || is_destructive {
            return annotations.destructive(is_destructive);
        }
        // For a command that changes things, `destructiveHint: false` would promise that it only adds.
        annotations
    }
}

impl RouteArg {
    /// The value of the arg's variable, if it has one that is set.
    pub(super) fn variable_value(&self) -> Option<OsString> {
        env::var_os(self.definition.get_env()?)
    }
}
