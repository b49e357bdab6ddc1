//! One argument of a tool: its JSON Schema, and the words that a JSON value for it stands for.

use super::incoming::decoded;
use super::numbers;
use crate::args::AgentFlag;
use crate::catalog::values::{Arity, Scalar, Takes, describe};
use crate::error::Error;
use clap::Arg;
use rmcp::model::JsonObject;
use serde_json::{Number, Value, json};

pub(super) const STDIN: &str = "stdin";

pub(super) struct Param {
    pub(super) name: &'static str,
    pub(super) required: bool,
    /// No message may quote its value.
    pub(super) is_secret: bool,
    takes: Takes,
    description: String,
    default: Option<Value>,
    /// An empty list would bring the default back, which is not what it says.
    needs_items: bool,
}

/// What a call asks of one argument.
pub(super) enum Use {
    /// The flag alone, this many times.
    Times(u8),
    Values(Vec<String>),
}

impl Param {
    pub(super) fn of_arg(name: &'static str, arg: &Arg, is_rooted: bool) -> Self {
        let takes = Takes::of(arg, is_rooted);
        let notes = [
            (takes.scalar == Scalar::Path && is_rooted).then_some("Paths may be relative."),
            (takes.arity == Arity::Optional && takes.scalar != Scalar::Boolean)
                .then_some("Pass true to use it without a value."),
        ];
        let takes_none = arg.get_num_args().is_some_and(|count| count.min_values() == 0);
        let has_default = !arg.get_default_values().is_empty();
        Self {
            name,
            required: arg.is_required_set(),
            is_secret: false,
            description: describe(arg, notes.into_iter().flatten()),
            default: takes.default(arg),
            needs_items: takes.arity == Arity::List && has_default && !takes_none,
            takes,
        }
    }

    /// The argument that stands for `flag`, if a tool has a use for it.
    pub(super) fn of_flag(flag: AgentFlag, has_preview: bool) -> Option<Self> {
        let value = |scalar| Takes { arity: Arity::One, scalar };
        let switch = Takes { arity: Arity::Switch(true), scalar: Scalar::Boolean };
        let (name, takes, description) = match flag {
            AgentFlag::Output
            | AgentFlag::Json
            | AgentFlag::Mcp
            | AgentFlag::Stream
            | AgentFlag::Heartbeat => return None,
            AgentFlag::Limit => (
                "limit",
                value(Scalar::Integer),
                "Return at most this many items; 0 for as many as fit",
            ),
            AgentFlag::Cursor => (
                "cursor",
                value(Scalar::Text),
                "To continue a list, `meta.pagination.next_cursor` of the last answer. Keep the other arguments the same",
            ),
            AgentFlag::Fields => (
                "fields",
                Takes { arity: Arity::List, scalar: Scalar::Text },
                "Keep only these fields of each item",
            ),
            AgentFlag::Cwd => (
                "cwd",
                value(Scalar::Path),
                "The directory to work in. Give it in full: a relative one is taken from the server's",
            ),
            AgentFlag::Timeout => {
                ("timeout", value(Scalar::Parsed), "Give up after this long, such as 30s")
            }
            AgentFlag::MaxOutput => {
                ("max_output", value(Scalar::Integer), "Cut an answer longer than this many bytes")
            }
            AgentFlag::ValidateOnly => {
                ("validate_only", switch, "Check the arguments, and run nothing")
            }
            AgentFlag::DryRun => {
                ("dry_run", switch, "Show what would be changed, and change nothing")
            }
            AgentFlag::Confirm if !has_preview => {
                ("confirm_destructive", switch, "Go ahead with changes that cannot be undone")
            }
            AgentFlag::Confirm => (
                "confirm_destructive",
                switch,
                "Go ahead with changes that cannot be undone. Without it the call fails with a preview",
            ),
        };
        Some(Self::optional(name, takes, description))
    }

    /// A default of `-` is of no use to a call that cannot have a stdin.
    pub(super) fn drop_stdin_default(&mut self) {
        let is_dash = |default: &mut Value| *default == json!("-") || *default == json!(["-"]);
        self.required |= self.default.take_if(is_dash).is_some();
    }

    pub(super) fn stdin() -> Self {
        let takes = Takes { arity: Arity::One, scalar: Scalar::Text };
        Self::optional(STDIN, takes, "Text for the command's standard input")
    }

    fn optional(name: &'static str, takes: Takes, description: &str) -> Self {
        let description = description.to_owned();
        Self {
            name,
            required: false,
            is_secret: false,
            takes,
            description,
            default: None,
            needs_items: false,
        }
    }

    /// A `null` counts as left out.
    pub(super) fn read_from(&self, arguments: &JsonObject) -> Result<Option<Use>, Error> {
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
            let number = if self.is_secret { "a number".to_owned() } else { number.to_string() };
            let message = format!("`{}` is {number}, which would be rounded on its way", self.name);
            return Err(Error::argument(message, "Send that number as a string"));
        }
        (!value.is_null()).then(|| self.read(value)).transpose()
    }

    pub(super) fn schema(&self) -> Value {
        let one = self.takes.scalar.schema();
        let mut schema = match self.takes.arity {
            Arity::Switch(_) => json!({"type": "boolean"}),
            Arity::Count => json!({"type": "integer", "minimum": 0, "maximum": u8::MAX}),
            Arity::Optional if self.takes.scalar != Scalar::Boolean => {
                json!({"anyOf": [one, {"type": "boolean"}]})
            }
            Arity::One | Arity::Optional => one,
            Arity::List => json!({"type": "array", "items": one}),
        };
        if self.needs_items {
            schema["minItems"] = 1.into();
        }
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
            (Arity::List, Value::Array(items)) if !(items.is_empty() && self.needs_items) => {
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
            None => {
                let expected = self.expected();
                let message = format!("`{name}` must be {expected}");
                Err(Error::argument(message, format!("Give `{name}` as the input schema says")))
            }
        }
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
        let one = match self.takes.scalar {
            Scalar::Boolean => "true or false",
            Scalar::Integer => "an integer",
            Scalar::Number => "a number",
            _ => "a string",
        };
        match self.takes.arity {
            Arity::Count => format!("an integer from 0 to {}", u8::MAX),
            Arity::List if self.needs_items => format!("a list of one item or more, each {one}"),
            Arity::List => format!("a list, each item {one}"),
            _ => one.to_owned(),
        }
    }
}

/// To JSON Schema `3.0` is an integer, so it is written `3`.
fn digits(number: &Number) -> String {
    let float = number.as_f64().filter(|_| number.is_f64());
    float.map_or_else(|| number.to_string(), |float| float.to_string())
}
