//! Refuses the mistakes in what an error type declares.

use darling::{Error, Result};

use super::ast::{ContextField, ErrorCase};
use crate::derive::attr::error_at;
use crate::derive::types;

pub(super) fn check(cases: &[ErrorCase<'_>]) -> Result<()> {
    let mut errors = Error::accumulator();
    for (index, case) in cases.iter().enumerate() {
        errors.handle(check_code(case, &cases[..index]));
        errors.handle(check_suggestion(case));
        for (index, field) in case.context_fields.iter().enumerate() {
            errors.handle(check_context_key(field, &case.context_fields[..index]));
        }
    }
    errors.finish()
}

fn check_code(case: &ErrorCase<'_>, earlier_cases: &[ErrorCase<'_>]) -> Result<()> {
    let code = case.code.value();
    if !is_well_formed(&code) {
        let message = format!(
            "{code:?} cannot be a code, which is a letter A to Z and then more of those, digits or `_`: \
             write one such as `code = \"NO_SUCH_TASK\"`"
        );
        return Err(error_at(&case.code, message));
    }

    let duplicate =
        earlier_cases.iter().find(|other| other.code.value() == code && other.exit == case.exit);
    if let Some(ErrorCase { variant: Some(variant), .. }) = duplicate {
        let exit = case.exit.code();
        let message = format!(
            "`{variant}` is already `{code}` with exit {exit}, so a caller could not tell the two apart: \
             give this one another `code` or `exit`, or merge them"
        );
        return Err(error_at(&case.code, message));
    }
    Ok(())
}

fn is_well_formed(code: &str) -> bool {
    let starts_with_letter = code.starts_with(|c: char| c.is_ascii_uppercase());
    let has_only_allowed_characters =
        code.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    starts_with_letter && has_only_allowed_characters && code.len() > 1
}

/// thiserror fills in `{field}` in a message, so an author may expect the same of a suggestion.
fn check_suggestion(case: &ErrorCase<'_>) -> Result<()> {
    let Some(suggestion) = &case.suggestion else { return Ok(()) };
    let text = suggestion.value();
    for member in case.fields.members() {
        let name = types::member_name(&member);
        if text.contains(&format!("{{{name}}}")) || text.contains(&format!("{{{name}:")) {
            let message = format!(
                "a suggestion is fixed text, so `{{{name}}}` would not be filled in: \
                 put the value in the message, or mark its field `#[agent(context)]`"
            );
            return Err(error_at(suggestion, message));
        }
    }
    Ok(())
}

fn check_context_key(field: &ContextField<'_>, earlier_fields: &[ContextField<'_>]) -> Result<()> {
    let key = field.key.value();
    if earlier_fields.iter().any(|other| other.key.value() == key) {
        let message = format!(r#"two fields have the key `{key}`: write `context = "other"`"#);
        return Err(error_at(&field.key, message));
    }
    Ok(())
}
