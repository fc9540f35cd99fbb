//! Bounds the memory that large requests and answers hold at once. Small ones never wait.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const BUDGET_MIB: u32 = 1024;

/// Memory that requests share. It is counted in whole MiB, rounded down.
pub(super) struct MemoryBudget(Arc<Semaphore>);

impl Default for MemoryBudget {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(BUDGET_MIB as usize)))
    }
}

fn whole_mib(bytes: u64) -> u32 {
    (bytes >> 20).min(u64::from(BUDGET_MIB)) as u32
}

impl MemoryBudget {
    pub(super) async fn reserve(&self, bytes: u64) -> Option<OwnedSemaphorePermit> {
        self.0
            .clone()
            .acquire_many_owned(whole_mib(bytes))
            .await
            .ok()
    }

    /// Gives the same bytes, which count against the budget until they have been sent, or `None` if they do not fit
    /// now.
    pub(super) fn try_reserve_for(&self, bytes: bytes::Bytes) -> Option<bytes::Bytes> {
        struct Reserved {
            bytes: bytes::Bytes,
            _permit: OwnedSemaphorePermit,
        }
        impl AsRef<[u8]> for Reserved {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }
        let permit = self
            .0
            .clone()
            .try_acquire_many_owned(whole_mib(bytes.len() as u64))
            .ok()?;
        Some(bytes::Bytes::from_owner(Reserved {
            bytes,
            _permit: permit,
        }))
    }
}
