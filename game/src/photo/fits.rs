//! FITS 4.0: one plane of V radiance, with the view in a continued string.

use std::io::{Read, Write};

use anyhow::{Context, bail, ensure};
use glam::{UVec2, Vec3};
use starlens_engine::camera::Camera;
use starlens_engine::photometry::{CD_M2_PER_NW, REC709_LUMINANCE};

use super::wcs::Wcs;
use crate::universe::Instant;

const CARD_BYTES: usize = 80;
const BLOCK_BYTES: usize = 2880;
/// What fits between a card's quotes beside the `&` that continues it.
const STRING_PIECE_BYTES: usize = 67;
/// Far more than any view needs; it bounds the search of a file that has no `END`.
const MOST_CARDS: usize = 50_000;
const J2000_MJD: f64 = 51_544.5;
const VIEW_KEYWORD: &str = "SLVIEW";

#[derive(Default)]
struct Header(String);

impl Header {
    fn card(&mut self, text: &str) {
        self.0 += &format!("{text:<CARD_BYTES$.CARD_BYTES$}");
    }

    fn value(&mut self, keyword: &str, value: impl std::fmt::Display, comment: &str) {
        self.card(&format!("{keyword:<8}= {value:>20} / {comment}"));
    }

    fn real(&mut self, keyword: &str, value: f64, comment: &str) {
        self.value(keyword, format!("{value:.16E}"), comment);
    }

    fn text(&mut self, keyword: &str, text: &str, comment: &str) {
        self.value(keyword, format!("{:<20}", format!("'{text:<8}'")), comment);
    }

    fn coordinates(&mut self, wcs: &Wcs) {
        for (index, name) in ["GLON", "GLAT"].into_iter().enumerate() {
            let key = |stem: &str| format!("{stem}{}", index + 1);
            self.text(&key("CTYPE"), &format!("{name}-{}", wcs.projection), "galactic");
            self.text(&key("CUNIT"), "deg", "unit of CRVAL and CDELT");
            self.real(&key("CRPIX"), wcs.centre_px[index], "the centre of the picture");
            self.real(&key("CRVAL"), wcs.centre_deg[index], "what the centre sees");
            self.real(&key("CDELT"), wcs.deg_per_px[index], "scale at the centre");
        }
        self.real("LONPOLE", wcs.pole_deg.x, "native longitude of galactic north");
        self.real("LATPOLE", wcs.pole_deg.y, "native latitude of galactic north");
    }

    fn view(&mut self, view: &str) {
        self.text("LONGSTRN", "OGIP 1.0", "strings may continue");
        self.card(&format!("COMMENT {VIEW_KEYWORD} is the Starlens view: TOML, percent-encoded."));
        let encoded = percent_encoded(view);
        let mut opening = format!("{VIEW_KEYWORD:<8}= ");
        for start in (0..encoded.len()).step_by(STRING_PIECE_BYTES) {
            let piece = &encoded[start..encoded.len().min(start + STRING_PIECE_BYTES)];
            self.card(&format!("{opening}'{piece}&'"));
            opening = "CONTINUE  ".to_owned();
        }
        self.card(&format!("{opening}''"));
    }
}

/// `cd_m2` is linear Rec.709 with rows from the top. FITS has them from the bottom.
pub fn write(
    mut out: impl Write,
    size: UVec2,
    cd_m2: &[Vec3],
    camera: &Camera,
    time: Instant,
    view: &str,
) -> anyhow::Result<()> {
    let mut header = Header::default();
    header.value("SIMPLE", "T", "conforms to FITS 4.0");
    header.value("BITPIX", -32, "IEEE single precision");
    header.value("NAXIS", 2, "one plane");
    header.value("NAXIS1", size.x, "columns");
    header.value("NAXIS2", size.y, "rows, from the bottom");
    header.text("BUNIT", "nW m-2 sr-1", "Johnson V radiance");
    header.text("FILTER", "V", "Johnson");
    header.text("CREATOR", concat!("Starlens ", env!("CARGO_PKG_VERSION")), "a simulation");
    header.text("DATE-OBS", &time.calendar().replace(' ', "T"), "UTC");
    header.real("MJD-OBS", J2000_MJD + time.utc_days(), "the same instant");
    header.coordinates(&Wcs::of(camera, size));
    for (keyword, pc) in ["EYE_X", "EYE_Y", "EYE_Z"].into_iter().zip(camera.position_pc.to_array())
    {
        header.real(keyword, pc, "[pc] galactocentric observer");
    }
    header.view(view);
    header.card("END");
    out.write_all(header.0.as_bytes())?;
    out.write_all(&padding(header.0.len(), b' '))?;

    let nw_per_cd_m2 = REC709_LUMINANCE / CD_M2_PER_NW;
    for pixel in cd_m2.chunks(size.x as usize).rev().flatten() {
        out.write_all(&(pixel.as_dvec3().dot(nw_per_cd_m2) as f32).to_be_bytes())?;
    }
    Ok(out.write_all(&padding(cd_m2.len() * size_of::<f32>(), 0))?)
}

fn padding(written_bytes: usize, filler: u8) -> Vec<u8> {
    vec![filler; written_bytes.next_multiple_of(BLOCK_BYTES) - written_bytes]
}

/// The stored view, if there is one.
pub fn read_view(mut file: impl Read) -> anyhow::Result<Option<String>> {
    let mut encoded: Option<String> = None;
    for index in 0..MOST_CARDS {
        let mut card = [0; CARD_BYTES];
        file.read_exact(&mut card)?;
        let keyword = card[..8].trim_ascii_end();
        ensure!(index > 0 || keyword == b"SIMPLE", "it has no FITS signature");
        if keyword == VIEW_KEYWORD.as_bytes() || (keyword == b"CONTINUE" && encoded.is_some()) {
            let piece = str::from_utf8(&card)?.split('\'').nth(1).context("the view is damaged")?;
            *encoded.get_or_insert_default() += piece.trim_end().trim_end_matches('&');
        } else if encoded.is_some() || keyword == b"END" {
            return encoded.as_deref().map(percent_decoded).transpose();
        }
    }
    bail!("its header has more than {MOST_CARDS} cards")
}

/// Leaves nothing that a header could take for a quote, a continuation or trailing blanks.
fn percent_encoded(text: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_graphic() && !b"'&%".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}

fn percent_decoded(text: &str) -> anyhow::Result<String> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (code, plain) = piece.split_at_checked(2).context("the view is damaged")?;
        bytes.push(u8::from_str_radix(code, 16)?);
        bytes.extend(plain.bytes());
    }
    Ok(String::from_utf8(bytes)?)
}
