//! Config files in TOML.

use crate::config::error::{ConfigError, line_at_offset};
use serde::de::DeserializeOwned;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().and_then(|span| line_at_offset(text, span.start));
        ConfigError::from_parser(error.message(), line)
    })
}
