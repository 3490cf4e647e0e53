//! Taking a photo of a view and saving it.

use std::path::{Path, PathBuf};

use ::png::BitDepth;
use glam::UVec2;
use starlens_engine::files::{Problem, create_atomically};

use super::{Format, bracket, exr, fits, jpeg, png};
use crate::cli::GlobalOptions;
use crate::planetarium::{Capture, Planetarium};
use crate::view::View;

/// No one knows how many frames a picture needs; after this many the bar is halfway through it.
const TYPICAL_FRAMES: f32 = 12.0;

/// A photo to take.
#[derive(Clone)]
pub struct Request {
    /// What it shows.
    pub view: View,
    /// Its size in pixels.
    pub size: UVec2,
    /// Its kind.
    pub format: Format,
    /// Where it goes.
    pub path: PathBuf,
    /// Whether a file already there may be replaced.
    pub replace: bool,
}

/// How far an export has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What it is doing.
    pub task: &'static str,
    /// From 0 to 1.
    pub share: f32,
}

impl Progress {
    /// Before the first frame.
    pub const STARTING: Self = Self { task: "Loading", share: 0.0 };
    const SAVING: Self = Self { task: "Saving", share: 0.9 };

    fn drawing(exposure: u32, exposures: u32, frame: u32) -> Self {
        let converged = frame as f32 / (frame as f32 + TYPICAL_FRAMES);
        let drawn = (exposure as f32 + converged) / exposures as f32;
        Self { task: "Drawing", share: drawn * Self::SAVING.share }
    }
}

/// Whether saving to `path` would destroy something.
pub fn is_taken(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file())
}

/// Draws the view until it converges, on a device of its own, and saves it atomically.
pub fn export(
    options: &GlobalOptions,
    request: &Request,
    progress: &mut dyn FnMut(Progress),
) -> anyhow::Result<()> {
    let Request { view, size, format, path, .. } = request;
    let (size, text) = (*size, view.to_toml());
    check_destination(request)?;
    progress(Progress::STARTING);

    // The draft is opened first, so that a folder which cannot be written fails before the wait.
    let saved = create_atomically(path, |out| -> anyhow::Result<()> {
        let mut planetarium = Planetarium::new(options)?;
        if let Format::Exr | Format::Fits = format {
            let (mut pinned, mut camera, mut exposures) = (view.clone(), None, 0);
            let light = bracket::merge(|ev| {
                pinned.sensor.ev = Some(ev);
                let report =
                    |frame| progress(Progress::drawing(exposures, bracket::MOST_EXPOSURES, frame));
                let photo = planetarium.photograph(&pinned, size, Capture::Light, report)?;
                (camera, exposures) = (Some(photo.camera), exposures + 1);
                anyhow::Ok(photo.bytes)
            })?;
            progress(Progress::SAVING);
            match camera.filter(|_| *format == Format::Fits) {
                Some(camera) => fits::write(out, size, &light, &camera, view.time, &text)?,
                None => exr::write(out, size, &light, &text)?,
            }
        } else {
            let capture =
                if *format == Format::Png16 { Capture::Display16 } else { Capture::Display8 };
            let report = |frame| progress(Progress::drawing(0, 1, frame));
            let rgba = planetarium.photograph(view, size, capture, report)?.bytes;
            progress(Progress::SAVING);
            match format {
                Format::Png16 => {
                    png::write(out, size, BitDepth::Sixteen, &big_endian_rgb16(&rgba), &text)?
                }
                Format::Jpeg => jpeg::write(out, size, &rgb8(&rgba), &text)?,
                _ => png::write(out, size, BitDepth::Eight, &rgb8(&rgba), &text)?,
            }
        }
        // The name may have been taken while the picture was drawn.
        Ok(check_destination(request)?)
    });
    saved.map_err(|error| match error.downcast::<std::io::Error>() {
        Ok(error) => {
            let remedy = "Check the folder, its permissions and the free space.";
            Problem::new(path.display(), format!("it cannot be written: {error}"), remedy).into()
        }
        Err(other) => other,
    })
}

fn check_destination(Request { path, replace, .. }: &Request) -> Result<(), Problem> {
    if path.exists() && !path.is_file() {
        return Err(Problem::new(
            path.display(),
            "it is not an ordinary file",
            "Choose another name.",
        ));
    }
    if is_taken(path) && !replace {
        let remedy = "Choose another name, or replace it with `render --force`.";
        return Err(Problem::new(path.display(), "it already exists", remedy));
    }
    Ok(())
}

fn rgb8(rgba: &[u8]) -> Vec<u8> {
    rgba.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
}

fn big_endian_rgb16(rgba: &[u8]) -> Vec<u8> {
    let texels = rgba.as_chunks::<2>().0.chunks_exact(4);
    texels
        .flat_map(|texel| &texel[..3])
        .flat_map(|&sample| u16::from_ne_bytes(sample).to_be_bytes())
        .collect()
}
