//! Makes every pipeline that a frame declares, in parallel, before any is used.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec3;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bindings::Source;
use super::link::{Linked, Linker, Recipe, build_missing, recipes};
use crate::files::{Assets, DiskCache};
use crate::gpu::{Gpu, Pipeline, PipelineCache};
use crate::graph::GraphError;
use crate::graph::structure::Structure;
use crate::shader::Binding;

pub struct Program {
    pub pipeline: Pipeline,
    pub workgroup_size: UVec3,
    bindings: Vec<Binding>,
    spirv_hash: u64,
}

/// A command's program, and what fills each of its slots.
pub struct BoundProgram {
    pub program: Arc<Program>,
    pub sources: Vec<Source>,
}

/// For each command of a structure, `None` if it has no shader.
pub type BoundPrograms = Vec<Option<BoundProgram>>;

type Programs = FxHashMap<Recipe, Arc<Program>>;

pub struct Pipelines {
    linker: Linker,
    driver_cache: PipelineCache,
    programs: Programs,
    /// Those made from the assets before these. One whose SPIR-V has not changed is used again.
    outdated: Programs,
    made: AtomicU64,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, assets: Assets, cache: DiskCache) -> Result<Self, GraphError> {
        let driver_cache = PipelineCache::load(gpu, cache.clone())?;
        Ok(Self {
            linker: Linker::new(assets, gpu.limits(), cache),
            driver_cache,
            programs: Programs::default(),
            outdated: Programs::default(),
            made: 0.into(),
        })
    }

    pub fn assets(&self) -> &Assets {
        &self.linker.assets
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.linker.assets = assets;
        if !self.programs.is_empty() {
            self.outdated = std::mem::take(&mut self.programs);
        }
    }

    pub fn made(&self) -> u64 {
        self.made.load(Ordering::Relaxed)
    }

    /// Binds every command, those of culled and held passes too, so that none stalls when it first runs.
    pub fn bind(&mut self, structure: &Structure) -> Result<BoundPrograms, GraphError> {
        self.programs
            .extend(build_missing(structure, &self.programs, |recipe| self.build(recipe))?);
        let mut bound: BoundPrograms = structure.commands.iter().map(|_| None).collect();
        for (pass, command, recipe) in recipes(structure) {
            let program = self.programs[&recipe].clone();
            let sources =
                self.linker.sources(structure, pass, command, &recipe, &program.bindings)?;
            bound[command] = Some(BoundProgram { program, sources });
        }
        Ok(bound)
    }

    fn build(&self, recipe: &Recipe) -> Result<Arc<Program>, GraphError> {
        let Linked { stages, bindings, workgroup_size } = self.linker.link(recipe)?;
        let spirv_hash = stages
            .iter()
            .fold(0, |hash, words| xxh3_64_with_seed(bytemuck::cast_slice(words), hash));
        if let Some(same) =
            self.outdated.get(recipe).filter(|program| program.spirv_hash == spirv_hash)
        {
            return Ok(same.clone());
        }
        let kinds: Vec<_> =
            bindings.iter().filter(|binding| binding.is_used).map(|binding| binding.kind).collect();
        let name = recipe.shaders.join(" + ");
        let pipeline = match &recipe.raster {
            None => self.driver_cache.compute(&name, &stages[0], &kinds),
            Some((state, targets)) => {
                self.driver_cache.raster(&name, [&stages[0], &stages[1]], &kinds, state, targets)
            }
        }?;
        self.made.fetch_add(1, Ordering::Relaxed);
        Ok(Arc::new(Program { pipeline, workgroup_size, bindings, spirv_hash }))
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        if self.made() > 0 {
            self.driver_cache.save();
        }
    }
}
