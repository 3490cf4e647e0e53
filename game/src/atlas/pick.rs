//! What a person means by pointing at the sky.
//!
//! Whatever is near enough to the pointer competes by its magnitude, dimmed for the miss. A globe
//! under the pointer hides all that is behind it.

use glam::DVec3;
use starlens_engine::photometry::{METRES_PER_PC, SUN_ABSOLUTE_V};
use starlens_engine::stars::distance_modulus;

use super::{Atlas, DeepSky, DeepSkyKind, Object};
use crate::observatory::Observatory;
use crate::universe::stars::{EDGE_PENALTY_MAG, Picker, StarFacts};
use crate::universe::{BodyId, System};
use crate::view::Show;

/// Good enough for any body, since it only decides between near neighbours.
const TYPICAL_ALBEDO: f64 = 0.3;
/// A point of light fainter than this is not seen, and so is not meant.
const FAINTEST_BODY_V: f64 = 13.0;
/// Fainter clusters have too few catalogued stars to show.
const FAINTEST_CLUSTER_V: f64 = 5.0;
/// Rings thinner than this are not seen, and a click passes through them.
const LEAST_RING_DEPTH: f64 = 0.05;

/// A click on the sky.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    /// From the eye, in world axes.
    pub ray: DVec3,
    /// How far it may have missed.
    pub reach_rad: f64,
}

struct Candidate {
    object: Object,
    distance_m: f64,
    /// Its magnitude from the eye, dimmed for the miss.
    score: f64,
    /// How far along the ray it blocks the view.
    blocks_from_m: Option<f64>,
}

impl Pointer {
    /// The penalty for missing a disc, if it is within reach.
    fn miss_mag(&self, toward: DVec3, radius_rad: f64) -> Option<f64> {
        let off_axis_rad = self.ray.cross(toward).length().atan2(self.ray.dot(toward));
        let miss = (off_axis_rad - radius_rad).max(0.0) / self.reach_rad;
        (miss <= 1.0).then(|| EDGE_PENALTY_MAG * miss.sqrt())
    }
}

impl Atlas {
    /// The object that a click most likely means. `stars` are those of the frame on screen.
    pub fn pick(
        &self,
        observatory: &Observatory,
        show: &Show,
        stars: Option<Picker<'_>>,
        pointer: Pointer,
    ) -> Option<Object> {
        let pointer = Pointer { ray: pointer.ray.try_normalize()?, ..pointer };
        let (system, eye_pc) = (observatory.system(), observatory.eye().to_pc());
        let bodies = system.ids().filter(|_| show.bodies);
        let mut candidates: Vec<_> =
            bodies.filter_map(|id| body(observatory, id, pointer)).collect();

        let blocked = candidates.iter().filter_map(|it| Some((it.blocks_from_m?, &it.object)));
        if let Some((hidden_m, globe)) = blocked.min_by(|a, b| a.0.total_cmp(&b.0)) {
            // A moon in transit is always the fainter, and is meant if it is near the pointer.
            let in_front = candidates.iter().filter(|it| it.distance_m < hidden_m);
            let moon =
                in_front.filter(|it| it.object.radius_m() < it.distance_m * pointer.reach_rad);
            let best = moon.min_by(|a, b| a.score.total_cmp(&b.score));
            return Some(best.map_or(globe, |moon| &moon.object).clone());
        }
        if show.stars {
            let drawn = stars.and_then(|stars| stars.pick(eye_pc, pointer.ray, pointer.reach_rad));
            let is_cluster = |star: &StarFacts| self.deep_sky.iter().any(|it| it.is_named(star));
            let others =
                drawn.into_iter().filter(|star| !is_cluster(star)).chain([StarFacts::sun()]);
            let others = others.filter(|star| star.designation != system.host().designation);
            candidates.extend(others.filter_map(|facts| star(observatory, facts, pointer)));
        }
        let shown = self.deep_sky.iter().filter(|object| is_shown(object, show));
        let shown = shown.map(|object| (Object::DeepSky(object.clone()), object));
        candidates
            .extend(shown.filter_map(|(it, facts)| deep_sky(observatory, it, facts, pointer)));
        candidates.into_iter().min_by(|a, b| a.score.total_cmp(&b.score)).map(|best| best.object)
    }
}

impl DeepSky {
    /// Whether this point of the star catalogue is this cluster.
    fn is_named(&self, star: &StarFacts) -> bool {
        self.names.contains(&star.designation)
    }
}

fn is_shown(object: &DeepSky, show: &Show) -> bool {
    match object.kind {
        DeepSkyKind::GlobularCluster => show.stars && object.is_drawn,
        DeepSkyKind::OpenCluster if !object.is_drawn => {
            show.stars && object.magnitude_v.is_some_and(|v| v <= FAINTEST_CLUSTER_V)
        }
        _ => show.galaxy && object.is_drawn,
    }
}

fn body(observatory: &Observatory, id: BodyId, pointer: Pointer) -> Option<Candidate> {
    let (system, now) = (observatory.system(), observatory.now());
    let (centre_m, radii_m) = (observatory.sightline_m(id), system.record(id).radii_m());
    let into_body = system.orientation(id, now).inverse();
    let (eye_m, ray) = (into_body * -centre_m, into_body * pointer.ray);
    let distance_m = centre_m.length();
    let radius_rad = (radii_m.min_element() / distance_m).min(1.0).asin();
    let globe_m = globe_hit_m(eye_m / radii_m, ray / radii_m);
    let hit_m = globe_m.or_else(|| ring_hit_m(system, id, eye_m, ray));
    let miss_mag = pointer.miss_mag(centre_m, radius_rad).or(hit_m.map(|_| 0.0))?;

    let magnitude_from = |distance_m: f64| {
        system.host().absolute_magnitude_v + distance_modulus(distance_m / METRES_PER_PC)
    };
    let magnitude_v = match id == system.star {
        true => magnitude_from(distance_m),
        false => {
            let reflected = TYPICAL_ALBEDO * (radii_m.x / distance_m).powi(2);
            magnitude_from(system.offset_m(id, now).length()) - 2.5 * reflected.log10()
        }
    };
    (magnitude_v < FAINTEST_BODY_V || id == system.star).then(|| Candidate {
        object: Object::Body(system.clone(), id),
        distance_m,
        score: magnitude_v + miss_mag,
        // One that is a mere point hides nothing, and its own moons must not outrank it.
        blocks_from_m: hit_m.filter(|_| radius_rad > pointer.reach_rad),
    })
}

/// How far a ray runs to the unit sphere. An eye in a valley is taken to be on it.
fn globe_hit_m(eye: DVec3, ray: DVec3) -> Option<f64> {
    let nearest_m = -eye.dot(ray) / ray.length_squared();
    let inside = 1.0 - (eye + ray * nearest_m).length_squared();
    let entry_m = nearest_m - (inside / ray.length_squared()).sqrt();
    (nearest_m > 0.0 && inside > 0.0).then(|| entry_m.max(0.0))
}

fn ring_hit_m(system: &System, id: BodyId, eye_m: DVec3, ray: DVec3) -> Option<f64> {
    let run_m = -eye_m.z / ray.z;
    let radius_km = (eye_m + ray * run_m).length() / 1e3;
    let mut zones = system.record(id).rings.zones.iter();
    let is_struck = zones.any(|zone| {
        zone.depth[0].max(zone.depth[1]) >= LEAST_RING_DEPTH
            && (zone.radii_km[0]..=zone.radii_km[1]).contains(&radius_km)
    });
    (run_m > 0.0 && is_struck).then_some(run_m)
}

fn star(observatory: &Observatory, star: StarFacts, pointer: Pointer) -> Option<Candidate> {
    let centre_m = star.position(observatory.now()).metres_from(observatory.eye());
    let distance_m = centre_m.length();
    let miss_mag = pointer.miss_mag(centre_m, (star.radius_m / distance_m).min(1.0).asin())?;
    // Near home the observed magnitude allows for the dust, and far from it nothing better is known.
    let (magnitude_v, at_pc) = match star.is_sun() {
        true => (SUN_ABSOLUTE_V, 10.0),
        false => (star.magnitude_v, star.heliocentric_pc.length()),
    };
    let score = magnitude_v + 5.0 * (distance_m / METRES_PER_PC / at_pc).log10() + miss_mag;
    Some(Candidate { object: star.into(), distance_m, score, blocks_from_m: None })
}

fn deep_sky(
    observatory: &Observatory,
    object: Object,
    facts: &DeepSky,
    pointer: Pointer,
) -> Option<Candidate> {
    let centre_m = object.position(observatory.now()).metres_from(observatory.eye());
    let distance_m = centre_m.length();
    // From inside, it is all around and is not what a click means.
    let radius_rad = Some((object.radius_m() / distance_m).asin()).filter(|rad| rad.is_finite())?;
    let miss_mag = pointer.miss_mag(centre_m, radius_rad)?;
    let nearer = distance_m / METRES_PER_PC / facts.heliocentric_pc().length();
    // Only the light that is within reach of the pointer competes with the stars there.
    let spread = (radius_rad / pointer.reach_rad).max(1.0);
    let score = facts.magnitude_v? + 5.0 * (nearer * spread).log10() + miss_mag;
    Some(Candidate { object, distance_m, score, blocks_from_m: None })
}
