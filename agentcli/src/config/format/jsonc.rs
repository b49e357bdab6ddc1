//! Config files in JSON with comments and trailing commas.

use super::json;
use crate::config::error::ConfigError;
use serde::de::DeserializeOwned;

#[cfg(feature = "jsonc")]
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    let plain = to_plain_json(text)?;
    if plain.trim().is_empty() {
        return json::parse_empty();
    }
    json::parse(&plain)
}

/// Replaces comments and trailing commas with spaces. Every line keeps its number.
#[cfg(feature = "jsonc")]
fn to_plain_json(text: &str) -> Result<String, ConfigError> {
    // The added line break ends a `//` comment on the last line.
    let mut plain = text.to_owned() + "\n";
    if json_strip_comments::strip(&mut plain).is_err() {
        return Err(ConfigError::new("a comment or a string is malformed", "Close it"));
    }
    // The line breaks inside comments have become spaces too, and are put back.
    for (offset, _) in text.match_indices('\n') {
        plain.replace_range(offset..=offset, "\n");
    }
    Ok(plain)
}

/// Without the feature, the file can still be read if it is plain JSON.
#[cfg(not(feature = "jsonc"))]
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    json::parse(text).map_err(|mut error| {
        error.suggestion += ". Comments and trailing commas need agentcli's `jsonc` feature, which \
            this program was built without";
        error
    })
}
