//! The picture record: how edges are smoothed, how small the scene is drawn and how sharp it ends.

use std::fmt;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::files::BadValue;

/// How the edges of geometry are anti-aliased.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// One sample a pixel.
    Off,
    /// Four coverage samples a pixel.
    #[default]
    Msaa,
    /// Twice the display's size on each axis, with four coverage samples. Native scale only.
    Supersample,
    /// One jittered sample a pixel, accumulated over frames.
    Temporal,
}

impl Edges {
    /// Every choice, in the order a menu lists them.
    pub const ALL: [Self; 4] = [Self::Off, Self::Msaa, Self::Supersample, Self::Temporal];

    /// The spelling in a view file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Msaa => "msaa",
            Self::Supersample => "supersample",
            Self::Temporal => "temporal",
        }
    }
}

/// How much smaller than the display the scene is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// The display's own size.
    #[default]
    Native,
    /// 1.5 times smaller on each axis.
    Quality,
    /// 1.7 times smaller.
    Balanced,
    /// 2 times smaller.
    Performance,
    /// 3 times smaller.
    Ultra,
}

impl Scale {
    /// Every choice, from the largest scene to the smallest.
    pub const ALL: [Self; 5] =
        [Self::Native, Self::Quality, Self::Balanced, Self::Performance, Self::Ultra];

    /// The spelling in a view file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Quality => "quality",
            Self::Balanced => "balanced",
            Self::Performance => "performance",
            Self::Ultra => "ultra",
        }
    }

    /// Display pixels per render pixel, on each axis.
    pub fn ratio(self) -> f32 {
        self.tenths() as f32 / 10.0
    }

    /// The ratio as an integer, so that 1700 / 1.7 is exactly 1000.
    const fn tenths(self) -> u32 {
        match self {
            Self::Native => 10,
            Self::Quality => 15,
            Self::Balanced => 17,
            Self::Performance => 20,
            Self::Ultra => 30,
        }
    }
}

/// How strongly a reconstructed picture is sharpened. Files hold a name or its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "WrittenSharpness")]
pub enum Sharpness {
    /// None: 0.
    Off,
    /// 0.8.
    #[default]
    Standard,
    /// 1.
    Crisp,
}

impl Sharpness {
    /// Every choice, from the softest.
    pub const ALL: [Self; 3] = [Self::Off, Self::Standard, Self::Crisp];

    /// The spelling in a view file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Standard => "standard",
            Self::Crisp => "crisp",
        }
    }

    /// The strength, from 0 to 1.
    pub const fn amount(self) -> f32 {
        match self {
            Self::Off => 0.0,
            Self::Standard => 0.8,
            Self::Crisp => 1.0,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "sharpness is \"off\" (0), \"standard\" (0.8) or \"crisp\" (1)")]
enum WrittenSharpness {
    Amount(f32),
    Name(String),
}

impl TryFrom<WrittenSharpness> for Sharpness {
    type Error = &'static str;

    fn try_from(written: WrittenSharpness) -> Result<Self, Self::Error> {
        let is_written = |choice: &Self| match &written {
            WrittenSharpness::Amount(amount) => *amount == choice.amount(),
            WrittenSharpness::Name(name) => name == choice.name(),
        };
        Self::ALL
            .into_iter()
            .find(is_written)
            .ok_or("sharpness is \"off\" (0), \"standard\" (0.8) or \"crisp\" (1)")
    }
}

/// The `[picture]` table of a view. Edges and scale are one record because they size one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Picture {
    /// How edges are anti-aliased.
    pub edges: Edges,
    /// How much smaller than the display the scene is drawn.
    pub scale: Scale,
    /// Sharpening after spatial or temporal reconstruction; other pictures ignore it.
    pub sharpness: Sharpness,
}

/// The way from the scene target to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The scene is already the display's size.
    Native,
    /// Four scene pixels are averaged into one.
    Supersample,
    /// One frame is enlarged along its edges.
    Spatial,
    /// Jittered frames are accumulated.
    Temporal,
}

/// Why a wished-for picture cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// Supersampling was paired with a reduced scale.
    #[error("Supersampling enlarges the scene, so it needs native scale.")]
    SupersampleNeedsNative,
    /// Twice the display is more than the device's largest image.
    #[error(
        "Supersampling needs an image {needed_px} pixels across, and this device stops at {limit_px}."
    )]
    TooLarge {
        /// The longer side of the supersampled target.
        needed_px: u32,
        /// The device's limit.
        limit_px: u32,
    },
    /// The device cannot multisample the scene's attachments.
    #[error("This device cannot draw the scene with four samples a pixel.")]
    NoMultisampling,
}

/// What a device draws for a wish. The wish itself is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolved {
    /// The nearest picture that can be drawn.
    pub picture: Picture,
    /// Why it differs from the wish, if it does.
    pub obstacle: Option<Obstacle>,
}

impl Picture {
    /// A picture of standard sharpness.
    pub const fn new(edges: Edges, scale: Scale) -> Self {
        Self { edges, scale, sharpness: Sharpness::Standard }
    }

    /// The 16 legal pairs of edges and scale, at standard sharpness.
    pub fn all() -> impl Iterator<Item = Self> {
        Edges::ALL
            .into_iter()
            .flat_map(|edges| Scale::ALL.map(|scale| Self::new(edges, scale)))
            .filter(Self::is_legal)
    }

    fn is_legal(&self) -> bool {
        self.edges != Edges::Supersample || self.scale == Scale::Native
    }

    /// Refuses supersampling at a reduced scale.
    pub fn validate(&self) -> Result<(), BadValue> {
        if self.is_legal() {
            return Ok(());
        }
        Err(BadValue::new(
            "scale",
            format!("is \"{}\", but supersampling needs native scale", self.scale.name()),
            "Use scale = \"native\", or edges = \"msaa\" or \"temporal\".",
        ))
    }

    /// The nearest picture that a device with these limits can draw at `display`.
    pub fn resolved(self, display: UVec2, max_samples: u32, max_image_size: u32) -> Resolved {
        let needed_px = self.render_size(display).max_element();
        let (edges, obstacle) = if self.samples() > max_samples {
            (Edges::Temporal, Some(Obstacle::NoMultisampling))
        } else if !self.is_legal() {
            (Edges::Msaa, Some(Obstacle::SupersampleNeedsNative))
        } else if self.edges == Edges::Supersample && needed_px > max_image_size {
            (Edges::Msaa, Some(Obstacle::TooLarge { needed_px, limit_px: max_image_size }))
        } else {
            (self.edges, None)
        };
        Resolved { picture: Self { edges, ..self }, obstacle }
    }

    /// The way from the scene target to the display.
    pub fn method(&self) -> Method {
        match (self.edges, self.scale) {
            (Edges::Temporal, _) => Method::Temporal,
            (Edges::Supersample, _) => Method::Supersample,
            (_, Scale::Native) => Method::Native,
            _ => Method::Spatial,
        }
    }

    /// The size of the scene target. It spans the display's frustum, whatever the rounding.
    pub fn render_size(&self, display: UVec2) -> UVec2 {
        match self.edges {
            Edges::Supersample => display * 2,
            _ => (display * 10 / self.scale.tenths()).max(UVec2::ONE),
        }
    }

    /// Coverage samples in each pixel of the scene target.
    pub fn samples(&self) -> u32 {
        match self.edges {
            Edges::Msaa | Edges::Supersample => 4,
            Edges::Off | Edges::Temporal => 1,
        }
    }

    /// Whether the scene must be jittered and must write velocity and reactivity.
    pub fn is_temporal(&self) -> bool {
        self.edges == Edges::Temporal
    }

    /// The bias, in mip levels, that makes a texture as detailed as the display can show.
    pub fn texture_lod_bias(&self) -> f32 {
        match self.method() {
            Method::Temporal => -self.scale.ratio().log2(),
            // A single frame cannot resolve finer texels; they would only alias.
            Method::Native | Method::Spatial | Method::Supersample => 0.0,
        }
    }

    /// Frames before the jitter repeats: enough to put eight samples in each display pixel.
    pub fn jitter_phases(&self) -> u32 {
        if self.is_temporal() { (8 * self.scale.tenths().pow(2)).div_ceil(100) } else { 1 }
    }

    /// The offset of this frame's samples: render pixel p samples p + 0.5 − jitter.
    ///
    /// It is in render pixels on each axis, so it needs no correction where the two axes round to
    /// different ratios.
    pub fn jitter_px(&self, frame: u64) -> Vec2 {
        if !self.is_temporal() {
            return Vec2::ZERO;
        }
        let index = (frame % u64::from(self.jitter_phases())) as u32 + 1;
        Vec2::new(radical_inverse(index, 2), radical_inverse(index, 3)) - 0.5
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.edges.name(), self.scale.name())
    }
}

/// Mirrors the digits of `index` about the point: one axis of Halton's sequence.
fn radical_inverse(index: u32, base: u32) -> f32 {
    if index == 0 {
        0.0
    } else {
        ((index % base) as f32 + radical_inverse(index / base, base)) / base as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL_HD: UVec2 = UVec2::new(1920, 1080);

    #[test]
    fn sixteen_pairs_are_legal_and_survive_a_file() {
        assert_eq!(Picture::all().count(), 16);
        for picture in Picture::all() {
            assert!(picture.validate().is_ok());
            let text = toml::to_string(&picture).unwrap();
            assert!(text.contains(picture.edges.name()) && text.contains(picture.scale.name()));
            assert_eq!(toml::from_str(&text), Ok(picture));
        }
        assert!(Picture::new(Edges::Supersample, Scale::Ultra).validate().is_err());
        assert_eq!(toml::from_str(""), Ok(Picture::new(Edges::Msaa, Scale::Native)));
    }

    #[test]
    fn sharpness_is_read_as_a_name_or_a_number() {
        let read = |value: &str| {
            toml::from_str::<Picture>(&format!("sharpness = {value}")).map(|p| p.sharpness)
        };
        for (value, expected) in
            [("0", Sharpness::Off), ("0.8", Sharpness::Standard), ("1.0", Sharpness::Crisp)]
        {
            assert_eq!(read(value), Ok(expected));
            assert_eq!(read(&format!("\"{}\"", expected.name())), Ok(expected));
        }
        for value in ["0.5", "nan", "\"sharp\"", "true"] {
            assert!(read(value).unwrap_err().message().contains("\"standard\" (0.8)"), "{value}");
        }
    }

    #[test]
    fn render_sizes_round_down_and_never_vanish() {
        let size =
            |scale, x, y| Picture::new(Edges::Off, scale).render_size(UVec2::new(x, y)).to_array();
        assert_eq!(size(Scale::Quality, 1874, 1226), [1249, 817]);
        assert_eq!(size(Scale::Balanced, 1700, 17), [1000, 10]);
        assert_eq!(size(Scale::Ultra, 1, 900), [1, 300]);
        assert_eq!(
            Picture::new(Edges::Supersample, Scale::Native).render_size(FULL_HD),
            FULL_HD * 2
        );
    }

    #[test]
    fn every_wish_resolves_to_a_picture_the_device_can_draw() {
        for (max_samples, max_image_size) in [(1, 2048), (4, 2048), (8, 16384)] {
            for wish in Edges::ALL
                .into_iter()
                .flat_map(|edges| Scale::ALL.map(|scale| Picture::new(edges, scale)))
            {
                let Resolved { picture, obstacle } =
                    wish.resolved(FULL_HD, max_samples, max_image_size);
                assert!(picture.validate().is_ok() && picture.samples() <= max_samples);
                assert!(picture.render_size(FULL_HD).max_element() <= max_image_size);
                assert_eq!(obstacle.is_some(), picture != wish);
            }
        }
        assert!(Picture::all().all(|wish| wish.resolved(FULL_HD, 4, 3840).obstacle.is_none()));
    }

    #[test]
    fn one_jitter_cycle_reaches_every_display_pixel() {
        for (scale, cells) in [(Scale::Performance, 2), (Scale::Ultra, 3)] {
            let picture = Picture::new(Edges::Temporal, scale);
            let mut hits = vec![0; cells * cells];
            for frame in 0..picture.jitter_phases() {
                let cell = ((picture.jitter_px(frame.into()) + 0.5) * cells as f32).as_uvec2();
                hits[cell.y as usize * cells + cell.x as usize] += 1;
            }
            assert!(hits.iter().all(|count| (6..=10).contains(count)), "{hits:?}");
        }
        assert_eq!(Picture::default().jitter_px(5), Vec2::ZERO);
    }
}
