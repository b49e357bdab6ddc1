//! Lifting those of clap's requirements that the framework meets in another way.

use crate::args::{CommandLine, tree};
use crate::paths;
use clap::builder::Resettable::Reset;
use clap::{Arg, Command};
use std::any::TypeId;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

impl CommandLine<'_> {
    /// The author's own flag for the base, and before which word it goes, if `--cwd` was typed in
    /// its place. A group or a `requires` is satisfied only by an argument that clap has read.
    pub(in crate::args) fn own_base_flag(&self, base: &Path) -> Option<(usize, OsString)> {
        self.options.dirs.first()?;
        let field = self.facts.base_fields().next()?;
        let arg = self.arg(field.depth, field.id).filter(|arg| !arg.is_positional())?;
        let mut word = OsString::from(tree::label(arg) + "=");
        word.push(base);
        let is_typed = self.scan.given.iter().any(|given| given.is_for(field.depth, field.id));
        (!is_typed).then_some((*self.scan.starts.get(field.depth)?, word))
    }

    /// Lifts the requirements that do not apply to this line, and unsets empty variables.
    pub(in crate::args) fn relax(&self, root: &mut Command) {
        if self.facts.is_builtin() {
            tree::edit(root, |root| root.subcommand_negates_reqs(true));
        }
        // `--cwd` stands in for an `#[agent(cwd)]` flag. The field gets the base afterwards.
        let stands_in = |arg: &Arg| self.facts.is_base(arg) && !self.options.dirs.is_empty();
        let is_unset = |arg: &Arg| {
            arg.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty())
                && (self.facts.fields.iter().any(|field| arg.get_id() == field.id)
                    || arg.get_value_parser().type_id() == TypeId::of::<PathBuf>())
        };
        let relaxed = |arg: Arg| match (stands_in(&arg) && arg.is_required_set(), is_unset(&arg)) {
            (true, _) => arg.env(Reset).required(false).default_value("."),
            (_, true) => arg.env(Reset),
            _ => arg,
        };
        edit_route(root, &self.scan.route, &|arg| stands_in(arg) || is_unset(arg), &relaxed);
    }

    /// A relative default of the author's own flag for the base has been applied already. In a
    /// process that stands there, its value parser must not apply it again.
    pub(in crate::args) fn default_to_own_directory(&mut self, base: &Path) {
        let has_default =
            |arg: &Arg| self.facts.is_base(arg) && !arg.get_default_values().is_empty();
        if self.facts.base_fields().next().is_some() && paths::is_own_directory(base) {
            edit_route(&mut self.command, &self.scan.route, &has_default, &|arg| {
                arg.default_value(".")
            });
        }
    }
}

/// Applies `change` to each argument on `route` that `is_due`.
fn edit_route(
    root: &mut Command,
    route: &[String],
    is_due: &dyn Fn(&Arg) -> bool,
    change: &dyn Fn(Arg) -> Arg,
) {
    if root.get_arguments().any(is_due) {
        tree::edit(root, |root| root.mut_args(|arg| if is_due(&arg) { change(arg) } else { arg }));
    }
    if let [name, rest @ ..] = route
        && let Some(below) = root.find_subcommand_mut(name)
    {
        edit_route(below, rest, is_due, change);
    }
}
