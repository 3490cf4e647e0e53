//! A layout file: the scene's samples, its depth, and one row for each attachment.

use std::fmt::Write;
use std::sync::Arc;

use serde::Deserialize;

use super::{Channels, Layer, Storage};
use crate::files::{Assets, BadValue, Problem, TomlFile, check_version, is_identifier};
use crate::gpu::{Blend, Format, Gpu, MOST_ATTACHMENTS};
use crate::graph::intern;

/// The name by which passes read the depth attachment.
pub const DEPTH_ROW: &str = "depth";
const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayoutRecord {
    #[serde(default, rename = "version")]
    _version: u32,
    samples: u32,
    depth: Depth,
    attachments: Vec<RowRecord>,
}

#[derive(Deserialize)]
enum Depth {
    #[serde(rename = "f32-reversed")]
    F32Reversed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RowRecord {
    name: String,
    channels: Channels,
    storage: Storage,
    blend: RowBlend,
    /// A GLSL expression over `surface`, in place of the row's macro in `scene/outputs.glsl`.
    value: Option<String>,
}

/// How a row takes each kind of [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowBlend {
    /// Light: translucent layers go over it and overlays add to it.
    Material,
    /// A property of the surface: translucent layers mix into it and overlays leave it alone.
    Surface,
    /// Cover: translucent layers and overlays combine as a union.
    Coverage,
    /// The largest value that any layer writes.
    Max,
    /// Whatever was drawn last.
    None,
}

impl RowBlend {
    pub(super) fn for_layer(self, layer: Layer) -> Blend {
        match (self, layer) {
            (Self::Max, _) => Blend::Max,
            (Self::None, _) | (_, Layer::Opaque) => Blend::Replace,
            (Self::Material, Layer::Translucent) | (Self::Coverage, _) => Blend::Over,
            (Self::Material, Layer::Overlay) => Blend::Add,
            (Self::Surface, Layer::Translucent) => Blend::Mix,
            (Self::Surface, Layer::Overlay) => Blend::Keep,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub name: &'static str,
    pub format: Format,
    pub blend: RowBlend,
    channels: Channels,
    /// In the graph: the attachment as passes read it, and its multisampled twin.
    pub image_names: [&'static str; 2],
}

/// A checked layout. Its rows alone give the images, resolves, blends and fragment outputs.
#[derive(Clone, Debug)]
pub struct Layout {
    file: TomlFile,
    samples: u32,
    pub(super) rows: Vec<Row>,
    /// The text of `#include <rows>`.
    pub(super) rows_glsl: Arc<str>,
}

impl Layout {
    /// Reads and checks the layout at a path such as `data/layouts/native.toml`.
    pub fn load(assets: &Assets, path: &str) -> Result<Self, Problem> {
        let file = assets.toml(path)?;
        check_version(&file, FORMAT_VERSION)?;
        let LayoutRecord { samples, depth: Depth::F32Reversed, attachments, .. } = file.parse()?;
        if ![1, 2, 4, 8].contains(&samples) {
            return Err(file.blame(BadValue::new(
                "samples",
                format!("is {samples}"),
                "Use 1, 2, 4 or 8.",
            )));
        }
        let rows = (0..attachments.len())
            .map(|index| Row::new(&file, &attachments, index))
            .collect::<Result<_, _>>()?;
        Ok(Self { rows_glsl: rows_glsl(&file, path, &attachments).into(), file, samples, rows })
    }

    /// The samples a pixel that it asks for.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The file that it was read from.
    pub fn file(&self) -> &TomlFile {
        &self.file
    }

    /// The names that passes may read: its rows, and depth.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|row| row.name).chain([DEPTH_ROW])
    }

    /// Checks that there is a row of this name with at least the channels that `pass` reads.
    pub fn require(&self, name: &str, channels: Channels, pass: &str) -> Result<(), Problem> {
        let Some(index) = self.rows.iter().position(|row| row.name == name) else {
            let cause = format!("there is no row `{name}`, which pass `{pass}` reads");
            let remedy =
                format!("Add a row with name = \"{name}\" and channels = \"{}\".", channels.name());
            return Err(self.file.problem_at("attachments", cause, remedy));
        };
        let has = self.rows[index].channels;
        if has >= channels {
            return Ok(());
        }
        let cause = format!(
            "`{name}` has channels \"{}\", but pass `{pass}` reads {}",
            has.name(),
            channels.count_in_words()
        );
        let remedy = format!("Use channels = \"{}\".", channels.name());
        Err(self.file.problem_at(&format!("attachments.{index}.channels"), cause, remedy))
    }

    /// Checks that a device can draw and blend every row.
    pub fn check_device(&self, gpu: &Gpu) -> Result<(), Problem> {
        let (device, most_rows) = (gpu.name(), gpu.limits().max_attachments as usize);
        if self.rows.len() > most_rows {
            return Err(too_many_rows(&self.file, most_rows, device));
        }
        for (index, Row { name, format, blend, .. }) in self.rows.iter().enumerate() {
            let (key, cause, remedy) = if !gpu.can_draw_into(*format, Blend::Replace) {
                (
                    "storage",
                    format!("{device} cannot draw `{name}` as {format:?}"),
                    "Use storage = \"f16\".",
                )
            } else if !gpu.can_draw_into(*format, blend.for_layer(Layer::Translucent)) {
                (
                    "blend",
                    format!("{device} cannot blend `{name}` as {format:?}"),
                    "Use storage = \"f16\" or blend = \"none\".",
                )
            } else {
                continue;
            };
            return Err(self.file.problem_at(
                &format!("attachments.{index}.{key}"),
                cause,
                remedy.into(),
            ));
        }
        match self.rows.iter().find(|row| !gpu.can_multisample(row.format, self.samples)) {
            Some(row) => {
                let cause = format!("{device} cannot give `{}` {} samples", row.name, self.samples);
                Err(self.file.problem_at("samples", cause, "Use samples = 4 or 1.".into()))
            }
            None => Ok(()),
        }
    }
}

impl Row {
    fn new(file: &TomlFile, records: &[RowRecord], index: usize) -> Result<Self, Problem> {
        let RowRecord { name, channels, storage, blend, .. } = &records[index];
        let refuse = |key: &str, cause: String, remedy: &str| {
            file.problem_at(&format!("attachments.{index}.{key}"), cause, remedy.into())
        };
        if index == MOST_ATTACHMENTS {
            return Err(too_many_rows(file, MOST_ATTACHMENTS, "Vulkan"));
        }
        if !is_identifier(name) {
            return Err(refuse(
                "name",
                format!("\"{name}\" cannot be a name in GLSL"),
                "Use letters, digits and single underscores, a letter first.",
            ));
        }
        if name == DEPTH_ROW || records[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(refuse(
                "name",
                format!("there is already an attachment named `{name}`"),
                "Rename or remove one.",
            ));
        }
        let format = storage.format(*channels).ok_or_else(|| {
            refuse(
                "storage",
                format!("the storage of `{name}` holds three channels, not four"),
                "Use channels = \"rgb\", or storage = \"f16\".",
            )
        })?;
        let image_names = ["", ".samples"].map(|suffix| intern(&format!("scene.{name}{suffix}")));
        Ok(Self { name: intern(name), format, blend: *blend, channels: *channels, image_names })
    }
}

fn too_many_rows(file: &TomlFile, most: usize, who: &str) -> Problem {
    let cause = format!("there are more than {most} rows, the most that {who} allows");
    file.problem_at(
        &format!("attachments.{most}"),
        cause,
        "Remove a row, or pack two into one.".into(),
    )
}

fn rows_glsl(file: &TomlFile, path: &str, records: &[RowRecord]) -> String {
    let mut glsl = String::new();
    for (location, RowRecord { name, .. }) in records.iter().enumerate() {
        _ = writeln!(glsl, "layout(location = {location}) out vec4 out_{name};");
    }
    glsl += "void write_rows(Surface surface) {\n";
    for (index, RowRecord { name, value, .. }) in records.iter().enumerate() {
        _ = match value {
            Some(value) => {
                // So that a mistake in the expression is blamed on the layout's own line.
                let line = file.line_of(&format!("attachments.{index}.value")).unwrap_or(1);
                writeln!(
                    glsl,
                    "#line {line} \"{path}\"\nout_{name} = row(surface, {});",
                    value.replace(char::is_control, " ")
                )
            }
            None => writeln!(
                glsl,
                "#ifdef ROW_{name}\nout_{name} = ROW_{name};\n#else\nout_{name} = row(surface, 0.0);\n#endif"
            ),
        };
    }
    glsl + "}\n"
}
