//! `starlens-tools pack-stars` and `import-stars`: from catalogues to `.stars` files.

mod companions;
mod distance;
mod duplicates;
pub mod import;
mod neighbours;
mod observation;
pub mod pack;
mod report;
mod row;
mod schema;
pub mod table;
