//! The output of a build without the `audio` feature.

use dungeon_content::FileData;

#[derive(Default)]
pub(super) struct Output {}

#[derive(Clone)]
pub(super) enum Sound {}

pub(super) enum Voice {}

impl Output {
    pub(super) fn samples(_sample_rate: u32) -> Self {
        Self {}
    }

    pub(super) fn is_audible(&mut self) -> bool {
        false
    }

    pub(super) fn is_live(&self) -> bool {
        false
    }

    pub(super) fn play(&mut self, sound: &Sound, _loops: bool, _gain: f32) -> Option<Voice> {
        match *sound {}
    }

    pub(super) fn render(&mut self, _stereo: &mut [f32]) {}
}

impl Sound {
    pub(super) fn decode(_file: &FileData) -> Option<Self> {
        None
    }
}

impl Voice {
    pub(super) fn set_gain(&mut self, _gain: f32, _seconds: f32) {
        match *self {}
    }

    pub(super) fn is_over(&self) -> bool {
        match *self {}
    }
}
