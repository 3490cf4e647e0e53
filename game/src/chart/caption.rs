//! A film's caption, centred low in the picture and broken between words.

use glam::DVec2;

use super::Sheet;
use super::lettering::Label;
use super::style::{self, Type};

/// Enough for a tour's longest caption on a dome, where lines are shortest.
const MOST_LINES: usize = 16;
const LINE_EM: f64 = 1.4;
/// A comfortable line to read.
const WIDEST_EM: f64 = 32.0;

/// Words over the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    /// It is broken to fit, and at each line break. Sixteen lines are shown at most.
    pub text: String,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Caption {
    pub(super) fn is_shown(&self) -> bool {
        self.opacity > 0.0 && !self.text.is_empty()
    }
}

pub(super) fn write(sheet: &mut Sheet, caption: &Caption) {
    if !caption.is_shown() {
        return;
    }
    let (page, presence) = (sheet.page, f64::from(caption.opacity.min(1.0)));
    let em_px = Type::Caption.setting().size_pt * page.px_per_pt;
    // On a dome it is some 20° above the horizon ahead, and in a panorama 25° below straight ahead.
    let (foot, width_px) = match (page.is_flat(), page.wraps()) {
        (true, _) => (0.9, 0.86 * page.size_px.x),
        (_, true) => (0.66, 0.3 * page.size_px.x),
        _ => (0.87, 0.55 * page.size_px.min_element()),
    };
    let width_px = width_px.min(WIDEST_EM * em_px);
    let label = |text| Label { text, face: Type::Caption, colour: style::CAPTION, presence };

    let (mut lines, mut count) = ([""; MOST_LINES], 0);
    for mut rest in caption.text.trim().lines().map(str::trim) {
        while !rest.is_empty() && count < MOST_LINES {
            let word_ends = rest.match_indices(' ').map(|(end, _)| end).chain([rest.len()]);
            let mut fitting = word_ends.enumerate().take_while(|&(words, end)| {
                words == 0 || sheet.width_px(label(&rest[..end])) <= width_px
            });
            let end = fitting.by_ref().fold(0, |_, (_, end)| end);
            (lines[count], rest) = (&rest[..end], rest[end..].trim_start());
            count += 1;
        }
    }
    for (row, text) in lines[..count].iter().rev().enumerate() {
        let place_px =
            page.size_px * DVec2::new(0.5, foot) - DVec2::Y * LINE_EM * em_px * row as f64;
        sheet.write_over(label(text), place_px);
    }
}
