//! Point sources: listed stars, generated stars and far bodies, behind the same dust as the glow.

mod cell;
mod cell_store;
mod draw;
mod frame;
mod limits;
mod params;
mod sources;
mod tint;
mod traces;

pub use cell::{
    BANDS, Block, Cell, CellContents, CellStar, Kinds, MOST_STARS_IN_CELL, STEPS_PER_PC,
    brightest_in_band,
};
pub use draw::{MOST_POINT_SOURCES, Stars, Surroundings};
pub use frame::StarsFrame;
pub use limits::{
    COMPLETENESS_BINS, Completeness, FADE_MAG, Limits, MOST_UNDONE_DEPTH, distance_modulus,
    point_weight, real_share, sheet_dust_mag,
};
pub use params::corner_angle_rad;
pub use sources::{CellList, ListedStar, PC_PER_YEAR_PER_KM_S, PointSource, StarList};
pub use tint::{SUN_K, SUN_RADIUS_M, Tint};
