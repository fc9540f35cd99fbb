//! Listening to one track in the editor.

use dungeon_content::FileData;

/// Plays one track at a time. The sound card is not opened until something is played.
#[derive(Default)]
pub struct Speaker {
    #[cfg(feature = "audio")]
    manager: Option<kira::AudioManager>,
    #[cfg(feature = "audio")]
    playing: Option<(
        String,
        kira::sound::streaming::StreamingSoundHandle<kira::sound::FromFileError>,
    )>,
}

#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    #[error(
        "it is not a sound that can be played ({0}); use an MP3, an Ogg Vorbis or a PCM WAV file"
    )]
    Undecodable(String),
    #[error("there is no sound card to play it on ({0})")]
    NoDevice(String),
}

#[cfg(feature = "audio")]
impl Speaker {
    /// How many seconds a sound file lasts. It reads only the start of the file.
    pub fn measure(file: &FileData) -> Result<f32, SoundError> {
        Ok(Self::stream(file)?.duration().as_secs_f32())
    }

    /// Stops whatever was playing.
    pub fn play(&mut self, track: &str, file: &FileData) -> Result<(), SoundError> {
        let stream = Self::stream(file)?;
        self.stop();
        let manager = match &mut self.manager {
            Some(manager) => manager,
            none => none.insert(
                kira::AudioManager::<kira::DefaultBackend>::new(Default::default())
                    .map_err(|error| SoundError::NoDevice(error.to_string()))?,
            ),
        };
        self.playing = Some((
            track.to_owned(),
            manager
                .play(stream)
                .map_err(|error| SoundError::Undecodable(error.to_string()))?,
        ));
        Ok(())
    }

    pub fn stop(&mut self) {
        if let Some((_, mut handle)) = self.playing.take() {
            handle.stop(Default::default());
        }
    }

    /// The track that is playing, and how many seconds into it that is.
    pub fn playing(&self) -> Option<(&str, f32)> {
        let (track, handle) = self
            .playing
            .as_ref()
            .filter(|(_, handle)| handle.state() != kira::sound::PlaybackState::Stopped)?;
        Some((track, handle.position() as f32))
    }

    fn stream(
        file: &FileData,
    ) -> Result<kira::sound::streaming::StreamingSoundData<kira::sound::FromFileError>, SoundError>
    {
        let bytes = file
            .bytes()
            .map_err(|reason| SoundError::Undecodable(reason.to_owned()))?
            .clone();
        kira::sound::streaming::StreamingSoundData::from_cursor(std::io::Cursor::new(bytes))
            .map_err(|error| SoundError::Undecodable(error.to_string()))
    }
}

#[cfg(not(feature = "audio"))]
impl Speaker {
    pub fn measure(_file: &FileData) -> Result<f32, SoundError> {
        Ok(0.0)
    }

    pub fn play(&mut self, _track: &str, _file: &FileData) -> Result<(), SoundError> {
        Err(SoundError::NoDevice(
            "this build has no audio feature".to_owned(),
        ))
    }

    pub fn stop(&mut self) {}

    pub fn playing(&self) -> Option<(&str, f32)> {
        None
    }
}
