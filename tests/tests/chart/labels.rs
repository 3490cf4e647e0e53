//! Which labels are shown, and where. None of this needs a device.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2};
use starlens::atlas::Object;
use starlens::chart::{Block, Caption};
use starlens::planetarium::{Patience, Shot, Stage};
use starlens::universe::FiguresFile;
use starlens_engine::files::Assets;
use starlens_engine::gpu::Limits;

use crate::{BARE, PROJECTIONS, stage, view};

const SIZE: UVec2 = UVec2::new(1600, 900);
const LAYERS: &str = "labels orbits constellations equatorial_grid horizon_grid";

fn labels(stage: &mut Stage) -> Vec<(String, Block, f64)> {
    stage.describe(&Shot::of(SIZE)).unwrap();
    stage.chart().labels().map(|(text, block, opacity)| (text.into(), block, opacity)).collect()
}

fn names(stage: &mut Stage) -> Vec<String> {
    labels(stage).into_iter().map(|label| label.0).collect()
}

fn shows(stage: &mut Stage, name: &str) -> bool {
    names(stage).iter().any(|shown| shown == name)
}

/// Whether any of a lattice of points over one block is inside another.
fn overlaps(one: &Block, other: &Block, shift_px: f64) -> bool {
    let lattice = (-16..=16)
        .flat_map(|x| (-2..=2).map(move |y| DVec2::new(f64::from(x) / 16.0, f64::from(y) / 2.0)));
    let step_px = one.centre_px + DVec2::X * shift_px - other.centre_px;
    step_px.length() < one.half_px.length() + other.half_px.length()
        && lattice.map(|at| step_px + one.baseline.rotate(at * one.half_px)).any(|at| {
            DVec2::new(other.baseline.dot(at), other.baseline.perp_dot(at))
                .abs()
                .cmplt(other.half_px)
                .all()
        })
}

#[test]
fn labels_never_overlap_or_leave_the_picture() {
    for projection in PROJECTIONS {
        let sets = format!("{BARE} {LAYERS} dome_text show.label_density=4 {projection}");
        let mut stage = stage(&view("dark-sky", &sets), Patience::Exact);
        let seam_px = if projection.ends_with("panorama") { f64::from(SIZE.x) } else { 0.0 };
        for _ in 0..12 {
            stage.observatory.drag(DVec2::new(0.11, 0.013), 1.0);
            let labels = labels(&mut stage);
            assert!(labels.len() > 25, "{projection}: {}", labels.len());
            for (index, (text, block, _)) in labels.iter().enumerate() {
                let is_inside = |at: DVec2| {
                    (0.0..=f64::from(SIZE.y)).contains(&at.y)
                        && (-seam_px..=f64::from(SIZE.x) + seam_px).contains(&at.x)
                };
                assert!(block.corners_px().into_iter().all(is_inside), "{text}");
                for (other_text, other, _) in &labels[..index] {
                    let clash = [-seam_px, 0.0, seam_px].map(|shift| overlaps(block, other, shift));
                    assert_eq!(clash, [false; 3], "{projection}: {text} and {other_text}");
                }
            }
        }
    }
}

/// The labels that flash or drop out for a tenth of a second or less, in four seconds of motion.
fn flickering(stage: &mut Stage, pan: f64, zoom: f64) -> Vec<String> {
    const FRAMES: usize = 240;
    const FLICKER_FRAMES: usize = 6;
    stage.open(&view("dark-sky", "labels constellations")).unwrap();
    let mut tracks: BTreeMap<String, [(f64, DVec2); FRAMES]> = BTreeMap::new();
    for frame in 0..FRAMES {
        stage.observatory.drag(DVec2::X * pan, 1.0);
        stage.view.lens.fov_deg *= zoom;
        for (text, block, opacity) in labels(stage) {
            tracks.entry(text).or_insert([Default::default(); FRAMES])[frame] =
                (opacity, block.centre_px);
        }
    }
    // A Greek letter alone may be many stars'.
    tracks.retain(|text, _| text.chars().count() > 2);
    assert!(tracks.len() > 40);
    let flickers = |span: &[(f64, DVec2)]| {
        let [(first, from_px), (last, to_px)] = [span[0], span[FLICKER_FRAMES + 1]];
        let flashes = first.max(last) < 0.1 && span.iter().any(|it| it.0 > 0.5);
        let is_in_place = from_px.distance(to_px) < 3.0 * FLICKER_FRAMES as f64;
        flashes || first.min(last) > 0.5 && is_in_place && span.iter().any(|it| it.0 < 0.1)
    };
    tracks.retain(|_, track| track.windows(FLICKER_FRAMES + 2).any(flickers));
    tracks.into_keys().collect()
}

#[test]
fn no_label_flickers_in_the_window_and_hardly_one_in_a_film() {
    // With no past to go by, a film's label can pass through one place on its way to another.
    for (patience, most) in [(Patience::Live, 0), (Patience::Exact, 1)] {
        let mut stage = stage(&view("all-sky", ""), patience);
        for (pan, zoom) in [(2e-3, 1.0), (0.0, 0.997)] {
            let names = flickering(&mut stage, pan, zoom);
            assert!(names.len() <= most, "{patience:?}: {names:?}");
        }
    }
}

#[test]
fn a_frame_of_a_film_does_not_depend_on_those_before_it() {
    let mut flown = stage(&view("dark-sky", &format!("{BARE} {LAYERS}")), Patience::Exact);
    for _ in 0..20 {
        flown.observatory.drag(DVec2::new(0.03, 0.01), 1.0);
        labels(&mut flown);
    }
    let there = view("dark-sky", &format!("{BARE} {LAYERS} camera.heading_deg=170"));
    flown.open(&there).unwrap();
    let mut fresh = stage(&there, Patience::Exact);
    assert_eq!(labels(&mut flown), labels(&mut fresh));
    let strokes =
        |stage: &mut Stage| stage.describe(&Shot::of(SIZE)).unwrap().chart.strokes.clone();
    assert_eq!(strokes(&mut flown), strokes(&mut fresh));
}

#[test]
fn in_the_window_labels_fade_in_and_then_settle() {
    let mut stage = stage(&view("dark-sky", "labels"), Patience::Live);
    let mut brightest = || {
        let opacity = labels(&mut stage).iter().map(|label| label.2).fold(0.0, f64::max);
        (opacity, stage.chart().is_settled())
    };
    let rise: Vec<_> = (0..20).map(|_| brightest()).collect();
    assert!(rise[0].0 < 0.06 && rise.is_sorted_by(|a, b| (0.0..0.06).contains(&(b.0 - a.0))));
    assert_eq!((rise[10].1, rise[19]), (false, (1.0, true)));
}

#[test]
fn names_hide_behind_bodies_and_in_daylight() {
    // At this hour Antares is up in Chile, and Vega has yet to rise.
    let panorama = "labels camera.projection=panorama";
    let mut stage = stage(&view("dark-sky", panorama), Patience::Exact);
    assert!(
        shows(&mut stage, "Antares") && !shows(&mut stage, "Vega") && !shows(&mut stage, "Sun")
    );
    stage.view.show.bodies = false;
    assert!(shows(&mut stage, "Vega"));

    stage.open(&view("dark-sky", &format!("{panorama} time=2027-05-06T16:30:00Z"))).unwrap();
    assert!(shows(&mut stage, "Sun") && !shows(&mut stage, "Aldebaran"));
}

#[test]
fn what_is_named_follows_the_scale() {
    let cases = [
        ("jupiter-moons", "", ["Io", "Europa"], "Sun"),
        ("jupiter-moons", "camera.height_km=3e9 lens.fov_deg=60", ["Jupiter", "Sun"], "Io"),
        ("face-on", "", ["Sun", "Galactic centre"], "Jupiter"),
        ("all-sky", "", ["Sirius", "Pleiades"], "Galactic centre"),
    ];
    let mut stage = stage(&view("all-sky", ""), Patience::Exact);
    for (name, sets, wanted, unwanted) in cases {
        stage.open(&view(name, &format!("labels arms {sets}"))).unwrap();
        let names = names(&mut stage);
        let has = |name: &str| names.iter().any(|shown| shown == name);
        assert!(wanted.into_iter().all(has) && !has(unwanted), "{name} {sets}: {names:?}");
    }
}

#[test]
fn the_selection_is_named_once_with_labels_on_or_off() {
    let mut stage = stage(&view("jupiter-moons", ""), Patience::Exact);
    let system = stage.observatory.system().clone();
    stage.selection = Some(Object::Body(system.clone(), system.find("Europa").unwrap()));
    assert_eq!(names(&mut stage), ["Europa"]);
    stage.view.show.labels = true;
    assert_eq!(names(&mut stage).iter().filter(|name| *name == "Europa").count(), 1);
}

#[test]
fn a_long_caption_is_broken_to_fit_every_projection() {
    let text = "Δ \"Earth\"\tis a long way off: every word of this has to fit.\r\n".repeat(2);
    let inked = text.chars().filter(|letter| !letter.is_whitespace()).count();
    for projection in PROJECTIONS {
        let mut stage = stage(&view("all-sky", projection), Patience::Exact);
        stage.caption = Caption { text: text.clone(), opacity: 1.0 };
        let size = UVec2::new(if projection.ends_with("panorama") { 1280 } else { 640 }, 640);
        let glyphs = &stage.describe(&Shot::of(size)).unwrap().chart.glyphs;
        let middle_px = 0.5 * size.as_vec2();
        assert_eq!(glyphs.len(), inked, "{projection}");
        let reach_px = if projection.contains("fisheye") { 310.0 } else { 400.0 };
        assert!(glyphs.iter().all(|glyph| glyph.origin_px.distance(middle_px) < reach_px));
    }
}

#[test]
fn a_steady_chart_allocates_nothing_and_a_hidden_one_is_empty() {
    let mut stage = stage(&view("dark-sky", &format!("{BARE} {LAYERS}")), Patience::Exact);
    let mut sway = |frames| {
        for frame in 0..frames {
            stage.observatory.drag(DVec2::X * if frame % 8 < 4 { 0.01 } else { -0.01 }, 1.0);
            stage.describe(&Shot::of(SIZE)).unwrap();
        }
    };
    sway(16);
    assert_eq!(allocation_counter::measure(|| sway(8)).count_total, 0);
    stage.open(&view("all-sky", "")).unwrap();
    assert_eq!(*stage.describe(&Shot::of(SIZE)).unwrap().chart, Default::default());
}

#[test]
fn a_mod_s_figures_take_any_star_names_and_a_wrong_one_is_refused_by_line() {
    let with = |corner: &str| {
        let text =
            format!("[[figure]]\nname = \"Pointers\"\npaths = [[\"alpha cen\", \"{corner}\"]]");
        let assets = Assets::shipped().with_text(FiguresFile::PATH, "mine.toml", text);
        Stage::new(assets, &view("all-sky", "constellations"), Patience::Exact, Limits::TYPICAL)
    };
    assert_eq!(names(&mut with("Antares").unwrap()), ["Pointers"]);
    let problem = with("Antarez").err().unwrap().to_string();
    assert!(problem.starts_with("mine.toml:3") && problem.contains("\"Antares\""), "{problem}");
}
