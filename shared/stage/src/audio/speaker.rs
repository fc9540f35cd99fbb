//! Listening to one track in the editor.

use dungeon_content::FileData;
use dungeon_content::sound::{Recipe, Synth, Track, TrackDecoder};

use super::output::{Output, Voice};

/// Plays one track at a time. The sound card is not opened until something is played.
#[derive(Default)]
pub struct Speaker {
    output: Output,
    playing: Option<(String, Voice)>,
}

// A released type keeps its auto traits.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Speaker>();
};

#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    #[error(
        "it is not a sound that can be played ({0}); use an MP3, an Ogg Vorbis or a PCM WAV file, or a recipe"
    )]
    Undecodable(String),
    #[error("there is no sound card to play it on ({0})")]
    NoDevice(String),
}

impl Speaker {
    /// How many seconds a sound file lasts. It reads only the start of the file.
    pub fn measure(file: &FileData) -> Result<f32, SoundError> {
        Ok(TrackDecoder::open(file)
            .map_err(SoundError::Undecodable)?
            .seconds())
    }

    /// Stops whatever was playing.
    pub fn play(&mut self, track: &str, file: &FileData) -> Result<(), SoundError> {
        let decoder = TrackDecoder::open(file).map_err(SoundError::Undecodable)?;
        self.start(
            track,
            Track::Recording {
                decoder,
                loops: false,
            },
        )
    }

    /// One that is made to go round does so until it is stopped.
    #[doc(hidden)]
    pub fn play_recipe(&mut self, track: &str, recipe: &Recipe) -> Result<(), SoundError> {
        self.start(track, Track::Recipe(Synth::new(recipe, recipe.is_loop)))
    }

    fn start(&mut self, name: &str, track: Track) -> Result<(), SoundError> {
        self.stop();
        if let Err(cause) = self.output.open() {
            let error = SoundError::NoDevice(cause.to_owned());
            // One may be plugged in before the next try.
            self.output = Output::default();
            return Err(error);
        }
        let voice = self.output.play(track, 1.0);
        self.playing = voice.map(|voice| (name.to_owned(), voice));
        Ok(())
    }

    pub fn stop(&mut self) {
        self.playing = None;
    }

    /// The track that is playing, and how many seconds into it that is.
    pub fn playing(&self) -> Option<(&str, f32)> {
        let (track, voice) = self
            .playing
            .as_ref()
            .filter(|(_, voice)| !voice.is_over())?;
        Some((track, voice.played_seconds()))
    }
}
