//! The universe as a view sees it, turned into the engine's plain description of a frame.

use std::sync::OnceLock;

use glam::{UVec2, Vec2};
use starlens_engine::camera::{Camera, Viewpoint};
use starlens_engine::files::{Assets, Problem};
use starlens_engine::frame::Frame;
use starlens_engine::galaxy::{GalaxyFrame, Pace};
use starlens_engine::gpu::{Limits, OutputSpace};
use starlens_engine::inspect::Inspection;
use starlens_engine::sensor::{Output, SensorFrame, SensorSettings};
use starlens_engine::stars::StarsFrame;
use starlens_engine::upscale::{DebugView, Picture, PictureFrame, Resolved};

use super::FieldCache;
use crate::atlas::{Atlas, Object};
use crate::chart::{Caption, Chart, ChartInput};
use crate::observatory::{Loading, Observatory, Scenery};
use crate::universe::Universe;
use crate::universe::stars::{Picker, StarStreamer, StarsInput};
use crate::view::{Show, View};

const DAYS_PER_JULIAN_YEAR: f64 = 365.25;
/// In a taller picture the chart grows with it.
const ROWS_AT_UNIT_SCALE: f32 = 1080.0;
/// A galaxy that arrives after the first frame fades in over this time, from this many stops down.
const DAWN_S: f64 = 0.8;
const DAWN_STOPS: f64 = 5.0;

/// Within air Enhanced exposes this far under the meter, which would wash out a sunlit landscape.
const LANDSCAPE_STOPS: f64 = 0.9;

/// Whether a frame may wait for what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// Never: maps and stars stream in, and the galaxy keeps to a time budget.
    Live,
    /// Always, so that every run gives the same picture.
    Exact,
}

/// What one frame is for, beyond the view.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// The picture's size.
    pub size: UVec2,
    /// Presentation time since the last frame.
    pub elapsed_s: f64,
    /// Whether the chart is left out, whatever the view shows.
    pub hides_chart: bool,
    /// Pixels to a point, for the chart's lines and lettering.
    pub ui_scale: f32,
    /// What the picture is encoded for.
    pub output: Output,
    /// Whether the window's interface is drawn on top.
    pub has_interface: bool,
    /// Whether the sensor's meter is read back for its panel.
    pub has_instruments: bool,
    /// The point whose light and distance the sensor reports.
    pub probe_uv: Option<Vec2>,
    /// One of the upscaler's views, in place of the picture.
    pub debug: DebugView,
    /// A resource of the graph, in place of the picture.
    pub inspection: Option<Inspection>,
    /// Replaces the picture's own jitter, to build a reference from many samples.
    pub jitter_px: Option<Vec2>,
}

impl Shot {
    /// A plain sRGB frame, a sixtieth of a second after the last.
    pub fn of(size: UVec2) -> Self {
        Self {
            size,
            elapsed_s: 1.0 / 60.0,
            hides_chart: false,
            ui_scale: (size.y as f32 / ROWS_AT_UNIT_SCALE).max(1.0),
            output: Output::Screen(OutputSpace::Srgb),
            has_interface: false,
            has_instruments: false,
            probe_uv: None,
            debug: DebugView::Off,
            inspection: None,
            jitter_px: None,
        }
    }
}

/// What the next frame continues from, unless there is a cut.
#[derive(Clone, Copy)]
struct LastFrame {
    camera: Camera,
    size: UVec2,
    observatory_cut: u64,
    frames_since_cut: u64,
}

/// Everything that a frame shows. It needs no device.
pub struct Stage {
    /// The lens, sensor and switches. The observatory has the present time and place.
    pub view: View,
    /// The eye and the clock.
    pub observatory: Observatory,
    /// What the chart marks.
    pub selection: Option<Object>,
    /// Words at the foot of the picture.
    pub caption: Caption,
    atlas: OnceLock<Option<Atlas>>,
    assets: Assets,
    patience: Patience,
    limits: Limits,
    scenery: Scenery,
    fields: FieldCache,
    /// What is left of the galaxy's fading in.
    dawn_s: f64,
    stars: StarStreamer,
    chart: Chart,
    last: Option<LastFrame>,
    cuts: u64,
    problem: Option<Problem>,
}

impl Stage {
    /// A stage at a view, for a device with these limits.
    pub fn new(
        assets: Assets,
        view: &View,
        patience: Patience,
        limits: Limits,
    ) -> Result<Self, Problem> {
        let universe = Universe::load(&assets, &view.galaxy)?;
        Ok(Self {
            view: view.clone(),
            observatory: Observatory::new(&universe, view)?,
            scenery: scenery(&assets, patience),
            fields: match patience {
                Patience::Live => FieldCache::baking(&assets, &view.galaxy),
                Patience::Exact => FieldCache::default(),
            },
            dawn_s: 0.0,
            stars: StarStreamer::new(universe.catalogue().clone()),
            caption: Caption::default(),
            selection: None,
            atlas: OnceLock::new(),
            chart: Chart::new(&assets, &universe)?,
            assets,
            patience,
            limits,
            last: None,
            cuts: 0,
            problem: None,
        })
    }

    /// The files in use.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Cuts to a view.
    pub fn open(&mut self, view: &View) -> Result<(), Problem> {
        self.observatory.open(view)?;
        self.view.clone_from(view);
        Ok(())
    }

    /// The view as it is on screen now.
    pub fn snapshot(&self) -> View {
        self.observatory.snapshot(&self.view)
    }

    /// What the device draws for a wished picture at a size.
    pub fn resolve(&self, wish: Picture, size: UVec2) -> Resolved {
        wish.resolved(size, self.limits.max_samples, self.limits.max_image_size)
    }

    /// Finds stars among those drawn, once any are.
    pub fn star_picker(&self) -> Option<Picker<'_>> {
        self.stars.picker()
    }

    /// The chart of the last frame described.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The names of everything, which are indexed when first wanted.
    pub fn atlas(&self) -> Option<&Atlas> {
        let index = || Atlas::new(&self.assets, self.observatory.universe());
        self.atlas
            .get_or_init(|| index().inspect_err(|problem| tracing::warn!("{problem}")).ok())
            .as_ref()
    }

    /// Whether every map and star that the view wants has arrived.
    pub fn is_settled(&self) -> bool {
        let has_galaxy = !self.fields.is_baking() && self.dawn_s == 0.0;
        has_galaxy
            && self.scenery.is_settled()
            && self.stars.is_settled()
            && self.chart.is_settled()
    }

    /// Fails, once, if a file that a frame wanted could not be read. The frame did without it.
    pub fn check(&mut self) -> Result<(), Problem> {
        let problem = self.problem.take().or_else(|| self.scenery.take_problem());
        problem.or_else(|| self.chart.take_problem()).map_or(Ok(()), Err)
    }

    /// Leaves a problem for the next [`Stage::check`].
    pub fn report(&mut self, problem: Problem) {
        self.problem = Some(problem);
    }

    /// Makes the next frame hold the galaxy, even if that means waiting for its first bake.
    pub(super) fn wait_for_galaxy(&mut self) -> Result<(), Problem> {
        self.fields.baked(&self.assets, &self.view.galaxy).map(drop)
    }

    /// The device's bounds.
    pub(super) fn limits(&self) -> Limits {
        self.limits
    }

    /// The size of the last frame described.
    pub(super) fn last_size(&self) -> Option<UVec2> {
        self.last.map(|last| last.size)
    }

    /// Takes up edited files, keeping the view and any travel. On failure nothing changes.
    pub(super) fn reload(&mut self, assets: Assets) -> Result<(), Problem> {
        let differs = |prefix| assets.differs_under(&self.assets, prefix);
        let reopen =
            || Observatory::new(&Universe::load(&assets, &self.view.galaxy)?, &self.snapshot());
        let observatory = Universe::differs(&assets, &self.assets).then(reopen).transpose()?;
        let chart =
            Chart::new(&assets, observatory.as_ref().unwrap_or(&self.observatory).universe())?;
        self.fields.baked(&assets, &self.view.galaxy)?;
        self.chart = chart;
        if observatory.is_some() || differs("data/maps") {
            self.scenery = scenery(&assets, self.patience);
        }
        if let Some(observatory) = observatory {
            (self.observatory, self.last) = (observatory, None);
        }
        if differs("data/stars") {
            self.stars = StarStreamer::new(self.observatory.universe().catalogue().clone());
        }
        (self.assets, self.atlas) = (assets, OnceLock::new());
        Ok(())
    }

    /// Moves time on, and describes the frame.
    pub fn describe(&mut self, shot: &Shot) -> Result<Frame<'_>, Problem> {
        let stand_in = self.fields.stand_in();
        let has_galaxy = stand_in.is_none();
        let field =
            stand_in.map_or_else(|| self.fields.baked(&self.assets, &self.view.galaxy), Ok)?;
        self.observatory.set_galaxy(&self.view.galaxy);
        if has_galaxy {
            self.observatory.universe().share_field(field.field());
        }
        self.dawn_s = if has_galaxy { (self.dawn_s - shot.elapsed_s).max(0.0) } else { DAWN_S };
        self.observatory.advance(shot.elapsed_s);
        let picture = self.resolve(self.view.picture, shot.size).picture;
        let viewpoint = self.viewpoint(shot, picture);
        let Self { view, observatory, .. } = self;

        let years_since_j2000 = observatory.now().days() / DAYS_PER_JULIAN_YEAR;
        let input = StarsInput {
            view: &view.stars,
            field: field.field(),
            viewpoint: &viewpoint,
            years_since_j2000,
        };
        let pace = match self.patience {
            Patience::Live => {
                if has_galaxy {
                    self.stars.update(input);
                }
                view.galaxy.pace(shot.size)
            }
            Patience::Exact => {
                self.stars.settle(input);
                Pace::Converge
            }
        };
        let is_debugging = shot.debug != DebugView::Off && shot.debug.applies_to(picture);
        let shows_stars = view.show.stars && !is_debugging;
        let sky_stops = view.sensor.sky_stops - DAWN_STOPS * (self.dawn_s / DAWN_S).powi(2);
        self.scenery.describe(observatory, view, shot.size);
        let bodies = self.scenery.frame();
        let in_air = if view.sensor.is_enhanced() { bodies.air_depth() } else { 0.0 };
        let compensation = view.sensor.compensation - LANDSCAPE_STOPS * in_air;
        let show = if shot.hides_chart { view.show.without_chart() } else { view.show };
        let chart = self.chart.describe(&ChartInput {
            show: &Show { stars: show.stars && view.stars.budget > 0, ..show },
            viewpoint: &viewpoint,
            ui_scale: shot.ui_scale.into(),
            fading_s: if self.patience == Patience::Live { shot.elapsed_s } else { f64::INFINITY },
            observatory,
            scenery: &self.scenery,
            field: field.field(),
            selection: self.selection.as_ref().filter(|_| !shot.hides_chart),
            caption: &self.caption,
        });
        let host = observatory.system().host();
        let visited_pc =
            (view.show.bodies && !host.is_sun()).then(|| host.position(observatory.now()).to_pc());
        let stars = StarsFrame { visited_pc, ..self.stars.frame().clone() };
        Ok(Frame {
            viewpoint,
            picture: PictureFrame { picture, debug: shot.debug },
            galaxy: GalaxyFrame {
                field,
                visible: view.show.galaxy && has_galaxy,
                diffuse_share: self.stars.diffuse_share(),
                pace,
            },
            bodies,
            stars: if shows_stars { stars } else { StarsFrame::default() },
            chart,
            sensor: SensorFrame {
                lens: view.lens,
                settings: SensorSettings { sky_stops, compensation, ..view.sensor },
                output: shot.output,
                tick: observatory.now().tick() as u64,
                sun: bodies.sun_at_eye(),
                nearest_m: bodies.nearest_m(),
                air_depth: bodies.air_depth(),
                zenith_air_cd_m2: bodies.zenith_air_cd_m2(),
                still: self.patience == Patience::Exact,
                instruments: shot.has_instruments,
                probe_uv: shot.probe_uv,
            },
            has_interface: shot.has_interface,
            inspection: shot.inspection,
        })
    }

    fn viewpoint(&mut self, shot: &Shot, picture: Picture) -> Viewpoint {
        let (camera, observatory_cut) =
            (self.observatory.camera(self.view.projection()), self.observatory.cut());
        let kind = std::mem::discriminant::<starlens_engine::camera::Projection>;
        let last = self.last.filter(|last| {
            last.observatory_cut == observatory_cut
                && kind(&last.camera.projection) == kind(&camera.projection)
        });
        self.cuts += u64::from(last.is_none());
        let frames_since_cut = last.map_or(0, |last| last.frames_since_cut + 1);
        self.last = Some(LastFrame { camera, size: shot.size, observatory_cut, frames_since_cut });
        Viewpoint {
            camera,
            previous_camera: last.map_or(camera, |last| last.camera),
            display_size: shot.size,
            render_size: picture.render_size(shot.size),
            jitter_px: shot.jitter_px.unwrap_or_else(|| picture.jitter_px(frames_since_cut)),
            cut: self.cuts,
            elapsed_s: shot.elapsed_s as f32,
        }
    }
}

fn scenery(assets: &Assets, patience: Patience) -> Scenery {
    Scenery::new(
        assets,
        if patience == Patience::Live { Loading::Background } else { Loading::Blocking },
    )
}
