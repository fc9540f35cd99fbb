//! Work on several large layers at once. A shipped game, which may have no threads, does it in turn.

/// Less than this many cells are not worth another thread.
const LEAST_CELLS: u64 = 1 << 16;

/// `cells` is how much work there is in all.
pub(super) fn map<T: Sync, R: Send>(
    items: &[T],
    cells: u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    if cells >= LEAST_CELLS {
        #[cfg(feature = "exchange")]
        {
            use rayon::prelude::*;
            return items.par_iter().with_max_len(1).map(&work).collect();
        }
    }
    items.iter().map(work).collect()
}
