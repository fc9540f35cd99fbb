//! Bounds the memory that large requests and answers hold at once. Small ones never wait.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MIB: u32 = 1024;

/// Memory that requests share. It is counted in whole MiB, rounded down.
pub(super) struct Room(Arc<Semaphore>);

impl Default for Room {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MIB as usize)))
    }
}

fn share(bytes: u64) -> u32 {
    (bytes >> 20).min(u64::from(MIB)) as u32
}

impl Room {
    pub(super) async fn wait_for(&self, bytes: u64) -> Option<OwnedSemaphorePermit> {
        self.0.clone().acquire_many_owned(share(bytes)).await.ok()
    }

    /// Gives the same bytes, which count against the budget until they have been sent, or `None` if they do not fit
    /// now.
    pub(super) fn hold(&self, bytes: bytes::Bytes) -> Option<bytes::Bytes> {
        struct Held {
            bytes: bytes::Bytes,
            _room: OwnedSemaphorePermit,
        }
        impl AsRef<[u8]> for Held {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }
        let room = self
            .0
            .clone()
            .try_acquire_many_owned(share(bytes.len() as u64))
            .ok()?;
        Some(bytes::Bytes::from_owner(Held { bytes, _room: room }))
    }
}
