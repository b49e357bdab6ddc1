//! Choosing a parser, and putting its errors in one form.

#[cfg(feature = "yaml")]
mod yaml_merge;

use super::Invalid;
use serde::de::DeserializeOwned;
use std::path::Path;

const CORRECT: &str = "Correct the file at that place";
const TOO_DEEP: &str = "it is nested too deeply";

#[derive(Clone, Copy)]
enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Toml,
    Yaml,
}

pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Invalid> {
    let (syntax, reason) = Syntax::of(path, text);
    let (name, parsed) = match syntax {
        // An empty file sets nothing, whatever its format.
        _ if text.trim().is_empty() => return json("{}"),
        Syntax::Json => ("JSON", json(text)),
        Syntax::Jsonc => ("JSON with comments", jsonc(text)),
        Syntax::Toml => ("TOML", toml(text)),
        Syntax::Yaml => ("YAML", yaml(text)),
    };
    parsed.map_err(|mut invalid| {
        invalid.fault.message =
            format!("{} (read as {name}, because {reason})", invalid.fault.message);
        invalid
    })
}

impl Syntax {
    fn of(path: &Path, text: &str) -> (Self, &'static str) {
        const BY_NAME: &str = "of its extension";
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match (extension.to_str(), text.trim_start().as_bytes()) {
            (Some("json"), _) => (Self::Json, BY_NAME),
            (Some("jsonc"), _) => (Self::Jsonc, BY_NAME),
            (Some("toml"), _) => (Self::Toml, BY_NAME),
            (Some("yaml" | "yml"), _) => (Self::Yaml, BY_NAME),
            (_, [b'{', ..]) => (Self::Jsonc, "it starts with `{`"),
            (_, [b'/', b'/' | b'*', ..]) => (Self::Jsonc, "it starts with such a comment"),
            _ => (Self::Toml, "it has no known extension and does not start with `{`"),
        }
    }
}

/// The comments become blanks, and their line breaks are put back, so that lines keep their numbers.
#[cfg(feature = "jsonc")]
fn jsonc<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let mut stripped = text.to_owned() + "\n";
    json_strip_comments::strip(&mut stripped)
        .map_err(|_| Invalid::new("a comment or a string is malformed", "Close it"))?;
    for (at, _) in text.match_indices('\n') {
        stripped.replace_range(at..=at, "\n");
    }
    json(if stripped.trim().is_empty() { "{}" } else { &stripped })
}

#[cfg(not(feature = "jsonc"))]
fn jsonc<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    json(text).map_err(|mut invalid| {
        invalid.fault.suggestion += ". Comments and trailing commas need agentcli's `jsonc` feature, which this program was built without";
        invalid
    })
}

fn json<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    // Reading a `Value` first applies the depth limit to keys that `T` would skip.
    let read =
        serde_json::from_str::<serde_json::Value>(text).and_then(|_| serde_json::from_str(text));
    read.map_err(|error| located(&error.to_string(), Some(error.line())))
}

/// Moves the position out of a message that ends in it.
fn located(message: &str, line: Option<usize>) -> Invalid {
    let cause = match message.rsplit_once(" at line ") {
        Some((cause, position)) if !position.contains(',') && !cause.contains(" at line ") => cause,
        _ => message,
    };
    // Each parser has its own words for this.
    let is_too_deep = cause.contains("recursion limit") || cause.contains("recursion depth");
    Invalid::new(if is_too_deep { TOO_DEEP } else { cause }, CORRECT).at(line)
}

#[cfg(feature = "toml")]
fn toml<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.as_bytes().get(..span.start));
        located(error.message(), before.map(super::line_after))
    })
}

#[cfg(feature = "yaml")]
fn yaml<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    // The scanner takes quadratic time over open brackets, before any limit of its own applies.
    const MAX_OPEN_BRACKETS: usize = 1000;
    let mut open = 0_usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        if open > MAX_OPEN_BRACKETS {
            return Err(located(TOO_DEEP, Some(super::line_after(&text.as_bytes()[..offset]))));
        }
    }
    let invalid = |error: &yaml_serde::Error, line| located(&error.to_string(), line);
    let in_text = |error| invalid(&error, error.location().map(|at| at.line()));
    // As for JSON; a `Value` also refuses duplicate keys.
    let written = yaml_serde::from_str::<yaml_serde::Value>(text).map_err(|error| {
        if error.to_string().contains("duplicate entry") {
            return invalid(&error, Some(line_of_duplicate(text, &error.to_string())));
        }
        in_text(error)
    })?;
    let Some(merged) = yaml_merge::Merged::of(text, &written).map_err(in_text)? else {
        return yaml_serde::from_str(text).map_err(in_text);
    };
    yaml_serde::from_str(&merged.yaml).map_err(|error| {
        invalid(&error, error.location().and_then(|at| merged.line_in(text, at.index())))
    })
}

/// The parser names the start of the mapping. The key is on the first line by which it gives `message`.
#[cfg(feature = "yaml")]
fn line_of_duplicate(text: &str, message: &str) -> usize {
    let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let read = |end: usize| yaml_serde::from_str::<yaml_serde::Value>(&text[..end]);
    1 + ends.partition_point(|end| !read(*end).is_err_and(|error| error.to_string() == message))
}

#[cfg(not(feature = "toml"))]
fn toml<T>(_: &str) -> Result<T, Invalid> {
    Err(not_built("TOML", "toml"))
}

#[cfg(not(feature = "yaml"))]
fn yaml<T>(_: &str) -> Result<T, Invalid> {
    Err(not_built("YAML", "yaml"))
}

#[cfg(not(all(feature = "toml", feature = "yaml")))]
fn not_built(format: &str, feature: &str) -> Invalid {
    let fix = format!(
        "Write the config as JSON, or build the program with agentcli's `{feature}` feature"
    );
    Invalid::new(format!("this program was built without {format} support"), fix)
}
