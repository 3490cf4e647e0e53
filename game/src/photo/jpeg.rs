//! JPEG, with the view in a comment segment (ITU-T T.81, B.2.4.5).

use std::io::{Read, Write};

use anyhow::{Context, ensure};
use glam::UVec2;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

/// Lower settings ring around stars.
const QUALITY: u8 = 95;
const VIEW_TAG: &str = "Starlens view\n";

const START_OF_IMAGE: [u8; 2] = [0xff, 0xd8];
const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
const COMMENT: [u8; 2] = [0xff, 0xfe];

/// `rgb` is 8-bit sRGB code, rows from the top.
pub fn write(mut out: impl Write, size: UVec2, rgb: &[u8], view: &str) -> anyhow::Result<()> {
    let length = u16::try_from(2 + VIEW_TAG.len() + view.len())
        .context("the view is too long for a JPEG comment; save a PNG")?;
    let mut encoded = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut encoded, QUALITY);
    encoder.encode(rgb, size.x, size.y, ExtendedColorType::Rgb8)?;

    // JFIF's segment must stay first.
    let mut rest = &encoded[START_OF_IMAGE.len()..];
    read_segment(&mut rest)?;
    let head = &encoded[..encoded.len() - rest.len()];
    for part in [head, &COMMENT, &length.to_be_bytes(), VIEW_TAG.as_bytes(), view.as_bytes(), rest]
    {
        out.write_all(part)?;
    }
    Ok(())
}

/// The stored view, if there is one.
pub fn read_view(mut file: impl Read) -> anyhow::Result<Option<String>> {
    ensure!(read_pair(&mut file)? == START_OF_IMAGE, "it has no JPEG signature");
    loop {
        let (marker, body) = read_segment(&mut file)?;
        match (marker, body.strip_prefix(VIEW_TAG.as_bytes())) {
            (COMMENT, Some(view)) => return Ok(Some(str::from_utf8(view)?.to_owned())),
            (START_OF_SCAN, _) => return Ok(None),
            _ => {}
        }
    }
}

fn read_segment(file: &mut impl Read) -> anyhow::Result<([u8; 2], Vec<u8>)> {
    let (marker, length) = (read_pair(file)?, u16::from_be_bytes(read_pair(file)?));
    ensure!(marker[0] == 0xff && length >= 2, "a segment is damaged");
    let mut body = vec![0; usize::from(length - 2)];
    file.read_exact(&mut body)?;
    Ok((marker, body))
}

fn read_pair(file: &mut impl Read) -> anyhow::Result<[u8; 2]> {
    let mut pair = [0; 2];
    file.read_exact(&mut pair)?;
    Ok(pair)
}
