//! What the end-to-end tests share.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use starlens::universe::Universe;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Faults, Gpu, GpuOptions, ValidationLog};
use starlens_engine::graph::Runner;

/// Something on a device under validation. Any message, from teardown too, fails the test.
pub struct Validated<T> {
    inner: T,
    /// After `inner`, so that it is checked once the device is gone.
    _check: CheckOnDrop,
}

struct CheckOnDrop(ValidationLog);

impl Drop for CheckOnDrop {
    fn drop(&mut self) {
        let messages = self.0.messages().join("\n\n");
        match std::thread::panicking() {
            true => eprintln!("{messages}"),
            false => assert!(messages.is_empty(), "Vulkan validation:\n{messages}"),
        }
    }
}

impl<T> Deref for Validated<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for Validated<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.inner
    }
}

/// Makes something on a real device under validation. With no driver the test fails.
pub fn on_validated_gpu<T>(make: impl FnOnce(&Gpu) -> T) -> Validated<T> {
    on_faulty_gpu(&Faults::default(), make)
}

/// Like [`on_validated_gpu`], on a device that feigns these faults.
pub fn on_faulty_gpu<T>(faults: &Faults, make: impl FnOnce(&Gpu) -> T) -> Validated<T> {
    let log = ValidationLog::default();
    let options = GpuOptions { name: None, validation: Some(log.clone()), faults: faults.clone() };
    let gpu = Gpu::headless(&options).unwrap_or_else(|error| panic!("{error}"));
    Validated { inner: make(&gpu), _check: CheckOnDrop(log) }
}

/// The shipped universe, loaded once.
pub fn universe() -> &'static Universe {
    static SHIPPED: LazyLock<Universe> =
        LazyLock::new(|| Universe::load(&Assets::shipped(), &Default::default()).unwrap());
    &SHIPPED
}

/// A runner of the shipped shaders, under validation.
pub fn runner() -> Validated<Runner> {
    runner_with(Assets::shipped())
}

/// A runner under validation. [`Assets::with_text`] adds a test's own shaders.
pub fn runner_with(assets: Assets) -> Validated<Runner> {
    on_validated_gpu(|gpu| Runner::new(gpu, assets).unwrap())
}

/// One of the workspace's binaries, as `tools/test.sh` built it, blind to the user's mods.
pub fn binary(name: &str) -> Command {
    let tests = std::env::current_exe().unwrap();
    let built: PathBuf = tests.ancestors().nth(2).unwrap().into();
    let path = built.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built; run tools/test.sh", path.display());
    let mut command = Command::new(path);
    command.env("XDG_DATA_HOME", built.join("no-user-data"));
    command
}
