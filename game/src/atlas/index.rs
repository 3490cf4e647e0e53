//! Every name that a person might half remember, ready to be compared with what they type.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::spelling::{Likeness, Spelling};
use super::{DeepSky, Object};
use crate::universe::stars::{Catalogue, RealStar, rank};
use crate::universe::{BodyId, Constellation, Instant, System, Universe};

/// Every indexed name is compared at each keystroke, so only the brightest stars' are. The rest
/// are found by their beginnings, in the catalogue's own sorted lists.
const MOST_STAR_NAMES: usize = 12_000;
/// A name with more digits than this is a catalogue's number, which no one half remembers.
const MOST_DIGITS: usize = 3;

/// Fame, on the scale of stars' magnitudes: the lower, the sooner it is offered.
mod fame {
    pub const CONSTELLATION: f64 = 1.0;
    /// After all but the faintest of their stars.
    pub const EXOPLANET: f64 = 12.0;
    /// Added to a deep-sky object's magnitude, and added again if it has a proper name.
    pub const DEEP_SKY: f64 = -2.0;
    pub const UNMEASURED_V: f64 = 10.0;
    /// That of a body 1 km in radius. Each tenfold takes 3 off, so the planets come first.
    pub const SMALL_BODY: f64 = 8.0;
    /// Added when a name other than the title matches.
    pub const ALIAS: f64 = 2.0;
    /// Added when only words inside the name match.
    pub const INNER_WORDS: f64 = 4.0;
    /// Added for each half of an edit.
    pub const HALF_EDIT: f64 = 10.0;
}

/// One answer to a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The object's title.
    pub name: String,
    /// The other name of it that matched, if the title did not.
    pub alias: Option<String>,
    /// What sort of thing it is.
    pub kind: String,
    /// Whether what was typed is its very name.
    pub is_exact: bool,
    pub(super) target: Target,
    /// The lower, the better.
    pub(super) score: f64,
}

/// Stars and their planets are worked out only when one is chosen.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Ready(Object),
    RealStar(RealStar),
    /// By its address.
    GeneratedStar(String),
    /// By its name.
    Exoplanet(String),
}

impl Hit {
    /// The object itself. The first star waits for [`Universe::field`].
    pub fn object(&self, universe: &Universe, now: Instant) -> Option<Object> {
        match &self.target {
            Target::Ready(object) => Some(object.clone()),
            Target::RealStar(star) => universe.real_star(*star, now).map(Object::from),
            Target::GeneratedStar(address) => universe.find_star(address, now).map(Object::from),
            Target::Exoplanet(name) => {
                universe.find_body(name).map(|(system, id)| Object::Body(system, id))
            }
        }
    }
}

/// An object and its names.
#[derive(Debug)]
pub(super) struct Entry {
    target: Target,
    kind: String,
    fame: f64,
    /// The title is first.
    names: Vec<(String, Spelling)>,
}

impl Entry {
    pub fn new<'a>(
        target: Target,
        kind: &str,
        fame: f64,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let names = names.into_iter().map(|name| (name.to_owned(), Spelling::of(name))).collect();
        Self { target, kind: kind.to_owned(), fame, names }
    }

    fn of(object: Object, fame: f64) -> Self {
        Self::new(Target::Ready(object.clone()), object.kind(), fame, object.names())
    }

    pub fn of_body(system: &Arc<System>, id: BodyId) -> Self {
        let radius_km = system.record(id).radii_km.x;
        Self::of(Object::Body(system.clone(), id), fame::SMALL_BODY - 3.0 * radius_km.log10())
    }

    pub fn of_deep_sky(object: &Arc<DeepSky>) -> Self {
        let has_proper_name = !object.names[0].contains(|letter: char| letter.is_ascii_digit());
        let fame = object.magnitude_v.unwrap_or(fame::UNMEASURED_V)
            + fame::DEEP_SKY * if has_proper_name { 2.0 } else { 1.0 };
        Self::of(Object::DeepSky(object.clone()), fame)
    }

    pub fn of_constellation(figure: Constellation) -> Self {
        Self::of(Object::Constellation(Arc::new(figure)), fame::CONSTELLATION)
    }

    pub fn of_exoplanet(name: &str) -> Self {
        Self::new(Target::Exoplanet(name.to_owned()), "Exoplanet", fame::EXOPLANET, [name])
    }

    pub fn of_star<'a>(
        catalogue: &Catalogue,
        star: RealStar,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::new(Target::RealStar(star), "Star", catalogue.record(star).magnitude_v(), names)
    }

    /// The stars that have more than a number.
    pub fn of_named_stars(catalogue: &Catalogue) -> Vec<Self> {
        let mut labels: Vec<_> = (catalogue.labels())
            .filter(|(name, _)| name.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS)
            .filter(|&(_, star)| !catalogue.record(star).is_cluster())
            .collect();
        labels.par_sort_by_key(|&(_, star)| (catalogue.record(star).v_mmag, star));
        let mut stars: FxHashMap<RealStar, Vec<&str>> = FxHashMap::default();
        for (name, star) in labels.into_iter().take(MOST_STAR_NAMES) {
            stars.entry(star).or_default().push(name);
        }
        let entry = |(star, mut names): (RealStar, Vec<&str>)| {
            names.sort_by_cached_key(|name| rank(name));
            Self::of_star(catalogue, star, names)
        };
        stars.into_par_iter().map(entry).collect()
    }

    /// Its best match by a test of likeness.
    pub fn matched(&self, likeness: impl Fn(&Spelling) -> Option<Likeness>) -> Option<Match<'_>> {
        let matches = self.names.iter().enumerate().filter_map(|(index, (_, spelling))| {
            let likeness = likeness(spelling)?;
            let miss = match likeness {
                Likeness::Exact | Likeness::Beginning => 0.0,
                Likeness::Words => fame::INNER_WORDS,
                Likeness::Misspelt { half_edits } => fame::HALF_EDIT * half_edits as f64,
            };
            let score = self.fame + miss + if index == 0 { 0.0 } else { fame::ALIAS };
            Some(Match { entry: self, index, is_exact: likeness == Likeness::Exact, score })
        });
        matches.min_by(Match::order)
    }

    /// It as the exact answer to a name that it need not list.
    pub fn as_exact(&self, typed: &Spelling) -> Hit {
        let listed = self.matched(|name| typed.meets(name));
        let found = listed.unwrap_or(Match { entry: self, index: 0, is_exact: true, score: 0.0 });
        Hit { is_exact: true, score: self.fame, ..found.hit() }
    }
}

/// A [`Hit`] that has cost no allocation yet.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    entry: &'a Entry,
    /// Of the name that matched.
    index: usize,
    is_exact: bool,
    score: f64,
}

impl Match<'_> {
    /// The better first. Names break ties, so that the order never depends on a hash.
    pub fn order(a: &Self, b: &Self) -> std::cmp::Ordering {
        (b.is_exact.cmp(&a.is_exact).then(a.score.total_cmp(&b.score)))
            .then_with(|| a.entry.names[0].0.cmp(&b.entry.names[0].0))
    }

    pub fn hit(self) -> Hit {
        let Entry { target, kind, names, .. } = self.entry;
        Hit {
            name: names[0].0.clone(),
            alias: (self.index > 0).then(|| names[self.index].0.clone()),
            kind: kind.clone(),
            is_exact: self.is_exact,
            target: target.clone(),
            score: self.score,
        }
    }
}
