//! OpenEXR: linear Rec.709 in cd/m², with the view in a header attribute.

use std::io::{Read, Seek, Write};

use exr::prelude::{
    AttributeValue, Encoding, Image, MetaData, SpecificChannels, Text, Vec2, WritableImage,
};
use glam::{UVec2, Vec3};

const VIEW_ATTRIBUTE: &str = "starlensView";

/// Channels are 32-bit, because no half float holds both the Sun and the sky.
pub fn write(
    out: impl Write + Seek,
    size: UVec2,
    cd_m2: &[Vec3],
    view: &str,
) -> anyhow::Result<()> {
    let (width, height) = (size.x as usize, size.y as usize);
    let pixel = |at: Vec2<usize>| <(f32, f32, f32)>::from(cd_m2[at.y() * width + at.x()]);
    let channels = SpecificChannels::rgb(pixel);
    let mut image =
        Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels);
    let attributes = &mut image.layer_data.attributes;
    attributes.white_luminance = Some(1.0);
    let view = AttributeValue::Text(Text::from_slice_unchecked(view.as_bytes()));
    attributes.other.insert(Text::from(VIEW_ATTRIBUTE), view);
    Ok(image.write().to_buffered(out)?)
}

/// The stored view, if there is one.
pub fn read_view(file: impl Read) -> anyhow::Result<Option<String>> {
    let name = Text::from(VIEW_ATTRIBUTE);
    let headers = MetaData::read_from_buffered(file, false)?.headers;
    match headers.iter().find_map(|header| header.own_attributes.other.get(&name)) {
        Some(AttributeValue::Text(view)) => Ok(Some(str::from_utf8(view.bytes())?.to_owned())),
        _ => Ok(None),
    }
}
