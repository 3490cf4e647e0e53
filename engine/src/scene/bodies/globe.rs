//! What `globe.comp` is told of one body. Lengths are in the body's first radius, in its own axes.

use std::f64::consts::PI;

use bytemuck::Zeroable;
use glam::{DMat3, DVec3, FloatExt, Mat3, Vec3};

use super::{Air, BodiesFrame, Body, MapKind, Rings, SunDisc};
use crate::photometry::REC709_LUMINANCE;
use crate::scene::terrain::PaletteParams;
use crate::shader_struct;

const MOST_CASTERS: usize = 4;
/// Enhanced multiplies the light that air bends into a shadow, so that an eclipsed moon shows:
/// by the first in totality, and by the second while any of the body is in sunlight.
const UMBRA_LIFT: [f64; 2] = [2500.0, 300.0];
/// Enhanced's halo fades by e in this many scale heights, and ends after this many such fades.
const HALO_SCALE_HEIGHTS: f64 = 4.5;
const HALO_REACH: f64 = 5.0;
/// Waves repeat after this long, so that f32 can time them. `sea.glsl` has it too.
const WAVE_CYCLE_S: f64 = 600.0;

shader_struct! {
    /// The eye's place by a globe. Directions are in the space where the globe is a unit sphere.
    pub(super) struct GlobeParams {
        body_from_world: Mat3,
        /// Multiplies a vector in the body's axes into that space.
        squash: Vec3,
        to_centre: Vec3,
        to_sun: Vec3,
        eye_height: f32,
        /// tan(θ/2) of the angle from the centre to the limb, and to the edge of the air and halo.
        limb_tangent: f32,
        outer_tangent: f32,
        cloud_height: f32,
        airglow_cd_m2: Vec3,

        halo_height: f32,
        halo_reach: f32,
        halo_colour: Vec3,
        /// The share of its height that the relief is meshed with.
        rise: f32,
        /// Where the waves are in their cycle, 0 to 1.
        wave_time: f32,
    }

    /// An [`Air`] per radius. All zeros is vacuum.
    pub(super) struct AirParams {
        top: f32,
        gas_scattering: Vec3,
        gas_height: f32,
        haze_scattering: Vec3,
        haze_extinction: Vec3,
        haze_anisotropy: Vec3,
        haze_height: f32,
        ozone_absorption: Vec3,
        ozone_height: f32,
        ozone_half_width: f32,
        ground_albedo: f32,
        umbra_sky: f32,
    }

    /// A body whose shadow falls on this one.
    pub(super) struct Caster {
        centre: Vec3,
        radius: f32,
        umbra_light: Vec3,
        enhanced_lift: f32,
    }

    /// What lights and shades a body.
    pub(super) struct LightParams {
        to_sun: Vec3,
        sun_radius_rad: f32,
        white_cd_m2: f32,
        /// The Sun's colour, at luminance 1.
        tint: Vec3,
        /// The same in Enhanced, in scene units.
        enhanced_white: f32,
        /// Its brightest neighbour, and that light as a share of the Sun's.
        to_shine: Vec3,
        shine: Vec3,
        caster_count: u32,
        casters: [Caster; MOST_CASTERS],
    }

    /// How the ground reflects.
    pub(super) struct SurfaceParams {
        /// A bit for each map that is bound.
        maps: u32,
        /// Brings the colour map's mean to the body's colour, at luminance 1.
        colour_gain: Vec3,
        /// The reflectance law's gain at every 10° of phase.
        log2_gains: [f32; 17],
        enhanced_lift: f32,
        flatness: f32,
        grain: f32,
        /// The coarsest octaves of invented detail.
        first_octave: f32,
        first_cloud_octave: f32,
        palette: PaletteParams,
    }

    /// A ring system. All zeros is none.
    pub(super) struct RingParams {
        inner: f32,
        outer: f32,
        colour: Vec3,
        phase_scale_rad: f32,
    }
}

/// tan(θ/2) of the angle that a unit sphere's radius spans from this height above it.
pub(super) fn limb_tangent(height: f64) -> f32 {
    (1.0 + height + (height * (2.0 + height)).sqrt()).recip() as f32
}

impl Body {
    /// The radius of a sphere that holds all that is painted of the body.
    pub(super) fn painted_reach_m(&self) -> f64 {
        self.reach_m().max(self.radii_m.max_element() * (1.0 + self.halo_height() * HALO_REACH))
    }

    fn per_km(&self) -> f64 {
        1e3 / self.radii_m.x
    }

    fn halo_height(&self) -> f64 {
        self.air.map_or(0.0, |air| air.gas.scale_height_km * HALO_SCALE_HEIGHTS * self.per_km())
    }

    pub(super) fn globe_params(&self, rise: f64, time_s: f64) -> GlobeParams {
        let height = self.eye_height();
        let to_centre = self.unit_sphere_from_world(self.centre_m).normalize();
        let top = self.air.map_or(0.0, |air| air.height_km * self.per_km());
        let outer = top.max(self.halo_height() * HALO_REACH);
        // Close in, the real air is tall enough to see.
        let halo_colour = self.air.map_or(DVec3::ZERO, |Air { gas, .. }| {
            let depth = gas.scattering_per_km * gas.scale_height_km;
            depth.min(DVec3::splat(0.25)) * 0.6 * height.smoothstep(0.3, 2.0)
        });
        GlobeParams {
            body_from_world: DMat3::from_quat(self.orientation.inverse()).as_mat3(),
            squash: (self.radii_m.x / self.radii_m).as_vec3(),
            to_centre: to_centre.as_vec3(),
            to_sun: self.unit_sphere_from_world(self.to_sun_m).normalize().as_vec3(),
            eye_height: height as f32,
            limb_tangent: limb_tangent(height),
            outer_tangent: match height > outer {
                true => limb_tangent((height - outer) / (1.0 + outer)),
                false => 1e20,
            },
            cloud_height: self.air.map_or(0.0, |air| air.cloud_height_km * self.per_km()) as f32,
            airglow_cd_m2: self.air.map_or(Vec3::ZERO, |air| air.airglow_cd_m2.as_vec3()),

            halo_height: self.halo_height() as f32,
            halo_reach: HALO_REACH as f32,
            halo_colour: halo_colour.as_vec3(),
            rise: rise as f32,
            wave_time: (time_s / WAVE_CYCLE_S).rem_euclid(1.0) as f32,
        }
    }

    pub(super) fn air_params(&self) -> AirParams {
        let Some(Air { height_km, ground_albedo, gas, haze, ozone, .. }) = self.air else {
            return AirParams::zeroed();
        };
        let length = |km: f64| (km * self.per_km()) as f32;
        let coefficient = |per_km: DVec3| (per_km / self.per_km()).as_vec3();
        AirParams {
            top: length(height_km),
            gas_scattering: coefficient(gas.scattering_per_km),
            gas_height: length(gas.scale_height_km),
            haze_scattering: coefficient(haze.scattering_per_km),
            haze_extinction: coefficient(haze.scattering_per_km + haze.absorption_per_km),
            haze_anisotropy: haze.anisotropy.as_vec3(),
            haze_height: length(haze.scale_height_km),
            ozone_absorption: coefficient(ozone.absorption_per_km),
            ozone_height: length(ozone.height_km),
            ozone_half_width: length(ozone.half_width_km),
            ground_albedo: ground_albedo as f32,
            umbra_sky: Air::UMBRA_SKY as f32,
        }
    }

    pub(super) fn light_params(
        &self,
        frame: &BodiesFrame,
        sun: &SunDisc,
        width_px: f64,
    ) -> LightParams {
        let to_body = self.orientation.inverse();
        let (to_sun, distance_m) = self.to_sun_m.normalize_and_length();
        let sun_radius_rad = sun.radius_rad(distance_m);
        // Enhanced's unit of sunlight is what reaches the ground. It holds back the whitest worlds,
        // and keeps a disc of a few pixels nearly white, like the point that it has grown from.
        let above_air = if self.air.is_some() { 1.2 } else { 1.0 };
        let albedo = self.surface.albedo.clamp(0.05, 0.9);
        let (large, small) = ((0.35 / albedo).min(1.0).powf(0.7), 0.9 / albedo);
        let by_size = large * (small / large).powf(width_px.smoothstep(20.0, 4.0));
        let mut lights = LightParams {
            to_sun: (to_body * to_sun).as_vec3(),
            sun_radius_rad: sun_radius_rad as f32,
            white_cd_m2: (sun.lux(distance_m).dot(REC709_LUMINANCE) / PI) as f32,
            tint: sun.tint().as_vec3(),
            enhanced_white: (above_air * by_size) as f32,
            ..LightParams::zeroed()
        };
        let casters = frame.kin(self).filter(|other| other.shades(self, sun_radius_rad));
        for (slot, caster) in lights.casters.iter_mut().zip(casters) {
            let outward = (self.centre_m - caster.centre_m).reject_from_normalized(to_sun);
            let outer_limb_m = self.centre_m + outward.normalize_or_zero() * self.radii_m.x;
            let sunlit =
                caster.sun_left(outer_limb_m, to_sun, sun_radius_rad).smoothstep(0.0, 0.15);
            *slot = Caster {
                centre: (to_body * (caster.centre_m - self.centre_m) / self.radii_m.x).as_vec3(),
                radius: (caster.radii_m.element_product().cbrt() / self.radii_m.x) as f32,
                umbra_light: caster.air.map_or(Vec3::ZERO, |air| air.umbra_light.as_vec3()),
                enhanced_lift: UMBRA_LIFT[0].lerp(UMBRA_LIFT[1], sunlit) as f32,
            };
            lights.caster_count += 1;
        }
        let shining = (frame.kin(self))
            .map(|other| (other, other.reflected_to(self.centre_m) * frame.sunlit(other, sun)));
        if let Some((other, shine)) = shining.max_by(|a, b| a.1.y.total_cmp(&b.1.y)) {
            let toward = self.unit_sphere_from_world(other.centre_m - self.centre_m);
            lights.to_shine = toward.normalize_or_zero().as_vec3();
            lights.shine = shine.min(DVec3::ONE).as_vec3();
        }
        lights
    }

    pub(super) fn surface_params(&self) -> SurfaceParams {
        let surface = &*self.surface;
        let map = |kind: MapKind| self.maps[kind as usize].as_deref();
        let palette = surface.terrain.as_ref().and_then(|terrain| terrain.palette);
        let is_invented = palette.is_some() || surface.bands.is_some();
        let is_true = surface.true_colour && (is_invented || map(MapKind::Colour).is_some());
        let mean = map(MapKind::Colour).map_or(DVec3::ONE, |map| map.mean.max(DVec3::splat(1e-4)));
        let gain = |step: usize| {
            (surface.gain((step as f64 * 10.0).to_radians()) * surface.ground_share).max(1e-12)
        };
        // Detail begins with cells of about two texels.
        let octave_below =
            |kind| map(kind).map_or(1.0, |map| (map.size.x as f32 / 12.0).log2().round().max(2.0));
        // Enhanced brings ground darker than the Moon's up to the Moon's, as it fills the view.
        let nearness = ((self.radii_m.x / self.centre_m.length() - 0.02) / 0.2).clamp(0.0, 1.0);
        let bit = |kind: MapKind| u32::from(map(kind).is_some()) << kind as u32;
        SurfaceParams {
            maps: MapKind::ALL.into_iter().map(bit).sum(),
            colour_gain: if is_true { Vec3::ONE } else { (surface.tint() / mean).as_vec3() },
            log2_gains: std::array::from_fn(
                |step| if is_true { 0.0 } else { gain(step).log2() as f32 },
            ),
            enhanced_lift: (1.0 + (0.12 / surface.albedo.clamp(0.01, 0.12) - 1.0) * nearness)
                as f32,
            flatness: surface.flatness as f32,
            grain: surface.grain as f32,
            first_octave: octave_below(MapKind::Colour),
            first_cloud_octave: octave_below(MapKind::Clouds),
            palette: surface.terrain.as_ref().map_or(Zeroable::zeroed(), |it| it.palette_params()),
        }
    }

    pub(super) fn ring_params(&self) -> RingParams {
        self.rings.span_km().map_or(RingParams::zeroed(), |[inner_km, outer_km]| RingParams {
            inner: (inner_km * self.per_km()) as f32,
            outer: (outer_km * self.per_km()) as f32,
            colour: self.rings.colour.as_vec3(),
            phase_scale_rad: Rings::PHASE_SCALE_RAD as f32,
        })
    }
}
