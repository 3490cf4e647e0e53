//! Turns text into glyphs and their outlines, once for each text.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use damascene_fonts_inter::{INTER_VARIABLE, INTER_VARIABLE_ITALIC};
use glam::Vec2;
use harfrust::{ShapeOptions, ShaperData, ShaperInstance, UnicodeBuffer};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use starlens_engine::chart::{ChartFrame, Edge, Outline};

use super::style::Type;

/// The height of Inter's capitals.
pub const CAP_HEIGHT_EM: f64 = 0.727;
/// Chords keep this near to their curves: a fifth of a pixel in letters 200 pixels tall.
const FLATNESS_EM: f32 = 1e-3;
/// Room for some 400 glyphs.
const LEAST_EDGES: usize = 1 << 14;
/// Past this many letters, the texts that have been set are forgotten.
const MOST_LETTERS: usize = 100_000;

/// A glyph of a [`Run`].
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub outline: Outline,
    /// From the start of the baseline, with y up.
    pub origin_em: Vec2,
}

/// One line of text, set.
#[derive(Clone, Debug)]
pub struct Run {
    /// Indices into [`Typesetter::letters`]. No two texts that show share a start.
    pub letters: Range<usize>,
    pub width_em: f64,
}

#[derive(Default)]
struct Case {
    runs: FxHashMap<Box<str>, Run>,
    outlines: FxHashMap<u32, Outline>,
}

/// Every text that has been set.
#[derive(Default)]
pub struct Typesetter {
    pub letters: Vec<Letter>,
    cases: [Case; Type::COUNT],
    edges: Vec<Edge>,
    /// How many of them the frame has been given.
    published: usize,
    /// For upright and italic.
    shapers: [Option<ShaperData>; 2],
}

impl Typesetter {
    /// Sets a line.
    pub fn set(&mut self, text: &str, face: Type) -> Run {
        if let Some(run) = self.cases[face as usize].runs.get(text) {
            return run.clone();
        }
        let run = self.shape(text, face);
        self.cases[face as usize].runs.insert(text.into(), run.clone());
        run
    }

    /// Gives the frame any new outlines.
    pub fn publish(&mut self, frame: &mut ChartFrame) {
        static LATEST_REVISION: AtomicU64 = AtomicU64::new(0);
        if self.published < self.edges.len() {
            let room = self.edges.len().next_power_of_two().max(LEAST_EDGES);
            frame.edges.resize(room, bytemuck::Zeroable::zeroed());
            frame.edges[self.published..self.edges.len()]
                .copy_from_slice(&self.edges[self.published..]);
            frame.edges_revision = LATEST_REVISION.fetch_add(1, Ordering::Relaxed) + 1;
            self.published = self.edges.len();
        }
    }

    /// The text that a run was set from. It searches them all.
    pub fn text_of(&self, run: &Run) -> &str {
        let mut runs = self.cases.iter().flat_map(|case| &case.runs);
        runs.find(|(_, other)| other.letters == run.letters).map_or("", |(text, _)| text)
    }

    /// Bounds the memory of a long session. No [`Run`] may be in use.
    pub fn tidy(&mut self) {
        if self.letters.len() > MOST_LETTERS {
            self.letters.clear();
            self.cases.iter_mut().for_each(|case| case.runs.clear());
        }
    }

    fn shape(&mut self, text: &str, face: Type) -> Run {
        let setting = face.setting();
        let bytes = if setting.is_italic { INTER_VARIABLE_ITALIC } else { INTER_VARIABLE };
        let font = FontRef::new(bytes).expect("the built-in font is sound");
        let instance = ShaperInstance::from_variations(&font, [("wght", setting.weight)]);
        let data = self.shapers[usize::from(setting.is_italic)]
            .get_or_insert_with(|| ShaperData::new(&font));
        let shaper = data.shaper(&font).instance(Some(&instance)).build();
        let em_per_unit = (shaper.units_per_em() as f32).recip();

        let text = text.replace(char::is_control, " ");
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&if setting.is_capitals { text.to_uppercase() } else { text });
        buffer.guess_segment_properties();
        let shaped = shaper.shape(buffer, ShapeOptions::new());

        let (first, mut pen_em) = (self.letters.len(), 0.0);
        for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let outlines = &mut self.cases[face as usize].outlines;
            let outline = *outlines.entry(glyph.glyph_id).or_insert_with(|| {
                let location = LocationRef::new(instance.coords());
                flatten(&font, location, GlyphId::new(glyph.glyph_id), em_per_unit, &mut self.edges)
            });
            let offset_em = Vec2::new(place.x_offset as f32, place.y_offset as f32) * em_per_unit;
            if outline.edge_count > 0 {
                self.letters.push(Letter { outline, origin_em: offset_em + Vec2::X * pen_em });
            }
            pen_em += place.x_advance as f32 * em_per_unit + setting.tracking_em;
        }
        let width_em = (pen_em - setting.tracking_em).max(0.0).into();
        Run { letters: first..self.letters.len(), width_em }
    }
}

fn flatten(
    font: &FontRef,
    location: LocationRef,
    glyph: GlyphId,
    em_per_unit: f32,
    edges: &mut Vec<Edge>,
) -> Outline {
    let first = edges.len();
    let mut chords = Chords { edges, em_per_unit, start: Vec2::ZERO, at: Vec2::ZERO };
    if let Some(outline) = font.outline_glyphs().get(glyph) {
        outline.draw((Size::unscaled(), location), &mut chords).expect("the font is sound");
    }
    let corners = || edges[first..].iter().map(|edge| edge.to);
    Outline {
        first_edge: first as u32,
        edge_count: corners().len() as u32,
        low: corners().fold(Vec2::MAX, Vec2::min),
        high: corners().fold(Vec2::MIN, Vec2::max),
    }
}

/// Follows an outline with straight edges.
struct Chords<'a> {
    edges: &'a mut Vec<Edge>,
    em_per_unit: f32,
    start: Vec2,
    at: Vec2,
}

impl Chords<'_> {
    fn reach(&mut self, to: Vec2) {
        self.edges.push(Edge { from: self.at * self.em_per_unit, to: to * self.em_per_unit });
        self.at = to;
    }

    fn cubic(&mut self, first: Vec2, second: Vec2, end: Vec2) {
        let start = self.at;
        let bend =
            (start - 2.0 * first + second).length().max((first - 2.0 * second + end).length());
        // Wang's bound on the chords that a cubic needs.
        let chords = (0.75 * bend * self.em_per_unit / FLATNESS_EM).sqrt().ceil() as u16;
        for step in 1..chords {
            let t = f32::from(step) / f32::from(chords);
            let middle = first.lerp(second, t);
            self.reach(
                start.lerp(first, t).lerp(middle, t).lerp(middle.lerp(second.lerp(end, t), t), t),
            );
        }
        self.reach(end);
    }
}

impl OutlinePen for Chords<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = Vec2::new(x, y);
        self.at = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.reach(Vec2::new(x, y));
    }

    fn quad_to(&mut self, cx0: f32, cy0: f32, x: f32, y: f32) {
        let (control, end) = (Vec2::new(cx0, cy0), Vec2::new(x, y));
        self.cubic(self.at.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.cubic(Vec2::new(cx0, cy0), Vec2::new(cx1, cy1), Vec2::new(x, y));
    }

    fn close(&mut self) {
        if self.at != self.start {
            self.reach(self.start);
        }
    }
}
