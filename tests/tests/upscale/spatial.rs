//! Reconstruction from one frame.

use glam::Vec2;
use starlens_engine::upscale::{DebugView, Edges, Picture, Scale, Sharpness};

use crate::rig::{Pixels, Rig, Surface, grid};

fn disc(at: Vec2) -> Surface {
    Surface::sky(if at.distance(Vec2::new(47.3, 44.6)) < 38.0 { 0.6 } else { 0.02 })
}

fn ripples(at: Vec2) -> Surface {
    Surface::sky(0.4 + 0.2 * (0.55 * at.x).sin() * (0.4 * at.y + 0.1 * at.x).sin())
}

#[test]
fn it_is_nearer_the_truth_than_bilinear_at_every_scale() {
    let mut rig = Rig::new(Picture::default(), 96, 90);
    for scene in [disc, ripples] {
        let truth = Pixels::truth(rig.size, scene);
        for scale in &Scale::ALL[1..] {
            rig.frame = Picture::new(Edges::Off, *scale).into();
            let ours = rig.draw(scene).rms_from(&truth);
            rig.frame.debug = DebugView::Bilinear;
            let bilinear = rig.draw(scene).rms_from(&truth);
            assert!(ours < 0.9 * bilinear, "{scale:?}: {ours} against {bilinear}");
        }
    }
}

#[test]
fn an_edge_gets_no_halo() {
    let picture =
        Picture { sharpness: Sharpness::Crisp, ..Picture::new(Edges::Off, Scale::Performance) };
    let pixels = Rig::new(picture, 96, 90).draw(disc);
    assert!(pixels.colours.iter().all(|colour| (0.8 * 0.02..1.1 * 0.6).contains(&colour.y)));
}

#[test]
fn sharpening_adds_contrast_and_no_light() {
    let mut rig = Rig::new(Picture::new(Edges::Off, Scale::Quality), 96, 90);
    let mean = Pixels::truth(rig.size, |_| Surface::sky(0.4));
    let [off, standard, crisp] = Sharpness::ALL.map(|sharpness| {
        rig.frame.picture.sharpness = sharpness;
        rig.draw(ripples)
    });
    assert!(
        off.rms_from(&mean) < standard.rms_from(&mean)
            && standard.rms_from(&mean) < crisp.rms_from(&mean)
    );
    assert!((crisp.flux() / off.flux() - 1.0).abs() < 1e-3);
}

#[test]
fn supersampling_takes_the_mean_of_four_pixels() {
    let mut rig = Rig::new(Picture::new(Edges::Supersample, Scale::Native), 93, 87);
    let pixels = rig.draw(disc);
    for (corner, colour) in grid(rig.size).zip(&pixels.colours) {
        let sum: f32 = grid([2, 2].into()).map(|at| disc(corner + (at + 0.5) / 2.0).light).sum();
        assert!((colour.y - sum / 4.0).abs() < 3e-3, "at {corner}");
    }
}
