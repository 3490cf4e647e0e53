//! A compute pass that a modder adds with a TOML file and a GLSL file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use serde::Deserialize;

use super::LayoutKind;
use crate::camera::Viewpoint;
use crate::files::{Assets, BadValue, Problem, TomlFile, check_version, is_identifier, suggest};
use crate::gpu::Format;
use crate::graph::{Buffer, Graph, Image, intern};
use crate::scene::{Attachments, Channels, Storage};
use crate::shader_struct;

const FORMAT_VERSION: u32 = 1;
const MOST_PARAMETERS: usize = 32;
/// What every mod shader is given, besides what its file asks for.
const GIVEN_NAMES: [&str; 6] = ["picture", "result", "view", "exposure", "sliders", "params"];

/// The keywords and reserved words that make tempting names. The compiler refuses the rest.
const GLSL_WORDS: &str = "smooth flat sample filter input output half fixed active common partition \
                          buffer shared uniform in out patch centroid precision precise default long short";

/// A place in the frame, named for the step that it follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Point {
    /// At render size, before reconstruction.
    Scene,
    /// At display size, before the stars.
    Reconstruction,
    /// At display size, just before the sensor.
    Stars,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PassRecord {
    #[serde(default, rename = "version")]
    _version: u32,
    shader: String,
    pub at: Point,
    pub layout: Option<LayoutKind>,
    #[serde(default)]
    pub reads: BTreeMap<String, Channels>,
    pub writes: Option<OutputRecord>,
    #[serde(default)]
    pub after: Vec<String>,
    #[serde(default)]
    parameters: BTreeMap<String, ParameterRecord>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OutputRecord {
    pub name: String,
    pub channels: Channels,
    storage: Storage,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ParameterRecord {
    default: f32,
    min: f32,
    max: f32,
}

/// A number that the window shows as a slider and the shader reads as `params.NAME`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// What the shader gets.
    pub value: f32,
    /// Where the file starts it.
    pub default: f32,
    /// The slider's left end.
    pub min: f32,
    /// The slider's right end.
    pub max: f32,
}

shader_struct! {
    struct Sliders { values: [f32; MOST_PARAMETERS] }
}

/// What mod passes can read, besides the picture and one another's images.
pub struct PassInputs<'a> {
    /// The layout in use.
    pub layout: LayoutKind,
    /// Its attachments.
    pub attachments: &'a Attachments,
    /// The camera and sizes.
    pub viewpoint: &'a Viewpoint,
    /// The sensor's exposure.
    pub exposure: &'a Buffer,
}

/// A checked pass file.
#[derive(Clone, Debug)]
pub struct ModPass {
    pub(super) file: TomlFile,
    pub(super) record: PassRecord,
    name: &'static str,
    /// In the graph: the pass, and the image that it writes.
    pass_name: &'static str,
    result: (&'static str, Format),
    shader: &'static str,
    /// Each name that it reads, and that name in the graph if another pass writes it.
    reads: Vec<(&'static str, &'static str)>,
    parameters: Vec<Parameter>,
    parameters_glsl: Arc<str>,
}

impl ModPass {
    /// Reads the file at `path`, whose stem is the pass's name.
    pub(super) fn load(assets: &Assets, path: &str) -> Result<Self, Problem> {
        let file = assets.toml(path)?;
        check_version(&file, FORMAT_VERSION)?;
        let record: PassRecord = file.parse()?;
        let name = intern(path.rsplit('/').next().unwrap_or(path).trim_end_matches(".toml"));
        let shader = record.shader.replace('\\', "/");
        let checked = check_shader(assets, &shader).and_then(|()| record.check());
        let format = checked.map_err(|bad| file.blame(bad))?;

        let in_graph = |name: &str| intern(&format!("mod.{name}"));
        let result_name =
            record.writes.as_ref().map_or(format!("{name}.picture"), |output| output.name.clone());
        let parameter = |(name, &ParameterRecord { default, min, max }): (&String, _)| Parameter {
            name: name.clone(),
            value: default,
            default,
            min,
            max,
        };
        let parameters: Vec<_> = record.parameters.iter().map(parameter).collect();
        Ok(Self {
            name,
            pass_name: in_graph(name),
            result: (in_graph(&result_name), format),
            shader: intern(&shader),
            reads: record.reads.keys().map(|name| (intern(name), in_graph(name))).collect(),
            parameters_glsl: parameters_glsl(&parameters).into(),
            parameters,
            file,
            record,
        })
    }

    /// Its file's name, without `.toml`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Where in the frame it runs.
    pub fn point(&self) -> Point {
        self.record.at
    }

    /// Its sliders.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Its sliders, to move.
    pub fn parameters_mut(&mut self) -> &mut [Parameter] {
        &mut self.parameters
    }

    /// Declares the pass, and returns the picture that follows it.
    pub(super) fn declare(&self, graph: &mut Graph, inputs: &PassInputs, picture: Image) -> Image {
        let mut reads = [None; MOST_READS];
        for (read, &(name, in_graph)) in reads.iter_mut().zip(&self.reads) {
            *read = inputs
                .attachments
                .get(name)
                .or_else(|| graph.find_image(in_graph))
                .map(|image| (name, image));
        }
        let values = std::array::from_fn(|index| {
            self.parameters.get(index).map_or(0.0, |parameter| parameter.value)
        });
        let mut result = graph.image(self.result.0, self.result.1, picture.size());
        let pass = graph
            .compute(self.pass_name, self.shader)
            .read("picture", &picture)
            .read("exposure", inputs.exposure)
            .write("result", &mut result)
            .params("view", inputs.viewpoint.params())
            .params("sliders", Sliders { values })
            .include("parameters", &self.parameters_glsl);
        reads
            .iter()
            .flatten()
            .fold(pass, |pass, (name, image)| pass.read(name, image))
            .dispatch_over(picture.size());
        if self.record.writes.is_some() { picture } else { result }
    }
}

/// What a pipeline can bind, less what every mod shader is given.
const MOST_READS: usize = 24;

impl PassRecord {
    /// Checks what can be checked of one file alone, and returns the format that the pass writes.
    fn check(&self) -> Result<Format, BadValue> {
        for (table, count, most) in [
            ("reads", self.reads.len(), MOST_READS),
            ("parameters", self.parameters.len(), MOST_PARAMETERS),
        ] {
            if count > most {
                return Err(BadValue::new(
                    table,
                    format!("has {count} entries"),
                    format!("Use at most {most}."),
                ));
            }
        }
        for (name, &ParameterRecord { default, min, max }) in &self.parameters {
            let key = format!("parameters.{name}");
            check_name(&key, name, &[])?;
            if !(min < max && (max - min).is_finite()) {
                return Err(BadValue::new(
                    key,
                    format!("runs from {min} to {max}"),
                    "Give a finite min below a finite max.",
                ));
            }
            BadValue::check_range("default", default, min, max).map_err(|bad| bad.within(key))?;
        }
        self.reads
            .keys()
            .try_for_each(|name| check_name(&format!("reads.{name}"), name, &GIVEN_NAMES))?;
        let Some(OutputRecord { name, channels, storage }) = &self.writes else {
            return Ok(Format::Rgba16Float);
        };
        check_name("writes.name", name, &GIVEN_NAMES)?;
        let format = storage.format(*channels).filter(|format| format.glsl_qualifier().is_some());
        format.ok_or_else(|| {
            BadValue::new(
                "writes.storage",
                "cannot store these channels from a shader",
                "Use \"f16\".",
            )
        })
    }
}

fn check_name(key: &str, name: &str, taken: &[&str]) -> Result<(), BadValue> {
    if taken.contains(&name) {
        return Err(BadValue::new(
            key,
            format!("names `{name}`, which every pass is given already"),
            "Remove or rename it.",
        ));
    }
    match is_identifier(name) && !GLSL_WORDS.split(' ').any(|word| word == name) {
        true => Ok(()),
        false => Err(BadValue::new(
            key,
            "cannot be a name in GLSL",
            "Use letters, digits and single underscores, a letter first, and no keyword.",
        )),
    }
}

fn check_shader(assets: &Assets, shader: &str) -> Result<(), BadValue> {
    let shaders = assets.list("shaders-glsl", ".comp");
    let names = || shaders.iter().map(|path| path.trim_start_matches("shaders-glsl/"));
    match names().any(|name| name == shader) {
        true => Ok(()),
        false => {
            let cause = format!("is \"{shader}\", which is no .comp file under shaders-glsl/");
            let modded = || {
                shaders
                    .iter()
                    .filter(|path| assets.is_modded(path))
                    .map(|path| path.trim_start_matches("shaders-glsl/"))
            };
            let remedy = if modded().next().is_some() {
                suggest(shader, modded())
            } else {
                "Save it there, in the mods folder.".into()
            };
            Err(BadValue::new("shader", cause, remedy))
        }
    }
}

/// Makes `params.NAME` of each slider.
fn parameters_glsl(parameters: &[Parameter]) -> String {
    if parameters.is_empty() {
        return String::new();
    }
    let (mut fields, mut values) = (String::new(), Vec::new());
    for (index, Parameter { name, .. }) in parameters.iter().enumerate() {
        _ = write!(fields, " float {name};");
        values.push(format!("sliders.values[{index}]"));
    }
    format!("struct Parameters {{{fields} }};\n#define params Parameters({})\n", values.join(", "))
}
