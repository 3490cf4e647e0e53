//! Refuses declarations that no device could run.

use crate::gpu::{ImageDesc, MOST_ATTACHMENTS};
use crate::graph::GraphError;
use crate::graph::access::Access;
use crate::graph::structure::{Op, Pass, PassKind, Shape, Structure, Use};

type Refusal = (String, &'static str);

pub fn declarations(structure: &Structure) -> Result<(), GraphError> {
    for resource in &structure.resources {
        if resource.shape.bytes(resource.shape.whole()) == 0 {
            return Err(GraphError::in_resource(
                resource.name,
                "has no texels",
                "Make every side at least 1.",
            ));
        }
    }
    structure.passes.iter().try_for_each(|pass| {
        let checked = conflicts(structure, pass).and_then(|()| match pass.kind {
            PassKind::Compute => Ok(()),
            PassKind::Raster => attachments(structure, pass),
            PassKind::Copy => transfer(structure, pass),
        });
        checked.map_err(|(cause, remedy)| GraphError::in_pass(pass.name, cause, remedy))
    })
}

/// No barrier can stand inside a pass, so what it writes it may touch only once.
fn conflicts(structure: &Structure, pass: &Pass) -> Result<(), Refusal> {
    if pass.commands.is_empty() && pass.kind == PassKind::Compute {
        return Err(("it is never dispatched".into(), "End it with `dispatch_over`."));
    }
    let uses = structure.uses_of(pass);
    for (index, a) in uses.iter().enumerate() {
        let clashes = |b: &Use| {
            a.resource == b.resource
                && a.part.overlaps(b.part)
                && (a.access.writes() || b.access.writes())
        };
        if uses[..index].iter().any(clashes) {
            let cause = format!("it writes `{}` and uses it again", structure.resource_of(a).name);
            return Err((
                cause,
                "Bind it once with `modify`, or write another resource, mip or layer.",
            ));
        }
    }
    Ok(())
}

fn attachments(structure: &Structure, pass: &Pass) -> Result<(), Refusal> {
    let uses = structure.uses_of(pass);
    let described = |used: &Use| (structure.resource_of(used).name, part_desc(structure, used));
    let targets: Vec<_> =
        uses.iter().filter(|used| used.access.is_attachment()).map(described).collect();
    let Some(&(first_name, Some(first))) = targets.first() else {
        return Err(("it has no attachment".into(), "Attach an image."));
    };
    for &(name, desc) in &targets {
        if desc.is_none_or(|desc| {
            desc != ImageDesc { format: desc.format, mips: 1, layers: 1, is_volume: false, ..first }
        }) {
            let cause = format!(
                "`{name}` is not one flat mip and layer with the size and samples of `{first_name}`"
            );
            return Err((cause, "Give all attachments one size and sample count."));
        }
    }
    let depths =
        targets.iter().filter(|(_, desc)| desc.is_some_and(|desc| desc.format.is_depth())).count();
    if depths > 1 || targets.len() - depths > MOST_ATTACHMENTS {
        return Err((
            format!("it has {} attachments", targets.len()),
            "Attach at most eight of colour and one of depth.",
        ));
    }
    for pair in uses.windows(2).filter(|pair| pair[1].access == Access::Resolve) {
        let ((from_name, from), (to_name, to)) = (described(&pair[0]), described(&pair[1]));
        if from == to || from.map(|desc| desc.samples(1)) != to {
            let cause = format!("`{from_name}` cannot be resolved into `{to_name}`");
            return Err((cause, "Resolve several samples into one, of the same size and format."));
        }
    }
    Ok(())
}

fn transfer(structure: &Structure, pass: &Pass) -> Result<(), Refusal> {
    let uses = structure.uses_of(pass);
    let op = structure.commands[pass.commands.start].op;
    let shape = |used: &Use| {
        part_desc(structure, used).map_or(structure.resource_of(used).shape, Shape::Image)
    };
    let name = structure.resource_of(&uses[0]).name;
    match op {
        Op::Copy if shape(&uses[0]) != shape(&uses[1]) => {
            let cause = format!(
                "`{name}` differs in size or format from `{}`",
                structure.resource_of(&uses[1]).name
            );
            Err((cause, "Convert it in a compute pass."))
        }
        Op::Upload | Op::ReadBack | Op::Present
            if shape(&uses[0]).image().is_some_and(|desc| desc.samples > 1) =>
        {
            Err((format!("`{name}` is multisampled"), "Use the image that it is resolved into."))
        }
        _ => Ok(()),
    }
}

/// The used part of an image, described as if it were an image of its own.
fn part_desc(structure: &Structure, used: &Use) -> Option<ImageDesc> {
    let desc = structure.resource_of(used).shape.image()?;
    let size = desc.mip_size(used.part.first_mip.into());
    Some(ImageDesc { size, mips: used.part.mips.into(), layers: used.part.layers.into(), ..*desc })
}
