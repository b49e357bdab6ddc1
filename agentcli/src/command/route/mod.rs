//! What the derives know about one route through the command tree, before anything is parsed.

mod declared;
mod fields;

pub use declared::{AgentAttribute, RunFacts};
pub use fields::PathRole;
pub(crate) use fields::SecretField;

use super::path_rules::PathRules;
use crate::call::{Danger, Mode};
use crate::error::{ATTESTATION_MISMATCH, DeclaredCode, ErrorType, PERSON_REQUIRED};
use fields::{OutputField, PathField, decode_secret_file};
use std::time::Duration;

/// How many items a page has if neither the author nor the caller says.
const DEFAULT_LIMIT: usize = 100;

/// The derived `Rooted::__describe` of a type. It adds the type's part of a route to the facts, given
/// the subcommand names that are still ahead on the route.
///
/// It returns false if the type is an enum that has no variant for the next name.
pub(crate) type DescribeRoute = fn(&mut RouteFacts, &[String]) -> bool;

/// Everything that the types on one route declare.
///
/// Generated code fills it in from the innermost command outwards. So where only one value can
/// hold, the innermost declaration wins.
#[derive(Default)]
#[doc(hidden)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub struct RouteFacts {
    /// The number of subcommand names in the route.
    route_len: usize,
    /// The highest danger that is declared on the route.
    danger: Option<Danger>,
    /// A variant on the route is `#[agent(raw)]`.
    has_raw_variant: bool,
    /// The names that mark a project root.
    pub(crate) markers: &'static [&'static str],
    pub(crate) timeout: Option<Duration>,
    /// `None` if there is nothing to run: for a group of commands, or a hidden adopted command.
    pub(crate) run_facts: Option<RunFacts>,
    pub(crate) path_fields: Vec<PathField>,
    pub(crate) output_fields: Vec<OutputField>,
    pub(crate) secrets: Vec<SecretField>,
    /// The types that `errors =` names, innermost first.
    pub errors: Vec<ErrorType>,
    limit: Option<usize>,
    /// The keys that tell a list's items apart. If there are none, all keys do.
    pub(crate) identity: &'static [&'static str],
    pub(crate) requires_cwd: bool,
    pub(crate) requires_person: bool,
    /// An adopted program has declared a switch that makes the command destructive.
    pub(crate) has_destructive_switch: bool,
    /// If the framework supplies the command, the mode that the command runs in.
    pub(crate) builtin: Option<Mode>,
}

/// How the framework gets the facts.
impl RouteFacts {
    /// The facts of a derived program's `route`. `describe` is that of the root command.
    pub(crate) fn for_route(describe: DescribeRoute, route: &[String]) -> Self {
        let mut facts = Self { route_len: route.len(), ..Self::default() };
        describe(&mut facts, route);
        facts
    }

    /// The facts of an adopted program's command, which is always raw since it prints for itself.
    pub(crate) fn for_adopted_command(danger: Danger) -> Self {
        Self { danger: Some(danger), run_facts: Some(RunFacts::plain(true)), ..Self::default() }
    }

    /// The facts of a built-in command that follows the author's command on the line. Of the
    /// author's facts, only the path arguments and the secrets still hold.
    pub(crate) fn into_builtin(self, danger: Danger, run: RunFacts, mode: Mode) -> Self {
        Self {
            danger: Some(danger),
            run_facts: Some(run),
            path_fields: self.path_fields,
            secrets: self.secrets,
            builtin: Some(mode),
            ..Self::default()
        }
    }

    /// Overrides the declared danger, for a call whose danger a switch on the line decides.
    pub(crate) fn set_danger(&mut self, danger: Danger) {
        self.danger = Some(danger);
    }
}

/// What generated code calls. `names_ahead` is the part of the route beneath the calling type.
impl RouteFacts {
    /// Adds the options of an `#[agent(..)]`.
    pub fn declare(&mut self, declared: &AgentAttribute) {
        self.danger = self.danger.max(declared.danger);
        self.timeout = self.timeout.or(declared.timeout);
        self.has_raw_variant |= declared.raw;
        self.limit = self.limit.or(declared.limit);
        self.requires_cwd |= declared.require_cwd;
        self.requires_person |= declared.requires_person;
        if self.markers.is_empty() {
            self.markers = declared.markers;
        }
        if self.identity.is_empty() {
            self.identity = declared.identity;
        }
    }

    /// Adds a `#[rooted]` or `#[agent(cwd)]` argument.
    pub fn add_path_field(&mut self, names_ahead: &[String], id: &'static str, role: PathRole) {
        let depth = self.depth_before(names_ahead);
        self.path_fields.push(PathField { depth, id, role });
    }

    /// Adds a `#[rooted(stdout)]` argument, which has been added as a path argument too.
    pub fn add_output_field(&mut self, names_ahead: &[String], id: &'static str, rules: PathRules) {
        let depth = self.depth_before(names_ahead);
        self.output_fields.push(OutputField { depth, id, rules });
    }

    /// Adds an `#[agent(secret)]` argument.
    pub fn add_secret_field(
        &mut self,
        names_ahead: &[String],
        id: &'static str,
        from_file: &'static str,
    ) {
        let depth = self.depth_before(names_ahead);
        self.secrets.push(SecretField { depth, id, from_file, decode: decode_secret_file });
    }

    /// Offers a type's `run` as the one that the route ends in.
    ///
    /// A leaf dispatches no further, so its `run` always wins. Any other type runs only if nothing
    /// beneath it does, as when an optional subcommand is left out.
    pub fn offer_run(&mut self, run: RunFacts, is_leaf: bool) {
        if is_leaf || self.run_facts.is_none() {
            self.run_facts = Some(run);
        }
    }

    fn depth_before(&self, names_ahead: &[String]) -> usize {
        self.route_len - names_ahead.len()
    }
}

/// What the framework asks.
impl RouteFacts {
    pub(crate) fn danger(&self) -> Danger {
        self.danger.unwrap_or_default()
    }

    /// Whether some call of the command is destructive, with or without a switch.
    pub(crate) fn can_be_destructive(&self) -> bool {
        self.danger() == Danger::Destructive || self.has_destructive_switch
    }

    /// Whether the command prints for itself. A list never does, even beneath a raw variant.
    pub(crate) fn is_raw(&self) -> bool {
        if self.is_list() {
            return false;
        }
        self.has_raw_variant || self.run_facts.is_some_and(|run| run.raw)
    }

    pub(crate) fn is_list(&self) -> bool {
        self.run_facts.is_some_and(|run| run.is_list)
    }

    /// Whether the command can be previewed, as every destructive command can.
    pub(crate) fn has_preview(&self) -> bool {
        self.danger() == Danger::Destructive || self.run_facts.is_some_and(|run| run.has_preview)
    }

    /// How many items a page has unless the caller says otherwise. Zero means all of them.
    pub(crate) fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.builtin.is_some()
    }

    /// Whether the command is the built-in MCP server.
    pub(crate) fn is_server(&self) -> bool {
        self.builtin == Some(Mode::Server)
    }

    /// Whether the command declares anything that depends on the base.
    pub(crate) fn touches_files(&self) -> bool {
        let has_path_arguments = !self.path_fields.is_empty();
        let has_project_root = !self.markers.is_empty();
        has_path_arguments || has_project_root || self.requires_cwd
    }

    /// The codes that `errors =` and `requires_person` declare, each once, sorted by exit code.
    pub(crate) fn error_codes(&self) -> Vec<&'static DeclaredCode> {
        let mut codes = if self.requires_person {
            vec![&PERSON_REQUIRED, &ATTESTATION_MISMATCH]
        } else {
            Vec::new()
        };
        for code in self.errors.iter().rev().flat_map(|error_type| error_type.codes) {
            if !codes.contains(&code) {
                let index = codes.partition_point(|other| other.exit.code() <= code.exit.code());
                codes.insert(index, code);
            }
        }
        codes
    }

    /// The declaration of `arg` as a secret, if it is one. `arg` was found `depth` subcommands down.
    pub(crate) fn find_secret(&self, depth: usize, arg: &clap::Arg) -> Option<&SecretField> {
        self.secrets.iter().find(|secret| {
            let is_inherited = secret.depth < depth && arg.is_global_set();
            arg.get_id() == secret.id && (secret.depth == depth || is_inherited)
        })
    }

    /// The `#[agent(cwd)]` arguments, which are the author's spellings of `--cwd`.
    pub(crate) fn base_fields(&self) -> impl Iterator<Item = &PathField> {
        self.path_fields.iter().filter(|field| field.role == PathRole::Base)
    }

    /// Whether `arg` is one of the [`base_fields`](Self::base_fields).
    pub(crate) fn is_base_argument(&self, arg: &clap::Arg) -> bool {
        self.base_fields().any(|field| arg.get_id() == field.id)
    }
}
