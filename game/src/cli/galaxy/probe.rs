//! `starlens galaxy sample` and `starlens galaxy ray`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;
use serde_json::json;
use starlens_engine::camera::direction_from_lb;
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::reference::{RayOptions, Sampling};

use crate::cli::{print, print_json};
use crate::universe::stars::MAG_PER_OPTICAL_DEPTH;

/// Positions and lengths end at a gigaparsec.
const MOST_PC: f64 = 1e9;

#[derive(clap::Args)]
pub(super) struct SampleArgs {
    /// Galactocentric parsecs, +y north [default: the Sun]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    at: Option<DVec3>,
    /// Dust texture finer than this takes its mean
    #[arg(long, value_name = "PC", default_value = "0", value_parser = within(0.0, MOST_PC))]
    footprint: f64,
}

#[derive(clap::Args)]
pub(super) struct RayArgs {
    /// The eye, in galactocentric parsecs, +y north [default: the Sun]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    from: Option<DVec3>,
    /// Galactic longitude and latitude, in degrees
    #[arg(long, value_name = "L,B", allow_hyphen_values = true, value_parser = bearing)]
    toward: [f64; 2],
    /// The step law
    #[arg(long, alias = "profile", default_value = "settled", value_parser = sampling())]
    sampling: Sampling,
    /// The longest interval
    #[arg(long, value_name = "PC", default_value = "100", value_parser = within(0.05, MOST_PC))]
    max_step: f64,
    /// End the ray here [default: where it leaves the field]
    #[arg(long, value_name = "PC", value_parser = within(0.0, MOST_PC))]
    length: Option<f64>,
    /// Filter the dust's texture to a pixel this wide; 0 is the exact field
    #[arg(long, value_name = "RAD", default_value = "0", value_parser = within(0.0, 1.0))]
    pixel_angle: f64,
}

pub(super) fn sample(field: &Field, args: &SampleArgs, json: bool) -> anyhow::Result<()> {
    let at_pc = args.at.unwrap_or(field.sun_pc());
    let column = field.column(at_pc.x, at_pc.z);
    let extinction_per_pc = column.extinction_per_pc(at_pc.y, args.footprint);
    let rows: Vec<_> = std::iter::zip(field.populations(), column.densities_per_pc3(at_pc.y))
        .map(|(kind, stars)| (kind.name.as_str(), stars, stars * kind.luminosity_solar))
        .collect();
    let stars: f64 = rows.iter().map(|row| row.1).sum();
    let gas = column.gas_solar_per_pc3(at_pc.y);
    let light = gas + rows.iter().map(|row| row.2).sum::<f64>();
    if json {
        let populations = rows.iter().map(|(name, stars, light)| {
            json!({ "name": name, "stars_per_pc3": stars, "emission_solar_per_pc3": light })
        });
        return print_json(&json!({
            "field": field.manifest(),
            "position_pc": at_pc,
            "midplane_pc": column.midplane_pc,
            "stars_per_pc3": stars,
            "emission_solar_per_pc3": light,
            "gas_solar_per_pc3": gas,
            "extinction_v_per_pc": extinction_per_pc,
            "populations": populations.collect::<Vec<_>>(),
        }));
    }
    print(format_args!("field {}\nat {at_pc} pc\n", field.manifest()))?;
    print(format_args!("{:<16}{:>14}{:>14}", "population", "stars/pc³", "Suns/pc³, V"))?;
    for (name, stars, light) in rows.into_iter().chain([("gas", 0.0, gas), ("all", stars, light)]) {
        print(format_args!("{name:<16}{stars:>14.5e}{light:>14.5e}"))?;
    }
    let mag_per_kpc = 1000.0 * MAG_PER_OPTICAL_DEPTH * extinction_per_pc;
    print(format_args!("\nV extinction {extinction_per_pc:.5e} /pc ({mag_per_kpc:.4} mag/kpc)"))
}

pub(super) fn ray(field: &Field, args: &RayArgs, json: bool) -> anyhow::Result<()> {
    let (from_pc, [l_deg, b_deg]) = (args.from.unwrap_or(field.sun_pc()), args.toward);
    let options = RayOptions {
        sampling: args.sampling,
        max_step_pc: args.max_step,
        length_pc: args.length.unwrap_or(f64::INFINITY),
        pixel_angle_rad: args.pixel_angle,
        ..RayOptions::default()
    };
    let ray = field.ray(from_pc, direction_from_lb(l_deg, b_deg), &options);
    let (radiance_nw, depth_v) = (ray.radiance_nw(), ray.optical_depth_v);
    let transmittance = field.transmittance(depth_v);
    let rows = field.populations().iter().enumerate().map(|(index, kind)| {
        (kind.name.as_str(), ray.population_radiance_nw[index].y, ray.stars_per_pc2[index])
    });
    if json {
        let populations = rows.map(|(name, radiance_nw, stars)| {
            json!({ "name": name, "radiance_v_nw": radiance_nw, "stars_per_pc2": stars })
        });
        return print_json(&json!({
            "field": field.manifest(),
            "from_pc": from_pc,
            "toward_lb_deg": args.toward,
            "sampling": args.sampling,
            "pixel_angle_rad": args.pixel_angle,
            "steps": ray.steps,
            "radiance_v_nw": radiance_nw.y,
            "radiance_rgb_nw": radiance_nw,
            "gas_radiance_v_nw": ray.gas_radiance_nw.y,
            "scattered_radiance_v_nw": ray.scattered_radiance_nw.y,
            "optical_depth_v": depth_v,
            "transmittance_rgb": transmittance,
            "populations": populations.collect::<Vec<_>>(),
        }));
    }
    print(format_args!("field {}", field.manifest()))?;
    print(format_args!(
        "from {from_pc} pc toward l {l_deg}°, b {b_deg}°, in {} steps\n",
        ray.steps
    ))?;
    print(format_args!("{:<16}{:>14}{:>14}", "population", "V, nW/m²/sr", "stars/pc²"))?;
    let all = ("all", radiance_nw.y, ray.stars_per_pc2.iter().sum());
    let gas = ("gas", ray.gas_radiance_nw.y, 0.0);
    let scattered = ("scattered", ray.scattered_radiance_nw.y, 0.0);
    for (name, radiance_nw, stars) in rows.chain([gas, scattered, all]) {
        print(format_args!("{name:<16}{radiance_nw:>14.4}{stars:>14.4}"))?;
    }
    let extinction_mag = MAG_PER_OPTICAL_DEPTH * depth_v;
    print(format_args!("\nRGB radiance {radiance_nw:.4}"))?;
    print(format_args!("V optical depth {depth_v:.5} ({extinction_mag:.4} mag)"))?;
    print(format_args!("RGB transmittance {transmittance:.6}"))
}

fn sampling() -> impl TypedValueParser<Value = Sampling> {
    PossibleValuesParser::new(["reference", "observer", "settled"])
        .try_map(|name| serde_json::from_value(name.into()))
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = numbers(text).map(|[number]| number).filter(|n| (least..=most).contains(n));
        number.ok_or_else(|| format!("write a number from {least} to {most}"))
    }
}

fn position(text: &str) -> Result<DVec3, &'static str> {
    let position = numbers(text).map(DVec3::from).filter(|at| at.abs().max_element() <= MOST_PC);
    position.ok_or("write three numbers within ±1e9, such as -8178,20.8,0")
}

fn bearing(text: &str) -> Result<[f64; 2], &'static str> {
    let bearing = numbers(text).filter(|[l, b]| l.abs() <= 720.0 && b.abs() <= 90.0);
    bearing.ok_or("write a longitude and a latitude from -90 to 90, such as 0,-5")
}

/// Finite numbers between commas, as typed or as pasted from a view or a table.
fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let text = text.trim().trim_matches(['[', ']', '(', ')']).replace('−', "-");
    let number = |part: &str| part.trim().parse().ok().filter(|n: &f64| n.is_finite());
    text.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}
