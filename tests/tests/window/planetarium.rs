//! A player's session, from the search box to a photo.

use std::fs;
use std::path::PathBuf;

use starlens::quality::Tier;
use starlens::settings::Settings;
use starlens::view::View;
use starlens_engine::files::Assets;

use crate::desktop::{Desktop, is_warning, read_view, wait_for};

fn only_file(desktop: &Desktop, folder: &str, extension: &str) -> PathBuf {
    wait_for(folder, || {
        let mut paths = fs::read_dir(desktop.home(folder)).ok()?.flatten().map(|it| it.path());
        let is_whole = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
        paths.find(|path| path.extension().is_some_and(|it| it == extension) && is_whole(path))
    })
}

#[test]
fn saturn_is_found_visited_bookmarked_reopened_and_photographed() {
    const NAME: &str = r#"Dad's "rings" \ 2031"#;
    let desktop = Desktop::start();
    let window = desktop.open(1.0, "--validate --size 400x240");
    window.act("key Return");
    window.type_line("satrun");
    window.wait_to_select("Saturn");
    window.act("key g");
    window.wait_to_idle();
    window.act("key ctrl+t");
    window.type_line("2031-04-05 06:07:08");
    window.act("key bracketright bracketright bracketright ctrl+b");
    window.type_line(NAME);
    let kept = read_view(&only_file(&desktop, "data/starlens/bookmarks", "toml"));
    assert_eq!((kept.description.as_str(), kept.camera.body.as_deref()), (NAME, Some("Saturn")));
    assert!((2e5..5e5).contains(&kept.camera.offset_km.unwrap().length()));
    assert_eq!(
        (kept.time.calendar().as_str(), kept.sensor.compensation),
        ("2031-04-05 06:07:08", 1.0)
    );
    assert_eq!(window.close().camera, kept.camera);

    let window = desktop.open(1.0, "--validate --size 400x240");
    window.act("key Return");
    window.type_line(NAME);
    window.act("key F12");
    let photo = only_file(&desktop, "pictures", "png");
    window.close();
    let taken = View::load(&Assets::shipped(), photo.to_str().unwrap(), &[]).unwrap();
    assert_eq!(
        (taken.time, taken.sensor, &taken.camera.body),
        (kept.time, kept.sensor, &kept.camera.body)
    );
    assert!(taken.camera.offset_km.unwrap().distance(kept.camera.offset_km.unwrap()) < 1e-6);
    let picture = image::open(photo).unwrap().into_rgb8();
    let [red, _, blue] = picture.get_pixel(200, 130).0;
    assert!(picture.dimensions() == (400, 240) && red > 120 && red > blue, "Saturn is there");
}

#[test]
fn damaged_settings_are_explained_and_left_alone() {
    const DAMAGED: &str = "version = 1\nhint = false\nui_scale = nan\n";
    let desktop = Desktop::start();
    desktop.write("config/starlens/settings.toml", DAMAGED);
    let window = desktop.open(1.0, "--size 700x300 --set show.bodies=false");
    wait_for("the message", || (desktop.count(is_warning) > 300).then_some(()));
    window.act("key F11 F11 F11");
    wait_for("full screen", || {
        window.act("getwindowgeometry WINDOW").contains("800x560").then_some(())
    });
    window.close();
    assert_eq!(fs::read_to_string(desktop.home("config/starlens/settings.toml")).unwrap(), DAMAGED);
    assert!(
        fs::read_to_string(desktop.home("log")).unwrap().contains("settings.toml:3: `ui_scale`")
    );
}

/// A software driver is far too slow for the defaults.
#[test]
fn a_first_start_lowers_the_picture_to_suit_the_device_and_keeps_it() {
    let desktop = Desktop::start();
    let window = desktop.open_in_full(1.0, "--gpu llvmpipe --size 480x300 --set galaxy.field=v4");
    let kept = wait_for("a lower tier", || {
        let text = fs::read_to_string(desktop.home("config/starlens/settings.toml")).ok()?;
        Some(toml::from_str::<Settings>(&text).unwrap())
    });
    assert!(Tier::ALL[1..].contains(&Tier { picture: kept.picture, stars: kept.stars }));
    assert!(window.close().stars.budget <= kept.stars.budget);
}
