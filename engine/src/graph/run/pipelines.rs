//! Makes every pipeline that a frame declares, in parallel, before any is used.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bindings::{self, Source};
use crate::files::{Assets, DiskCache, Problem};
use crate::gpu::{DrawState, Gpu, MOST_BINDINGS, Pipeline, PipelineCache, TargetFormats};
use crate::graph::structure::{Input, Op, Pass, Structure};
use crate::graph::{Graph, GraphError};
use crate::shader::{Binding, Compiler, Module, Variant, params_glsl};

/// All that a pipeline is made from, besides the assets.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    /// The compute shader, or the vertex and fragment shaders.
    shaders: Vec<&'static str>,
    raster: Option<(DrawState, TargetFormats)>,
    inputs: Vec<Input>,
}

/// A recipe's SPIR-V, with its bindings numbered.
struct Linked {
    stages: Vec<Vec<u32>>,
    /// Those that are used come in slot order.
    bindings: Vec<Binding>,
    workgroup_size: UVec3,
}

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
    assets: Assets,
    compiler: Compiler,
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
            assets,
            compiler: Compiler::new(cache),
            driver_cache,
            programs: Programs::default(),
            outdated: Programs::default(),
            made: 0.into(),
        })
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.assets = assets;
        if !self.programs.is_empty() {
            self.outdated = std::mem::take(&mut self.programs);
        }
    }

    pub fn made(&self) -> u64 {
        self.made.load(Ordering::Relaxed)
    }

    /// Binds every command, those of culled and held passes too, so that none stalls when it first runs.
    pub fn bind(&mut self, structure: &Structure) -> Result<BoundPrograms, GraphError> {
        let missing =
            distinct_recipes(structure).filter(|recipe| !self.programs.contains_key(recipe));
        let build = |recipe: Recipe| self.build(&recipe).map(|program| (recipe, program));
        // Collected in order, so that the same error is reported first every time.
        let built: Vec<_> = missing.collect::<Vec<_>>().into_par_iter().map(build).collect();
        self.programs.extend(built.into_iter().collect::<Result<Vec<_>, _>>()?);

        let mut bound: BoundPrograms = structure.commands.iter().map(|_| None).collect();
        for (pass, command, recipe) in recipes(structure) {
            let program = self.programs[&recipe].clone();
            let sources =
                sources(&self.assets, structure, pass, command, &recipe, &program.bindings)?;
            bound[command] = Some(BoundProgram { program, sources });
        }
        Ok(bound)
    }

    fn build(&self, recipe: &Recipe) -> Result<Arc<Program>, GraphError> {
        let Linked { stages, bindings, workgroup_size } =
            link(&self.compiler, &self.assets, recipe)?;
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

/// Compiles the shaders of the declared frame and checks their bindings, without a device.
pub fn check_shaders(graph: &Graph, assets: &Assets) -> Result<(), GraphError> {
    let compiler = Compiler::new(DiskCache::of_user());
    let check = |(pass, command, recipe): (&Pass, usize, Recipe)| {
        let linked = link(&compiler, assets, &recipe)?;
        sources(assets, &graph.structure, pass, command, &recipe, &linked.bindings).map(drop)
    };
    let checked: Vec<_> =
        recipes(&graph.structure).collect::<Vec<_>>().into_par_iter().map(check).collect();
    Ok(checked.into_iter().collect::<Result<(), _>>()?)
}

fn sources(
    assets: &Assets,
    structure: &Structure,
    pass: &Pass,
    command: usize,
    recipe: &Recipe,
    declared: &[Binding],
) -> Result<Vec<Source>, Problem> {
    let command = &structure.commands[command];
    bindings::resolve(structure, command, declared).map_err(|(cause, remedy)| {
        let name = if let Op::Draw { name, .. } = command.op { name } else { pass.name };
        let shader = format!("shaders-glsl/{}", recipe.shaders[recipe.shaders.len() - 1]);
        let mut problem =
            Problem::new(assets.origin(&shader), format!("pass `{name}`: {cause}"), remedy);
        problem.line = declaring_line(&assets.text(&shader).unwrap_or_default(), &cause);
        problem
    })
}

/// The line that declares a binding which `cause` quotes. SPIR-V keeps no lines for declarations.
fn declaring_line(source: &str, cause: &str) -> Option<usize> {
    let is_quoted = |word: &str| cause.split('`').skip(1).step_by(2).any(|quoted| quoted == word);
    let declares = |line: &str| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word == "uniform" || word == "buffer") && words.any(is_quoted)
    };
    source.lines().position(declares).map(|index| index + 1)
}

fn distinct_recipes(structure: &Structure) -> impl Iterator<Item = Recipe> {
    let mut seen = FxHashSet::default();
    recipes(structure).map(|(.., recipe)| recipe).filter(move |recipe| seen.insert(recipe.clone()))
}

/// Each command that has shaders, by pass and index.
fn recipes(structure: &Structure) -> impl Iterator<Item = (&Pass, usize, Recipe)> {
    let commands = structure
        .passes
        .iter()
        .flat_map(|pass| pass.commands.clone().map(move |index| (pass, index)));
    commands.filter_map(|(pass, index)| {
        let command = &structure.commands[index];
        let (shaders, raster) = match command.op {
            Op::Dispatch { shader } => (vec![shader], None),
            Op::Draw { vertex, fragment, state, .. } => {
                (vec![vertex, fragment], Some((state, targets(structure, pass))))
            }
            _ => return None,
        };
        Some((
            pass,
            index,
            Recipe { shaders, raster, inputs: structure.inputs[command.inputs.clone()].to_vec() },
        ))
    })
}

pub fn targets(structure: &Structure, pass: &Pass) -> TargetFormats {
    let mut targets = TargetFormats::default();
    let attachments = structure.uses_of(pass).iter().filter(|used| used.access.is_attachment());
    for desc in attachments.filter_map(|used| structure.resource_of(used).shape.image()) {
        targets.samples = desc.samples;
        let slot = match desc.format.is_depth() {
            true => Some(&mut targets.depth),
            false => targets.colours.iter_mut().find(|slot| slot.is_none()),
        };
        slot.map(|slot| slot.replace(desc.format));
    }
    targets
}

fn link(compiler: &Compiler, assets: &Assets, recipe: &Recipe) -> Result<Linked, Problem> {
    let (mut variant, mut structs, mut blocks) = (Variant::default(), Vec::new(), Vec::new());
    for input in &recipe.inputs {
        match input {
            Input::Define(name, value) => variant.defines.push((name, *value)),
            Input::Params(name, layout) => blocks.push((*name, layout.0)),
            Input::Struct(layout) => structs.push(layout.0),
            Input::Include(name, text) => variant.generated.push((name, text)),
        }
    }
    let params = params_glsl(&structs, &blocks);
    variant.generated.push(("params", &params));

    let refuse = |shader: &str, cause: String, remedy: &str| {
        Problem::new(assets.origin(&format!("shaders-glsl/{shader}")), cause, remedy)
    };
    let mut modules = Vec::new();
    let mut bindings: Vec<Binding> = Vec::new();
    for shader in &recipe.shaders {
        let module =
            Module::reflect(&compiler.compile(assets, shader, &variant)?).map_err(|cause| {
                refuse(
                    shader,
                    cause,
                    "Declare a sampler, image or block of its own for each binding.",
                )
            })?;
        for binding in &module.bindings {
            match bindings.iter_mut().find(|known| known.name == binding.name) {
                Some(known) if !known.is_used => known.clone_from(binding),
                Some(known) if known.kind != binding.kind && binding.is_used => {
                    return Err(refuse(
                        shader,
                        format!("`{}` means two things", binding.name),
                        "Rename one of them.",
                    ));
                }
                Some(_) => {}
                None => bindings.push(binding.clone()),
            }
        }
        modules.push(module);
    }
    let slots: Vec<&str> =
        bindings.iter().filter(|binding| binding.is_used).map(|binding| &*binding.name).collect();
    if slots.len() > MOST_BINDINGS {
        return Err(refuse(
            recipe.shaders[0],
            format!("it uses {} bindings", slots.len()),
            "Use at most 32.",
        ));
    }
    let workgroup_size = modules[0].workgroup_size;
    let stages = modules.into_iter().map(|module| module.assemble(&slots)).collect();
    Ok(Linked { stages, bindings, workgroup_size })
}
