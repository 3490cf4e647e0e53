//! Keys and gamepads, turned into what the player asks for.

mod action;
mod bindings;
mod chord;
mod gamepad;
mod keyboard;

pub use self::action::{Action, GROUPS};
pub use self::bindings::Bindings;
pub use self::chord::{Chord, Keycaps};
pub use self::gamepad::{GAMEPAD_HELP, Gamepads};
pub use self::keyboard::Keyboard;
use crate::observatory::Helm;

/// What the player asks for in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intent {
    /// What was pressed, in order.
    pub actions: Vec<Action>,
    /// What is held.
    pub helm: Helm,
    /// How hard the field of view is being narrowed, −1 to 1.
    pub zoom: f64,
}

impl Intent {
    /// Adds a held action, at a strength of up to 1.
    fn hold(&mut self, action: Action, strength: f64) {
        let Helm { thrust, turn, orbit, approach, boost } = &mut self.helm;
        let (axis, sign) = match action {
            Action::Forward => (&mut thrust.z, -1.0),
            Action::Backward => (&mut thrust.z, 1.0),
            Action::Left => (&mut thrust.x, -1.0),
            Action::Right => (&mut thrust.x, 1.0),
            Action::Up => (&mut thrust.y, 1.0),
            Action::Down => (&mut thrust.y, -1.0),
            Action::LookUp => (&mut turn.x, 1.0),
            Action::LookDown => (&mut turn.x, -1.0),
            Action::LookLeft => (&mut turn.y, 1.0),
            Action::LookRight => (&mut turn.y, -1.0),
            Action::RollLeft => (&mut turn.z, 1.0),
            Action::RollRight => (&mut turn.z, -1.0),
            Action::OrbitLeft => (&mut orbit.x, 1.0),
            Action::OrbitRight => (&mut orbit.x, -1.0),
            Action::OrbitUp => (&mut orbit.y, 1.0),
            Action::OrbitDown => (&mut orbit.y, -1.0),
            Action::Closer => (approach, 1.0),
            Action::Farther => (approach, -1.0),
            Action::ZoomIn => (&mut self.zoom, 1.0),
            Action::ZoomOut => (&mut self.zoom, -1.0),
            Action::Boost => (boost, 1.0),
            _ => return,
        };
        *axis = (*axis + sign * strength).clamp(-1.0, 1.0);
    }

    /// Whether anything is held, so that frames must keep coming.
    pub fn is_held(&self) -> bool {
        self.helm.is_steering() || self.zoom != 0.0
    }
}
