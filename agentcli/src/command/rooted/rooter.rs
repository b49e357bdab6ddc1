//! Walking a value's fields, and collecting what becomes of each path in them.

use super::env_value::{EnvRewrite, EnvValue};
use super::field_fault::FieldFault;
use super::input_kind::InputKind;
use super::location::LocationChecker;
use super::resolver::PathResolver;
use super::source::PathSource;
use super::{HoldsBase, Rooted};
use crate::call::Call;
use crate::command::path_rules::PathRules;
use crate::paths::{self, LookAlikeFinder, PathFault};
use std::fmt;
use std::path::{Path, PathBuf};

/// What [`Rooted::root`] passes down to each path. Only the framework creates one.
pub struct Rooter<'a> {
    call: &'a Call,
    base: &'a Path,
    source: PathSource<'a>,
    locations: LocationChecker<'a>,
    look_alikes: LookAlikeFinder,

    /// The number of subcommands above the current field.
    depth: usize,
    /// The ids of the fields that the walk is inside, outermost first.
    field_ids: Vec<&'static str>,
    /// The combined rules of the fields that the walk is inside.
    rules: PathRules,
    /// Set while the walk is inside an argument that has its value from a variable.
    env_rewrite: Option<EnvRewrite>,

    /// The paths that have been refused so far.
    pub(crate) faults: Vec<FieldFault>,
    /// A `#[rooted(stdout)]` field has named stdout.
    pub(crate) wants_stdout: bool,
    /// What the paths so far read from.
    pub(crate) input: InputKind,
}

/// The walk over the fields.
impl<'a> Rooter<'a> {
    pub(crate) fn new(call: &'a Call, base: &'a Path, source: PathSource<'a>) -> Self {
        Self {
            call,
            base,
            source,
            locations: LocationChecker::new(call, base),
            look_alikes: LookAlikeFinder::default(),
            depth: 0,
            field_ids: Vec::new(),
            rules: PathRules::default(),
            env_rewrite: None,
            faults: Vec::new(),
            wants_stdout: false,
            input: InputKind::Files,
        }
    }

    /// Roots the `value` of a `#[rooted]` field.
    pub(crate) fn root_field<T: Rooted>(
        &mut self,
        value: &mut T,
        id: &'static str,
        rules: PathRules,
    ) {
        // This function is compiled for each type of field, so the work is in two that are not.
        let outer_rules = self.rules;
        self.enter_field(id, rules);
        value.root(self);
        self.leave_field(outer_rules);
    }

    /// Sets the `value` of an `#[agent(cwd)]` field to the base.
    pub(crate) fn set_base_field<T: HoldsBase>(&mut self, value: &mut T, id: &'static str) {
        if let Some(variable) = self.env_value(id) {
            self.call.notes().variables.push((variable.name, self.base.into()));
        }

        if let Some(base) = T::from_base(self.base) {
            *value = base;
        } else {
            let fault = PathFault::NotUtf8(self.base.to_owned());
            self.faults.push(FieldFault { depth: self.depth, field_ids: vec![id], fault });
        }
    }

    /// Calls `root_fields` to root the fields of an enum's variant.
    pub(crate) fn root_variant(&mut self, root_fields: impl FnOnce(&mut Self)) {
        let outer_depth = self.depth;
        // The variant is a subcommand, unless its enum is data inside a marked field.
        if !self.is_inside_field() {
            self.depth += 1;
        }
        root_fields(self);
        self.depth = outer_depth;
    }

    fn enter_field(&mut self, id: &'static str, rules: PathRules) {
        if let Some(variable) = self.env_value(id) {
            self.env_rewrite = Some(EnvRewrite::new(variable));
        }
        self.rules = rules.nested_in(self.rules);
        self.field_ids.push(id);
    }

    fn leave_field(&mut self, outer_rules: PathRules) {
        self.field_ids.pop();
        self.rules = outer_rules;
        if !self.is_inside_field()
            && let Some(rewrite) = self.env_rewrite.take()
        {
            rewrite.pass_to_children(self.call);
        }
    }

    fn is_inside_field(&self) -> bool {
        !self.field_ids.is_empty()
    }

    /// The variable that the field `id` has its value from. Only an outermost field is an argument,
    /// and so can have a variable.
    fn env_value(&self, id: &str) -> Option<EnvValue> {
        match self.source {
            PathSource::Arguments { env_value, .. } if !self.is_inside_field() => {
                env_value(self.depth, id)
            }
            _ => None,
        }
    }
}

/// What happens at each path.
impl Rooter<'_> {
    /// The absolute form of `given`. `None` means that the field keeps its value, which is either a
    /// `-` or a path that has been refused.
    pub(super) fn root_path(&mut self, given: &Path) -> Option<PathBuf> {
        let takes_dash = self.rules.stdin || self.rules.stdout;
        if takes_dash && paths::is_dash(given) {
            self.accept_dash(given);
            return None;
        }
        // While the framework keeps stdout for the envelope, these paths would lead to stderr.
        if self.rules.stdout && is_stdout_path(given) {
            self.wants_stdout = true;
        }

        let path = match self.resolver().resolve(given) {
            Ok(path) => path,
            Err(fault) => {
                self.add_fault(fault);
                return None;
            }
        };

        self.input = self.input.max(InputKind::classify(given, &path, self.rules));
        if let Some(rewrite) = &mut self.env_rewrite {
            rewrite.add_path(given, &path);
        }
        Some(path)
    }

    /// Refuses a path in the current field.
    pub(super) fn add_fault(&mut self, fault: PathFault) {
        // The advice for the first path in another checkout covers all such paths.
        let is_other_checkout = |fault: &PathFault| matches!(fault, PathFault::InOtherCheckout(..));
        if is_other_checkout(&fault)
            && self.faults.iter().any(|earlier| is_other_checkout(&earlier.fault))
        {
            return;
        }
        self.faults.push(FieldFault {
            depth: self.depth,
            field_ids: self.field_ids.clone(),
            fault,
        });
    }

    /// Notes which stream the `-` in the current field stands for.
    fn accept_dash(&mut self, dash: &Path) {
        if self.rules.stdin {
            self.input = self.input.max(InputKind::Stdin);
        }
        if self.rules.stdout {
            self.wants_stdout = true;
        } else if let Err(fault) = self.source.check_allowed(dash) {
            self.add_fault(fault);
        }
    }

    fn resolver(&self) -> PathResolver<'_> {
        PathResolver {
            call: self.call,
            base: self.base,
            source: self.source,
            rules: self.rules,
            argument_id: self.field_ids.first().copied(),
            locations: &self.locations,
            look_alikes: &self.look_alikes,
        }
    }
}

impl fmt::Debug for Rooter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rooter").field("cwd", &self.base).finish_non_exhaustive()
    }
}

fn is_stdout_path(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), b"/dev/stdout" | b"/dev/fd/1")
}
