//! The direct kernel, which the march is timed against.

use std::sync::Arc;

use starlens_engine::files::Assets;
use starlens_engine::galaxy::field::record::{Arm, MapSource, Spiral};
use starlens_engine::galaxy::field::{MOST_MAPS, NOISE_PERIOD_CELLS};
use starlens_engine::galaxy::march::EyeParams;
use starlens_engine::galaxy::{Dust, Field, MOST_POPULATIONS};
use starlens_engine::graph::{Compute, Graph, ShaderPass};

/// The kernel for one field. Its arms are constants, as they would be if written by hand.
pub struct Direct {
    exact: Arc<str>,
}

impl Direct {
    /// These assets with the kernel among their shaders.
    pub fn added_to(assets: Assets) -> Assets {
        let path = "shaders-glsl/bench/direct.comp";
        assets.with_text(path, "benches/src/march/direct.comp", include_str!("direct.comp"))
    }

    pub fn new(field: &Field) -> Self {
        let record = field.record();
        let (mut shifts_pc, mut widths) = ([0.0; MOST_MAPS], [1.0; MOST_MAPS]);
        let mut grown = [0.0; MOST_MAPS];
        for (index, map) in record.maps.iter().enumerate() {
            match map.source {
                MapSource::Arms { shift_pc, width } => {
                    (shifts_pc[index], widths[index]) = (shift_pc, width)
                }
                MapSource::Structure(_) => grown[index] = 1.0,
            }
        }
        let ridges = format!("sigma_pc, vec4({}), vec4({})", floats(&shifts_pc), floats(&widths));
        let windings: String = (record.arms.iter())
            .flat_map(|arm| turns_deg(arm).map(move |turn_deg| (arm_source(arm), turn_deg)))
            .map(|(arm, turn_deg)| {
                format!("\n+ ridges({arm}, radius_pc, azimuth_deg + {turn_deg}, {ridges})")
            })
            .collect();
        let grown = floats(&grown);
        let law = record.arm_width;
        let sigma_pc = format!(
            "max({:?}, {:?} + {:?} * (radius_pc - {:?}))",
            law.least_pc, law.sigma_pc, law.growth, law.at_radius_pc
        );
        let textures: [String; MOST_POPULATIONS] = std::array::from_fn(|index| {
            match record.populations.get(index).and_then(|kind| kind.texture) {
                Some(_) => {
                    format!(
                        "1.0 + field.population_bands[{index}].amplitude * perlin(field.population_bands[{index}], position_pc)"
                    )
                }
                None => "1.0".to_owned(),
            }
        });
        let (first, second) = (textures[..4].join(", "), textures[4..].join(", "));
        let exact = format!(
            "const int NOISE_PERIOD = {NOISE_PERIOD_CELLS};
            vec4 exact_maps(vec2 xz_pc, float radius_pc, float azimuth_deg) {{
                float sigma_pc = {sigma_pc};
                const bvec4 IS_GROWN = bvec4({grown});
                vec4 grown = textureLod(field_maps, 0.5 + 0.5 * xz_pc / FIELD_RADIUS_PC, 0.0);
                return mix(vec4(0.0) {windings}, grown, IS_GROWN);
            }}
            Shares exact_shares(vec3 position_pc) {{ return Shares(vec4({first}), vec4({second})); }}\n"
        );
        Self { exact: exact.into() }
    }

    /// A pass that draws into `radiance`, with every interval divided by `refinement`.
    pub fn pass<'graph>(
        &self,
        graph: &'graph mut Graph,
        dust: &Dust,
        name: &'static str,
        eye: EyeParams,
        refinement: u32,
    ) -> ShaderPass<'graph, Compute> {
        (dust.bind(graph.compute(name, "bench/direct.comp")))
            .include("exact", &self.exact)
            .define("REFINEMENT", refinement)
            .params("eye", eye)
    }
}

/// The multiples of 360° that can bring an azimuth within an arm's span.
fn turns_deg(arm: &Arm) -> impl Iterator<Item = i32> {
    let [first, last] = arm.span_deg.map(|end_deg| end_deg / 360.0);
    ((first - 0.5).floor() as i32 + 1..(last + 0.5).ceil() as i32).map(|turn| 360 * turn)
}

fn arm_source(arm: &Arm) -> String {
    let spiral = |spiral: Spiral| {
        let slopes = spiral.pitch_deg.map(|pitch_deg| -pitch_deg.to_radians().tan().to_radians());
        format!(
            "Spiral({}, vec2({}))",
            floats(&[spiral.kink_deg, spiral.radius_pc.ln()]),
            floats(&slopes)
        )
    };
    let (far, join_deg) =
        arm.far_end.map_or((arm.spiral, [-2e4, -1e4]), |end| (end.spiral, end.join_deg));
    let pairs = [join_deg, arm.spiral.pitch_deg, arm.span_deg]
        .map(|pair| format!("vec2({})", floats(&pair)));
    format!(
        "Arm({}, {}, {}, {:?})",
        spiral(arm.spiral),
        spiral(far),
        pairs.join(", "),
        arm.sigma_pc.unwrap_or(0.0)
    )
}

fn floats(values: &[f64]) -> String {
    values.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(", ")
}
