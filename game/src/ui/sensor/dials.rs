//! The camera's dials, with the marks engraved on real ones.

use starlens_engine::sensor::{Lens, SensorSettings};

use super::dial::{Dial, Marks};

/// The last mark before infinity.
pub const FARTHEST_FOCUS_M: f64 = 10_000.0;

/// At most two decimals, and no trailing zeros.
fn brief(value: f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

fn distance_label(distance_m: f64) -> String {
    if distance_m.is_finite() { format!("{} m", brief(distance_m)) } else { "∞".to_owned() }
}

macro_rules! shutter_marks {
    ($(1/$fraction:literal)* ; $($seconds:literal)*) => {
        &[$(1.0 / $fraction as f64,)* $($seconds as f64),*]
    };
}

pub const SHUTTER: Dial = Dial {
    name: "Shutter",
    help: "How long light is gathered. Type 1/250 or 30.",
    marks: Marks::At(shutter_marks! {
        1/8000 1/6400 1/5000 1/4000 1/3200 1/2500 1/2000 1/1600 1/1250 1/1000 1/800 1/640 1/500
        1/400 1/320 1/250 1/200 1/160 1/125 1/100 1/80 1/60 1/50 1/40 1/30 1/25 1/20 1/15 1/13 1/10
        1/8 1/6 1/5 1/4;
        0.32 0.4 0.5 0.64 0.8 1 1.3 1.6 2 2.5 3.2 4 5 6 8 10 13 15 20 25 30 40 50 60 75 100 120 150
        200 240 300 400 480 600 750 960 1200 1500 1920 2400 3000 3600
    }),
    range: Lens::SHUTTER_S,
    label: |seconds| match seconds < 0.3 {
        true => format!("1/{} s", brief(seconds.recip())),
        false => format!("{} s", brief(seconds)),
    },
};

pub const APERTURE: Dial = Dial {
    name: "Aperture",
    help: "A higher f-number is darker and sharper in depth, with longer spikes.",
    marks: Marks::At(&[
        1.4, 1.6, 1.8, 2.0, 2.2, 2.5, 2.8, 3.2, 3.5, 4.0, 4.5, 5.0, 5.6, 6.3, 7.1, 8.0, 9.0, 10.0,
        11.0, 13.0, 14.0, 16.0, 18.0, 20.0, 22.0,
    ]),
    range: Lens::F_NUMBER,
    label: |number| format!("f/{}", brief(number)),
};

pub const ISO: Dial = Dial {
    name: "ISO",
    help: "A higher speed is brighter and noisier.",
    marks: Marks::At(&[
        25.0, 32.0, 40.0, 50.0, 64.0, 80.0, 100.0, 125.0, 160.0, 200.0, 250.0, 320.0, 400.0, 500.0,
        640.0, 800.0, 1000.0, 1250.0, 1600.0, 2000.0, 2500.0, 3200.0, 4000.0, 5000.0, 6400.0,
        8000.0, 10000.0, 12800.0, 16000.0, 20000.0, 25600.0, 32000.0, 40000.0, 51200.0, 64000.0,
        80000.0, 102400.0, 128000.0, 160000.0, 204800.0, 256000.0, 320000.0, 409600.0,
    ]),
    range: Lens::ISO,
    label: brief,
};

pub const COMPENSATION: Dial = Dial {
    name: "Compensation",
    help: "Stops added to the exposure that the camera chooses.",
    marks: Marks::Every(1.0 / 3.0),
    range: SensorSettings::COMPENSATION,
    label: |stops| format!("{stops:+.1} EV"),
};

pub const SKY: Dial =
    Dial { name: "Sky", help: "Stops added to the Milky Way's glow alone.", ..COMPENSATION };

pub const FOCAL_LENGTH: Dial = Dial {
    name: "Focal length",
    help: "Before zoom, on a sensor 24 mm high.",
    marks: Marks::At(&[
        8.4, 10.0, 12.0, 14.0, 16.0, 18.836, 21.0, 24.0, 28.0, 35.0, 43.0, 50.0, 58.0, 68.0,
    ]),
    range: 1.1..=1375.0,
    label: |millimetres| format!("{millimetres:.1} mm"),
};

pub const ZOOM: Dial = Dial {
    name: "Zoom",
    help: "Multiplies the focal length.",
    marks: Marks::At(&[1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 5.0, 6.4, 8.0]),
    range: Lens::ZOOM,
    label: |zoom| format!("{}×", brief(zoom)),
};

pub const FOCUS: Dial = Dial {
    name: "Focus",
    help: "The distance that is sharp. Type inf for infinity.",
    marks: Marks::At(&[
        0.5,
        0.6,
        0.7,
        0.85,
        1.0,
        1.2,
        1.5,
        2.0,
        2.5,
        3.0,
        4.0,
        5.0,
        7.0,
        10.0,
        15.0,
        30.0,
        100.0,
        300.0,
        1000.0,
        FARTHEST_FOCUS_M,
        f64::INFINITY,
    ]),
    range: Lens::FOCUS_M,
    label: distance_label,
};

pub const RATE: Dial = Dial {
    name: "Rate",
    help: "How fast exposure follows the meter.",
    marks: Marks::Every(0.25),
    range: SensorSettings::RATE,
    label: |rate| format!("{}×", brief(rate)),
};

pub const BRIGHT_RANGE: Dial = Dial {
    name: "Bright range",
    help: "How many stops the meter may darken the dials' exposure for a bright scene.",
    marks: Marks::Every(1.0),
    range: SensorSettings::BRIGHT_RANGE,
    label: |stops| format!("{} EV", brief(stops)),
};

pub const DARK_RANGE: Dial = Dial {
    name: "Dark range",
    help: "How many stops the meter may brighten the dials' exposure for a dark scene.",
    range: SensorSettings::DARK_RANGE,
    ..BRIGHT_RANGE
};

pub const BALANCE: Dial = Dial {
    name: "White balance",
    help: "The temperature of the light that is to look like daylight.",
    marks: Marks::Every(100.0),
    range: SensorSettings::BALANCE_K,
    label: |kelvin| format!("{kelvin:.0} K"),
};

pub const PEAK: Dial = Dial {
    name: "HDR peak",
    help: "The brightest highlight on an HDR screen, in multiples of white.",
    marks: Marks::Every(0.1),
    range: SensorSettings::PEAK,
    ..RATE
};

pub const SPIKES: Dial = Dial {
    name: "Spikes",
    help: "Diffraction spikes on the Sun and, outside Enhanced, on bright stars. 1× is physical.",
    marks: Marks::At(&[0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0]),
    range: SensorSettings::SPIKES,
    ..RATE
};
