//! Converting a name to `UPPER_SNAKE_CASE`.

/// Changes `name` so that it matches `^[A-Z][A-Z0-9_]+$`.
///
/// Every input is accepted, because a misspelt error code should not cost the caller its answer.
pub(crate) fn to_upper_snake(name: &str) -> String {
    let convert = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let mut converted: String = name.chars().map(convert).collect();

    let starts_with_letter = converted.starts_with(|c: char| c.is_ascii_uppercase());
    if converted.len() < 2 || !starts_with_letter {
        converted.insert_str(0, "CODE_");
    }
    converted
}
