//! Four channels, crossfades and ducking.

use std::collections::BTreeMap;

use dungeon_content::conditions::audio;
use dungeon_content::sound::Track;
use dungeon_content::{Content, FileData, GamePath, same_name};

use super::output::{Output, Voice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Music,
    Ambient,
    Effects,
    Voice,
}

/// A track that plays in the background.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bgm {
    pub track: String,
    pub channel: Channel,
    pub loops: bool,
    pub crossfades: bool,
}

/// A track that is missing or cannot be decoded is silent. The default one plays on the sound card.
#[derive(Default)]
pub struct Mixer {
    output: Output,
    backgrounds: Vec<Background>,
    /// Each voice has whether it ducks the background.
    sounding: Vec<(Voice, bool)>,
    /// How far the background is ducked, from 0 to 1.
    ducked: f32,
    /// The tracks that the game came without and that have been wanted. Each is `None` until the host supplies it.
    fetched: BTreeMap<GamePath, Option<FileData>>,
    /// Those that the host has yet to hear of.
    requests: Vec<GamePath>,
    /// The last one that was to play once, and has not arrived.
    late: Option<LateSound>,
}

struct LateSound {
    track: String,
    gain: f32,
    ducks: bool,
}

struct Background {
    bgm: Bgm,
    voice: Option<Voice>,
    /// Whether its file has yet to arrive.
    is_late: bool,
    /// How far it has faded in, from 0 to 1.
    fade: f32,
}

impl Mixer {
    /// One that makes no sound, and gives its samples to [`Self::render`].
    pub fn offline(sample_rate: u32) -> Self {
        Self {
            output: Output::samples(sample_rate),
            ..Self::default()
        }
    }

    /// The next samples of an offline mixer, left and right in turn.
    pub fn render(&mut self, stereo: &mut [f32]) {
        self.output.render(stereo);
    }

    /// Plays a track once, at `gain`.
    pub fn play(&mut self, content: &Content, track: &str, gain: f32, ducks: bool) {
        if self.awaits(content, track) {
            self.late = Some(LateSound {
                track: track.to_owned(),
                gain,
                ducks,
            });
        } else if let Some(voice) = self.start(content, track, false, gain) {
            self.sounding.push((voice, ducks));
        }
    }

    /// The files that are wanted, and that the game came without. Each is named once.
    #[doc(hidden)]
    pub fn take_requests(&mut self) -> Vec<GamePath> {
        std::mem::take(&mut self.requests)
    }

    #[doc(hidden)]
    pub fn supply(&mut self, path: GamePath, data: FileData) {
        self.fetched.insert(path, Some(data));
    }

    /// Whether a track's file has yet to arrive. It is asked for if need be.
    fn awaits(&mut self, content: &Content, track: &str) -> bool {
        let Some((path, _)) = content
            .track(track)
            .filter(|(_, file)| file.data.fault().is_some())
        else {
            return false;
        };
        if !self.fetched.contains_key(path) {
            self.requests.push(path.clone());
        }
        self.fetched.entry(path.clone()).or_default().is_none()
    }

    fn start(&mut self, content: &Content, track: &str, loops: bool, gain: f32) -> Option<Voice> {
        let (path, file) = content.track(track)?;
        let data = self
            .fetched
            .get(path)
            .and_then(Option::as_ref)
            .unwrap_or(&file.data);
        self.output.open().ok()?;
        self.output.play(Track::open(path, data, loops).ok()?, gain)
    }

    fn start_what_has_arrived(&mut self, content: &Content) {
        if let Some(LateSound { track, gain, ducks }) = self.late.take() {
            self.play(content, &track, gain, ducks);
        }
        let mut backgrounds = std::mem::take(&mut self.backgrounds);
        for background in &mut backgrounds {
            if background.is_late && !self.awaits(content, &background.bgm.track) {
                background.is_late = false;
                background.fade = 0.0;
                background.voice =
                    self.start(content, &background.bgm.track, background.bgm.loops, 0.0);
            }
        }
        self.backgrounds = backgrounds;
    }

    /// Fills `stereo` with the start of what an offline mixer has been given to play once, and then ends that. So the
    /// tail of one sound is never taken for another. Gives the loudest sample.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn take_peak(&mut self, stereo: &mut [f32]) -> f32 {
        if self.sounding.is_empty() {
            return 0.0;
        }
        self.render(stereo);
        let peak = stereo
            .iter()
            .fold(0.0, |peak: f32, own| peak.max(own.abs()));
        self.sounding.clear();
        // What is ended takes a moment to fade.
        let moment = stereo.len() / 16 * 2;
        self.render(&mut stereo[..moment]);
        peak
    }

    /// Cuts off the voices that are speaking.
    pub(crate) fn hush(&mut self) {
        const SECONDS: f32 = 0.05;
        self.late.take_if(|sound| sound.ducks);
        for (voice, ducks) in self.sounding.iter_mut().filter(|(_, ducks)| *ducks) {
            voice.set_gain(0.0, SECONDS);
            *ducks = false;
        }
    }

    /// Fades towards the `wanted` tracks, and away from all others. `gains` are by [`Channel`].
    pub fn advance(&mut self, content: &Content, wanted: &[Bgm], gains: [f32; 4], seconds: f32) {
        let conditions = content.conditions();
        let towards = |now: f32, is_up: bool, span: f32| {
            (now + if is_up { seconds } else { -seconds } / span.max(f32::EPSILON)).clamp(0.0, 1.0)
        };
        let is_same = |a: &Bgm, b: &Bgm| a.channel == b.channel && same_name(&a.track, &b.track);
        for bgm in wanted {
            if !self
                .backgrounds
                .iter()
                .any(|playing| is_same(&playing.bgm, bgm))
            {
                self.backgrounds.push(Background {
                    bgm: bgm.clone(),
                    voice: None,
                    is_late: true,
                    fade: 0.0,
                });
            }
        }
        self.start_what_has_arrived(content);
        self.sounding.retain(|(voice, _)| !voice.is_over());
        self.ducked = towards(
            self.ducked,
            self.sounding.iter().any(|(_, ducks)| *ducks),
            conditions.float(&audio::DUCK_TIME),
        );
        let duck = 1.0 - self.ducked * (1.0 - conditions.float(&audio::DUCKING));
        self.backgrounds.retain_mut(|playing| {
            let is_wanted = wanted.iter().any(|bgm| is_same(&playing.bgm, bgm));
            let span = if playing.bgm.crossfades {
                conditions.float(&audio::CROSSFADE_TIME)
            } else {
                0.0
            };
            playing.fade = towards(playing.fade, is_wanted, span);
            // The squares of two such gains add up to one, so a crossfade does not dip.
            let gain = (playing.fade * std::f32::consts::FRAC_PI_2).sin()
                * gains[playing.bgm.channel as usize]
                * duck;
            if let Some(voice) = &mut playing.voice {
                voice.set_gain(gain, seconds);
            }
            is_wanted || playing.fade > 0.0
        });
    }
}
