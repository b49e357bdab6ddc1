//! Config files in JSON.

use crate::config::error::ConfigError;
use serde::de::DeserializeOwned;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    // Reading a `Value` first applies the limit on nesting to the keys that `T` would skip.
    serde_json::from_str::<serde_json::Value>(text).map_err(|error| to_config_error(&error))?;
    serde_json::from_str(text).map_err(|error| to_config_error(&error))
}

/// The config of a file that sets nothing.
pub(super) fn parse_empty<T: DeserializeOwned>() -> Result<T, ConfigError> {
    parse("{}")
}

fn to_config_error(error: &serde_json::Error) -> ConfigError {
    ConfigError::from_parser(&error.to_string(), Some(error.line()))
}
