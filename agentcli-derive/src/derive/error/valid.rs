//! Mistakes in what an error type declares.

use super::ast::Case;
use crate::derive::attr::error;
use darling::{Error, Result};
use syn::ext::IdentExt;

pub(super) fn check(cases: Vec<Case<'_>>) -> Result<Vec<Case<'_>>> {
    let mut errors = Error::accumulator();
    for (index, case) in cases.iter().enumerate() {
        errors.extend(code(case, &cases[..index]));
        errors.extend(suggestion(case));
        for (index, fact) in case.context.iter().enumerate() {
            let key = fact.key.value();
            if case.context[..index].iter().any(|earlier| earlier.key.value() == key) {
                let advice =
                    format!(r#"two fields have the key `{key}`: write `context = "other"`"#);
                errors.push(error(&fact.key, advice));
            }
        }
    }
    errors.finish_with(cases)
}

fn code(case: &Case<'_>, earlier: &[Case<'_>]) -> Option<Error> {
    let code = case.code.value();
    let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let starts_well = code.starts_with(|c: char| c.is_ascii_uppercase());
    let advice = if starts_well && code.len() > 1 && code.chars().all(is_allowed) {
        let twin = earlier.iter().find(|one| one.code.value() == code && one.exit == case.exit)?;
        format!(
            "`{}` is already `{code}` with exit {}, so a caller could not tell the two apart: \
             give this one another `code` or `exit`, or merge them",
            twin.variant?, case.exit.0
        )
    } else {
        format!(
            "{code:?} cannot be a code, which is a letter A to Z and then more of those, digits or `_`: \
             write one such as `code = \"NO_SUCH_TASK\"`"
        )
    };
    Some(error(&case.code, advice))
}

/// Beside thiserror's messages, an author may well expect `{name}` to be filled in.
fn suggestion(case: &Case<'_>) -> Option<Error> {
    let suggestion = case.suggestion.as_ref()?;
    let mut names = case.fields.members().map(|member| match member {
        syn::Member::Named(name) => name.unraw().to_string(),
        syn::Member::Unnamed(position) => position.index.to_string(),
    });
    let text = suggestion.value();
    let name =
        names.find(|name| ['}', ':'].iter().any(|end| text.contains(&format!("{{{name}{end}"))))?;
    let advice = format!(
        "a suggestion is fixed text, so `{{{name}}}` would not be filled in: \
         put the value in the message, or mark its field `#[agent(context)]`"
    );
    Some(error(suggestion, advice))
}
