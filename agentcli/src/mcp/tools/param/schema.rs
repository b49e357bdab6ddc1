//! A parameter's JSON Schema. It has one plain type, and only keywords that all major hosts accept.

use super::Param;
use super::bounds::Bounds;
use crate::describe::catalog::values::{ArgType, Arity, Scalar, append_sentences};
use crate::hosts::Host;
use serde_json::{Value, json};

impl Param {
    /// The parameter's members in the `properties` of an input schema for `host`.
    pub(crate) fn schema_properties(&self, host: Option<Host>) -> Vec<(&'static str, Value)> {
        // A long integer may have to be sent as a string, which some hosts refuse for an integer.
        let refuses_quoted_numbers = host.is_some_and(|host| host.row().refuses_quoted_numbers);
        let schema = if self.is_long_integer && refuses_quoted_numbers {
            self.with_integers_as_strings().schema()
        } else {
            self.schema()
        };

        let mut properties = vec![(self.name, schema)];
        if let Some(alone) = self.alone_param() {
            properties.push((alone.name, alone.schema()));
        }
        properties
    }

    fn with_integers_as_strings(&self) -> Self {
        let mut notes = vec!["Write an integer as a string.".to_owned()];
        if let Some(default) = &self.default {
            notes.push(format!("The default is {default}."));
        }
        Self {
            takes: ArgType { scalar: Scalar::Text, ..self.takes },
            description: append_sentences(
                self.description.clone(),
                notes.iter().map(String::as_str),
            ),
            default: None,
            integer_bounds: Bounds::NONE,
            ..*self
        }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.takes.arity {
            Arity::Switch(_) => json!({"type": "boolean"}),
            Arity::Count | Arity::One | Arity::Optional => self.schema_of_one_value(),
            Arity::List => {
                let mut list = json!({"type": "array", "items": self.schema_of_one_value()});
                self.length_bounds.add_to_schema(&mut list, "minItems", "maxItems");
                list
            }
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.as_str().into();
        }
        if let Some(default) = &self.default {
            schema["default"] = default.clone();
        }
        schema
    }

    fn schema_of_one_value(&self) -> Value {
        let mut schema = self.takes.scalar.schema();
        self.integer_bounds.add_to_schema(&mut schema, "minimum", "maximum");
        schema
    }
}
