//! The pointer and the keyboard, as the system delivers them.

use glam::{DVec3, UVec2};
use starlens::view::View;
use starlens_engine::camera::{Camera, Projection, direction_from_lb};

use crate::desktop::{Desktop, wait_for};

const BY_THE_MOON: &str = "--size 300x200 --set show.bodies=false --set camera.body=Moon --set camera.offset_km=[9000,0,0] --set camera.toward=Moon";
/// The place of W on a US keyboard, and of Z on a French one.
const FORWARD_KEYCODE: u32 = 25;

fn distance_km(view: &View) -> f64 {
    view.camera.offset_km.unwrap().length()
}

#[test]
fn a_click_on_sirius_selects_it_at_any_scale_and_picture() {
    let (desktop, size) = (Desktop::start(), UVec2::new(480, 400));
    desktop.write("config/starlens/settings.toml", "hint = false");
    let lens = Projection::Perspective { fov_rad: 20_f64.to_radians() };
    let camera = Camera::looking(DVec3::ZERO, direction_from_lb(234.0, -11.0), DVec3::Y, lens);
    let at = camera.project(direction_from_lb(227.23, -8.89), size).unwrap() * size.as_dvec2();
    for scale in [1.0, 1.25, 1.5, 2.0] {
        for picture in ["", "--set picture.edges=temporal --set picture.scale=performance"] {
            let arguments = format!(
                "all-sky --size 480x400 --set camera.projection=perspective --set lens.fov_deg=20 \
                 --set camera.toward_lb_deg=[234,-11] --set stars.budget=3000 {picture}"
            );
            let window = desktop.open(scale, &arguments);
            window.act(&format!("mousemove --window WINDOW {} {}", at.x as u32 + 3, at.y as u32));
            wait_for("Sirius to shine", || (desktop.pointed_at()[2] > 200).then_some(()));
            window.act("click 1");
            window.wait_to_select("Sirius");
        }
    }
}

#[test]
fn typing_moves_nothing_and_a_lost_focus_lets_go_of_the_keys() {
    let desktop = Desktop::start();
    let window = desktop.open(1.0, BY_THE_MOON);
    window.act("key Return keydown w sleep 0.5 keyup w type asdqe gl");
    window.act("key Escape");
    window.wait_to_idle();
    let (typed, opening) = (window.close(), View::default());
    assert_eq!((distance_km(&typed), typed.time), (9000.0, opening.time));

    let window = desktop.open(1.0, BY_THE_MOON);
    window.wait_to_idle();
    let root = window.act("search --maxdepth 0 .*");
    window.act(&format!("keydown s sleep 0.5 windowfocus {root} sleep 0.2 keyup s"));
    window.wait_to_idle();
    window.act("windowfocus --sync WINDOW");
    assert!((9100.0..1e7).contains(&distance_km(&window.close())));
}

#[test]
fn flight_goes_by_the_keys_place_on_azerty() {
    let desktop = Desktop::start();
    assert!(desktop.tool("setxkbmap").arg("fr").status().unwrap().success());
    let window = desktop.open(1.0, BY_THE_MOON);
    window.wait_to_idle();
    window.act(&format!("keydown {FORWARD_KEYCODE} sleep 0.6 keyup {FORWARD_KEYCODE}"));
    window.wait_to_idle();
    assert!(distance_km(&window.close()) < 8900.0);
    let settings = std::fs::read_to_string(desktop.home("config/starlens/settings.toml")).unwrap();
    assert!(settings.contains("W = \"Z\""), "the help shows the key's own letter");
    assert!(settings.contains("edges = \"msaa\""), "the command line's picture is not kept");
}
