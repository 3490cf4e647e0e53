//! Contact sheets, for judging by eye.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use glam::UVec2;
use image::imageops::{FilterType, replace, resize};
use image::{ImageFormat, Rgb, RgbImage};
use starlens_engine::files::write_atomically;

use super::metrics::levels;

const CROP_PX: UVec2 = UVec2::new(128, 96);
const MAGNIFICATION: u32 = 3;
const FRAMES_SHOWN: u32 = 4;
const GUTTER_PX: u32 = 4;

/// The middle of a picture, as the metrics see it.
pub fn middle(picture: &[[u16; 4]], size: UVec2) -> RgbImage {
    let crop = CROP_PX.min(size);
    RgbImage::from_fn(crop.x, crop.y, |x, y| {
        let at = (size - crop) / 2 + UVec2::new(x, y);
        Rgb(levels(picture[(at.y * size.x + at.x) as usize]).round().as_u8vec3().into())
    })
}

/// Writes each run of crops as a row, with consecutive frames from left to right.
pub fn write(path: &Path, rows: &[&[RgbImage]]) -> Result<()> {
    let cell = UVec2::from(rows[0][0].dimensions()) * MAGNIFICATION;
    let size = (cell + GUTTER_PX) * UVec2::new(FRAMES_SHOWN, rows.len() as u32) - GUTTER_PX;
    let mut sheet = RgbImage::from_pixel(size.x, size.y, Rgb([255; 3]));
    for (row, crops) in (0..).zip(rows) {
        for (column, crop) in (0..FRAMES_SHOWN).zip(*crops) {
            let at = (UVec2::new(column, row) * (cell + GUTTER_PX)).as_i64vec2();
            replace(&mut sheet, &resize(crop, cell.x, cell.y, FilterType::Nearest), at.x, at.y);
        }
    }
    let mut png = Cursor::new(Vec::new());
    sheet.write_to(&mut png, ImageFormat::Png)?;
    Ok(write_atomically(path, png.get_ref())?)
}
