//! One parameter of a tool. [`schema`] describes it to a client, and [`read`] reads a call's value.

mod bounds;
mod read;
mod schema;

use super::names::TakenParamNames;
use crate::args::{AgentFlag, FlagValueKind};
use crate::command::PathRole;
use crate::describe::catalog::values::{ArgType, Arity, Scalar, help_with_notes};
use crate::mcp::protocol::numbers;
use crate::text::Wording;
use bounds::Bounds;
use clap::Arg;
use serde_json::Value;

/// The name of the parameter whose text the command reads on stdin.
pub(super) const STDIN: &str = "stdin";

const SWITCH: ArgType = ArgType { arity: Arity::Switch(true), scalar: Scalar::Boolean };

#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(super) description: String,
    pub(super) is_required: bool,
    /// No message may quote the parameter's value.
    pub(super) is_secret: bool,
    /// The default that the schema shows.
    pub(super) default: Option<Value>,
    takes: ArgType,
    /// The bounds of an integer, or of each integer in a list.
    integer_bounds: Bounds,
    /// The parameter takes integers of 64 bits or more, which a call may have to send as strings.
    is_long_integer: bool,
    /// The bounds of a list's length.
    length_bounds: Bounds,
    /// An empty list is accepted, whatever `length_bounds` says.
    may_be_empty: bool,
    /// For an option whose value is optional: the name of a second, boolean parameter that passes
    /// the option alone. One parameter cannot do both, since hosts refuse a choice of two types.
    alone_switch: Option<&'static str>,
}

/// What a call gives one arg, in the terms of a command line.
#[derive(PartialEq)]
pub(crate) enum ArgInput {
    /// The flag without a value, this many times. With zero, the call has turned the flag off.
    Occurrences(u8),
    Values(Vec<String>),
}

impl ArgInput {
    pub(crate) fn values(&self) -> &[String] {
        match self {
            Self::Occurrences(_) => &[],
            Self::Values(values) => values,
        }
    }

    /// The values as the one word that a flag of the framework's takes. `None` for a switch.
    pub(crate) fn joined(&self) -> Option<String> {
        match self {
            Self::Occurrences(_) => None,
            Self::Values(values) => Some(values.join(",")),
        }
    }
}

impl Param {
    /// The parameter for a built `arg` of the author's. An arg that has a `role` is a rooted path.
    pub(super) fn for_arg(name: &'static str, arg: &Arg, role: Option<PathRole>) -> Self {
        let is_rooted = role.is_some();
        let takes = ArgType::new(arg, is_rooted);
        let is_integer = takes.scalar == Scalar::Integer;
        let is_list = takes.arity == Arity::List;
        let num_args = arg.get_num_args().unwrap_or_default();
        let integer_bounds = if is_integer { Bounds::for_integer(arg) } else { Bounds::NONE };
        let length_bounds = if is_list { Bounds::for_list_length(arg) } else { Bounds::NONE };

        let mut notes = Vec::new();
        if takes.scalar == Scalar::Path && is_rooted {
            notes.push("Paths may be relative.".to_owned());
        }
        let group_size = num_args.min_values();
        let takes_fixed_group = group_size > 1 && group_size == num_args.max_values();
        let takes_many_groups = is_list && length_bounds.max.is_none();
        if takes_fixed_group && takes_many_groups {
            notes.push(format!("Give the items in groups of {group_size}."));
        }

        // A default that a host would show rounded is left out.
        let default =
            takes.default_value(arg).filter(|value| find_large_integer(&takes, value).is_none());
        Self {
            name,
            description: help_with_notes(arg, notes.iter().map(String::as_str)),
            is_required: arg.is_required_set(),
            is_secret: false,
            default,
            takes,
            integer_bounds,
            is_long_integer: is_integer && bounds::is_long_integer(arg),
            length_bounds,
            may_be_empty: num_args.min_values() == 0 || arg.get_default_values().is_empty(),
            alone_switch: None,
        }
    }

    /// The parameter for a flag of the framework's, unless the flag has no use over MCP.
    pub(super) fn for_flag(flag: AgentFlag) -> Option<Self> {
        let row = flag.spec();
        let description = row.mcp_description?;
        let one = |scalar| ArgType { arity: Arity::One, scalar };
        let takes = match row.value {
            None => SWITCH,
            Some((_, FlagValueKind::Directory)) => one(Scalar::Path),
            Some((_, FlagValueKind::Duration)) => one(Scalar::Parsed),
            Some((_, FlagValueKind::Count)) => one(Scalar::Integer),
            Some((_, FlagValueKind::Token | FlagValueKind::Format)) => one(Scalar::Text),
            Some((_, FlagValueKind::Names)) => ArgType { arity: Arity::List, scalar: Scalar::Text },
        };
        Some(Self::optional(Wording::Mcp.flag_name(row.names[0]).leak(), takes, description))
    }

    pub(super) fn for_stdin() -> Self {
        let takes = ArgType { arity: Arity::One, scalar: Scalar::Text };
        Self::optional(STDIN, takes, "Text for the command's standard input")
    }

    /// A parameter that the framework adds. None of them takes a negative integer.
    fn optional(name: &'static str, takes: ArgType, description: &str) -> Self {
        let is_integer = takes.scalar == Scalar::Integer;
        Self {
            name,
            description: description.to_owned(),
            is_required: false,
            is_secret: false,
            default: None,
            takes,
            integer_bounds: if is_integer { Bounds::NOT_NEGATIVE } else { Bounds::NONE },
            is_long_integer: false,
            length_bounds: Bounds::NONE,
            may_be_empty: true,
            alone_switch: None,
        }
    }

    /// If the option's value is optional, adds the switch `NAME_alone`.
    pub(super) fn add_alone_switch_if_needed(&mut self, taken: &mut TakenParamNames) {
        if self.takes.arity == Arity::Optional && self.takes.scalar != Scalar::Boolean {
            self.alone_switch = Some(taken.claim(format!("{}_alone", self.name), "flag"));
            self.is_required = false;
        }
    }

    fn alone_param(&self) -> Option<Self> {
        let name = self.alone_switch?;
        let description = format!("Use `{}` without giving it a value", self.name);
        Some(Self::optional(name, SWITCH, &description))
    }

    pub(crate) fn scalar(&self) -> &Scalar {
        &self.takes.scalar
    }

    /// The parameter's name, and that of its `_alone` switch if it has one.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.alone_switch)
    }
}

/// A number in `value` that a host may round, if `takes` is a type whose every digit counts.
fn find_large_integer<'a>(takes: &ArgType, value: &'a Value) -> Option<&'a Value> {
    match takes.scalar {
        Scalar::Integer | Scalar::Parsed => numbers::find_too_large_for_host(value),
        _ => None,
    }
}
