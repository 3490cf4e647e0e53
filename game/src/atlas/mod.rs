//! Finding things, by name or by pointing, and saying what is known of them.

mod deep_sky;
mod facts;
mod index;
mod object;
mod pick;
mod spelling;

use std::sync::Arc;

use starlens_engine::files::{Assets, Problem};

pub use self::deep_sky::{DeepSky, DeepSkyKind};
pub use self::index::Hit;
use self::index::{Entry, Match, Target};
pub use self::object::Object;
pub use self::pick::Pointer;
use self::spelling::{Likeness, Spelling};
use crate::universe::stars::{Address, Catalogue, RealStar};
pub use crate::universe::{Basis, Fact};
use crate::universe::{Constellation, Instant, System, Universe};

/// No name is longer, and a pasted page should cost nothing.
const MOST_TYPED_BYTES: usize = 200;

/// The names of everything real. It holds for any seed, until the files change.
#[derive(Debug)]
pub struct Atlas {
    entries: Vec<Entry>,
    deep_sky: Vec<Arc<DeepSky>>,
}

impl Atlas {
    /// Reads and indexes the names, which takes tens of milliseconds.
    pub fn new(assets: &Assets, universe: &Universe) -> Result<Self, Problem> {
        let (catalogue, home) = (universe.catalogue(), universe.home());
        let (deep_sky, mut entries) = rayon::join(
            || DeepSky::load_all(assets, catalogue),
            || Entry::of_named_stars(catalogue),
        );
        let deep_sky: Vec<_> = deep_sky?.into_iter().map(Arc::new).collect();
        let figures = Constellation::load_all(assets, catalogue)?;
        entries.extend(home.ids().map(|id| Entry::of_body(home, id)));
        entries.extend(deep_sky.iter().map(Entry::of_deep_sky));
        entries.extend(figures.into_iter().map(Entry::of_constellation));
        entries.extend(universe.known_planets().map(Entry::of_exoplanet));
        Ok(Self { entries, deep_sky })
    }

    /// Every cluster, nebula and galaxy.
    pub fn deep_sky(&self) -> &[Arc<DeepSky>] {
        &self.deep_sky
    }

    /// Up to `most` answers to what has been typed so far, the likeliest first. It never waits for
    /// the galaxy to load. `present` is the system that the eye is in.
    pub fn search(
        &self,
        typed: &str,
        universe: &Universe,
        present: &Arc<System>,
        most: usize,
    ) -> Vec<Hit> {
        if typed.len() > MOST_TYPED_BYTES {
            return Vec::new();
        }
        let spelling = Spelling::of(typed);
        if spelling.key().is_empty() {
            return Vec::new();
        }
        let mut hits = best(&self.entries, most, |name| spelling.meets(name));
        hits.extend(catalogued(typed, &spelling, universe.catalogue(), most));
        if present != universe.home() {
            // The present system's star and observed planets are in the index too, as mere names.
            let is_repeated = |hit: &Hit| present.find(&hit.name).is_some();
            hits.retain(|hit| matches!(hit.target, Target::Ready(_)) || !is_repeated(hit));
            let bodies: Vec<_> = present.ids().map(|id| Entry::of_body(present, id)).collect();
            hits.extend(best(&bodies, most, |name| spelling.meets(name)));
        }
        if !hits.iter().any(|hit| hit.is_exact) {
            hits.extend(generated(typed, universe).map(|entry| entry.as_exact(&spelling)));
        }
        if hits.is_empty() {
            hits = best(&self.entries, most, |name| spelling.nearly_meets(name));
        }
        hits.sort_by(|a, b| b.is_exact.cmp(&a.is_exact).then(a.score.total_cmp(&b.score)));
        let mut kept: Vec<Hit> = Vec::new();
        for hit in hits {
            if kept.len() < most && kept.iter().all(|other| other.target != hit.target) {
                kept.push(hit);
            }
        }
        kept
    }

    /// The object that has this very name. Of several, it is the best known.
    pub fn find(&self, name: &str, universe: &Universe, now: Instant) -> Result<Object, Problem> {
        let hits = self.search(name, universe, universe.home(), 3);
        let body = || universe.find_body(name).map(|(system, id)| Object::Body(system, id));
        let exact = hits.first().filter(|hit| hit.is_exact);
        if let Some(object) = exact.and_then(|hit| hit.object(universe, now)).or_else(body) {
            return Ok(object);
        }
        if exact.is_some() {
            universe.field()?;
        }
        let offered = hits.iter().filter(|hit| !hit.is_exact);
        let offered: Vec<_> =
            offered.map(|hit| &**hit.alias.as_ref().unwrap_or(&hit.name)).collect();
        let remedy = match offered.is_empty() {
            true => {
                "Give a name or a catalogue's number, such as Vega, \"HIP 91262\" or M57.".into()
            }
            false => format!("Did you mean `{}`?", offered.join("` or `")),
        };
        Err(Problem::new(name, "nothing has this name", remedy))
    }
}

fn best(entries: &[Entry], most: usize, test: impl Fn(&Spelling) -> Option<Likeness>) -> Vec<Hit> {
    let mut matches: Vec<_> = entries.iter().filter_map(|entry| entry.matched(&test)).collect();
    if most < matches.len() {
        matches.select_nth_unstable_by(most, Match::order);
        matches.truncate(most);
    }
    matches.sort_by(Match::order);
    matches.into_iter().map(Match::hit).collect()
}

/// The stars whose numbers begin so, among however many are imported.
fn catalogued(typed: &str, spelling: &Spelling, catalogue: &Catalogue, most: usize) -> Vec<Hit> {
    let entry = |star: RealStar| {
        let names = catalogue.names(star);
        let is_star = !catalogue.record(star).is_cluster();
        is_star.then(|| Entry::of_star(catalogue, star, names.iter().map(String::as_str)))
    };
    let begun = catalogue.complete(typed, most).into_iter().filter_map(|(_, star)| entry(star));
    let mut hits = best(&begun.collect::<Vec<_>>(), most, |name| spelling.meets(name));
    // Of stars that share a name the catalogue knows which is meant, so its choice goes ahead.
    let meant = catalogue.find(typed).and_then(entry).map(|entry| entry.as_exact(spelling));
    hits.extend(meant.map(|hit| Hit { score: hit.score - 2.0, ..hit }));
    hits
}

/// A generated star by its address, or any star's planet or moon by its full name.
fn generated(typed: &str, universe: &Universe) -> Option<Entry> {
    if let Some(address) = Address::parse(typed) {
        let name = address.to_string();
        return Some(Entry::new(
            Target::GeneratedStar(name.clone()),
            "Generated star",
            0.0,
            [&*name],
        ));
    }
    let (_, last) = typed.trim().rsplit_once(char::is_whitespace)?;
    let is_numeral = last.chars().all(|letter| "IVX".contains(letter.to_ascii_uppercase()));
    let is_letter = last.len() == 1 && last.starts_with(char::is_alphabetic);
    ((is_numeral || is_letter) && universe.is_ready()).then_some(())?;
    universe.find_body(typed).map(|(system, id)| Entry::of_body(&system, id))
}
