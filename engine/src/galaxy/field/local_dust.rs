//! The dust around the Sun, fitted so that the field shows the real sky.
//!
//! It lies on nested spheres. Each has a coarse map of optical depth by direction, and one fine map
//! multiplies them all. Directions are measured; distances are modelled.
//!
//! The sky tells only what dust does to light that travels toward the Sun. So the spheres absorb as
//! aligned flakes would, most along their radii, and the field's invented dust does the rest.
//! `galaxy/local_dust.glsl` is the GPU twin.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::io::Cursor;

use glam::{DVec2, DVec3, UVec2};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, GrayImage, ImageFormat, ImageReader, ImageResult};
use xxhash_rust::xxh3::xxh3_64;

use super::pyramid::Pyramid;
use super::{Field, ease};

/// How many spheres there are.
pub const SHELLS: usize = 20;
/// The radius of the first.
pub const NEAREST_PC: f64 = 135.0;
/// The radius doubles in this many.
pub const SHELLS_PER_OCTAVE: f64 = 4.0;
/// Half a shell's thickness, as a share of its radius.
pub const HALF_THICKNESS: f64 = 0.04;
/// The maps cover sines of latitude within this: 45° each side of the plane.
pub const LATITUDE_SINE: f64 = FRAC_1_SQRT_2;
/// Invented dust begins to return at this sine of latitude.
pub const FADING_SINE: f64 = 0.55;
/// It also returns between these distances from the Sun.
pub const FADING_PC: [f64; 2] = [4200.0, 6000.0];
/// A line that passes the Sun by more than this meets only invented dust.
pub const WIDEST_MISS_PC: f64 = 1500.0;
/// Seen aslant, a shell's maps are magnified, so it also takes on the veils' picture. This is the
/// picture's width, its greatest share, and the sine of the slant at which it has that.
pub const ROUGHNESS: [f64; 3] = [260.0, 0.7, 0.3];
/// The greatest optical depth in a coarse map.
pub const MOST_DEPTH_V: f64 = 12.0;
/// The fine map multiplies by up to this many doublings, or halvings.
pub const DETAIL_OCTAVES: f64 = 4.0;

/// Begins the file, and changes with its layout.
const MAGIC: &[u8; 8] = b"SLDUST02";
const JPEG_QUALITIES: [u8; 2] = [70, 88];
const MOST_TEXELS: u64 = 1 << 25;

/// Values by direction. Longitude rises along a row from 0°, and rows rise evenly in the sine of
/// latitude.
#[derive(Clone, Copy, Debug)]
pub struct SkyMaps<'a> {
    /// The size of each map.
    pub size: UVec2,
    /// One map after another.
    pub values: &'a [f64],
}

/// The shells' maps.
#[derive(Debug)]
pub struct LocalDust {
    pub(in crate::galaxy) shells: Pyramid,
    pub(in crate::galaxy) detail: Pyramid,
    pub(in crate::galaxy) hash: u64,
}

/// The radius of a shell.
pub fn radius_pc(shell: usize) -> f64 {
    NEAREST_PC * libm::exp2(shell as f64 / SHELLS_PER_OCTAVE)
}

/// The unit direction at a point of the maps.
pub fn direction(uv: DVec2) -> DVec3 {
    let ((sin_l, cos_l), sin_b) = (libm::sincos(TAU * uv.x), LATITUDE_SINE * (2.0 * uv.y - 1.0));
    let cos_b = (1.0 - sin_b * sin_b).sqrt();
    DVec3::new(cos_b * cos_l, sin_b, -cos_b * sin_l)
}

/// The share of the field's invented dust and gas that the measured sky replaces, for light that
/// passes an offset from the Sun in a unit direction.
pub(super) fn measured_share(offset_pc: DVec3, heading: DVec3) -> f64 {
    let (outward, distance_pc) = offset_pc.normalize_and_length();
    let [whole_pc, gone_pc] = FADING_PC;
    outward.dot(heading).powi(8)
        * nearness(offset_pc.cross(heading).length_squared())
        * ease((gone_pc - distance_pc) / (gone_pc - whole_pc))
        * ease((LATITUDE_SINE - outward.y.abs()) / (LATITUDE_SINE - FADING_SINE))
}

/// 1 for a line through the Sun, and 0 for one that misses it widely.
fn nearness(miss_pc2: f64) -> f64 {
    (1.0 - miss_pc2 / WIDEST_MISS_PC.powi(2)).max(0.0).powi(2)
}

impl LocalDust {
    /// Clear along every line from the Sun.
    pub fn empty() -> Self {
        let [shells, detail] = [SHELLS, 1].map(|maps| Pyramid::of_sky(UVec2::ONE, vec![0.0; maps]));
        Self { shells, detail, hash: 0 }
    }

    /// A file of each shell's V optical depth and of the factor on them all: two greyscale JPEG
    /// pictures, after the first's length and before a checksum.
    pub fn encode(depths_v: SkyMaps, detail: SkyMaps) -> ImageResult<Vec<u8>> {
        let jpeg = |maps: SkyMaps, quality: u8, share: fn(f64) -> f64| -> ImageResult<Vec<u8>> {
            let codes: Vec<u8> =
                maps.values.iter().map(|&value| (255.0 * share(value)).round() as u8).collect();
            let (mut bytes, rows) = (Vec::new(), codes.len() as u32 / maps.size.x);
            let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
            encoder.encode(&codes, maps.size.x, rows, ExtendedColorType::L8)?;
            Ok(bytes)
        };
        // A cube root spends the codes on thin dust.
        let shells = jpeg(depths_v, JPEG_QUALITIES[0], |depth| (depth / MOST_DEPTH_V).cbrt())?;
        let detail = jpeg(detail, JPEG_QUALITIES[1], |by| 0.5 + 0.5 * by.log2() / DETAIL_OCTAVES)?;
        let mut file =
            [&MAGIC[..], &(shells.len() as u32).to_le_bytes(), &shells, &detail].concat();
        file.extend(xxh3_64(&file).to_le_bytes());
        Ok(file)
    }

    /// Reads what [`Self::encode`] wrote, or says what is wrong with it.
    pub fn decode(file: &[u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "it is damaged or cut short";
        let body = file.strip_prefix(MAGIC).ok_or("it is not local dust in format 2")?;
        let (body, checksum) = body.split_last_chunk().ok_or(DAMAGED)?;
        let hash = xxh3_64(&file[..MAGIC.len() + body.len()]);
        let (length, pictures) =
            body.split_first_chunk().filter(|_| hash.to_le_bytes() == *checksum).ok_or(DAMAGED)?;
        let (shells, detail) =
            pictures.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(DAMAGED)?;
        let read = |jpeg: &[u8], maps: u32, value: fn(f64) -> f64| {
            let picture = read_grey(jpeg).filter(|it| it.height().is_multiple_of(maps))?;
            let values: [f32; 256] = std::array::from_fn(|code| value(code as f64 / 255.0) as f32);
            let size = UVec2::new(picture.width(), picture.height() / maps);
            Some(Pyramid::of_sky(size, picture.iter().map(|&at| values[usize::from(at)]).collect()))
        };
        let (shells, detail) = rayon::join(
            || read(shells, SHELLS as u32, |share| MOST_DEPTH_V * share.powi(3)),
            || read(detail, 1, |share| libm::exp2(DETAIL_OCTAVES * (2.0 * share - 1.0))),
        );
        let (shells, detail) = shells.zip(detail).ok_or("its maps are unreadable or too large")?;
        Ok(Self { shells, detail, hash })
    }

    /// A shell's coarse map at a point.
    pub fn shell_v(&self, shell: usize, uv: DVec2) -> f64 {
        self.shells.at(uv, shell as u32, 0.0)
    }

    /// A shell's V optical depth at a point of the maps, as seen in pixels of this angle.
    fn depth_v(&self, shell: usize, uv: DVec2, pixel_angle_rad: f64) -> f64 {
        let read = |maps: &Pyramid, layer| {
            maps.at(uv, layer, pixel_angle_rad * f64::from(maps.desc.size.x) / TAU)
        };
        read(&self.shells, shell as u32) * read(&self.detail, 0)
    }

    /// The V optical depth between two points of its field, for a pixel of this width.
    pub(super) fn depth_between(
        &self,
        field: &Field,
        ends_pc: [DVec3; 2],
        footprint_pc: f64,
    ) -> f64 {
        let [from_pc, to_pc] = ends_pc.map(|end_pc| end_pc - field.sun_pc());
        let (heading, length_pc) = (to_pc - from_pc).normalize_and_length();
        let start_pc = from_pc.dot(heading);
        let pass_pc = from_pc - heading * start_pc;
        let nearness = nearness(pass_pc.length_squared());
        let shell_at = |distance_pc: f64| SHELLS_PER_OCTAVE * libm::log2(distance_pc / NEAREST_PC);
        let [least_pc, most_pc] =
            [-0.5, 0.5].map(|end| (from_pc.midpoint(to_pc).length() + end * length_pc).max(1.0));
        let shells = (shell_at(least_pc) - 0.5).ceil() as usize
            ..((shell_at(most_pc) + 1.5) as usize).min(SHELLS);
        let crossing = |shell: usize, side: f64| {
            let radius_pc = radius_pc(shell);
            let along_pc =
                side * (radius_pc * radius_pc - pass_pc.length_squared()).max(0.0).sqrt();
            let passed =
                |at_pc| ease(0.5 + 0.5 * (at_pc - along_pc) / (HALF_THICKNESS * radius_pc));
            let through = passed(start_pc + length_pc) - passed(start_pc);
            let outward = (pass_pc + heading * along_pc) / radius_pc;
            if through == 0.0 || outward.y.abs() >= LATITUDE_SINE {
                return 0.0;
            }
            let u = libm::atan2(-outward.z, outward.x) / TAU;
            let uv = DVec2::new(u, 0.5 + outward.y / (2.0 * LATITUDE_SINE));
            let cosine = along_pc.abs() / radius_pc;
            let [tile_pc, most, sine] = ROUGHNESS;
            let tiles = DVec2::new(
                u * (TAU * radius_pc / tile_pc).round(),
                outward.y * radius_pc / tile_pc,
            );
            let shift = shell as f64 * DVec2::new(0.5698, 0.7549);
            let rough =
                most * field.veiled_share(0.0) * ease(pass_pc.length() / (sine * radius_pc));
            let picture = field.veil_picture(tiles + shift, footprint_pc / tile_pc);
            let depth_v = self.depth_v(shell, uv, footprint_pc / radius_pc);
            through * cosine.powi(7) * depth_v * (1.0 + rough * (picture - 1.0))
        };
        nearness * shells.map(|shell| crossing(shell, -1.0) + crossing(shell, 1.0)).sum::<f64>()
    }
}

fn read_grey(jpeg: &[u8]) -> Option<GrayImage> {
    let mut reader = ImageReader::with_format(Cursor::new(jpeg), ImageFormat::Jpeg);
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(16_384), Some(16_384));
    limits.max_alloc = Some(MOST_TEXELS);
    reader.limits(limits);
    Some(reader.decode().ok()?.into_luma8())
}
