//! Runs shaderc on the assets, through a disk cache keyed by the preprocessed text.

use std::cell::RefCell;

use shaderc::{CompileOptions, ResolvedInclude, ShaderKind};
use xxhash_rust::xxh3::xxh3_128;

use crate::files::{Assets, DiskCache, Problem, suggest};

const FOLDER: &str = "shaders-glsl";
/// Renamed whenever the options in `Compiler::options` change what a text compiles to.
const CACHE_KIND: &str = "spirv-1.5";
/// Follows `#version`, so that every block is laid out as Rust lays out a `repr(C)` struct.
const PREAMBLE: &str = "#extension GL_EXT_scalar_block_layout : require\n\
                        #extension GL_EXT_control_flow_attributes : require\n\
                        layout(scalar) uniform;\n\
                        layout(scalar) buffer;\n";

/// What a pass adds to a shader's own text.
#[derive(Default)]
pub struct Variant<'a> {
    pub defines: Vec<(&'a str, i64)>,
    /// The text of each `#include <name>`.
    pub generated: Vec<(&'a str, &'a str)>,
}

/// Compiles GLSL. Threads may share it.
pub struct Compiler {
    shaderc: shaderc::Compiler,
    cache: DiskCache,
}

impl Compiler {
    pub fn new(cache: DiskCache) -> Self {
        Self { shaderc: shaderc::Compiler::new().expect("shaderc is linked in"), cache }
    }

    /// The SPIR-V of the shader at `path` under `shaders-glsl/`, whose extension gives its stage.
    pub fn compile(
        &self,
        assets: &Assets,
        path: &str,
        variant: &Variant,
    ) -> Result<Vec<u32>, Problem> {
        let path = format!("{FOLDER}/{path}");
        let (extension, stage) = match path.rsplit_once('.') {
            Some((_, extension @ "vert")) => (extension, ShaderKind::Vertex),
            Some((_, extension @ "frag")) => (extension, ShaderKind::Fragment),
            _ => ("comp", ShaderKind::Compute),
        };
        let explain = |error| explain(assets, &path, &error);
        let text = self
            .preprocess(assets, &path, &with_preamble(assets, &path)?, variant)
            .map_err(explain)?;
        let key = xxh3_128(format!("{extension}{text}").as_bytes());
        if let Some(bytes) = self.cache.read(CACHE_KIND, key) {
            return Ok(bytemuck::pod_collect_to_vec(&bytes));
        }
        let spirv = self
            .shaderc
            .compile_into_spirv(&text, stage, &path, "main", Some(&Self::options()))
            .map_err(explain)?;
        self.cache.write(CACHE_KIND, key, spirv.as_binary_u8());
        Ok(spirv.as_binary().to_vec())
    }

    fn preprocess(
        &self,
        assets: &Assets,
        path: &str,
        text: &str,
        variant: &Variant,
    ) -> shaderc::Result<String> {
        let included = RefCell::new(Vec::new());
        let mut options = Self::options();
        for (name, value) in &variant.defines {
            options.add_macro_definition(name, Some(&value.to_string()));
        }
        options.set_include_callback(|name, _, _, _| {
            let mut file = resolve(assets, variant, name)?;
            // Each file counts once, so includes need no guards and cannot loop.
            if included.borrow().contains(&file.resolved_name) {
                file.content.clear();
            }
            included.borrow_mut().push(file.resolved_name.clone());
            Ok(file)
        });
        Ok(self.shaderc.preprocess(text, path, "main", Some(&options))?.as_text())
    }

    /// No optimisation: drivers do their own, and shaderc's would drop the names that bind.
    fn options<'a>() -> CompileOptions<'a> {
        let mut options = CompileOptions::new().expect("shaderc is linked in");
        options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
        // rspirv cannot load the compute shaders of SPIR-V 1.6.
        options.set_target_spirv(shaderc::SpirvVersion::V1_5);
        options.set_auto_bind_uniforms(true);
        options.set_suppress_warnings();
        options
    }
}

fn with_preamble(assets: &Assets, path: &str) -> Result<String, Problem> {
    let text = source(assets, path)?;
    let mut lines: Vec<&str> = text.lines().collect();
    let Some(version) = lines.iter().position(|line| line.trim_start().starts_with("#version"))
    else {
        return Err(Problem::new(
            assets.origin(path),
            "it has no `#version`",
            "Begin it with `#version 460`.",
        )
        .at_line(1));
    };
    let preamble = format!("{PREAMBLE}#line {}", version + 2);
    lines.insert(version + 1, &preamble);
    Ok(lines.join("\n") + "\n")
}

/// A name with an extension is a file. shaderc retries a failed `"name"` as `<name>`, so the
/// brackets cannot tell.
fn resolve(assets: &Assets, variant: &Variant, name: &str) -> Result<ResolvedInclude, String> {
    if name.contains('.') {
        let path = format!("{FOLDER}/{name}");
        let content = source(assets, &path).map_err(|problem| problem.to_string())?;
        return Ok(ResolvedInclude { resolved_name: path, content });
    }
    match variant.generated.iter().find(|(offered, _)| *offered == name) {
        Some((_, text)) => {
            Ok(ResolvedInclude { resolved_name: format!("<{name}>"), content: (*text).to_owned() })
        }
        None => {
            let remedy = suggest(name, variant.generated.iter().map(|(offered, _)| *offered));
            Err(format!("the pass generates no <{name}>. {remedy}"))
        }
    }
}

/// shaderc takes C strings, and panics on a NUL.
fn source(assets: &Assets, path: &str) -> Result<String, Problem> {
    let text = assets.text(path)?;
    match text.contains('\0') {
        true => Err(Problem::new(assets.origin(path), "it is not plain text", "Save it as UTF-8.")),
        false => Ok(text),
    }
}

/// The first of shaderc's messages, which read `file:line: error: cause`. The rest follow from it.
fn explain(assets: &Assets, path: &str, error: &shaderc::Error) -> Problem {
    let log = match error {
        shaderc::Error::CompilationError(_, log) => log.clone(),
        other => other.to_string(),
    };
    let (place, cause) =
        log.lines().find_map(|line| line.split_once(": error: ")).unwrap_or((path, log.trim()));
    let (file, line) =
        place.rsplit_once(':').map_or((place, None), |(file, line)| (file, line.parse().ok()));
    let cause = cause.trim().trim_start_matches("'' :").trim_start_matches("'#include' :").trim();
    let cause = cause.split(" for header name: ").next().unwrap_or(cause);
    let (cause, remedy) = cause.split_once(". ").unwrap_or((cause, "Correct the GLSL there."));
    match file.starts_with('<') {
        true => {
            let cause = format!("in the generated {file}, {cause}");
            Problem::new(
                assets.origin(path),
                cause,
                "Rename what clashes with a GLSL word or another name.",
            )
        }
        false => Problem {
            line,
            ..Problem::new(assets.origin(file), cause.replace("' :", "':"), remedy)
        },
    }
}
