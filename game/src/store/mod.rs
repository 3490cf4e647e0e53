//! What the player keeps between runs: settings, bookmarks and the last view.
//!
//! Every write is atomic, and none replaces a file that could not be read.

mod bookmarks;
mod folders;
mod kept_file;
mod last_view;
mod stored;

pub use self::bookmarks::{Bookmark, Bookmarks};
pub use self::folders::Folders;
pub use self::last_view::LastView;
pub use self::stored::{Record, Stored};
