//! Results kept on disk between runs, which can always be made again.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::{Assets, create_atomically};

/// A folder of checksummed entries. A damaged or missing entry is a miss, and several processes
/// may share the folder.
#[derive(Clone, Debug, Default)]
pub struct DiskCache {
    folder: Option<PathBuf>,
}

impl DiskCache {
    /// The user's cache. [`DiskCache::default`] keeps nothing.
    pub fn of_user() -> Self {
        Self { folder: Assets::cache_folder() }
    }

    /// A cache in a chosen folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// The entry stored under `kind` and `key`, if it is whole.
    pub fn read(&self, kind: &str, key: u128) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(kind, key)?).ok()?;
        let (payload, checksum) = bytes.split_last_chunk()?;
        let (is_whole, length) = (xxh3_64(payload) == u64::from_le_bytes(*checksum), payload.len());
        bytes.truncate(length);
        is_whole.then_some(bytes)
    }

    /// Stores an entry. A cache that cannot be written only costs time, so failure is just logged.
    pub fn write(&self, kind: &str, key: u128, payload: &[u8]) {
        let Some(path) = self.path(kind, key) else { return };
        let written = create_atomically(&path, |file| {
            file.write_all(payload)?;
            file.write_all(&xxh3_64(payload).to_le_bytes())
        });
        if let Err(error) = written {
            tracing::debug!("{} was not cached: {error}", path.display());
        }
    }

    fn path(&self, kind: &str, key: u128) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(kind).join(format!("{key:032x}")))
    }
}
