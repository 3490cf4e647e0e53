//! A measured cube of extinction, which replaces a field's dust within its bounds.
//! `shaders-glsl/galaxy/dust_cube.glsl` is the GPU twin.
//!
//! Its file is a line `starlens-dust-cube VERSION`, a line of JSON ([`Header`]), then two
//! little-endian half floats for each cell, with U varying fastest and W slowest.

use std::io::{self, Write};

use glam::{DVec3, UVec3, Vec2, Vec3};
use half::f16;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::grid::filtered;
use super::{PER_PC_FROM_MAG_PER_KPC, ease};
use crate::files::Problem;
use crate::shader_struct;

/// The most cells in a stored cube, which then takes 128 MiB.
pub const MOST_CELLS: u64 = 1 << 25;
/// The most along one axis, which every GPU that can run the march allows.
pub const MOST_CELLS_ACROSS: u32 = 2048;

const MAGIC: &str = "starlens-dust-cube";
const VERSION: u32 = 1;
/// The cube fades in over this share of each axis, and over no more than this length.
const BLEND_SHARE: f64 = 0.1;
const MOST_BLEND_PC: f64 = 100.0;

/// Where a cube lies and where it came from.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Header {
    /// The name of the file that was imported.
    pub source: String,
    /// That file's XXH3-128 hash, in hexadecimal.
    pub source_xxh128: String,
    /// Cells along U, V and W.
    pub size: UVec3,
    /// The lowest corner, from the Sun: toward the centre, along rotation, north.
    pub corner_uvw_pc: DVec3,
    /// The edges of a cell.
    pub cell_pc: DVec3,
}

/// V extinction on a regular grid.
pub struct DustCube {
    header: Header,
    /// Mag/kpc times the share of the cell that was measured, and that share.
    pub(super) cells: Vec<[f16; 2]>,
    pub(super) hash: u64,
}

shader_struct! {
    /// Where the cube lies.
    pub struct DustCubeParams {
        /// Galactocentric position of the corner at texture coordinates 0.
        corner_pc: Vec3,
        /// Texture coordinates per parsec along U, V and W.
        uvw_per_pc: Vec3,
        /// How many times the blend fits along each axis.
        blends: Vec3,
        least_cell_pc: f32,
        /// V optical depth per parsec of a stored 1, at the field's dust scale.
        depth_per_pc: f32,
    }
}

impl DustCube {
    /// The path of the cube with this name, among the shipped files or the mods.
    pub fn path(name: &str) -> String {
        format!("data/dust/{name}.cube")
    }

    /// Writes a file. Each cell is its mean in mag/kpc and the share of it that was measured.
    pub fn write(
        to: &mut impl Write,
        header: &Header,
        mut cells: impl Iterator<Item = (f32, f32)>,
    ) -> io::Result<()> {
        writeln!(to, "{MAGIC} {VERSION}\n{}", serde_json::to_string(header)?)?;
        cells.try_for_each(|(mag_per_kpc, measured)| {
            let values = [mag_per_kpc.clamp(0.0, f16::MAX.to_f32()) * measured, measured];
            to.write_all(values.map(|value| f16::from_f32(value).to_le_bytes()).as_flattened())
        })
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(bytes: &[u8], origin: &str) -> Result<Self, Problem> {
        let refuse =
            |cause: &str| Problem::new(origin, cause, "Remove it, and import the FITS cube again.");
        let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
        let [first, header, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let version = (str::from_utf8(first).ok())
            .and_then(|line| line.strip_prefix(MAGIC)?.trim().parse::<u32>().ok())
            .ok_or_else(|| refuse("it is not a Starlens dust cube"))?;
        if version != VERSION {
            return Err(refuse(&format!(
                "it has version {version}, but this Starlens reads {VERSION}"
            )));
        }
        let header = (serde_json::from_slice::<Header>(header).ok())
            .filter(Header::is_sound)
            .ok_or_else(|| refuse("its header is damaged"))?;
        let cell = |&[a, b, c, d]: &[u8; 4]| [[a, b], [c, d]].map(f16::from_le_bytes);
        let cells: Vec<[f16; 2]> = body.as_chunks().0.iter().map(cell).collect();
        // Positive half floats are ordered as their bits are.
        let is_sound = |[value, measured]: &[f16; 2]| {
            (value.to_bits() <= f16::MAX.to_bits() || *value == f16::ZERO)
                && measured.to_bits() <= f16::ONE.to_bits()
        };
        if body.len() as u64 != 4 * header.size.as_u64vec3().element_product()
            || !cells.iter().all(is_sound)
        {
            return Err(refuse("it is damaged or cut short"));
        }
        Ok(Self { header, cells, hash: xxh3_64(bytes) })
    }

    /// Where it lies and where it came from.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// V optical depth per parsec at an offset from the Sun in world axes, where a model would have
    /// `modelled_per_pc`. The model fills in around the edge and wherever nothing was measured.
    pub(super) fn over(&self, offset_pc: DVec3, modelled_per_pc: f64) -> f64 {
        let uvw_pc = DVec3::new(offset_pc.x, -offset_pc.z, offset_pc.y);
        let uvw = (uvw_pc - self.header.corner_uvw_pc) / self.header.extent_pc();
        let weight = (uvw.min(1.0 - uvw) * self.header.blends()).map(ease).element_product();
        if weight == 0.0 {
            return modelled_per_pc;
        }
        let cell = |index: usize| Vec2::from(self.cells[index].map(f16::to_f32));
        let value = weight * filtered(uvw, self.header.size, cell).as_dvec2();
        value.x * PER_PC_FROM_MAG_PER_KPC + (1.0 - value.y).max(0.0) * modelled_per_pc
    }

    pub(super) fn params(&self, field: &super::Field) -> DustCubeParams {
        DustCubeParams {
            corner_pc: field.world_from_uvw_pc(self.header.corner_uvw_pc).as_vec3(),
            uvw_per_pc: self.header.extent_pc().recip().as_vec3(),
            blends: self.header.blends().as_vec3(),
            least_cell_pc: self.header.cell_pc.min_element() as f32,
            depth_per_pc: (field.options.dust_scale * PER_PC_FROM_MAG_PER_KPC) as f32,
        }
    }
}

impl Header {
    /// Its edges along U, V and W.
    pub fn extent_pc(&self) -> DVec3 {
        self.cell_pc * self.size.as_dvec3()
    }

    /// Whether its size is within the limits, and it lies within 100 kpc in cells of 0.01 pc or more.
    pub fn is_sound(&self) -> bool {
        let corners_pc = [self.corner_uvw_pc, self.corner_uvw_pc + self.extent_pc()];
        self.size.min_element() >= 1
            && self.size.max_element() <= MOST_CELLS_ACROSS
            && self.size.as_u64vec3().element_product() <= MOST_CELLS
            && self.cell_pc.cmpge(DVec3::splat(0.01)).all()
            && corners_pc.iter().all(|corner| corner.abs().cmple(DVec3::splat(1e5)).all())
    }

    fn blends(&self) -> DVec3 {
        (self.extent_pc() / MOST_BLEND_PC).max(DVec3::splat(1.0 / BLEND_SHARE))
    }
}
