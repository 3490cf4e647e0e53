//! Declaring a frame. Nothing here touches a device, and a steady frame allocates nothing.

mod handles;
mod raster;
mod resources;
mod shader_pass;
mod transfers;

pub use handles::{Buffer, Extent, Image, Resource};
pub use raster::{Load, RasterPass};
pub use resources::History;
pub use shader_pass::{Compute, Draw, ShaderPass};

use self::handles::Handle;
use super::GraphError;
use super::access::Access;
use super::feedback::Feedback;
use super::kept::KeptStore;
use super::plan::{self, PlanReport};
use super::structure::{
    Arguments, Cells, Command, Op, Pass, PassKind, Request, Structure, Use, Work,
};
use crate::gpu::Sampler;

/// Frame data beyond this is given back once a frame no longer needs it.
pub(super) const IDLE_DATA_BYTES: usize = 4 << 20;

/// The frame being declared, and what is remembered of earlier ones.
///
/// Declaring never fails on the spot: the first mistake is reported when the frame is submitted.
#[derive(Default)]
pub struct Graph {
    pub(super) structure: Structure,
    pub(super) arguments: Arguments,
    /// Parameter blocks and uploads.
    pub(super) data: Vec<u8>,
    pub(super) data_alignment: usize,
    /// Without one, nothing will read a texture's texels, so they are not fetched.
    pub(super) has_device: bool,
    pub(super) kept: KeptStore,
    pub(super) tags: Cells<u64>,
    pub(super) holds_are_resolved: bool,
    /// Part of every tag, so that editing a shader reruns held passes.
    pub(super) shader_revision: u64,
    pub(super) feedback: Feedback,
    pub(super) frame: u64,
    first_error: Option<GraphError>,
}

impl Graph {
    /// The number of the frame being declared, from 0.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Changes when shaders may have, for an effect that skips passes by its own rules.
    pub fn shader_revision(&self) -> u64 {
        self.shader_revision
    }

    /// Plans the declared frame without a device, and moves on as if it had been drawn.
    /// Sizes are those of tightly packed texels.
    pub fn rehearse(&mut self) -> Result<PlanReport, GraphError> {
        let planned = self.close().and_then(|()| plan::without_device(&self.structure));
        let report = planned.map(|plan| PlanReport::new(&self.structure, &plan));
        self.end_frame(report.is_ok());
        report
    }

    /// Ends declaration.
    pub(super) fn close(&mut self) -> Result<(), GraphError> {
        self.first_error.clone().map_or(Ok(()), Err)?;
        self.resolve_holds();
        Ok(())
    }

    pub(super) fn end_frame(&mut self, was_drawn: bool) {
        if was_drawn {
            let was_written = |resource| self.structure.writes_to(resource).next().is_some();
            self.kept.end_frame(
                self.frame,
                |index, tags| tags.copy_from_slice(self.tags.of(index)),
                was_written,
            );
        } else {
            self.kept.forget_all();
        }
        self.structure.clear();
        self.arguments.clear();
        if self.data.len() < self.data.capacity() / 4 && self.data.capacity() > IDLE_DATA_BYTES {
            self.data = Vec::with_capacity(IDLE_DATA_BYTES.max(2 * self.data.len()));
        }
        self.data.clear();
        (self.first_error, self.holds_are_resolved) = (None, false);
        self.frame += 1;
    }

    fn fail(&mut self, error: GraphError) {
        self.first_error.get_or_insert(error);
    }

    fn fail_pass(&mut self, cause: String, remedy: &str) {
        let pass = self.pass().name;
        self.fail(GraphError::in_pass(pass, cause, remedy));
    }

    #[inline]
    fn pass(&mut self) -> &mut Pass {
        self.structure.passes.last_mut().expect("a pass has begun")
    }

    #[inline]
    fn begin_pass(&mut self, name: &'static str, kind: PassKind) {
        let (commands, uses) = (self.structure.commands.len(), self.structure.uses.len());
        self.structure.passes.push(Pass {
            name,
            kind,
            request: Request::Run,
            commands: commands..commands,
            uses: uses..uses,
        });
    }

    /// Adds a command that owns the uses and inputs declared since `uses` and `inputs`.
    #[inline]
    fn add_command(&mut self, op: Op, work: Work, uses: usize, inputs: usize) {
        let Structure { commands, uses: all_uses, inputs: all_inputs, .. } = &mut self.structure;
        commands.push(Command { op, uses: uses..all_uses.len(), inputs: inputs..all_inputs.len() });
        self.arguments.work.push(work);
        self.pass().commands.end += 1;
    }

    #[inline]
    fn add_use(&mut self, binding: &'static str, handle: Handle, access: Access, sampler: Sampler) {
        if handle.frame != self.frame {
            return self.fail_pass(
                format!("`{}` was declared in another frame", handle.name),
                "Declare it again every frame.",
            );
        }
        self.structure.uses.push(Use {
            binding,
            resource: handle.index,
            part: handle.part,
            access,
            sampler,
        });
        self.pass().uses.end += 1;
    }

    /// Adds a use that no shader binds.
    fn add_plain_use(&mut self, handle: Handle, access: Access) {
        self.add_use("", handle, access, Sampler::CLAMP);
    }

    /// Appends to the frame's data, and returns where the bytes begin.
    #[inline]
    fn add_data(&mut self, bytes: &[u8]) -> usize {
        // Copies to an image must begin on a whole texel, and the largest has 16 bytes.
        let start = self.data.len().next_multiple_of(self.data_alignment.max(16));
        self.data.resize(start, 0);
        self.data.extend_from_slice(bytes);
        start
    }
}
