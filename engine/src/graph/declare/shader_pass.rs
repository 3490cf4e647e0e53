//! Declaring a dispatch or a draw, and binding its resources by name.

use std::marker::PhantomData;
use std::sync::Arc;

use super::Graph;
use super::handles::{Buffer, Extent, Image, Resource};
use crate::gpu::Sampler;
use crate::graph::access::Access;
use crate::graph::structure::{Input, Op, PassKind, Request, SharedStruct, Work};
use crate::shader::ShaderStruct;

/// Marks a [`ShaderPass`] that ends in a dispatch.
pub enum Compute {}

/// Marks a [`ShaderPass`] that ends in a draw.
pub enum Draw {}

/// A dispatch or draw being declared. Each name is that of a variable in its shaders.
#[must_use = "a pass does nothing until it is dispatched or drawn"]
pub struct ShaderPass<'graph, Kind> {
    graph: &'graph mut Graph,
    op: Op,
    first_use: usize,
    first_input: usize,
    kind: PhantomData<Kind>,
}

impl Graph {
    /// Begins a compute pass. `shader` is a path under `shaders-glsl/`.
    #[inline]
    pub fn compute(&mut self, name: &'static str, shader: &'static str) -> ShaderPass<'_, Compute> {
        self.begin_pass(name, PassKind::Compute);
        ShaderPass::new(self, Op::Dispatch { shader })
    }
}

impl<'graph, Kind> ShaderPass<'graph, Kind> {
    #[inline]
    pub(super) fn new(graph: &'graph mut Graph, op: Op) -> Self {
        let (first_use, first_input) = (graph.structure.uses.len(), graph.structure.inputs.len());
        Self { graph, op, first_use, first_input, kind: PhantomData }
    }

    /// Reads a `readonly buffer`, or samples an image with [`Sampler::CLAMP`].
    #[inline]
    pub fn read<R: Resource>(self, name: &'static str, resource: &R) -> Self {
        self.read_with(name, resource, Sampler::CLAMP)
    }

    /// Samples an image.
    #[inline]
    pub fn sample(self, name: &'static str, image: &Image, sampler: Sampler) -> Self {
        self.read_with(name, image, sampler)
    }

    /// Gives the shader a uniform of this name, declared by `#include <params>`.
    #[inline]
    pub fn params<P: ShaderStruct>(self, name: &'static str, value: P) -> Self {
        let offset = self.graph.add_data(bytemuck::bytes_of(&value));
        self.input(Input::Params(name, SharedStruct(P::LAYOUT)), offset)
    }

    /// Has `#include <params>` define a struct too, such as the element of a buffer.
    pub fn uses<S: ShaderStruct>(self) -> Self {
        self.input(Input::Struct(SharedStruct(S::LAYOUT)), 0)
    }

    /// Defines a macro. Each set of values is a pipeline of its own.
    pub fn define(self, name: &'static str, value: impl Into<i64>) -> Self {
        self.input(Input::Define(name, value.into()), 0)
    }

    /// Supplies the text of `#include <name>`. Each text is a pipeline of its own.
    pub fn include(self, name: &'static str, text: &Arc<str>) -> Self {
        self.input(Input::Include(name, text.clone()), 0)
    }

    #[inline]
    fn read_with<R: Resource>(self, name: &'static str, resource: &R, sampler: Sampler) -> Self {
        let access = match (self.op, R::IS_IMAGE) {
            (Op::Dispatch { .. }, true) => Access::ComputeSample,
            (Op::Dispatch { .. }, false) => Access::ComputeRead,
            (_, true) => Access::DrawSample,
            (_, false) => Access::DrawRead,
        };
        self.graph.add_use(name, resource.handle(), access, sampler);
        self
    }

    #[inline]
    fn input(self, input: Input, data_offset: usize) -> Self {
        self.graph.structure.inputs.push(input);
        self.graph.arguments.input_offsets.push(data_offset);
        self
    }

    #[inline]
    fn finish(self, work: Work) {
        if self.graph.pass().request == Request::RunIfChanged {
            self.graph.keep_outputs(self.first_use);
        }
        self.graph.add_command(self.op, work, self.first_use, self.first_input);
    }
}

impl ShaderPass<'_, Compute> {
    /// Overwrites a storage image or buffer whole, so that what it held does not matter.
    #[inline]
    pub fn write(self, name: &'static str, resource: &mut impl Resource) -> Self {
        self.graph.add_use(name, resource.handle(), Access::ComputeWrite, Sampler::CLAMP);
        self
    }

    /// Reads and writes a storage image or buffer, or writes only part of it.
    #[inline]
    pub fn modify(self, name: &'static str, resource: &mut impl Resource) -> Self {
        self.graph.add_use(name, resource.handle(), Access::ComputeModify, Sampler::CLAMP);
        self
    }

    /// Skips the pass while its shader, parameters and inputs are unchanged, and keeps its outputs.
    /// What a pass modifies is an input that it changes, so such a pass is never held.
    pub fn hold_while_unchanged(self) -> Self {
        if self.graph.pass().request == Request::Run {
            self.graph.pass().request = Request::RunIfChanged;
        }
        self
    }

    /// Unless `condition` holds, the pass's pipeline is warmed but the pass does not run.
    pub fn only_if(self, condition: bool) -> Self {
        if !condition {
            self.graph.pass().request = Request::Off;
        }
        self
    }

    /// Runs at least this many invocations, in workgroups of the size that the shader declares.
    #[inline]
    pub fn dispatch_over(self, invocations: impl Extent) {
        self.finish(Work::Invocations(invocations.to_3d()));
    }

    /// Runs this many workgroups.
    #[inline]
    pub fn dispatch_groups(self, groups: impl Extent) {
        self.finish(Work::Groups(groups.to_3d()));
    }

    /// Runs as many workgroups as three `uint`s at `offset` bytes into a buffer say.
    pub fn dispatch_indirect(self, arguments: &Buffer, offset: u64) {
        if !offset.is_multiple_of(4) || offset.saturating_add(12) > arguments.bytes() {
            let cause = format!("`{}` has no three words at byte {offset}", arguments.name());
            self.graph.fail_pass(cause, "Give a multiple of 4 that leaves 12 bytes.");
        }
        self.graph.add_plain_use(arguments.handle(), Access::Indirect);
        self.finish(Work::Indirect { offset });
    }
}

impl ShaderPass<'_, Draw> {
    /// Draws triangles from `count` vertices, `instances` times.
    pub fn vertices(self, count: u32, instances: u32) {
        self.finish(Work::Vertices { count, instances });
    }
}

impl Graph {
    fn keep_outputs(&mut self, first_use: usize) {
        for index in first_use..self.structure.uses.len() {
            let used = self.structure.uses[index];
            let resource = *self.structure.resource_of(&used);
            if used.access.writes() && !resource.is_kept {
                self.keep(used.resource, resource.name, 0);
            }
        }
    }
}
