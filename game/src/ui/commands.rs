//! Doing what a key, a button or a panel has asked for.

use egui::Context;
use starlens_engine::files::Problem;
use starlens_engine::sensor::{Lens, SensorSettings};

use super::desk::Request;
use super::gestures::{field_rad, object_at};
use super::interface::with_camera;
use super::journey::Playback;
use super::notices::Notice;
use super::object::{has_ground, target_of};
use super::{Interface, Surroundings, time};
use crate::atlas::Object;
use crate::controls::Action;
use crate::planetarium::Stage;
use crate::subject::ViewArgs;
use crate::universe::{Clock, Instant};
use crate::view::{Show, View, shipped_names};

const STOPS_PER_PRESS: f64 = 1.0 / 3.0;

impl Interface {
    pub(super) fn perform(
        &mut self,
        request: Request,
        context: &Context,
        around: &mut Surroundings,
    ) -> Result<(), Problem> {
        let stage = &mut around.planetarium.stage;
        match request {
            Request::Do(action) => self.act(action, context, around),
            Request::Select(object) => stage.selection = object.map(|it| with_system(it, stage)),
            Request::LandAt(place_deg) => self.go(Action::Land, Some(place_deg), stage),
            Request::Restore(view) => self.restore(around.settings.suited(&view), stage)?,
            Request::Open(name) => {
                let request = opening(name, stage)?;
                self.perform(request, context, around)?;
            }
            Request::TravelTo(progress) => {
                self.take_the_helm(stage);
                stage.observatory.travel_to(progress);
            }
            Request::JumpTo(progress) => {
                self.take_the_helm(stage);
                stage.observatory.set_progress(progress);
            }
            Request::Play(tour) => {
                self.take_the_helm(stage);
                (self.tour, self.tab, stage.selection) = (Some(Playback::new(*tour)), None, None);
            }
            Request::CopyLink(view) => self.copy_link(&view, context),
            Request::Tell(notice) => self.notices.add(notice),
        }
        Ok(())
    }

    /// Ends a tour or an instrument, because the player is going their own way.
    pub(super) fn take_the_helm(&mut self, stage: &mut Stage) {
        self.instruments.leave(&mut stage.view);
        self.end_tour(stage);
    }

    fn end_tour(&mut self, stage: &mut Stage) {
        (self.tour, stage.caption) = Default::default();
    }

    pub(super) fn play_tour(&mut self, context: &Context, around: &mut Surroundings) {
        let (Some(playback), stage) = (&mut self.tour, &mut around.planetarium.stage) else {
            return;
        };
        if !playback.is_paused {
            context.request_repaint();
        }
        let goes_on = playback.advance(around.shot.elapsed_s, stage);
        if !goes_on.inspect_err(|problem| self.warn(problem)).unwrap_or(false) {
            self.end_tour(stage);
        }
    }

    fn restore(&mut self, mut view: View, stage: &mut Stage) -> Result<(), Problem> {
        let explanation = view.galaxy.take_over_from(&stage.view.galaxy);
        let last = stage.view.clone();
        stage.open(&view)?;
        self.end_tour(stage);
        stage.selection = None;
        self.instruments.reopen(stage.assets(), &last, &view);
        explanation.into_iter().for_each(|explanation| self.warn(explanation));
        Ok(())
    }

    fn copy_link(&mut self, view: &View, context: &Context) {
        context.copy_text(view.to_link());
        self.tell("Link copied. Paste it into Starlens to open this view.");
    }

    fn tell(&mut self, news: impl Into<String>) {
        self.notices.add(Notice::news(news));
    }

    fn act(&mut self, action: Action, context: &Context, around: &mut Surroundings) {
        use Action::*;
        let stage = &mut around.planetarium.stage;
        let needs_panels = [Search, EnterDate, Bookmark, Engineer].contains(&action)
            || super::toolbar::TABS.iter().any(|tab| tab.action == action);
        if needs_panels && std::mem::take(&mut self.is_hidden) {
            (self.tab, self.shows_engineer) = (None, false);
        }
        let universe = stage.observatory.universe();
        let at_home = |id| Some(Object::Body(universe.home().clone(), id));
        match action {
            GoTo | Land | Centre | Follow | Circle => self.go(action, None, stage),
            GoHome => {
                stage.selection = at_home(universe.earth());
                self.go(GoTo, None, stage);
            }
            SelectSun => stage.selection = at_home(universe.home().star),
            SelectParent => {
                if let Some(Object::Body(system, id)) = subject(stage) {
                    let parent = system.parent(id).unwrap_or(id);
                    stage.selection = Some(Object::Body(system, parent));
                }
            }
            SelectAhead => {
                let screen = context.viewport_rect();
                let object = object_at(stage, screen, screen.center(), around.shot.size);
                stage.selection = object.map(|object| with_system(object, stage));
            }
            Cancel => self.cancel(stage),
            Pause if let Some(playback) = &mut self.tour => playback.is_paused ^= true,
            Pause | Slower | Faster | Reverse | RealTime | Now => {
                self.end_tour(stage);
                stage.observatory.set_clock(wound(stage.observatory.clock(), action));
            }
            Darker => self.tell(expose(&mut stage.view, -STOPS_PER_PRESS)),
            Brighter => self.tell(expose(&mut stage.view, STOPS_PER_PRESS)),
            Labels => stage.view.show.labels ^= true,
            Orbits => stage.view.show.orbits ^= true,
            Constellations => stage.view.show.constellations ^= true,
            Photo => with_camera(around, |view, camera| {
                let show = if self.is_hidden { view.show.without_chart() } else { view.show };
                self.sensor.export.take(&View { show, ..view.clone() }, camera);
            }),
            CopyLink => self.copy_link(&stage.snapshot(), context),
            Search => self.search.wants_focus = true,
            EnterDate => {
                self.end_tour(stage);
                self.time.wants_focus = true;
            }
            Navigator | Gallery | Journey | Chart | Camera | Bookmark | Settings | Help => {
                // The key for bookmarking asks for a name even if the panel is open already.
                let is_key =
                    action == Bookmark && !context.input(|input| input.pointer.any_click());
                self.tab = (self.tab != Some(action) || is_key).then_some(action);
                if self.tab == Some(Bookmark) {
                    let name = subject(stage).map_or("Sky".to_owned(), |it| it.name().to_owned());
                    self.bookmarks.open(name, is_key);
                }
            }
            Engineer => self.shows_engineer ^= true,
            Hide => (self.is_hidden, self.notices) = (!self.is_hidden, Default::default()),
            FullScreen => around.settings.full_screen ^= true,
            // The rest act while they are held.
            _ => {}
        }
    }

    /// Moves the eye with regard to the selection or, with none, to the body that it is at.
    fn go(&mut self, action: Action, place_deg: Option<[f64; 2]>, stage: &mut Stage) {
        let Some(object) = subject(stage) else {
            return self.tell("Click something first, or search for it.");
        };
        self.take_the_helm(stage);
        let Stage { view, observatory, .. } = stage;
        let target = target_of(&object, observatory);
        match action {
            Action::Land if has_ground(&object) => observatory.land(&target, place_deg),
            Action::Land => self.tell(format!("{} has no ground to stand on.", object.name())),
            _ if action == Action::Centre || !object.is_within_reach() => {
                observatory.centre(&target)
            }
            Action::Follow => {
                observatory.follow(&target);
                self.tell(format!("Moving with {}", object.name()));
            }
            Action::Circle if observatory.is_circling() => observatory.hold(),
            Action::Circle => observatory.circle(&target),
            _ => observatory.go_to(&target, field_rad(view)),
        }
    }

    /// Undoes the first of these that applies. It never quits.
    fn cancel(&mut self, stage: &mut Stage) {
        let observatory = &mut stage.observatory;
        if self.is_hidden {
            self.is_hidden = false;
        } else if self.tour.is_some() || observatory.is_travelling() || observatory.is_circling() {
            observatory.hold();
            self.take_the_helm(stage);
        } else if self.tab.take().is_none() && !std::mem::take(&mut self.shows_engineer) {
            observatory.hold();
            stage.selection = None;
        }
    }
}

/// What a name, a file or a link asks for. The gallery's views keep the player's chart.
fn opening(name: String, stage: &Stage) -> Result<Request, Problem> {
    let (assets, named) = (stage.assets(), ViewArgs { view: name, sets: Vec::new() });
    if named.is_only_a_tour(assets) {
        return Ok(Request::Play(named.load_tour(assets)?.into()));
    }
    let mut view = View::load(assets, &named.view, &[])?;
    if view.show == Show::default() && shipped_names(assets).contains(&named.view) {
        view.show = Show { galaxy: true, stars: true, bodies: true, ..stage.view.show };
    }
    Ok(Request::Restore(view.into()))
}

/// A star as the head of its system, of which more is known.
fn with_system(object: Object, stage: &Stage) -> Object {
    let Object::Star(star) = &object else { return object };
    let system = stage.observatory.universe().system_of(star);
    Object::Body(system.clone(), system.star)
}

/// The selection, or else the body that the eye stays with.
fn subject(Stage { selection, observatory, .. }: &Stage) -> Option<Object> {
    let near = || Some(Object::Body(observatory.system().clone(), observatory.height_above()?.0));
    selection.clone().or_else(near)
}

fn wound(clock: Clock, action: Action) -> Clock {
    match action {
        Action::Slower => time::stepped(clock, -1),
        Action::Faster => time::stepped(clock, 1),
        Action::Reverse => Clock { rate: -clock.rate, paused: false, ..clock },
        Action::RealTime => Clock { rate: 1.0, paused: false, ..clock },
        Action::Now => Clock { now: Instant::now().unwrap_or(clock.now), rate: 1.0, paused: false },
        _ => Clock { paused: !clock.paused, ..clock },
    }
}

/// Brightens the picture by whichever dial rules its exposure, and says where that dial is now.
fn expose(View { lens, sensor, .. }: &mut View, stops: f64) -> String {
    let within = |value: f64, range: std::ops::RangeInclusive<f64>| {
        value.clamp(*range.start(), *range.end())
    };
    if let Some(ev) = &mut sensor.ev {
        *ev = within(*ev - stops, SensorSettings::EV);
    } else if sensor.fixed_ev(lens).is_some() {
        lens.shutter_s = within(lens.shutter_s * stops.exp2(), Lens::SHUTTER_S);
    } else {
        let presses = ((sensor.compensation + stops) / STOPS_PER_PRESS).round() + 0.0;
        sensor.compensation = within(presses * STOPS_PER_PRESS, SensorSettings::COMPENSATION);
    }
    match sensor.fixed_ev(lens) {
        Some(ev) => format!("Exposure EV {ev:.1}"),
        None => format!("Exposure {:+.1} stops", sensor.compensation),
    }
}
