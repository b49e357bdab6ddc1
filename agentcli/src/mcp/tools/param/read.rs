//! Reading a call's JSON value for a parameter as the words that clap is to get.

use super::{ArgInput, Param, STDIN, find_large_integer};
use crate::describe::catalog::values::{Arity, Scalar};
use crate::error::Error;
use crate::mcp::protocol::{decode_json_string, numbers};
use crate::text::excerpt;
use clap::Arg;
use rmcp::model::JsonObject;
use serde_json::{Number, Value};
use std::fmt::Display;

/// How many characters of a wrong value a message quotes.
const LONGEST_QUOTE: usize = 80;

impl Param {
    /// What `arguments` give this parameter. `None` if they leave it out, or have `null` for it.
    pub(crate) fn read(&self, arguments: &JsonObject) -> Result<Option<ArgInput>, Error> {
        let input = self.read_without_alone_switch(arguments)?;
        let Some(alone) = self.alone_param() else { return Ok(input) };
        if alone.read_without_alone_switch(arguments)? != Some(ArgInput::Occurrences(1)) {
            return Ok(input);
        }

        if let Some(ArgInput::Values(_)) = input {
            return Err(Error::argument(
                format!("`{}` is true, but `{}` has a value", alone.name, self.name),
                "Give only one of the two",
            ));
        }
        Ok(Some(ArgInput::Occurrences(1)))
    }

    /// Whether `arguments` spell out the default as a value, so that clap would see the arg as given.
    pub(crate) fn is_given_its_default(&self, arguments: &JsonObject) -> bool {
        let Some(default) = &self.default else { return false };
        let Ok(Some(input @ ArgInput::Values(_))) = self.read_without_alone_switch(arguments)
        else {
            return false;
        };
        self.convert(default).is_ok_and(|default| default == input)
    }

    /// Refuses an integer or a choice that the schema rules out. An adopted program needs this,
    /// since its parser would name a flag that the client has never seen.
    pub(crate) fn check_range_and_choices(
        &self,
        arg: &Arg,
        arguments: &JsonObject,
    ) -> Result<(), Error> {
        let Some(sent) = arguments.get(self.name) else { return Ok(()) };
        let is_ruled_out = match sent {
            Value::Array(items) => items.iter().any(|item| self.rules_out(arg, item)),
            // The string may be a whole list, as JSON text.
            Value::String(_) if self.takes.arity == Arity::List => false,
            value => self.rules_out(arg, value),
        };
        if is_ruled_out { Err(self.wrong_value(sent)) } else { Ok(()) }
    }

    /// A string for an integer is not ruled out, but left to the author's parser.
    fn rules_out(&self, arg: &Arg, value: &Value) -> bool {
        match (&self.takes.scalar, value) {
            (Scalar::Integer, Value::Number(number)) => match number_to_word(number).parse() {
                Ok(integer) => !self.integer_bounds.contains(integer),
                Err(_) => true,
            },
            (Scalar::Choice(_), Value::String(text)) => {
                let choices = arg.get_possible_values();
                !choices.iter().any(|choice| choice.matches(text, arg.is_ignore_case_set()))
            }
            _ => false,
        }
    }

    fn read_without_alone_switch(&self, arguments: &JsonObject) -> Result<Option<ArgInput>, Error> {
        let Some(sent) = arguments.get(self.name) else { return Ok(None) };
        let decoded = self.decode_if_json_text(sent);
        let value = decoded.as_ref().unwrap_or(sent);

        if let Some(digits) = numbers::find_inexact(value) {
            return Err(self.rounded_number(&digits));
        }
        // A number inside a string has passed the host unchanged, so `decoded` is not searched.
        if let Some(number) = find_large_integer(&self.takes, sent) {
            return Err(self.rounded_number(number));
        }
        if value.is_null() {
            return Ok(None);
        }
        self.convert(value).map(Some)
    }

    /// The value that `sent` encodes, if it is JSON text for a parameter that does not take a string.
    fn decode_if_json_text(&self, sent: &Value) -> Option<Value> {
        let takes_one = matches!(self.takes.arity, Arity::One | Arity::Optional);
        let takes_text =
            !matches!(self.takes.scalar, Scalar::Boolean | Scalar::Integer | Scalar::Number);
        if takes_one && takes_text {
            return None;
        }

        let decoded = decode_json_string(sent)?;
        // A number stays the text that it came as, which is exact. An inexact number decodes to an
        // object. Only a count has to be a number, since it never becomes a word.
        let may_be_number = decoded.is_number() || decoded.is_object();
        if may_be_number && self.takes.arity != Arity::Count {
            return None;
        }
        Some(decoded)
    }

    fn convert(&self, value: &Value) -> Result<ArgInput, Error> {
        let Some(input) = self.to_input(value) else { return Err(self.wrong_value(value)) };

        let has_nul = input.values().iter().any(|word| word.contains('\0'));
        if has_nul && self.name != STDIN {
            let message = format!("`{}` holds a NUL character", self.name);
            return Err(Error::argument(message, "Remove it; no argument can hold one"));
        }
        Ok(input)
    }

    /// `None` if `value` has the wrong type, or is a list of the wrong length.
    fn to_input(&self, value: &Value) -> Option<ArgInput> {
        let input = match (self.takes.arity, value) {
            (Arity::Switch(set_by_flag), Value::Bool(wanted)) => {
                ArgInput::Occurrences(u8::from(*wanted == set_by_flag))
            }
            (Arity::Count, Value::Number(count)) => {
                ArgInput::Occurrences(number_to_word(count).parse().ok()?)
            }
            (Arity::Optional, Value::Bool(is_passed)) if self.takes.scalar != Scalar::Boolean => {
                ArgInput::Occurrences(u8::from(*is_passed))
            }
            (Arity::One | Arity::Optional, value) => ArgInput::Values(vec![self.to_word(value)?]),
            (Arity::List, Value::Array(items)) if self.accepts_length(items.len()) => {
                let words = items.iter().map(|item| self.to_word(item)).collect::<Option<_>>()?;
                ArgInput::Values(words)
            }
            _ => return None,
        };
        Some(input)
    }

    fn accepts_length(&self, length: usize) -> bool {
        if length == 0 && self.may_be_empty {
            return true;
        }
        self.length_bounds.contains(length as i128)
    }

    /// A string always goes on to clap, whose parser may take more than the type suggests.
    fn to_word(&self, value: &Value) -> Option<String> {
        match (value, &self.takes.scalar) {
            (Value::String(text), _) => Some(text.clone()),
            (_, Scalar::Text | Scalar::Path) => None,
            (Value::Number(number), _) => Some(number_to_word(number)),
            (Value::Bool(value), _) => Some(value.to_string()),
            _ => None,
        }
    }

    fn rounded_number(&self, number: &dyn Display) -> Error {
        let number = if self.is_secret { &"a number" } else { number };
        let message = format!("`{}` is {number}, which would be rounded on its way", self.name);
        Error::argument(message, "Send that number as a string, with the digits of its source")
    }

    fn wrong_value(&self, value: &Value) -> Error {
        let name = self.name;
        let shown = if self.is_secret {
            "something else".to_owned()
        } else {
            excerpt(&value.to_string(), LONGEST_QUOTE)
        };
        let message = format!("`{name}` must be {}, but is {shown}", self.expected());
        Error::argument(message, format!("Give `{name}` as the input schema says"))
    }

    /// What the parameter takes, as in "an integer from 0 to 255".
    fn expected(&self) -> String {
        let one = match &self.takes.scalar {
            Scalar::Boolean => "true or false".to_owned(),
            Scalar::Integer => self.integer_bounds.describe_integer(),
            Scalar::Number => "a number".to_owned(),
            Scalar::Choice(choices) => format!("one of {}", choices.join(", ")),
            Scalar::Path | Scalar::Text | Scalar::Parsed => "a string".to_owned(),
        };
        match self.takes.arity {
            Arity::List => format!("{}, each item {one}", self.length_bounds.describe_list()),
            _ => one,
        }
    }
}

/// To JSON Schema `3.0` is an integer, so it is written as `3`.
fn number_to_word(number: &Number) -> String {
    match number.as_f64() {
        Some(float) if number.is_f64() => float.to_string(),
        _ => number.to_string(),
    }
}
