//! How a modder's file names an image format: its channels and their storage.

use serde::Deserialize;

use crate::gpu::Format;

/// Which channels an image has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channels {
    /// One.
    R = 1,
    /// Two.
    Rg,
    /// Three. Only `f11` stores exactly three; other storages pad to four.
    Rgb,
    /// Four.
    Rgba,
}

/// How each channel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Storage {
    /// 0 to 1 in 8 bits.
    Unorm8,
    /// −1 to 1 in 8 bits.
    Snorm8,
    /// 0 to 1 in 16 bits.
    Unorm16,
    /// −1 to 1 in 16 bits.
    Snorm16,
    /// Three unsigned floats packed in 32 bits.
    F11,
    /// Three unsigned floats that share an exponent. Few devices can draw into it.
    Rgb9e5,
    /// A half float.
    F16,
    /// A float.
    F32,
}

impl Channels {
    /// The spelling in a file.
    pub fn name(self) -> &'static str {
        &"rgba"[..self as usize]
    }

    /// The count as a word.
    pub fn count_in_words(self) -> &'static str {
        ["one", "two", "three", "four"][self as usize - 1]
    }
}

impl Storage {
    /// The format that holds these channels, or `None` if a packed storage has too few.
    pub fn format(self, channels: Channels) -> Option<Format> {
        use Format::*;
        let [one, two, four] = match self {
            Self::F11 => return (channels <= Channels::Rgb).then_some(Rg11B10Float),
            Self::Rgb9e5 => return (channels <= Channels::Rgb).then_some(Rgb9E5Float),
            Self::Unorm8 => [R8Unorm, Rg8Unorm, Rgba8Unorm],
            Self::Snorm8 => [R8Snorm, Rg8Snorm, Rgba8Snorm],
            Self::Unorm16 => [R16Unorm, Rg16Unorm, Rgba16Unorm],
            Self::Snorm16 => [R16Snorm, Rg16Snorm, Rgba16Snorm],
            Self::F16 => [R16Float, Rg16Float, Rgba16Float],
            Self::F32 => [R32Float, Rg32Float, Rgba32Float],
        };
        Some([one, two, four, four][channels as usize - 1])
    }
}
