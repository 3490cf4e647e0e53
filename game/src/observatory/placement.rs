//! From a view's `[camera]` to a pose, and back.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use starlens_engine::camera::{direction_from_lb, lb_from_direction};
use starlens_engine::files::BadValue;
use starlens_engine::photometry::METRES_PER_PC;

use super::journey::Route;
use super::pose::{Anchor, LOWEST_M, Pose, facing, ground_toward_m};
use super::scenery::Sightlines;
use crate::universe::frames::{SUN_PC, unit_from_degrees};
use crate::universe::{BodyId, Instant, Position, System, Universe};
use crate::view::{CameraView, View};

/// Unless told otherwise, an eye this near the Sun orbits the Sun, and any other the galactic centre.
const SOLAR_NEIGHBOURHOOD_PC: f64 = 2000.0;
const DEFAULT_HEIGHT_RADII: f64 = 2.0;

/// The pose that a view asks for.
pub fn pose_of(view: &View, universe: &Universe) -> Result<Pose, BadValue> {
    let (camera, now) = (&view.camera, view.time);
    let system = universe.system_named("star", camera.star.as_deref())?;
    let (mut pose, up) = match (view.journey, camera.position_pc) {
        (None, Some(position_pc)) => {
            (in_the_galaxy(position_pc, camera.about_pc, &system), DVec3::Y)
        }
        (None, None) if camera.is_placed() => {
            let body = camera.body.as_ref().map(|name| system.named("body", name)).transpose()?;
            by_body(camera, &system, body.unwrap_or(system.star), now)
        }
        (progress, _) => (Route::new(universe, now).pose(progress.unwrap_or(0.0)), DVec3::Y),
    };
    if let Some([l_deg, b_deg]) = camera.toward_lb_deg {
        pose.orientation = facing(direction_from_lb(l_deg, b_deg), DVec3::Y);
    }
    if let Some(name) = &camera.toward {
        let target = system.named("toward", name)?;
        let is_below = pose.anchor.body() == Some(target);
        let up = if is_below { system.orientation(target, now) * DVec3::Z } else { up };
        pose.orientation = facing(Sightlines::new(&system, &pose, now).to(target).centre_m, up);
    }
    pose.orientation *= DQuat::from_rotation_z(camera.roll_deg.unwrap_or(0.0).to_radians());
    Ok(pose)
}

fn in_the_galaxy(position_pc: DVec3, about_pc: Option<DVec3>, home: &Arc<System>) -> Pose {
    let (anchor, from_pc) = match about_pc {
        Some(about_pc) => (Anchor::Point(Position::from_pc(about_pc)), about_pc),
        None if position_pc.distance(SUN_PC) < SOLAR_NEIGHBOURHOOD_PC => {
            (Anchor::Body(home.star), SUN_PC)
        }
        None => (Anchor::Point(Position::GALACTIC_CENTRE), DVec3::ZERO),
    };
    let offset_m = (position_pc - from_pc) * METRES_PER_PC;
    Pose { system: home.clone(), anchor, offset_m, orientation: facing(DVec3::X, DVec3::Y) }
}

/// The pose of an eye placed by a body, and the vertical there.
pub fn by_body(
    camera: &CameraView,
    system: &Arc<System>,
    id: BodyId,
    now: Instant,
) -> (Pose, DVec3) {
    let (record, turned) = (system.record(id), system.orientation(id, now));
    let (radii_m, standing) = (record.radii_m(), camera.standing == Some(true));
    let (offset_m, vertical) = match camera.offset_km {
        Some(offset_km) => {
            let outward = offset_km.normalize_or(DVec3::Y);
            let ground_m = ground_toward_m(system, id, outward, now);
            // Another seed may have raised a mountain here. An eye at the centre is meant.
            let share = offset_km.length() * 1e3 / ground_m;
            let is_buried = record.is_solid() && (0.5..1.0).contains(&share);
            (if is_buried { outward * (ground_m + LOWEST_M) } else { offset_km * 1e3 }, outward)
        }
        None => {
            let to_sun = turned.inverse() * -system.offset_m(id, now);
            let noon_deg = to_sun.y.atan2(to_sun.x).to_degrees();
            let by_noon_deg = noon_deg + camera.from_noon_deg.unwrap_or(0.0);
            let longitude_deg = camera.longitude_deg.unwrap_or(by_noon_deg);
            let normal = unit_from_degrees(longitude_deg, camera.latitude_deg.unwrap_or(0.0));
            let usual_m = if standing { LOWEST_M } else { DEFAULT_HEIGHT_RADII * radii_m.x };
            let outward = (radii_m * radii_m * normal).normalize();
            let ground_m = outward * record.radius_toward_m(outward);
            let eye_m = ground_m + normal * camera.height_km.map_or(usual_m, |km| km * 1e3);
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
    (Pose { system: system.clone(), anchor, offset_m, orientation }, vertical)
}

/// The geodetic latitude and east longitude where a step from a body's centre meets its ground.
pub fn ground_under_deg(system: &System, id: BodyId, offset_m: DVec3, now: Instant) -> [f64; 2] {
    let radii_m = system.record(id).radii_m();
    let normal = system.orientation(id, now).inverse() * offset_m / (radii_m * radii_m);
    [normal.z.atan2(normal.truncate().length()), normal.y.atan2(normal.x)].map(f64::to_degrees)
}

/// `blank` with the keys that give this pose.
pub fn camera_of(pose: &Pose, now: Instant, blank: CameraView) -> CameraView {
    let [l_deg, b_deg] = lb_from_direction(pose.orientation * DVec3::NEG_Z).to_array();
    let unrolled = facing(direction_from_lb(l_deg, b_deg), DVec3::Y);
    let right = unrolled.inverse() * pose.orientation * DVec3::X;
    let aimed = CameraView {
        toward_lb_deg: Some([l_deg, b_deg]),
        roll_deg: Some(right.y.atan2(right.x).to_degrees()),
        ..blank
    };
    let system = &pose.system;
    let by_body = |id: BodyId, offset_m: DVec3| CameraView {
        star: system.star_name().map(str::to_owned),
        body: Some(system.record(id).name.clone()),
        offset_km: Some(offset_m / 1e3),
        standing: pose.is_standing().then_some(true),
        ..aimed.clone()
    };
    match pose.anchor {
        Anchor::Body(id) | Anchor::Ground(id) => by_body(id, pose.offset_m),
        Anchor::Point(point) => {
            let from_star_m = pose.eye(now).metres_from(system.position(system.star, now));
            // Parsecs could not place an eye among planets, nor say whose they are.
            if from_star_m.length() < METRES_PER_PC / 100.0 {
                return by_body(system.star, from_star_m);
            }
            let about_pc = Some(point.to_pc());
            CameraView { position_pc: Some(pose.eye(now).to_pc()), about_pc, ..aimed }
        }
    }
}
