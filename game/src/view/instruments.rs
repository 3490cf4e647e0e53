//! The galaxy's instruments, which borrow the player's camera.

use starlens_engine::files::{Assets, Problem};
use starlens_engine::sensor::{Lens, SensorSettings};

use crate::view::{ProjectionKind, View};

/// A fixed view of the galaxy whose pictures can be compared, because lens and exposure are pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instrument {
    /// From 30 kpc above the centre.
    FaceOn,
    /// From 40 kpc away in the plane.
    EdgeOn,
}

impl Instrument {
    /// Both.
    pub const ALL: [Self; 2] = [Self::FaceOn, Self::EdgeOn];

    /// The shipped view that records it.
    pub fn view_name(self) -> &'static str {
        match self {
            Self::FaceOn => "face-on",
            Self::EdgeOn => "edge-on",
        }
    }
}

/// Lends the view to an instrument and keeps the player's camera settings meanwhile.
#[derive(Clone, Debug, Default)]
pub struct Instruments {
    lent: Option<(Instrument, Dials)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Dials {
    projection: ProjectionKind,
    lens: Lens,
    sensor: SensorSettings,
}

impl Dials {
    fn of(view: &View) -> Self {
        Self { projection: view.camera.projection, lens: view.lens, sensor: view.sensor }
    }
}

impl Instruments {
    /// For a window that opens on `view`. If that is an instrument, leaving gives default dials.
    pub fn opening(assets: &Assets, view: &View) -> Self {
        let is_showing = |instrument: &Instrument| {
            View::load(assets, instrument.view_name(), &[]).is_ok_and(|recorded| {
                (&recorded.camera, recorded.lens, recorded.sensor)
                    == (&view.camera, view.lens, view.sensor)
            })
        };
        Self {
            lent: Instrument::ALL
                .into_iter()
                .find(is_showing)
                .map(|found| (found, Dials::default())),
        }
    }

    /// For when `view` replaces `last`. If it is an instrument, leaving gives back the player's dials.
    pub fn reopen(&mut self, assets: &Assets, last: &View, view: &View) {
        let players = self.lent.map_or_else(|| Dials::of(last), |(_, dials)| dials);
        self.lent = Self::opening(assets, view).active().map(|instrument| (instrument, players));
    }

    /// The instrument that has the view.
    pub fn active(&self) -> Option<Instrument> {
        self.lent.map(|(instrument, _)| instrument)
    }

    /// Puts the view at an instrument. Time, field and all else stay as they are.
    pub fn enter(
        &mut self,
        assets: &Assets,
        instrument: Instrument,
        view: &mut View,
    ) -> Result<(), Problem> {
        let recorded = View::load(assets, instrument.view_name(), &[])?;
        self.leave(view);
        self.lent = Some((instrument, Dials::of(view)));
        (view.journey, view.camera) = (recorded.journey, recorded.camera);
        (view.lens, view.sensor) = (recorded.lens, recorded.sensor);
        Ok(())
    }

    /// Gives the player's lens and sensor back, if an instrument has them. The eye stays put.
    pub fn leave(&mut self, view: &mut View) {
        if let Some((_, Dials { projection, lens, sensor })) = self.lent.take() {
            (view.camera.projection, view.lens, view.sensor) = (projection, lens, sensor);
        }
    }
}
