//! One note of a recipe as it sounds: an oscillator, two filters and an envelope.
//!
//! Sines and powers come from `libm`, and not from the system, so that every machine gives the same samples.

use std::f32::consts::{PI, TAU};

use libm::{exp2f, sinf, tanf};

use super::{Part, PartKnob, StereoFrame, Synth, Wave};

const RATE: f32 = Synth::SAMPLE_RATE as f32;
/// The pitch and the tremolo are worked out again after so many frames.
const CONTROL_FRAMES: u64 = 16;
/// No sound starts or ends faster, since that clicks.
const SHORTEST_RAMP: u64 = 44;
/// Noise takes so many new values in each period of its pitch.
const NOISE_STEPS: f32 = 16.0;

pub(super) fn frames(milliseconds: i32) -> u64 {
    u64::from(milliseconds.unsigned_abs()) * u64::from(Synth::SAMPLE_RATE) / 1000
}

/// SplitMix64. A crate's sequence could change with its version, and every game's sounds with it.
#[derive(Clone, Copy)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(super) fn number(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// From 0 to 1.
    pub(super) fn fraction(&mut self) -> f32 {
        (self.number() >> 40) as f32 / (1 << 24) as f32
    }

    /// From -1 to 1.
    pub(super) fn either_way(&mut self) -> f32 {
        2.0 * self.fraction() - 1.0
    }
}

/// A state-variable filter of two poles, with no resonance.
#[derive(Clone, Copy)]
struct Filter {
    tuning: f32,
    memory: [f32; 2],
}

impl Filter {
    const DAMPING: f32 = std::f32::consts::SQRT_2;

    /// `None` where the knob is at its default, which leaves the sound alone.
    fn of(part: &Part, knob: PartKnob) -> Option<Self> {
        let (_, hertz) = part.settings.changed().find(|(own, _)| *own == knob)?;
        Some(Self {
            tuning: tanf(PI * hertz as f32 / RATE),
            memory: [0.0; 2],
        })
    }

    /// Gives what is below its frequency, and what is above.
    fn split(&mut self, sample: f32) -> (f32, f32) {
        let (tuning, [first, second]) = (self.tuning, self.memory);
        let band = (first + tuning * (sample - second)) / (1.0 + tuning * (tuning + Self::DAMPING));
        let low = second + tuning * band;
        self.memory = [2.0 * band - first, 2.0 * low - second];
        (low, sample - Self::DAMPING * band - low)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Voice {
    wave: Wave,
    pub(super) pitch: f32,
    pub(super) volume: f32,
    /// From -1 on the left to 1 on the right.
    pub(super) pan: f32,
    attack: u64,
    /// The frame at which the release begins.
    pub(super) gate: u64,
    release: u64,
    /// The slide, the jump and the vibrato, in octaves.
    pub(super) slide: f32,
    jump: f32,
    vibrato: f32,
    jump_after: u64,
    tremolo: f32,
    cycle: u64,
    low_pass: Option<Filter>,
    high_pass: Option<Filter>,
    pub(super) dice: Dice,
    age: u64,
    phase: f32,
    /// How far the phase moves in a frame.
    step: f32,
    dip: f32,
    noise: f32,
}

/// Rounds off a jump of a wave at phase 0, whose overtones would otherwise fold back as false notes.
fn rounded_edge(phase: f32, step: f32) -> f32 {
    if phase < step {
        -(1.0 - phase / step) * (1.0 - phase / step)
    } else if phase > 1.0 - step {
        (1.0 + (phase - 1.0) / step) * (1.0 + (phase - 1.0) / step)
    } else {
        0.0
    }
}

impl Voice {
    /// The part, played once as it is written.
    pub(super) fn new(part: &Part) -> Self {
        let number = |knob| part.settings.get(knob) as f32;
        let span = |knob| frames(part.settings.get(knob));
        let attack = span(PartKnob::Attack).max(SHORTEST_RAMP);
        Self {
            wave: part.wave,
            pitch: number(PartKnob::Pitch),
            volume: number(PartKnob::Volume) / 100.0,
            pan: number(PartKnob::Pan) / 100.0,
            attack,
            gate: attack + span(PartKnob::Hold),
            release: span(PartKnob::Release).max(SHORTEST_RAMP),
            slide: number(PartKnob::Slide) / 12.0,
            jump: number(PartKnob::Jump) / 12.0,
            vibrato: number(PartKnob::Vibrato) / 1200.0,
            jump_after: span(PartKnob::JumpAfter),
            tremolo: number(PartKnob::Tremolo) / 100.0,
            cycle: span(PartKnob::Cycle),
            low_pass: Filter::of(part, PartKnob::LowPass),
            high_pass: Filter::of(part, PartKnob::HighPass),
            dice: Dice::new(0),
            age: 0,
            phase: 0.0,
            step: 0.0,
            dip: 1.0,
            noise: 0.0,
        }
    }

    pub(super) fn length(&self) -> u64 {
        self.gate.saturating_add(self.release)
    }

    pub(super) fn is_over(&self) -> bool {
        self.age >= self.length()
    }

    /// Whether it has begun to die away, or will.
    pub(super) fn has_end(&self) -> bool {
        self.gate < u64::MAX
    }

    fn tune(&mut self) {
        let swing = TAU * (self.age % self.cycle) as f32 / self.cycle as f32;
        let mut octaves = self.slide * (self.age as f32 / self.length() as f32);
        if self.age >= self.jump_after {
            octaves += self.jump;
        }
        if self.vibrato > 0.0 {
            octaves += self.vibrato * sinf(swing);
        }
        if self.tremolo > 0.0 {
            let depth = sinf(swing / 2.0);
            self.dip = 1.0 - self.tremolo * depth * depth;
        }
        let step = self.pitch * exp2f(octaves) / RATE;
        self.step = match self.wave {
            Wave::Noise => (NOISE_STEPS * step).min(1.0),
            _ => step.min(0.45),
        };
    }

    fn oscillate(&mut self, envelope: f32) -> f32 {
        let (phase, step) = (self.phase, self.step);
        self.phase += step;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
            if self.wave == Wave::Noise {
                self.noise = self.dice.either_way();
            }
        }
        let pulse = |width: f32| {
            let level = if phase < width { 1.0 } else { -1.0 };
            let after = phase - width + if phase < width { 1.0 } else { 0.0 };
            level + rounded_edge(phase, step) - rounded_edge(after, step) - (2.0 * width - 1.0)
        };
        // The bright waves are scaled, so that all are about as loud.
        match self.wave {
            Wave::Sine => sinf(TAU * phase),
            Wave::Triangle => 1.0 - 4.0 * (phase - 0.5).abs(),
            Wave::Square => 0.6 * pulse(0.5),
            Wave::Pulse => 0.6 * pulse(0.25),
            Wave::Saw => 0.8 * (2.0 * phase - 1.0 - rounded_edge(phase, step)),
            // Its overtones fade before its note does.
            Wave::Bell => sinf(TAU * phase + 1.2 * envelope * sinf(3.0 * TAU * phase)),
            Wave::Noise => self.noise,
        }
    }

    pub(super) fn next_frame(&mut self) -> StereoFrame {
        if self.age.is_multiple_of(CONTROL_FRAMES) {
            self.tune();
        }
        let swell = (self.age.min(self.gate) as f32 / self.attack as f32).min(1.0);
        let left = 1.0 - self.age.saturating_sub(self.gate) as f32 / self.release as f32;
        let envelope = swell * left * left;
        let mut sample = self.oscillate(envelope);
        if let Some(filter) = &mut self.low_pass {
            sample = filter.split(sample).0;
        }
        if let Some(filter) = &mut self.high_pass {
            sample = filter.split(sample).1;
        }
        self.age += 1;
        sample *= envelope * self.dip * self.volume;
        [1.0 - self.pan, 1.0 + self.pan].map(|side| sample * side.min(1.0))
    }
}
