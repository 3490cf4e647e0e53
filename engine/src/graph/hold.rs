//! Decides which passes can be skipped because they would write what is already there.
//!
//! Every mip of every layer carries a tag: a hash of the pass that wrote it, that pass's parameters
//! and the tags of what it read. A pass is held when its outputs already carry the tags that it
//! would give them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Graph;
use super::structure::{Input, Op, Pass, Request, Work};

/// A larger upload is taken to differ from the last, which is cheaper than hashing it.
const MOST_HASHED_BYTES: usize = 16 << 10;

impl Graph {
    /// Turns each `RunIfChanged` into `Run` or `Held`, and tags what the frame writes.
    pub(super) fn resolve_holds(&mut self) {
        let declares_kept = self.kept.declared(self.frame).next().is_some();
        if std::mem::replace(&mut self.holds_are_resolved, true) || !declares_kept {
            return;
        }
        self.tags.fill(&self.structure, |_| 0);
        for (index, kept) in self.kept.declared(self.frame) {
            self.tags.of(index).copy_from_slice(&kept.tags);
        }
        for index in 0..self.structure.passes.len() {
            let pass = self.structure.passes[index].clone();
            if pass.request == Request::Off {
                continue;
            }
            let recipe = self.recipe(&pass);
            let mut changes_anything = false;
            for (slot, used) in self.structure.uses_of(&pass).iter().enumerate() {
                let cells = self.structure.resource_of(used).shape.cells(used.part);
                for cell in cells.filter(|_| used.access.writes()) {
                    let tag = mix(recipe, (slot << 32 | cell) as u64);
                    changes_anything |=
                        std::mem::replace(&mut self.tags.of(used.resource)[cell], tag) != tag;
                }
            }
            if pass.request == Request::RunIfChanged {
                self.structure.passes[index].request =
                    if changes_anything { Request::Run } else { Request::Held };
            }
        }
    }

    /// A hash of everything that decides what a pass writes.
    fn recipe(&mut self, pass: &Pass) -> u64 {
        let mut hash = self.shader_revision;
        let mut shape = FxHasher::default();
        for index in pass.commands.clone() {
            let command = &self.structure.commands[index];
            command.op.hash(&mut shape);
            match &self.arguments.work[index] {
                Work::Bytes { data, offset } if data.len() <= MOST_HASHED_BYTES => {
                    hash = xxh3_64_with_seed(&self.data[data.clone()], mix(hash, *offset));
                }
                Work::Bytes { .. } => hash = mix(hash, self.frame),
                _ if command.op == Op::Interface => hash = mix(hash, self.frame),
                work => work.hash(&mut shape),
            }
            for index in command.inputs.clone() {
                let input = &self.structure.inputs[index];
                input.hash(&mut shape);
                if let Input::Params(_, layout) = input {
                    let bytes =
                        &self.data[self.arguments.input_offsets[index]..][..layout.0.size_bytes];
                    hash = xxh3_64_with_seed(bytes, hash);
                }
            }
        }
        for used in self.structure.uses_of(pass) {
            let resource = self.structure.resource_of(used);
            (used.binding, used.part, used.access, used.sampler, resource.shape).hash(&mut shape);
            if used.access.keeps_contents() {
                let tags = self.tags.of(used.resource);
                hash =
                    resource.shape.cells(used.part).fold(hash, |hash, cell| mix(hash, tags[cell]));
            }
        }
        mix(hash, shape.finish())
    }
}

fn mix(hash: u64, word: u64) -> u64 {
    xxh3_64_with_seed(&word.to_le_bytes(), hash)
}
