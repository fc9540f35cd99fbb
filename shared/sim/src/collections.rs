//! Hashed maps that keep the order of insertion. `clippy.toml` refuses the standard ones here, whose order differs from
//! run to run and so could reach a state hash or a script.

use rustc_hash::FxBuildHasher;

pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub(crate) type OrderedSet<T> = indexmap::IndexSet<T, FxBuildHasher>;
