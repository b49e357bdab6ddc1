//! Rewording clap's refusals for a command with secrets, so that none quotes a secret.

use crate::args::line::CommandLine;
use crate::args::{secrets, tree};
use crate::error::Error;
use crate::text::Wording;
use clap::Arg;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use std::error::Error as _;
use std::ffi::OsStr;

/// The error for an MCP call that clap refused for lack of a secret which comes from a variable.
/// Only the operator can mend that.
pub(super) fn missing_server_secret(
    line: &CommandLine<'_>,
    refusal: &clap::Error,
) -> Option<Error> {
    if line.wording != Wording::Mcp || refusal.kind() != ErrorKind::MissingRequiredArgument {
        return None;
    }
    let missing = refusal.get(ContextKind::InvalidArg)?.to_string();
    let mut missing_secrets = secrets::args(line).filter(|arg| missing.contains(&arg.to_string()));
    let variable = missing_secrets.find_map(Arg::get_env)?.display();
    Some(Error::argument(
        format!("this tool needs a secret from the variable {variable}, which is not set"),
        "No argument can supply it. Ask the user to set it in the server's environment",
    ))
}

/// `refusal`, reworded if it could quote a secret, and with tips if a secret is missing.
pub(super) fn without_secrets(line: &CommandLine<'_>, refusal: clap::Error) -> clap::Error {
    // The argument or the word that clap complains about.
    let culprit = context_text(&refusal, ContextKind::InvalidArg);

    if let Some(secret) = secrets::args(line).find(|arg| arg.to_string() == culprit) {
        let value = context_text(&refusal, ContextKind::InvalidValue);
        if value.is_empty() {
            return with_tips_for_missing(line, refusal, &culprit);
        }
        return invalid_secret(secret, &value, &refusal);
    }

    let is_unexpected_word = refusal.kind() == ErrorKind::UnknownArgument && !culprit.is_empty();
    if is_unexpected_word && let Some(secret) = secret_meant_by(line, &culprit) {
        return unexpected_secret(secret);
    }

    if refusal.kind() == ErrorKind::MissingRequiredArgument {
        return with_tips_for_missing(line, refusal, &culprit);
    }
    without_stray_value(line, refusal, &culprit)
}

/// A part of `refusal`, or the empty string if it has no such part.
fn context_text(refusal: &clap::Error, kind: ContextKind) -> String {
    refusal.get(kind).map(ToString::to_string).unwrap_or_default()
}

/// Replaces the `refusal` of a secret's `value` by its parser.
fn invalid_secret(secret: &Arg, value: &str, refusal: &clap::Error) -> clap::Error {
    let mut message = format!("invalid value for '{secret}', which is secret and so not shown");
    if let Some(source) = refusal.source() {
        let reason = format!(": {source}");
        // The parser's reason may quote the value, as it is or with escapes.
        if !reason.contains(value) && !reason.contains('\\') {
            message.push_str(&reason);
        }
    }
    clap::Error::raw(refusal.kind(), message + "\n")
}

/// Replaces the refusal of a word that looks like a flag, but may be the value of `secret`.
fn unexpected_secret(secret: &Arg) -> clap::Error {
    let label = tree::label(secret);
    let fix = if secret.is_positional() {
        "put `--` before it".to_owned()
    } else {
        format!("write {label}=VALUE")
    };
    let message = format!(
        "an argument that may be the secret {label} was not expected, and is not shown; \
         if that secret starts with a hyphen, {fix}\n"
    );
    clap::Error::raw(ErrorKind::UnknownArgument, message)
}

/// The secret that an unexpected word may have been meant for: a positional secret, or a secret
/// whose flag comes just before the word. clap reports only the word's start, as `culprit`.
fn secret_meant_by<'l>(line: &'l CommandLine<'_>, culprit: &str) -> Option<&'l Arg> {
    secrets::args(line).find(|secret| {
        secret.is_positional()
            || line.argv.windows(2).any(|pair| {
                is_flag_without_value(secret, &pair[0])
                    && pair[1].as_encoded_bytes().starts_with(culprit.as_bytes())
            })
    })
}

/// Whether `word` is a flag of `arg`, such as `--key`, `-k` or `--key=`.
fn is_flag_without_value(arg: &Arg, word: &OsStr) -> bool {
    let shorts = tree::shorts(arg).map(|letter| format!("-{letter}"));
    let mut flags = tree::longs(arg).map(|long| format!("--{long}")).chain(shorts);
    flags.any(|flag| *word == *flag || *word == *(flag + "="))
}

/// Hides a value that has no place on the line, since it may be a secret that has lost its flag.
fn without_stray_value(
    line: &CommandLine<'_>,
    mut refusal: clap::Error,
    culprit: &str,
) -> clap::Error {
    let Some(secret) = secrets::args(line).next() else { return refusal };
    let quoted_part = match refusal.kind() {
        ErrorKind::UnknownArgument if !is_plainly_a_flag(line, culprit) => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict => {
            ContextKind::InvalidSubcommand
        }
        ErrorKind::TooManyValues => ContextKind::InvalidValue,
        _ => return refusal,
    };
    if refusal.remove(quoted_part).is_some() {
        refusal.insert(quoted_part, ContextValue::String("[redacted]".into()));
        // This replaces clap's tips, which quote the value too.
        let tip =
            format!("the value may be the secret {}, so it is not shown", tree::label(secret));
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    refusal
}

/// Whether `word` is spelt like a flag and does not come after `--`, so that it is safe to show.
fn is_plainly_a_flag(line: &CommandLine<'_>, word: &str) -> bool {
    let is_spelt_like_flag = word.starts_with('-')
        && word.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    let mut escaped_words = line.argv.iter().skip_while(|typed| *typed != "--");
    is_spelt_like_flag && !escaped_words.any(|typed| typed == word)
}

/// Says how to give each secret among the `missing` arguments without writing it on the line.
fn with_tips_for_missing(
    line: &CommandLine<'_>,
    mut refusal: clap::Error,
    missing: &str,
) -> clap::Error {
    let mut tips = Vec::new();
    for secret in &line.facts.secrets {
        let Some(arg) = line.arg(secret.depth, secret.id) else { continue };
        if !tree::takes_value(arg) || !missing.contains(&arg.to_string()) {
            continue;
        }
        let file_tip =
            format!("for {}, you can pass --{} <PATH>", tree::label(arg), secret.from_file);
        let tip = match arg.get_env() {
            Some(variable) if !arg.is_hide_env_set() => {
                format!("{file_tip}, or set the variable {}", variable.display())
            }
            _ => file_tip,
        };
        tips.push(tip.into());
    }
    if !tips.is_empty() {
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
    }
    refusal
}
