//! The keys that are down, and those pressed since the last frame.

use glam::DVec3;
use winit::keyboard::{KeyCode, ModifiersState};

use super::{Bindings, Chord, Intent};

/// The keyboard's state, by physical position.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    /// Ctrl, Alt and Shift.
    pub modifiers: ModifiersState,
    held: Vec<KeyCode>,
    /// Each with whether it only repeats a key that stayed down.
    presses: Vec<(Chord, bool)>,
}

impl Keyboard {
    /// Notes a key going down, or repeating.
    pub fn press(&mut self, key: KeyCode, is_repeat: bool) {
        let key = if key == KeyCode::NumpadEnter { KeyCode::Enter } else { key };
        if !is_repeat && !self.held.contains(&key) {
            self.held.push(key);
        }
        self.presses.push((Chord { key, modifiers: self.modifiers }, is_repeat));
    }

    /// Notes a key coming up.
    pub fn release(&mut self, key: KeyCode) {
        let key = if key == KeyCode::NumpadEnter { KeyCode::Enter } else { key };
        self.held.retain(|&held| held != key);
    }

    /// Lets go of everything. A window that has lost the focus is not told of keys coming up.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    /// Takes the first chord pressed, for rebinding. A modifier alone is not one.
    pub fn take_chord(&mut self) -> Option<Chord> {
        use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight};
        let modifiers = [AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight];
        self.held.clear();
        self.presses.drain(..).map(|(chord, _)| chord).find(|chord| !modifiers.contains(&chord.key))
    }

    /// Adds what the keys ask for. While `is_typing`, only function keys ask for anything.
    pub fn read(&mut self, bindings: &Bindings, is_typing: bool, intent: &mut Intent) {
        for (chord, is_repeat) in self.presses.drain(..) {
            let Some(action) = bindings.action(chord) else { continue };
            if (is_typing && !chord.is_function_key()) || (is_repeat && !action.repeats()) {
                continue;
            }
            if !action.is_held() {
                // So that letting go of Ctrl first does not leave the bare key's action running.
                self.held.retain(|&held| held != chord.key);
                intent.actions.push(action);
            }
        }
        if is_typing {
            self.held.clear();
        }
        let hold = |modifiers, intent: &mut Intent| {
            let actions =
                self.held.iter().filter_map(|&key| bindings.action(Chord { key, modifiers }));
            actions.for_each(|action| intent.hold(action, 1.0));
        };
        // In flight Shift is for speed alone, and makes no chord.
        let (unshifted, mut trial) = (self.modifiers - ModifiersState::SHIFT, Intent::default());
        hold(unshifted, &mut trial);
        hold(if trial.helm.thrust == DVec3::ZERO { self.modifiers } else { unshifted }, intent);
    }
}
