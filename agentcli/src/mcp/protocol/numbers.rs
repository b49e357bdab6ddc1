//! Numbers that would be rounded: here by `serde_json::Value`, or in a host that has only floats.

use crate::text::json::Json;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// From here on, a float stands for more than one whole number.
const FIRST_VAGUE: f64 = 9_007_199_254_740_992.0;
/// The key of the object that stands, in a request, for a number that a `Value` cannot hold.
const INEXACT: &str = "agentcli inexact number";

/// A request, with each number that a `Value` cannot hold wrapped so that [`inexact`] finds it.
pub(crate) fn marked(json: &str) -> Cow<'_, str> {
    replace_unless(json, fits_value, |number| format!(r#"{{"{INEXACT}":"{number}"}}"#))
}

/// The digits of the first such number in an argument.
pub(crate) fn inexact(value: &Value) -> Option<&str> {
    match value {
        Value::Array(items) => items.iter().find_map(inexact),
        value => value.get(INEXACT)?.as_str(),
    }
}

/// The first number in an argument that is so large that a host may have rounded it already.
pub(crate) fn vague(value: &Value) -> Option<&Value> {
    match value {
        Value::Array(items) => items.iter().find_map(vague),
        value => Some(value).filter(|_| value.as_f64().is_some_and(is_vague)),
    }
}

/// Makes a string of each number in a part of an answer that a host would round.
pub(crate) fn quote(json: &mut Json) {
    let quoted = replace_unless(json.get(), fits_host, |number| format!("\"{number}\""));
    if let Cow::Owned(quoted) = quoted
        && let Ok(quoted) = RawValue::from_string(quoted)
    {
        *json = quoted;
    }
}

fn replace_unless(
    json: &str,
    fits: fn(&str) -> bool,
    replacement: impl Fn(&str) -> String,
) -> Cow<'_, str> {
    let (mut out, mut copied, mut at, mut in_string) = (String::new(), 0, 0, false);
    while let Some(byte) = json.as_bytes().get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            b'-' | b'0'..=b'9' if !in_string => {
                let in_number = |c: char| c.is_ascii_digit() || "+-.eE".contains(c);
                let number = json[at..].split(|c| !in_number(c)).next().unwrap_or_default();
                if !fits(number) {
                    out.extend([&json[copied..at], &replacement(number)]);
                    copied = at + number.len();
                }
                at += number.len() - 1;
            }
            _ => {}
        }
        at += 1;
    }
    if copied == 0 { json.into() } else { (out + &json[copied..]).into() }
}

fn is_vague(number: f64) -> bool {
    number.abs() >= FIRST_VAGUE
}

fn is_whole(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

fn fits_host(number: &str) -> bool {
    if is_whole(number) { !number.parse().is_ok_and(is_vague) } else { fits_value(number) }
}

fn fits_value(number: &str) -> bool {
    // What is no number at all is for the parser to refuse.
    let Ok(float) = number.parse::<f64>() else { return true };
    if is_whole(number) {
        return number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok();
    }
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let wanted = digits(number);
    // Some clients print a float with more digits than it needs: 0.1 as 0.10000000000000001.
    let is_long_form =
        || wanted.len() == 17 && !is_vague(float) && digits(&format!("{float:.16e}")) == wanted;
    float.is_finite() && (digits(&format!("{float:e}")) == wanted || is_long_form())
}
