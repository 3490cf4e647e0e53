//! From a declared command to SPIR-V with numbered bindings. It needs no device.

use glam::UVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::{self, Source};
use crate::files::{Assets, DiskCache, Problem};
use crate::gpu::{DrawState, Limits, MOST_BINDINGS, TargetFormats};
use crate::graph::Graph;
use crate::graph::structure::{Input, Op, Pass, Structure};
use crate::shader::{Binding, Compiler, Module, Variant, params_glsl};

/// All that a pipeline is made from, besides the assets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// The compute shader, or the vertex and fragment shaders.
    pub shaders: Vec<&'static str>,
    pub raster: Option<(DrawState, TargetFormats)>,
    inputs: Vec<Input>,
}

/// A recipe's SPIR-V, with its bindings numbered.
pub struct Linked {
    pub stages: Vec<Vec<u32>>,
    /// Those that are used come in slot order.
    pub bindings: Vec<Binding>,
    pub workgroup_size: UVec3,
}

/// Checks the shaders of declared frames as running them would, compiling each only once.
pub struct ShaderCheck {
    linker: Linker,
    linked: FxHashMap<Recipe, Linked>,
}

impl ShaderCheck {
    /// A check of the shaders in `assets`, for a device with these limits.
    pub fn new(assets: &Assets, limits: Limits) -> Self {
        Self {
            linker: Linker::new(assets.clone(), limits, DiskCache::of_user()),
            linked: FxHashMap::default(),
        }
    }

    /// Compiles the shaders of every declared pass, and matches their bindings.
    pub fn check(&mut self, Graph { structure, .. }: &Graph) -> Result<(), Problem> {
        self.linked
            .extend(build_missing(structure, &self.linked, |recipe| self.linker.link(recipe))?);
        recipes(structure).try_for_each(|(pass, command, recipe)| {
            self.linker
                .sources(structure, pass, command, &recipe, &self.linked[&recipe].bindings)
                .map(drop)
        })
    }
}

/// Builds, in parallel, each of a structure's recipes that is not among `built`.
pub fn build_missing<T: Send, E: Send>(
    structure: &Structure,
    built: &FxHashMap<Recipe, T>,
    build: impl Fn(&Recipe) -> Result<T, E> + Sync,
) -> Result<Vec<(Recipe, T)>, E> {
    let mut seen = FxHashSet::default();
    let all = recipes(structure).map(|(.., recipe)| recipe);
    let missing: Vec<_> =
        all.filter(|recipe| !built.contains_key(recipe) && seen.insert(recipe.clone())).collect();
    // Collected in order, so that the same error is reported first every time.
    let results: Vec<_> =
        missing.into_par_iter().map(|recipe| build(&recipe).map(|made| (recipe, made))).collect();
    results.into_iter().collect()
}

pub struct Linker {
    pub assets: Assets,
    limits: Limits,
    compiler: Compiler,
}

impl Linker {
    pub fn new(assets: Assets, limits: Limits, cache: DiskCache) -> Self {
        Self { assets, limits, compiler: Compiler::new(cache) }
    }

    pub fn link(&self, recipe: &Recipe) -> Result<Linked, Problem> {
        let Self { assets, limits, compiler } = self;
        let (mut variant, mut structs, mut blocks) = (Variant::default(), Vec::new(), Vec::new());
        variant.defines.push(("HAS_FLOAT16", limits.has_float16.into()));
        for input in &recipe.inputs {
            match input {
                Input::Define(name, value) => variant.defines.push((name, *value)),
                Input::Params(name, layout) => blocks.push((*name, layout.0)),
                Input::Struct(layout) => structs.push(layout.0),
                Input::Include(name, text) => variant.generated.push((name, text)),
            }
        }
        let params = params_glsl(&structs, &blocks, limits.max_uniform_blocks);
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
            module
                .check_fits(limits)
                .map_err(|cause| refuse(shader, cause, "Make do with less."))?;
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
        let slots: Vec<&str> = bindings
            .iter()
            .filter(|binding| binding.is_used)
            .map(|binding| &*binding.name)
            .collect();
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

    /// What fills each slot of a command, or why its bindings do not fit its shaders.
    pub fn sources(
        &self,
        structure: &Structure,
        pass: &Pass,
        command: usize,
        recipe: &Recipe,
        declared: &[Binding],
    ) -> Result<Vec<Source>, Problem> {
        let assets = &self.assets;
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

/// Each command that has shaders, by pass and index.
pub fn recipes(structure: &Structure) -> impl Iterator<Item = (&Pass, usize, Recipe)> {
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
