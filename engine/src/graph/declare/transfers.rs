//! Declaring copy passes: uploads, clears, copies, readbacks and presentation.

use bytemuck::Pod;

use super::Graph;
use super::handles::{Buffer, Handle, Image, Resource};
use crate::graph::access::Access;
use crate::graph::structure::{Op, PassKind, Work};

impl Graph {
    /// Copies elements into a buffer, from `offset` bytes in. The rest of it is left as it was.
    pub fn upload<T: Pod>(
        &mut self,
        pass: &'static str,
        buffer: &mut Buffer,
        offset: u64,
        elements: &[T],
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        let end = offset.saturating_add(bytes.len() as u64);
        let is_whole = offset == 0 && end.max(1).next_multiple_of(4) == buffer.bytes();
        let access = if is_whole { Access::CopyOver } else { Access::CopyInto };
        self.upload_bytes(pass, buffer.handle(), access, offset, bytes);
        if end > buffer.bytes() {
            let cause = format!(
                "it uploads up to byte {end} of `{}`, which has {}",
                buffer.name(),
                buffer.bytes()
            );
            self.fail_pass(cause, "Declare a larger buffer.");
        }
    }

    /// Fills an image. Mips follow one another, finest first, each holding all its layers.
    pub fn upload_image<T: Pod>(&mut self, pass: &'static str, image: &mut Image, texels: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(texels);
        self.upload_bytes(pass, image.handle(), Access::CopyOver, 0, bytes);
        let wanted = image.desc().bytes(image.handle().part);
        if bytes.len() as u64 != wanted {
            let cause = format!(
                "it uploads {} bytes to `{}`, which takes {wanted}",
                bytes.len(),
                image.name()
            );
            self.fail_pass(cause, "Give every texel of every mip, tightly packed.");
        }
    }

    /// Fills a buffer or an image with zeros.
    pub fn clear(&mut self, pass: &'static str, resource: &mut impl Resource) {
        self.transfer(pass, Op::Clear, Work::Whole, &[(resource.handle(), Access::CopyOver)]);
    }

    /// Copies one buffer or image over another of the same size and format.
    pub fn copy<R: Resource>(&mut self, pass: &'static str, from: &R, to: &mut R) {
        self.transfer(
            pass,
            Op::Copy,
            Work::Whole,
            &[(from.handle(), Access::CopyFrom), (to.handle(), Access::CopyOver)],
        );
    }

    /// Copies a resource to the CPU without waiting. [`Graph::readback`] has it two frames later.
    pub fn read_back(&mut self, name: &'static str, resource: &impl Resource) {
        self.transfer(name, Op::ReadBack, Work::Whole, &[(resource.handle(), Access::CopyFrom)]);
    }

    /// Shows an image in the window, if the frame is run by [`Runner::present`](crate::graph::Runner::present).
    pub fn present(&mut self, image: &Image) {
        self.transfer("present", Op::Present, Work::Whole, &[(image.handle(), Access::CopyFrom)]);
    }

    pub(super) fn upload_bytes(
        &mut self,
        pass: &'static str,
        target: Handle,
        access: Access,
        offset: u64,
        bytes: &[u8],
    ) {
        let start = self.add_data(bytes);
        self.transfer(
            pass,
            Op::Upload,
            Work::Bytes { data: start..start + bytes.len(), offset },
            &[(target, access)],
        );
    }

    fn transfer(&mut self, pass: &'static str, op: Op, work: Work, uses: &[(Handle, Access)]) {
        self.begin_pass(pass, PassKind::Copy);
        let first_use = self.structure.uses.len();
        for &(handle, access) in uses {
            self.add_plain_use(handle, access);
        }
        self.add_command(op, work, first_use, self.structure.inputs.len());
    }
}
