//! The simulated camera between the scene and the screen.
//!
//! [`Sensor::expose`] opens a frame by choosing how light is scaled into half floats, and
//! [`Sensor::develop`] closes it: meter, defocus, shutter blur, glare, spikes, then one fused pass
//! for the glass, the detector, the tone curve and the screen's encoding.

mod assist;
mod blackbody;
mod blur;
mod develop;
mod exposure;
mod frame;
mod glare;
mod iris;
mod lens;
mod meter;
mod number;
mod settings;
mod spikes;
mod sun;

pub use assist::{FALSE_COLOURS, MID_GREY_BAND, STOPS_PER_FALSE_COLOUR};
pub use blackbody::blackbody_rgb;
pub use exposure::{Exposure, pre_exposure_at};
pub use frame::{Inputs, Output, SensorFrame};
pub use lens::{Lens, SENSOR_HEIGHT_MM};
pub use meter::{BINS, Probe, Reading};
pub use number::{NumberError, parse_number};
pub use settings::{Assist, Look, Mode, SensorSettings};
pub use sun::Sun;

use crate::camera::Viewpoint;
use crate::graph::{Graph, Image};

/// The camera's state between frames.
#[derive(Default)]
pub struct Sensor {
    adaptation: exposure::Adaptation,
    irises: iris::IrisCache,
}

impl Sensor {
    /// Sets this frame's exposure, adapting toward what the last frame metered.
    pub fn expose(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &SensorFrame,
    ) -> Exposure {
        self.adaptation.expose(graph, viewpoint, frame)
    }

    /// Turns pre-exposed light into the picture, encoded for `frame.output`.
    pub fn develop(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &SensorFrame,
        exposure: &Exposure,
        inputs: &Inputs<'_>,
    ) -> Image {
        if let Some(mut tally) = self.adaptation.take_tally() {
            meter::measure(graph, viewpoint, frame, exposure, inputs, &mut tally);
        }
        let tables = self.irises.tables(graph, iris::Iris::of(frame));
        let iris = tables.iris;
        let sun = sun::glow(viewpoint, frame, &iris);
        let blurred = blur::apply(graph, viewpoint, frame, &tables, inputs);
        let light = blurred.as_ref().unwrap_or(inputs.light);
        let glare = glare::spread(graph, light, viewpoint.wraps());
        let spikes = spikes::find(graph, viewpoint, frame, &iris, &sun, light, &glare);
        let optics = develop::Optics { light, iris, ray_table: tables.rays, sun, glare, spikes };
        develop::finish(graph, viewpoint, frame, exposure, &optics, inputs.overlay)
    }

    /// Whether more frames of the same view would change neither the exposure nor the reading.
    pub fn is_settled(&self) -> bool {
        self.adaptation.is_settled()
    }
}
