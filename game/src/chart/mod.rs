//! The star chart over the picture: names, orbits, figures, grids, arms, the selection and captions.
//! `docs/chart.md` shows each layer.
//!
//! A layer is a function that draws on a [`Sheet`]. They draw in order of importance, because
//! whatever is written first keeps its place.

mod arms;
mod bodies;
mod caption;
mod curves;
mod deep_sky;
mod figures;
mod grids;
mod lettering;
mod magnitudes;
mod orbits;
mod page;
mod room;
mod selection;
mod stars;
mod style;
mod typesetter;

use glam::DVec3;
use sofars::consts::DJY;
use starlens_engine::camera::Viewpoint;
use starlens_engine::chart::ChartFrame;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::galaxy::Field;
use starlens_engine::photometry::METRES_PER_PC;

pub use self::caption::Caption;
use self::deep_sky::Nebulae;
use self::lettering::Fades;
use self::page::Page;
pub use self::room::Block;
use self::room::Room;
use self::typesetter::Typesetter;
use crate::atlas::Object;
use crate::observatory::{Observatory, Scenery};
use crate::universe::frames::SUN_PC;
use crate::universe::{BodyId, Constellation, Position, Universe};
use crate::view::Show;

/// So many of the stars brightest from Earth are named before any cluster or nebula.
const LEADING_STARS: usize = 50;

/// What one frame's chart is of.
#[derive(Clone, Copy)]
pub struct ChartInput<'a> {
    /// Which layers.
    pub show: &'a Show,
    /// The camera and the picture's size.
    pub viewpoint: &'a Viewpoint,
    /// Pixels to a point.
    pub ui_scale: f64,
    /// The time that labels have had to fade in. If it is infinite, the chart has no past.
    pub fading_s: f64,
    /// The eye, the clock and the present system.
    pub observatory: &'a Observatory,
    /// The bodies as this frame draws them.
    pub scenery: &'a Scenery,
    /// The galaxy, for its arms.
    pub field: &'a Field,
    /// What to mark.
    pub selection: Option<&'a Object>,
    /// What to write at the foot of the picture.
    pub caption: &'a Caption,
}

impl ChartInput<'_> {
    /// The selection, if it is a body of the present system.
    fn selected_body(&self) -> Option<BodyId> {
        let system = self.observatory.system();
        match self.selection? {
            Object::Body(home, id) => (home == system).then_some(*id),
            Object::Star(star) => {
                (star.designation == system.host().designation).then_some(system.star)
            }
            _ => None,
        }
    }

    fn years_since_j2000(&self) -> f64 {
        self.observatory.now().days() / DJY
    }

    /// The eye, from the Sun.
    fn eye_pc(&self) -> DVec3 {
        self.observatory.eye().metres_from(Position::from_pc(SUN_PC)) / METRES_PER_PC
    }
}

/// The chart being drawn.
struct Sheet {
    page: Page,
    frame: ChartFrame,
    room: Room,
    typesetter: Typesetter,
    fades: Fades,
}

/// Draws each frame's chart. Fonts and lists of names are read only when they are first wanted.
pub struct Chart {
    assets: Assets,
    constellations: Vec<Constellation>,
    nebulae: Option<Nebulae>,
    problem: Option<Problem>,
    sheet: Option<Sheet>,
    is_shown: bool,
    blank: ChartFrame,
    members: bodies::Members,
    stars: stars::Notables,
    /// Scratch, kept for its memory.
    directions: Vec<DVec3>,
    text: String,
}

impl Chart {
    /// A chart of a universe, with the figures among these files.
    pub fn new(assets: &Assets, universe: &Universe) -> Result<Self, Problem> {
        Ok(Self {
            assets: assets.clone(),
            constellations: Constellation::load_all(assets, universe.catalogue())?,
            nebulae: None,
            problem: None,
            sheet: None,
            is_shown: false,
            blank: ChartFrame::default(),
            members: bodies::Members::default(),
            stars: stars::Notables::default(),
            directions: Vec::new(),
            text: String::new(),
        })
    }

    /// A list that could not be read, once. The chart does without its names.
    pub fn take_problem(&mut self) -> Option<Problem> {
        self.problem.take()
    }

    /// The marks of one frame.
    pub fn describe(&mut self, input: &ChartInput) -> &ChartFrame {
        let ChartInput { show, viewpoint, .. } = *input;
        self.is_shown = show.has_chart() || input.selection.is_some() || input.caption.is_shown();
        if !self.is_shown {
            return &self.blank;
        }
        let size = viewpoint.display_size;
        let page = Page::new(viewpoint.camera, size, input.ui_scale, show.dome_text);
        let sheet = self.sheet.get_or_insert_with(|| Sheet::new(page));
        sheet.begin(page, input);
        self.members.survey(&page, input);

        caption::write(sheet, input.caption);
        selection::mark(sheet, input);
        grids::name_compass_points(sheet, input);
        bodies::name(sheet, input, &self.members);
        arms::draw(sheet, input, &mut self.text);
        if show.labels && show.stars {
            let limit_v = magnitudes::limit_v(&page, input);
            self.stars.name(sheet, input, limit_v, 0..LEADING_STARS);
            let nebulae = self.nebulae.get_or_insert_with(|| {
                let loaded = Nebulae::load(&self.assets, input.observatory.universe().catalogue());
                loaded.map_err(|problem| self.problem = Some(problem)).unwrap_or_default()
            });
            nebulae.name(sheet, input, limit_v);
            self.stars.name(sheet, input, limit_v, LEADING_STARS..usize::MAX);
        }
        orbits::draw(sheet, input, &self.members);
        figures::draw(sheet, input, &self.constellations, &mut self.directions);
        grids::draw(sheet, input, &mut self.text);
        sheet.typesetter.publish(&mut sheet.frame);
        &sheet.frame
    }

    /// Whether every label of the last frame had finished fading in.
    pub fn is_settled(&self) -> bool {
        !(self.is_shown && self.sheet.as_ref().is_some_and(|sheet| sheet.fades.is_rising))
    }

    /// Each text that the last frame showed, with its box and its opacity.
    pub fn labels(&self) -> impl Iterator<Item = (&str, Block, f64)> {
        let sheet = self.sheet.as_ref().filter(|_| self.is_shown);
        sheet.into_iter().flat_map(|sheet| {
            let written = sheet.fades.written.iter();
            written.map(|(run, block, opacity)| (sheet.typesetter.text_of(run), *block, *opacity))
        })
    }
}

impl Sheet {
    fn new(page: Page) -> Self {
        let (frame, room, typesetter, fades) = Default::default();
        Self { page, frame, room, typesetter, fades }
    }

    fn begin(&mut self, page: Page, input: &ChartInput) {
        let bodies = input.scenery.frame();
        self.page = page;
        self.frame.strokes.clear();
        self.frame.glyphs.clear();
        self.frame.ignores_veils = bodies.air_depth() > 0.0;
        self.room.clear(&page, bodies);
        self.typesetter.tidy();
        self.fades.begin(input.fading_s);
    }
}
