//! Parsing durations such as `30s`.

use std::time::Duration;

/// Reads `500ms`, `1.5s`, `2m`, `1h30m`, or a bare number of seconds.
///
/// It is `const` so that `#[agent(timeout = ..)]` is checked at compile time by the same code.
pub const fn parse_duration(text: &str) -> Option<Duration> {
    let mut unread = text.as_bytes();
    let mut nanos: u128 = 0;
    loop {
        let is_first_number = unread.len() == text.len();
        let Some((number, after_number)) = split_decimal(unread) else { return None };
        let (unit_millis, after_unit) = match after_number {
            [b'm', b's', after @ ..] => (1, after),
            [b's', after @ ..] => (1000, after),
            [b'm', after @ ..] => (60_000, after),
            [b'h', after @ ..] => (3_600_000, after),
            [] if is_first_number => (1000, after_number),
            _ => return None,
        };

        nanos += number.digits * unit_millis * 1_000_000 / number.divisor;
        if nanos > u64::MAX as u128 {
            return None;
        }
        if after_unit.is_empty() {
            #[expect(clippy::cast_possible_truncation, reason = "checked just above")]
            return Some(Duration::from_nanos(nanos as u64));
        }
        unread = after_unit;
    }
}

/// With no more digits than this, a number of hours fits a `u128` in nanoseconds.
const MOST_DIGITS: usize = 18;

/// The number `digits / divisor`. For `1.5` that is `15 / 10`.
struct Decimal {
    digits: u128,
    divisor: u128,
}

/// The number that `text` starts with, and what follows the number.
const fn split_decimal(mut text: &[u8]) -> Option<(Decimal, &[u8])> {
    let mut number = Decimal { digits: 0, divisor: 1 };
    let mut digit_count = 0;
    let mut is_in_fraction = false;
    loop {
        match text {
            [digit @ b'0'..=b'9', after @ ..] if digit_count < MOST_DIGITS => {
                number.digits = number.digits * 10 + (*digit - b'0') as u128;
                if is_in_fraction {
                    number.divisor *= 10;
                }
                digit_count += 1;
                text = after;
            }
            [b'.', after @ ..] if !is_in_fraction => {
                is_in_fraction = true;
                text = after;
            }
            _ if digit_count == 0 => return None,
            _ => return Some((number, text)),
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
