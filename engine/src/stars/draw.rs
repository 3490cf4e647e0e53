//! The passes that draw stars.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};

use super::cell_store::{CellStore, StoredCells};
use super::params::{Cuts, PictureParams, ResolveParams, Spot, StarsParams};
use super::sources::{BATCH_CELLS, BATCH_STARS, bytes_of};
use super::traces::{TraceParams, Traces};
use super::{Cell, Limits, ListedStar, PointSource, StarsFrame, Tint};
use crate::camera::Viewpoint;
use crate::galaxy::Dust;
use crate::gpu::Sampler;
use crate::graph::{Buffer, Compute, Graph, Image, ShaderPass, intern};
use crate::sensor::Exposure;

/// The most [`PointSource`]s in a frame.
pub const MOST_POINT_SOURCES: usize = 1024;
/// The most stars drawn with a halo or a disk. Any more are plain points.
const MOST_BRIGHT_STARS: usize = 16_384;

/// The smallest storage buffer that Vulkan allows. A picture whose sums need more is drawn in strips.
const MOST_STRIP_BYTES: u32 = 128 << 20;
const SUM_BYTES: u32 = 12;
/// The most workgroups along one axis that Vulkan promises.
const MOST_GROUPS: u32 = 65_535;

static TINTS: LazyLock<[Vec4; 256]> = LazyLock::new(Tint::table);

/// What stars are drawn among.
pub struct Surroundings<'a> {
    /// The frame's exposure.
    pub exposure: &'a Exposure,
    /// What dims them.
    pub dust: &'a Dust,
    /// How much of the sky bodies and their air hide in red, green and blue, jittered as the scene is.
    pub cover: &'a Image,
    /// Far bodies, drawn like stars whatever the limits.
    pub points: &'a [PointSource],
}

/// Draws point stars at display size, each with its true flux.
#[derive(Debug, Default)]
pub struct Stars {
    /// What the kept sums are of.
    summed: Option<Recipe>,
    cell_store: CellStore,
    traces: Traces,
    points: Vec<PointSource>,
    /// The names of each strip's sums and bright stars.
    strip_names: Vec<[&'static str; 2]>,
}

/// All that the sums depend on. Exposure is not among it.
#[derive(Debug, PartialEq)]
struct Recipe {
    picture: PictureParams,
    stars: StarsParams,
    tracing: TraceParams,
    limits: Limits,
    revisions: [u64; 4],
}

/// The buffers that stars are drawn from.
struct Sources {
    tints: Buffer,
    cuts: Buffer,
    listed: Buffer,
    listed_count: u32,
    known_depths: Buffer,
    generated: StoredCells,
}

impl Stars {
    /// Adds stars to `light`, which is pre-exposed and of the display's size.
    pub fn draw(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &StarsFrame,
        around: &Surroundings<'_>,
        light: &mut Image,
    ) {
        let (camera, size) = (&viewpoint.camera, viewpoint.display_size);
        let picture = PictureParams::new(camera, size, frame, around.exposure.enhanced);
        let sources = self.sources(graph, frame, around.dust);
        let stars = StarsParams::new(camera, frame, &picture, sources.generated.first);
        let revisions = [
            frame.listed.as_ref().map_or(0, |list| list.revision),
            frame.generated.as_ref().map_or(0, |list| list.revision),
            around.dust.revision(),
            graph.shader_revision(),
        ];
        let counts = [sources.listed_count, frame.budget];
        let (mut traces, tracing) = self.traces.declare(graph, viewpoint, revisions, counts);
        let recipe = Some(Recipe { picture, stars, tracing, limits: frame.limits, revisions });
        let is_stale = self.summed != recipe;
        self.summed = recipe;

        self.points.clear();
        self.points.extend(frame.sun_from(camera.position_pc).iter().chain(around.points));
        self.points.truncate(MOST_POINT_SOURCES);
        let points = &self.points;
        let resolve = ResolveParams {
            cover_shift_uv: viewpoint.jitter_px / viewpoint.render_size.as_vec2(),
            point_count: points.len() as u32,
        };
        let point_spots = place_points(graph, points, around.dust, picture, resolve);

        let strip_rows = MOST_STRIP_BYTES / (size.x * SUM_BYTES);
        for (strip, first_row) in (0..size.y).step_by(strip_rows as usize).enumerate() {
            let strip_size = UVec2::new(size.x, strip_rows.min(size.y - first_row));
            let picture =
                PictureParams { rows: UVec2::new(first_row, first_row + strip_size.y), ..picture };
            let [sums_name, bright_name] = self.strip_names(strip);
            let mut sums =
                graph.kept_buffer(sums_name, (strip_size.element_product() * SUM_BYTES).into());
            let mut bright =
                graph.kept_buffer(bright_name, 4 + bytes_of::<Spot>(MOST_BRIGHT_STARS));
            let is_stale = is_stale || graph.is_new(&sums);
            if is_stale {
                graph.clear("stars.clear", &mut sums);
                graph.clear("stars.clear", &mut bright);
            }
            let mut splat = Splat {
                dust: around.dust,
                sources: &sources,
                picture,
                stars,
                tracing,
                traces: &mut traces,
                sums,
                bright,
                is_stale,
            };
            splat.listed(graph);
            splat.generated(graph);
            graph
                .compute("stars.resolve", "stars/resolve.comp")
                .sample("cover", around.cover, Sampler::CLAMP.wrapping_if(viewpoint.wraps()))
                .params("picture", picture)
                .params("resolve", resolve)
                .uses::<Spot>()
                .read("exposure", &around.exposure.buffer)
                .read("sums", &splat.sums)
                .read("bright", &splat.bright)
                .read("point_spots", &point_spots)
                .modify("light", light)
                .dispatch_over(strip_size);
        }
    }

    fn strip_names(&mut self, strip: usize) -> [&'static str; 2] {
        if strip == self.strip_names.len() {
            self.strip_names
                .push(["sums", "bright"].map(|what| intern(&format!("stars.{what}.{strip}"))));
        }
        self.strip_names[strip]
    }

    fn sources(&mut self, graph: &mut Graph, frame: &StarsFrame, dust: &Dust) -> Sources {
        let (stars, revision) =
            frame.listed.as_ref().map_or((&[][..], 0), |list| (list.stars(), list.revision));
        let listed = graph.table("stars.list", revision, stars);
        let mut known_depths =
            graph.kept_buffer("stars.known_depths", bytes_of::<f32>(stars.len()));
        dust.bind(graph.compute("stars.known_depth", "stars/known_depth.comp"))
            .uses::<ListedStar>()
            .read("listed", &listed)
            .write("known_depths", &mut known_depths)
            .hold_while_unchanged()
            .dispatch_over(stars.len() as u32);

        let mut cuts = graph.buffer("stars.cuts", bytes_of::<Cuts>(1));
        graph.upload("stars.upload", &mut cuts, 0, &[Cuts::new(frame)]);
        Sources {
            tints: graph.table("stars.tints", 0, &*TINTS),
            cuts,
            listed,
            listed_count: stars.len() as u32,
            known_depths,
            generated: self.cell_store.declare(graph, frame),
        }
    }
}

/// What the two splatting passes share.
struct Splat<'a> {
    dust: &'a Dust,
    sources: &'a Sources,
    picture: PictureParams,
    stars: StarsParams,
    tracing: TraceParams,
    traces: &'a mut Buffer,
    sums: Buffer,
    bright: Buffer,
    is_stale: bool,
}

impl Splat<'_> {
    fn listed(&mut self, graph: &mut Graph) {
        self.bind(graph.compute("stars.listed", "stars/listed.comp"))
            .uses::<ListedStar>()
            .read("listed", &self.sources.listed)
            .read("known_depths", &self.sources.known_depths)
            .dispatch_over(self.sources.listed_count);
    }

    fn generated(&mut self, graph: &mut Graph) {
        let batches = self.stars.batch_count;
        let rows = batches.div_ceil(MOST_GROUPS).max(1);
        self.bind(graph.compute("stars.generated", "stars/generated.comp"))
            .uses::<Cell>()
            .define("BATCH_CELLS", BATCH_CELLS as u32)
            .define("BATCH_STARS", BATCH_STARS)
            .read("cells", &self.sources.generated.cells)
            .read("batch_starts", &self.sources.generated.batch_starts)
            .dispatch_groups(UVec2::new(batches.div_ceil(rows), rows));
    }

    fn bind<'graph>(&mut self, pass: ShaderPass<'graph, Compute>) -> ShaderPass<'graph, Compute> {
        self.dust
            .bind(pass)
            .params("picture", self.picture)
            .params("stars", self.stars)
            .params("tracing", self.tracing)
            .uses::<Spot>()
            .uses::<Cuts>()
            .read("cuts", &self.sources.cuts)
            .read("tints", &self.sources.tints)
            .modify("traces", self.traces)
            .modify("sums", &mut self.sums)
            .modify("bright", &mut self.bright)
            .only_if(self.is_stale)
    }
}

fn place_points(
    graph: &mut Graph,
    points: &[PointSource],
    dust: &Dust,
    picture: PictureParams,
    resolve: ResolveParams,
) -> Buffer {
    let mut sources =
        graph.kept_buffer("stars.point_sources", bytes_of::<PointSource>(MOST_POINT_SOURCES));
    let mut spots = graph.buffer("stars.point_spots", bytes_of::<Spot>(MOST_POINT_SOURCES));
    graph.upload("stars.points", &mut sources, 0, points);
    dust.bind(graph.compute("stars.points", "stars/points.comp"))
        .params("picture", picture)
        .params("resolve", resolve)
        .uses::<PointSource>()
        .uses::<Spot>()
        .read("points", &sources)
        .write("point_spots", &mut spots)
        .dispatch_over(resolve.point_count);
    spots
}
