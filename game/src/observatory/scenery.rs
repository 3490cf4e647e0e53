//! The present system as the eye sees it, described for the engine.

use glam::{DVec3, FloatExt, UVec2};
use starlens_engine::files::{Assets, Problem};
use starlens_engine::photometry::{METRES_PER_AU, REC709_LUMINANCE, SUN_ABSOLUTE_V};
use starlens_engine::scene::bodies::{BodiesFrame, Body, Maps, SunDisc};
use starlens_engine::sensor::blackbody_rgb;
use starlens_engine::stars::SUN_K;

use super::Observatory;
use super::maps::{Loading, MapLibrary};
use super::pose::{Anchor, Pose};
use crate::universe::{BodyId, Instant, METRES_PER_LIGHT_SECOND, Position, System};
use crate::view::View;

/// From a light year away Jupiter is fainter than magnitude 18, and only the Sun is drawn.
const PLANETS_WITHIN_M: f64 = 1e16;
/// Light time is followed out to 173 au. Going further back would have a receding eye evaluate
/// every planet's series afresh in each frame, to move points that all but touch the Sun.
const LONGEST_DELAY_S: f64 = 86_400.0;
/// A body's maps are fetched once its radius spans this many pixels.
const MAPPED_FROM_PX: f64 = 0.5;

/// Between these distances a sun's colour turns into that of its point among the stars.
const SUN_TO_STAR_AU: [f64; 2] = [300.0, 3000.0];
/// Enhanced keeps this much of a sun's tint, as an adapted eye would. Most suns are red dwarfs, whose
/// worlds would otherwise all be orange.
const ENHANCED_TINT: f64 = 0.35;

/// A system's light from a distance: its luminosity in Suns, times a colour of luminance 1.
fn starlight(system: &System, distance_m: f64, is_enhanced: bool) -> DVec3 {
    if system.host().is_sun() {
        return DVec3::ONE;
    }
    let (host, star) = (system.host(), system.record(system.star));
    // The Sun is drawn white, so other suns are tinted by how they differ from it.
    let as_sun = blackbody_rgb(star.physics.temperature_k.unwrap_or(SUN_K)) / blackbody_rgb(SUN_K);
    let as_sun = if is_enhanced { as_sun.powf(ENHANCED_TINT) } else { as_sun };
    let [near_au, far_au] = SUN_TO_STAR_AU;
    let remoteness = (distance_m / METRES_PER_AU).smoothstep(near_au, far_au);
    let colour = as_sun.lerp(blackbody_rgb(host.temperature_k), remoteness);
    let suns = 10_f64.powf(0.4 * (SUN_ABSOLUTE_V - host.absolute_magnitude_v));
    colour * suns / colour.dot(REC709_LUMINANCE)
}

fn light_time_s(step_m: DVec3) -> f64 {
    (step_m.length() / METRES_PER_LIGHT_SECOND).min(LONGEST_DELAY_S)
}

/// Lines of sight from one eye.
pub struct Sightlines<'a> {
    system: &'a System,
    pose: &'a Pose,
    now: Instant,
    /// The star now. Light time is reckoned in its frame, in which it stands still.
    star: Position,
    eye: Position,
    velocity_m_s: DVec3,
}

/// Where a body appears.
pub struct Sighting {
    /// From the eye.
    pub centre_m: DVec3,
    /// When the light left it.
    pub then: Instant,
}

impl<'a> Sightlines<'a> {
    pub fn new(system: &'a System, pose: &'a Pose, now: Instant) -> Self {
        let eye = pose.anchor.position(system, now).moved_by(pose.offset_m);
        let velocity_m_s =
            pose.anchor.body().map_or(DVec3::ZERO, |id| system.velocity_m_s(id, now));
        Self { system, pose, now, star: system.host().position(now), eye, velocity_m_s }
    }

    /// Allows for light time, and for the aberration of an eye that moves with its anchor.
    pub fn to(&self, id: BodyId) -> Sighting {
        let at =
            |instant| self.star.moved_by(self.system.offset_m(id, instant)).metres_from(self.eye);
        if self.pose.anchor.body() == Some(id) {
            // The two corrections cancel, and leaving both out keeps the ground perfectly still.
            let delay_s = light_time_s(self.pose.offset_m);
            let delay_s = if self.pose.anchor == Anchor::Ground(id) { 0.0 } else { delay_s };
            return Sighting { centre_m: -self.pose.offset_m, then: self.now.after_s(-delay_s) };
        }
        let delay_s = light_time_s(at(self.now));
        let then = self.now.after_s(-delay_s);
        Sighting { centre_m: at(then) + self.velocity_m_s * delay_s, then }
    }
}

impl Observatory {
    /// From the eye to where a body of the present system appears.
    pub fn sightline_m(&self, id: BodyId) -> DVec3 {
        Sightlines::new(self.system(), &self.pose, self.now()).to(id).centre_m
    }
}

/// Builds each frame's list of bodies, and fetches the maps of those that are near.
pub struct Scenery {
    library: MapLibrary,
    frame: BodiesFrame,
    sighted: Vec<(BodyId, Instant)>,
}

impl Scenery {
    /// Scenery with no map loaded yet.
    pub fn new(assets: &Assets, loading: Loading) -> Self {
        Self {
            library: MapLibrary::new(assets, loading),
            frame: BodiesFrame::default(),
            sighted: Vec::new(),
        }
    }

    /// The bodies as they look from the observatory, in a picture of `size`.
    pub fn describe(
        &mut self,
        observatory: &Observatory,
        view: &View,
        size: UVec2,
    ) -> &BodiesFrame {
        self.frame.bodies.clear();
        self.sighted.clear();
        self.frame.sun = None;
        self.library.collect();
        if !view.show.bodies {
            return &self.frame;
        }
        let system = observatory.system();
        let sightlines = Sightlines::new(system, &observatory.pose, observatory.now());
        let sun_m = sightlines.to(system.star).centre_m;
        self.frame.sun = Some(SunDisc {
            centre_m: sun_m,
            radius_m: system.record(system.star).radii_m().x,
            pole: system.orientation(system.star, observatory.now()) * DVec3::Z,
            light: starlight(system, sun_m.length(), view.sensor.is_enhanced()),
        });
        self.frame.time_s = observatory.now().days() * 86_400.0;
        if sun_m.length() > PLANETS_WITHIN_M {
            return &self.frame;
        }
        let pixel_rad = observatory.camera(view.projection()).pixel_angle_rad(size.y);
        for id in system.ids().filter(|&id| id != system.star) {
            let (record, Sighting { centre_m, then }) = (system.record(id), sightlines.to(id));
            // Sunlight is aberrated too, which moves an eclipse by some 40 seconds.
            let delay_s = light_time_s(sun_m - centre_m);
            let is_near = record.radii_m().x > MAPPED_FROM_PX * pixel_rad * centre_m.length();
            self.sighted.push((id, then));
            self.frame.bodies.push(Body {
                id: id.index() as u32,
                family: system.family(id).index() as u32,
                centre_m,
                to_sun_m: -system.offset_m(id, then.after_s(-delay_s)),
                orientation: system.orientation(id, then),
                radii_m: record.radii_m(),
                surface: record.surface.clone(),
                air: record.air,
                rings: record.rings.clone(),
                maps: if is_near { self.library.maps(&record.maps) } else { Maps::default() },
            });
        }
        &self.frame
    }

    /// The frame last described.
    pub fn frame(&self) -> &BodiesFrame {
        &self.frame
    }

    /// Which body each of that frame's is, and when its light left it.
    pub fn sighted(&self) -> &[(BodyId, Instant)] {
        &self.sighted
    }

    /// The step from the eye to where that frame drew a body, if it did.
    pub fn centre_m(&self, system: &System, id: BodyId) -> Option<DVec3> {
        if id == system.star {
            return self.frame.sun.map(|star| star.centre_m);
        }
        let index = self.sighted.binary_search_by_key(&id.index(), |(id, _)| id.index()).ok()?;
        Some(self.frame.bodies[index].centre_m)
    }

    /// Whether every map that the last frame wanted has arrived.
    pub fn is_settled(&self) -> bool {
        self.library.is_settled()
    }

    /// A map that could not be read, once. Its body is drawn in its plain colour.
    pub fn take_problem(&mut self) -> Option<Problem> {
        self.library.take_problem()
    }
}
