//! Adjusting clap's tree for the requirements and defaults that the framework meets in another way.

use crate::args::flags::Options;
use crate::args::tree;
use crate::command::RouteFacts;
use crate::paths;
use clap::builder::Resettable::Reset;
use clap::{Arg, Command};
use std::any::TypeId;
use std::env;
use std::path::{Path, PathBuf};

/// Lifts the requirements on `route` that do not apply to this call.
pub(in crate::args) fn lift_requirements(
    root: &mut Command,
    route: &[String],
    facts: &RouteFacts,
    options: &Options,
) {
    // A built-in command needs none of the arguments that the author's root requires.
    if facts.is_builtin() {
        tree::edit(root, |root| root.subcommand_negates_reqs(true));
    }

    // `--cwd` stands in for an `#[agent(cwd)]` argument, whose field gets the base after parsing.
    let is_given_by_cwd = |arg: &Arg| facts.is_base_argument(arg) && !options.cwd_dirs.is_empty();
    let needs_edit = |arg: &Arg| is_given_by_cwd(arg) || is_path_with_empty_variable(arg, facts);
    edit_args_on_route(root, route, &needs_edit, &|arg| {
        if is_given_by_cwd(&arg) && arg.is_required_set() {
            arg.env(Reset).required(false).default_value(".")
        } else if is_path_with_empty_variable(&arg, facts) {
            arg.env(Reset)
        } else {
            arg
        }
    });
}

/// An empty variable counts as unset for a path, where clap would refuse it as an empty value.
fn is_path_with_empty_variable(arg: &Arg, facts: &RouteFacts) -> bool {
    let is_empty = arg.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty());
    if !is_empty {
        return false;
    }
    facts.path_fields.iter().any(|field| arg.get_id() == field.id)
        || arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

/// Makes `.` the default of the author's argument for the base, if this process stands in `base`.
///
/// A relative default such as `project` has been applied already, to find the base. The argument's
/// value parser would otherwise look for `project/project`.
pub(in crate::args) fn reset_base_default(
    root: &mut Command,
    route: &[String],
    facts: &RouteFacts,
    base: &Path,
) {
    if facts.base_fields().next().is_none() || !paths::is_current_dir(base) {
        return;
    }
    let has_default =
        |arg: &Arg| facts.is_base_argument(arg) && !arg.get_default_values().is_empty();
    edit_args_on_route(root, route, &has_default, &|arg| arg.default_value("."));
}

/// Applies `edit` to each argument on `route` that `needs_edit`.
fn edit_args_on_route(
    level: &mut Command,
    route: &[String],
    needs_edit: &dyn Fn(&Arg) -> bool,
    edit: &dyn Fn(Arg) -> Arg,
) {
    if level.get_arguments().any(needs_edit) {
        tree::edit(level, |level| {
            level.mut_args(|arg| if needs_edit(&arg) { edit(arg) } else { arg })
        });
    }
    if let [name, route_below @ ..] = route
        && let Some(subcommand) = level.find_subcommand_mut(name)
    {
        edit_args_on_route(subcommand, route_below, needs_edit, edit);
    }
}
