//! What a `.synth` file says. Every number is whole and has a row in a table, which reading, the sliders and the
//! reference all go by.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use strum::{IntoStaticStr, VariantArray};

use super::Notes;
use super::voice::Dice;
use crate::model::JsonObject;

/// A number of a recipe.
pub trait Knob: Copy + Ord + VariantArray {
    fn name(self) -> &'static str;
    fn default_value(self) -> i32;
    fn range(self) -> RangeInclusive<i32>;
    fn unit(self) -> &'static str;
    fn help(self) -> &'static str;
}

macro_rules! knobs {
    ($(#[$doc:meta])* $knob:ident { $($variant:ident, $name:literal, $default:literal, $range:expr, $unit:literal, $help:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
        pub enum $knob {
            $($variant,)*
        }

        impl Knob for $knob {
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn default_value(self) -> i32 {
                match self { $(Self::$variant => $default,)* }
            }

            fn range(self) -> RangeInclusive<i32> {
                match self { $(Self::$variant => $range,)* }
            }

            fn unit(self) -> &'static str {
                match self { $(Self::$variant => $unit,)* }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

knobs! {
    /// A number of the recipe as a whole.
    RecipeKnob {
        Volume, "Volume", 100, 0..=200, "%", "How loud all of it is.";
        Length, "Length", 0, 0..=120_000, "ms", "How long one round lasts. With 0, that is until its last part has ended.";
        Tempo, "Tempo", 120, 30..=400, "bpm", "How many beats of the Notes are played in a minute.";
        Echo, "Echo", 0, 0..=80, "%", "How loud each echo is beside the one before.";
        EchoTime, "Echo Time", 250, 20..=1000, "ms", "The time from one echo to the next.";
        Seed, "Seed", 0, 0..=9999, "", "Another gives other noise, and other moments for the parts that have Times.";
    }
}

knobs! {
    /// A number of one part.
    PartKnob {
        Volume, "Volume", 40, 0..=100, "%", "How loud the part is.";
        Pitch, "Pitch", 440, 20..=8000, "Hz", "The pitch at its start, unless it has Notes. Higher noise is finer.";
        Attack, "Attack", 3, 0..=10_000, "ms", "How long it takes to swell.";
        Hold, "Hold", 80, 0..=10_000, "ms", "How long it then stays loud, unless it has Notes.";
        Sustain, "Sustain", 90, 1..=100, "%", "For how much of its time each of its Notes stays loud.";
        Release, "Release", 120, 0..=10_000, "ms", "How long it takes to die away.";
        Slide, "Slide", 0, -60..=60, "semitones", "How far the pitch has glided by its end.";
        Jump, "Jump", 0, -24..=24, "semitones", "How far the pitch leaps, once.";
        JumpAfter, "Jump After", 60, 0..=2000, "ms", "When it leaps.";
        Vibrato, "Vibrato", 0, 0..=1200, "cents", "How far the pitch wavers either way.";
        Tremolo, "Tremolo", 0, 0..=100, "%", "How far the volume dips.";
        Cycle, "Cycle", 160, 10..=30_000, "ms", "How long one swing of the Vibrato and the Tremolo takes.";
        LowPass, "Low Pass", 20_000, 40..=20_000, "Hz", "Muffles what is higher.";
        HighPass, "High Pass", 0, 0..=10_000, "Hz", "Thins out what is lower.";
        Pan, "Pan", 0, -100..=100, "%", "From the left to the right.";
        Start, "Start", 0, 0..=120_000, "ms", "How long the part waits.";
        Times, "Times", 0, 0..=200, "", "Plays it so many times in each round, at uneven moments.";
        Scatter, "Scatter", 0, 0..=24, "semitones", "How far the pitch of each of those may stray. They stray in loudness and side too.";
    }
}

/// A value for each knob of a table, always within its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings<K>(BTreeMap<K, i32>);

impl<K> Default for Settings<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Knob> Settings<K> {
    pub fn get(&self, knob: K) -> i32 {
        self.0.get(&knob).copied().unwrap_or(knob.default_value())
    }

    pub fn set(&mut self, knob: K, value: i32) {
        let value = value.clamp(*knob.range().start(), *knob.range().end());
        if value == knob.default_value() {
            self.0.remove(&knob);
        } else {
            self.0.insert(knob, value);
        }
    }

    /// Those that are not at their default, in the order of the table.
    pub fn changed(&self) -> impl Iterator<Item = (K, i32)> {
        self.0.iter().map(|(knob, value)| (*knob, *value))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Wave {
    #[default]
    Sine,
    Triangle,
    Square,
    Pulse,
    Saw,
    Bell,
    Noise,
}

/// One instrument. It plays once, or its notes, or several times, or all the time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub name: String,
    pub wave: Wave,
    /// Whether it sounds for as long as the recipe plays, as wind does.
    pub is_steady: bool,
    pub notes: Notes,
    pub settings: Settings<PartKnob>,
    pub(crate) unknown: JsonObject,
}

impl Part {
    /// Whether the knob bears on its sound, as the rest is set.
    pub fn uses(&self, knob: PartKnob, recipe: &Recipe) -> bool {
        use PartKnob::*;
        let is_on = |knob| self.settings.get(knob) != 0;
        let has_notes = !self.is_steady && !self.notes.is_empty();
        let is_plain = !self.is_steady && !has_notes;
        match knob {
            Pitch => !has_notes,
            Hold if self.is_steady => {
                !recipe.is_loop && recipe.settings.get(RecipeKnob::Length) == 0
            }
            Release => !(self.is_steady && recipe.is_loop),
            Hold | Times => is_plain,
            Sustain => has_notes,
            Slide => !self.is_steady,
            JumpAfter => is_on(Jump),
            Cycle => is_on(Vibrato) || is_on(Tremolo),
            Scatter => is_plain && is_on(Times),
            Volume | Attack | Jump | Vibrato | Tremolo | LowPass | HighPass | Pan | Start => true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Whether it is made to go round, as a bed or a tune is.
    pub is_loop: bool,
    pub settings: Settings<RecipeKnob>,
    pub parts: Vec<Part>,
    pub(crate) unknown: JsonObject,
}

impl Recipe {
    pub const MOST_PARTS: usize = 12;
    pub const MOST_BYTES: u64 = 256 << 10;

    /// Whether the knob bears on its sound, as the rest is set.
    pub fn uses(&self, knob: RecipeKnob) -> bool {
        let mut parts = self.parts.iter();
        match knob {
            RecipeKnob::Tempo => parts.any(|part| part.uses(PartKnob::Sustain, self)),
            RecipeKnob::EchoTime => self.settings.get(RecipeKnob::Echo) > 0,
            RecipeKnob::Seed => {
                parts.any(|part| part.wave == Wave::Noise || part.uses(PartKnob::Scatter, self))
            }
            RecipeKnob::Volume | RecipeKnob::Length | RecipeKnob::Echo => true,
        }
    }

    /// One that is like it: all a little higher or lower, longer or shorter, and with other noise.
    pub fn varied(&self, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut varied = self.clone();
        let old_seed = self.settings.get(RecipeKnob::Seed);
        let new_seed = (old_seed + 1 + (dice.fraction() * 9998.0) as i32) % 10_000;
        varied.settings.set(RecipeKnob::Seed, new_seed);
        let scale = |value: i32, octaves: f32| (value as f32 * libm::exp2f(octaves)).round() as i32;
        // The parts move together, so that they stay in tune.
        let mut semitones = (1.0 + 4.0 * dice.fraction())
            .floor()
            .copysign(dice.either_way()) as i32;
        let fits = |by: &i32| {
            self.parts
                .iter()
                .all(|part| part.notes.transposed(*by).is_some())
        };
        semitones = [semitones, -semitones].into_iter().find(fits).unwrap_or(0);
        for part in &mut varied.parts {
            part.notes = part.notes.transposed(semitones).unwrap_or_default();
            let own = &mut part.settings;
            let pitch = scale(own.get(PartKnob::Pitch), semitones as f32 / 12.0);
            own.set(PartKnob::Pitch, pitch);
            let loose = [
                PartKnob::Hold,
                PartKnob::Release,
                PartKnob::Slide,
                PartKnob::Cycle,
                PartKnob::LowPass,
            ];
            for (knob, value) in own.clone().changed() {
                if loose.contains(&knob) {
                    own.set(knob, scale(value, 0.4 * dice.either_way()));
                }
            }
        }
        varied
    }
}
