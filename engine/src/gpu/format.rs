//! Texel formats and display encodings.

use ash::vk;
use serde::{Deserialize, Serialize};

macro_rules! formats {
    ($($name:ident = $vulkan:ident, $bytes:literal, $channels:literal, $qualifier:expr;)*) => {
        /// How a texel is stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        pub enum Format {
            $(#[doc = concat!("`VK_FORMAT_", stringify!($vulkan), "`")] $name),*
        }

        impl Format {
            /// The size of one texel.
            pub const fn bytes(self) -> u32 {
                match self { $(Self::$name => $bytes),* }
            }

            /// How many channels it has.
            pub const fn channels(self) -> u32 {
                match self { $(Self::$name => $channels),* }
            }

            /// Its GLSL layout qualifier, if shaders can store to it.
            pub const fn glsl_qualifier(self) -> Option<&'static str> {
                match self { $(Self::$name => $qualifier),* }
            }

            pub(super) const fn vulkan(self) -> vk::Format {
                match self { $(Self::$name => vk::Format::$vulkan),* }
            }
        }
    };
}

formats! {
    R8Unorm = R8_UNORM, 1, 1, Some("r8");
    Rg8Unorm = R8G8_UNORM, 2, 2, Some("rg8");
    Rgba8Unorm = R8G8B8A8_UNORM, 4, 4, Some("rgba8");
    Rgba8Srgb = R8G8B8A8_SRGB, 4, 4, None;
    R8Snorm = R8_SNORM, 1, 1, Some("r8_snorm");
    Rg8Snorm = R8G8_SNORM, 2, 2, Some("rg8_snorm");
    Rgba8Snorm = R8G8B8A8_SNORM, 4, 4, Some("rgba8_snorm");
    R8Uint = R8_UINT, 1, 1, Some("r8ui");
    R16Unorm = R16_UNORM, 2, 1, Some("r16");
    Rg16Unorm = R16G16_UNORM, 4, 2, Some("rg16");
    Rgba16Unorm = R16G16B16A16_UNORM, 8, 4, Some("rgba16");
    R16Snorm = R16_SNORM, 2, 1, Some("r16_snorm");
    Rg16Snorm = R16G16_SNORM, 4, 2, Some("rg16_snorm");
    Rgba16Snorm = R16G16B16A16_SNORM, 8, 4, Some("rgba16_snorm");
    R16Uint = R16_UINT, 2, 1, Some("r16ui");
    Rg16Uint = R16G16_UINT, 4, 2, Some("rg16ui");
    Rgba16Uint = R16G16B16A16_UINT, 8, 4, Some("rgba16ui");
    R16Float = R16_SFLOAT, 2, 1, Some("r16f");
    Rg16Float = R16G16_SFLOAT, 4, 2, Some("rg16f");
    Rgba16Float = R16G16B16A16_SFLOAT, 8, 4, Some("rgba16f");
    R32Uint = R32_UINT, 4, 1, Some("r32ui");
    Rg32Uint = R32G32_UINT, 8, 2, Some("rg32ui");
    Rgba32Uint = R32G32B32A32_UINT, 16, 4, Some("rgba32ui");
    R32Float = R32_SFLOAT, 4, 1, Some("r32f");
    Rg32Float = R32G32_SFLOAT, 8, 2, Some("rg32f");
    Rgba32Float = R32G32B32A32_SFLOAT, 16, 4, Some("rgba32f");
    Rg11B10Float = B10G11R11_UFLOAT_PACK32, 4, 3, Some("r11f_g11f_b10f");
    Rgb9E5Float = E5B9G9R9_UFLOAT_PACK32, 4, 3, None;
    Rgb10A2Unorm = A2B10G10R10_UNORM_PACK32, 4, 4, Some("rgb10_a2");
    D32Float = D32_SFLOAT, 4, 1, None;
}

impl Format {
    /// Whether it holds depth.
    pub fn is_depth(self) -> bool {
        self == Self::D32Float
    }

    /// Whether shaders see unsigned integers rather than floats.
    pub fn is_integer(self) -> bool {
        self.glsl_qualifier().is_some_and(|qualifier| qualifier.ends_with("ui"))
    }

    pub(super) fn aspect(self) -> vk::ImageAspectFlags {
        if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }
}

/// The primaries and transfer function that a display expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutputSpace {
    /// IEC 61966-2-1. Every surface offers it.
    #[default]
    Srgb,
    /// DCI-P3 primaries at D65, with the sRGB curve.
    DisplayP3,
    /// BT.2020 primaries with the PQ curve of SMPTE ST 2084.
    Hdr10,
    /// Linear BT.709, unbounded, where 1 is 80 cd/m².
    #[serde(rename = "scrgb")]
    ScRgb,
}

impl OutputSpace {
    /// The format in which to write a picture for this space.
    pub fn format(self) -> Format {
        match self {
            Self::Srgb | Self::DisplayP3 => Format::Rgba8Unorm,
            Self::Hdr10 => Format::Rgb10A2Unorm,
            Self::ScRgb => Format::Rgba16Float,
        }
    }
}
