//! Changing some of a view's keys, as `--set` and a tour's keyframes do.

use starlens_engine::files::{BadValue, Problem, TomlFile};
use toml::{Table, Value};

use super::keys::{folded, insert_at, leaves};
use super::loading::unchecked;
use super::{CameraView, View};

/// The keys of `[camera]` that say where the eye is.
const PLACES: [&str; 3] = ["position_pc", "star", "body"];

impl View {
    /// This view with each `KEY=VALUE` applied in turn.
    pub fn with_sets(&self, sets: &[String]) -> Result<Self, Problem> {
        Sets::parse(sets)?.applied_to(self.clone(), &TomlFile::new("the view", ""))
    }

    /// This view under a table of changes, not yet validated. A new place starts a new camera.
    pub(crate) fn overlaid(&self, changes: &Table) -> Result<Self, Problem> {
        let changes = leaves(changes);
        let mut view = self.clone();
        if changes.iter().any(|(keys, _)| is_place(keys)) {
            view.camera = view.camera.unplaced();
        }
        view.edited(&changes)
    }

    /// Sets some keys, and drops those that answered the same questions.
    fn edited(&self, changes: &[(Vec<&str>, &Value)]) -> Result<Self, Problem> {
        let mut view = self.clone();
        for (keys, _) in changes {
            match keys[..] {
                ["journey"] => view.camera = view.camera.unplaced(),
                _ if keys[..] == ["camera"] || is_place(keys) => view.journey = None,
                _ => {}
            }
        }
        let mut root =
            Table::try_from(view).map_err(|error| Problem::new("", error, "Edit it."))?;
        for (keys, _) in changes {
            if let (["camera", key], Some(Value::Table(camera))) =
                (&keys[..], root.get_mut("camera"))
            {
                let rivals = CameraView::rivals(key);
                camera.retain(|key, _| !rivals.contains(&key));
            }
        }
        for (keys, value) in changes {
            insert_at(&mut root, keys, (*value).clone()).ok_or_else(|| {
                let name = keys[0];
                Problem::new(
                    "",
                    format!("`{name}` is not a table"),
                    format!("Set `{name}` itself."),
                )
            })?;
        }
        unchecked(&TomlFile::new("", root.to_string()))
    }
}

fn is_place(keys: &[&str]) -> bool {
    matches!(keys, ["camera", key] if PLACES.contains(key))
}

/// Every `--set` of a command.
#[derive(Default)]
pub(super) struct Sets<'a>(Vec<Set<'a>>);

impl<'a> Sets<'a> {
    pub fn parse(texts: &'a [String]) -> Result<Self, Problem> {
        texts.iter().map(|text| Set::parse(text)).collect::<Result<_, _>>().map(Self)
    }

    /// Only the final view must make sense: a wide field may be set before its fisheye.
    pub fn applied_to(&self, view: View, origin: &TomlFile) -> Result<View, Problem> {
        let view = self.0.iter().try_fold(view, |view, set| set.applied_to(&view))?;
        view.validate().map_err(|bad| self.blame(bad, origin))?;
        Ok(view)
    }

    /// Blames the last `--set` of a key, or else the file.
    pub fn blame(&self, bad: BadValue, origin: &TomlFile) -> Problem {
        match self.0.iter().rfind(|set| set.key == bad.key) {
            Some(set) => set.problem(format!("`{}` {}", bad.key, bad.cause), bad.remedy),
            None => origin.blame(bad),
        }
    }
}

/// One `--set`.
struct Set<'a> {
    text: &'a str,
    key: String,
    value: Value,
}

impl<'a> Set<'a> {
    fn parse(text: &'a str) -> Result<Self, Problem> {
        let Some((key, value)) = text.split_once('=') else {
            let remedy = "Write KEY=VALUE, such as lens.fov_deg=40.";
            return Err(Problem::new(format!("--set {text}"), "it has no `=`", remedy));
        };
        let value = value.trim();
        let value = value.parse().unwrap_or_else(|_| Value::String(value.to_owned()));
        Ok(Self { text, key: folded(key), value })
    }

    fn applied_to(&self, view: &View) -> Result<View, Problem> {
        let edited = view.edited(&[(self.key.splitn(2, '.').collect(), &self.value)]);
        edited.map_err(|problem| self.problem(problem.cause, problem.remedy))
    }

    fn problem(&self, cause: String, remedy: impl Into<String>) -> Problem {
        Problem::new(format!("--set {}", self.text), cause, remedy)
    }
}
