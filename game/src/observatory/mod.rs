//! The camera and how it travels, and the Solar System as it looks from there.

mod journey;
mod maps;
mod placement;
mod pose;
mod scenery;

use std::sync::Arc;

use glam::{DVec2, DVec3};
use starlens_engine::camera::{Camera, Projection};
use starlens_engine::files::{BadValue, Problem};

pub use self::journey::{JOURNEY_SECONDS, journey_progress_at};
use self::journey::{Route, Travel};
pub use self::maps::Loading;
use self::pose::{Anchor, Pose};
pub use self::scenery::Scenery;
use crate::universe::{BodyId, Clock, Instant, Position, System, Universe};
use crate::view::View;
use crate::view::galaxy::GalaxyView;

/// A notch of the wheel changes height by this natural logarithm.
const LOG_HEIGHT_PER_NOTCH: f64 = 0.25;
/// The wheel's steps are smoothed over about this long.
const WHEEL_LAG_S: f64 = 0.1;

/// An eye in the universe, and the clock that the universe follows.
#[derive(Clone, Debug)]
pub struct Observatory {
    universe: Universe,
    /// The system that the eye is in, or was last in.
    system: Arc<System>,
    clock: Clock,
    pose: Pose,
    travel: Option<Travel>,
    /// The point of the journey that the eye is exactly on, if any.
    on_route: Option<f64>,
    /// What the wheel has asked for and the eye has yet to do.
    log_height_owed: f64,
    cut: u64,
}

impl Observatory {
    /// An observatory at a view, with its clock paused.
    pub fn new(universe: &Universe, view: &View) -> Result<Self, Problem> {
        let mut observatory = Self {
            pose: Route::new(universe, view.time).pose(0.0),
            universe: universe.clone(),
            system: universe.home().clone(),
            clock: Clock::paused_at(view.time),
            travel: None,
            on_route: None,
            log_height_owed: 0.0,
            cut: 0,
        };
        observatory.open(view)?;
        Ok(observatory)
    }

    /// Jumps to a view's place and instant, and pauses there.
    pub fn open(&mut self, view: &View) -> Result<(), Problem> {
        let blame = |bad: BadValue| {
            Problem::new("the view", format!("`camera.{}` {}", bad.key, bad.cause), bad.remedy)
        };
        let universe = self.universe.in_galaxy(&view.galaxy);
        let system = universe.system_named("star", view.camera.star.as_deref()).map_err(blame)?;
        self.pose = placement::pose_of(view, &universe, &system).map_err(blame)?;
        (self.universe, self.system) = (universe, system);
        self.clock = Clock::paused_at(view.time);
        self.on_route =
            (view.camera == view.camera.unplaced()).then(|| view.journey.unwrap_or(0.0));
        self.hold();
        self.cut += 1;
        Ok(())
    }

    /// `view` with its time and camera replaced by the present ones.
    pub fn snapshot(&self, view: &View) -> View {
        let camera = match self.on_route {
            Some(_) => view.camera.unplaced(),
            None => placement::camera_of(&self.pose, &self.system, view.camera.unplaced()),
        };
        View { time: self.now(), journey: self.on_route, camera, ..view.clone() }
    }

    /// Runs the clock, any travel and the wheel's glide for one frame of real time.
    pub fn advance(&mut self, elapsed_s: f64) {
        self.change_time(self.clock.advanced(elapsed_s).now);
        if let Some(mut travel) = self.travel.take() {
            travel.advance(elapsed_s);
            self.pose = travel.pose(&self.route());
            self.on_route = travel.progress_on_route();
            self.travel = (!travel.has_arrived()).then_some(travel);
        }
        if self.log_height_owed != 0.0 {
            let left = self.log_height_owed * (-elapsed_s / WHEEL_LAG_S).exp();
            let left = if left.abs() < 1e-4 { 0.0 } else { left };
            self.pose.dolly((self.log_height_owed - left).exp(), &self.system, self.clock.now);
            self.log_height_owed = left;
        }
    }

    /// Orbits, or looks around when standing. `moved` is right and down, in picture heights.
    pub fn drag(&mut self, moved: DVec2, fov_rad: f64) {
        if moved != DVec2::ZERO && moved.is_finite() {
            (self.travel, self.on_route) = (None, None);
            self.pose.drag(moved, fov_rad, &self.system, self.clock.now);
        }
    }

    /// Glides closer for positive notches and farther for negative ones.
    pub fn wheel(&mut self, notches: f64) {
        if notches != 0.0 && notches.is_finite() {
            (self.travel, self.on_route) = (None, None);
            self.log_height_owed -= notches.clamp(-400.0, 400.0) * LOG_HEIGHT_PER_NOTCH;
        }
    }

    /// Jumps to a point of the journey, 0 to 1.
    pub fn set_progress(&mut self, progress: f64) {
        // A slider dragged along the route is motion, but anything larger starts a new shot.
        if self.on_route.is_none_or(|from| (progress - from).abs() > 0.02) {
            self.cut += 1;
        }
        self.hold();
        self.on_route = Some(progress.clamp(0.0, 1.0));
        self.system = self.universe.home().clone();
        self.pose = self.route().pose(progress.clamp(0.0, 1.0));
    }

    /// Sets off from the displayed point for a point of the journey, 0 to 1.
    pub fn travel_to(&mut self, progress: f64) {
        self.hold();
        let from = Pose { offset_m: self.offset_from_earth_m(), ..self.pose };
        self.system = self.universe.home().clone();
        self.pose = Pose { anchor: Anchor::Body(self.universe.earth()), ..from };
        self.travel = Some(Travel::new(&self.route(), &from, progress.clamp(0.0, 1.0)));
    }

    /// Stops where it is.
    pub fn hold(&mut self) {
        (self.travel, self.log_height_owed) = (None, 0.0);
    }

    /// The point of the journey that is as far from Earth as the eye is, 0 to 1.
    pub fn progress(&self) -> f64 {
        let by_distance = || self.route().progress_at(self.offset_from_earth_m().length());
        self.on_route.unwrap_or_else(by_distance).clamp(0.0, 1.0)
    }

    /// The point of the journey being travelled to.
    pub fn destination(&self) -> Option<f64> {
        self.travel.as_ref().map(Travel::destination)
    }

    /// Whether the next frame will differ from this one.
    pub fn is_moving(&self) -> bool {
        self.travel.is_some() || self.log_height_owed != 0.0 || !self.clock.paused
    }

    /// The eye, for the engine.
    pub fn camera(&self, projection: Projection) -> Camera {
        Camera { position_pc: self.eye().to_pc(), orientation: self.pose.orientation, projection }
    }

    /// Where the eye is.
    pub fn eye(&self) -> Position {
        self.pose.anchor.position(&self.system, self.now()).moved_by(self.pose.offset_m)
    }

    /// The body that the eye stays with, and its height above that body's ground.
    pub fn height_above(&self) -> Option<(BodyId, f64)> {
        let ground_m = self.pose.ground_m(&self.system, self.now());
        Some((self.pose.anchor.body()?, self.pose.offset_m.length() - ground_m))
    }

    /// Changes whenever the eye or the clock jumps.
    pub fn cut(&self) -> u64 {
        self.cut
    }

    /// The instant being shown.
    pub fn now(&self) -> Instant {
        self.clock.now
    }

    /// The clock's state.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Pauses, warps or sets the clock.
    pub fn set_clock(&mut self, clock: Clock) {
        self.cut += u64::from(clock.now != self.now());
        self.change_time(clock.now);
        self.clock = clock;
    }

    /// Everything that exists.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Follows the view into another galaxy. The present system stays until the eye leaves it.
    pub fn set_galaxy(&mut self, galaxy: &GalaxyView) {
        self.universe = self.universe.in_galaxy(galaxy);
    }

    /// The present star and its bodies.
    pub fn system(&self) -> &Arc<System> {
        &self.system
    }

    /// A digest of the canonical state, which no camera or picture setting changes.
    pub fn state_hash(&self, seed: u64) -> u32 {
        self.system.state_hash(seed, self.now().tick())
    }

    fn change_time(&mut self, now: Instant) {
        if let (Anchor::Ground(id), true) = (self.pose.anchor, now != self.now()) {
            let before = self.system.orientation(id, self.now());
            self.pose.turn_about_anchor(self.system.orientation(id, now) * before.inverse());
        }
        self.clock.now = now;
    }

    fn route(&self) -> Route {
        Route::new(&self.universe, self.now())
    }

    fn offset_from_earth_m(&self) -> DVec3 {
        self.eye().metres_from(self.universe.home().position(self.universe.earth(), self.now()))
    }
}
