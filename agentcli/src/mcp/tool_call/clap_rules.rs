//! Checking a call against the rules between the author's args, such as `conflicts_with`.

use super::arguments::ArgumentReader;
use crate::args::UsageError;
use crate::error::Error;
use crate::mcp::tools::Tool;
use crate::text::Wording;
use clap::Command;
use rmcp::model::JsonObject;

/// The error for a rule that `arguments` break, which names the args as the tool's parameters.
/// `grammar` is the program's tree without its value parsers.
pub(super) fn broken_rule(tool: &Tool, grammar: &Command, arguments: &JsonObject) -> Option<Error> {
    let mut argv = Vec::new();
    let long_options = ArgumentReader::new(tool, arguments).read_as_long_options(&mut argv);
    let error = long_options.rewrite(grammar).try_get_matches_from(argv).err()?;
    Some(reword_for_client(error))
}

pub(super) fn reword_for_client(error: clap::Error) -> Error {
    UsageError::new(error, String::new()).into_error(Wording::Mcp)
}

/// Removes arguments that only repeat their defaults, if the call works only without them.
///
/// Models like to spell out defaults, and to clap an arg that is given conflicts whatever its value.
pub(super) fn drop_conflicting_defaults(
    tool: &Tool,
    grammar: &Command,
    arguments: &mut JsonObject,
) {
    let defaults = repeated_defaults(tool, arguments);
    if defaults.is_empty() || broken_rule(tool, grammar, arguments).is_none() {
        return;
    }

    let each_alone_then_all = defaults.chunks(1).chain([&defaults[..]]);
    for dropped in each_alone_then_all {
        let mut remaining = arguments.clone();
        remaining.retain(|name, _| !dropped.contains(&name.as_str()));
        if broken_rule(tool, grammar, &remaining).is_none() {
            *arguments = remaining;
            return;
        }
    }
}

/// The names of the arguments whose args would have the same values without them.
fn repeated_defaults(tool: &Tool, arguments: &JsonObject) -> Vec<&'static str> {
    tool.args()
        // An arg that is left out takes its variable's value before its default.
        .filter(|arg| arg.variable_value().is_none())
        .filter_map(|arg| arg.param.as_ref())
        .filter(|param| param.is_given_its_default(arguments))
        .map(|param| param.name)
        .collect()
}
