//! A player's saves: the numbered ones, and the automatic one. A game of format 1 has only the first.

use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_content::conditions::saves;
use dungeon_content::{Format, fold};
use serde::{Deserialize, Serialize};

use super::{Member, Save};
use crate::{Card, Event, Game, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SaveSlot(u8);

/// What has asked for the automatic save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Occasion {
    NewMap,
    Rule,
}

#[derive(Clone, Default)]
pub(crate) struct Saves {
    by_slot: BTreeMap<SaveSlot, Arc<Save>>,
    /// The one that Continue goes back to.
    last: Option<SaveSlot>,
    /// Where this run was last saved or was loaded from, unless that is the automatic one.
    pub(crate) own_slot: Option<SaveSlot>,
    /// A game that is only being searched makes no automatic one.
    pub(crate) are_off: bool,
}

impl SaveSlot {
    pub const AUTOMATIC: Self = Self(0);
    const MOST: u8 = 9;

    /// Every slot that any game can have.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::MOST).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }
}

impl Default for SaveSlot {
    fn default() -> Self {
        Self(1)
    }
}

#[doc(hidden)]
impl Save {
    pub fn slot(&self) -> SaveSlot {
        self.slot
    }

    pub fn in_slot(self, slot: SaveSlot) -> Self {
        Self { slot, ..self }
    }
}

impl Game {
    /// What Continue goes back to.
    pub fn last_save(&self) -> Option<&Save> {
        self.save_in(self.saves.last?)
    }

    pub(crate) fn save_in(&self, slot: SaveSlot) -> Option<&Save> {
        self.saves.by_slot.get(&slot).map(AsRef::as_ref)
    }

    pub(crate) fn older_saves(&self) -> impl Iterator<Item = &Save> {
        let all = self.saves.by_slot.values().map(AsRef::as_ref);
        all.filter(|save| Some(save.slot) != self.saves.last)
    }

    /// Gives Continue a save from an earlier run, unless it has a later one.
    pub fn offer_save(&mut self, save: Save) {
        if self.last_save().is_none_or(|last| last.order <= save.order) {
            self.saves.last = Some(save.slot);
        }
        self.saves.by_slot.insert(save.slot, save.into());
        // So that the cursor is on Continue.
        if self.mode() == Mode::Title {
            self.show_title();
        }
    }

    /// A save from elsewhere as this player's latest, in a slot that is free, or else in the first.
    #[doc(hidden)]
    pub fn as_latest(&self, save: Save) -> Save {
        let slot = self.free_slot().filter(|_| self.has_several_saves());
        Save {
            slot: slot.unwrap_or_default(),
            order: self.next_order(),
            ..save
        }
    }

    fn next_order(&self) -> u64 {
        let orders = self.saves.by_slot.values().map(|save| save.order);
        orders
            .max()
            .unwrap_or(0)
            .saturating_add(self.has_several_saves().into())
    }

    pub(crate) fn has_several_saves(&self) -> bool {
        self.world.format == Format::Two
    }

    /// Those that a player may save in.
    pub(crate) fn numbered_slots(&self) -> impl Iterator<Item = SaveSlot> + use<> {
        SaveSlot::all()
            .skip(1)
            .take(self.count(&saves::COUNT) as usize)
    }

    /// Those that hold a save, the automatic one first.
    pub(crate) fn full_slots(&self) -> impl ExactSizeIterator<Item = SaveSlot> {
        self.saves.by_slot.keys().copied()
    }

    fn free_slot(&self) -> Option<SaveSlot> {
        self.numbered_slots()
            .find(|slot| self.save_in(*slot).is_none())
    }

    /// What Save does. It never writes over the save of another run unasked.
    pub(crate) fn save_in_own_slot(&mut self) {
        let own = self.saves.own_slot.or_else(|| self.free_slot());
        match own.filter(|_| self.has_several_saves()) {
            None if self.has_several_saves() => self.open_card(Card::SaveAs),
            slot => self.save_by_hand(slot.unwrap_or_default()),
        }
    }

    pub(crate) fn save_by_hand(&mut self, slot: SaveSlot) {
        self.state.pages.clear();
        self.saves.own_slot = Some(slot);
        self.keep_save(slot);
        self.events.push(Event::Saved);
    }

    fn keep_save(&mut self, slot: SaveSlot) {
        let save = Save {
            slot,
            order: self.next_order(),
            ..self.save()
        };
        self.saves.by_slot.insert(slot, save.into());
        self.saves.last = Some(slot);
    }

    pub(crate) fn save_at_new_map(&mut self) {
        if self.has_several_saves() && self.content().conditions().get(&saves::AT_EACH_MAP) {
            self.state.story.save.get_or_insert(Occasion::NewMap);
        }
    }

    /// Call it when no rule is left to run.
    pub(crate) fn save_if_due(&mut self) {
        let is_free = self.state.battle.is_none();
        if let Some(occasion) = self.state.story.save.take_if(|_| is_free)
            && !self.saves.are_off
        {
            self.keep_save(SaveSlot::AUTOMATIC);
            self.events.push(match occasion {
                Occasion::NewMap => Event::SavedOnTheWay,
                Occasion::Rule => Event::Saved,
            });
        }
    }

    /// With `None`, the latest.
    pub(crate) fn load_slot(&mut self, slot: Option<SaveSlot>) {
        let slot = slot.or(self.saves.last);
        if let Some(save) = slot.and_then(|slot| self.saves.by_slot.get(&slot)).cloned() {
            self.load(&save);
            self.saves.own_slot = slot.filter(|slot| *slot != SaveSlot::AUTOMATIC);
        }
    }

    /// The game as a save has it, to make its picture of.
    #[doc(hidden)]
    pub fn at_save(&self, slot: SaveSlot) -> Option<Self> {
        let save = self.save_in(slot)?;
        let mut game = self.clone();
        game.load(save);
        Some(game)
    }

    /// What players see its map called, and how long its run had been played.
    pub(crate) fn describe_save(&self, save: &Save) -> (String, u64) {
        let of_id = |id: &str| {
            let mut actors = save.actors.iter();
            actors
                .find(|(own, _)| fold(own) == fold(id))
                .map(|(_, difference)| difference)
        };
        let leader = match save.party.first() {
            Some(Member::Id(id)) => of_id(id),
            Some(Member::Made(index)) => save.made.get(*index),
            None => of_id(&self.world.actors[self.world.party[0].0].id),
        };
        let map = leader.and_then(|own| self.world.map_named(&own.place.as_ref()?.0));
        let own = self.world.map(map.unwrap_or(self.start.map));
        (own.map.display_name(&own.name), save.ticks_played)
    }
}
