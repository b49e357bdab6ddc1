//! Preparing the worker for a call of an adopted program.
//!
//! That worker parses its command line with the author's parser alone. So the server checks all that
//! it can itself, and [`adopted_line`] writes a line in the author's grammar.

use super::adopted_line::{self, GivenArg, GivenCommand};
use super::{ServerContext, ToolCall, clap_rules};
use crate::args::{FailedExit, Options, tree};
use crate::call::{Call, Danger};
use crate::command::rooted::AdoptedPathChecker;
use crate::describe::catalog::values::Scalar;
use crate::error::Error;
use crate::mcp::tools::{ArgInput, RouteArg, RouteCommand, Tool, long_options};
use crate::paths::PathFault;
use crate::run::worker::Worker;
use clap::{Arg, ArgAction, Command};
use rmcp::model::JsonObject;
use std::ffi::OsString;
use std::path::Path;

/// Appends to `argv` the line with which the server resolves a call, and returns its grammar. The
/// line has only the route, and the switch that gives the tool its danger.
pub(super) fn route_only_grammar(tool: &Tool, argv: &mut Vec<OsString>) -> Command {
    let mut commands = Vec::new();
    for RouteCommand { name, args } in &tool.commands {
        argv.push(name.into());
        let mut command = Command::new(name);
        for arg in args.iter().filter(|arg| arg.is_always_passed) {
            // The author's declarations know the switch by its id, so its long name does not matter.
            let id = arg.definition.get_id();
            let switch = Arg::new(id).long("switch").num_args(0).action(ArgAction::SetTrue);
            long_options::push_words(&switch, &ArgInput::Occurrences(1), argv);
            command = command.arg(switch);
        }
        commands.push(command);
    }
    long_options::nest(commands)
}

/// Checks the arguments of the resolved `call`, and prepares its worker.
pub(super) fn worker(
    tool_call: &ToolCall,
    server: &ServerContext,
    call: &Call,
    base: &Path,
) -> Result<Worker, Error> {
    let ToolCall { tool, arguments, .. } = tool_call;
    let typed_paths = AdoptedPathChecker::new(call, base);
    let check_path = |path: &Path| {
        server.allowed_paths.check_as_typed(base, path)?;
        typed_paths.check(path)
    };

    let mut commands = Vec::new();
    for command in &tool.commands {
        let args = given_args(command, arguments, &check_path)?;
        commands.push(GivenCommand { name: command.name, args });
    }

    adopted_line::worker(&server.program, &server.grammar, commands).map_err(|no_line| {
        // If the arguments break a rule, that is the better explanation of why no line fits them.
        clap_rules::broken_rule(tool, &server.grammar, arguments).unwrap_or(no_line)
    })
}

/// What the call gives one `command`. `check_path` gets each value that clap knows to be a path.
fn given_args<'a>(
    command: &'a RouteCommand,
    arguments: &JsonObject,
    check_path: &dyn Fn(&Path) -> Result<(), PathFault>,
) -> Result<Vec<GivenArg<'a>>, Error> {
    let mut given = Vec::new();
    for arg in &command.args {
        let definition = &arg.definition;
        let id = definition.get_id().as_str();
        if arg.is_always_passed {
            given.push(GivenArg { definition, name: id, input: ArgInput::Occurrences(1) });
        }
        if arg.is_never_passed {
            // Turning the switch off keeps its variable from the worker.
            given.push(GivenArg { definition, name: id, input: ArgInput::Occurrences(0) });
        }

        let Some(param) = &arg.param else { continue };
        param.check_range_and_choices(definition, arguments)?;
        let Some(input) = param.read(arguments)? else { continue };
        if *param.scalar() == Scalar::Path {
            for path in input.values() {
                check_path(path.as_ref())
                    .map_err(|fault| Error::bad_path(&fault, &format!("`{}`", param.name)))?;
            }
        }
        given.push(GivenArg { definition, name: param.name, input });
    }
    Ok(given)
}

/// An adopted program has no previews, so an unconfirmed destructive call is simply refused.
pub(super) fn check_confirmed(tool: &Tool, options: &Options) -> Result<(), Error> {
    if tool.danger == Danger::Destructive && !options.confirmed {
        let advice = r#"Call again with "confirm_destructive": true"#;
        return Err(Error::confirmation_required("confirming", advice));
    }
    Ok(())
}

/// If the worker's `exit` came from a value parser that rejected an argument: the error for that.
pub(super) fn rejected_value(tool_call: &ToolCall, exit: &FailedExit<'_>) -> Option<Error> {
    let rejection = |arg: &RouteArg| {
        let param = arg.param.as_ref()?;
        let values = match param.read(&tool_call.arguments).ok()? {
            Some(ArgInput::Values(values)) => values.into_iter().map(OsString::from).collect(),
            Some(ArgInput::Occurrences(_)) | None => Vec::from_iter(arg.variable_value()),
        };
        let values = tree::values_for_parser(&arg.definition, values);
        exit.rejected_value(&arg.definition, param.name, &values)
    };
    tool_call.tool.args().find_map(rejection).map(clap_rules::reword_for_client)
}
