//! Gamepads, through gilrs.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{Action, Intent};

/// Each axis, with what pushing it right or up does.
const AXES: [(Axis, Action); 4] = [
    (Axis::LeftStickX, Action::Right),
    (Axis::LeftStickY, Action::Forward),
    (Axis::RightStickX, Action::LookRight),
    (Axis::RightStickY, Action::LookUp),
];

const BUTTONS: [(Button, Action); 15] = [
    (Button::RightTrigger2, Action::Closer),
    (Button::LeftTrigger2, Action::Farther),
    (Button::LeftTrigger, Action::RollLeft),
    (Button::RightTrigger, Action::RollRight),
    (Button::LeftThumb, Action::Boost),
    (Button::South, Action::GoTo),
    (Button::West, Action::SelectAhead),
    (Button::North, Action::Land),
    (Button::East, Action::Cancel),
    (Button::DPadLeft, Action::Slower),
    (Button::DPadRight, Action::Faster),
    (Button::DPadUp, Action::Up),
    (Button::DPadDown, Action::Down),
    (Button::Start, Action::Pause),
    (Button::Select, Action::Hide),
];

/// The layout, for the help.
pub const GAMEPAD_HELP: [(&str, &str); 7] = [
    ("Sticks", "Fly; look"),
    ("Triggers", "Farther, closer"),
    ("Bumpers", "Roll"),
    ("X, A, Y", "Select, go, stand"),
    ("B, Start", "Cancel; pause"),
    ("D-pad", "Up, down; time"),
    ("Back", "Hide everything"),
];

/// Every gamepad that is plugged in, now or later.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    /// Starts listening. A system with no gamepad support has no gamepads.
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| tracing::debug!("No gamepads: {error}")).ok())
    }

    /// Adds the buttons pressed since the last call, and what is held now.
    pub fn read(&mut self, intent: &mut Intent) {
        let Some(gilrs) = &mut self.0 else { return };
        while let Some(event) = gilrs.next_event() {
            if let EventType::ButtonPressed(button, _) = event.event {
                press(button, intent);
            }
        }
        for (_, pad) in gilrs.gamepads() {
            let depth = |button| pad.button_data(button).map_or(0.0, |data| data.value());
            hold(|axis| pad.value(axis), depth, intent);
        }
    }
}

fn press(pressed: Button, intent: &mut Intent) {
    let bound = BUTTONS.iter().filter(|(button, action)| *button == pressed && !action.is_held());
    intent.actions.extend(bound.map(|(_, action)| action));
}

fn hold(tilt: impl Fn(Axis) -> f32, depth: impl Fn(Button) -> f32, intent: &mut Intent) {
    let axes = AXES.map(|(axis, action)| (action, tilt(axis)));
    let buttons = BUTTONS.map(|(button, action)| (action, depth(button)));
    for (action, value) in axes.into_iter().chain(buttons) {
        // Squaring gives fine control near the centre.
        intent.hold(action, f64::from(value * value.abs()));
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn sticks_steer_in_proportion_and_buttons_act_once() {
        let mut intent = Intent::default();
        let tilt = |axis| match axis {
            Axis::LeftStickY => 0.5,
            Axis::RightStickX => -1.0,
            _ => 0.0,
        };
        let down = [Button::South, Button::LeftTrigger2];
        hold(tilt, |button| f32::from(down.contains(&button)), &mut intent);
        down.into_iter().for_each(|button| press(button, &mut intent));
        assert_eq!(intent.helm.thrust, DVec3::new(0.0, 0.0, -0.25));
        assert_eq!((intent.helm.turn, intent.helm.approach), (DVec3::Y, -1.0));
        assert_eq!(intent.actions, [Action::GoTo]);
    }
}
