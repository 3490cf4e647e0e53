//! Matches what a pass binds with what its shaders declare, by name.

use crate::files::suggest;
use crate::gpu::{DescriptorKind, ImageDesc, Subresources, ViewKind};
use crate::graph::access::Access;
use crate::graph::structure::{Command, Input, Shape, Structure, Use};
use crate::shader::{Binding, StructLayout};

/// A cause and a remedy.
pub type Mismatch = (String, String);

/// Where a slot's descriptor comes from.
#[derive(Clone, Copy)]
pub enum Source {
    /// An index into the structure's uses.
    Use(usize, ViewKind),
    /// An index into the structure's inputs, and the block's size and kind.
    Params(usize, u64, DescriptorKind),
}

/// The source of each used binding, in slot order.
pub fn resolve(
    structure: &Structure,
    command: &Command,
    declared: &[Binding],
) -> Result<Vec<Source>, Mismatch> {
    let resources = command
        .uses
        .clone()
        .map(|index| (structure.uses[index].binding, Source::Use(index, ViewKind::Flat)));
    let blocks = command.inputs.clone().filter_map(|index| match structure.inputs[index] {
        Input::Params(name, layout) => Some((
            name,
            Source::Params(index, layout.0.size_bytes as u64, DescriptorKind::UniformBuffer),
        )),
        _ => None,
    });
    let bound: Vec<_> = resources.filter(|(name, _)| !name.is_empty()).chain(blocks).collect();
    let layouts = shared_structs(&structure.inputs[command.inputs.clone()]);

    let mut sources = Vec::new();
    for binding in declared.iter().filter(|binding| binding.is_used) {
        let name = &binding.name;
        let Some(&(_, source)) = bound.iter().find(|(bound, _)| bound == name) else {
            let spare = bound
                .iter()
                .map(|(name, _)| *name)
                .filter(|name| !declared.iter().any(|binding| binding.name == *name));
            let remedy = match spare.clone().next() {
                Some(_) => suggest(name, spare),
                None => "Bind it in the pass, or take it out of the shader.".to_owned(),
            };
            return Err((
                format!("the shader uses `{name}`, which the pass does not bind"),
                remedy,
            ));
        };
        sources.push(match source {
            Source::Use(index, _) => Source::Use(
                index,
                check_resource(structure, &structure.uses[index], binding, &layouts)?,
            ),
            Source::Params(index, bytes, _) => {
                check_params(&structure.inputs[index], binding)?;
                Source::Params(index, bytes, binding.kind)
            }
        });
    }
    for (index, &(name, source)) in bound.iter().enumerate() {
        if bound[..index].iter().any(|(earlier, _)| *earlier == name) {
            return Err((format!("it binds `{name}` twice"), "Bind it once.".to_owned()));
        }
        // An input may go unread, but an output that no shader writes would hold garbage.
        let is_output =
            matches!(source, Source::Use(index, _) if structure.uses[index].access.writes());
        if is_output && !declared.iter().any(|binding| binding.name == name) {
            let remedy = "Declare it in the shader, or take it out of the pass.".to_owned();
            return Err((format!("it writes `{name}`, which the shader does not declare"), remedy));
        }
    }
    Ok(sources)
}

/// The structs that `#include <params>` defines for a command, besides those inside them.
fn shared_structs(inputs: &[Input]) -> Vec<&'static StructLayout> {
    let layout = |input: &Input| match input {
        Input::Params(_, layout) | Input::Struct(layout) => Some(layout.0),
        _ => None,
    };
    inputs.iter().filter_map(layout).collect()
}

fn check_params(input: &Input, binding: &Binding) -> Result<(), Mismatch> {
    let is_constant = binding.kind == DescriptorKind::UniformBuffer || binding.is_read_only;
    let checked = match (input, &binding.contents) {
        (Input::Params(_, layout), Some(contents)) if is_constant => contents.check_is(layout.0),
        _ => Err("the shader does not declare them as a uniform block".to_owned()),
    };
    checked.map_err(|cause| {
        (
            format!("in the parameters `{}`, {cause}", binding.name),
            "Declare them with `#include <params>`.".to_owned(),
        )
    })
}

fn check_resource(
    structure: &Structure,
    used: &Use,
    binding: &Binding,
    layouts: &[&'static StructLayout],
) -> Result<ViewKind, Mismatch> {
    let (resource, name) = (structure.resource_of(used), &binding.name);
    let is_sampled = matches!(used.access, Access::ComputeSample | Access::DrawSample);
    let refuse = |declaration: String| {
        let verb = if used.access.writes() { "writes" } else { "reads" };
        let cause = format!(
            "it {verb} `{}` ({}) as `{name}`, which the shader declares otherwise",
            resource.name, resource.shape
        );
        Err((cause, format!("Declare it as `{declaration}`.")))
    };
    let Shape::Image(desc) = resource.shape else {
        if binding.kind != DescriptorKind::StorageBuffer
            || !(used.access.writes() || binding.is_read_only)
        {
            return refuse(
                if used.access.writes() { "buffer" } else { "readonly buffer" }.to_owned(),
            );
        }
        let checked =
            binding.contents.iter().try_for_each(|contents| contents.check_contents(layouts));
        let remedy =
            "Take the struct from `#include <params>`, and give the block no other layout.";
        return checked
            .map(|()| ViewKind::Flat)
            .map_err(|cause| (format!("in `{name}`, {cause}"), remedy.to_owned()));
    };
    if !is_sampled && used.part.mips > 1 {
        return Err((
            format!("it writes {} mips of `{}` as `{name}`", used.part.mips, resource.name),
            "Pick one with `mip`.".to_owned(),
        ));
    }
    let kind = if is_sampled { DescriptorKind::SampledImage } else { DescriptorKind::StorageImage };
    let qualifier = desc.format.glsl_qualifier();
    match &binding.image {
        Some(image)
            if binding.kind == kind
                && can_view(&desc, used.part, image.view)
                && image.is_integer == desc.format.is_integer()
                && image.is_multisampled == (desc.samples > 1)
                && image
                    .qualifier
                    .as_deref()
                    .is_none_or(|declared| Some(declared) == qualifier) =>
        {
            Ok(image.view)
        }
        _ => {
            let prefix = if desc.format.is_integer() { "u" } else { "" };
            let dimensions = if desc.is_volume {
                "3D"
            } else if desc.samples > 1 {
                "2DMS"
            } else {
                "2D"
            };
            let array = if used.part.layers > 1 { "Array" } else { "" };
            refuse(match qualifier.filter(|_| !is_sampled) {
                Some(qualifier) => {
                    format!("layout({qualifier}) uniform {prefix}image{dimensions}{array} {name};")
                }
                None => format!("uniform {prefix}sampler{dimensions}{array} {name};"),
            })
        }
    }
}

fn can_view(desc: &ImageDesc, part: Subresources, view: ViewKind) -> bool {
    match view {
        ViewKind::Flat => !desc.is_volume && part.layers == 1,
        ViewKind::Array => !desc.is_volume,
        ViewKind::Cube => desc.is_cube() && part.layers == 6,
        ViewKind::Volume => desc.is_volume,
    }
}
