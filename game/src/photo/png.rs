//! PNG, with the view in an international text chunk.

use std::io::{BufRead, Seek, Write};

use glam::UVec2;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, SrgbRenderingIntent};

const VIEW_KEYWORD: &str = "Starlens view";

/// `rgb` is sRGB code, rows from the top; 16-bit samples are big-endian.
pub fn write(
    out: impl Write,
    size: UVec2,
    depth: BitDepth,
    rgb: &[u8],
    view: &str,
) -> anyhow::Result<()> {
    let mut encoder = Encoder::new(out, size.x, size.y);
    encoder.set_color(ColorType::Rgb);
    encoder.set_depth(depth);
    // Noise and dither leave little for a slower setting to find.
    encoder.set_compression(Compression::Fast);
    encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    encoder.add_itxt_chunk(VIEW_KEYWORD.to_owned(), view.to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

/// The stored view, if there is one.
pub fn read_view(file: impl BufRead + Seek) -> anyhow::Result<Option<String>> {
    let reader = Decoder::new(file).read_info()?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == VIEW_KEYWORD);
    let Some(mut chunk) = chunk.cloned() else { return Ok(None) };
    // This call limits how far the text may expand.
    chunk.decompress_text()?;
    Ok(Some(chunk.get_text()?))
}
