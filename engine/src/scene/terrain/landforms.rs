//! What each octave adds to the ground. `relief.glsl` is the twin, and says what each landform is.
//! It also sums their slopes and colours, which only the picture needs.

use std::f64::consts::TAU;

use glam::{DVec3, DVec4, FloatExt};

use super::lattice::{Corner, Corners, bytes_of, scramble};

const GULLY_CYCLES: f64 = 1.5;
const VALLEY_DEPTH: f64 = 0.325;
const DUNE_CYCLES: f64 = 1.5;
/// Craters much wider than this slump, and have flat floors and central peaks.
const COMPLEX_CRATER_RADIUS_M: f64 = 14_000.0;
const WIND_AXIS: DVec3 = DVec3::new(0.48, 0.6, 0.64);

/// The sum of the octaves so far, at one place. Vectors are in the lattices' axes.
#[derive(Default)]
pub(super) struct Ground {
    pub up: DVec3,
    pub height_m: f64,
    pub land: f64,
    pub belt: f64,
    pub peak_m: f64,
    pub massif: DVec4,
    pub ridge: DVec4,
    pub drain: DVec3,
    pub crest: f64,
    pub spared: f64,
    pub sand: f64,
    pub stone: f64,
    pub rubble: f64,
}

/// One octave at one place.
pub(super) struct Octave {
    pub index: usize,
    pub cell_m: f64,
    pub weight: f64,
    pub corners: Corners,
    pub noise: DVec4,
}

/// Of a fresh crater, from its floor to its rim.
pub(super) fn crater_depth_m(radius_m: f64) -> f64 {
    0.4 * radius_m / (1.0 + radius_m / COMPLEX_CRATER_RADIUS_M)
}

/// Of two values, each with its gradient.
fn product(a: DVec4, b: DVec4) -> DVec4 {
    (a.truncate() * b.w + a.w * b.truncate()).extend(a.w * b.w)
}

impl Ground {
    pub fn add_continents(&mut self, octave: &Octave, continents_m: f64) {
        let index = octave.index as f64;
        let rise = 0.72 * libm::exp2(-0.72 * (index - 0.3).abs()) * octave.weight * octave.noise.w;
        self.land += rise;
        self.height_m += rise * continents_m;
        self.belt += octave.corners.other_noises().x
            * octave.weight
            * libm::exp2(-0.8 * (index - 2.0).abs());
    }

    pub fn add_massif(&mut self, octave: &Octave, order: i32) {
        let share = [0.6, 0.6, 0.85, 0.35, 0.06][(order + 2) as usize];
        let by_metre = (octave.noise.truncate() / octave.cell_m).extend(octave.noise.w);
        self.massif += by_metre * 0.51 * share * octave.weight;
        if order < 0 {
            return;
        }
        let ridge =
            self.ridge.lerp(product(self.massif, self.massif + 1.14 * DVec4::W), octave.weight);
        let rise = (ridge - std::mem::replace(&mut self.ridge, ridge)) * self.peak_m;
        self.height_m += rise.w;
        self.drain += rise.truncate();
    }

    pub fn loftiness(&self) -> DVec4 {
        self.ridge + VALLEY_DEPTH * DVec4::W
    }

    pub fn add_gullies(&mut self, octave: &Octave, order: i32, boldness: f64, erosion: f64) {
        let steepness = self.drain.extend(0.14 * boldness + 0.002).length();
        let cycles = self.up.cross(self.drain) * GULLY_CYCLES / steepness;
        let (wave, sine) = octave.corners.stripes(cycles);
        let form = 0.8 * ((1.03 + wave).sqrt() - (1.01 - wave).sqrt()) - 0.3;
        self.crest = form.lerp(self.crest, self.spared);
        let depth = (self.loftiness().w + 0.22)
            * (0.068 * libm::exp2(-0.13 * f64::from(order)) * erosion * boldness * octave.weight);
        self.height_m += depth * self.crest * octave.cell_m;
        self.drain -=
            cycles * 3.2 * depth * (1.0 - self.spared) * sine / (sine * sine + 0.1).sqrt();
        self.spared = 0.7 * wave.powi(4);
    }

    pub fn add_roughness(&mut self, octave: &Octave, order: i32, boldness: f64, erosion: f64) {
        let (rocky, fine) =
            (self.drain.length().smoothstep(0.3, 0.9), 30.0 / (30.0 + octave.cell_m));
        let gentle = (0.008 * boldness.min(1.0) + 0.014 * fine + 0.03 * self.stone)
            * (1.0 - 0.9 * self.sand);
        let summit = boldness * self.loftiness().w.powi(2) * libm::exp2(-0.12 * f64::from(order));
        let craggy = erosion * (0.04 * summit + 0.03 * rocky * fine) + 0.09 * self.stone;
        let crags = 0.33 - (octave.noise.w.powi(2) + 0.006).sqrt();
        self.raise(octave, gentle * octave.noise.w + craggy * crags);
    }

    pub fn add_terraces(&mut self, spacing_m: f64, strength: f64) {
        self.height_m -=
            0.9 * strength * libm::sin(TAU * self.height_m / spacing_m) * spacing_m / TAU;
    }

    pub fn add_dunes(&mut self, octave: &Octave, steepness: f64) {
        let wind = self.up.cross(WIND_AXIS);
        let (wave, sine) = octave.corners.stripes(wind * DUNE_CYCLES / wind.extend(0.1).length());
        let form = 1.0 - (1.003 - wave).sqrt() + 0.15 * sine * (1.0 + wave);
        self.raise(octave, form * steepness * self.sand);
    }

    pub fn add_craters(&mut self, octave: &Octave, density: f64) {
        for corner in &octave.corners.0 {
            let traits = bytes_of(scramble(corner.bits));
            let radius = 0.12 + 0.16 * (0.5 + 0.5 * traits.x).powi(2);
            let fresh = (0.5 + 0.5 * traits.y).powi(3);
            let (from_centre, share) =
                self.spot(corner, (0.65 - 2.0 * radius) * 0.57, traits.z, density);
            let x = (from_centre.length() / radius).min(2.0);
            let simple = 1.0 / (1.0 + radius * octave.cell_m / COMPLEX_CRATER_RADIUS_M);
            let flat = x.powi(4) + 0.5 * (1.0 - 4.0 * x).max(0.0).powi(2);
            let (bowl, apron) = (flat.lerp(x * x, simple) - 0.75, 0.25 * (2.0 - x).powi(3));
            let soft = 0.9.lerp(0.12, fresh);
            let inside = (0.5 + 0.5 * (apron - bowl) / soft).clamp(0.0, 1.0);
            let profile = apron.lerp(bowl, inside) - soft * inside * (1.0 - inside);
            let depth = crater_depth_m(radius * octave.cell_m) / octave.cell_m;
            self.raise(octave, profile * depth * 0.25.lerp(1.0, fresh) * share);
        }
    }

    pub fn add_stones(&mut self, octave: &Octave, density: f64) {
        let mut cover = 0.0;
        for corner in &octave.corners.0 {
            let traits = bytes_of(scramble(!corner.bits));
            let radius = 0.2 + 0.08 * traits.x;
            let (from_centre, share) = self.spot(corner, 0.2, traits.z, density);
            let lean =
                from_centre.dot(DVec3::new(traits.y, traits.w, bytes_of(corner.bits).w)) / radius;
            let within =
                (1.0 - from_centre.length_squared() / radius.powi(2) - lean * lean).max(0.0);
            self.raise(octave, 1.3 * share * radius * (1.0 + 0.5 * lean) * within / (within + 1.0));
            cover += (8.0 * within).min(1.0) * share;
        }
        self.stone = self.stone.max(octave.weight * cover.min(1.0));
    }

    pub fn add_cracks(&mut self, octave: &Octave, height_m: f64) {
        let x2 = (14.0 * octave.noise.w).powi(2);
        let share = octave.corners.other_noises().y.smoothstep(-0.25, 0.25) * octave.weight;
        self.height_m += (1.0 - x2).max(0.0).powi(2) * (7.0 * x2 - 0.4) * share * height_m;
    }

    /// The step along the ground from the centre of what a corner may hold, and its share.
    fn spot(&self, corner: &Corner, slack: f64, luck: f64, density: f64) -> (DVec3, f64) {
        let offset = corner.offset + slack * bytes_of(corner.bits).truncate();
        let on_ground = (3.0 - 11.0 * corner.offset.dot(self.up).abs()).clamp(0.0, 1.0);
        let share = (50.0 * (density - 0.5 - 0.5 * luck)).clamp(0.0, 1.0) * on_ground;
        (offset.reject_from_normalized(self.up), share)
    }

    fn raise(&mut self, octave: &Octave, cells: f64) {
        self.height_m += cells * octave.cell_m * octave.weight;
    }
}
