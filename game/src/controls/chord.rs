//! A key by its place on the keyboard, with the modifiers held beside it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;
use serde::{Deserialize, Serialize};
use winit::keyboard::{KeyCode, ModifiersState};

const MODIFIERS: [(ModifiersState, &str); 3] = [
    (ModifiersState::CONTROL, "Ctrl"),
    (ModifiersState::ALT, "Alt"),
    (ModifiersState::SHIFT, "Shift"),
];

/// Written like `Ctrl+G`, naming each place by the key that a US keyboard has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    /// The place.
    pub key: KeyCode,
    /// Any of Ctrl, Alt and Shift.
    pub modifiers: ModifiersState,
}

impl Chord {
    /// Whether the key types or edits nothing, and so may act while a field is being typed in.
    pub(super) fn is_function_key(self) -> bool {
        (KeyCode::F1..=KeyCode::F35).contains(&self.key)
    }

    fn written(self, key: &str) -> String {
        let held = MODIFIERS.iter().filter(|(modifier, _)| self.modifiers.contains(*modifier));
        held.map(|(_, name)| *name).chain([key]).collect::<Vec<_>>().join("+")
    }
}

fn place_name(key: KeyCode) -> String {
    let name = format!("{key:?}");
    name.trim_start_matches("Key").trim_start_matches("Digit").to_owned()
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(&place_name(self.key)))
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = |part: &str| {
            format!("\"{part}\" is no key; write keys like \"G\", \"Ctrl+F\", \"F3\" or \"PageUp\"")
        };
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let (upper, lower) = (name.to_uppercase(), name.to_lowercase());
        let capitalised = upper.chars().take(1).chain(lower.chars().skip(1)).collect();
        let key = [name.to_owned(), format!("Key{upper}"), format!("Digit{name}"), capitalised]
            .into_iter()
            .find_map(|name| {
                KeyCode::deserialize(IntoDeserializer::<NameError>::into_deserializer(name)).ok()
            })
            .ok_or_else(|| unknown(name))?;
        let modifiers = parts.map(|part| {
            let found = MODIFIERS.iter().find(|(_, name)| name.eq_ignore_ascii_case(part));
            found.map(|(modifier, _)| *modifier).ok_or_else(|| unknown(part))
        });
        Ok(Self { key, modifiers: modifiers.collect::<Result<_, _>>()? })
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

/// What is printed on the player's keys, where that is not what a US keyboard has. A window is not
/// told the layout, so each key is learnt when it is first pressed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keycaps(BTreeMap<String, String>);

impl Keycaps {
    /// Notes the character that a key types with no modifier.
    pub fn learn(&mut self, key: KeyCode, typed: &str) {
        let (place, capital) = (place_name(key), typed.to_uppercase());
        // The capital of ß is SS, which no key shows.
        let is_as_long = capital.chars().count() == typed.chars().count();
        let cap = if is_as_long { capital } else { typed.to_owned() };
        if cap == us_cap(&place) || place.starts_with("Numpad") {
            self.0.remove(&place);
        } else {
            self.0.insert(place, cap);
        }
    }

    /// A chord as the player sees it on their keyboard.
    pub fn label(&self, chord: Chord) -> String {
        let place = place_name(chord.key);
        chord.written(self.0.get(&place).map_or(us_cap(&place), String::as_str))
    }
}

fn us_cap(place: &str) -> &str {
    match place {
        "Backquote" => "`",
        "Minus" => "-",
        "Equal" => "=",
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "Backslash" => "\\",
        "Semicolon" => ";",
        "Quote" => "'",
        "Comma" => ",",
        "Period" => ".",
        "Slash" => "/",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        "ArrowUp" => "↑",
        "ArrowDown" => "↓",
        "Escape" => "Esc",
        "ShiftLeft" => "Shift",
        "ShiftRight" => "R Shift",
        "NumpadAdd" => "Num +",
        "NumpadSubtract" => "Num −",
        other => other,
    }
}
