//! Conway's Life on the render graph: a history, an upload and a readback.
//!
//! `cargo run -p starlens-engine --example life`

use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, Gpu, GpuOptions, ImageDesc};
use starlens_engine::graph::{History, Runner};

const SIZE: glam::UVec2 = glam::uvec2(64, 24);

const STEP: &str = "#version 460
layout(local_size_x = 8, local_size_y = 8) in;
uniform usampler2D before;
uniform writeonly uimage2D after;

uint alive(ivec2 cell) {
    ivec2 size = textureSize(before, 0);
    return texelFetch(before, (cell + size) % size, 0).r;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    uint block = 0;
    for (int i = 0; i < 9; i++) block += alive(cell + ivec2(i % 3, i / 3) - 1);
    imageStore(after, cell, uvec4(block == 3 || block == 4 && alive(cell) == 1));
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = Assets::shipped().with_text("shaders-glsl/life.comp", "life.comp", STEP);
    let mut runner = Runner::new(&Gpu::headless(&GpuOptions::default())?, assets)?;

    for _ in 0..100 {
        let graph = runner.graph();
        let History { mut current, mut previous, reset } =
            graph.history("cells", ImageDesc::new(Format::R8Uint, SIZE), 0);
        if reset.is_some() {
            graph.upload_image("seed", &mut previous, &r_pentomino());
        }
        graph
            .compute("step", "life.comp")
            .read("before", &previous)
            .write("after", &mut current)
            .dispatch_over(SIZE);
        graph.read_back("cells", &current);
        runner.submit()?;
    }

    runner.finish()?;
    let cells = runner.results().readback("cells").ok_or("nothing was read back")?;
    for row in cells.bytes.chunks(SIZE.x as usize) {
        println!(
            "{}",
            row.iter().map(|&alive| if alive == 1 { '#' } else { '.' }).collect::<String>()
        );
    }
    Ok(())
}

fn r_pentomino() -> Vec<u8> {
    let mut cells = vec![0; SIZE.element_product() as usize];
    for (x, y) in [(32, 11), (33, 11), (31, 12), (32, 12), (32, 13)] {
        cells[y * SIZE.x as usize + x] = 1;
    }
    cells
}
