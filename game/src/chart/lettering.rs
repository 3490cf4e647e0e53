//! Puts text on the sheet: beside a point, across a region, or along a curve.

use glam::{DVec2, DVec3, FloatExt};
use rustc_hash::FxHashMap;
use starlens_engine::chart::{FRONT_DEPTH, Glyph};

use super::Sheet;
use super::room::{Block, Choice, Room, choose, opacity_of};
use super::style::{Colour, Type};
use super::typesetter::{CAP_HEIGHT_EM, Run};

/// In the window a label takes at least this long to appear, so a brief gap does not flash one.
const FADE_IN_S: f64 = 0.3;
/// A line's box, from the middle of its capitals to below its descenders.
const HALF_HEIGHT_EM: f64 = 0.6;
const SIDE_ROOM_EM: f64 = 0.15;
const SHADE_EM: f64 = 0.26;
/// Between a thing and its name.
const LEAD_PT: f64 = 2.0;
/// Labels keep this far from a named point.
const POINT_PT: f64 = 3.0;

/// Right, left, below and above.
const BESIDE: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
const ACROSS: [DVec2; 7] = [
    DVec2::ZERO,
    DVec2::Y,
    DVec2::NEG_Y,
    DVec2::new(0.0, 2.0),
    DVec2::new(0.0, -2.0),
    DVec2::X,
    DVec2::NEG_X,
];

/// Some text, and how much it wants to be seen.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub text: &'a str,
    pub face: Type,
    pub colour: Colour,
    /// From 0 to 1.
    pub presence: f64,
}

/// What a label names.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Of unit length.
    pub direction: DVec3,
    /// To its near side.
    pub distance_m: f64,
    /// How far from it the label stands.
    pub radius_px: f64,
    /// 1 if it needs its own point clear of labels, and keeps it so; 0 if not.
    pub claim: f64,
}

impl Spot {
    /// Behind every body.
    pub fn on_sky(direction: DVec3, radius_px: f64) -> Self {
        Self { direction, distance_m: f64::INFINITY, radius_px, claim: 1.0 }
    }
}

/// How opaque each text was in the last frame and is in this.
#[derive(Default)]
pub struct Fades {
    before: FxHashMap<usize, f64>,
    now: FxHashMap<usize, f64>,
    most_rise: f64,
    pub is_rising: bool,
    /// Each straight text of this frame, with its box and opacity.
    pub written: Vec<(Run, Block, f64)>,
}

impl Fades {
    /// Begins a frame. After an infinite time, labels appear at once.
    pub fn begin(&mut self, elapsed_s: f64) {
        std::mem::swap(&mut self.before, &mut self.now);
        self.now.clear();
        self.written.clear();
        (self.most_rise, self.is_rising) = (elapsed_s / FADE_IN_S, false);
    }

    fn limited(&mut self, run: &Run, wanted: f64) -> f64 {
        let most = self.before.get(&run.letters.start).unwrap_or(&0.0) + self.most_rise;
        self.is_rising |= wanted > most;
        let kept = self.now.entry(run.letters.start).or_default();
        *kept = kept.max(wanted.min(most));
        wanted.min(most)
    }
}

/// A text with its size on the page.
struct Setting {
    run: Run,
    em_px: f64,
    half_px: DVec2,
}

impl Sheet {
    /// Names a point, on the first side of it that has room. Gives its place, and how fully it is
    /// in sight, which a symbol can share.
    pub(super) fn name_point(&mut self, label: Label, spot: Spot) -> Option<(DVec2, f64)> {
        let place_px = self.page.place(spot.direction).filter(|_| label.presence > 0.0)?;
        let inset_px = self.page.inset_px(place_px) + spot.radius_px;
        if inset_px <= 0.0 {
            return None;
        }
        let point = Block::level(place_px, DVec2::ZERO);
        let clearance_px = self.room.clearance_px(&self.page, spot.direction, spot.distance_m);
        let room = Room::of_gap(&self.page, clearance_px);
        let room = room.min(1.0.lerp(self.room.among_labels(&self.page, point), spot.claim));
        let presence = label.presence * room.min(Room::of_gap(&self.page, inset_px));
        if presence <= 0.0 {
            return None;
        }
        self.inscribe(Label { presence, ..label }, spot, place_px, clearance_px, &BESIDE);
        let half_px = DVec2::splat(POINT_PT * self.page.px_per_pt);
        self.room.take(Block { half_px, ..point }, spot.claim, presence);
        Some((place_px, opacity_of(presence)))
    }

    /// Names a region of the sky, across its middle or as near as there is room.
    pub(super) fn name_region(&mut self, label: Label, spot: Spot) {
        if let Some(place_px) = self.page.place(spot.direction).filter(|_| label.presence > 0.0) {
            let clearance_px = self.room.clearance_px(&self.page, spot.direction, spot.distance_m);
            self.inscribe(label, spot, place_px, clearance_px, &ACROSS);
        }
    }

    /// Writes text centred on a place, if there is room. At no distance, nothing hides it.
    pub(super) fn write_at(&mut self, label: Label, place_px: DVec2, distance_m: f64) {
        let spot = Spot { distance_m, ..Spot::on_sky(self.page.ray(place_px), 0.0) };
        let clearance_px = self.room.clearance_px(&self.page, spot.direction, distance_m);
        self.inscribe(label, spot, place_px, clearance_px, &[DVec2::ZERO]);
    }

    /// Writes text centred on a place whatever is there, as opaque as it is present.
    pub(super) fn write_over(&mut self, label: Label, place_px: DVec2) {
        let setting = self.set(label);
        self.room.take(Block::level(place_px, setting.half_px), 1.0, label.presence);
        self.print(&setting, label.colour, label.presence, FRONT_DEPTH, |along_px| {
            (place_px + DVec2::X * along_px, DVec2::X)
        });
    }

    /// The width of a text on the page.
    pub(super) fn width_px(&mut self, label: Label) -> f64 {
        2.0 * self.set(label).half_px.x
    }

    /// Writes text along a curve on the sky, about the first of `middles` that has room.
    pub(super) fn name_curve(
        &mut self,
        label: Label,
        middles: impl Iterator<Item = f64>,
        point: impl Fn(f64) -> DVec3,
    ) {
        /// The curve is taken as the circle through points this far apart in its parameter.
        const SPAN: f64 = 0.1;
        /// Letters may turn this much from the middle of a text to its end.
        const MOST_TURN_RAD: [f64; 2] = [0.8, 0.75];

        let (page, setting) = (self.page, self.set(label));
        let (half_px, room) = (setting.half_px, &self.room);
        let squares = (half_px.x / half_px.y).ceil().max(1.0);
        let blocks = |arc: Arc| {
            (0..=squares as u32).map(move |index| {
                let along_px = half_px.x * (2.0 * f64::from(index) / squares - 1.0);
                let (centre_px, baseline) = arc.at(along_px);
                Block { centre_px, half_px: DVec2::splat(half_px.y), baseline }
            })
        };
        let arcs = middles.filter_map(|t| {
            let [before, middle, after] = [t - SPAN, t, t + SPAN].map(|t| page.place(point(t)));
            let (back, on) = (page.step(before?, middle?), page.step(middle?, after?));
            let (tangent, length_px) = (back + on).normalize_and_length();
            let lean = tangent.dot(page.baseline(middle?));
            let curvature = 2.0 * back.angle_to(on) / length_px * lean.signum();
            // It stands on the outside of the bend, as a river's name stands beside the river.
            let outward = -tangent.perp() * back.angle_to(on).signum();
            let middle_px = middle? + outward * (half_px.y + LEAD_PT * page.px_per_pt);
            let arc = Arc { middle_px, tangent: tangent * lean.signum(), curvature };
            let turn_rad = curvature.abs() * half_px.x;
            let fit = turn_rad.remap(MOST_TURN_RAD[0], MOST_TURN_RAD[1], 0.0, 1.0).clamp(-1.0, 1.0);
            let rooms = blocks(arc)
                .map(|it| room.among_labels(&page, it).min(Room::within_page(&page, it)));
            // Upright text must turn over as it passes the vertical, so it moves on before then.
            let uprightness = (50.0 * lean.abs() - 4.0).clamp(-1.0, 1.0);
            Some((arc, rooms.fold(fit.min(uprightness), f64::min)))
        });
        let Choice { chosen, held } = choose(arcs);
        for (arc, firmness) in held.into_iter().flatten() {
            blocks(arc).for_each(|block| self.room.take(block, firmness, label.presence));
        }
        if let Some((arc, share)) = chosen {
            let presence = label.presence * share;
            let opacity = self.fades.limited(&setting.run, opacity_of(presence));
            self.print(&setting, label.colour, opacity, 0.0, |along_px| arc.at(along_px));
        }
    }

    fn set(&mut self, label: Label) -> Setting {
        let run = self.typesetter.set(label.text, label.face);
        let em_px = label.face.setting().size_pt * self.page.px_per_pt;
        let half_px = DVec2::new(0.5 * run.width_em + SIDE_ROOM_EM, HALF_HEIGHT_EM) * em_px;
        Setting { run, em_px, half_px }
    }

    fn inscribe(
        &mut self,
        label: Label,
        spot: Spot,
        place_px: DVec2,
        clearance_px: f64,
        sides: &[DVec2],
    ) {
        let (page, setting) = (self.page, self.set(label));
        let (half_px, baseline) = (setting.half_px, page.baseline(place_px));
        let stand_off_px = half_px + spot.radius_px + LEAD_PT * page.px_per_pt;
        let is_by_a_body = clearance_px < 3.0 * (stand_off_px + half_px).length();
        let places = sides.iter().map(|side| {
            let centre_px = place_px + baseline.rotate(*side * stand_off_px);
            let block = Block { centre_px, half_px, baseline };
            let gap_px = |along: f64| {
                let ray = page.ray(centre_px + baseline * along * half_px.x);
                self.room.clearance_px(&page, ray, spot.distance_m) - half_px.y
            };
            let room = self.room.among_labels(&page, block);
            let probes = if is_by_a_body { &[-0.9, 0.0, 0.9][..] } else { &[] };
            let by_bodies = probes.iter().map(|&along| Room::of_gap(&page, gap_px(along)));
            (block, by_bodies.fold(room, f64::min))
        });
        let Choice { chosen, held } = choose(places);
        for (block, firmness) in held.into_iter().flatten() {
            self.room.take(block, firmness, label.presence);
        }
        let Some((block, share)) = chosen else { return };
        let presence = label.presence * share * Room::within_page(&page, block);
        if presence > 0.0 {
            let opacity = self.fades.limited(&setting.run, opacity_of(presence));
            self.fades
                .written
                .extend((opacity > 0.0).then(|| (setting.run.clone(), block, opacity)));
            let depth = match spot.distance_m {
                0.0 => FRONT_DEPTH,
                distance_m => page.depth(spot.direction, distance_m),
            };
            self.print(&setting, label.colour, opacity, depth, |along_px| {
                (block.centre_px + baseline * along_px, baseline)
            });
        }
    }

    /// `course` gives the place and direction of the text's midline, from its middle.
    fn print(
        &mut self,
        Setting { run, em_px, .. }: &Setting,
        colour: Colour,
        opacity: f64,
        depth: f32,
        course: impl Fn(f64) -> (DVec2, DVec2),
    ) {
        if opacity <= 0.0 {
            return;
        }
        let letters = self.typesetter.letters[run.letters.clone()].iter();
        self.frame.glyphs.extend(letters.map(|letter| {
            // Each letter turns about its own middle.
            let middle_em = f64::from(letter.outline.low.x.midpoint(letter.outline.high.x));
            let origin_em = letter.origin_em.as_dvec2();
            let (place_px, baseline) =
                course((origin_em.x + middle_em - 0.5 * run.width_em) * em_px);
            let to_origin_em = DVec2::new(-middle_em, 0.5 * CAP_HEIGHT_EM - origin_em.y);
            Glyph {
                outline: letter.outline,
                origin_px: (place_px + baseline.rotate(to_origin_em * *em_px)).as_vec2(),
                em_px: (baseline * *em_px).as_vec2(),
                shade_px: (SHADE_EM * em_px) as f32,
                depth,
                opacity: opacity as f32,
                colour,
            }
        }));
    }
}

/// Part of a circle in the picture.
#[derive(Clone, Copy)]
struct Arc {
    middle_px: DVec2,
    tangent: DVec2,
    /// Radians for each pixel.
    curvature: f64,
}

impl Arc {
    /// The place and direction at a distance from its middle.
    fn at(self, along_px: f64) -> (DVec2, DVec2) {
        let half_rad = 0.5 * self.curvature * along_px;
        let half_turn = DVec2::from_angle(half_rad);
        let chord_px = if half_rad == 0.0 { along_px } else { along_px * half_turn.y / half_rad };
        let chord = half_turn.rotate(self.tangent);
        (self.middle_px + chord * chord_px, half_turn.rotate(chord))
    }
}
