//! Links Debian's shaderc, and re-embeds the assets of a release build when they change.

use std::env;
use std::path::PathBuf;

/// What Debian's `libshaderc_combined.a` leaves out, in link order.
const SHADERC_PARTS: [&str; 9] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "HLSL",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // Debug builds read the assets from the checkout at run time.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo:rerun-if-changed=../data");
        println!("cargo:rerun-if-changed=../shaders-glsl");
    }
    if let Some(folder) = incomplete_system_shaderc() {
        for part in SHADERC_PARTS {
            if folder.join(format!("lib{part}.a")).exists() {
                println!("cargo:rustc-link-lib=static:-bundle={part}");
            }
        }
    }
}

/// The system's library folder, if its "combined" shaderc is too small to hold glslang.
fn incomplete_system_shaderc() -> Option<PathBuf> {
    for chosen_elsewhere in ["VULKAN_SDK", "SHADERC_LIB_DIR"] {
        println!("cargo:rerun-if-env-changed={chosen_elsewhere}");
        if env::var_os(chosen_elsewhere).is_some() {
            return None;
        }
    }
    if env::var("CARGO_CFG_TARGET_OS").ok()? != "linux" {
        return None;
    }
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").ok()?;
    let folder = PathBuf::from(format!("/usr/lib/{architecture}-linux-gnu"));
    let combined = folder.join("libshaderc_combined.a").metadata().ok()?;
    (combined.len() < 1_000_000).then_some(folder)
}
