//! Contact sheets, for judging by eye.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use glam::UVec2;
use image::{ImageFormat, Rgb, RgbImage};
use starlens_engine::files::write_atomically;

use super::metrics::{Pixels, levels};

const CROP_PX: UVec2 = UVec2::new(128, 96);
const MAGNIFICATION: u32 = 3;
const FRAMES_SHOWN: u32 = 4;
const GUTTER_PX: u32 = 4;

/// Writes the middle of each run of pictures as a row, with consecutive frames from left to right.
pub fn write(path: &Path, size: UVec2, rows: &[&[Pixels]]) -> Result<()> {
    let crop = CROP_PX.min(size);
    let pitch = crop * MAGNIFICATION + GUTTER_PX;
    let sheet_size = pitch * UVec2::new(FRAMES_SHOWN, rows.len() as u32) - GUTTER_PX;
    let sheet = RgbImage::from_fn(sheet_size.x, sheet_size.y, |x, y| {
        let (cell, within) = (UVec2::new(x, y) / pitch, UVec2::new(x, y) % pitch / MAGNIFICATION);
        if within.cmpge(crop).any() {
            return Rgb([255; 3]);
        }
        let at = (size - crop) / 2 + within;
        let pixel = rows[cell.y as usize][cell.x as usize][(at.y * size.x + at.x) as usize];
        Rgb(levels(pixel).round().to_array().map(|level| level as u8))
    });
    let mut png = Cursor::new(Vec::new());
    sheet.write_to(&mut png, ImageFormat::Png)?;
    Ok(write_atomically(path, png.get_ref())?)
}
