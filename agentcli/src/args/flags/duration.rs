//! Durations such as `30s`.

use std::time::Duration;

/// Reads `500ms`, `1.5s`, `2m`, `1h30m`, or a bare number of seconds.
///
/// It is `const` so that `#[agent(timeout = ..)]` is checked at compile time by the same code.
pub const fn parse_duration(text: &str) -> Option<Duration> {
    let mut rest = text.as_bytes();
    let mut nanos: u128 = 0;
    loop {
        let Some((digits, scale, after)) = number(rest) else { return None };
        let (millis, after) = match after {
            [b'm', b's', after @ ..] => (1, after),
            [b's', after @ ..] => (1000, after),
            [b'm', after @ ..] => (60_000, after),
            [b'h', after @ ..] => (3_600_000, after),
            [] if rest.len() == text.len() => (1000, after),
            _ => return None,
        };
        nanos += digits * millis * 1_000_000 / scale;
        if nanos > u64::MAX as u128 {
            return None;
        }
        if after.is_empty() {
            #[expect(clippy::cast_possible_truncation, reason = "checked just above")]
            return Some(Duration::from_nanos(nanos as u64));
        }
        rest = after;
    }
}

/// A decimal number as its digits and the power of ten to divide them by, then what follows it.
const fn number(mut rest: &[u8]) -> Option<(u128, u128, &[u8])> {
    let (mut digits, mut scale, mut count, mut in_fraction) = (0, 1, 0, false);
    loop {
        match rest {
            [digit @ b'0'..=b'9', after @ ..] if count < 18 => {
                digits = digits * 10 + (*digit - b'0') as u128;
                scale *= if in_fraction { 10 } else { 1 };
                count += 1;
                rest = after;
            }
            [b'.', after @ ..] if !in_fraction => (in_fraction, rest) = (true, after),
            _ if count == 0 => return None,
            _ => return Some((digits, scale, rest)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::parse_duration;

    #[test]
    fn reads_units_fractions_and_sums() {
        let millis = |text| parse_duration(text).map(|duration| duration.as_millis());
        for (text, expected) in
            [("0", 0), ("30", 30_000), ("250ms", 250), ("1.5s", 1500), ("1h30m", 5_400_000)]
        {
            assert_eq!(millis(text), Some(expected), "{text}");
        }
        for text in
            ["", "s", "-1s", "1x", "1m30", "1.2.3s", "99999999999999999999999h", "9999999999h"]
        {
            assert_eq!(millis(text), None, "{text}");
        }
    }
}
