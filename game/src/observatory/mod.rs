//! The camera and how it travels, and the present system as it looks from there.

mod going;
mod journey;
mod maps;
mod neighbourhood;
mod placement;
mod pose;
mod scenery;
mod steering;
mod trip;

use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt};
use starlens_engine::camera::{Camera, Projection};
use starlens_engine::files::{BadValue, Problem};

use self::going::Gaze;
pub use self::going::Target;
pub use self::journey::{JOURNEY_SECONDS, journey_progress_at};
use self::journey::{Route, Travel};
pub use self::maps::Loading;
use self::neighbourhood::{StarWatch, keep_above_ground};
use self::pose::{Anchor, Pose};
pub use self::scenery::Scenery;
pub use self::steering::Helm;
use self::steering::Steering;
use self::trip::Trip;
use crate::universe::GalaxyView;
use crate::universe::{BodyId, Clock, Instant, Position, System, Universe};
use crate::view::View;

/// Circling goes round once in about a minute.
const CIRCLING_PICTURES_PER_S: f64 = 0.04;

/// An eye in the universe, and the clock that the universe follows.
#[derive(Clone, Debug)]
pub struct Observatory {
    universe: Universe,
    clock: Clock,
    pose: Pose,
    motion: Motion,
    steering: Steering,
    stars: StarWatch,
    /// The point of the journey that the eye is exactly on, if any.
    on_route: Option<f64>,
    speed_m_s: f64,
    cut: u64,
}

/// What the eye does by itself.
#[derive(Clone, Debug)]
enum Motion {
    Still,
    Journey(Travel),
    Trip { trip: Box<Trip>, elapsed_s: f64, duration_s: f64, ends_on_route: Option<f64> },
    Centred(Gaze),
    Circling,
}

/// Smooths 0 to 1 at both ends, and holds beyond them.
fn ease(share: f64) -> f64 {
    share.smoothstep(0.0, 1.0)
}

impl Observatory {
    /// An observatory at a view, with its clock paused.
    pub fn new(universe: &Universe, view: &View) -> Result<Self, Problem> {
        let mut observatory = Self {
            universe: universe.clone(),
            clock: Clock::paused_at(view.time),
            pose: Route::new(universe, view.time).pose(0.0),
            motion: Motion::Still,
            steering: Steering::default(),
            stars: StarWatch::default(),
            on_route: None,
            speed_m_s: 0.0,
            cut: 0,
        };
        observatory.open(view)?;
        Ok(observatory)
    }

    /// Jumps to a view's place and instant, and pauses there.
    pub fn open(&mut self, view: &View) -> Result<(), Problem> {
        let universe = self.universe.in_galaxy(&view.galaxy);
        let pose = pose_of(view, &universe)?;
        self.hold();
        (self.pose, self.universe, self.clock) = (pose, universe, Clock::paused_at(view.time));
        self.stars = StarWatch::default();
        self.on_route =
            (view.camera == view.camera.unplaced()).then(|| view.journey.unwrap_or(0.0));
        self.cut += 1;
        Ok(())
    }

    /// Puts the eye a share of the way through the flight from one view to another, at an instant.
    /// It is no cut, and it does not depend on where the eye was.
    pub fn place_between(
        &mut self,
        [from, to]: [&View; 2],
        share: f64,
        now: Instant,
    ) -> Result<(), Problem> {
        let end = |view: &View| pose_of(view, &self.universe).map(|pose| (pose, view.time));
        let pose = Trip::between(end(from)?, end(to)?).pose(share, now);
        self.begin(Motion::Still);
        (self.pose, self.clock) = (pose, Clock::paused_at(now));
        Ok(())
    }

    /// `view` with its time and camera replaced by the present ones.
    pub fn snapshot(&self, view: &View) -> View {
        let camera = match self.on_route {
            Some(_) => view.camera.unplaced(),
            None => placement::camera_of(&self.pose, self.now(), view.camera.unplaced()),
        };
        View { time: self.now(), journey: self.on_route, camera, ..view.clone() }
    }

    /// Runs the clock, any travel and the player's steering for one frame of real time.
    pub fn advance(&mut self, elapsed_s: f64) {
        self.change_time(self.clock.advanced(elapsed_s).now);
        let before = self.eye();
        self.advance_steering(elapsed_s);
        self.advance_motion(elapsed_s);
        if elapsed_s > 0.0 {
            self.speed_m_s = self.eye().metres_from(before).length() / elapsed_s;
        }
    }

    fn advance_motion(&mut self, step_s: f64) {
        let now = self.now();
        match &mut self.motion {
            Motion::Still => {}
            Motion::Journey(travel) => {
                travel.advance(step_s);
                self.pose = travel.pose(&Route::new(&self.universe, now));
                self.on_route = travel.progress_on_route();
                if travel.has_arrived() {
                    self.motion = Motion::Still;
                }
                keep_above_ground(&mut self.pose, now);
            }
            Motion::Trip { trip, elapsed_s, duration_s, ends_on_route } => {
                *elapsed_s += step_s;
                self.pose = trip.pose(*elapsed_s / *duration_s, now);
                if elapsed_s >= duration_s {
                    (self.on_route, self.motion) = (*ends_on_route, Motion::Still);
                    neighbourhood::find_footing(&mut self.pose, now);
                }
            }
            Motion::Centred(gaze) => gaze.advance(step_s, &mut self.pose, now),
            Motion::Circling => {
                let moved = DVec2::X * CIRCLING_PICTURES_PER_S * step_s;
                self.try_move(|pose, now| pose.orbit(moved, 1.0, now));
            }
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
        self.pose = self.route().pose(progress.clamp(0.0, 1.0));
    }

    /// Sets off from the displayed point for a point of the journey, 0 to 1.
    pub fn travel_to(&mut self, progress: f64) {
        let (route, progress) = (self.route(), progress.clamp(0.0, 1.0));
        self.hold();
        let home = self.universe.home();
        let is_on_the_way = self.pose.system.star_name().is_none()
            && self.pose.anchor.body().is_none_or(|id| id == self.universe.earth());
        if is_on_the_way {
            self.pose.reanchor(home, Anchor::Body(self.universe.earth()), self.clock.now);
            self.motion = Motion::Journey(Travel::new(&route, &self.pose, progress));
        } else {
            self.set_off(route.pose(progress), Some(progress));
        }
    }

    /// Stops where it is.
    pub fn hold(&mut self) {
        if self.is_travelling() {
            neighbourhood::find_footing(&mut self.pose, self.clock.now);
        }
        (self.motion, self.steering) = (Motion::Still, Steering::default());
    }

    /// The point of the journey that is as far from Earth as the eye is, 0 to 1.
    pub fn progress(&self) -> f64 {
        let by_distance = || self.route().progress_at(self.distance_from_earth_m());
        self.on_route.unwrap_or_else(by_distance).clamp(0.0, 1.0)
    }

    /// The point of the journey being travelled to.
    pub fn destination(&self) -> Option<f64> {
        match &self.motion {
            Motion::Journey(travel) => Some(travel.destination()),
            Motion::Trip { ends_on_route, .. } => *ends_on_route,
            _ => None,
        }
    }

    /// Whether the eye is flying somewhere by itself.
    pub fn is_travelling(&self) -> bool {
        matches!(self.motion, Motion::Journey(_) | Motion::Trip { .. })
    }

    /// Whether the next frame will differ from this one.
    pub fn is_moving(&self) -> bool {
        let moves_itself = match &self.motion {
            Motion::Still => false,
            Motion::Centred(gaze) => gaze.is_turning(),
            _ => true,
        };
        moves_itself || self.steering.is_moving() || !self.clock.paused
    }

    /// The eye, for the engine.
    pub fn camera(&self, projection: Projection) -> Camera {
        Camera { position_pc: self.eye().to_pc(), orientation: self.pose.orientation, projection }
    }

    /// Where the eye is.
    pub fn eye(&self) -> Position {
        self.pose.eye(self.now())
    }

    /// The body that the eye stays with, and its height above that body's ground.
    pub fn height_above(&self) -> Option<(BodyId, f64)> {
        Some((self.pose.anchor.body()?, self.pose.height_m(self.now())))
    }

    /// The latitude and east longitude under the eye, on the body that it stays with.
    pub fn ground_deg(&self) -> Option<[f64; 2]> {
        let id = self.pose.anchor.body()?;
        Some(placement::ground_under_deg(&self.pose.system, id, self.pose.offset_m, self.now()))
    }

    /// Whether the eye turns with the ground.
    pub fn is_standing(&self) -> bool {
        self.pose.is_standing()
    }

    /// How far the eye is from Earth's centre.
    pub fn distance_from_earth_m(&self) -> f64 {
        self.offset_from_earth_m().length()
    }

    /// How fast the eye last moved in real time, apart from being carried along.
    pub fn speed_m_s(&self) -> f64 {
        self.speed_m_s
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

    /// Follows the view into another galaxy. If that has other worlds, the eye is left in space.
    pub fn set_galaxy(&mut self, galaxy: &GalaxyView) {
        let has_other_worlds = !self.universe.has_worlds_of(galaxy);
        self.universe = self.universe.in_galaxy(galaxy);
        if has_other_worlds {
            self.stars = StarWatch::default();
        }
        if let Some(name) = self.pose.system.star_name().filter(|_| has_other_worlds) {
            let now = self.clock.now;
            let star = self.universe.find_star(name, now);
            let (system, anchor) = match star.map(|star| self.universe.system_of(&star)) {
                Some(system) => (system.clone(), Anchor::Body(system.star)),
                None => (self.universe.home().clone(), Anchor::Point(self.eye())),
            };
            self.hold();
            self.pose.reanchor(&system, anchor, now);
        }
    }

    /// The system that the eye is in, or was last in.
    pub fn system(&self) -> &Arc<System> {
        &self.pose.system
    }

    /// A digest of the canonical state, which no camera or picture setting changes.
    pub fn state_hash(&self, seed: u64) -> u32 {
        self.universe.home().state_hash(seed, self.now().tick())
    }

    /// Leaves the route, and whatever the eye was doing.
    fn begin(&mut self, motion: Motion) {
        self.interrupt_travel();
        self.motion = motion;
    }

    /// Leaves the route and any trip, but goes on centring or circling.
    fn interrupt_travel(&mut self) {
        self.on_route = None;
        if self.is_travelling() {
            self.motion = Motion::Still;
            neighbourhood::find_footing(&mut self.pose, self.clock.now);
        }
    }

    fn set_off(&mut self, goal: Pose, ends_on_route: Option<f64>) {
        let now = self.now();
        let trip = Box::new(Trip::between((self.pose.clone(), now), (goal, now)));
        let duration_s = trip.duration_s(now);
        self.hold();
        self.begin(Motion::Trip { trip, elapsed_s: 0.0, duration_s, ends_on_route });
    }

    fn change_time(&mut self, now: Instant) {
        self.pose.carry(self.clock.now, now);
        if now != self.clock.now && !self.is_standing() {
            keep_above_ground(&mut self.pose, now);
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

fn pose_of(view: &View, universe: &Universe) -> Result<Pose, Problem> {
    placement::pose_of(view, universe).map_err(|bad: BadValue| {
        Problem::new("the view", format!("`camera.{}` {}", bad.key, bad.cause), bad.remedy)
    })
}
