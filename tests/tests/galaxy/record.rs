//! Field records as modders write them, and the view's use of them.

use std::sync::Arc;

use starlens::planetarium::FieldCache;
use starlens::universe::GalaxyView;
use starlens::view::View;
use starlens::view::{Instrument, Instruments};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::{Field, FieldOptions};
use starlens_engine::sensor::{Lens, Mode};

use crate::{MEAN_NOISE, edited, edited_text, v4};

#[test]
fn a_mistake_is_blamed_on_its_line() {
    for (old, new, complaint) in [
        ("format = 1", "format = 2", "`format` is 2. This version of Starlens reads format 1."),
        ("height_pc = 300", "height_pc = -300", "`populations.0.shape.sheet.height_pc` is -300."),
        ("height_pc = 900", "hieght_pc = 900", "Did you mean `height_pc`?"),
        ("weight = 90", "weight = nan", "`populations.3.shape.weight` is NaN."),
        (r#""arms", base = 0"#, r#""arm", base = 0"#, "Did you mean `arms`?"),
        (r#"name = "thick""#, r#"name =  "thin""#, "repeats \"thin\""),
        (r#"name = "halo""#, r#"name = "../halo""#, "Use 1 to 64 letters"),
        ("span_deg = [-25, 70]", "span_deg = [70, -25]", "`arms.4.span_deg.1` is -25."),
        ("wavelength_pc = 16", "wavelength_pc = 160", "List the coarsest band first."),
    ] {
        let problem = edited(&[(old, new)], MEAN_NOISE).unwrap_err();
        let line = edited_text(&[(old, new)]).lines().position(|line| line.contains(new));
        assert_eq!(problem.line, line.map(|index| index + 1), "{problem}");
        assert!(problem.to_string().contains(complaint), "{problem}");
    }
}

#[test]
fn a_field_with_no_stars_at_the_sun_is_refused() {
    let mut record = v4(MEAN_NOISE).record().clone();
    record.populations.retain(|kind| kind.name == "bar");
    record.populations[0].shape.bar.as_mut().unwrap().cutoff_pc = 1000.0;
    assert!(Field::new(record, MEAN_NOISE).unwrap_err().cause.contains("empty at the Sun"));
}

#[test]
fn the_hash_follows_values_and_not_layout() {
    let hash = |edit| edited(&[edit], MEAN_NOISE).unwrap().record_hash();
    assert_eq!(hash(("weight = 90", "Weight=9e1 # the bar")), v4(MEAN_NOISE).record_hash());
    assert_ne!(hash(("weight = 90", "weight = 91")), v4(MEAN_NOISE).record_hash());
}

#[test]
fn an_unknown_field_is_answered_with_the_known_ones() {
    let problem = Field::load(&Assets::shipped(), "v9", FieldOptions::default()).unwrap_err();
    assert!(problem.to_string().contains("`v4`"), "{problem}");
}

#[test]
fn a_broken_edit_is_reported_once_and_the_last_good_field_stays() {
    let (mut cache, view) =
        (FieldCache::default(), GalaxyView { field: "v4".to_owned(), ..GalaxyView::default() });
    let good = cache.baked(&Assets::shipped(), &view).unwrap();
    assert!(Arc::ptr_eq(&good, &cache.baked(&Assets::shipped(), &view).unwrap()));
    let broken = Assets::shipped().with_text("data/fields/v4.toml", "mod.toml", "format = ");
    assert_eq!(cache.baked(&broken, &view).unwrap_err().file, "mod.toml");
    assert!(Arc::ptr_eq(&good, &cache.baked(&broken, &view).unwrap()));
}

#[test]
fn instruments_pin_their_lens_and_give_the_players_back() {
    let (assets, mut instruments, mut view) =
        (Assets::shipped(), Instruments::default(), View::default());
    (view.lens.fov_deg, view.sensor.mode, view.galaxy.seed) = (23.0, Mode::Automatic, 9);
    let players = view.clone();
    for (instrument, fov_deg, shutter_s) in
        [(Instrument::FaceOn, 90.0, 2400.0), (Instrument::EdgeOn, 55.0, 600.0)]
    {
        instruments.enter(&assets, instrument, &mut view).unwrap();
        let Lens { f_number, iso, .. } = view.lens;
        assert_eq!(
            (view.lens.fov_deg, f_number, view.lens.shutter_s, iso),
            (fov_deg, 2.0, shutter_s, 400.0)
        );
        assert!(view.sensor.is_pinned() && view.galaxy == players.galaxy);
    }
    instruments.leave(&mut view);
    assert_eq!(
        (view.lens, view.sensor, instruments.active()),
        (players.lens, players.sensor, None)
    );

    let mut opened = View::load(&assets, "face-on", &[]).unwrap();
    Instruments::opening(&assets, &opened).leave(&mut opened);
    assert!(!opened.sensor.is_pinned());

    let mut picked = View::load(&assets, "edge-on", &[]).unwrap();
    instruments.reopen(&assets, &players, &picked);
    instruments.leave(&mut picked);
    assert_eq!(picked.lens, players.lens);
}
