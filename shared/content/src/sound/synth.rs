//! Playing a recipe. A loop has no seam, because nothing starts afresh: notes and echoes ring on into the next round.

use super::notes::PULSES;
use super::voice::{Dice, Voice, frames};
use super::{Part, PartKnob, Recipe, RecipeKnob, StereoFrame};

/// So many notes sound at once, which bounds the work for each frame. One more is left out, unless it is steady.
const MOST_VOICES: usize = 32;
/// A part has so many notes in a round, which lasts so many milliseconds, at most.
const MOST_ONSETS: usize = 2048;
const LONGEST_ROUND: i32 = 120_000;
/// An echo that is quieter is not waited for.
const FAINTEST_ECHO: f32 = 0.002;
/// What is louder is squeezed into the room that is left, and so never clips.
const KNEE: f32 = 0.8;

/// A note, and the frame of each round at which it starts.
#[derive(Clone)]
struct Onset {
    frame: u64,
    voice: Voice,
}

/// The frames of a recipe.
#[derive(Clone)]
pub struct Synth {
    onsets: Vec<Onset>,
    next_onset: usize,
    voices: Vec<Voice>,
    round: u64,
    /// How many frames it has if it is played once.
    length: u64,
    loops: bool,
    frame: u64,
    volume: f32,
    echo: f32,
    /// What was heard in the last Echo Time, as a ring.
    echoes: Vec<StereoFrame>,
}

fn frames_of_pulses(recipe: &Recipe, pulses: u32) -> u64 {
    let tempo = u64::from(recipe.settings.get(RecipeKnob::Tempo).unsigned_abs());
    u64::from(pulses) * frames(60_000) / (tempo * u64::from(PULSES))
}

/// How many frames there are from the start of one round to that of the next.
fn round_of(recipe: &Recipe) -> u64 {
    let length = recipe.settings.get(RecipeKnob::Length);
    if length > 0 {
        return frames(length);
    }
    let end = |part: &Part| {
        frames(part.settings.get(PartKnob::Start))
            + match part.notes.pulses() {
                0 => Voice::new(part).length(),
                pulses => frames_of_pulses(recipe, pulses),
            }
    };
    let longest = recipe.parts.iter().map(end).max();
    longest.unwrap_or(1).min(frames(LONGEST_ROUND))
}

/// A part's notes, over and over until the round is full.
fn add_notes(recipe: &Recipe, part: &Part, round: u64, onsets: &mut Vec<Onset>) {
    let (start, plain) = (frames(part.settings.get(PartKnob::Start)), Voice::new(part));
    let sustain = u64::from(part.settings.get(PartKnob::Sustain).unsigned_abs());
    let (mut pulses, first) = (0, onsets.len());
    for step in part.notes.steps.iter().cycle() {
        let frame = start + frames_of_pulses(recipe, pulses);
        if frame >= round || onsets.len() - first >= MOST_ONSETS {
            return;
        }
        pulses += step.pulses;
        for key in &step.keys {
            let mut voice = plain;
            voice.pitch = 440.0 * libm::exp2f((key - 69) as f32 / 12.0);
            voice.gate = frames_of_pulses(recipe, step.pulses) * sustain / 100;
            onsets.push(Onset { frame, voice });
        }
    }
}

/// Each of a part's Times falls somewhere in a share of the round of its own, so that they never bunch.
fn add_scattered(part: &Part, round: u64, dice: &mut Dice, onsets: &mut Vec<Onset>) {
    let times = u64::from(part.settings.get(PartKnob::Times).unsigned_abs());
    let start = frames(part.settings.get(PartKnob::Start));
    let scatter = part.settings.get(PartKnob::Scatter) as f32;
    let share = round.saturating_sub(start) / times;
    for index in 0..times {
        let mut voice = Voice::new(part);
        let frame = start + index * share + (dice.fraction() * share as f32) as u64;
        if scatter > 0.0 {
            voice.pitch *= libm::exp2f(dice.either_way() * scatter / 12.0);
            voice.volume *= 1.0 - 0.5 * dice.fraction();
            voice.pan = (voice.pan + 0.7 * dice.either_way()).clamp(-1.0, 1.0);
        }
        onsets.push(Onset { frame, voice });
    }
}

impl Synth {
    pub const SAMPLE_RATE: u32 = 44_100;

    pub fn new(recipe: &Recipe, loops: bool) -> Self {
        let round = round_of(recipe);
        let seed = u64::from(recipe.settings.get(RecipeKnob::Seed).unsigned_abs());
        let mut onsets = Vec::new();
        for (index, part) in (0..).zip(&recipe.parts) {
            let mut dice = Dice::new(seed << 8 | index);
            let first = onsets.len();
            let frame = frames(part.settings.get(PartKnob::Start));
            let mut voice = Voice::new(part);
            if part.is_steady {
                voice.slide = 0.0;
                voice.gate = if loops {
                    u64::MAX
                } else {
                    round.saturating_sub(frame)
                };
                onsets.push(Onset { frame, voice });
            } else if !part.notes.is_empty() {
                add_notes(recipe, part, round, &mut onsets);
            } else if part.settings.get(PartKnob::Times) > 0 {
                add_scattered(part, round, &mut dice, &mut onsets);
            } else {
                onsets.push(Onset { frame, voice });
            }
            for onset in &mut onsets[first..] {
                onset.voice.dice = Dice::new(dice.number());
            }
        }
        onsets.retain(|onset| onset.frame < round);
        onsets.sort_by_key(|onset| onset.frame);

        let echo = recipe.settings.get(RecipeKnob::Echo) as f32 / 100.0;
        let echo_frames = frames(recipe.settings.get(RecipeKnob::EchoTime));
        let heard_echoes = std::iter::successors(Some(echo), |last| Some(last * echo))
            .take_while(|level| *level > FAINTEST_ECHO)
            .count() as u64;
        let ends = onsets.iter().filter(|onset| onset.voice.has_end());
        let last_end = ends.map(|onset| onset.frame + onset.voice.length()).max();
        Self {
            length: round.max(last_end.unwrap_or(0) + heard_echoes * echo_frames),
            onsets,
            next_onset: 0,
            voices: Vec::with_capacity(MOST_VOICES + recipe.parts.len()),
            round,
            loops,
            frame: 0,
            volume: recipe.settings.get(RecipeKnob::Volume) as f32 / 100.0,
            echo,
            echoes: vec![[0.0; 2]; if echo > 0.0 { echo_frames as usize } else { 1 }],
        }
    }

    /// How many frames it has, or one round of it if it loops.
    pub fn frame_count(&self) -> u64 {
        if self.loops { self.round } else { self.length }
    }

    fn start_voices(&mut self) {
        let place = self.frame % self.round;
        if place == 0 && self.loops {
            self.next_onset = 0;
        }
        while let Some(onset) = self.onsets.get(self.next_onset)
            && onset.frame <= place
        {
            let starts = if onset.voice.has_end() {
                self.voices.len() < MOST_VOICES
            } else {
                self.frame < self.round
            };
            if starts {
                self.voices.push(onset.voice);
            }
            self.next_onset += 1;
        }
    }
}

fn limited(sample: f32) -> f32 {
    let over = sample.abs() - KNEE;
    if over <= 0.0 {
        return sample;
    }
    (KNEE + (1.0 - KNEE) * over / (over + 1.0 - KNEE)).copysign(sample)
}

impl Iterator for Synth {
    type Item = StereoFrame;

    fn next(&mut self) -> Option<StereoFrame> {
        if !self.loops && self.frame >= self.length {
            return None;
        }
        self.start_voices();
        let place = (self.frame % self.echoes.len() as u64) as usize;
        // Echoes cross from side to side. The faintest are dropped, since tiny floats are slow.
        let [right, left] = self.echoes[place].map(|old| {
            if old.abs() < 1e-9 {
                0.0
            } else {
                old * self.echo
            }
        });
        let mut sum = [left, right];
        self.voices.retain_mut(|voice| {
            let [left, right] = voice.next_frame();
            sum = [sum[0] + left, sum[1] + right];
            !voice.is_over()
        });
        self.echoes[place] = sum;
        self.frame += 1;
        Some(sum.map(|sample| limited(sample * self.volume)))
    }
}
