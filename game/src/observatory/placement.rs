//! From a view's `[camera]` to a pose, and back.

use glam::{DQuat, DVec3};
use starlens_engine::camera::{direction_from_lb, lb_from_direction};
use starlens_engine::files::BadValue;
use starlens_engine::photometry::METRES_PER_PC;

use super::journey::Route;
use super::pose::{Anchor, Pose, facing};
use super::scenery::Sightlines;
use crate::universe::frames::{SUN_PC, unit_from_degrees};
use crate::universe::{BodyId, Instant, System, Universe};
use crate::view::{CameraView, View};

/// An eye placed this near the Sun orbits the Sun, and any other the galactic centre.
const SOLAR_NEIGHBOURHOOD_PC: f64 = 2000.0;
const DEFAULT_HEIGHT_RADII: f64 = 2.0;
const EYE_LEVEL_KM: f64 = 0.002;

/// The pose that a view asks for.
pub fn pose_of(view: &View, universe: &Universe, system: &System) -> Result<Pose, BadValue> {
    let (camera, now) = (&view.camera, view.time);
    let mut up = DVec3::Y;
    let mut pose = match (view.journey, &camera.body, camera.position_pc) {
        (None, Some(name), _) => {
            let (pose, vertical) = by_body(camera, system.named("body", name)?, system, now);
            up = vertical;
            pose
        }
        (None, None, _) if camera.star.is_some() => {
            let (pose, vertical) = by_body(camera, system.star, system, now);
            up = vertical;
            pose
        }
        (None, None, Some(position_pc)) => {
            let (anchor, from_pc) = match position_pc.distance(SUN_PC) < SOLAR_NEIGHBOURHOOD_PC {
                true => (Anchor::Body(system.star), SUN_PC),
                false => (Anchor::GalacticCentre, DVec3::ZERO),
            };
            let offset_m = (position_pc - from_pc) * METRES_PER_PC;
            Pose { anchor, offset_m, orientation: facing(DVec3::X, up) }
        }
        (progress, ..) => Route::new(universe, now).pose(progress.unwrap_or(0.0)),
    };
    if let Some([l_deg, b_deg]) = camera.toward_lb_deg {
        pose.orientation = facing(direction_from_lb(l_deg, b_deg), DVec3::Y);
    }
    if let Some(name) = &camera.toward {
        let target = system.named("toward", name)?;
        let is_below = pose.anchor.body() == Some(target);
        let up = if is_below { system.orientation(target, now) * DVec3::Z } else { up };
        pose.orientation = facing(Sightlines::new(system, &pose, now).to(target).centre_m, up);
    }
    pose.orientation *= DQuat::from_rotation_z(camera.roll_deg.unwrap_or(0.0).to_radians());
    Ok(pose)
}

/// The pose of an eye placed by a body, and the vertical there.
fn by_body(camera: &CameraView, id: BodyId, system: &System, now: Instant) -> (Pose, DVec3) {
    let (radii_m, turned) = (system.record(id).radii_m(), system.orientation(id, now));
    let standing = camera.standing == Some(true);
    let (offset_m, vertical) = match camera.offset_km {
        Some(offset_km) => (offset_km * 1e3, offset_km.normalize_or(DVec3::Y)),
        None => {
            let to_sun = turned.inverse() * -system.offset_m(id, now);
            let noon_deg = to_sun.y.atan2(to_sun.x).to_degrees();
            let by_noon_deg = noon_deg + camera.from_noon_deg.unwrap_or(0.0);
            let longitude_deg = camera.longitude_deg.unwrap_or(by_noon_deg);
            let normal = unit_from_degrees(longitude_deg, camera.latitude_deg.unwrap_or(0.0));
            let usual_km =
                if standing { EYE_LEVEL_KM } else { DEFAULT_HEIGHT_RADII * radii_m.x / 1e3 };
            let ground_m = radii_m * (radii_m * normal).normalize();
            let eye_m = ground_m + normal * camera.height_km.unwrap_or(usual_km) * 1e3;
            (turned * eye_m, turned * normal)
        }
    };
    let pole = turned * DVec3::Z;
    let orientation = if standing || camera.heading_deg.or(camera.pitch_deg).is_some() {
        let level = facing(-vertical, pole) * DQuat::from_rotation_x(90_f64.to_radians());
        level
            * DQuat::from_rotation_y(-camera.heading_deg.unwrap_or(0.0).to_radians())
            * DQuat::from_rotation_x(camera.pitch_deg.unwrap_or(0.0).to_radians())
    } else {
        facing(-offset_m, pole)
    };
    let anchor = if standing { Anchor::Ground(id) } else { Anchor::Body(id) };
    (Pose { anchor, offset_m, orientation }, vertical)
}

/// `blank` with the keys that give this pose.
pub fn camera_of(pose: &Pose, system: &System, blank: CameraView) -> CameraView {
    let [l_deg, b_deg] = lb_from_direction(pose.orientation * DVec3::NEG_Z).to_array();
    let unrolled = facing(direction_from_lb(l_deg, b_deg), DVec3::Y);
    let right = unrolled.inverse() * pose.orientation * DVec3::X;
    let aimed = CameraView {
        toward_lb_deg: Some([l_deg, b_deg]),
        roll_deg: Some(right.y.atan2(right.x).to_degrees()),
        ..blank
    };
    match pose.anchor.body() {
        None => CameraView { position_pc: Some(pose.offset_m / METRES_PER_PC), ..aimed },
        Some(id) => CameraView {
            star: system.star_name().map(str::to_owned),
            body: Some(system.record(id).name.clone()),
            offset_km: Some(pose.offset_m / 1e3),
            standing: (pose.anchor == Anchor::Ground(id)).then_some(true),
            ..aimed
        },
    }
}
