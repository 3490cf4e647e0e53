//! `starlens-tools pack-stars` and `import-stars`: from catalogues to `.stars` files.

pub mod cells;
mod companions;
pub mod distance;
pub mod duplicates;
pub mod import;
mod neighbours;
pub mod observation;
pub mod pack;
pub mod report;
mod row;
pub mod schema;
pub mod table;
