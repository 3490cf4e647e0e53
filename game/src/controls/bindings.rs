//! Which keys do what.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use winit::keyboard::ModifiersState;

use super::{Action, Chord};

static USUAL: LazyLock<BTreeMap<Action, Vec<Chord>>> = LazyLock::new(|| {
    let parse = |text: &&str| text.parse().expect("the usual keys are well formed");
    Action::all().map(|it| (it, it.usual_chords().iter().map(parse).collect())).collect()
});

/// The actions whose keys the player has changed. All others have their usual keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Action, Vec<Chord>>);

impl Bindings {
    /// The keys of an action. A usual key that the player has given to another action is left out.
    pub fn chords(&self, action: Action) -> impl Iterator<Item = Chord> {
        let changed = self.0.get(&action);
        let is_free = move |chord: &Chord| {
            changed.is_some() || !self.0.values().flatten().any(|it| it == chord)
        };
        changed.unwrap_or(&USUAL[&action]).iter().copied().filter(is_free)
    }

    /// What a chord does. Shift is ignored where it makes no chord, since it also speeds flight.
    pub fn action(&self, chord: Chord) -> Option<Action> {
        let unshifted = Chord { modifiers: chord.modifiers - ModifiersState::SHIFT, ..chord };
        [chord, unshifted]
            .into_iter()
            .find_map(|chord| Action::all().find(|&it| self.chords(it).any(|own| own == chord)))
    }

    /// Makes `chord` the only key of `action`, and returns the action that it is taken from.
    pub fn bind(&mut self, action: Action, chord: Chord) -> Option<Action> {
        let loser =
            Action::all().find(|&it| it != action && self.chords(it).any(|own| own == chord));
        self.0.values_mut().for_each(|chords| chords.retain(|&own| own != chord));
        self.0.insert(action, vec![chord]);
        loser
    }
}
