//! Keeps the drawn stars up with the eye, without making a frame wait.
//!
//! A worker thread makes selections. Between them the limits follow what the loaded cells still
//! cover, and they ease toward each new selection, so stars fade and the glow makes up the rest.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use glam::DVec3;
use starlens_engine::camera::Viewpoint;
use starlens_engine::galaxy::{DiffuseShare, Field};
use starlens_engine::stars::{Limits, StarList, StarsFrame};

use super::generated::Generator;
use super::partition::diffuse_share;
use super::selection::{Cone, Selection, Wish, on_grid};
use super::{Catalogue, Picker, StarsView};

/// A limit rises toward its goal with this time constant, and at least this fast.
const RISE_S: f64 = 0.4;
const LEAST_MAG_PER_S: f64 = 0.3;
/// It falls this fast, which fades a star out in an eighth of a second.
const FALL_MAG_PER_S: f64 = 4.0;
/// A limit this far above its goal shows next to nothing, so fading in starts there.
const DARK_MAG: f64 = 12.0;
/// The longest that a new selection waits.
const MOST_HANDOVER_S: f64 = 0.5;
/// Stars this near the limit are too faint to be missed.
const UNSEEN_MAG: f32 = 0.1;
/// A moving eye is led to where it will be midway through a selection's time on screen.
const LEAD_PER_LATENCY: f64 = 1.3;
const MOST_LEAD_S: f64 = 0.7;

/// What the stars of one frame depend on.
#[derive(Clone, Copy)]
pub struct StarsInput<'a> {
    /// The budget.
    pub view: &'a StarsView,
    /// The galaxy.
    pub field: &'a Arc<Field>,
    /// The camera, its motion and the time since the last frame.
    pub viewpoint: &'a Viewpoint,
    /// The instant, in Julian years, for proper motion.
    pub years_since_j2000: f64,
}

/// Turns a view into the engine's [`StarsFrame`] and the glow's [`DiffuseShare`].
pub struct StarStreamer {
    catalogue: Arc<Catalogue>,
    wishes: SyncSender<Wish>,
    selections: Receiver<Selection>,
    /// When the worker was given the wish that it is working on.
    asked: Option<Instant>,
    /// From asking for the last selection to showing it.
    latency_s: f64,
    velocity_pc_per_s: DVec3,
    shown: Option<Selection>,
    next: Option<Handover>,
    frame: StarsFrame,
    diffuse_share: Option<DiffuseShare>,
    is_settled: bool,
}

/// A selection that waits to take the place of the one shown.
struct Handover {
    selection: Selection,
    frames: usize,
    waited_s: f64,
}

impl StarStreamer {
    /// Starts the worker, which ends when this is dropped.
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let (wishes, to_do) = sync_channel(1);
        let (done, selections) = sync_channel(1);
        let listed = catalogue.drawn().clone();
        let frame = StarsFrame { listed: Some(listed.clone()), ..StarsFrame::default() };
        std::thread::spawn(move || work(&listed, &to_do, &done));
        Self {
            catalogue,
            wishes,
            selections,
            asked: None,
            latency_s: 0.0,
            velocity_pc_per_s: DVec3::ZERO,
            shown: None,
            next: None,
            frame,
            diffuse_share: None,
            is_settled: false,
        }
    }

    /// Advances one frame, and never waits.
    pub fn update(&mut self, input: StarsInput<'_>) {
        let Viewpoint { camera, previous_camera, elapsed_s, .. } = *input.viewpoint;
        let elapsed_s = f64::from(elapsed_s).clamp(1e-3, 0.1);
        let velocity = (camera.position_pc - previous_camera.position_pc) / elapsed_s;
        // One frame's jump is not a course to follow.
        let last = std::mem::replace(&mut self.velocity_pc_per_s, velocity);
        let steady = velocity.clamp_length_max(last.length());
        let lead_s = (LEAD_PER_LATENCY * self.latency_s).min(MOST_LEAD_S);
        let wish = wish(input, camera.position_pc + steady * lead_s);

        if self.next.is_none()
            && let Ok(selection) = self.selections.try_recv()
        {
            let work_s = self.asked.take().map_or(0.0, |asked| asked.elapsed().as_secs_f64());
            self.latency_s = work_s + selection.cells.frames_to_upload() as f64 * elapsed_s;
            self.next = Some(Handover { selection, frames: 0, waited_s: 0.0 });
        }
        self.advance(input, &wish, elapsed_s);
        let newest = self.next.as_ref().map(|next| &next.selection).or(self.shown.as_ref());
        if wish.budget > 0
            && self.asked.is_none()
            && newest.is_none_or(|newest| newest.wish != wish)
        {
            self.ask(wish);
        }
    }

    /// Waits for exactly the stars of this view, whatever came before. For stills and films.
    pub fn settle(&mut self, input: StarsInput<'_>) {
        let wish = wish(input, input.viewpoint.camera.position_pc);
        self.next = None;
        while wish.budget > 0 && !self.shows(&wish) {
            if self.asked.is_none() {
                self.ask(wish.clone());
            }
            self.shown = Some(self.selections.recv().expect("the star worker is running"));
            self.asked = None;
        }
        self.advance(input, &wish, f64::INFINITY);
    }

    /// What to draw.
    pub fn frame(&self) -> &StarsFrame {
        &self.frame
    }

    /// What the points leave in the glow. `None` is all of it.
    pub fn diffuse_share(&self) -> Option<DiffuseShare> {
        self.diffuse_share
    }

    /// Whether another frame of the same view would have the same stars.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The real stars.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// Finds stars among those now drawn.
    pub fn picker(&self) -> Option<Picker<'_>> {
        let field = &self.shown.as_ref()?.wish.field;
        Some(Picker { catalogue: &self.catalogue, field, frame: &self.frame })
    }

    fn shows(&self, wish: &Wish) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.wish == *wish)
    }

    fn ask(&mut self, wish: Wish) {
        self.wishes.send(wish).expect("the star worker is running");
        self.asked = Some(Instant::now());
    }

    fn advance(&mut self, input: StarsInput<'_>, wish: &Wish, elapsed_s: f64) {
        let (eye_pc, picture) = (on_grid(input.viewpoint.camera.position_pc), picture(input));
        let covered = |selection: &Selection| covered_limits(selection, eye_pc, picture);
        let before = self.frame.limits;
        if let Some(next) = self.next.take_if(|next| next.is_due(&before, covered, elapsed_s)) {
            self.shown = Some(next.selection);
        }
        self.frame.upcoming = self.next.as_ref().map(|next| next.selection.cells.clone());
        self.frame.sun_pc = input.field.sun_pc();
        self.frame.years_since_j2000 = input.years_since_j2000;
        let Some(shown) = &self.shown else {
            self.is_settled = wish.budget == 0;
            return;
        };

        let newest = self.next.as_ref().map_or(shown, |next| &next.selection);
        let deepening = newest.within_cone(picture) * (newest.deep_v - newest.wide_v);
        let dark_v = (newest.wide_v - DARK_MAG) as f32;
        let goal_v = if wish.budget > 0 { (newest.wide_v + deepening) as f32 } else { dark_v };
        let goal = covered(newest).zip(&before, |covered_v, _| covered_v.min(goal_v));
        let eased = before.zip(&goal, |now, goal| ease(now.max(dark_v.min(goal)), goal, elapsed_s));
        let limits = eased.zip(&covered(shown), f32::min);
        let crowding_v = newest.crowding_v as f32;
        self.frame.crowding_v = adapt(self.frame.crowding_v, crowding_v, elapsed_s);
        self.is_settled = (limits, self.frame.crowding_v) == (goal, crowding_v)
            && (wish.budget == 0 || shown.wish == *wish)
            && self.next.is_none();

        if self.is_settled && wish.budget == 0 {
            (self.frame.limits, self.frame.generated) = (Limits::NONE, None);
            (self.shown, self.diffuse_share) = (None, None);
            return;
        }
        let cells = self.frame.generated.replace(shown.cells.clone());
        if limits != before || !cells.is_some_and(|cells| Arc::ptr_eq(&cells, &shown.cells)) {
            self.diffuse_share = Some(diffuse_share(&shown.functions, &limits));
        }
        (self.frame.limits, self.frame.budget) = (limits, shown.wish.budget);
    }
}

impl Handover {
    /// Counts a frame. It is time once the cells are uploaded and the stars they lack have faded.
    fn is_due(
        &mut self,
        limits: &Limits,
        covered: impl Fn(&Selection) -> Limits,
        elapsed_s: f64,
    ) -> bool {
        (self.frames, self.waited_s) = (self.frames + 1, self.waited_s + elapsed_s);
        let lacks_nothing = || {
            limits.zip(&covered(&self.selection), |now, covered| now.min(covered + UNSEEN_MAG))
                == *limits
        };
        // A slow device gains nothing by spreading the upload.
        let is_uploaded = self.frames > self.selection.cells.frames_to_upload();
        self.waited_s > MOST_HANDOVER_S || (is_uploaded && lacks_nothing())
    }
}

fn work(listed: &StarList, wishes: &Receiver<Wish>, done: &SyncSender<Selection>) {
    let mut generator: Option<Generator> = None;
    for wish in wishes {
        generator.take_if(|generator| generator.field().hash() != wish.field.hash());
        let generator = generator.get_or_insert_with(|| Generator::new(wish.field.clone()));
        if done.send(Selection::new(wish, generator, listed)).is_err() {
            break;
        }
    }
}

fn picture(input: StarsInput<'_>) -> Cone {
    Cone::around_picture(&input.viewpoint.camera, input.viewpoint.display_size)
}

fn wish(input: StarsInput<'_>, eye_pc: DVec3) -> Wish {
    Wish::new(input.field, eye_pc, picture(input), input.view.budget)
}

/// The faintest limits that a selection can honour. Listed stars are always loaded.
fn covered_limits(selection: &Selection, eye_pc: DVec3, picture: Cone) -> Limits {
    let within_cone = selection.within_cone(picture);
    let band_v = std::array::from_fn(|band| selection.covered_v(band, eye_pc, within_cone) as f32);
    Limits { listed_v: f32::INFINITY, band_v }
}

fn ease(now_v: f32, goal_v: f32, elapsed_s: f64) -> f32 {
    let gap = f64::from(goal_v - now_v);
    let mag_per_s = if gap > 0.0 { (gap / RISE_S).max(LEAST_MAG_PER_S) } else { FALL_MAG_PER_S };
    let step = mag_per_s * elapsed_s;
    if step >= gap.abs() { goal_v } else { now_v + step.copysign(gap) as f32 }
}

/// Every star's brightness follows the crowding, so it moves as gently down as up.
fn adapt(now_v: f32, goal_v: f32, elapsed_s: f64) -> f32 {
    if goal_v < now_v { -ease(-now_v, -goal_v, elapsed_s) } else { ease(now_v, goal_v, elapsed_s) }
}
