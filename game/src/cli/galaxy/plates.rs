//! `starlens galaxy plates`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Value, json};
use starlens_engine::camera::Projection;
use starlens_engine::files::write_atomically;
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::reference::plates::{
    self, Plate, STRETCH_SOFTENING_NW, STRETCH_WHITE_NW,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::cli::{print, print_json};
use crate::options::parse_size;

/// The layout of `report.json` and the raw files.
const FORMAT: u32 = 1;
/// A plate this large takes ten minutes of processor time and under 2 GB.
const MOST_PIXELS: u32 = 1 << 22;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", default_value = "plates")]
    output: PathBuf,
    /// The size of every plate
    #[arg(long, value_name = "WxH", default_value = "256x128", value_parser = parse_size)]
    size: UVec2,
}

pub(super) fn run(field: &Field, args: &Args, json: bool) -> anyhow::Result<()> {
    let Args { output, size } = args;
    anyhow::ensure!(
        size.element_product() <= MOST_PIXELS,
        "A plate has at most {MOST_PIXELS} pixels. Choose a smaller --size, or use `starlens render`."
    );
    std::fs::create_dir_all(output)
        .with_context(|| format!("cannot create {}", output.display()))?;
    let plates = plates::expose(field, *size);
    let entries = plates.iter().map(|plate| write_plate(output, plate, *size));
    let report = json!({
        "format": FORMAT,
        "field": field.manifest(),
        "size": size,
        "sampling": "settled",
        "raw": "little-endian f64 RGB, top row first; green is V radiance in nW m^-2 sr^-1",
        "stretch": {
            "formula": "sRGB(asinh(radiance / softening_nw) / asinh(white_nw / softening_nw))",
            "softening_nw": STRETCH_SOFTENING_NW,
            "white_nw": STRETCH_WHITE_NW,
        },
        "plates": entries.collect::<anyhow::Result<Vec<_>>>()?,
    });
    write(output, "report.json", format!("{report:#}\n").as_bytes())?;
    match json {
        true => print_json(&report),
        false => print(format_args!(
            "field {}\nwrote {} plates and report.json to {}",
            field.manifest(),
            plates.len(),
            output.display()
        )),
    }
}

/// Writes a plate's two files and gives its entry in the report.
fn write_plate(folder: &Path, plate: &Plate, size: UVec2) -> anyhow::Result<Value> {
    let Plate { name, camera, radiance_nw } = plate;
    let channels = radiance_nw.iter().flat_map(|pixel| pixel.to_array());
    let raw: Vec<u8> = channels.flat_map(f64::to_le_bytes).collect();
    let mut png = Vec::new();
    let codes = plate.stretched_srgb();
    PngEncoder::new(&mut png).write_image(&codes, size.x, size.y, ExtendedColorType::Rgb8)?;
    let (png_name, raw_name) = (format!("{name}.png"), format!("{name}.f64"));
    write(folder, &png_name, &png)?;
    write(folder, &raw_name, &raw)?;

    let (projection, fov_deg) = match camera.projection {
        Projection::Perspective { fov_rad } => ("perspective", fov_rad.to_degrees()),
        Projection::Fisheye { fov_rad } => ("fisheye", fov_rad.to_degrees()),
        Projection::Panorama => ("panorama", 180.0),
    };
    let v_nw = || radiance_nw.iter().map(|pixel| pixel.y);
    Ok(json!({
        "name": name,
        "png": png_name,
        "raw": raw_name,
        "raw_xxh3": format!("{:016x}", xxh3_64(&raw)),
        "position_pc": camera.position_pc,
        "orientation_xyzw": camera.orientation,
        "projection": projection,
        "fov_deg": fov_deg,
        "pixel_angle_rad": camera.pixel_angle_rad(size.y),
        "mean_v_nw": v_nw().sum::<f64>() / radiance_nw.len() as f64,
        "peak_v_nw": v_nw().fold(0.0, f64::max),
    }))
}

fn write(folder: &Path, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
    let path = folder.join(name);
    write_atomically(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
