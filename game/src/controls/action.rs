//! Everything that a key can be bound to.

use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($group:literal { $($name:ident $label:literal [$($chord:literal),*])* })*) => {
        /// Something that a key does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Action {
            $($(#[doc = $label] $name,)*)*
        }

        /// Every action, under the heading that the help gives it.
        pub const GROUPS: &[(&str, &[Action])] = &[$(($group, &[$(Action::$name),*])),*];

        impl Action {
            /// What it does, in a few words.
            pub fn label(self) -> &'static str {
                match self {
                    $($(Self::$name => $label,)*)*
                }
            }

            /// The keys that it has until the player changes them.
            pub(super) fn usual_chords(self) -> &'static [&'static str] {
                match self {
                    $($(Self::$name => &[$($chord),*],)*)*
                }
            }
        }
    };
}

// Celestia's and SpaceEngine's keys, with a second for each that small keyboards lack or move.
actions! {
    "Find and go" {
        Search "Search" ["Enter", "F3", "Ctrl+F"]
        GoTo "Go to; again, closer" ["G"]
        Land "Stand on it" ["Ctrl+G"]
        Centre "Centre" ["C"]
        Follow "Follow" ["T"]
        Circle "Orbit slowly" ["Y"]
        SelectAhead "Select what is ahead" ["Z"]
        SelectSun "Select the Sun" ["H"]
        SelectParent "Select its parent" ["Backspace"]
        GoHome "Go home" ["Home", "Ctrl+H"]
        Cancel "Stop, close or deselect" ["Escape"]
    }
    "Time" {
        Pause "Pause or play" ["Space"]
        Slower "Slower" ["K"]
        Faster "Faster" ["L"]
        Reverse "Reverse" ["J"]
        RealTime "Real-time rate" ["Backslash", "M"]
        Now "Now" ["Ctrl+N"]
        EnterDate "Type a date" ["Ctrl+T"]
    }
    "Fly" {
        Forward "Forward" ["W"]
        Backward "Backward" ["S"]
        Left "Left" ["A"]
        Right "Right" ["D"]
        Up "Up" ["R"]
        Down "Down" ["F"]
        RollLeft "Roll left" ["Q"]
        RollRight "Roll right" ["E"]
        Boost "Faster, while held" ["ShiftLeft", "ShiftRight"]
        Closer "Closer" ["PageUp"]
        Farther "Farther" ["PageDown"]
    }
    "Look" {
        LookLeft "Look left" ["ArrowLeft"]
        LookRight "Look right" ["ArrowRight"]
        LookUp "Look up" ["ArrowUp"]
        LookDown "Look down" ["ArrowDown"]
        OrbitLeft "Orbit left" ["Shift+ArrowLeft"]
        OrbitRight "Orbit right" ["Shift+ArrowRight"]
        OrbitUp "Orbit up" ["Shift+ArrowUp"]
        OrbitDown "Orbit down" ["Shift+ArrowDown"]
    }
    "Picture" {
        ZoomIn "Zoom in" ["Equal", "NumpadAdd"]
        ZoomOut "Zoom out" ["Minus", "NumpadSubtract"]
        Darker "Darker" ["BracketLeft", "Comma"]
        Brighter "Brighter" ["BracketRight", "Period"]
        Labels "Labels" ["V"]
        Orbits "Orbits" ["O"]
        Constellations "Constellations" ["Slash", "X"]
        Photo "Save a photo" ["F12"]
        Bookmark "Bookmark this view" ["Ctrl+B"]
        CopyLink "Copy a link to it" ["Ctrl+C"]
    }
    "Panels" {
        Navigator "Navigator" ["1"]
        Gallery "Gallery" ["2"]
        Journey "Journey and tours" ["3"]
        Chart "Chart" ["4"]
        Camera "Camera" ["5"]
        Settings "Settings" ["6"]
        Help "Help and keys" ["F1"]
        Engineer "Engineers' panels" ["F2"]
        Hide "Hide everything" ["U", "F10"]
        FullScreen "Full screen" ["F11", "Alt+Enter"]
    }
}

impl Action {
    /// Every action.
    pub fn all() -> impl Iterator<Item = Self> {
        GROUPS.iter().flat_map(|(_, actions)| actions.iter().copied())
    }

    /// Whether it acts for as long as its key is down.
    pub(super) fn is_held(self) -> bool {
        let mut intent = super::Intent::default();
        intent.hold(self, 1.0);
        intent != super::Intent::default()
    }

    /// Whether a key that stays down does it again and again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Darker | Self::Brighter)
    }
}
