//! Numbers as photographers type them: `2,8`, `f/2.8`, `1/250`, `30 s`, `∞`.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};

const PREFIXES: [&str; 4] = ["f/", "ƒ/", "f", "iso"];
const UNITS: [&str; 9] = ["mm", "m", "s", "\"", "°", "k", "×", "x", "ev"];

/// Why some text is not a number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It has no reading as a number.
    #[error("\"{0}\" is not a number such as 2.8, 2,8 or 1/250")]
    Unreadable(String),
    /// Its comma may mark either decimals or thousands.
    #[error("\"{0}\" may mean {with_point} or {whole}; write one of those",
        with_point = .0.replace(',', "."), whole = .0.replace(',', ""))]
    Ambiguous(String),
}

/// Reads a decimal with a point or a comma, or a fraction, with or without the dial's unit.
pub fn parse_number(text: &str) -> Result<f64, NumberError> {
    let unreadable = || NumberError::Unreadable(text.to_owned());
    let compact = text.split_whitespace().collect::<String>().to_lowercase().replace('−', "-");
    let bare = PREFIXES.iter().find_map(|prefix| compact.strip_prefix(prefix)).unwrap_or(&compact);
    let bare = UNITS.iter().find_map(|unit| bare.strip_suffix(unit)).unwrap_or(bare);
    let decimal = |part: &str| match part {
        "∞" => Ok(f64::INFINITY),
        _ if may_group_thousands(part) => Err(NumberError::Ambiguous(part.to_owned())),
        _ => part.replace(',', ".").parse::<f64>().map_err(|_| unreadable()),
    };
    let value = match bare.split_once('/') {
        Some((above, below)) => Some(decimal(above)? / decimal(below)?).filter(|n| n.is_finite()),
        None => Some(decimal(bare)?).filter(|n| !n.is_nan()),
    };
    value.ok_or_else(unreadable)
}

fn may_group_thousands(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once(',').is_some_and(|(head, tail)| {
        let leads = (1..=3).contains(&head.len()) && !head.starts_with('0');
        leads && tail.len() == 3 && digits(head) && digits(tail)
    })
}

/// Lets a record's field hold either a number or text that [`parse_number`] reads.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    struct Typed;

    impl Visitor<'_> for Typed {
        type Value = f64;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a number")
        }

        fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
            Ok(value)
        }

        fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
            Ok(value as f64)
        }

        fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
            Ok(value as f64)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
            parse_number(text).map_err(E::custom)
        }
    }

    deserializer.deserialize_any(Typed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_photographers_type() {
        let cases = [
            ("2,8", 2.8),
            (" f/2.8 ", 2.8),
            ("F2,8", 2.8),
            ("1/250", 0.004),
            ("1 / 250 s", 0.004),
            ("0,004", 0.004),
            ("ISO 12 800", 12_800.0),
            ("30\"", 30.0),
            ("−1/2 EV", -0.5),
            ("5500 K", 5500.0),
            ("∞", f64::INFINITY),
            ("inf", f64::INFINITY),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_number(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess() {
        for text in ["", "fast", "1/0", "1/2/3", "nan", "1,2,3", "5 km", "4 ms"] {
            assert_eq!(parse_number(text), Err(NumberError::Unreadable(text.into())));
        }
        let message = parse_number("2,400").unwrap_err().to_string();
        assert_eq!(message, "\"2,400\" may mean 2.400 or 2400; write one of those");
    }
}
