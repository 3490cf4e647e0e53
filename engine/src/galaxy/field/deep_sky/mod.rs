//! Real galaxies and nebulae, as glowing volumes behind a field's dust.
//!
//! An object is up to three smooth glows around a painted disc or cloud. Its place, size,
//! orientation and total light are observed; its fine structure is grown from its name.

mod cloud;
mod disc;
mod noise;
mod record;
mod tables;
mod volume;

use std::sync::{Arc, Mutex, OnceLock};

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub use self::record::Object;
use self::record::{Record, VERSION};
pub(super) use self::tables::Tables;
use self::tables::{Atlases, DeepObject};
use self::volume::Volume;
use super::record::around_green;
use super::{Field, FieldOptions};
use crate::files::{Problem, TomlFile, check_version};
use crate::galaxy::reference::NW_PER_SOLAR_PER_PC2;
use crate::photometry::SUN_ABSOLUTE_V;

/// Red and blue over green for ionised hydrogen, whose lines make pink.
const HYDROGEN: [f64; 2] = [3.5, 1.75];
/// An object is brightened by no more than this V optical depth to keep its magnitude.
const MOST_FOREGROUND_DEPTH_V: f64 = 3.0;

/// A record's objects. They are painted only if they are to be seen.
pub(super) struct DeepSky {
    objects: Vec<Object>,
    pub hash: u64,
    placed: OnceLock<Placed>,
}

/// What does not depend on the field.
struct Painted {
    hash: u64,
    volumes: Vec<Volume>,
    atlases: Atlases,
}

struct Placed {
    painted: Arc<Painted>,
    /// Turns each volume's light per pc² into nW m⁻² sr⁻¹.
    gains_nw: Vec<DVec3>,
    params: Vec<DeepObject>,
}

impl DeepSky {
    pub fn new(file: &TomlFile) -> Result<Self, Problem> {
        let objects = read(file)?;
        let hash = xxh3_64(&serde_json::to_vec(&objects).expect("a record is plain data"));
        Ok(Self { objects, hash, placed: OnceLock::new() })
    }

    /// Holds no lock while it works, because rayon may lend its thread to a job that comes here too.
    fn placed(&self, field: &Field) -> &Placed {
        if let Some(placed) = self.placed.get() {
            return placed;
        }
        let painted = self.painted();
        // No dial may change how luminous an object is.
        let as_observed = field.clone().with_options(FieldOptions::default());
        let both = self.objects.par_iter().zip(&painted.volumes);
        let gains_nw: Vec<_> =
            both.map(|(object, volume)| gain_nw(&as_observed, object, volume)).collect();
        let params = tables::params(field.sun_pc(), &self.objects, &painted.volumes, &gains_nw);
        self.placed.get_or_init(|| Placed { painted, gains_nw, params })
    }

    /// The last painting is kept, because saving any mod loads the field again.
    fn painted(&self) -> Arc<Painted> {
        static LATEST: Mutex<Option<Arc<Painted>>> = Mutex::new(None);
        let latest = || LATEST.lock().expect("nothing panics under this lock");
        let kept = latest().clone().filter(|painted| painted.hash == self.hash);
        kept.unwrap_or_else(|| {
            let volumes: Vec<Volume> = self.objects.par_iter().map(Volume::new).collect();
            let painted = Painted { hash: self.hash, atlases: Atlases::new(&volumes), volumes };
            Arc::clone(latest().insert(Arc::new(painted)))
        })
    }
}

/// Parses and checks a record of objects.
pub fn read(file: &TomlFile) -> Result<Vec<Object>, Problem> {
    check_version(file, VERSION)?;
    let record: Record = file.parse()?;
    record.validate().map_err(|bad| file.blame(bad))?;
    Ok(record.objects)
}

/// The luminosity at which an object has its observed magnitude behind this field's dust.
fn gain_nw(field: &Field, object: &Object, volume: &Volume) -> DVec3 {
    const RAYS: u32 = 48;
    let (sun_pc, away_pc, axes) = (field.sun_pc(), object.heliocentric_pc(), object.axes());
    let spread_pc = volume.body.as_ref().map_or(0.0, |body| 0.6 * body.half_box_pc.x);
    let (mut dimmed, mut clear) = (0.0, 0.0);
    for offset in volume::sunflower(RAYS) {
        let direction = (away_pc + axes * (offset * spread_pc).extend(0.0)).normalize();
        let column = volume.columns(axes.transpose() * -away_pc, axes.transpose() * direction, 4.0);
        let weight = column[0].y * offset.length() + 1e-200;
        let depth_v = field.optical_depth(sun_pc, sun_pc + direction * object.distance_pc);
        (dimmed, clear) = (dimmed + weight * libm::exp(-depth_v), clear + weight);
    }
    let transmittance = (dimmed / clear).max(libm::exp(-MOST_FOREGROUND_DEPTH_V));
    let absolute_v = object.magnitude_v - 5.0 * libm::log10(object.distance_pc / 10.0);
    let solar = libm::exp10(0.4 * (SUN_ABSOLUTE_V - absolute_v)) / transmittance;
    volume.balance * (NW_PER_SOLAR_PER_PC2 * solar)
}

impl Field {
    /// Its real galaxies and nebulae.
    pub fn deep_sky_objects(&self) -> &[Object] {
        self.extras.deep_sky.as_ref().map_or(&[], |sky| &sky.objects)
    }

    /// Paints those objects now, so that the first frame or ray need not.
    pub(in crate::galaxy) fn paint_deep_sky(&self) {
        if let Some(sky) = &self.extras.deep_sky {
            sky.placed(self);
        }
    }

    /// The light of those objects that reaches `origin_pc` from a unit direction. It adds to that
    /// of [`Self::ray`].
    pub fn deep_sky_radiance_nw(&self, origin_pc: DVec3, direction: DVec3) -> DVec3 {
        const STEP_TEXELS: f64 = 0.25;
        let Some(sky) = &self.extras.deep_sky else { return DVec3::ZERO };
        let Placed { painted, gains_nw, .. } = sky.placed(self);
        let mut radiance_nw = DVec3::ZERO;
        for ((object, volume), gain_nw) in sky.objects.iter().zip(&painted.volumes).zip(gains_nw) {
            let offset_pc = origin_pc - self.sun_pc() - object.heliocentric_pc();
            let along_pc = (-offset_pc.dot(direction)).max(0.0);
            if (offset_pc + direction * along_pc).length() < volume.reach_pc {
                let inward = object.axes().transpose();
                let [column, _] =
                    volume.columns(inward * offset_pc, inward * direction, STEP_TEXELS);
                let depth_v = match along_pc > 0.0 {
                    true => self.optical_depth(origin_pc, origin_pc + direction * along_pc),
                    false => 0.0,
                };
                radiance_nw += gain_nw * column * self.transmittance(depth_v);
            }
        }
        radiance_nw
    }
}

fn rgb(red_and_blue: [f64; 2]) -> Vec3 {
    around_green(red_and_blue).as_vec3()
}
