//! Random graphs, declared through the public API.

use glam::UVec2;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::gpu::{DrawState, Format, ImageDesc};
use crate::graph::{Buffer, Graph, Image, Load, intern};
use crate::shader_struct;

shader_struct! {
    struct Seed { value: u32 }
}

const BINDINGS: [&str; 4] = ["a", "b", "c", "d"];

/// Small numbers that `declare` reads as a frame, passing over any choice that would be illegal.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// Kind, size, mips and layers.
    resources: Vec<(u8, u32, u32, u32)>,
    passes: Vec<PassSketch>,
}

#[derive(Clone, Debug)]
struct PassSketch {
    kind: u8,
    /// Bit n of each applies in frame n.
    is_off: u8,
    seed: u8,
    picks: Vec<Pick>,
}

#[derive(Clone, Copy, Debug)]
struct Pick {
    resource: usize,
    mip: u32,
    layer: u32,
    how: u8,
}

#[derive(Clone, Copy)]
enum Any {
    Image(Image),
    Buffer(Buffer),
}

macro_rules! either {
    ($any:expr, $resource:ident => $body:expr) => {
        match $any {
            Any::Image($resource) => $body,
            Any::Buffer($resource) => $body,
        }
    };
}

impl Sketch {
    pub fn any() -> impl Strategy<Value = Self> {
        let pick = (0..64_usize, 0..4_u32, 0..3_u32, 0..6_u8)
            .prop_map(|(resource, mip, layer, how)| Pick { resource, mip, layer, how });
        let rarely = || prop_oneof![5 => Just(0), 1 => 0..16_u8];
        let pass = (0..12_u8, rarely(), rarely(), vec(pick, 1..=BINDINGS.len()));
        let pass =
            pass.prop_map(|(kind, is_off, seed, picks)| PassSketch { kind, is_off, seed, picks });
        (vec((0..10_u8, 1..5_u32, 1..4_u32, 1..3_u32), 1..12), vec(pass, 1..24))
            .prop_map(|(resources, passes)| Self { resources, passes })
    }

    pub fn declare(&self, graph: &mut Graph, frame: u32) {
        let mut resources = Vec::new();
        for (index, &(kind, size, mips, layers)) in self.resources.iter().enumerate() {
            let name = intern(&format!("r{index}"));
            let flat = ImageDesc::new(Format::R32Float, UVec2::splat(16 * size));
            let (layered, bytes) = (flat.mips(mips).layers(layers), u64::from(size) * 1024);
            match kind {
                0..3 => resources.push(Any::Image(graph.image_with(name, flat))),
                3..5 => resources.push(Any::Image(graph.image_with(name, layered))),
                5..7 => resources.push(Any::Buffer(graph.buffer(name, bytes))),
                7 => resources.push(Any::Image(graph.kept_image(name, layered))),
                8 => resources.push(Any::Buffer(graph.kept_buffer(name, bytes))),
                _ => {
                    let history = graph.history(name, flat, u64::from(frame / (1 + mips)));
                    resources.extend([history.current, history.previous].map(Any::Image));
                }
            }
        }
        for (index, pass) in self.passes.iter().enumerate() {
            let seed = Seed { value: 2 * index as u32 + u32::from(pass.seed >> frame & 1) };
            pass.declare(graph, &resources, seed, pass.is_off >> frame & 1 == 0);
        }
        let mut last = graph.buffer("last", 1024);
        graph.clear("clear", &mut last);
        graph.read_back("last", &last);
    }
}

impl PassSketch {
    fn declare(&self, graph: &mut Graph, resources: &[Any], seed: Seed, is_on: bool) {
        let mut picked: Vec<(Any, u8, bool)> = Vec::new();
        for pick in &self.picks {
            let any = pick.from(resources);
            if !picked.iter().any(|&(other, ..)| overlap(any, other)) {
                picked.push((any, pick.how, either!(&any, resource => graph.is_written(resource))));
            }
        }
        let (mut first, _, is_written) = picked[0];
        match (self.kind, first) {
            (0, _) => either!(&mut first, resource => graph.clear("clear", resource)),
            (1, _) if is_written => either!(&first, resource => graph.read_back("back", resource)),
            (2, Any::Buffer(mut buffer)) => graph.upload("upload", &mut buffer, 0, &[seed]),
            (2, Any::Image(image)) if is_written => {
                let mut twin = graph.image_with("twin", image.desc());
                if graph.find_image(image.name()) == Some(image) {
                    graph.copy("copy", &image, &mut twin);
                    graph.read_back("back", &twin);
                }
            }
            (3 | 4, Any::Image(image)) => {
                let target = image
                    .mip(self.picks[0].mip % image.desc().mips)
                    .layer(self.picks[0].layer % image.desc().layers);
                picked.retain(|&(other, _, is_written)| {
                    is_written && !overlap(other, Any::Image(target))
                });
                raster(graph, target, self.picks[0].how, &picked, seed);
            }
            _ => self.compute(graph, &picked, seed, is_on),
        }
    }

    fn compute(&self, graph: &mut Graph, picked: &[(Any, u8, bool)], seed: Seed, is_on: bool) {
        let mut pass = graph.compute("compute", "any.comp").params("seed", seed);
        let mut arguments = None;
        for (&(mut any, how, is_written), name) in picked.iter().zip(BINDINGS) {
            pass = match (how, is_written, any) {
                (0, true, Any::Buffer(buffer)) => {
                    arguments = Some(buffer);
                    pass
                }
                (0..3, true, _) => either!(&any, resource => pass.read(name, resource)),
                (3, true, _) => either!(&mut any, resource => pass.modify(name, resource)),
                _ => either!(&mut any, resource => pass.write(name, resource)),
            };
        }
        let pass = if self.kind >= 9 { pass.hold_while_unchanged() } else { pass }.only_if(is_on);
        match arguments {
            Some(arguments) => pass.dispatch_indirect(&arguments, 0),
            None => pass.dispatch_groups(1),
        }
    }
}

fn raster(graph: &mut Graph, mut target: Image, how: u8, sampled: &[(Any, u8, bool)], seed: Seed) {
    let load =
        if how.is_multiple_of(2) && graph.is_written(&target) { Load::Keep } else { Load::Clear };
    let desc = ImageDesc::new(Format::R32Float, target.size()).samples(if how < 2 { 4 } else { 1 });
    let mut multisampled = graph.image_with("samples", desc);
    let mut depth = graph.image_with("depth", ImageDesc { format: Format::D32Float, ..desc });
    let mut pass = graph.raster("raster");
    match desc.samples {
        1 => pass.attach(&mut target, load, None),
        _ => pass.attach(&mut multisampled, Load::Clear, Some(&mut target)),
    }
    pass.attach(&mut depth, Load::Clear, None);
    let draw = pass.draw("draw", "any.vert", "any.frag", DrawState::default()).params("seed", seed);
    let draw = sampled
        .iter()
        .zip(BINDINGS)
        .fold(draw, |draw, ((any, ..), name)| either!(any, resource => draw.read(name, resource)));
    draw.vertices(3, 1);
}

impl Pick {
    /// A mip or layer past the last stands for all of them.
    fn from(self, resources: &[Any]) -> Any {
        match resources[self.resource % resources.len()] {
            Any::Image(image) => {
                let image = if self.mip < image.desc().mips { image.mip(self.mip) } else { image };
                Any::Image(if self.layer < image.desc().layers {
                    image.layer(self.layer)
                } else {
                    image
                })
            }
            buffer => buffer,
        }
    }
}

fn overlap(a: Any, b: Any) -> bool {
    use crate::graph::Resource;
    let (a, b) =
        (either!(a, resource => resource.handle()), either!(b, resource => resource.handle()));
    a.index == b.index && a.part.overlaps(b.part)
}
