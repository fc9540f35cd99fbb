//! Which blocks are folded. That is only how a panel looks, so each panel keeps its own in egui's memory.

use egui::{Id, Ui};
use serde_json::Value as Json;

/// The last press of Fold all or Unfold all. Each block obeys it once, when it is next drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FoldAll {
    /// Tells one press from the next.
    pub(super) frame: u64,
    pub(super) folds: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Fold {
    id: Id,
    pub(super) is_folded: bool,
    obeyed: Option<FoldAll>,
}

impl Fold {
    /// That of the block which `ui` is for.
    pub(super) fn load(ui: &Ui, starts_folded: bool, all: Option<FoldAll>) -> Self {
        let id = ui.make_persistent_id("fold");
        let known = ui.data(|data| data.get_temp::<Self>(id));
        known.filter(|known| known.obeyed == all).unwrap_or(Self {
            id,
            is_folded: all.map_or(starts_folded, |all| all.folds),
            obeyed: all,
        })
    }

    pub(super) fn store(self, ui: &Ui) {
        ui.data_mut(|data| data.insert_temp(self.id, self));
    }
}

#[derive(Clone, Default)]
struct KnownList {
    change_count: u64,
    /// The hash and the key of each block.
    blocks: Vec<(u64, u64)>,
    last_key: u64,
}

/// Gives each block of the list that `ui` is for a key which it keeps while it is edited or moved, or others are added,
/// so that its fold stays with it.
pub(super) fn lasting_keys(ui: &Ui, change_count: u64, blocks: &[Json]) -> Vec<u64> {
    let id = ui.make_persistent_id("keys");
    ui.data_mut(|data| {
        let known = data.get_temp_mut_or_default::<KnownList>(id);
        if known.change_count != change_count || known.blocks.len() != blocks.len() {
            known.change_count = change_count;
            known.update(blocks);
        }
        known.blocks.iter().map(|(_, key)| *key).collect()
    })
}

impl KnownList {
    fn update(&mut self, blocks: &[Json]) {
        let mut old = std::mem::take(&mut self.blocks);
        let unchanged = blocks.iter().map(|json| {
            let hash = egui::util::hash(json);
            let index = old.iter().position(|(known, _)| *known == hash);
            (hash, index.map(|index| old.remove(index).1))
        });
        let unchanged: Vec<_> = unchanged.collect();
        // Those that are left over were edited.
        let mut edited = old.into_iter().map(|(_, key)| key);
        for (hash, key) in unchanged {
            let key = key.or_else(|| edited.next()).unwrap_or_else(|| {
                self.last_key += 1;
                self.last_key
            });
            self.blocks.push((hash, key));
        }
    }
}
