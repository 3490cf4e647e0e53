//! Frames from the game itself: the camera circles Earth, with the Milky Way behind.

use anyhow::Result;
use glam::{DVec2, UVec2, Vec2};
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::frame::FrameImages;
use starlens_engine::gpu::{Format, Gpu, ImageDesc};
use starlens_engine::graph::{Graph, Image};
use starlens_engine::shader_struct;
use starlens_engine::upscale::{Edges, Picture, Scale};

use super::clip::{
    FRAMES, Footage, PICTURE, Planes, UNSCORED_FRAMES, finished_picture, finished_planes,
};
use super::metrics::Pixels;

/// The shipped view that the benchmarks look at.
pub const VIEW: &str = "first-light";
const REFERENCE_SAMPLES: u32 = 64;
/// How far the pointer drags in each frame.
const DRAG_PX: DVec2 = DVec2::new(0.9, 0.25);

shader_struct! {
    /// How many samples a pixel has, this one included.
    struct Tally {
        samples: u32,
    }
}

/// Moves the camera on by one frame.
pub fn drift(planetarium: &mut Planetarium, size: UVec2) {
    let fov_rad = planetarium.stage.view.lens.perspective_fov_rad();
    planetarium.stage.observatory.drag(DRAG_PX / f64::from(size.y), fov_rad);
}

pub struct Game {
    planetarium: Planetarium,
    view: View,
    shot: Shot,
}

impl Game {
    pub fn new(gpu: &Gpu, assets: Assets, size: UVec2) -> Result<Self> {
        // Point stars are drawn after reconstruction, so they are no part of its input.
        let view = View::load(&assets, VIEW, &["stars.budget=0".into()])?;
        Ok(Self {
            planetarium: Planetarium::on(gpu, assets, &view, Patience::Exact)?,
            view,
            shot: Shot::of(size),
        })
    }

    /// Goes to where the camera is before `frame`, and lets maps and caches fill.
    fn rewind(&mut self, picture: Picture, frame: usize) -> Result<()> {
        self.planetarium.stage.open(&View { picture, ..self.view.clone() })?;
        (0..frame).for_each(|_| drift(&mut self.planetarium, self.shot.size));
        self.planetarium.draw(&self.shot, |_, _| ())?;
        Ok(self.planetarium.stage.check()?)
    }

    fn draw(
        &mut self,
        jitter_px: Vec2,
        finish: impl FnOnce(&mut Graph, [Option<Image>; 4]),
    ) -> Result<()> {
        let rows = |images: &FrameImages| {
            ["radiance", "depth", "velocity", "reactive"].map(|row| images.attachments.get(row))
        };
        let shot = Shot { jitter_px: Some(jitter_px), ..self.shot };
        Ok(self.planetarium.draw(&shot, |graph, images| finish(graph, rows(images)))?)
    }
}

impl Footage for Game {
    fn references(&mut self) -> Result<Vec<Pixels>> {
        self.rewind(Picture::new(Edges::Temporal, Scale::Native), UNSCORED_FRAMES)?;
        let size = self.shot.size;
        let reference = |_| {
            drift(&mut self.planetarium, size);
            for index in 0..REFERENCE_SAMPLES {
                // The lattice of sequences.comp.
                let cell = UVec2::new(index, index * 27 % REFERENCE_SAMPLES);
                self.draw(
                    0.5 - (cell.as_vec2() + 0.5) / REFERENCE_SAMPLES as f32,
                    |graph, [radiance, ..]| {
                        let mut sums = graph
                            .kept_image("clip.sums", ImageDesc::new(Format::Rgba32Float, size));
                        let mut mean = graph.image("clip.mean", Format::Rgba16Float, size);
                        graph
                            .compute("clip.mean", "bench/mean.comp")
                            .read("radiance", &radiance.expect("every layout has it"))
                            .modify("sums", &mut sums)
                            .write("mean", &mut mean)
                            .params("tally", Tally { samples: index + 1 })
                            .dispatch_over(size);
                        if index + 1 == REFERENCE_SAMPLES {
                            graph.read_back(PICTURE, &mean);
                        }
                    },
                )?;
            }
            finished_picture(&mut self.planetarium.runner)
        };
        (UNSCORED_FRAMES..FRAMES).map(reference).collect()
    }

    fn frame(&mut self, picture: Picture, frame: usize) -> Result<[&[u8]; 4]> {
        if frame == 0 {
            self.rewind(picture, 0)?;
        }
        drift(&mut self.planetarium, self.shot.size);
        self.draw(picture.jitter_px(frame as u64), |graph, rows| {
            let rows = rows.map(|row| row.expect("the temporal layout has it"));
            let mut planes = Planes::new(graph, rows[0].size());
            planes.copy_from(graph, &rows, 0);
            planes.read_back(graph);
        })?;
        finished_planes(&mut self.planetarium.runner)
    }

    fn still(&mut self, picture: Picture) -> Result<Pixels> {
        self.rewind(picture, UNSCORED_FRAMES + 1)?;
        self.draw(Vec2::ZERO, |graph, [radiance, ..]| {
            graph.read_back(PICTURE, &radiance.expect("every layout has it"))
        })?;
        finished_picture(&mut self.planetarium.runner)
    }
}
