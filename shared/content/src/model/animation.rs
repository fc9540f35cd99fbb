//! Lists of images shown in turn.

use std::collections::BTreeMap;

use crate::{Content, fold, same_name};

/// Image names, without `.csv`. The empty list is the Empty animation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Animation(pub(crate) Vec<String>);

impl Animation {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn new<S: AsRef<str>>(frames: impl IntoIterator<Item = S>) -> Self {
        let stems = frames
            .into_iter()
            .map(|frame| image_stem(frame.as_ref()).to_owned());
        Self(stems.filter(|stem| !stem.is_empty()).collect())
    }

    /// Reads `a.csv,b.csv` or `sprite:a.csv,b.csv`.
    pub fn parse(text: &str) -> Self {
        let list = match text.split_once(':') {
            Some((token, list)) if token.trim().eq_ignore_ascii_case("sprite") => list,
            _ => text,
        };
        Self::new(list.split(','))
    }

    pub fn frames(&self) -> &[String] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The image shown after `count` changes of frame.
    pub fn frame(&self, count: u64) -> Option<&str> {
        Some(&self.0[count.checked_rem(self.0.len() as u64)? as usize])
    }

    /// Picks from an actor's `Animations` the one for a state such as `walk` in a direction, or else in any.
    pub fn for_state<'a>(
        animations: &'a [(String, Self)],
        state: &str,
        direction: &str,
    ) -> Option<&'a Self> {
        let named = |name: &str| {
            animations
                .iter()
                .find(|(known, frames)| same_name(known, name) && !frames.is_empty())
        };
        if animations.is_empty() {
            return None;
        }
        named(&format!("{state} {direction}"))
            .or_else(|| named(state))
            .map(|(_, frames)| frames)
    }

    /// A short name: `torch` for `torch_1`, `torch_2`.
    pub fn label(&self) -> &str {
        match self.0.as_slice() {
            [] => "Empty",
            [only] => only,
            [first, ..] => Self::split_frame_name(first).map_or(first, |(group, _)| group),
        }
    }

    /// `torch` and 2, from `torch_2`.
    pub fn split_frame_name(image: &str) -> Option<(&str, u32)> {
        let (group, number) = image.rsplit_once('_')?;
        Some((group, number.parse().ok()?)).filter(|_| !group.is_empty())
    }

    /// The frames as files write them.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|frame| format!("{frame}.csv"))
    }
}

/// An image is referred to with or without `.csv`.
pub(crate) fn image_stem(reference: &str) -> &str {
    let reference = reference.trim();
    match reference.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("csv") => stem,
        _ => reference,
    }
}

impl Content {
    /// Every image once, by name, with `torch_1`, `torch_2`, … together as one animation.
    pub fn animations(&self) -> Vec<Animation> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for name in self.images().names() {
            let split = Animation::split_frame_name(name);
            let (group, number) = split.unwrap_or((name, 0));
            groups
                .entry((fold(group), split.is_some()))
                .or_default()
                .push((number, name.as_str()));
        }
        let in_order = |mut frames: Vec<(u32, &str)>| {
            frames.sort_unstable();
            Animation::new(frames.into_iter().map(|(_, name)| name))
        };
        groups.into_values().map(in_order).collect()
    }
}

/// Gives `pip` and `walk up` for `pip_walk_up`. A name with a direction alone, such as `pip_up`, is of standing.
fn split_state(label: &str) -> Option<(&str, String)> {
    fn last_word(text: &str) -> Option<(&str, String)> {
        text.rsplit_once(['_', '-', ' '])
            .map(|(rest, word)| (rest, word.to_lowercase()))
    }
    let is_state =
        |(_, word): &(&str, String)| ["idle", "walk", "attack", "hurt"].contains(&word.as_str());
    let (rest, word) = last_word(label)?;
    if crate::Direction::named(&word).is_none() {
        return Some((rest, word)).filter(is_state);
    }
    let (character, state) = last_word(rest)
        .filter(is_state)
        .unwrap_or((rest, "idle".to_owned()));
    Some((character, format!("{state} {word}")))
}

impl Content {
    /// The characters that images are named for, as by `pip_walk_up_1`, each with its animations by state.
    pub fn characters(&self) -> Vec<(String, Vec<(String, Animation)>)> {
        let mut characters = BTreeMap::<String, (String, Vec<_>)>::new();
        let animations = self.animations();
        let stem = |frames: &Animation| {
            frames.frame(0).map(|first| {
                Animation::split_frame_name(first)
                    .map_or(first, |(stem, _)| stem)
                    .to_owned()
            })
        };
        for frames in &animations {
            if let Some((name, state)) = stem(frames).as_deref().and_then(split_state) {
                characters
                    .entry(fold(name).into_owned())
                    .or_insert_with(|| (name.to_owned(), Vec::new()))
                    .1
                    .push((state, frames.clone()));
            }
        }
        // Images of the character's name alone are how it stands, unless others say.
        for frames in &animations {
            if let Some((_, states)) =
                stem(frames).and_then(|stem| characters.get_mut(fold(&stem).as_ref()))
            {
                states.push(("idle".to_owned(), frames.clone()));
            }
        }
        let walks = |(_, states): &(String, Vec<(String, Animation)>)| {
            states.iter().any(|(state, _)| state.starts_with("walk")) || states.len() >= 4
        };
        characters.into_values().filter(walks).collect()
    }
}
