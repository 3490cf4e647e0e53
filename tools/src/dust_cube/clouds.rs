//! Fits the nine Gaussian clouds of `v4` to a cube, by the moments of the dust in a window of each.

use std::f64::consts::TAU;
use std::fmt;
use std::ops::Range;

use glam::DVec3;
use serde::Serialize;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::galaxy::field::dust_cube::Header;
use starlens_engine::galaxy::field::record::{Cloud, Record};
use starlens_engine::galaxy::{Field, FieldOptions};

/// Where the fitted record goes in a mods folder.
pub const FITTED_PATH: &str = "data/fields/v4-fitted.toml";
/// Dust under this belongs to the smooth layers.
const BACKGROUND_MAG_PER_PC: f64 = 0.001;
/// Half the resolution of the map that the shipped clouds were fitted to.
const LEAST_SIGMA_PC: f64 = 12.5;
/// No window reaches beyond this.
const REACH_PC: f64 = 1000.0;

/// Each cloud's longitudes and latitudes in degrees, and its distances in parsecs.
const WINDOWS: [(&str, [Range<f64>; 3]); 9] = [
    ("Aquila Rift", [20.0..50.0, -5.0..20.0, 180.0..650.0]),
    ("Cygnus Rift", [65.0..90.0, -5.0..15.0, 400.0..REACH_PC]),
    ("Ophiuchus", [350.0..360.0, 10.0..25.0, 90.0..200.0]),
    ("Taurus", [155.0..180.0, -25.0..-5.0, 90.0..220.0]),
    ("Perseus", [150.0..165.0, -25.0..-10.0, 230.0..400.0]),
    ("Orion", [195.0..220.0, -25.0..-5.0, 300.0..550.0]),
    ("Chamaeleon", [290.0..315.0, -25.0..-10.0, 120.0..250.0]),
    ("Lupus", [330.0..350.0, 5.0..25.0, 100.0..250.0]),
    ("Coalsack", [295.0..305.0, -5.0..5.0, 120.0..250.0]),
];

#[derive(Clone, Copy, Default)]
struct Sums {
    cells: u64,
    weight: f64,
    first: DVec3,
    second: DVec3,
}

#[derive(Default)]
pub struct Moments([Sums; WINDOWS.len()]);

#[derive(Serialize)]
pub struct Fit {
    name: &'static str,
    /// Those in the window that are above the background.
    cells: u64,
    /// `None` if there are no such cells.
    fit: Option<Cloud>,
}

impl Moments {
    pub fn add(&mut self, uvw_pc: DVec3, mag_per_pc: f64) {
        let (excess, distance_pc) = (mag_per_pc - BACKGROUND_MAG_PER_PC, uvw_pc.length());
        if excess <= 0.0 || distance_pc >= REACH_PC {
            return;
        }
        let place =
            lb_from_direction(DVec3::new(uvw_pc.x, uvw_pc.z, -uvw_pc.y)).extend(distance_pc);
        for (sums, (_, window)) in self.0.iter_mut().zip(&WINDOWS) {
            if (0..3).all(|axis| window[axis].contains(&place[axis])) {
                sums.cells += 1;
                sums.weight += excess;
                sums.first += excess * uvw_pc;
                sums.second += excess * uvw_pc * uvw_pc;
            }
        }
    }

    /// Each Gaussian holds as much dust as its window does.
    pub fn fits(&self, cell_pc: DVec3) -> Vec<Fit> {
        let fit = |(sums, &(name, _)): (&Sums, &(&'static str, _))| {
            let centre = sums.first / sums.weight;
            let variance = sums.second / sums.weight - centre * centre;
            let sigma = variance.map(|variance| variance.max(0.0).sqrt().max(LEAST_SIGMA_PC));
            let peak = sums.weight * (cell_pc / sigma).element_product() / TAU.powf(1.5);
            let cloud = Cloud {
                name: name.to_owned(),
                centre_uvw_pc: centre,
                sigma_uvw_pc: sigma,
                peak_mag_per_kpc: 1000.0 * peak,
            };
            Fit { name, cells: sums.cells, fit: (sums.cells > 0).then_some(cloud) }
        };
        self.0.iter().zip(&WINDOWS).map(fit).collect()
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:12}", self.name)?;
        match &self.fit {
            Some(Cloud {
                centre_uvw_pc: at, sigma_uvw_pc: sigma, peak_mag_per_kpc: peak, ..
            }) => {
                write!(f, "at {at:.0} pc, σ {sigma:.0} pc, {peak:.2} mag/kpc, {} cells", self.cells)
            }
            None => write!(f, "has no dust in its window, and is left as it was"),
        }
    }
}

/// The record whose clouds are fitted: an earlier fit, so that edits to it are kept, or else `v4`.
pub fn base_record(assets: &Assets) -> Result<Record, Problem> {
    let path = if assets.contains(FITTED_PATH) { FITTED_PATH } else { "data/fields/v4.toml" };
    Ok(Field::from_file(&assets.toml(path)?, FieldOptions::default())?.record().clone())
}

/// The text of `record` with these clouds.
pub fn fitted_record(mut record: Record, fits: &[Fit], cube: &Header) -> anyhow::Result<String> {
    record.name = "v4-fitted".to_owned();
    for fitted in fits.iter().flat_map(|fit| &fit.fit) {
        match record.dust.clouds.iter_mut().find(|cloud| cloud.name == fitted.name) {
            Some(cloud) => cloud.clone_from(fitted),
            None => record.dust.clouds.push(fitted.clone()),
        }
    }
    let text = toml::to_string(&record)?;
    Field::new(record, FieldOptions::default())
        .map_err(|bad| anyhow::anyhow!("the clouds cannot be fitted: {bad}"))?;
    let Header { source, source_xxh128, .. } = cube;
    Ok(format!("# v4, with its clouds fitted to {source:?} (XXH128 {source_xxh128}).\n{text}"))
}
