//! Keeping numbers from being rounded silently.
//!
//! A number is *inexact* if a `serde_json::Value` cannot hold all its digits. It is *too large for
//! a host* if a host that has only 64-bit floats could not tell it from the next integer.

use crate::text::json::Json;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// 2^53. From here on, one float stands for more than one integer.
const FIRST_AMBIGUOUS_INTEGER: f64 = 9_007_199_254_740_992.0;
/// The one key of the object that wraps an inexact number in a request.
const INEXACT_KEY: &str = "agentcli inexact number";

/// The JSON text of a request, with each inexact number wrapped so that [`find_inexact`] finds it.
pub(super) fn wrap_inexact(json: &str) -> Cow<'_, str> {
    replace_numbers(json, is_inexact, |number| format!(r#"{{"{INEXACT_KEY}":"{number}"}}"#))
}

/// The digits of the first inexact number in an argument.
pub(crate) fn find_inexact(argument: &Value) -> Option<&str> {
    match argument {
        Value::Array(items) => items.iter().find_map(find_inexact),
        value => value.get(INEXACT_KEY)?.as_str(),
    }
}

/// The first number in an argument that is so large that a host may have rounded it already.
pub(crate) fn find_too_large_for_host(argument: &Value) -> Option<&Value> {
    match argument {
        Value::Array(items) => items.iter().find_map(find_too_large_for_host),
        value if value.as_f64().is_some_and(is_too_large_for_host) => Some(value),
        _ => None,
    }
}

/// Makes a string of each number in `json` that a host would round.
pub(crate) fn quote_for_host(json: &mut Json) {
    let quoted = replace_numbers(json.get(), host_would_round, |number| format!("\"{number}\""));
    if let Cow::Owned(quoted) = quoted
        && let Ok(quoted) = RawValue::from_string(quoted)
    {
        *json = quoted;
    }
}

/// Replaces each number in the text `json` for which `should_replace` holds.
fn replace_numbers(
    json: &str,
    should_replace: fn(&str) -> bool,
    replacement: impl Fn(&str) -> String,
) -> Cow<'_, str> {
    let mut replaced = String::new();
    let mut copied_until = 0;
    let mut in_string = false;

    let mut at = 0;
    while let Some(byte) = json.as_bytes().get(at) {
        match byte {
            b'\\' => at += 2,
            b'"' => {
                in_string = !in_string;
                at += 1;
            }
            b'-' | b'0'..=b'9' if !in_string => {
                let number = leading_number(&json[at..]);
                if should_replace(number) {
                    replaced += &json[copied_until..at];
                    replaced += &replacement(number);
                    copied_until = at + number.len();
                }
                at += number.len();
            }
            _ => at += 1,
        }
    }

    if copied_until == 0 {
        return Cow::Borrowed(json);
    }
    Cow::Owned(replaced + &json[copied_until..])
}

fn leading_number(text: &str) -> &str {
    let ends_number = |c: char| !c.is_ascii_digit() && !"+-.eE".contains(c);
    &text[..text.find(ends_number).unwrap_or(text.len())]
}

fn is_too_large_for_host(number: f64) -> bool {
    number.abs() >= FIRST_AMBIGUOUS_INTEGER
}

fn is_integer(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

fn host_would_round(number: &str) -> bool {
    if is_integer(number) {
        number.parse().is_ok_and(is_too_large_for_host)
    } else {
        is_inexact(number)
    }
}

fn is_inexact(number: &str) -> bool {
    // Text that is no number at all is left for the JSON parser to refuse.
    let Ok(float) = number.parse::<f64>() else { return false };
    if is_integer(number) {
        return number.parse::<i64>().is_err() && number.parse::<u64>().is_err();
    }
    if !float.is_finite() {
        return true;
    }
    let digits = significant_digits(number);
    let is_shortest_form = digits == significant_digits(&format!("{float:e}"));
    !is_shortest_form && !is_17_digit_form(&digits, float)
}

/// Some clients print a float with more digits than it needs, such as 0.1 as 0.10000000000000001.
fn is_17_digit_form(digits: &str, float: f64) -> bool {
    if digits.len() != 17 || is_too_large_for_host(float) {
        return false;
    }
    digits == significant_digits(&format!("{float:.16e}"))
}

fn significant_digits(number: &str) -> String {
    let mantissa = number.split_once(['e', 'E']).map_or(number, |(mantissa, _)| mantissa);
    mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
}
