//! Tracks as samples: a recording is decoded, and a recipe is synthesised, while it plays.

mod decoder;
mod notes;
mod recipe;
mod synth;
mod voice;

pub use decoder::TrackDecoder;
pub use notes::Notes;
pub use recipe::{Knob, Part, PartKnob, Recipe, RecipeKnob, Settings, Wave};
pub use synth::Synth;

use crate::file::{self, layout};
use crate::{FileData, GamePath};

/// A left and a right sample.
pub type StereoFrame = [f32; 2];

/// A track that is playing.
pub enum Track {
    Recording { decoder: TrackDecoder, loops: bool },
    Recipe(Synth),
}

impl Track {
    /// Reads the file at `path`, and says why if that gives no sound. One that `loops` has no end.
    pub fn open(path: &GamePath, data: &FileData, loops: bool) -> Result<Self, String> {
        if layout::recipe_name(path).is_some() {
            let recipe = file::recipe::read(path, data).map_err(|problem| problem.message)?;
            return Ok(Self::Recipe(Synth::new(&recipe, loops)));
        }
        TrackDecoder::open(data).map(|decoder| Self::Recording { decoder, loops })
    }

    pub fn sample_rate(&self) -> u32 {
        match self {
            Self::Recording { decoder, .. } => decoder.sample_rate(),
            Self::Recipe(_) => Synth::SAMPLE_RATE,
        }
    }

    /// Gives the next frame, or `None` at the end.
    pub fn next_frame(&mut self) -> Option<StereoFrame> {
        match self {
            Self::Recording { decoder, loops } => {
                let next = decoder.next_frame();
                if next.is_some() || !*loops {
                    return next;
                }
                decoder.rewind();
                let first = decoder.next_frame();
                // A file that has gone is not opened again for every frame.
                *loops = first.is_some();
                first
            }
            Self::Recipe(synth) => synth.next(),
        }
    }
}
