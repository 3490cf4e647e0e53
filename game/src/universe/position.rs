//! A place anywhere in the galaxy, to a quarter of a millimetre.

use glam::{DVec3, I64Vec3};
use starlens_engine::photometry::METRES_PER_PC;

/// 2⁴⁰ m. An f64 below it resolves 0.12 mm.
const SECTOR_M: f64 = (1u64 << 40) as f64;

/// A whole number of sectors from the galactic centre, and an offset within the sector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    sector: I64Vec3,
    offset_m: DVec3,
}

impl Position {
    /// The origin.
    pub const GALACTIC_CENTRE: Self = Self { sector: I64Vec3::ZERO, offset_m: DVec3::ZERO };

    /// The place at these galactocentric coordinates.
    pub fn from_pc(position_pc: DVec3) -> Self {
        Self::GALACTIC_CENTRE.moved_by(position_pc * METRES_PER_PC)
    }

    /// Galactocentric coordinates, which resolve about 50 km at the Sun.
    pub fn to_pc(self) -> DVec3 {
        self.metres_from(Self::GALACTIC_CENTRE) / METRES_PER_PC
    }

    /// The place that a step from here reaches.
    pub fn moved_by(self, step_m: DVec3) -> Self {
        // Whole sectors go first, so that a long step does not round the offset away.
        let whole = (step_m / SECTOR_M).trunc();
        let offset_m = self.offset_m + (step_m - whole * SECTOR_M);
        let carry = (offset_m / SECTOR_M).floor();
        Self {
            sector: self.sector.saturating_add((whole + carry).as_i64vec3()),
            offset_m: offset_m - carry * SECTOR_M,
        }
    }

    /// The step from `origin` to here. It is the more exact the shorter it is.
    pub fn metres_from(self, origin: Self) -> DVec3 {
        let sectors = self.sector.saturating_sub(origin.sector).as_dvec3();
        sectors * SECTOR_M + (self.offset_m - origin.offset_m)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_short_step_is_exact_anywhere(
            place_pc in prop::array::uniform3(-70_000.0..70_000.0),
            step_m in prop::array::uniform3(-1e9..1e9),
        ) {
            let (place_pc, step_m) = (DVec3::from(place_pc), DVec3::from(step_m));
            let here = Position::from_pc(place_pc);
            prop_assert!(here.to_pc().abs_diff_eq(place_pc, 1e-10));
            prop_assert!(here.moved_by(step_m).metres_from(here).abs_diff_eq(step_m, 2.5e-4));
        }
    }

    #[test]
    fn a_step_across_a_sector_wall_is_exact() {
        let step_m = DVec3::new(-0.5, 0.25, SECTOR_M + 1.0);
        let there = Position::GALACTIC_CENTRE.moved_by(step_m);
        assert_eq!(there.sector, I64Vec3::new(-1, 0, 1));
        assert_eq!(there.metres_from(Position::GALACTIC_CENTRE), step_m);
    }
}
