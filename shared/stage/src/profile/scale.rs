//! The settings that make something faster or larger than the game has it.

use dungeon_content::language::Saying;

use super::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    TextSpeed,
    TextSize,
    BattleSpeed,
}

impl Scale {
    pub(crate) const ALL: [Self; 3] = [Self::TextSpeed, Self::TextSize, Self::BattleSpeed];

    pub(crate) fn label(self) -> Saying {
        match self {
            Self::TextSpeed => Saying::TextSpeed,
            Self::TextSize => Saying::TextSize,
            Self::BattleSpeed => Saying::BattleSpeed,
        }
    }

    /// What there is to choose from, each with its percentage.
    fn steps(self) -> [(Saying, u16); 4] {
        match self {
            Self::TextSpeed => [
                (Saying::Slow, 50),
                (Saying::Normal, 100),
                (Saying::Fast, 200),
                (Saying::AtOnce, u16::MAX),
            ],
            Self::TextSize => [
                (Saying::Small, 85),
                (Saying::Normal, 100),
                (Saying::Large, 125),
                (Saying::Largest, 150),
            ],
            Self::BattleSpeed => [
                (Saying::Slow, 70),
                (Saying::Normal, 100),
                (Saying::Fast, 150),
                (Saying::Fastest, 250),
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

    pub(crate) fn step_name(&self, scale: Scale) -> Saying {
        scale.steps()[self.step(scale)].0
    }

    /// Goes that many steps on, and round at either end.
    pub(crate) fn turn(&mut self, scale: Scale, by: i32) {
        let steps = scale.steps();
        let step = (self.step(scale) as i32 + by).rem_euclid(steps.len() as i32);
        self.scales[scale as usize] = steps[step as usize].1;
    }
}
