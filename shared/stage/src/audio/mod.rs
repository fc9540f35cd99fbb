//! Sound. With no sound card, or without the `audio` feature, everything else goes on in silence.

pub(crate) mod cues;
mod mixer;
#[cfg_attr(not(feature = "audio"), path = "silence.rs")]
mod output;
mod speaker;
#[cfg(feature = "audio")]
mod stream;

pub use mixer::{Bgm, Channel, Mixer};
pub use speaker::{SoundError, Speaker};
