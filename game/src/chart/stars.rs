//! The names of the stars that are brightest from here.

use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::FloatExt;
use starlens_engine::stars::ListedStar;

use super::lettering::{Label, Spot};
use super::magnitudes::{Glance, presence};
use super::style::{self, Type};
use super::{ChartInput, Sheet};
use crate::universe::stars::{Catalogue, RealStar};

/// A star with only a letter or number must be this much brighter to be named.
const UNNAMED_HANDICAP_V: f64 = 0.4;
/// A name is at its brightest when its star is this far above the limit.
const BRIGHT_NAME_V: f64 = 1.8;
/// A star can be named if the eye sees it from Earth, or if it is a neighbour.
const NOTABLE_V: f64 = 6.5;
const NOTABLE_PC: f32 = 15.0;
const MOST_NOTABLE: usize = 20_000;
/// In this time no star moves by enough to change its magnitude noticeably from a parsec away.
const STALE_YEARS: f64 = 50.0;

struct Notable {
    star: RealStar,
    listed: ListedStar,
    /// Looked up when it is first wanted.
    title: Option<String>,
}

/// The stars that can be named, the brightest from Earth first.
#[derive(Default)]
pub struct Notables {
    catalogue: Weak<Catalogue>,
    stars: Vec<Notable>,
    glances: Vec<Glance>,
    glanced_years: f64,
    /// The present system's star, which is named among its bodies.
    host: (String, Option<RealStar>),
}

impl Notables {
    /// Names those whose `ranks` from Earth are given.
    pub fn name(
        &mut self,
        sheet: &mut Sheet,
        input: &ChartInput,
        limit_v: f64,
        ranks: Range<usize>,
    ) {
        let (catalogue, years) =
            (input.observatory.universe().catalogue(), input.years_since_j2000());
        self.refresh(catalogue, years);
        let (page, eye_pc) = (sheet.page, input.eye_pc());
        let (host, is_host_a_body) =
            (input.observatory.system().host(), input.scenery.frame().sun.is_some());
        if self.host.0 != host.designation {
            self.host = (host.designation.clone(), catalogue.find(&host.designation));
        }
        let ranks = ranks.start.min(self.stars.len())..ranks.end.min(self.stars.len());
        for index in Glance::bright(&self.glances[ranks.clone()], eye_pc, limit_v) {
            let Notable { star, listed, title } = &mut self.stars[ranks.start + index];
            let (direction, distance_pc) =
                (listed.position_at_pc(years) - eye_pc).normalize_and_length();
            if !page.may_show(direction, 0.0) || !listed.shows_from(distance_pc) {
                continue;
            }
            let title = title.get_or_insert_with(|| typeset(&catalogue.names(*star)[0]));
            if Some(*star) != self.host.1.filter(|_| is_host_a_body) {
                let magnitude_v = listed.magnitude_from(distance_pc);
                let label = label(title, magnitude_v, limit_v, input.show.constellations);
                let radius_pt = (5.5 - 0.9 * magnitude_v).clamp(3.0, 9.0);
                sheet.name_point(label, Spot::on_sky(direction, radius_pt * page.px_per_pt));
            }
        }
    }

    fn refresh(&mut self, catalogue: &Arc<Catalogue>, years: f64) {
        // The same for any date in a span, so that the past has no say in the picture.
        let years = (years / STALE_YEARS).round() * STALE_YEARS;
        if self.catalogue.as_ptr() != Arc::as_ptr(catalogue) {
            (self.catalogue, self.stars) = (Arc::downgrade(catalogue), notables(catalogue));
        } else if years == self.glanced_years {
            return;
        }
        self.glanced_years = years;
        self.glances.clear();
        let listed = self.stars.iter().map(|star| &star.listed);
        self.glances
            .extend(listed.map(|it| Glance::new(it.position_at_pc(years), it.magnitude_from(1.0))));
    }
}

fn notables(catalogue: &Catalogue) -> Vec<Notable> {
    let is_notable = |&star: &RealStar| {
        let record = catalogue.record(star);
        let is_neighbour = !record.is_estimated() && record.position_pc.length() < NOTABLE_PC;
        (record.magnitude_v() < NOTABLE_V || is_neighbour) && !record.is_cluster()
    };
    let mut stars: Vec<RealStar> = catalogue.stars().filter(is_notable).collect();
    stars.sort_by_key(|&star| catalogue.record(star).v_mmag);
    let notable = |star| Notable { star, listed: catalogue.record(star).listed(), title: None };
    stars.into_iter().take(MOST_NOTABLE).map(notable).collect()
}

/// Raises the index of a Bayer letter: `π4 Ori` becomes `π⁴ Ori`.
fn typeset(name: &str) -> String {
    let raised = |letter: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(letter.to_digit(10)? as usize);
    name.chars().map(|letter| raised(letter).filter(|_| is_bayer(name)).unwrap_or(letter)).collect()
}

fn is_bayer(name: &str) -> bool {
    name.starts_with(|letter| ('α'..='ω').contains(&letter))
}

fn label(title: &str, magnitude_v: f64, limit_v: f64, has_figures: bool) -> Label<'_> {
    let is_proper = !is_bayer(title) && !title.contains(|letter: char| letter.is_ascii_digit());
    let magnitude_v = magnitude_v + if is_proper { 0.0 } else { UNNAMED_HANDICAP_V };
    // As in an atlas, a letter is enough where the figure says whose it is.
    let letter = title.split_once(' ').filter(|_| is_bayer(title) && has_figures);
    let brightness = magnitude_v.smoothstep(limit_v, limit_v - BRIGHT_NAME_V);
    Label {
        text: letter.map_or(title, |(letter, _)| letter),
        face: Type::Minor,
        colour: style::between(style::FAINT_STAR, style::STAR, brightness),
        presence: presence(magnitude_v, limit_v),
    }
}
