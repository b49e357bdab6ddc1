//! Config files in YAML.

use super::yaml_merge;
use crate::config::error::{ConfigError, line_at_offset};
use serde::de::DeserializeOwned;
use yaml_serde::Value;

const MAX_OPEN_BRACKETS: usize = 1000;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    check_open_brackets(text)?;
    // Reading a `Value` first applies the limit on nesting to the keys that `T` would skip. It also
    // refuses duplicate keys.
    let value = parse_value(text)?;
    if !yaml_merge::has_merge_key(&value) {
        return yaml_serde::from_str(text).map_err(|error| to_config_error(&error));
    }

    let merged = yaml_merge::apply_merges(text, &value).map_err(|error| to_config_error(&error))?;
    yaml_serde::from_str(&merged.yaml).map_err(|error| {
        let offset = error.location().and_then(|location| merged.original_offset(location.index()));
        let line = offset.and_then(|offset| line_at_offset(text, offset));
        ConfigError::from_parser(&error.to_string(), line)
    })
}

/// The parser takes quadratic time over open brackets, before any limit of its own applies.
fn check_open_brackets(text: &str) -> Result<(), ConfigError> {
    let mut open_brackets = 0_usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => open_brackets += 1,
            b']' | b'}' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        if open_brackets > MAX_OPEN_BRACKETS {
            return Err(ConfigError::too_deep(line_at_offset(text, offset)));
        }
    }
    Ok(())
}

fn parse_value(text: &str) -> Result<Value, ConfigError> {
    yaml_serde::from_str(text).map_err(|error| {
        let message = error.to_string();
        if message.contains("duplicate entry") {
            ConfigError::from_parser(&message, Some(line_of_duplicate_key(text, &message)))
        } else {
            to_config_error(&error)
        }
    })
}

/// For a duplicate key, the parser gives the line on which the mapping starts. The key itself is on
/// the last line of the shortest prefix of `text` that fails with the same `message`.
fn line_of_duplicate_key(text: &str, message: &str) -> usize {
    let fails_alike = |prefix: &str| {
        yaml_serde::from_str::<Value>(prefix).is_err_and(|error| error.to_string() == message)
    };
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let lines_before_key = line_ends.partition_point(|end| !fails_alike(&text[..*end]));
    lines_before_key + 1
}

/// For an error whose location is in the file's text, and not in the merged document.
fn to_config_error(error: &yaml_serde::Error) -> ConfigError {
    let line = error.location().map(|location| location.line());
    ConfigError::from_parser(&error.to_string(), line)
}
