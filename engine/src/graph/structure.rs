//! A declared frame as flat lists.
//!
//! [`Structure`] is all that a plan depends on, so equal structures share one plan. [`Arguments`]
//! adds what a recording depends on, so equal arguments share one command buffer too.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec3;

use super::access::Access;
use crate::gpu::{DrawState, ImageDesc, Sampler, Subresources};
use crate::shader::StructLayout;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Structure {
    pub resources: Vec<ResourceDecl>,
    pub passes: Vec<Pass>,
    pub commands: Vec<Command>,
    pub uses: Vec<Use>,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// One for each command.
    pub work: Vec<Work>,
    /// For each input, where its bytes begin in the frame's data.
    pub input_offsets: Vec<usize>,
    /// For each resource, the identity of the kept memory behind it, or 0.
    pub kept_ids: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResourceDecl {
    pub name: &'static str,
    pub shape: Shape,
    /// Whether it outlives the frame.
    pub is_kept: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Image(ImageDesc),
    Buffer { bytes: u64 },
}

/// The queue work that a pass is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PassKind {
    /// A dispatch.
    Compute,
    /// Draws into attachments.
    Raster,
    /// An upload, clear, copy, readback or presentation.
    Copy,
}

/// Whether a pass asks to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Run,
    RunIfChanged,
    Held,
    Off,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub name: &'static str,
    pub kind: PassKind,
    pub request: Request,
    pub commands: Range<usize>,
    pub uses: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub op: Op,
    pub uses: Range<usize>,
    pub inputs: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Dispatch { shader: &'static str },
    Draw { name: &'static str, vertex: &'static str, fragment: &'static str, state: DrawState },
    Interface,
    Upload,
    Clear,
    Copy,
    ReadBack,
    Present,
}

/// How much a command does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Whole,
    Invocations(UVec3),
    Groups(UVec3),
    Indirect { offset: u64 },
    Vertices { count: u32, instances: u32 },
    Bytes { data: Range<usize>, offset: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    /// The shader's name for it, or empty if no shader binds it.
    pub binding: &'static str,
    pub resource: usize,
    pub part: Subresources,
    pub access: Access,
    pub sampler: Sampler,
}

/// Something besides resources that a shader is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Define(&'static str, i64),
    Params(&'static str, SharedStruct),
    Struct(SharedStruct),
    Include(&'static str, Arc<str>),
}

/// A layout that compares by address first, because it is compared every frame.
#[derive(Clone, Copy, Debug, Eq)]
pub struct SharedStruct(pub &'static StructLayout);

impl PartialEq for SharedStruct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0 == other.0
    }
}

impl std::hash::Hash for SharedStruct {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl Shape {
    pub fn image(&self) -> Option<&ImageDesc> {
        match self {
            Self::Image(desc) => Some(desc),
            Self::Buffer { .. } => None,
        }
    }

    pub fn whole(&self) -> Subresources {
        self.image().map_or(Subresources::FIRST, ImageDesc::whole)
    }

    /// The tightly packed size of a part.
    pub fn bytes(&self, part: Subresources) -> u64 {
        match self {
            Self::Image(desc) => desc.bytes(part),
            Self::Buffer { bytes } => *bytes,
        }
    }

    /// How many mips of layers there are to track.
    pub fn cell_count(&self) -> usize {
        let whole = self.whole();
        usize::from(whole.mips) * usize::from(whole.layers)
    }

    /// The index, below `cell_count`, of each mip of each layer of a part.
    pub fn cells(&self, part: Subresources) -> impl Iterator<Item = usize> + use<> {
        let mips = u32::from(self.whole().mips);
        part.layer_range()
            .flat_map(move |layer| part.mip_range().map(move |mip| (layer * mips + mip) as usize))
    }
}

impl Structure {
    pub fn clear(&mut self) {
        let Self { resources, passes, commands, uses, inputs } = self;
        resources.clear();
        passes.clear();
        commands.clear();
        uses.clear();
        inputs.clear();
    }

    pub fn uses_of(&self, pass: &Pass) -> &[Use] {
        &self.uses[pass.uses.clone()]
    }

    /// The writes to a resource by passes that are not switched off.
    pub fn writes_to(&self, resource: usize) -> impl Iterator<Item = &Use> {
        let asked = self.passes.iter().filter(|pass| pass.request != Request::Off);
        let uses = asked.flat_map(|pass| self.uses_of(pass));
        uses.filter(move |used| used.resource == resource && used.access.writes())
    }

    pub fn resource_of(&self, used: &Use) -> &ResourceDecl {
        &self.resources[used.resource]
    }
}

impl Arguments {
    pub fn clear(&mut self) {
        self.work.clear();
        self.input_offsets.clear();
        self.kept_ids.clear();
    }

    /// Unlike the derived `clone_from`, this reuses the lists' memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.work.clone_from(&other.work);
        self.input_offsets.clone_from(&other.input_offsets);
        self.kept_ids.clone_from(&other.kept_ids);
    }
}

/// One value for each mip of each layer of each resource.
#[derive(Default)]
pub struct Cells<T> {
    values: Vec<T>,
    starts: Vec<usize>,
}

impl<T: Clone> Cells<T> {
    /// Starts afresh, with every cell of a resource at the value that `first` gives it.
    pub fn fill(&mut self, structure: &Structure, first: impl Fn(&ResourceDecl) -> T) {
        self.values.clear();
        self.starts.clear();
        for resource in &structure.resources {
            self.starts.push(self.values.len());
            self.values.resize(self.values.len() + resource.shape.cell_count(), first(resource));
        }
        self.starts.push(self.values.len());
    }

    /// The cells of a resource, indexed as `Shape::cells` counts them.
    pub fn of(&mut self, resource: usize) -> &mut [T] {
        &mut self.values[self.starts[resource]..self.starts[resource + 1]]
    }
}

impl std::fmt::Display for PassKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Compute => "compute",
            Self::Raster => "raster",
            Self::Copy => "copy",
        })
    }
}
