//! Frames that last unequally, in a game where all last as long.

use super::Importer;
use crate::Image;
use crate::exchange::ImportResult;

impl Importer<'_> {
    /// Turns frames with their milliseconds into frames that all last as long, by repeating the long ones.
    pub(in crate::exchange) fn evenly_timed(
        &mut self,
        name: &str,
        frames: Vec<(Image, u32)>,
    ) -> ImportResult<Vec<Image>> {
        const MOST_REPEATS: u32 = 8;
        let rate = self
            .content()
            .conditions()
            .count(&crate::conditions::animation::IDLE_RATE);
        let shortest = frames
            .iter()
            .map(|(_, milliseconds)| *milliseconds)
            .min()
            .unwrap_or(1)
            .max(1);
        if frames.len() > 1 && shortest != 1000 / rate.max(1) {
            self.warn(format!(
                "Animations play at the game's rate, {rate} frames a second, not at their own"
            ));
        }
        let repeats = |milliseconds: u32| {
            (milliseconds.saturating_add(shortest / 2) / shortest).clamp(1, MOST_REPEATS)
        };
        if frames
            .iter()
            .any(|(_, milliseconds)| *milliseconds != shortest)
        {
            self.warn_of(
                "Where frames last unequally, the long ones are repeated",
                name,
            );
        }
        self.count_pixels(
            frames
                .iter()
                .map(|(frame, milliseconds)| {
                    crate::Surface::size(frame).count() * u64::from(repeats(*milliseconds) - 1)
                })
                .sum(),
        )?;
        Ok(frames
            .into_iter()
            .flat_map(|(frame, milliseconds)| {
                std::iter::repeat_n(frame, repeats(milliseconds) as usize)
            })
            .collect())
    }
}
