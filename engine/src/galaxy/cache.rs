//! Baked maps on disk.

use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::files::DiskCache;

/// What `bake` makes of `inputs`, and a hash of the inputs. The user's cache has one entry for each
/// kind and field name, so editing a record does not fill the disk.
pub(super) fn cached(
    kind: &str,
    field_name: &str,
    inputs: &impl Serialize,
    bake: impl FnOnce() -> Vec<u8>,
) -> (u64, Vec<u8>) {
    let key = xxh3_64(&serde_json::to_vec(inputs).expect("a record is plain data"));
    let (cache, entry) = (DiskCache::of_user(), xxh3_128(field_name.as_bytes()));
    let stored = cache.read(kind, entry).filter(|bytes| bytes.ends_with(&key.to_le_bytes()));
    let mut bytes = stored.unwrap_or_else(|| {
        let mut bytes = bake();
        bytes.extend(key.to_le_bytes());
        cache.write(kind, entry, &bytes);
        bytes
    });
    bytes.truncate(bytes.len() - size_of_val(&key));
    (key, bytes)
}
