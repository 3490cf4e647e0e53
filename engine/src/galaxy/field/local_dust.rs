//! The dust around the Sun, fitted so that the field shows the real sky.
//!
//! It is two shells. For each direction from the Sun, a shell has an optical depth and a distance,
//! about which that depth is spread as a logistic in log distance. Directions are measured;
//! distances are modelled. `galaxy/local_dust.glsl` is the GPU twin.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::fmt;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use glam::{DVec2, DVec3, UVec2};
use xxhash_rust::xxh3::xxh3_64;

/// The map covers sines of latitude within this: 45° each side of the plane.
pub const LATITUDE_SINE: f64 = FRAC_1_SQRT_2;
/// The logistic's scale in ln distance, for the shell of sharp clouds and that of haze.
pub const SHELL_WIDTHS: [f64; 2] = [0.022, 0.3];
/// The nearest and farthest that a shell can be.
pub const DISTANCE_PC: [f64; 2] = [130.0, 1600.0];
/// The greatest optical depth of a shell.
pub const MOST_DEPTH_V: f64 = 4.0;
/// No local dust lies beyond this. The haze is cut off, and the clouds have long ended.
pub const REACH_PC: f64 = 2500.0;

/// Begins the file, and changes with its layout.
const MAGIC: &[u8; 8] = b"SLDUST01";
const MOST_TEXELS: u64 = 1 << 24;

/// One shell in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shell {
    /// Its V optical depth.
    pub depth_v: f64,
    /// log2 of its distance in parsecs.
    pub log2_distance: f64,
}

impl Shell {
    /// The share of a shell of this width that is nearer than a distance.
    pub fn share_within(&self, width: f64, log2_distance: f64) -> f64 {
        1.0 / (1.0 + libm::exp2((self.log2_distance - log2_distance) / width))
    }

    /// Depth is stored as a square root, which spends the codes on thin dust.
    fn codes(&self) -> [u8; 2] {
        let [nearest, farthest] = DISTANCE_PC.map(libm::log2);
        let shares = [
            (self.depth_v / MOST_DEPTH_V).sqrt(),
            (self.log2_distance - nearest) / (farthest - nearest),
        ];
        shares.map(|share| (255.0 * share).round() as u8)
    }

    fn from_codes(codes: [u8; 2]) -> Self {
        let [nearest, farthest] = DISTANCE_PC.map(libm::log2);
        let [root, distance] = codes.map(|code| f64::from(code) / 255.0);
        Self {
            depth_v: MOST_DEPTH_V * root * root,
            log2_distance: nearest + (farthest - nearest) * distance,
        }
    }
}

/// Both shells over the sky. Longitude rises along a row from 0°, and rows rise evenly in the sine
/// of latitude.
pub struct LocalDust {
    pub(in crate::galaxy) size: UVec2,
    /// Each shell's depth and log2 distance.
    pub(in crate::galaxy) texels: Vec<[f32; 4]>,
    pub(in crate::galaxy) hash: u64,
}

impl fmt::Debug for LocalDust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LocalDust({}, {:016x})", self.size, self.hash)
    }
}

impl LocalDust {
    /// The unit direction at a point of the map.
    pub fn direction(uv: DVec2) -> DVec3 {
        let ((sin_l, cos_l), sin_b) =
            (libm::sincos(TAU * uv.x), LATITUDE_SINE * (2.0 * uv.y - 1.0));
        let cos_b = (1.0 - sin_b * sin_b).sqrt();
        DVec3::new(cos_b * cos_l, sin_b, -cos_b * sin_l)
    }

    /// A file of these shells: the size, then four compressed planes of differences between codes.
    pub fn encode(size: UVec2, shells: &[[Shell; 2]]) -> std::io::Result<Vec<u8>> {
        let header = [&MAGIC[..], &size.x.to_le_bytes(), &size.y.to_le_bytes()].concat();
        let mut file = ZlibEncoder::new(header, Compression::best());
        for plane in 0..4 {
            let codes = shells.iter().map(|pair| pair[plane / 2].codes()[plane % 2]);
            let differences =
                codes.scan(0, |last, code| Some(code.wrapping_sub(std::mem::replace(last, code))));
            file.write_all(&differences.collect::<Vec<u8>>())?;
        }
        file.finish()
    }

    /// Reads what [`Self::encode`] wrote, or says what is wrong with it.
    pub fn decode(file: &[u8]) -> Result<Self, &'static str> {
        let body = file.strip_prefix(MAGIC).ok_or("it is not local dust in format 1")?;
        let ([width, height], _) = body.get(..8).ok_or("it is cut short")?.as_chunks() else {
            return Err("it is cut short");
        };
        let size = UVec2::new(u32::from_le_bytes(*width), u32::from_le_bytes(*height));
        let count = size.as_u64vec2().element_product();
        if size.min_element() < 2 || size.max_element() > 16_384 || count > MOST_TEXELS {
            return Err("its size is out of range");
        }
        let mut differences = Vec::new();
        let read = ZlibDecoder::new(&body[8..]).take(4 * count + 1).read_to_end(&mut differences);
        if read.ok() != Some(4 * count as usize) {
            return Err("it is damaged or cut short");
        }
        let values: [_; 256] = std::array::from_fn(|code| Shell::from_codes([code as u8; 2]));
        let mut texels = vec![[0.0; 4]; count as usize];
        for (plane, differences) in differences.chunks(count as usize).enumerate() {
            let mut code = 0_u8;
            for (texel, &difference) in texels.iter_mut().zip(differences) {
                code = code.wrapping_add(difference);
                let Shell { depth_v, log2_distance } = values[usize::from(code)];
                texel[plane] = [depth_v, log2_distance][plane % 2] as f32;
            }
        }
        Ok(Self { size, texels, hash: xxh3_64(file) })
    }

    /// V optical depth per parsec at an offset from the Sun.
    pub(super) fn extinction_per_pc(&self, offset_pc: DVec3) -> f64 {
        let distance_pc = offset_pc.length();
        if !(1.0..REACH_PC).contains(&distance_pc)
            || offset_pc.y.abs() >= LATITUDE_SINE * distance_pc
        {
            return 0.0;
        }
        let u = libm::atan2(-offset_pc.z, offset_pc.x) / TAU;
        let shells =
            self.shells(DVec2::new(u, 0.5 + offset_pc.y / (2.0 * LATITUDE_SINE * distance_pc)));
        let density = |(shell, width): (Shell, f64)| {
            let within = shell.share_within(width, libm::log2(distance_pc));
            shell.depth_v * within * (1.0 - within) / (width * distance_pc)
        };
        shells.into_iter().zip(SHELL_WIDTHS).map(density).sum()
    }

    fn shells(&self, uv: DVec2) -> [Shell; 2] {
        let texel = uv * self.size.as_dvec2() - 0.5;
        let (first, share, size) =
            (texel.floor().as_ivec2(), texel.fract_gl().as_vec2(), self.size.as_ivec2());
        let at = |right: i32, up: i32| {
            let index =
                (first.y + up).clamp(0, size.y - 1) * size.x + (first.x + right).rem_euclid(size.x);
            glam::Vec4::from(self.texels[index as usize])
        };
        let row = |up| at(0, up).lerp(at(1, up), share.x);
        let values = row(0).lerp(row(1), share.y).as_dvec4();
        [0, 2].map(|first| Shell { depth_v: values[first], log2_distance: values[first + 1] })
    }
}
