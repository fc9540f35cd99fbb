//! The output of a build without the `audio` feature.

use dungeon_content::sound::Track;

#[derive(Default)]
pub(super) struct Output {}

pub(super) enum Voice {}

impl Output {
    pub(super) fn samples(_sample_rate: u32) -> Self {
        Self {}
    }

    pub(super) fn open(&mut self) -> Result<(), &str> {
        Err("this build has no audio feature")
    }

    pub(super) fn play(&mut self, _track: Track, _gain: f32) -> Option<Voice> {
        None
    }

    pub(super) fn render(&mut self, _stereo: &mut [f32]) {}
}

impl Voice {
    pub(super) fn set_gain(&mut self, _gain: f32, _seconds: f32) {
        match *self {}
    }

    pub(super) fn is_over(&self) -> bool {
        match *self {}
    }

    pub(super) fn played_seconds(&self) -> f32 {
        match *self {}
    }
}
