//! The `starlens` command.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    starlens::cli::main()
}
