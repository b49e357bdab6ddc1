//! What the derives know about one route through the command tree, before anything is parsed.

use super::path_rules::Rules;
use crate::call::{Danger, Mode};
use crate::error::{ATTESTATION_MISMATCH, ErrorCode, ErrorType, PERSON_REQUIRED};
use std::time::Duration;

/// One `#[agent(..)]` on a type or variant.
#[doc(hidden)]
pub struct Declared {
    pub danger: Option<Danger>,
    pub markers: &'static [&'static str],
    pub timeout: Option<Duration>,
    pub limit: Option<usize>,
    pub identity: &'static [&'static str],
    pub require_cwd: bool,
    pub requires_person: bool,
    /// Set only for a variant, whose `raw` covers everything beneath it.
    pub raw: bool,
}

/// The type whose `run` a route ends in.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Runner {
    pub raw: bool,
    pub is_list: bool,
    pub has_preview: bool,
    pub output_schema: fn() -> Option<serde_json::Value>,
}

impl Runner {
    /// One of which no more is known.
    pub fn plain(raw: bool) -> Self {
        Self { raw, is_list: false, has_preview: false, output_schema: || None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Role {
    /// `#[rooted]`.
    Rooted,
    /// `#[rooted(stdin)]`.
    Input,
    /// `#[agent(cwd)]`.
    Base,
}

/// A path argument, by clap's id and the number of subcommands above it.
pub(crate) struct PathField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    pub(crate) role: Role,
}

/// A `#[rooted(stdout)]` argument, which may name a file to write.
pub(crate) struct OutputField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    pub(crate) rules: Rules,
}

/// An `#[agent(secret)]` argument.
#[derive(Clone, Copy)]
pub(crate) struct SecretField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    /// The long flag that reads it from a file.
    pub(crate) from_file: &'static str,
    /// Turns that file into text. A pointer, so that a program without secrets links no decoder.
    pub(crate) decode: fn(&[u8]) -> Option<String>,
}

/// Filled in from the innermost command outwards, so the first to declare a thing wins.
#[derive(Default)]
#[doc(hidden)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub struct RouteFacts {
    route_len: usize,
    danger: Option<Danger>,
    raw_variant: bool,
    pub(crate) markers: &'static [&'static str],
    pub(crate) timeout: Option<Duration>,
    pub(crate) runner: Option<Runner>,
    pub(crate) fields: Vec<PathField>,
    pub(crate) secrets: Vec<SecretField>,
    pub errors: Vec<ErrorType>,
    limit: Option<usize>,
    /// The keys that tell a list's items apart; all, if there are none.
    pub(crate) identity: &'static [&'static str],
    pub(crate) requires_cwd: bool,
    pub(crate) requires_person: bool,
    /// An adopted tool has declared a switch that makes the command destructive.
    pub(crate) has_destructive_switch: bool,
    pub(crate) outputs: Vec<OutputField>,
    /// Set if the framework supplies the command: the mode that it runs in.
    pub(crate) builtin: Option<Mode>,
}

/// Records a type's part of a route, given the subcommand names still ahead. False when the type
/// is an enum that does not have the next one.
pub(crate) type Describe = fn(&mut RouteFacts, &[String]) -> bool;

impl RouteFacts {
    pub(crate) fn of(describe: Describe, route: &[String]) -> Self {
        let mut facts = Self { route_len: route.len(), ..Self::default() };
        describe(&mut facts, route);
        facts
    }

    /// A built-in command keeps only the paths and secrets of the author's command that it follows.
    pub(crate) fn into_builtin(self, danger: Danger, runner: Runner, mode: Mode) -> Self {
        Self {
            danger: Some(danger),
            runner: Some(runner),
            fields: self.fields,
            secrets: self.secrets,
            builtin: Some(mode),
            ..Self::default()
        }
    }

    /// An adopted tool prints for itself. A command that is not offered has nothing to run.
    pub(crate) fn of_adopted(danger: Danger, is_offered: bool) -> Self {
        let runner = is_offered.then_some(Runner::plain(true));
        Self { danger: Some(danger), runner, ..Self::default() }
    }

    pub fn declare(&mut self, declared: &Declared) {
        self.danger = self.danger.max(declared.danger);
        self.timeout = self.timeout.or(declared.timeout);
        self.raw_variant |= declared.raw;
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

    pub fn field(&mut self, ahead: &[String], id: &'static str, role: Role) {
        self.fields.push(PathField { depth: self.route_len - ahead.len(), id, role });
    }

    pub fn output(&mut self, ahead: &[String], id: &'static str, rules: Rules) {
        self.outputs.push(OutputField { depth: self.route_len - ahead.len(), id, rules });
    }

    pub fn secret(&mut self, ahead: &[String], id: &'static str, from_file: &'static str) {
        let decode = |bytes: &[u8]| {
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
            (!is_damaged).then(|| text.into_owned())
        };
        self.secrets.push(SecretField {
            depth: self.route_len - ahead.len(),
            id,
            from_file,
            decode,
        });
    }

    /// Offers a type's `run`. A leaf's wins over whatever lies beneath it.
    pub fn runs(&mut self, runner: Runner, leaf: bool) {
        if leaf || self.runner.is_none() {
            self.runner = Some(runner);
        }
    }

    /// For a call whose switch decides it.
    pub(crate) fn set_danger(&mut self, danger: Danger) {
        self.danger = Some(danger);
    }

    pub(crate) fn danger(&self) -> Danger {
        self.danger.unwrap_or_default()
    }

    /// Whether some call of it is destructive.
    pub(crate) fn can_be_destructive(&self) -> bool {
        self.danger() == Danger::Destructive || self.has_destructive_switch
    }

    pub(crate) fn is_raw(&self) -> bool {
        !self.is_list() && (self.raw_variant || self.runner.is_some_and(|runner| runner.raw))
    }

    pub(crate) fn is_list(&self) -> bool {
        self.runner.is_some_and(|runner| runner.is_list)
    }

    pub(crate) fn has_preview(&self) -> bool {
        self.danger() == Danger::Destructive || self.runner.is_some_and(|runner| runner.has_preview)
    }

    /// How many items a page has unless the caller says otherwise; 0 for all.
    pub(crate) fn limit(&self) -> usize {
        self.limit.unwrap_or(100)
    }

    /// What `errors =` and `requires_person` declare, each once and in the order of their exits.
    pub(crate) fn error_codes(&self) -> Vec<&'static ErrorCode> {
        let mut codes = if self.requires_person {
            vec![&PERSON_REQUIRED, &ATTESTATION_MISMATCH]
        } else {
            Vec::new()
        };
        for code in self.errors.iter().rev().flat_map(|declared| declared.codes) {
            if !codes.contains(&code) {
                let place = codes.partition_point(|other| other.exit.code() <= code.exit.code());
                codes.insert(place, code);
            }
        }
        codes
    }

    /// What is known of `arg`, found `depth` subcommands down, if it is a secret.
    pub(crate) fn secret_of(&self, depth: usize, arg: &clap::Arg) -> Option<&SecretField> {
        let reaches = |declared| declared == depth || (declared < depth && arg.is_global_set());
        self.secrets.iter().find(|secret| arg.get_id() == secret.id && reaches(secret.depth))
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.builtin.is_some()
    }

    pub(crate) fn is_server(&self) -> bool {
        self.builtin == Some(Mode::Server)
    }

    pub(crate) fn touches_files(&self) -> bool {
        !self.fields.is_empty() || !self.markers.is_empty() || self.requires_cwd
    }

    pub(crate) fn is_base(&self, arg: &clap::Arg) -> bool {
        self.base_fields().any(|field| arg.get_id() == field.id)
    }

    /// The author's own spellings of `--cwd`.
    pub(crate) fn base_fields(&self) -> impl Iterator<Item = &PathField> {
        self.fields.iter().filter(|field| field.role == Role::Base)
    }
}
