//! The settings that make something faster or larger than the game has it.

use super::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    TextSpeed,
    TextSize,
    BattleSpeed,
}

impl Scale {
    pub(crate) const ALL: [Self; 3] = [Self::TextSpeed, Self::TextSize, Self::BattleSpeed];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::TextSpeed => "Text speed",
            Self::TextSize => "Text size",
            Self::BattleSpeed => "Battle speed",
        }
    }

    /// What there is to choose from, each with its percentage.
    fn steps(self) -> [(&'static str, u16); 4] {
        match self {
            Self::TextSpeed => [
                ("Slow", 50),
                ("Normal", 100),
                ("Fast", 200),
                ("At once", u16::MAX),
            ],
            Self::TextSize => [
                ("Small", 85),
                ("Normal", 100),
                ("Large", 125),
                ("Largest", 150),
            ],
            Self::BattleSpeed => [
                ("Slow", 70),
                ("Normal", 100),
                ("Fast", 150),
                ("Fastest", 250),
            ],
        }
    }
}

impl Settings {
    /// The step that is nearest to what the file had.
    fn step(&self, scale: Scale) -> usize {
        let distance = |index: &usize| {
            scale.steps()[*index]
                .1
                .abs_diff(self.scales[scale as usize])
        };
        (0..scale.steps().len()).min_by_key(distance).unwrap_or(0)
    }

    pub(crate) fn factor(&self, scale: Scale) -> f32 {
        match scale.steps()[self.step(scale)].1 {
            u16::MAX => f32::INFINITY,
            percent => f32::from(percent) / 100.0,
        }
    }

    pub(crate) fn step_name(&self, scale: Scale) -> &'static str {
        scale.steps()[self.step(scale)].0
    }

    /// Goes that many steps on, and round at either end.
    pub(crate) fn turn(&mut self, scale: Scale, by: i32) {
        let steps = scale.steps();
        let step = (self.step(scale) as i32 + by).rem_euclid(steps.len() as i32);
        self.scales[scale as usize] = steps[step as usize].1;
    }
}
