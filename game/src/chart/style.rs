//! The chart's look. Sizes are in points, which are pixels on a screen of ordinary density.

use glam::U8Vec4;

/// An sRGB colour, as `0xRRGGBB`.
pub type Colour = u32;

// Worlds are warm, stars and figures cool, and the deep sky green. Each grid has its own hue.
pub const SUN: Colour = 0xff_d9_8c;
pub const PLANET: Colour = 0xf4_e6_cf;
pub const LESSER_BODY: Colour = 0xc4_ba_ab;
pub const STAR: Colour = 0xdc_e4_f2;
pub const FAINT_STAR: Colour = 0x9c_a8_bc;
pub const DEEP_SKY: Colour = 0x92_d6_c6;
pub const FIGURE_NAME: Colour = 0x84_a6_d8;
pub const ARM_NAME: Colour = 0xf0_f4_ff;
pub const COMPASS: Colour = 0xf2_b0_84;
pub const SELECTION: Colour = 0x8e_c2_ff;
pub const SELECTED_NAME: Colour = 0xff_ff_ff;
pub const CAPTION: Colour = 0xf6_f6_f6;
pub const EQUATORIAL: Colour = 0x78_a8_c4;
pub const ECLIPTIC: Colour = 0xcc_ac_6c;
pub const GALACTIC: Colour = 0xb0_94_d4;
pub const HORIZON: Colour = 0x88_bc_94;

pub const PLANET_ORBIT: Pen = Pen { colour: 0xec_c8_98, opacity: 0.8, width_pt: 1.1 };
pub const MOON_ORBIT: Pen = Pen { colour: 0xd4_d0_c4, opacity: 0.65, width_pt: 1.0 };
pub const MINOR_ORBIT: Pen = Pen { colour: 0xd0_9c_94, opacity: 0.5, width_pt: 1.0 };
pub const FIGURE: Pen = Pen { colour: 0x88_b0_f0, opacity: 0.52, width_pt: 1.0 };
pub const ARM: Pen = Pen { colour: 0xd0_e0_ff, opacity: 0.4, width_pt: 1.0 };
pub const SELECTED: Pen = Pen { colour: SELECTION, opacity: 1.0, width_pt: 1.4 };
pub const GRID_OPACITY: f64 = 0.27;
pub const EQUATOR_OPACITY: f64 = 0.6;

/// The colour that is a share of the way from one to another.
pub fn between(from: Colour, to: Colour, share: f64) -> Colour {
    let [from, to] = [from, to].map(|colour| U8Vec4::from(colour.to_le_bytes()).as_dvec4());
    Colour::from_le_bytes(from.lerp(to, share).round().as_u8vec4().into())
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub colour: Colour,
    pub opacity: f64,
    pub width_pt: f64,
}

impl Pen {
    pub fn fine(colour: Colour, opacity: f64) -> Self {
        Self { colour, opacity, width_pt: 1.0 }
    }

    pub fn faded(self, share: f64) -> Self {
        Self { opacity: self.opacity * share, ..self }
    }
}

/// A way of setting text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Major,
    Minor,
    DeepSky,
    Figure,
    Arm,
    Numeral,
    Compass,
    Caption,
}

/// What a [`Type`] asks of the font.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub size_pt: f64,
    pub weight: f32,
    /// Extra space between letters.
    pub tracking_em: f32,
    pub is_italic: bool,
    pub is_capitals: bool,
}

impl Type {
    pub const COUNT: usize = Self::Caption as usize + 1;

    pub fn setting(self) -> Setting {
        let (size_pt, weight, tracking_em) = match self {
            Self::Major => (13.5, 480.0, 0.02),
            Self::Minor | Self::DeepSky => (12.0, 400.0, 0.02),
            Self::Figure => (11.0, 480.0, 0.24),
            Self::Arm => (12.0, 540.0, 0.18),
            Self::Numeral => (10.5, 420.0, 0.03),
            Self::Compass => (16.0, 560.0, 0.06),
            Self::Caption => (26.0, 400.0, 0.005),
        };
        Setting {
            size_pt,
            weight,
            tracking_em,
            is_italic: self == Self::DeepSky,
            is_capitals: matches!(self, Self::Figure | Self::Arm),
        }
    }
}
