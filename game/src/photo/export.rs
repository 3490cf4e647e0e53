//! Taking a photo of a view and saving it.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use ::png::BitDepth;
use glam::{UVec2, Vec3};
use starlens_engine::camera::Camera;
use starlens_engine::files::{Problem, create_atomically};
use starlens_engine::graph::GraphError;

use super::{Format, bracket, exr, fits, jpeg, png};
use crate::options::GlobalOptions;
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

impl Request {
    /// What to tell the player once the photo is saved.
    pub fn receipt(&self) -> String {
        let is_composite = self.view.sensor.is_enhanced() && !self.format.is_physical();
        let label = if is_composite { ", an Enhanced composite" } else { "" };
        format!("Saved {} at {}x{}{label}", self.path.display(), self.size.x, self.size.y)
    }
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
    check_destination(request)?;
    check_writable(&request.path)?;
    progress(Progress::STARTING);
    let negative = expose(&mut Planetarium::new(options)?, request, progress)?;
    progress(Progress::SAVING);
    negative.save(request, &request.view.to_toml())
}

/// A picture that has been drawn and not yet encoded.
pub(super) enum Negative {
    /// sRGBA as displayed.
    Display(Vec<u8>),
    /// Linear Rec.709 in cd/m², and the camera that saw it.
    Light(Vec<Vec3>, Camera),
}

/// Draws the view until it converges.
pub(super) fn expose(
    planetarium: &mut Planetarium,
    Request { view, size, format, .. }: &Request,
    progress: &mut dyn FnMut(Progress),
) -> Result<Negative, GraphError> {
    if !format.is_physical() {
        let capture = if *format == Format::Png16 { Capture::Display16 } else { Capture::Display8 };
        let report = |frame| progress(Progress::drawing(0, 1, frame));
        return Ok(Negative::Display(planetarium.photograph(view, *size, capture, report)?.bytes));
    }
    let (mut pinned, mut taken) = (view.clone(), 0);
    let light = bracket::merge(|ev| {
        pinned.sensor.ev = Some(ev);
        taken += 1;
        let report = |frame| progress(Progress::drawing(taken - 1, bracket::MOST_EXPOSURES, frame));
        planetarium.photograph(&pinned, *size, Capture::Light, report).map(|photo| photo.bytes)
    })?;
    Ok(Negative::Light(light, planetarium.stage.observatory.camera(view.projection())))
}

impl Negative {
    /// Writes the file atomically, with `text` stored in it as its view.
    pub fn save(&self, request: &Request, text: &str) -> anyhow::Result<()> {
        let Request { view, size, format, path, .. } = request;
        // The name may have been taken while the picture was drawn.
        check_destination(request)?;
        let written = create_atomically(path, |out| match (self, format) {
            (Self::Light(light, camera), Format::Fits) => {
                fits::write(out, *size, light, camera, view.time, text)
            }
            (Self::Light(light, _), _) => exr::write(out, *size, light, text),
            (Self::Display(rgba), Format::Png16) => {
                png::write(out, *size, BitDepth::Sixteen, &big_endian_rgb16(rgba), text)
            }
            (Self::Display(rgba), Format::Jpeg) => jpeg::write(out, *size, &rgb8(rgba), text),
            (Self::Display(rgba), _) => png::write(out, *size, BitDepth::Eight, &rgb8(rgba), text),
        });
        Ok(written.map_err(|error| unwritable(path, error))?)
    }
}

/// Opens a draft and abandons it, so that a bad folder fails before the wait and not after.
pub(super) fn check_writable(path: &Path) -> Result<(), Problem> {
    match create_atomically(path, |_| Err(None::<io::Error>)) {
        Err(Some(error)) => Err(unwritable(path, error)),
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, error: impl Display) -> Problem {
    let remedy = "Check the folder, its permissions and the free space.";
    Problem::new(path.display(), format!("it cannot be written: {error}"), remedy)
}

pub(super) fn check_destination(Request { path, replace, .. }: &Request) -> Result<(), Problem> {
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
