//! A track that is decoded as it plays. That needs no thread of its own, and a loop has no gap.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use dungeon_content::sound::Track;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

/// How long a sound that is stopped takes to fade, so that it does not click.
const STOP_SECONDS: f32 = 0.01;

pub(super) struct Stream {
    track: Track,
    /// What is heard lies between the second and the third, `fraction` of the way.
    window: [Frame; 4],
    fraction: f64,
    /// How many frames of silence have followed the track's end into the window.
    past_end: usize,
    gain: f32,
    /// The gain that it is moving to, and by how much in a second.
    target: f32,
    slope: f32,
    played: f64,
    controls: Arc<Controls>,
}

/// A sound that is playing. It stops when this is dropped.
pub(super) struct Voice(Arc<Controls>);

/// What the game's thread and the sound card's share.
#[derive(Default)]
struct Controls {
    gain: AtomicFloat,
    fade_seconds: AtomicFloat,
    played_seconds: AtomicFloat,
    is_stopped: AtomicBool,
    is_over: AtomicBool,
}

#[derive(Default)]
struct AtomicFloat(AtomicU32);

impl AtomicFloat {
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

impl Stream {
    pub(super) fn new(track: Track, gain: f32) -> Self {
        let mut stream = Self {
            track,
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            past_end: 0,
            gain,
            target: gain,
            slope: 0.0,
            played: 0.0,
            controls: Arc::default(),
        };
        stream.controls.gain.set(gain);
        for _ in 0..3 {
            stream.shift_window();
        }
        stream
    }

    fn shift_window(&mut self) {
        let next = self.track.next_frame();
        self.past_end += usize::from(next.is_none());
        let [left, right] = next.unwrap_or_default();
        self.window = [
            self.window[1],
            self.window[2],
            self.window[3],
            Frame::new(left, right),
        ];
    }
}

impl SoundData for Stream {
    type Error = std::convert::Infallible;
    type Handle = Voice;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Voice), Self::Error> {
        let voice = Voice(self.controls.clone());
        Ok((Box::new(self), voice))
    }
}

impl Sound for Stream {
    fn on_start_processing(&mut self) {
        let target = self.controls.gain.get();
        if target != self.target {
            self.target = target;
            self.slope =
                (target - self.gain).abs() / self.controls.fade_seconds.get().max(f32::EPSILON);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _info: &Info) {
        let step = dt * f64::from(self.track.sample_rate());
        let most_change = self.slope * dt as f32;
        for frame in out.iter_mut() {
            self.gain += (self.target - self.gain).max(-most_change).min(most_change);
            let [previous, current, next, after] = self.window;
            *frame =
                interpolate_frame(previous, current, next, after, self.fraction as f32) * self.gain;
            self.fraction += step;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.shift_window();
            }
        }
        self.played += dt * out.len() as f64;
        self.controls.played_seconds.set(self.played as f32);
        self.controls.is_over.store(self.finished(), Relaxed);
    }

    fn finished(&self) -> bool {
        self.past_end >= self.window.len()
            || self.controls.is_stopped.load(Relaxed) && self.gain == 0.0
    }
}

impl Voice {
    /// Fades to `gain` in that time.
    pub(super) fn set_gain(&mut self, gain: f32, seconds: f32) {
        self.0.fade_seconds.set(seconds);
        self.0.gain.set(gain);
    }

    pub(super) fn is_over(&self) -> bool {
        self.0.is_over.load(Relaxed)
    }

    pub(super) fn played_seconds(&self) -> f32 {
        self.0.played_seconds.get()
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.set_gain(0.0, STOP_SECONDS);
        self.0.is_stopped.store(true, Relaxed);
    }
}
