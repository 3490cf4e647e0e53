//! The record of real galaxies and nebulae. `docs/deep-sky.md` explains every key.

use glam::{DMat3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::camera::direction_from_lb;
use crate::files::BadValue;

/// The newest version of the record.
pub(super) const VERSION: u32 = 1;
/// The most glows in one object.
pub(super) const MOST_GLOWS: usize = 3;
const MOST_OBJECTS: usize = 128;
const MOST_DISCS: usize = 16;
/// They are stacked in one volume, which Vulkan lets be 2048 deep.
const MOST_CLOUDS: usize = 32;
const MOST_PARTS: usize = 64;
const LENGTH_PC: [f64; 2] = [0.01, 200_000.0];
/// The J2000 north celestial pole in galactic coordinates (Hipparcos catalogue, ESA 1997).
const CELESTIAL_POLE_LB_DEG: [f64; 2] = [122.931_92, 27.128_25];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    pub objects: Vec<Object>,
}

/// A galaxy or a nebula.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// Its title. It also seeds its fine structure.
    pub name: String,
    /// Its other names.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Its galactic longitude and latitude.
    pub toward_lb_deg: DVec2,
    /// From the Sun.
    pub distance_pc: f64,
    /// Its total V magnitude as seen from the Sun, behind all dust.
    pub magnitude_v: f64,
    /// Balances its total colour, before the Milky Way's dust, to a blackbody's.
    pub temperature_k: Option<f64>,
    /// Where its x axis points on the sky, from celestial north through east.
    #[serde(default)]
    pub position_angle_deg: f64,
    /// Turns its y axis away from the Sun.
    #[serde(default)]
    pub inclination_deg: f64,
    #[serde(default)]
    pub(super) glows: Vec<Glow>,
    pub(super) disc: Option<Disc>,
    pub(super) cloud: Option<Cloud>,
}

/// Smooth starlight in an ellipsoid.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Glow {
    pub profile: Profile,
    pub share: f64,
    pub colour: [f64; 2],
    /// Half the light is seen within these radii.
    pub radii_pc: DVec3,
    #[serde(default)]
    pub at_pc: DVec3,
    #[serde(default)]
    pub angle_deg: f64,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Profile {
    Flat,
    Exponential,
    Peaked,
}

/// A galaxy's thin layer of young stars, gas and dust.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Disc {
    pub colour: [f64; 2],
    pub radius_pc: f64,
    pub height_pc: f64,
    pub length_pc: f64,
    #[serde(default)]
    pub hole_pc: f64,
    pub arms: Option<Arms>,
    pub ring: Option<Ring>,
    #[serde(default)]
    pub patches: Vec<Patch>,
    /// Face-on, averaged over its light.
    pub depth_v: f64,
    pub nebula_share: f64,
    #[serde(default)]
    pub knots: Vec<Knot>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Arms {
    pub count: u32,
    pub pitch_deg: f64,
    /// Where the first arm crosses half the disc's radius.
    pub angle_deg: f64,
    pub raggedness: f64,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ring {
    pub radius_pc: f64,
    pub width_pc: f64,
    pub weight: f64,
}

/// An ellipse where more stars are born.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Patch {
    pub at_pc: DVec2,
    pub radii_pc: DVec2,
    #[serde(default)]
    pub angle_deg: f64,
    pub weight: f64,
}

/// A giant nebula in a disc.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Knot {
    pub name: String,
    pub at_pc: DVec2,
    pub radius_pc: f64,
    /// Of the disc's light.
    pub share: f64,
}

/// A nebula's gas and dust.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cloud {
    pub radius_pc: f64,
    pub turbulence: f64,
    pub lobes: Vec<Lobe>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lobe {
    pub kind: LobeKind,
    #[serde(default)]
    pub at_pc: DVec3,
    pub radii_pc: DVec3,
    #[serde(default)]
    pub angle_deg: f64,
    /// The relative surface brightness of gas, or the V optical depth through dust.
    pub weight: f64,
    pub colour: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LobeKind {
    Gas,
    Shell,
    Dust,
}

impl Object {
    /// Its centre, from the Sun, in world axes.
    pub fn heliocentric_pc(&self) -> DVec3 {
        direction_from_lb(self.toward_lb_deg.x, self.toward_lb_deg.y) * self.distance_pc
    }

    /// Its title, then its other names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// Its own axes in the world's. Unturned, x is north, y is east and z points at the Sun.
    pub(super) fn axes(&self) -> DMat3 {
        let away = self.heliocentric_pc().normalize();
        let pole = direction_from_lb(CELESTIAL_POLE_LB_DEG[0], CELESTIAL_POLE_LB_DEG[1]);
        let east = pole.cross(away).normalize_or(away.any_orthonormal_vector());
        DMat3::from_cols(away.cross(east), east, -away)
            * DMat3::from_rotation_z(self.position_angle_deg.to_radians())
            * DMat3::from_rotation_x(-self.inclination_deg.to_radians())
    }

    /// The share of its light that is in its disc or cloud.
    pub(super) fn body_share(&self) -> f64 {
        1.0 - self.glows.iter().map(|glow| glow.share).sum::<f64>()
    }

    fn validate(&self) -> Result<(), BadValue> {
        within("toward_lb_deg", [self.toward_lb_deg.x], [-360.0, 360.0])?;
        within("toward_lb_deg", [self.toward_lb_deg.y], [-90.0, 90.0])?;
        within("distance_pc", [self.distance_pc], [1.0, 1e8])?;
        within("magnitude_v", [self.magnitude_v], [-10.0, 30.0])?;
        within("temperature_k", self.temperature_k, [2000.0, 40_000.0])?;
        angle("position_angle_deg", self.position_angle_deg)?;
        angle("inclination_deg", self.inclination_deg)?;
        each("glows", &self.glows, MOST_GLOWS, |glow| {
            within("share", [glow.share], [1e-6, 1.0])?;
            colour(Some(glow.colour))?;
            ellipsoid(&glow.at_pc.to_array(), &glow.radii_pc.to_array(), glow.angle_deg)
        })?;
        let shares = format!("have shares that add to {:.3}", 1.0 - self.body_share());
        match (&self.disc, &self.cloud) {
            (Some(_), Some(_)) => {
                Err(BadValue::new("cloud", "is beside a `disc`", "Make them two objects."))
            }
            (None, None) if self.body_share().abs() > 1e-3 => {
                Err(BadValue::new("glows", shares, "With no disc or cloud they must add to 1."))
            }
            (None, None) => Ok(()),
            _ if self.body_share() < 1e-3 => {
                Err(BadValue::new("glows", shares, "Leave some light for the disc or cloud."))
            }
            (Some(disc), _) => disc.validate().map_err(|bad| bad.within("disc")),
            (_, Some(cloud)) => cloud.validate().map_err(|bad| bad.within("cloud")),
        }
    }
}

impl Disc {
    fn validate(&self) -> Result<(), BadValue> {
        let radius_pc = self.radius_pc;
        colour(Some(self.colour))?;
        within("radius_pc", [radius_pc], LENGTH_PC)?;
        within("height_pc", [self.height_pc], [radius_pc / 1000.0, radius_pc / 4.0])?;
        within("length_pc", [self.length_pc], [radius_pc / 20.0, radius_pc * 100.0])?;
        within("hole_pc", [self.hole_pc], [0.0, radius_pc / 2.0])?;
        within("depth_v", [self.depth_v], [0.0, 10.0])?;
        within("nebula_share", [self.nebula_share], [0.0, 0.5])?;
        if let Some(arms) = self.arms {
            BadValue::check_range("arms.count", arms.count, 1, 8)?;
            within("arms.pitch_deg", [arms.pitch_deg.abs()], [2.0, 80.0])?;
            angle("arms.angle_deg", arms.angle_deg)?;
            within("arms.raggedness", [arms.raggedness], [0.0, 4.0])?;
        }
        if let Some(ring) = self.ring {
            within("ring.radius_pc", [ring.radius_pc], [0.0, radius_pc])?;
            within("ring.width_pc", [ring.width_pc], LENGTH_PC)?;
            within("ring.weight", [ring.weight], [0.0, 1000.0])?;
        }
        each("patches", &self.patches, MOST_PARTS, |patch| {
            within("weight", [patch.weight], [0.0, 1000.0])?;
            ellipsoid(&patch.at_pc.to_array(), &patch.radii_pc.to_array(), patch.angle_deg)
        })?;
        each("knots", &self.knots, MOST_PARTS, |knot| {
            within("at_pc", knot.at_pc.to_array(), [-0.8 * radius_pc, 0.8 * radius_pc])?;
            within("radius_pc", [knot.radius_pc], [0.0, radius_pc / 10.0])?;
            within("share", [knot.share], [0.0, 0.5])
        })
    }
}

impl Cloud {
    fn validate(&self) -> Result<(), BadValue> {
        let radius_pc = self.radius_pc;
        within("radius_pc", [radius_pc], LENGTH_PC)?;
        within("turbulence", [self.turbulence], [0.0, 2.0])?;
        each("lobes", &self.lobes, MOST_PARTS, |lobe| {
            within("weight", [lobe.weight], [1e-3, 1000.0])?;
            colour(lobe.colour)?;
            within("at_pc", lobe.at_pc.to_array(), [-radius_pc, radius_pc])?;
            within("radii_pc", lobe.radii_pc.to_array(), [radius_pc / 100.0, radius_pc * 2.0])?;
            angle("angle_deg", lobe.angle_deg)
        })?;
        match self.lobes.iter().any(|lobe| lobe.kind != LobeKind::Dust) {
            true => Ok(()),
            false => Err(BadValue::new("lobes", "give no light", "Add one of gas, or a shell.")),
        }
    }
}

impl Record {
    pub fn validate(&self) -> Result<(), BadValue> {
        each("objects", &self.objects, MOST_OBJECTS, Object::validate)?;
        let count = |has: fn(&&Object) -> bool| self.objects.iter().filter(has).count();
        at_most("objects", count(|object| object.disc.is_some()), MOST_DISCS, "discs")?;
        at_most("objects", count(|object| object.cloud.is_some()), MOST_CLOUDS, "clouds")
    }
}

fn within(
    key: &str,
    values: impl IntoIterator<Item = f64>,
    [least, most]: [f64; 2],
) -> Result<(), BadValue> {
    values.into_iter().try_for_each(|value| BadValue::check_range(key, value, least, most))
}

fn angle(key: &str, degrees: f64) -> Result<(), BadValue> {
    within(key, [degrees], [-360.0, 360.0])
}

fn colour(red_and_blue: Option<[f64; 2]>) -> Result<(), BadValue> {
    within("colour", red_and_blue.into_iter().flatten(), [0.01, 20.0])
}

fn ellipsoid(at_pc: &[f64], radii_pc: &[f64], angle_deg: f64) -> Result<(), BadValue> {
    within("at_pc", at_pc.iter().copied(), [-LENGTH_PC[1], LENGTH_PC[1]])?;
    within("radii_pc", radii_pc.iter().copied(), LENGTH_PC)?;
    angle("angle_deg", angle_deg)
}

fn at_most(key: &str, count: usize, most: usize, things: &str) -> Result<(), BadValue> {
    match count <= most {
        true => Ok(()),
        false => Err(BadValue::new(
            key,
            format!("has {count} {things}"),
            format!("Keep {most} at most."),
        )),
    }
}

fn each<T>(
    key: &str,
    items: &[T],
    most: usize,
    check: impl Fn(&T) -> Result<(), BadValue>,
) -> Result<(), BadValue> {
    at_most(key, items.len(), most, "entries")?;
    (items.iter().enumerate()).try_for_each(|(index, item)| {
        check(item).map_err(|bad| bad.within(format!("{key}.{index}")))
    })
}
