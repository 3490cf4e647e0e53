//! What the live galaxy is doing, for the panel and the profile.

use std::fmt;

use glam::{DVec2, DVec3, UVec2};
use serde::Serialize;

use crate::galaxy::Manifest;

/// How a frame got its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Activity {
    /// The galaxy is not shown.
    #[default]
    Hidden,
    /// Live rays. Wider than a pixel apart, they are filled in from the last picture.
    Moving {
        /// From one ray to the next.
        stride_px: f64,
    },
    /// Read from a sky cube.
    Cube {
        /// Texels along a face.
        edge: u32,
    },
    /// Fine rays are replacing a still picture's pixels.
    Settling,
    /// The last picture, untouched.
    Held,
}

/// Frames since the galaxy was made. Those shown are either drawn or held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FrameCounts {
    /// Frames that asked for the galaxy.
    pub submitted: u64,
    /// Frames that changed the picture.
    pub drawn: u64,
    /// Of the drawn, those read from a sky cube.
    pub from_cube: u64,
    /// Frames that kept the last picture.
    pub held: u64,
}

/// The state of the live galaxy after a frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostics {
    /// Which galaxy.
    pub field: Manifest,
    /// The eye, galactocentric.
    pub observer_pc: DVec3,
    /// The galactic longitude and latitude that it faces.
    pub toward_lb_deg: DVec2,
    /// The picture's size.
    pub size: UVec2,
    /// The angle to which dust texture is filtered.
    pub pixel_angle_rad: f64,
    /// How the frame got its picture.
    pub sampling: Activity,
    /// The share of pixels that fine rays have settled.
    pub settled: f64,
    /// Rays marched in the frame, those of cubes included.
    pub rays: u32,
    /// How many sky cubes are whole.
    pub whole_cubes: usize,
    /// Totals.
    pub frames: FrameCounts,
}

impl Diagnostics {
    /// Labels and values for people.
    pub fn rows(&self) -> [(&'static str, String); 6] {
        let FrameCounts { submitted, drawn, from_cube, held } = self.frames;
        let (UVec2 { x: width, y: height }, mrad) = (self.size, 1000.0 * self.pixel_angle_rad);
        let settled = format!("{:.0}% settled", (100.0 * self.settled).floor());
        let sampling = match self.sampling {
            Activity::Hidden => "hidden".to_owned(),
            Activity::Moving { stride_px } => format!("live, a ray every {stride_px:.1} px"),
            Activity::Cube { edge } => format!("sky cube of {edge}² faces"),
            Activity::Settling => format!("refining, {settled}"),
            Activity::Held => format!("held, {settled}"),
        };
        let (l_deg, b_deg) = self.toward_lb_deg.into();
        [
            ("field", self.field.to_string()),
            ("observer", format!("{:.2} pc, toward l {l_deg:.1}° b {b_deg:.1}°", self.observer_pc)),
            ("picture", format!("{width} × {height}, {mrad:.3} mrad a pixel")),
            ("sampling", sampling),
            ("work", format!("{} rays, {} whole cubes", self.rays, self.whole_cubes)),
            (
                "frames",
                format!(
                    "{submitted} submitted, {drawn} drawn ({from_cube} from a cube), {held} held"
                ),
            ),
        ]
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.rows().map(|(label, value)| format!("galaxy {label:<9}{value}")).join("\n"),
        )
    }
}
