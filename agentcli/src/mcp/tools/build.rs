//! Making a tool of one command: its parameters, their names, and its description.

use super::names::TakenParamNames;
use super::output_schema::OutputSchema;
use super::param::{Param, STDIN};
use super::{FlagParam, NeedsCwd, RouteArg, RouteCommand, Tool};
use crate::args::secrets::concealed;
use crate::args::{AgentFlag, Program};
use crate::call::Danger;
use crate::command::PathRole;
use crate::describe::catalog::CatalogEntry;
use crate::describe::catalog::values::append_sentences;
use clap::Arg;

/// Claude Code silently cuts a longer description.
const LONGEST_DESCRIPTION: usize = 2000;

/// `entry` comes from the author's built tree, which lacks the framework's flags.
///
/// Where two parameters want one name, the first of these keeps it: a reserved flag of the
/// framework's, an arg of the command, an arg of a parent, and any other flag of the framework's.
pub(super) fn tool(
    program: &Program,
    name: &str,
    entry: &CatalogEntry<'_>,
    needs_cwd: NeedsCwd,
) -> Tool {
    let danger = entry.facts.danger();
    let is_adopted = program.adopted().is_some();

    let mut flags = flag_params(program, entry, needs_cwd);
    let mut taken = TakenParamNames::default();
    for FlagParam { flag, param } in &flags {
        if is_reserved(*flag, danger) {
            taken.reserve(param.name);
        }
    }
    if is_adopted {
        taken.reserve(STDIN);
    }

    let mut commands = route_commands(entry, &mut taken);
    flags.retain(|FlagParam { flag, param }| {
        is_reserved(*flag, danger) || !taken.contains(param.name)
    });
    let has_input = entry.facts.path_fields.iter().any(|field| field.role == PathRole::FileOrStdin);
    let offers_stdin = is_adopted || (has_input && !taken.contains(STDIN));

    // These switches are named last, so that they take no name from an arg of the author's.
    for arg in commands.iter_mut().flat_map(|command| &mut command.args) {
        if let Some(param) = &mut arg.param {
            param.add_alone_switch_if_needed(&mut taken);
        }
    }

    Tool {
        name: name.to_owned(),
        command_name: entry.name.clone(),
        description: description(entry),
        danger,
        is_read_only: danger == Danger::Safe && entry.facts.output_fields.is_empty(),
        needs_cwd,
        commands,
        flags,
        stdin: offers_stdin.then(Param::for_stdin),
        output_schema: entry.data_schema().as_ref().map(OutputSchema::new),
    }
}

/// Whether the flag's parameter keeps its name even if the author has an arg of that name.
fn is_reserved(flag: AgentFlag, danger: Danger) -> bool {
    flag == AgentFlag::Cwd || (flag.previews_or_confirms() && danger == Danger::Destructive)
}

fn flag_params(program: &Program, entry: &CatalogEntry<'_>, needs_cwd: NeedsCwd) -> Vec<FlagParam> {
    let mut flags = Vec::new();
    for flag in AgentFlag::all().filter(|flag| tool_has_flag(program, entry, *flag)) {
        let Some(mut param) = Param::for_flag(flag) else { continue };
        match flag {
            AgentFlag::Cwd => param.is_required = needs_cwd == NeedsCwd::Always,
            AgentFlag::Confirm if program.adopted().is_none() => {
                param.description += ". Without it, you get a preview";
            }
            AgentFlag::Limit => {
                param.default = Some(entry.facts.limit().into());
                if entry.facts.danger() != Danger::Safe {
                    param.description = AgentFlag::LIMIT_HELP_IF_NOT_SAFE.into();
                }
            }
            _ => {}
        }
        flags.push(FlagParam { flag, param });
    }
    flags
}

fn tool_has_flag(program: &Program, entry: &CatalogEntry<'_>, flag: AgentFlag) -> bool {
    if flag == AgentFlag::Cwd {
        return true;
    }
    // A command that only a switch makes destructive has a separate tool for that switch.
    if flag == AgentFlag::Confirm && entry.facts.danger() != Danger::Destructive {
        return false;
    }
    flag.is_known_to(program) && flag.is_offered(program, &entry.facts)
}

/// Returns the root first, but names the args from the innermost command outwards.
fn route_commands(entry: &CatalogEntry<'_>, taken: &mut TakenParamNames) -> Vec<RouteCommand> {
    let mut commands = Vec::new();
    for (depth, command) in entry.levels.iter().enumerate().rev() {
        let subcommand = commands.last();
        let args = command
            .get_arguments()
            .map(|arg| route_arg(entry, depth, arg, subcommand, taken))
            .collect();
        commands.push(RouteCommand { name: command.get_name().to_owned().leak(), args });
    }
    commands.reverse();
    commands
}

/// `arg` belongs to the command at `depth`, and `subcommand` is the next command on the route.
fn route_arg(
    entry: &CatalogEntry<'_>,
    depth: usize,
    arg: &Arg,
    subcommand: Option<&RouteCommand>,
    taken: &mut TakenParamNames,
) -> RouteArg {
    // A global arg is set once, on the innermost command.
    let is_set_on_subcommand = arg.is_global_set()
        && subcommand.is_some_and(|subcommand| {
            subcommand.args.iter().any(|inner| inner.definition.get_id() == arg.get_id())
        });
    let is_tools_switch = entry.switch.as_ref().is_some_and(|switch| switch.matches(depth, arg));
    let is_never_passed = entry.is_made_destructive_by(depth, arg);
    let is_settable = entry.offers_arg(depth, arg) && !is_set_on_subcommand && !is_never_passed;

    let mut wanted_name = to_identifier(arg.get_id().as_str());
    if !is_settable {
        // An arg that no call sets must not use up a name that a parameter could have.
        wanted_name.insert_str(0, "unused-");
    }
    let name = taken.claim(wanted_name, &to_identifier(entry.levels[depth].get_name()));

    RouteArg {
        definition: arg.clone(),
        name,
        param: if is_settable { arg_param(entry, depth, arg, name) } else { None },
        is_set_on_subcommand,
        is_base: entry.path_role(depth, arg) == Some(PathRole::Base),
        is_always_passed: is_tools_switch && !is_set_on_subcommand,
        is_never_passed,
    }
}

/// The parameter for an `arg` of the command at `depth`, unless a call has no use for one.
fn arg_param(
    entry: &CatalogEntry<'_>,
    depth: usize,
    arg: &Arg,
    name: &'static str,
) -> Option<Param> {
    let command = entry.levels[depth];
    let is_of_parent = depth < entry.depth();
    let role = entry.path_role(depth, arg);
    let is_base = role == Some(PathRole::Base);
    let is_secret = entry.facts.find_secret(depth, arg).is_some();

    if is_of_parent && command.is_args_conflicts_with_subcommands_set() {
        return None;
    }
    // The framework's parameter `cwd` takes the place of this arg.
    if is_base && arg.get_id() == "cwd" {
        return None;
    }
    // The operator sets the variable, so the secret need never pass through a model.
    if is_secret && arg.get_env().is_some() {
        return None;
    }

    let shown = if is_secret { concealed(arg.clone()) } else { arg.clone() };
    let mut param = Param::for_arg(name, &shown, role);
    param.is_secret = is_secret;
    if is_base || (is_of_parent && command.is_subcommand_negates_reqs_set()) {
        param.is_required = false;
    }
    Some(param)
}

fn to_identifier(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn description(entry: &CatalogEntry<'_>) -> String {
    let mut text = about(entry);
    if let Some(switch) = &entry.switch {
        let effect = match entry.facts.danger() {
            Danger::Safe => "Changes nothing",
            Danger::Mutating | Danger::Destructive => "Cannot be undone",
        };
        text = format!("{effect}, as it always passes `{}`. {text}", switch.label);
    }

    // No host shows a model the output schema, so the description names the result's keys.
    let result_keys =
        entry.result_keys_sentence().filter(|keys| keys.len() < LONGEST_DESCRIPTION / 2);
    let mut room = LONGEST_DESCRIPTION;
    if let Some(keys) = &result_keys {
        room -= keys.len() + ". ".len();
    }
    shorten(&mut text, room);
    append_sentences(text, result_keys.as_deref())
}

/// What the command does. The text is never empty, since Bedrock refuses an empty description.
fn about(entry: &CatalogEntry<'_>) -> String {
    let command = entry.command();
    for about in [command.get_long_about(), command.get_about()].into_iter().flatten() {
        let about = about.to_string();
        if !about.trim().is_empty() {
            return about;
        }
    }
    let words: Vec<_> = entry.levels.iter().map(|level| level.get_name()).collect();
    format!("Run `{}`", words.join(" "))
}

/// Cuts `text` to at most `room` bytes, between words if it can.
fn shorten(text: &mut String, room: usize) {
    const ENDING: &str = " ... (`--help` has the rest)";

    if text.len() <= room {
        return;
    }
    let mut end = room - ENDING.len();
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    let end_of_word = text[..end].rfind(char::is_whitespace).unwrap_or(end);
    text.replace_range(end_of_word.., ENDING);
}
