//! Writes a field's record as GLSL, the `<field>` that the march includes. With its shapes as
//! constants, the compiler folds them as if the shader had been written for that field alone.

use std::f64::consts::LOG2_E;

use glam::{DMat3, DVec2, DVec3};

use super::bake::map_texels;
use crate::galaxy::field::noise::VARIANCE;
use crate::galaxy::field::shape::{Profile, Shape, Sheet, toward_azimuth};
use crate::galaxy::field::{local_dust, veils};
use crate::galaxy::{DiffuseShare, Field};

/// A thin sheet is followed to this many scale heights.
const THIN_REACH_HEIGHTS: f64 = 7.0;
/// The height of an exponential that covers sech² well enough, in that profile's own.
const SECH2_TAIL: f64 = 0.6;
/// Beyond this many cutoff radii a bar is under e⁻¹⁰ of its uncut self.
const BAR_REACH_CUTOFFS: f64 = 1.8;
/// No cloud reaches beyond this many widths.
const CLOUD_REACH_SIGMAS: f64 = 5.0;

pub(super) fn field_source(field: &Field) -> String {
    let record = field.record();
    let mut lines = vec![
        "#include \"galaxy/noise.glsl\"".to_owned(),
        format!("const int DUST_BAND_COUNT = {};", record.dust.texture.len()),
        format!("const int CAVITY_COUNT = {};", record.dust.cavities.len()),
        format!("const int CLOUD_COUNT = {};", record.dust.clouds.len()),
        format!("const bool HAS_LOCAL_DUST = {};", field.local_dust.is_some()),
        format!("const bool MAPS_ARE_SHARP = {};", record.structure.is_some()),
    ];
    lines.extend(constants(field));
    lines.extend(surface_constants(field));

    let mut sums = [("broad_light", String::new()), ("thin_light", String::new())];
    for (index, population) in field.populations().iter().enumerate() {
        lines.push(shape_function(field, &format!("population_{index}"), &population.shape));
        let half = ["first", "second"][index / 4];
        let mut density = format!("population_{index}(p, 0.0) * shares.{half}[{}]", index % 4);
        if population.texture.is_some() {
            density += &format!(" * population_texture({index}, p.position_pc)");
        }
        sums[usize::from(population.shape.thin_sheet().is_some())].1 +=
            &format!(" + {} * ({density})", vec3(population.light_solar()));
    }
    let (gas_light, gas) = record.gas.as_ref().map_or((DVec3::ZERO, "0.0"), |gas| {
        lines.push(shape_function(field, "gas", &gas.shape));
        (gas.light(), "gas(p, 0.0)")
    });
    lines.push(format!("const vec3 GAS_LIGHT = {};", vec3(gas_light)));
    lines.push(format!("float gas_per_pc(Place p) {{ return {gas}; }}"));
    for (name, terms) in sums {
        lines.push(format!("vec3 {name}(Place p, Shares shares) {{ return vec3(0.0){terms}; }}"));
    }

    let mut layers = Vec::new();
    for (index, layer) in record.dust.layers.iter().enumerate() {
        lines.push(shape_function(field, &format!("dust_layer_{index}"), layer));
        layers.push(format!("dust_layer_{index}(p, log2_gain)"));
    }
    let layers = layers.join(" + ");
    lines.push(format!("float dust_per_pc(Place p, float log2_gain) {{ return {layers}; }}\n"));
    lines.join("\n")
}

fn constants(field: &Field) -> Vec<String> {
    let record = field.record();
    // Flared sheets are judged where there is still light or dust to speak of.
    let outer_height_pc = |sheet: Sheet| {
        let tail = if sheet.profile == Profile::Sech2 { SECH2_TAIL } else { 1.0 };
        tail * sheet.height_at_pc(1.5 * record.sun.radius_pc)
    };
    let reach_pc = |sheet: Sheet| THIN_REACH_HEIGHTS * outer_height_pc(sheet);
    let gas_reach_pc = (record.gas.as_ref())
        .map_or(0.0, |gas| gas.shape.sheet.map_or(record.bounds.half_height_pc, reach_pc));
    let thin_sheets = field.populations().iter().filter_map(|kind| kind.shape.thin_sheet());
    let thin_reach_pc = thin_sheets.map(reach_pc).fold(gas_reach_pc, f64::max);
    let layers = &record.dust.layers;
    // Noise has a standard deviation of 0.27.
    let crumpling_pc =
        VARIANCE.sqrt() * record.dust.texture.iter().filter_map(|band| band.lift_pc).sum::<f64>();
    let height_pc = |layer: &Shape| {
        crumpling_pc + layer.sheet.map_or(record.bounds.half_height_pc, outer_height_pc)
    };
    let mean_height_pc = layers.iter().map(|layer| layer.weight * height_pc(layer)).sum::<f64>()
        / layers.iter().map(|layer| layer.weight).sum::<f64>();
    let (log2_central_dust, log2_dust_per_radius) = fit_midplane_dust(field);
    let (landmarks_centre_pc, landmarks_radius_pc) = landmarks_sphere(field);

    let scalars = [
        ("FIELD_RADIUS_PC", record.bounds.radius_pc),
        ("FIELD_HALF_HEIGHT_PC", record.bounds.half_height_pc),
        ("FIELD_RIM_WIDTH_PC", record.bounds.rim_width_pc),
        ("WARP_ONSET_PC", record.warp.onset_pc),
        ("WARP_POWER", record.warp.power),
        ("THIN_REACH_PC", thin_reach_pc),
        ("DUST_HEIGHT_PC", mean_height_pc),
        ("TALLEST_DUST_PC", layers.iter().map(height_pc).fold(0.0, f64::max)),
        ("LOG2_CENTRAL_DUST", log2_central_dust),
        ("LOG2_DUST_PER_RADIUS", log2_dust_per_radius),
        ("LANDMARKS_RADIUS_PC", landmarks_radius_pc),
        ("MAP_TEXEL_PC", 2.0 * record.bounds.radius_pc / f64::from(map_texels(record))),
        ("CRUMPLING_PC", crumpling_pc.abs()),
        ("SCATTERING_PC", record.dust.scattering_pc.unwrap_or(0.0)),
        ("REDDENING_LIMIT_V", record.dust.reddening_limit_v.unwrap_or(0.0)),
        ("NOISE_VARIANCE", VARIANCE),
        ("SHARE_SAMPLES", DiffuseShare::SAMPLES as f64),
        ("SHARES_PER_OCTAVE", DiffuseShare::SAMPLES_PER_OCTAVE),
    ];
    let vectors = [
        ("FIELD_SUN_PC", field.sun_pc()),
        ("FIELD_REDDENING", field.reddening()),
        ("LANDMARKS_CENTRE_PC", landmarks_centre_pc),
    ];
    let crest_pc = vec2(field.warp_crest * record.warp.height_pc);
    (scalars.iter().map(|&(name, value)| format!("const float {name} = {};", float(value))))
        .chain(vectors.map(|(name, value)| format!("const vec3 {name} = {};", vec3(value))))
        .chain([format!("const vec2 WARP_CREST_PC = {crest_pc};")])
        .collect()
}

/// What `galaxy/local_dust.glsl` and `galaxy/veils.glsl` share with their twins.
fn surface_constants(field: &Field) -> Vec<String> {
    let own = field.record().dust.veils.as_ref();
    let (spacings_pc, crumple_pc, tile_pc) =
        own.map_or((DVec2::ONE, 1.0, 1.0), |it| (it.spacing_pc.into(), it.crumple_pc, it.tile_pc));
    let matrix = |of: DMat3| format!("mat3({})", of.to_cols_array().map(float).join(", "));
    let constants = [
        ("float LOCAL_SHELLS", float(local_dust::SHELLS as f64)),
        ("float LOCAL_NEAREST_PC", float(local_dust::NEAREST_PC)),
        ("float LOCAL_SHELLS_PER_OCTAVE", float(local_dust::SHELLS_PER_OCTAVE)),
        ("float LOCAL_HALF_THICKNESS", float(local_dust::HALF_THICKNESS)),
        ("float LOCAL_LATITUDE_SINE", float(local_dust::LATITUDE_SINE)),
        ("float LOCAL_FADING_SINE", float(local_dust::FADING_SINE)),
        ("vec2 LOCAL_FADING_PC", vec2(local_dust::FADING_PC.into())),
        ("float LOCAL_MISS_PC", float(local_dust::WIDEST_MISS_PC)),
        ("vec3 LOCAL_ROUGHNESS", vec3(local_dust::ROUGHNESS.into())),
        ("bool HAS_VEILS", own.is_some().to_string()),
        ("mat3 VEIL_AXES", matrix(veils::AXES)),
        ("mat3 VEIL_WAVES_0", matrix(veils::WAVES[0] / crumple_pc)),
        ("mat3 VEIL_WAVES_1", matrix(veils::WAVES[1] / crumple_pc)),
        ("float VEIL_CRUMPLE_PC", float(crumple_pc)),
        ("vec2 VEIL_SPACINGS_PC", vec2(spacings_pc)),
        ("float VEIL_HALF_THICKNESS_PC", float(veils::HALF_THICKNESS_PC)),
        ("vec2 VEIL_FADE_PC", vec2(DVec2::from(veils::FADE_SPACINGS) * spacings_pc.y)),
        ("float VEIL_TILE_PC", float(tile_pc)),
        ("float VEIL_TEXELS", float(veils::TILE_TEXELS.into())),
        ("vec2 VEIL_CLOSE_UP", vec2(veils::CLOSE_UP.into())),
    ];
    constants.iter().map(|(name, value)| format!("const {name} = {value};")).collect()
}

/// A line through log2 of the dust's mean around two circles, by which the march plans its steps.
fn fit_midplane_dust(field: &Field) -> (f64, f64) {
    const SPOKES: u32 = 64;
    let log2_mean = |radius_pc: f64| {
        let dust = (0..SPOKES).map(|spoke| {
            let xz_pc = toward_azimuth(360.0 * f64::from(spoke) / f64::from(SPOKES)) * radius_pc;
            let column = field.column(xz_pc.x, xz_pc.y);
            column.dust_layers(column.midplane_pc)
        });
        libm::log2(dust.sum::<f64>() / f64::from(SPOKES))
    };
    let outer_pc = field.record().sun.radius_pc;
    let inner_pc = 0.4 * outer_pc;
    // A disk with a hole must not seem to thicken outward without end.
    let slope = ((log2_mean(outer_pc) - log2_mean(inner_pc)) / (outer_pc - inner_pc)).min(0.0);
    (log2_mean(outer_pc) - slope * outer_pc, slope)
}

/// A sphere around every cloud and cavity.
fn landmarks_sphere(field: &Field) -> (DVec3, f64) {
    let dust = &field.record().dust;
    let clouds = (dust.clouds.iter())
        .map(|cloud| (cloud.centre_uvw_pc, CLOUD_REACH_SIGMAS * cloud.sigma_uvw_pc));
    let cavities = (dust.cavities.iter())
        .map(|cavity| (cavity.centre_uvw_pc, DVec3::splat(cavity.radius_pc + cavity.wall_pc)));
    let bodies: Vec<(DVec3, DVec3)> = clouds.chain(cavities).collect();
    let low = bodies.iter().map(|&(centre, reach)| centre - reach).reduce(DVec3::min);
    let high = bodies.iter().map(|&(centre, reach)| centre + reach).reduce(DVec3::max);
    let middle = (low.unwrap_or_default() + high.unwrap_or_default()) / 2.0;
    let farthest =
        |&(centre, reach): &(DVec3, DVec3)| middle.distance(centre) + reach.max_element();
    (field.world_from_uvw_pc(middle), bodies.iter().map(farthest).fold(0.0, f64::max))
}

/// The twin of `Shape::at`, times 2 to the power `log2_gain`.
fn shape_function(field: &Field, name: &str, shape: &Shape) -> String {
    let sun_radius_pc = field.record().sun.radius_pc;
    let mut constant = libm::log2(shape.weight);
    let (mut preamble, mut exponent, mut factors) = (String::new(), String::new(), String::new());
    if let Some(disk) = shape.disk {
        constant += LOG2_E * disk.rounded_pc(sun_radius_pc) / disk.length_pc;
        let rounded = |core_pc| format!("length(vec2(p.radius_pc, {}))", float(core_pc));
        let radius_pc = disk.core_pc.map_or("p.radius_pc".to_owned(), rounded);
        exponent += &format!(" - {radius_pc} * {}", float(LOG2_E / disk.length_pc));
    }
    if let Some(bar) = shape.bar {
        let reach_pc = float(BAR_REACH_CUTOFFS * bar.cutoff_pc);
        preamble += &format!("if (p.radius_pc > {reach_pc}) return 0.0; ");
        let [along, across] = bar.axes_per_pc().map(vec2);
        let cutoffs = format!("p.radius_pc * p.radius_pc * {}", float(bar.cutoff_pc.powi(-2)));
        let up =
            bar.height_pc.map_or("0.0".to_owned(), |pc| format!("p.position_pc.y / {}", float(pc)));
        let lengths = format!("vec3(p.position_pc.xz * mat2({along}, {across}), {up})");
        exponent += &format!(" - LOG2_E * boxy_falloff({lengths}, {cutoffs})");
    }
    if let Some(spheroid) = shape.spheroid {
        constant += spheroid.slope * libm::log2(spheroid.core_pc + sun_radius_pc);
        let [slope, core_pc, stretch] =
            [spheroid.slope, spheroid.core_pc, spheroid.flattening.recip()].map(float);
        let distance_pc = format!("length(vec2(p.radius_pc, p.position_pc.y * {stretch}))");
        exponent += &format!(" - {slope} * log2({core_pc} + {distance_pc})");
    }
    if let Some(sheet) = shape.sheet {
        let scale_pc = float(sheet.height_pc);
        let flare_pc = sheet.flare.map_or(String::new(), |flare| {
            let [gain_pc, at_pc, power] =
                [flare.height_pc, flare.at_radius_pc, flare.power].map(float);
            factors += &format!(" * ({scale_pc} * per_height)");
            format!(" + {gain_pc} * pow(abs(p.radius_pc) / {at_pc}, {power})")
        });
        preamble += &format!("float per_height = 1.0 / ({scale_pc}{flare_pc}); ");
        let height_pc = if sheet.warped { "abs(p.height_pc)" } else { "abs(p.position_pc.y)" };
        match sheet.profile {
            Profile::Exponential => {
                exponent += &format!(" - {height_pc} * (LOG2_E * per_height)");
                factors += " * sheet_correction(p, per_height)";
            }
            Profile::Sech2 => {
                factors +=
                    &format!(" * sech2_mean({height_pc} * per_height, p.rise_pc * per_height)");
            }
        }
    }
    if let Some(map) = &shape.map {
        factors +=
            &format!(" * ({} + {} * p.maps[{}])", float(map.base), float(map.gain), map.index);
    }
    if shape.rim {
        factors += " * p.rim";
    }
    let power = format!("exp2({} + log2_gain{exponent})", float(constant));
    format!("float {name}(Place p, float log2_gain) {{ {preamble}return {power}{factors}; }}")
}

fn float(value: f64) -> String {
    format!("({:e})", value as f32)
}

fn vec2(value: DVec2) -> String {
    format!("vec2({})", value.to_array().map(float).join(", "))
}

fn vec3(value: DVec3) -> String {
    format!("vec3({})", value.to_array().map(float).join(", "))
}
