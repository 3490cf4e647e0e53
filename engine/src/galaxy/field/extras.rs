//! What a field's record names in other files: its deep-sky objects and an imported dust cube.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use super::Field;
use super::deep_sky::{self, DeepSky};
use super::dust_cube::{DustCube, DustCubeParams};
use crate::files::{Assets, Problem};
use crate::gpu::{Format, ImageDesc};
use crate::graph::{Compute, Graph, Image, ShaderPass};

/// The default has neither.
#[derive(Clone, Default)]
pub(in crate::galaxy) struct Extras {
    pub(super) deep_sky: Option<Arc<DeepSky>>,
    cube: Option<Arc<DustCube>>,
}

impl fmt::Debug for Extras {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Extras({:016x})", self.hash())
    }
}

impl Extras {
    /// 0 if there are none.
    pub(super) fn hash(&self) -> u64 {
        self.deep_sky.as_ref().map_or(0, |sky| sky.hash)
            ^ self.cube.as_ref().map_or(0, |cube| cube.hash)
    }

    /// V optical depth per parsec at an offset from the Sun, given what the field's model has there.
    pub(super) fn dust_per_pc(&self, offset_pc: DVec3, modelled_per_pc: f64) -> f64 {
        self.cube.as_ref().map_or(modelled_per_pc, |cube| cube.over(offset_pc, modelled_per_pc))
    }
}

impl Field {
    /// The imported cube that stands for its dust near the Sun.
    pub fn dust_cube(&self) -> Option<&DustCube> {
        self.extras.cube.as_deref()
    }

    /// Loads them. A cube that is named but has not been imported is no mistake.
    pub(super) fn with_extras(mut self, assets: &Assets) -> Result<Self, Problem> {
        let cube = self.record.dust.cube.as_deref().map(DustCube::path);
        if let Some(path) = cube.filter(|path| assets.contains(path)) {
            let cube = DustCube::read(&assets.bytes(&path)?, &assets.origin(&path))?;
            self.extras.cube = Some(Arc::new(cube));
        }
        if let Some(name) = &self.record.deep_sky {
            let file = assets.toml(&format!("data/deep-sky/{name}.toml"))?;
            self.extras.deep_sky = Some(Arc::new(DeepSky::new(&file)?));
        }
        Ok(self)
    }
}

/// A field's extras in this frame's graph.
pub(in crate::galaxy) struct ExtrasTables {
    deep_sky: Option<deep_sky::Tables>,
    cube: Option<(Image, DustCubeParams)>,
}

impl ExtrasTables {
    pub fn declare(graph: &mut Graph, field: &Field) -> Self {
        let cube = field.dust_cube().map(|cube| {
            let desc = ImageDesc::volume(Format::Rg16Float, cube.header().size);
            (graph.texture("galaxy.dust_cube", desc, cube.hash, || &cube.cells), cube.params(field))
        });
        let sky = field.extras.deep_sky.as_ref();
        Self { cube, deep_sky: sky.and_then(|sky| deep_sky::Tables::declare(graph, sky, field)) }
    }

    /// Adds what `galaxy/deep_sky.glsl` and `galaxy/dust_cube.glsl` read.
    pub fn bind<'graph>(
        &self,
        mut pass: ShaderPass<'graph, Compute>,
    ) -> ShaderPass<'graph, Compute> {
        if let Some((cells, params)) = &self.cube {
            pass = pass.define("DUST_CUBE", 1).params("dust_cube", *params);
            pass = pass.read("dust_cube_cells", cells);
        }
        match &self.deep_sky {
            Some(tables) => tables.bind(pass),
            None => pass,
        }
    }
}
