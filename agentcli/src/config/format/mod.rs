//! The formats of config files, and which of them a file has.
//!
//! [`crate::config`] lists the steps for adding a format.

mod json;
mod jsonc;
#[cfg(feature = "toml")]
mod toml;
#[cfg(feature = "yaml")]
mod yaml;
#[cfg(feature = "yaml")]
mod yaml_merge;

use super::error::ConfigError;
use serde::de::DeserializeOwned;
use std::path::Path;

/// Every build knows every format, so that it can name the feature that a file would need.
#[derive(Clone, Copy)]
enum ConfigFormat {
    Json,
    Jsonc,
    Toml,
    Yaml,
}

impl ConfigFormat {
    /// `extension` is in lower case, and has no dot.
    fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "json" => Some(Self::Json),
            "jsonc" => Some(Self::Jsonc),
            "toml" => Some(Self::Toml),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// The format's name in messages.
    fn name(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Jsonc => "JSON with comments",
            Self::Toml => "TOML",
            Self::Yaml => "YAML",
        }
    }

    fn parse<T: DeserializeOwned>(self, text: &str) -> Result<T, ConfigError> {
        match self {
            Self::Json => json::parse(text),
            Self::Jsonc => jsonc::parse(text),

            #[cfg(feature = "toml")]
            Self::Toml => toml::parse(text),
            #[cfg(not(feature = "toml"))]
            Self::Toml => Err(self.needs_feature("toml")),

            #[cfg(feature = "yaml")]
            Self::Yaml => yaml::parse(text),
            #[cfg(not(feature = "yaml"))]
            Self::Yaml => Err(self.needs_feature("yaml")),
        }
    }

    #[allow(dead_code, reason = "a build that has every format's feature has no use for it")]
    fn needs_feature(self, feature: &str) -> ConfigError {
        let message = format!("this program was built without {} support", self.name());
        let suggestion = format!(
            "Write the config as JSON, or build the program with agentcli's `{feature}` feature"
        );
        ConfigError::new(message, suggestion)
    }
}

/// Parses `text`, which is the content of the file at `path`.
pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ConfigError> {
    // An empty file sets nothing, whatever its format.
    if text.trim().is_empty() {
        return json::parse_empty();
    }
    let (format, reason) = choose_format(path, text);
    format.parse(text).map_err(|mut error| {
        error.message = format!("{} (read as {}, because {reason})", error.message, format.name());
        error
    })
}

/// The format of a file, and the reason for that choice, worded to follow "because".
fn choose_format(path: &Path, text: &str) -> (ConfigFormat, &'static str) {
    if let Some(extension) = path.extension().and_then(|extension| extension.to_str())
        && let Some(format) = ConfigFormat::from_extension(&extension.to_ascii_lowercase())
    {
        return (format, "of its extension");
    }

    let text = text.trim_start();
    if text.starts_with('{') {
        return (ConfigFormat::Jsonc, "it starts with `{`");
    }
    if text.starts_with("//") || text.starts_with("/*") {
        return (ConfigFormat::Jsonc, "it starts with such a comment");
    }
    (ConfigFormat::Toml, "it has no known extension and does not start with `{`")
}
