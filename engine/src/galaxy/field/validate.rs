//! The limits of a field record. Within them every density is finite and every ray ends.

use super::record::{Arm, Dust, FORMAT, MapSource, NoiseBand, Population, Record, Spiral};
use super::shape::Shape;
use super::{MOST_CAVITIES, MOST_CLOUDS, MOST_DUST_BANDS, MOST_MAPS, MOST_POPULATIONS};
use crate::files::{BadValue, suggest};

type Checked = Result<(), BadValue>;

const MOST_ARMS: usize = 64;
const MOST_DUST_LAYERS: usize = 8;
const MOST_PC: f64 = 200_000.0;
/// Growing the structure takes time in proportion to an arm's area.
const WIDEST_ARM_PC: f64 = 3000.0;
const MOST_AZIMUTH_DEG: f64 = 1440.0;

impl Record {
    /// Refuses what cannot be evaluated, and ties each shape to its map.
    pub(super) fn validate(&mut self) -> Checked {
        if self.format != FORMAT {
            let remedy = format!("This version of Starlens reads format {FORMAT}.");
            return Err(BadValue::new("format", format!("is {}", self.format), remedy));
        }
        check_name(&self.name)?;
        self.check_geometry()?;
        each("arms", &mut self.arms, 0, MOST_ARMS, |arm| check_arm(arm))?;
        let has_structure = self.structure.is_some();
        if let Some(recipe) = &mut self.structure {
            recipe.validate(&self.arms).map_err(|bad| bad.within("structure"))?;
        }
        each("maps", &mut self.maps, 0, MOST_MAPS, |map| {
            let MapSource::Arms { shift_pc, width } = map.source else {
                let remedy = "Add a [structure] table.";
                return has_structure
                    .then_some(())
                    .ok_or_else(|| BadValue::new("source", "needs a recipe", remedy));
            };
            BadValue::check_range("source.arms.shift_pc", shift_pc, -MOST_PC, MOST_PC)?;
            BadValue::check_range("source.arms.width", width, 0.05, 20.0)
        })?;
        let maps: Vec<&str> = self.maps.iter().map(|map| map.name.as_str()).collect();
        check_distinct("maps", &maps)?;
        each("populations", &mut self.populations, 1, MOST_POPULATIONS, |population| {
            check_population(population, &maps)
        })?;
        let names: Vec<&str> = self.populations.iter().map(|kind| kind.name.as_str()).collect();
        check_distinct("populations", &names)?;
        if let Some(gas) = &mut self.gas {
            BadValue::check_ranges(&[
                ("gas.colour.0", gas.colour[0], 0.0, 20.0),
                ("gas.colour.1", gas.colour[1], 0.0, 20.0),
            ])?;
            check_shape(&mut gas.shape, &maps).map_err(|bad| bad.within("gas.shape"))?;
        }
        check_dust(&mut self.dust, &maps).map_err(|bad| bad.within("dust"))
    }

    fn check_geometry(&self) -> Checked {
        let Self { bounds, sun, warp, arm_width, .. } = self;
        BadValue::check_ranges(&[
            ("bounds.radius_pc", bounds.radius_pc, 1000.0, MOST_PC),
            ("bounds.half_height_pc", bounds.half_height_pc, 100.0, MOST_PC),
            ("bounds.rim_width_pc", bounds.rim_width_pc, 1.0, bounds.radius_pc),
            ("sun.radius_pc", sun.radius_pc, 1.0, bounds.radius_pc.min(30_000.0)),
            ("sun.height_pc", sun.height_pc, -bounds.half_height_pc, bounds.half_height_pc),
            ("sun.stars_per_pc3", sun.stars_per_pc3, 1e-6, 1000.0),
            ("warp.height_pc", warp.height_pc, 0.0, 500.0),
            ("warp.onset_pc", warp.onset_pc, 1.0, MOST_PC),
            ("warp.power", warp.power, 1.0, 3.0),
            ("warp.node_deg", warp.node_deg, -360.0, 360.0),
            ("arm_width.sigma_pc", arm_width.sigma_pc, 1.0, WIDEST_ARM_PC),
            ("arm_width.at_radius_pc", arm_width.at_radius_pc, 0.0, MOST_PC),
            ("arm_width.growth", arm_width.growth, -0.2, 0.2),
            ("arm_width.least_pc", arm_width.least_pc, 1.0, WIDEST_ARM_PC),
        ])
    }
}

fn check_arm(arm: &Arm) -> Checked {
    check_spiral(&arm.spiral).map_err(|bad| bad.within("spiral"))?;
    check_span("span_deg", arm.span_deg)?;
    arm.sigma_pc
        .map_or(Ok(()), |sigma| BadValue::check_range("sigma_pc", sigma, 1.0, WIDEST_ARM_PC))?;
    let Some(end) = arm.far_end else { return Ok(()) };
    check_spiral(&end.spiral).map_err(|bad| bad.within("far_end.spiral"))?;
    check_span("far_end.join_deg", end.join_deg)
}

fn check_spiral(spiral: &Spiral) -> Checked {
    BadValue::check_ranges(&[
        ("kink_deg", spiral.kink_deg, -MOST_AZIMUTH_DEG, MOST_AZIMUTH_DEG),
        ("radius_pc", spiral.radius_pc, 1.0, MOST_PC),
        ("pitch_deg.0", spiral.pitch_deg[0], -60.0, 60.0),
        ("pitch_deg.1", spiral.pitch_deg[1], -60.0, 60.0),
    ])
}

fn check_span(key: &str, [first, last]: [f64; 2]) -> Checked {
    BadValue::check_ranges(&[
        ("0", first, -MOST_AZIMUTH_DEG, MOST_AZIMUTH_DEG - 1.0),
        ("1", last, first + 1.0, MOST_AZIMUTH_DEG),
    ])
    .map_err(|bad| bad.within(key))
}

fn check_population(population: &mut Population, maps: &[&str]) -> Checked {
    check_name(&population.name)?;
    BadValue::check_ranges(&[
        ("luminosity_solar", population.luminosity_solar, 1e-6, 1e6),
        ("temperature_k", population.temperature_k, 1000.0, 60_000.0),
        ("colour.0", population.colour[0], 0.0, 20.0),
        ("colour.1", population.colour[1], 0.0, 20.0),
    ])?;
    if let Some(band) = &population.texture {
        // Noise reaches −1.04, and a density cannot be negative.
        check_band(band, 0.95).map_err(|bad| bad.within("texture"))?;
    }
    check_shape(&mut population.shape, maps).map_err(|bad| bad.within("shape"))
}

fn check_dust(dust: &mut Dust, maps: &[&str]) -> Checked {
    BadValue::check_ranges(&[
        ("mag_per_kpc", dust.mag_per_kpc, 0.0, 100.0),
        ("scattering_pc", dust.scattering_pc.unwrap_or(0.0), 0.0, 1000.0),
        ("reddening.0", dust.reddening[0], 0.25, 4.0),
        ("reddening.1", dust.reddening[1], 0.25, 4.0),
        ("reddening_limit_v", dust.reddening_limit_v.unwrap_or(1.0), 0.1, 100.0),
    ])?;
    if let Some(veils) = &mut dust.veils {
        veils.validate().map_err(|bad| bad.within("veils"))?;
    }
    each("layers", &mut dust.layers, 1, MOST_DUST_LAYERS, |layer| check_shape(layer, maps))?;
    let mut coarser_pc = MOST_PC;
    each("texture", &mut dust.texture, 0, MOST_DUST_BANDS, |band| {
        check_band(band, 4.0)?;
        if band.wavelength_pc > std::mem::replace(&mut coarser_pc, band.wavelength_pc) {
            let cause = "is longer than the one before";
            return Err(BadValue::new("wavelength_pc", cause, "List the coarsest band first."));
        }
        Ok(())
    })?;
    each("cavities", &mut dust.cavities, 0, MOST_CAVITIES, |cavity| {
        check_axes("centre_uvw_pc", cavity.centre_uvw_pc.into(), -MOST_PC)?;
        BadValue::check_ranges(&[
            ("radius_pc", cavity.radius_pc, 1.0, MOST_PC),
            ("wall_pc", cavity.wall_pc, 1.0, 2.0 * cavity.radius_pc),
            ("remainder", cavity.remainder, 0.0, 1.0),
        ])
    })?;
    each("clouds", &mut dust.clouds, 0, MOST_CLOUDS, |cloud| {
        check_axes("centre_uvw_pc", cloud.centre_uvw_pc.into(), -MOST_PC)?;
        check_axes("sigma_uvw_pc", cloud.sigma_uvw_pc.into(), 1.0)?;
        BadValue::check_range("peak_mag_per_kpc", cloud.peak_mag_per_kpc, 0.0, 10_000.0)
    })
}

fn check_band(band: &NoiseBand, most_amplitude: f64) -> Checked {
    BadValue::check_ranges(&[
        ("wavelength_pc", band.wavelength_pc, 0.25, MOST_PC),
        ("lift_pc", band.lift_pc.unwrap_or(0.0), 0.0, 2000.0),
        ("amplitude", band.amplitude, 0.0, most_amplitude),
    ])
}

fn check_shape(shape: &mut Shape, maps: &[&str]) -> Checked {
    BadValue::check_range("weight", shape.weight, 1e-12, 1e9)?;
    if let Some(disk) = shape.disk {
        BadValue::check_range("disk.length_pc", disk.length_pc, 500.0, MOST_PC)?;
        BadValue::check_range("disk.core_pc", disk.core_pc.unwrap_or(0.0), 0.0, 10_000.0)?;
    }
    if let Some(bar) = shape.bar {
        BadValue::check_ranges(&[
            ("bar.length_pc", bar.length_pc, 50.0, MOST_PC),
            ("bar.width_pc", bar.width_pc, 50.0, MOST_PC),
            ("bar.height_pc", bar.height_pc.unwrap_or(MOST_PC), 20.0, MOST_PC),
            ("bar.angle_deg", bar.angle_deg, -360.0, 360.0),
            ("bar.cutoff_pc", bar.cutoff_pc, 50.0, MOST_PC),
        ])?;
    }
    if let Some(spheroid) = shape.spheroid {
        BadValue::check_ranges(&[
            ("spheroid.core_pc", spheroid.core_pc, 10.0, MOST_PC),
            ("spheroid.flattening", spheroid.flattening, 0.05, 5.0),
            ("spheroid.slope", spheroid.slope, 0.0, 8.0),
        ])?;
    }
    if let Some(sheet) = shape.sheet {
        BadValue::check_range("sheet.height_pc", sheet.height_pc, 5.0, MOST_PC)?;
    }
    if let Some(flare) = shape.sheet.and_then(|sheet| sheet.flare) {
        BadValue::check_ranges(&[
            ("sheet.flare.height_pc", flare.height_pc, 0.0, MOST_PC),
            ("sheet.flare.at_radius_pc", flare.at_radius_pc, 100.0, MOST_PC),
            ("sheet.flare.power", flare.power, 0.1, 4.0),
        ])?;
    }
    let Some(map) = &mut shape.map else { return Ok(()) };
    map.index = maps.iter().position(|&name| name == map.name).ok_or_else(|| {
        let cause = format!("is {:?}, which is not among `maps`", map.name);
        BadValue::new("map.name", cause, suggest(&map.name, maps.iter().copied()))
    })?;
    BadValue::check_ranges(&[("map.base", map.base, 0.0, 1e6), ("map.gain", map.gain, 0.0, 1e6)])
}

/// Names go into file names and reports.
fn check_name(name: &str) -> Checked {
    let plain = |letter: char| letter.is_alphanumeric() || "-_ ".contains(letter);
    if (1..=64).contains(&name.chars().count()) && name.chars().all(plain) {
        return Ok(());
    }
    let remedy = "Use 1 to 64 letters, digits, spaces, `-` or `_`.";
    Err(BadValue::new("name", format!("is {name:?}"), remedy))
}

fn check_distinct(list: &str, names: &[&str]) -> Checked {
    match (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => Err(BadValue::new(
            format!("{list}.{index}.name"),
            format!("repeats {:?}", names[index]),
            "Give each its own name.",
        )),
        None => Ok(()),
    }
}

fn check_axes(key: &str, [u, v, w]: [f64; 3], least: f64) -> Checked {
    BadValue::check_ranges(&[
        ("0", u, least, MOST_PC),
        ("1", v, least, MOST_PC),
        ("2", w, least, MOST_PC),
    ])
    .map_err(|bad| bad.within(key))
}

pub(super) fn each<T>(
    list: &str,
    items: &mut [T],
    least: usize,
    most: usize,
    mut check: impl FnMut(&mut T) -> Checked,
) -> Checked {
    if !(least..=most).contains(&items.len()) {
        let cause = format!("has {} entries", items.len());
        return Err(BadValue::new(list, cause, format!("Give it {least} to {most}.")));
    }
    items.iter_mut().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|bad| bad.within(format_args!("{list}.{index}")))
    })
}
