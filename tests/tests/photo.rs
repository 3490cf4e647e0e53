//! Photos of the real sky, read back with other people's libraries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use fitsio::FitsFile;
use glam::{DVec2, DVec3};
use starlens::universe::stars::Catalogue;
use starlens_engine::camera::direction_from_lb;
use starlens_engine::files::Assets;
use starlens_engine::photometry::{CD_M2_PER_NW, REC709_LUMINANCE, v_from_lux};
use tempfile::TempDir;

/// A folder with a view in it, to render into.
struct Studio(TempDir);

impl Studio {
    fn new(view: &str) -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        fs::write(studio.path("view.toml"), view).unwrap();
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn try_render(&self, arguments: &str) -> Output {
        let mut starlens = starlens_tests::binary("starlens");
        starlens
            .current_dir(self.0.path())
            .args(["render", "--validate"])
            .args(arguments.split(' '));
        starlens.output().unwrap()
    }

    fn render(&self, view: &str, name: &str, arguments: &str) -> PathBuf {
        let output = self.try_render(&format!("{view} -o {name} {arguments}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.path(name)
    }
}

/// A north-up `TAN` plate, understood from its header alone.
struct Plate {
    width: usize,
    nw: Vec<f64>,
    centre_px: DVec2,
    centre_deg: DVec2,
    step_deg: DVec2,
}

impl Plate {
    fn read(path: &Path) -> Self {
        let mut file = FitsFile::open(path).unwrap();
        let hdu = file.primary_hdu().unwrap();
        let mut text = |key| hdu.read_key::<String>(&mut file, key).unwrap();
        assert_eq!(
            [text("CTYPE1"), text("CTYPE2"), text("BUNIT")],
            ["GLON-TAN", "GLAT-TAN", "nW m-2 sr-1"]
        );
        let mut number = |key: &str| hdu.read_key::<f64>(&mut file, key).unwrap();
        assert!((number("LONPOLE").abs() - 180.0).abs() < 1e-9);
        let [size, centre_px, centre_deg, step_deg] = ["NAXIS", "CRPIX", "CRVAL", "CDELT"]
            .map(|stem| DVec2::from([1, 2].map(|axis| number(&format!("{stem}{axis}")))));
        Self {
            width: size.x as usize,
            nw: hdu.read_image(&mut file).unwrap(),
            centre_px,
            centre_deg,
            step_deg,
        }
    }

    /// Each pixel's direction, solid angle and radiance.
    fn pixels(&self) -> impl Iterator<Item = (DVec3, f64, f64)> {
        let (l, b) = self.centre_deg.into();
        let [centre, east, north] =
            [(l, b), (l + 90.0, 0.0), (l, b + 90.0)].map(|(l, b)| direction_from_lb(l, b));
        let step_rad = self.step_deg.map(f64::to_radians);
        self.nw.iter().enumerate().map(move |(index, &nw)| {
            let pixel = DVec2::new((index % self.width) as f64, (index / self.width) as f64) + 1.0;
            let plane = (pixel - self.centre_px) * step_rad;
            let ray = centre + east * plane.x + north * plane.y;
            (ray.normalize(), step_rad.element_product().abs() / ray.length().powi(3), nw)
        })
    }

    /// V in an aperture, less the median sky of the ring about it.
    fn magnitude_at(&self, direction: DVec3, radius_px: f64) -> f64 {
        let radius_rad = radius_px * self.step_deg.y.to_radians();
        let within = |radii: f64| {
            let least_cosine = (radii * radius_rad).cos();
            move |&(ray, ..): &(DVec3, f64, f64)| ray.dot(direction) > least_cosine
        };
        let (inside, mut ring): (Vec<_>, Vec<_>) =
            self.pixels().filter(within(2.0)).partition(within(1.0));
        ring.sort_by(|a, b| a.2.total_cmp(&b.2));
        let sky_nw = ring[ring.len() / 2].2;
        v_from_lux(inside.iter().map(|(_, sr, nw)| (nw - sky_nw) * sr).sum::<f64>() * CD_M2_PER_NW)
    }
}

fn exr_luminances(path: &Path) -> Vec<f64> {
    let image = exr::prelude::read_first_rgba_layer_from_file(
        path,
        |size, _| (size.width(), vec![0.0; size.area()]),
        |(width, levels), at, (r, g, b, _): (f32, f32, f32, f32)| {
            levels[at.y() * *width + at.x()] = glam::vec3(r, g, b).as_dvec3().dot(REC709_LUMINANCE);
        },
    );
    image.unwrap().layer_data.channel_data.pixels.1
}

#[test]
fn aperture_photometry_of_twenty_stars_gives_their_catalogue_v() {
    const APERTURE_PX: f64 = 3.0;
    let studio = Studio::new(
        "[camera]\nposition_pc = [-8178, 20.8, 0]\ntoward_lb_deg = [208, -17]\n\
         [lens]\nfov_deg = 30\n[show]\nbodies = false",
    );
    let plate = Plate::read(&studio.render("view.toml", "orion.fits", "--size 640x640"));

    let catalogue = Catalogue::load(&Assets::shipped()).unwrap();
    let centre = direction_from_lb(208.0, -17.0);
    let records = catalogue.stars().map(|star| catalogue.record(star));
    let mut stars: Vec<_> =
        records.map(|star| (star.position_pc.as_dvec3().normalize(), star.magnitude_v())).collect();
    stars.retain(|(direction, _)| direction.angle_between(centre) < 14.5_f64.to_radians());
    stars.sort_by(|a, b| a.1.total_cmp(&b.1));
    // A photometrist leaves out stars that share their aperture with another.
    let crowded_rad = (APERTURE_PX + 2.0) * plate.step_deg.y.to_radians();
    let is_alone = |&&(direction, v): &&(DVec3, f64)| {
        stars
            .iter()
            .filter(|other| other.1 < v + 5.0 && other.0.angle_between(direction) < crowded_rad)
            .count()
            == 1
    };
    let chosen: Vec<_> = stars.iter().filter(is_alone).take(20).collect();
    assert_eq!(chosen.len(), 20);
    for &(direction, v) in chosen {
        let measured = plate.magnitude_at(direction, APERTURE_PX);
        assert!((measured - v).abs() < 0.03, "a star of V = {v} measures {measured}");
    }
}

#[test]
fn physical_files_hold_the_sun_and_the_sky_beside_it_in_any_mode() {
    let studio = Studio::new(
        "time = '2027-10-05T00:00:00Z'\n[camera]\nbody = 'Earth'\noffset_km = [0, 90000, 0]\ntoward = 'Sun'\n\
         [lens]\nfov_deg = 8\n[stars]\nbudget = 0\n[galaxy]\nfield = 'v4'",
    );
    let plate = Plate::read(&studio.render("view.toml", "sun.fits", "--size 96x96"));
    // Willmer (2018), and the Earth is at 1 AU on that day.
    let sun = direction_from_lb(plate.centre_deg.x, plate.centre_deg.y);
    let measured = plate.magnitude_at(sun, 8.0);
    assert!((measured + 26.76).abs() < 0.02, "the Sun measures {measured}");

    let manual = "--size 96x96 --set sensor.mode=manual --set lens.shutter_s=1/8000";
    let with_sun = exr_luminances(&studio.render("view.toml", "sun.exr", manual));
    let sky = exr_luminances(&studio.render(
        "view.toml",
        "sky.exr",
        "--size 96x96 --set show.bodies=false",
    ));
    let from_the_top = plate.nw.chunks(96).rev().flatten();
    for (index, nw) in from_the_top.enumerate() {
        assert!((nw * CD_M2_PER_NW / with_sun[index] - 1.0).abs() < 1e-5);
        // Beyond the corona, 2.3° from a disk that is 10¹³ times as bright.
        if DVec2::new((index % 96) as f64, (index / 96) as f64).distance(DVec2::splat(47.5)) > 28.0
        {
            assert!(
                (1e-5..1e-3).contains(&sky[index])
                    && (with_sun[index] / sky[index] - 1.0).abs() < 2e-3
            );
        }
    }
}

#[test]
fn a_photo_reopens_as_the_same_picture_at_any_depth() {
    let studio = Studio::new("");
    let settings = "--size 96x54 --set sensor.look=natural --set lens.f_number=5,6 --set sensor.compensation=1";
    let first = image::open(studio.render("first-light", "first.png", settings)).unwrap();
    let again =
        image::open(studio.render("first.png", "again.png", "--size 96x54 --depth 16")).unwrap();
    assert_eq!([first.color(), again.color()], [image::ColorType::Rgb8, image::ColorType::Rgb16]);
    let (first, again) = (first.into_rgb32f(), again.into_rgb32f());
    assert!(first.iter().any(|&code| code > 0.5));
    // Dither and rounding move an 8-bit code by a step and a half at most.
    assert!(first.iter().zip(again.iter()).all(|(a, b)| (a - b).abs() < 1.52 / 255.0));
}

#[test]
fn a_file_is_replaced_only_when_asked_and_a_refusal_leaves_nothing() {
    let studio = Studio::new("[show]\ngalaxy = false\nstars = false\nbodies = false");
    fs::write(studio.path("mine.jpg"), "precious").unwrap();
    for (arguments, code, message) in [
        ("-o mine.jpg", 1, "mine.jpg: it already exists"),
        ("-o mine.jpg/inside.png", 1, "it cannot be written"),
        ("-o sky.tiff", 1, "End it in .png"),
        ("-o sky.exr --depth 16", 1, "only a PNG"),
        ("-o sky.png --set lens.shutter_s=2,400", 1, "may mean 2.400 or 2400"),
        ("-o sky.png --size 16385x1", 2, "from 1 to 16384"),
    ] {
        let output = studio.try_render(&format!("view.toml {arguments}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && said.contains(message),
            "{arguments}: {said}"
        );
    }
    assert_eq!(fs::read_to_string(studio.path("mine.jpg")).unwrap(), "precious");
    assert_eq!(fs::read_dir(studio.0.path()).unwrap().count(), 2);

    let widest = studio.render("view.toml", "mine.jpg", "--size 16384x2 --force");
    assert_eq!(image::image_dimensions(widest).unwrap(), (16_384, 2));
}
