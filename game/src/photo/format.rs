//! The kinds of file that a photo can be, and the view stored in each.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use starlens_engine::files::{Problem, TomlFile};

use super::{exr, fits, jpeg, png};

/// A kind of photo file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// As displayed, 8 bits a channel.
    #[default]
    Png,
    /// As displayed, 16 bits a channel.
    Png16,
    /// As displayed, compressed with loss.
    Jpeg,
    /// Linear Rec.709 in cd/m².
    Exr,
    /// V radiance in nW m⁻² sr⁻¹, with sky coordinates.
    Fits,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "exr" => Some(Self::Exr),
            "fits" | "fit" | "fts" => Some(Self::Fits),
            _ => None,
        }
    }

    /// Whether it holds physical light and not the picture as displayed.
    pub fn is_physical(self) -> bool {
        matches!(self, Self::Exr | Self::Fits)
    }

    /// The usual extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png | Self::Png16 => "png",
            Self::Jpeg => "jpg",
            Self::Exr => "exr",
            Self::Fits => "fits",
        }
    }
}

/// The view that a photo was taken with, or `None` if `path` is not named like a photo.
pub fn stored_view(path: &Path) -> Result<Option<TomlFile>, Problem> {
    let Some(format) = Format::of(path) else { return Ok(None) };
    let read = || {
        let file = BufReader::new(File::open(path)?);
        match format {
            Format::Png | Format::Png16 => png::read_view(file),
            Format::Jpeg => jpeg::read_view(file),
            Format::Exr => exr::read_view(file),
            Format::Fits => fits::read_view(file),
        }
    };
    let name = path.display().to_string();
    match read() {
        Ok(Some(text)) => Ok(Some(TomlFile::new(name, text))),
        Ok(None) => {
            let remedy = "Use a photo as Starlens saved it; image editors may drop the view.";
            Err(Problem::new(name, "it holds no Starlens view", remedy))
        }
        Err(error) => {
            let cause =
                format!("it cannot be read as {}: {error}", format.extension().to_uppercase());
            Err(Problem::new(name, cause, "Check the name, and that the file is whole."))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Cursor;

    use glam::{DVec3, UVec2, Vec3};
    use starlens_engine::camera::{Camera, Projection};

    use super::*;
    use crate::universe::Instant;

    /// Text that would end a card, a string or a segment early if it were not kept as text.
    const AWKWARD: &str = "name = 'Ori''s &'\r\nEND     \n# 100% ☉ ÿØ  ";

    fn photos(view: &str) -> [(&'static str, Vec<u8>); 4] {
        let (size, light) = (UVec2::new(2, 1), [Vec3::ONE; 2]);
        let camera = Camera::looking(DVec3::ZERO, DVec3::X, DVec3::Y, Projection::Panorama);
        let [mut a, mut b, mut c, mut d] = [(); 4].map(|()| Cursor::new(Vec::new()));
        png::write(&mut a, size, ::png::BitDepth::Eight, &[9; 6], view).unwrap();
        jpeg::write(&mut b, size, &[9; 6], view).unwrap();
        exr::write(&mut c, size, &light, view).unwrap();
        fits::write(&mut d, size, &light, &camera, Instant::from_tick(0), view).unwrap();
        [("a.PNG", a), ("b.jpeg", b), ("c.exr", c), ("d.fits", d)]
            .map(|(name, file)| (name, file.into_inner()))
    }

    #[test]
    fn every_format_gives_back_the_very_text() {
        let folder = tempfile::tempdir().unwrap();
        let view = AWKWARD.repeat(40);
        for (name, bytes) in photos(&view) {
            let path = folder.path().join(name);
            fs::write(&path, bytes).unwrap();
            assert_eq!(stored_view(&path).unwrap().unwrap().text(), view, "{name}");
        }
    }

    #[test]
    fn a_photo_cut_short_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in photos(AWKWARD) {
            let path = folder.path().join(name);
            for length in [0, 1, 9, 30, 50] {
                fs::write(&path, &bytes[..length]).unwrap();
                let problem = stored_view(&path).unwrap_err();
                assert!(problem.file.ends_with(name) && problem.cause.contains("cannot be read"));
            }
        }
    }

    #[test]
    fn other_pictures_and_other_files_are_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["plain.png", "plain.jpg"] {
            let path = folder.path().join(name);
            image::RgbImage::new(2, 2).save(&path).unwrap();
            assert_eq!(stored_view(&path).unwrap_err().cause, "it holds no Starlens view");
        }
        assert_eq!(stored_view(Path::new("face-on.toml")), Ok(None));
    }
}
