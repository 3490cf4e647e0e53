//! Keys, their bindings, and the settings that hold them.

use std::fs;

use glam::DVec3;
use starlens::controls::{Action, Bindings, Chord, Intent, Keyboard};
use starlens::settings::Settings;
use starlens::store::Stored;

fn chord(text: &str) -> Chord {
    text.parse().unwrap()
}

fn press(keyboard: &mut Keyboard, text: &str) {
    keyboard.modifiers = chord(text).modifiers;
    keyboard.press(chord(text).key, false);
}

fn read(keyboard: &mut Keyboard, is_typing: bool) -> Intent {
    let mut intent = Intent::default();
    keyboard.read(&Bindings::default(), is_typing, &mut intent);
    intent
}

#[test]
fn every_usual_key_does_its_own_action() {
    let bindings = Bindings::default();
    for action in Action::all() {
        assert!(bindings.chords(action).count() > 0);
        for key in bindings.chords(action) {
            assert_eq!(bindings.action(chord(&key.to_string())), Some(action), "{key}");
        }
    }
    assert_eq!(chord(" ctrl + g "), chord("Ctrl+KeyG"));
    assert!("Ctrl+Banana".parse::<Chord>().unwrap_err().contains("\"Banana\" is no key"));
}

#[test]
fn a_rebound_key_leaves_its_old_action_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    let (mut settings, _) = Stored::<Settings>::open(&path);
    assert_eq!(settings.keys.bind(Action::Pause, chord("F3")), Some(Action::Search));
    settings.save().unwrap();
    let keys = &Stored::<Settings>::open(&path).0.keys;
    let actions = ["F3", "Enter", "Space"].map(|key| keys.action(chord(key)));
    assert_eq!(actions, [Some(Action::Pause), Some(Action::Search), None]);
}

#[test]
fn held_keys_steer_until_a_field_takes_them() {
    let mut keyboard = Keyboard::default();
    for key in ["W", "Shift+ShiftLeft"] {
        press(&mut keyboard, key);
    }
    let helm = read(&mut keyboard, false).helm;
    assert_eq!((helm.thrust, helm.boost), (DVec3::NEG_Z, 1.0));
    for key in ["G", "F1"] {
        press(&mut keyboard, key);
    }
    assert_eq!(
        read(&mut keyboard, true),
        Intent { actions: vec![Action::Help], ..Intent::default() }
    );

    press(&mut keyboard, "Ctrl+F");
    assert_eq!(read(&mut keyboard, false).actions, [Action::Search]);
    keyboard.modifiers = Default::default();
    assert!(!read(&mut keyboard, false).is_held(), "F alone would fly down");
}

#[test]
fn impossible_settings_are_named_and_never_destroyed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    for key in ["ui_scale", "frame_cap_fps", "version"] {
        for value in ["0", "-1", "nan", "99999"] {
            let text = format!("{key} = {value}\n");
            fs::write(&path, &text).unwrap();
            let (mut settings, problem) = Stored::<Settings>::open(&path);
            assert!(problem.is_some_and(|it| it.to_string().contains(key)), "{text}");
            assert_eq!(*settings, Settings::default());
            settings.vsync = false;
            assert!(settings.save().is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
