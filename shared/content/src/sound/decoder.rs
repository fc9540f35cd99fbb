//! Decoding a track a little at a time, so that its length costs no memory.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::StereoFrame;
use crate::{FileData, Reader};

/// This is beyond any recording, so that a damaged header cannot make the mixer decode without end.
const HIGHEST_SAMPLE_RATE: u32 = 768_000;

pub struct TrackDecoder {
    file: FileData,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    frame_count: Option<u64>,
    channels: usize,
    /// The last packet, with its channels in turn, and how much of it has been given out.
    samples: Vec<f32>,
    position: usize,
}

/// An open file, as symphonia takes it.
struct Source {
    reader: Box<dyn Reader>,
    size: u64,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size)
    }
}

impl Source {
    fn open(file: &FileData) -> io::Result<Self> {
        Ok(Self {
            reader: file.reader()?,
            size: file.size(),
        })
    }
}

fn open_reader(source: Source) -> Result<Box<dyn FormatReader>, Error> {
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    symphonia::default::get_probe().probe(
        &Hint::default(),
        stream,
        Default::default(),
        Default::default(),
    )
}

/// symphonia panics on some damaged files.
fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

impl TrackDecoder {
    /// Decodes the start of the file, and says why if that gives no sound.
    pub fn open(file: &FileData) -> Result<Self, String> {
        unless_it_panics(|| Self::start(file))
            .unwrap_or_else(|| Err("the file is damaged".to_owned()))
    }

    fn start(file: &FileData) -> Result<Self, String> {
        let source = Source::open(file).map_err(|error| error.to_string())?;
        if source.size == 0 {
            return Err("the file is empty".to_owned());
        }
        let reader = open_reader(source).map_err(|_| "the file is damaged, or of another kind")?;
        let track = reader.default_track(TrackType::Audio);
        let Some((track, Some(CodecParameters::Audio(codec)))) =
            track.map(|track| (track, &track.codec_params))
        else {
            return Err("the file holds no sound".to_owned());
        };
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
        let mut opened = Self {
            decoder: decoder.map_err(|_| "its sound is encoded in another way")?,
            sample_rate: codec
                .sample_rate
                .filter(|rate| (1..=HIGHEST_SAMPLE_RATE).contains(rate))
                .ok_or("its sample rate is damaged")?,
            track: track.id,
            frame_count: track.num_frames,
            channels: 1,
            samples: Vec::new(),
            position: 0,
            file: file.clone(),
            reader,
        };
        if !opened.decode_packet() {
            return Err("the file holds no sound".to_owned());
        }
        if opened.channels > 2 {
            return Err(format!(
                "it has {} channels, and two is the most",
                opened.channels
            ));
        }
        Ok(opened)
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// How long the file says that it is.
    pub fn seconds(&self) -> f32 {
        self.frame_count.unwrap_or(0) as f32 / self.sample_rate as f32
    }

    /// Gives the next frame, or `None` at the end, which is also where a file is cut short.
    pub fn next_frame(&mut self) -> Option<StereoFrame> {
        if self.position >= self.samples.len() && !unless_it_panics(|| self.decode_packet())? {
            return None;
        }
        let frame = self
            .samples
            .get(self.position..self.position + self.channels)?;
        self.position += self.channels;
        Some([*frame.first()?, *frame.last()?])
    }

    /// Goes back to the first frame. It reads the header again, since seeking is not exact in every format.
    pub fn rewind(&mut self) {
        if let Ok(source) = Source::open(&self.file)
            && let Ok(reader) = open_reader(source)
        {
            self.reader = reader;
            self.decoder.reset();
            self.samples.clear();
        }
    }

    /// Says whether there was another packet with sound in it. Damaged ones are passed over.
    fn decode_packet(&mut self) -> bool {
        while let Ok(Some(packet)) = self.reader.next_packet() {
            if packet.track_id == self.track
                && let Ok(sound) = self.decoder.decode(&packet)
                && sound.frames() > 0
            {
                self.channels = sound.spec().channels().count();
                sound.copy_to_vec_interleaved(&mut self.samples);
                self.position = 0;
                return true;
            }
        }
        false
    }
}
