//! The pattern sets and saved stamps of the open game, read once for each change of their files.

use std::rc::Rc;

use dungeon_content::patterns::{PatternSet, PatternValue};
use dungeon_content::{Content, Position, SavedStamp, Surface, same_name};
use egui::Color32;

use super::pane::Pane;
use super::selected::Copied;
use super::selection::{PendingPick, Selection};
use super::session::Session;

#[derive(Default)]
pub(crate) struct Brushes {
    source: Option<Content>,
    pub(crate) sets: Vec<PatternSet>,
    /// Why there are no sets, if their file cannot be read.
    pub(crate) fault: Option<String>,
    pub(crate) stamps: Vec<(String, SavedStamp)>,
}

/// One value of a pattern set, as something to paint with.
#[derive(Clone, PartialEq)]
pub(crate) struct PatternBrush {
    pub(crate) set: String,
    pub(crate) value: String,
}

impl std::fmt::Display for PatternBrush {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} · {}", self.value, self.set)
    }
}

impl Brushes {
    pub(crate) fn set(&self, name: &str) -> Option<&PatternSet> {
        self.sets.iter().find(|set| same_name(&set.name, name))
    }

    /// The set that was chosen last, else one that the open map is drawn by, else the first.
    pub(crate) fn current_set(
        &self,
        content: &Content,
        selection: &Selection,
    ) -> Option<&PatternSet> {
        let map = selection.map(content);
        let of_map = || {
            self.sets
                .iter()
                .find(|set| map.is_some_and(|(_, map)| map.plan_of(&set.name).is_some()))
        };
        self.set(&selection.pattern_set)
            .or_else(of_map)
            .or(self.sets.first())
    }
}

/// The colour of the tile that stands for a value.
pub(crate) fn value_color(content: &Content, value: &PatternValue) -> Color32 {
    content.image(&value.tile).map_or(Color32::GRAY, |image| {
        let middle = Position::new(
            image.size().width as i32 / 2,
            image.size().height as i32 / 2,
        );
        let [red, green, blue, _] = image.get(middle).0;
        Color32::from_rgb(red, green, blue)
    })
}

impl Session {
    pub(crate) fn update_brushes(&mut self) {
        let content = self.game.document.content();
        if !self
            .brushes
            .source
            .as_ref()
            .is_some_and(|known| known.shares_brushes_with(content))
        {
            let (sets, stamps) = (content.pattern_sets(), content.saved_stamps().into_iter());
            self.brushes = Brushes {
                source: Some(content.clone()),
                fault: sets.as_ref().err().map(ToString::to_string),
                sets: sets.unwrap_or_default(),
                stamps: stamps
                    .map(|(name, stamp)| (name.to_owned(), stamp))
                    .collect(),
            };
            self.brushes
                .stamps
                .sort_by_key(|(_, stamp)| stamp.key.unwrap_or(u8::MAX));
        }
        let value_of =
            |brush: &PatternBrush| self.brushes.set(&brush.set)?.value_index(&brush.value);
        self.selection
            .pattern
            .take_if(|brush| value_of(brush).is_none());
    }

    /// Makes each click on the map put a saved stamp down, until Esc.
    pub(crate) fn take_stamp(&mut self, is_wanted: impl Fn(&str, &SavedStamp) -> bool) {
        let Some((name, stamp)) = self
            .brushes
            .stamps
            .iter()
            .find(|(name, stamp)| is_wanted(name, stamp))
        else {
            return;
        };
        match stamp.clip() {
            Ok(clip) => {
                let copied = Copied::Map(Rc::new(clip));
                self.selection.held_stamp = Some((name.clone(), copied.clone()));
                self.selection.pending_pick = Some(PendingPick::Paste(copied));
                self.preferences.layout.show(Pane::Map);
            }
            Err(error) => self.toasts.refusal(error),
        }
    }
}
