//! Numbers that `serde_json::Value` would round.

use serde_json::Value;
use std::borrow::Cow;

/// The key of the object that stands for such a number in a request.
const INEXACT: &str = "agentcli inexact number";

/// A request, with each such number wrapped so that [`inexact`] finds it.
pub(super) fn marked(json: &str) -> Cow<'_, str> {
    replace_inexact(json, |number| format!(r#"{{"{INEXACT}":"{number}"}}"#))
}

/// The digits of the first such number in an argument.
pub(super) fn inexact(value: &Value) -> Option<&str> {
    match value {
        Value::Array(items) => items.iter().find_map(inexact),
        value => value.get(INEXACT)?.as_str(),
    }
}

/// An answer, with each such number as a string.
pub(super) fn quoted(json: &str) -> Cow<'_, str> {
    replace_inexact(json, |number| format!("\"{number}\""))
}

fn replace_inexact(json: &str, replacement: impl Fn(&str) -> String) -> Cow<'_, str> {
    let (mut out, mut copied, mut at, mut in_string) = (String::new(), 0, 0, false);
    while let Some(byte) = json.as_bytes().get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            b'-' | b'0'..=b'9' if !in_string => {
                let in_number = |c: char| c.is_ascii_digit() || "+-.eE".contains(c);
                let number = json[at..].split(|c| !in_number(c)).next().unwrap_or_default();
                if !is_exact(number) {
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

fn is_exact(number: &str) -> bool {
    /// From here on, an `f64` skips whole numbers.
    const DENSE: f64 = 9_007_199_254_740_992.0;
    // What is no number at all is for the parser to refuse.
    let Ok(float) = number.parse::<f64>() else { return true };
    if !number.contains(['.', 'e', 'E']) {
        return number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok();
    }
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let wanted = digits(number);
    // Some clients print a float with more digits than it needs: 0.1 as 0.10000000000000001.
    let is_long_form =
        || wanted.len() == 17 && float.abs() < DENSE && digits(&format!("{float:.16e}")) == wanted;
    float.is_finite() && (digits(&format!("{float:e}")) == wanted || is_long_form())
}
