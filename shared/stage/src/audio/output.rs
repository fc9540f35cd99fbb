//! Where the mixer's sounds go: to the sound card, or into samples.

use std::sync::Mutex;

use dungeon_content::sound::Track;
use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use super::stream::Stream;
pub(super) use super::stream::Voice;

#[derive(Default)]
pub(super) enum Output {
    /// The sound card is not opened until something is played.
    #[default]
    Unopened,
    Card(Box<AudioManager>),
    Samples(Box<AudioManager<Offline>>),
    /// Why there is no sound card.
    Silent(String),
}

/// The mutex is never locked. It keeps `Speaker` `Sync`, as it was released.
pub(super) struct Offline(Option<Mutex<Renderer>>);

impl Backend for Offline {
    type Settings = u32;
    type Error = ();

    fn setup(sample_rate: u32, _buffer_size: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(Mutex::new(renderer));
        Ok(())
    }
}

impl Output {
    pub(super) fn samples(sample_rate: u32) -> Self {
        let settings = AudioManagerSettings {
            backend_settings: sample_rate,
            ..Default::default()
        };
        AudioManager::new(settings).map_or(Self::Silent(String::new()), |manager| {
            Self::Samples(manager.into())
        })
    }

    /// Opens the sound card if need be, and says why if there is none.
    pub(super) fn open(&mut self) -> Result<(), &str> {
        if let Self::Unopened = self {
            *self = match AudioManager::<DefaultBackend>::new(Default::default()) {
                Ok(manager) => Self::Card(manager.into()),
                #[cfg(not(target_arch = "wasm32"))]
                Err(error) => Self::Silent(error.to_string()),
                // A page takes samples, and kira is built without a sound card for it.
                #[cfg(target_arch = "wasm32")]
                Err(()) => Self::Silent(String::new()),
            };
        }
        match self {
            Self::Silent(cause) => Err(cause),
            _ => Ok(()),
        }
    }

    pub(super) fn play(&mut self, track: Track, gain: f32) -> Option<Voice> {
        let stream = Stream::new(track, gain);
        match self {
            Self::Card(manager) => manager.play(stream).ok(),
            Self::Samples(manager) => manager.play(stream).ok(),
            Self::Unopened | Self::Silent(_) => None,
        }
    }

    pub(super) fn render(&mut self, stereo: &mut [f32]) {
        if let Self::Samples(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
            && let Ok(renderer) = renderer.get_mut()
        {
            renderer.on_start_processing();
            renderer.process(stereo, 2);
        }
    }
}
