//! Anything that can be found, pointed at or flown to.

use std::sync::Arc;

use starlens_engine::photometry::METRES_PER_PC;

use super::{DeepSky, facts};
use crate::universe::frames::SUN_PC;
use crate::universe::stars::{Distance, StarFacts};
use crate::universe::{BodyId, Constellation, Fact, Instant, Position, System};
use crate::view::CameraView;

/// A thing in the universe. It is cheap to clone.
#[derive(Clone, Debug)]
pub enum Object {
    /// A planet, a moon, a small body, or the star of their system.
    Body(Arc<System>, BodyId),
    /// A star whose system has not been made.
    Star(Arc<StarFacts>),
    /// A cluster, a nebula or a galaxy.
    DeepSky(Arc<DeepSky>),
    /// A figure of stars.
    Constellation(Arc<Constellation>),
}

/// A star is the same object at any instant, and with its system or without.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Body(a, a_id), Self::Body(b, b_id)) => (a, a_id) == (b, b_id),
            (Self::DeepSky(a), Self::DeepSky(b)) => a == b,
            (Self::Constellation(a), Self::Constellation(b)) => a == b,
            _ => {
                (self.star().zip(other.star())).is_some_and(|(a, b)| a.designation == b.designation)
            }
        }
    }
}

impl From<StarFacts> for Object {
    fn from(star: StarFacts) -> Self {
        Self::Star(Arc::new(star))
    }
}

impl Object {
    /// Its best title.
    pub fn name(&self) -> &str {
        match self {
            Self::Body(system, id) => &system.record(*id).name,
            Self::Star(star) => &star.name,
            Self::DeepSky(object) => &object.names[0],
            Self::Constellation(figure) => &figure.name,
        }
    }

    /// All that it answers to, its title first.
    pub fn names(&self) -> Vec<&str> {
        match (self, self.star()) {
            (_, Some(star)) => star.designations.iter().map(String::as_str).collect(),
            (Self::Body(system, id), _) => system.record(*id).names().collect(),
            (Self::DeepSky(object), _) => object.names.iter().map(String::as_str).collect(),
            (Self::Constellation(figure), _) => {
                let others = [&*figure.abbreviation, &figure.meaning].into_iter();
                let others = others.filter(|name| !name.is_empty() && *name != figure.name);
                std::iter::once(&*figure.name).chain(others).collect()
            }
            (Self::Star(_), None) => unreachable!("a star has its facts"),
        }
    }

    /// What sort of thing it is, such as "Moon" or "Open cluster".
    pub fn kind(&self) -> &str {
        match self {
            _ if self.star().is_some_and(|star| star.distance == Distance::Generated) => {
                "Generated star"
            }
            Self::Body(system, id) => system.kind(*id),
            Self::Star(_) => "Star",
            Self::DeepSky(object) => object.kind.name(),
            Self::Constellation(_) => "Constellation",
        }
    }

    /// What is known of it as a star, if it is one.
    pub fn star(&self) -> Option<&StarFacts> {
        match self {
            Self::Body(system, id) => (*id == system.star).then(|| system.host()),
            Self::Star(star) => Some(star),
            _ => None,
        }
    }

    /// Where its centre is. Without [a known distance](Self::has_distance), only the direction holds.
    pub fn position(&self, now: Instant) -> Position {
        match self {
            Self::Body(system, id) => system.position(*id, now),
            Self::Star(star) => star.position(now),
            Self::DeepSky(object) => Position::from_pc(SUN_PC + object.heliocentric_pc()),
            Self::Constellation(figure) => Position::from_pc(SUN_PC + figure.centre_pc()),
        }
    }

    /// The radius of the sphere that a picture of it should hold.
    pub fn radius_m(&self) -> f64 {
        match self {
            Self::Body(system, id) => system.record(*id).radii_m().max_element(),
            Self::Star(star) => star.radius_m,
            Self::DeepSky(object) => object.radius_pc() * METRES_PER_PC,
            Self::Constellation(figure) => {
                figure.centre_pc().length() * figure.radius_rad().sin() * METRES_PER_PC
            }
        }
    }

    /// Whether its distance is known.
    pub fn has_distance(&self) -> bool {
        !matches!(self, Self::DeepSky(object) if object.distance_pc.is_none())
    }

    /// Whether the eye can go there. The rest can only be faced.
    pub fn is_within_reach(&self) -> bool {
        match self {
            Self::DeepSky(object) => {
                (SUN_PC + object.heliocentric_pc()).length() < CameraView::FARTHEST_PC
            }
            _ => true,
        }
    }

    /// What is known of it, and on what basis. It takes microseconds.
    pub fn facts(&self, now: Instant) -> Vec<Fact> {
        match self {
            Self::Body(system, id) => facts::of_body(system, *id, now),
            Self::Star(star) => facts::of_star(star, now),
            Self::DeepSky(object) => facts::of_deep_sky(object),
            Self::Constellation(figure) => facts::of_constellation(figure),
        }
    }
}
