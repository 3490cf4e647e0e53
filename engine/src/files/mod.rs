//! Shipped and modded files, and what to tell a person whose file is wrong.

mod assets;
mod atomic;
mod cache;
mod problem;
mod toml_file;

pub use assets::{Assets, DATA_FOLDERS, read_text};
pub use atomic::{create_atomically, write_atomically};
pub use cache::DiskCache;
pub use problem::{BadValue, Problem, suggest};
pub use toml_file::{TomlFile, check_version, is_identifier};
