//! The height of the ground. `relief.glsl` is the twin, and says what each landform is.

use bytemuck::Zeroable;
use glam::{DVec3, FloatExt, Vec3};

use super::Terrain;
use super::elevation::ElevationParams;
use super::landforms::{Ground, Octave, crater_depth_m};
use super::lattice::{Lattice, LatticeParams, OCTAVES, scramble};
use crate::gpu::Sampler;
use crate::graph::{Compute, Image, ShaderPass};
use crate::shader_struct;

/// What is finer than this moves the ground by a few centimetres at most.
const FINEST_CELL_M: f64 = 0.1;
const GULLY_OCTAVES: i32 = 8;
const DUNE_CELL_M: f64 = 400.0;
const LARGEST_STONE_CELL_M: f64 = 12.0;

shader_struct! {
    /// A [`Relief`], for `relief.glsl`. All zeros is none.
    pub(crate) struct TerrainParams {
        tallest_m: f32,
        radius_m: f32,
        lift_m: f32,
        continents_m: f32,
        mountains_m: f32,
        /// The value of the continents' noise at the coast.
        coast: f32,
        /// A [`super::Fill`], or 0.
        sea: u32,
        first_octave: u32,
        range_octave: u32,
        crater_octave: u32,
        dune_octave: u32,
        ruggedness: f32,
        erosion: f32,
        terraces: f32,
        craters: f32,
        dunes: f32,
        stones: f32,
        cracks: f32,
        /// The ground under the eye, in the body's axes.
        ground: Vec3,
        elevation: ElevationParams,
    }
}

/// What a pass needs to evaluate the relief.
#[derive(Clone, Copy)]
pub(crate) struct ReliefInputs {
    pub lattice: LatticeParams,
    pub terrain: TerrainParams,
    pub elevation_map: Image,
}

impl ReliefInputs {
    pub fn bind<'g>(&self, pass: ShaderPass<'g, Compute>) -> ShaderPass<'g, Compute> {
        pass.params("lattice", self.lattice).params("terrain", self.terrain).sample(
            "elevation_map",
            &self.elevation_map,
            Sampler::REPEAT_X,
        )
    }
}

/// A [`Terrain`] on a globe. Heights are above its ellipsoid, which is also sea level.
#[derive(Clone, Copy, Debug)]
pub struct Relief<'a> {
    terrain: &'a Terrain,
    radius_m: f64,
    lattice: Lattice,
    range_octave: usize,
    crater_octave: usize,
    dune_octave: usize,
    coast: f64,
    /// Raises a dry world's basins and craters clear of the ellipsoid.
    lift_m: f64,
}

impl<'a> Relief<'a> {
    /// The relief of a body whose first semi-axis is `radius_m`.
    pub fn new(terrain: &'a Terrain, radius_m: f64) -> Self {
        let range_m = terrain.range_km.unwrap_or(12.0 * terrain.mountains_km) * 1e3;
        let ranges = radius_m / range_m.clamp(radius_m * 1e-5, radius_m);
        let range_octave = (ranges as u32).ilog2() as usize;
        let cells = ranges / f64::from(1 << range_octave);
        let octave_of =
            |cell_m: f64| libm::log2(radius_m / cells / cell_m).ceil().max(0.0) as usize;
        let crater_m = terrain.widest_crater_km.map_or(radius_m / 20.0, |km| km * 1e3).max(1.0);
        let crater_depth_m = 0.5 * terrain.craters.sqrt() * crater_depth_m(crater_m / 2.0);
        // The continents' noise is close to normal, and this is close to its quantile.
        let quantile = |share: f64| 0.24 * libm::log((share + 1e-3) / (1.001 - share));
        let seed = scramble(terrain.seed) ^ scramble((radius_m as f32).to_bits());
        Self {
            terrain,
            radius_m,
            lattice: Lattice { seed, cells },
            range_octave,
            crater_octave: octave_of(2.0 * crater_m),
            dune_octave: octave_of(DUNE_CELL_M),
            coast: terrain.sea.map_or(-0.1, |sea| quantile(sea.cover)),
            lift_m: match terrain.sea {
                Some(_) => 0.0,
                None => {
                    1e3 * (0.6 * terrain.continents_km + 0.25 * terrain.mountains_km)
                        + crater_depth_m
                }
            },
        }
    }

    /// The height of the ground, or 0 over a sea. `up` is a unit vector in the body's axes, in the
    /// space where its ellipsoid is a sphere.
    pub fn height_m(&self, up: DVec3) -> f64 {
        self.blurred_height_m(up, FINEST_CELL_M)
    }

    /// The same without the landforms that are narrower than `cell_m`.
    pub fn blurred_height_m(&self, up: DVec3, cell_m: f64) -> f64 {
        let turn = Lattice::turn();
        let mut ground =
            Ground { up: turn * up, land: -self.coast, rubble: 1.0, ..Ground::default() };
        ground.height_m = self.lift_m;
        match self.terrain.elevation.as_ref().map(|map| map.at(up)) {
            Some(real) => {
                ground.height_m += real.height_m;
                ground.drain = turn * real.gradient / self.radius_m;
                let most_m = self.mountains_m().min(1.5 * real.height_m.max(0.0) + 8.0);
                ground.peak_m = (7.0 * real.spread_m + 60.0).min(most_m);
            }
            None => ground.height_m -= self.terrain.continents_km * 1e3 * self.coast,
        }
        let finest = libm::log2(self.cell_m(0) / cell_m).min(OCTAVES as f64);
        for index in self.first_octave()..finest.ceil() as usize {
            let corners = self.lattice.corners(ground.up, index);
            let noise = corners.noise();
            let noise = noise.truncate().reject_from_normalized(ground.up).extend(noise.w);
            let (cell_m, weight) = (self.cell_m(index), (finest - index as f64).min(1.0));
            self.add_octave(&mut ground, &Octave { index, cell_m, weight, corners, noise }, finest);
        }
        ground.height_m.clamp(0.0, self.tallest_m())
    }

    /// No ground is higher than this.
    pub fn tallest_m(&self) -> f64 {
        let Terrain { continents_km, mountains_km, elevation, .. } = self.terrain;
        let base_m =
            elevation.as_ref().map_or(continents_km * 1e3 * (1.3 - self.coast), |map| map.top_m);
        2.0 * self.lift_m
            + base_m.max(0.0)
            + mountains_km * 1.7e3
            + (0.03 * self.radius_m).min(100.0)
    }

    pub(super) fn terrain(&self) -> &'a Terrain {
        self.terrain
    }

    pub(crate) fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// For an eye over `ground`.
    pub(crate) fn params(&self, ground: DVec3) -> TerrainParams {
        let terrain = self.terrain;
        TerrainParams {
            tallest_m: self.tallest_m() as f32,
            radius_m: self.radius_m as f32,
            lift_m: self.lift_m as f32,
            continents_m: (terrain.continents_km * 1e3) as f32,
            mountains_m: self.mountains_m() as f32,
            coast: self.coast as f32,
            sea: terrain.sea.map_or(0, |sea| sea.fill as u32),
            first_octave: self.first_octave() as u32,
            range_octave: self.range_octave as u32,
            crater_octave: self.crater_octave as u32,
            dune_octave: self.dune_octave as u32,
            ruggedness: terrain.ruggedness as f32,
            erosion: terrain.erosion as f32,
            terraces: terrain.terraces as f32,
            craters: terrain.craters as f32,
            dunes: terrain.dunes as f32,
            stones: terrain.stones as f32,
            cracks: terrain.cracks as f32,
            ground: ground.as_vec3(),
            elevation: (terrain.elevation.as_ref())
                .map_or(ElevationParams::zeroed(), |map| map.params(ground)),
        }
    }

    /// Never 0, as other heights are measured against it.
    fn mountains_m(&self) -> f64 {
        (self.terrain.mountains_km * 1e3).max(1e-3)
    }

    fn first_octave(&self) -> usize {
        if self.terrain.elevation.is_some() { self.range_octave } else { 0 }
    }

    fn cell_m(&self, octave: usize) -> f64 {
        self.radius_m / self.lattice.cells / (1_u64 << octave) as f64
    }

    fn add_octave(&self, ground: &mut Ground, octave: &Octave, finest: f64) {
        let (terrain, mountains_m) = (self.terrain, self.mountains_m());
        let order = octave.index as i32 - self.range_octave as i32;
        if order == 0 && terrain.elevation.is_none() {
            let [low, high] = if terrain.sea.is_some() { [-0.2, 0.02] } else { [-0.25, 0.15] };
            let belt = (ground.belt.abs() - 0.9 * terrain.ruggedness + 0.1).smoothstep(0.25, -0.25);
            ground.peak_m = mountains_m * 0.08.lerp(1.0, belt * ground.land.smoothstep(low, high));
            ground.height_m += 0.2 * ground.peak_m * octave.weight;
        }
        if order < 0 {
            ground.add_continents(octave, terrain.continents_km * 1e3);
        }
        if order.abs() <= 2 {
            ground.add_massif(octave, order);
        }
        if order == 2 {
            let above_plain = ground.peak_m * ground.loftiness().w / mountains_m;
            ground.sand = (0.085 * terrain.dunes - 0.015 - above_plain).smoothstep(0.0, 0.025)
                * (10.0 * terrain.dunes).min(1.0)
                * octave.weight;
        }
        let boldness = 10.0 * ground.peak_m / self.cell_m(self.range_octave);
        if order >= 2 {
            ground.add_roughness(octave, order, boldness, terrain.erosion);
        }
        if (2..2 + GULLY_OCTAVES).contains(&order) {
            ground.add_gullies(octave, order, boldness, terrain.erosion);
        }
        if order == 4 {
            ground.add_terraces(mountains_m / 5.0, terrain.terraces * octave.weight);
        }
        match octave.index.checked_sub(self.dune_octave) {
            Some(0) => ground.add_dunes(octave, 0.055),
            Some(2 | 11) => ground.add_dunes(octave, 0.018),
            _ => {}
        }
        let firm = (1.0 - ground.sand) * (1.0 - ground.stone);
        if octave.index >= self.crater_octave && octave.cell_m > 1.0 {
            let by_age = 0.4.lerp(1.1, ground.land.smoothstep(-0.2, 0.05));
            let share = if octave.cell_m > 3000.0 { by_age } else { 0.6 };
            ground.add_craters(octave, terrain.craters * share * firm);
        }
        if octave.cell_m < LARGEST_STONE_CELL_M {
            let density =
                terrain.stones * ground.rubble * (0.05 + 0.3 / (1.0 + 1.5 * octave.cell_m));
            ground.add_stones(octave, density * firm);
        } else if octave.cell_m < 8.0 * LARGEST_STONE_CELL_M {
            ground.rubble *= 1.0 + 0.9 * octave.corners.other_noises().x;
        }
        if order < 8 && octave.index.is_multiple_of(2) {
            let sharpness = (finest - octave.index as f64 - 3.5).clamp(0.0, 1.0);
            let height_m = (0.004 * octave.cell_m).min(0.04 * mountains_m);
            ground.add_cracks(octave, terrain.cracks * sharpness * height_m);
        }
    }
}
