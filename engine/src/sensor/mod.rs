//! The simulated camera between the scene and the screen.

mod lens;
mod number;
mod settings;

pub use lens::{Lens, SENSOR_HEIGHT_MM};
pub use number::{NumberError, parse_number};
pub use settings::{Assist, Look, Mode, SensorSettings};
