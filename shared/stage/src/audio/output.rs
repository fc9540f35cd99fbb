//! Where the mixer's sounds go: to the sound card, or into samples.

use std::io::Cursor;
use std::time::Duration;

use dungeon_content::FileData;
use kira::backend::{Backend, Renderer};
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Tween};

#[derive(Default)]
pub(super) enum Output {
    /// The sound card is not opened until something is played.
    #[default]
    Unopened,
    Card(Box<AudioManager>),
    Samples(Box<AudioManager<Offline>>),
    Silent,
}

pub(super) struct Offline(Option<Renderer>);

#[derive(Clone)]
pub(super) struct Sound(StaticSoundData);

/// Stops when it is dropped.
pub(super) struct Voice(StaticSoundHandle);

impl Backend for Offline {
    type Settings = u32;
    type Error = ();

    fn setup(sample_rate: u32, _buffer_size: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl Output {
    pub(super) fn samples(sample_rate: u32) -> Self {
        let settings = AudioManagerSettings {
            backend_settings: sample_rate,
            ..Default::default()
        };
        AudioManager::new(settings).map_or(Self::Silent, |manager| Self::Samples(manager.into()))
    }

    pub(super) fn is_audible(&mut self) -> bool {
        if let Self::Unopened = self {
            *self = AudioManager::<DefaultBackend>::new(Default::default())
                .map_or(Self::Silent, |manager| Self::Card(manager.into()));
        }
        !matches!(self, Self::Silent)
    }

    pub(super) fn is_live(&self) -> bool {
        matches!(self, Self::Card(_))
    }

    pub(super) fn play(&mut self, sound: &Sound, loops: bool, gain: f32) -> Option<Voice> {
        let data = sound.0.volume(decibels(gain));
        let data = if loops { data.loop_region(..) } else { data };
        match self {
            Self::Card(manager) => manager.play(data).ok().map(Voice),
            Self::Samples(manager) => manager.play(data).ok().map(Voice),
            Self::Unopened | Self::Silent => None,
        }
    }

    pub(super) fn render(&mut self, stereo: &mut [f32]) {
        if let Self::Samples(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
        {
            renderer.on_start_processing();
            renderer.process(stereo, 2);
        }
    }
}

impl Sound {
    pub(super) fn decode(file: &FileData) -> Option<Self> {
        StaticSoundData::from_cursor(Cursor::new(file.bytes().ok()?.clone()))
            .ok()
            .filter(|data| !data.frames.is_empty())
            .map(Self)
    }
}

impl Voice {
    pub(super) fn set_gain(&mut self, gain: f32, seconds: f32) {
        self.0.set_volume(
            decibels(gain),
            Tween {
                duration: Duration::from_secs_f32(seconds),
                ..Default::default()
            },
        );
    }

    pub(super) fn is_over(&self) -> bool {
        self.0.state() == PlaybackState::Stopped
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.0.stop(Tween::default());
    }
}
