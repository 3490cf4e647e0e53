# Builds Starlens and runs it with the given arguments, or says what the system lacks.
$ErrorActionPreference = 'Stop'

[string[]]$missing = @()
if (-not (Get-Command cargo -ErrorAction SilentlyContinue)) {
    $missing += 'Rust 1.95 or later, with the C++ build tools that it offers: winget install Rustlang.Rustup'
}
if (-not ($env:VULKAN_SDK -or $env:SHADERC_LIB_DIR)) {
    $missing += 'The Vulkan SDK, for its shader compiler: winget install KhronosGroup.VulkanSDK'
}
if ($missing) {
    [Console]::Error.WriteLine('Install these, then run this again in a new terminal:')
    $missing | ForEach-Object { [Console]::Error.WriteLine("  $_") }
    exit 1
}

# Cargo reports progress on standard error, which Windows PowerShell may take for a failure.
$ErrorActionPreference = 'Continue'
# The working folder is left alone, so that paths in the arguments mean what they say.
[string]$manifest = Join-Path (Split-Path $PSScriptRoot) 'Cargo.toml'
cargo run --release --locked --manifest-path $manifest --bin starlens '--' @args
exit $LASTEXITCODE
