//! One argument of a tool: its JSON Schema, and the words that a JSON value for it stands for.

pub(crate) mod bounds;

use crate::args::{AgentFlag, Kind};
use crate::describe::catalog::values::{Arity, Scalar, Takes, describe, with_notes};
use crate::error::Error;
use crate::hosts::Host;
use crate::mcp::protocol::incoming::decoded;
use crate::mcp::protocol::numbers;
use crate::mcp::tools::param::bounds::{Bounds, is_long_integer};
use crate::text::Wording;
use clap::Arg;
use rmcp::model::JsonObject;
use serde_json::{Number, Value, json};
use std::fmt::Display;

pub(crate) const STDIN: &str = "stdin";
const SWITCH: Takes = Takes { arity: Arity::Switch(true), scalar: Scalar::Boolean };

#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) required: bool,
    /// No message may quote its value.
    pub(crate) is_secret: bool,
    takes: Takes,
    pub(crate) description: String,
    default: Option<Value>,
    /// Of an integer, or of each one in a list.
    range: Bounds,
    /// It takes integers of 64 bits or more, which a call may have to send as strings.
    is_long_integer: bool,
    /// Of a list's length.
    count: Bounds,
    /// An empty list stands for leaving it out, whatever `count` says.
    may_be_empty: bool,
    /// The switch that uses an option without its value. Hosts refuse a choice of two types.
    alone: Option<&'static str>,
}

/// What a call asks of one argument.
#[derive(PartialEq)]
pub(crate) enum Use {
    /// The flag alone, this many times.
    Times(u8),
    Values(Vec<String>),
}

impl Use {
    /// Its values as one, for an argument of the framework's.
    pub(crate) fn text(self) -> Option<String> {
        if let Self::Values(values) = self { Some(values.join(",")) } else { None }
    }
}

impl Param {
    pub(crate) fn of_arg(name: &'static str, arg: &Arg, is_rooted: bool) -> Self {
        let takes = Takes::of(arg, is_rooted);
        let (is_list, each_use) =
            (takes.arity == Arity::List, arg.get_num_args().unwrap_or_default());
        let count = if is_list { Bounds::of_count(arg) } else { Bounds::default() };
        let size = each_use.min_values();
        let groups = (is_list && size > 1 && size == each_use.max_values() && count.most.is_none())
            .then(|| format!("Give the items in groups of {size}."));
        let notes = [
            (takes.scalar == Scalar::Path && is_rooted).then_some("Paths may be relative."),
            groups.as_deref(),
        ];
        Self {
            name,
            required: arg.is_required_set(),
            is_secret: false,
            description: describe(arg, notes.into_iter().flatten()),
            // A host would show it rounded.
            default: takes.default(arg).filter(|default| vague_integer(&takes, default).is_none()),
            range: if takes.scalar == Scalar::Integer {
                Bounds::of_integer(arg)
            } else {
                Bounds::default()
            },
            is_long_integer: takes.scalar == Scalar::Integer && is_long_integer(arg),
            count,
            may_be_empty: size == 0 || arg.get_default_values().is_empty(),
            alone: None,
            takes,
        }
    }

    /// Gives an option whose value is optional a second argument, under a name that is `free`.
    pub(crate) fn offer_alone(&mut self, free: impl FnOnce(String) -> &'static str) {
        if self.takes.arity == Arity::Optional && self.takes.scalar != Scalar::Boolean {
            self.alone = Some(free(format!("{}_alone", self.name)));
            self.required = false;
        }
    }

    pub(crate) fn scalar(&self) -> &Scalar {
        &self.takes.scalar
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.alone)
    }

    /// The argument that stands for `flag`, if a tool has a use for it.
    pub(crate) fn of_flag(flag: AgentFlag) -> Option<Self> {
        let (row, one) = (flag.row(), |scalar| Takes { arity: Arity::One, scalar });
        let takes = match row.value.map(|(_, kind)| kind) {
            None => SWITCH,
            Some(Kind::Directory) => one(Scalar::Path),
            Some(Kind::Duration) => one(Scalar::Parsed),
            Some(Kind::Count) => one(Scalar::Integer),
            Some(Kind::Token | Kind::Format) => one(Scalar::Text),
            Some(Kind::Names) => Takes { arity: Arity::List, scalar: Scalar::Text },
        };
        let description = row.over_mcp?;
        Some(Self::optional(Wording::Mcp.name(row.names[0]).leak(), takes, description))
    }

    pub(crate) fn show_default(&mut self, default: impl Into<Value>) {
        self.default = Some(default.into());
    }

    pub(crate) fn stdin() -> Self {
        let takes = Takes { arity: Arity::One, scalar: Scalar::Text };
        Self::optional(STDIN, takes, "Text for the command's standard input")
    }

    fn optional(name: &'static str, takes: Takes, description: &str) -> Self {
        let is_integer = takes.scalar == Scalar::Integer;
        Self {
            name,
            required: false,
            is_secret: false,
            takes,
            description: description.to_owned(),
            default: None,
            range: if is_integer { Bounds::NOT_NEGATIVE } else { Bounds::default() },
            is_long_integer: false,
            count: Bounds::default(),
            may_be_empty: true,
            alone: None,
        }
    }

    /// Whether `arguments` spell out the default, in a way that clap would see.
    pub(crate) fn has_default_in(&self, arguments: &JsonObject) -> bool {
        let Ok(Some(given @ Use::Values(_))) = self.read_value(arguments) else { return false };
        self.default
            .as_ref()
            .is_some_and(|default| self.read(default).is_ok_and(|used| used == given))
    }

    /// A `null` counts as left out.
    pub(crate) fn read_from(&self, arguments: &JsonObject) -> Result<Option<Use>, Error> {
        let value = self.read_value(arguments)?;
        let Some(alone) = self.alone else { return Ok(value) };
        match (Self::optional(alone, SWITCH, "").read_value(arguments)?, value) {
            (Some(Use::Times(1)), Some(Use::Values(_))) => Err(Error::argument(
                format!("`{alone}` is true, but `{}` has a value", self.name),
                "Give only one of the two",
            )),
            (Some(Use::Times(1)), _) => Ok(Some(Use::Times(1))),
            (_, value) => Ok(value),
        }
    }

    fn read_value(&self, arguments: &JsonObject) -> Result<Option<Use>, Error> {
        let Some(given) = arguments.get(self.name) else { return Ok(None) };
        let is_text = matches!(self.takes.arity, Arity::One | Arity::Optional)
            && !matches!(self.takes.scalar, Scalar::Boolean | Scalar::Integer | Scalar::Number);
        // A number stays the text that it came as, which is exact.
        let decoded = decoded(given).filter(|value| {
            !is_text
                && (self.takes.arity == Arity::Count || !(value.is_number() || value.is_object()))
        });
        let value = decoded.as_ref().unwrap_or(given);
        if let Some(number) = numbers::inexact(value) {
            return Err(self.rounded(&number));
        }
        // What came as text has passed the host unchanged.
        if let Some(number) = vague_integer(&self.takes, given) {
            return Err(self.rounded(number));
        }
        (!value.is_null()).then(|| self.read(value)).transpose()
    }

    fn rounded(&self, number: &dyn Display) -> Error {
        let number = if self.is_secret { &"a number" } else { number };
        let message = format!("`{}` is {number}, which would be rounded on its way", self.name);
        Error::argument(message, "Send that number as a string, with the digits of its source")
    }

    /// Refuses what the schema rules out, for an adopted tool, whose parser would name a flag that
    /// the client has never seen. A string still goes on to a parser of numbers.
    pub(crate) fn check_against_schema(
        &self,
        arg: &Arg,
        arguments: &JsonObject,
    ) -> Result<(), Error> {
        let Some(given) = arguments.get(self.name) else { return Ok(()) };
        let is_ruled_out = |value: &&Value| match (&self.takes.scalar, value) {
            (Scalar::Integer, Value::Number(number)) => {
                !digits(number).parse().is_ok_and(|number| self.range.contains(number))
            }
            (Scalar::Choice(_), Value::String(text))
                if self.takes.arity != Arity::List || given.is_array() =>
            {
                let mut choices = arg.get_possible_values().into_iter();
                !choices.any(|choice| choice.matches(text, arg.is_ignore_case_set()))
            }
            _ => false,
        };
        let values = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        values.iter().find(is_ruled_out).map_or(Ok(()), |_| Err(self.refusal(given)))
    }

    /// Each has one plain type, and only keywords that all the major hosts accept.
    pub(crate) fn properties(
        &self,
        host: Option<Host>,
    ) -> impl Iterator<Item = (&'static str, Value)> {
        let alone = self.alone.map(|alone| {
            let description = format!("Use `{}` without giving it a value", self.name);
            (alone, Self::optional(alone, SWITCH, &description).schema())
        });
        let needs_text =
            self.is_long_integer && host.is_some_and(|host| host.row().refuses_quoted_numbers);
        let schema = if needs_text { self.as_text().schema() } else { self.schema() };
        [(self.name, schema)].into_iter().chain(alone)
    }

    /// The same argument, with a string for each integer.
    fn as_text(&self) -> Self {
        let default = self.default.as_ref().map(|default| format!("The default is {default}."));
        let notes = ["Write an integer as a string."].into_iter().chain(default.as_deref());
        Self {
            takes: Takes { scalar: Scalar::Text, ..self.takes },
            description: with_notes(self.description.clone(), notes),
            default: None,
            range: Bounds::default(),
            ..*self
        }
    }

    fn schema(&self) -> Value {
        let bounded = |mut schema: Value, [low, high]: [&str; 2], bounds: Bounds| {
            for (keyword, bound) in [(low, bounds.least), (high, bounds.most)] {
                if let Some(bound) = bound {
                    schema[keyword] = bound.into();
                }
            }
            schema
        };
        let one = bounded(self.takes.scalar.schema(), ["minimum", "maximum"], self.range);
        let mut schema = match self.takes.arity {
            Arity::Switch(_) => json!({"type": "boolean"}),
            Arity::Count | Arity::One | Arity::Optional => one,
            Arity::List => bounded(
                json!({"type": "array", "items": one}),
                ["minItems", "maxItems"],
                self.count,
            ),
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.as_str().into();
        }
        if let Some(default) = &self.default {
            schema["default"] = default.clone();
        }
        schema
    }

    fn read(&self, value: &Value) -> Result<Use, Error> {
        let read = match (self.takes.arity, value) {
            (Arity::Switch(sets), Value::Bool(wanted)) => {
                Some(Use::Times((sets == *wanted).into()))
            }
            (Arity::Count, Value::Number(count)) => digits(count).parse().ok().map(Use::Times),
            (Arity::Optional, Value::Bool(used)) if self.takes.scalar != Scalar::Boolean => {
                Some(Use::Times((*used).into()))
            }
            (Arity::One | Arity::Optional, one) => self.word(one).map(|one| Use::Values(vec![one])),
            (Arity::List, Value::Array(items))
                if self.count.contains(items.len() as i128)
                    || (items.is_empty() && self.may_be_empty) =>
            {
                items.iter().map(|item| self.word(item)).collect::<Option<_>>().map(Use::Values)
            }
            _ => None,
        };
        let name = self.name;
        match read {
            Some(Use::Values(words))
                if name != STDIN && words.iter().any(|word| word.contains('\0')) =>
            {
                let message = format!("`{name}` holds a NUL character");
                Err(Error::argument(message, "Remove it; no argument can hold one"))
            }
            Some(read) => Ok(read),
            None => Err(self.refusal(value)),
        }
    }

    fn refusal(&self, given: &Value) -> Error {
        const LONGEST: usize = 80;
        let (name, expected, mut given) = (self.name, self.expected(), given.to_string());
        if self.is_secret {
            given = "something else".into();
        } else if let Some((end, _)) = given.char_indices().nth(LONGEST) {
            given.replace_range(end.., "...");
        }
        let message = format!("`{name}` must be {expected}, but is {given}");
        Error::argument(message, format!("Give `{name}` as the input schema says"))
    }

    /// A string always goes on to clap, whose parser may take more than the type suggests.
    fn word(&self, value: &Value) -> Option<String> {
        match (value, &self.takes.scalar) {
            (Value::String(text), _) => Some(text.clone()),
            (_, Scalar::Text | Scalar::Path) => None,
            (Value::Number(number), _) => Some(digits(number)),
            (Value::Bool(value), _) => Some(value.to_string()),
            _ => None,
        }
    }

    fn expected(&self) -> String {
        let one = match &self.takes.scalar {
            Scalar::Boolean => "true or false".to_owned(),
            Scalar::Integer => format!("an integer{}", self.range.in_words()),
            Scalar::Number => "a number".to_owned(),
            Scalar::Choice(choices) => format!("one of {}", choices.join(", ")),
            _ => "a string".to_owned(),
        };
        match self.takes.arity {
            Arity::List => format!("a list{}, each item {one}", self.count.as_count()),
            _ => one,
        }
    }
}

/// A number in `value` that a host may round, where every digit counts.
fn vague_integer<'a>(takes: &Takes, value: &'a Value) -> Option<&'a Value> {
    match takes.scalar {
        Scalar::Integer | Scalar::Parsed => numbers::vague(value),
        _ => None,
    }
}

/// To JSON Schema `3.0` is an integer, so it is written `3`.
fn digits(number: &Number) -> String {
    let float = number.as_f64().filter(|_| number.is_f64());
    float.map_or_else(|| number.to_string(), |float| float.to_string())
}
