name: Build

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUST_VERSION" --component clippy,rustfmt && rustup default "$RUST_VERSION"
      - run: .ci/run
      - run: tools/release.sh
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/archive/*.tar.gz*

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default $env:RUST_VERSION
      - name: Install the Vulkan SDK
        run: |
          winget install KhronosGroup.VulkanSDK --silent --accept-package-agreements --accept-source-agreements
          "VULKAN_SDK=$([Environment]::GetEnvironmentVariable('VULKAN_SDK', 'Machine'))" >> $env:GITHUB_ENV
      # The runner has no GPU, and the end-to-end tests need a FITS library that MSVC cannot build.
      - name: Unit tests
        run: cargo test --locked --package starlens --package starlens-engine --lib -- --skip a_lost_device
      - name: Commands that need no GPU
        run: |
          foreach ($line in 'where Vega', 'graph first-light', 'check data/tours/grand-tour.toml', 'info') {
            [string[]]$arguments = $line.Split(' ')
            tools/run.ps1 @arguments
            if ($LASTEXITCODE) { exit $LASTEXITCODE }
          }
      - run: tools/release.sh
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: target/archive/*.zip*
