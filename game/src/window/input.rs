//! The window's events on their way to a frame, and the gamepads.

use std::collections::VecDeque;

use winit::event::WindowEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::controls::{Gamepads, Intent, Keyboard, Keycaps};

pub struct Input {
    pub keyboard: Keyboard,
    waiting: VecDeque<WindowEvent>,
    gamepads: Gamepads,
    /// What the gamepads have asked for since the last frame.
    intent: Intent,
    has_focus: bool,
}

impl Input {
    pub fn open() -> Self {
        let (keyboard, waiting, intent) = Default::default();
        Self { keyboard, waiting, gamepads: Gamepads::open(), intent, has_focus: true }
    }

    pub fn queue(&mut self, event: WindowEvent) {
        self.waiting.push_back(event);
    }

    /// Takes the events of one frame. They end at anything that may move the focus, so that what a
    /// quick hand types after it lands where it was meant to, however slow the frame.
    pub fn take_events(&mut self, is_typing: bool, keycaps: &mut Keycaps) -> Vec<WindowEvent> {
        let (mut taken, mut has_clicked) = (Vec::new(), false);
        while let Some(event) =
            self.waiting.pop_front_if(|event| !has_clicked || pressed(event).is_none())
        {
            use NamedKey::{Enter, Escape, Tab};
            let leaves_field = |key: &Key| matches!(key, Key::Named(Enter | Escape | Tab));
            let is_last = pressed(&event).is_some_and(|key| !is_typing || leaves_field(key));
            has_clicked |= matches!(event, WindowEvent::MouseInput { .. });
            self.handle(&event, keycaps);
            taken.push(event);
            if is_last {
                break;
            }
        }
        taken
    }

    fn handle(&mut self, event: &WindowEvent, keycaps: &mut Keycaps) {
        match event {
            // Keys that were down when the focus came, as Tab is, were not meant for us.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return };
                if !event.state.is_pressed() {
                    return self.keyboard.release(key);
                }
                self.keyboard.press(key, event.repeat);
                match event.key_without_modifiers() {
                    Key::Character(typed) => keycaps.learn(key, &typed),
                    Key::Dead(Some(accent)) => keycaps.learn(key, &accent.to_string()),
                    _ => {}
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.keyboard.modifiers = modifiers.state() - ModifiersState::SUPER;
            }
            WindowEvent::Focused(has_focus) => {
                self.has_focus = *has_focus;
                if !has_focus {
                    self.keyboard.release_all();
                }
            }
            _ => {}
        }
    }

    /// Reads the gamepads, and says whether any input waits. They steer only the focused window.
    pub fn poll(&mut self) -> bool {
        self.intent =
            Intent { actions: std::mem::take(&mut self.intent.actions), ..Intent::default() };
        self.gamepads.read(&mut self.intent);
        if !self.has_focus {
            self.intent = Intent::default();
        }
        self.intent.is_held() || !self.intent.actions.is_empty() || !self.waiting.is_empty()
    }

    /// What the gamepads ask of this frame.
    pub fn take_intent(&mut self) -> Intent {
        self.poll();
        std::mem::take(&mut self.intent)
    }
}

/// The key that has newly gone down, if that is the event.
fn pressed(event: &WindowEvent) -> Option<&Key> {
    let WindowEvent::KeyboardInput { event, .. } = event else { return None };
    (event.state.is_pressed() && !event.repeat).then_some(&event.logical_key)
}
