//! Who stands where, for a map on which many actors move. It lasts for one round of their moves.

use dungeon_content::{Area, Position, Size};

use crate::ActorId;

const NOBODY: u32 = u32::MAX;

/// It may name actors who are elsewhere, so whoever asks checks. None who is there is left out.
#[derive(Clone)]
pub(crate) struct Crowd {
    /// For each bucket of cells, the last of `entries` in it.
    buckets: Vec<u32>,
    entries: Vec<Entry>,
    /// Those of more than one cell.
    large: Vec<ActorId>,
    /// Without one, a line of sight need not look at the actors on its way.
    pub(crate) has_doors: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    at: Position,
    actor: u32,
    /// The entry before this one in the same bucket.
    earlier: u32,
}

impl Crowd {
    pub(crate) fn with_room_for(count: usize) -> Self {
        Self {
            buckets: vec![NOBODY; (2 * count).next_power_of_two()],
            entries: Vec::with_capacity(count + count / 4),
            large: Vec::new(),
            has_doors: false,
        }
    }

    fn bucket(&self, at: Position) -> usize {
        // Neighbouring cells have neighbouring buckets, which the cache likes.
        (at.y as u32)
            .wrapping_mul(0x9E37_79B1)
            .wrapping_add(at.x as u32) as usize
            & (self.buckets.len() - 1)
    }

    pub(crate) fn add(&mut self, actor: ActorId, area: Area) {
        if area.size == Size::ONE {
            let bucket = self.bucket(area.origin);
            let earlier = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
            self.entries.push(Entry {
                at: area.origin,
                actor: actor.0 as u32,
                earlier,
            });
        } else if !self.large.contains(&actor) {
            self.large.push(actor);
        }
    }

    pub(crate) fn near(&self, area: Area) -> impl Iterator<Item = ActorId> {
        let on = |at: Position| {
            let entry = |index: u32| self.entries.get(index as usize);
            let chain = std::iter::successors(entry(self.buckets[self.bucket(at)]), move |later| {
                entry(later.earlier)
            });
            chain
                .filter(move |entry| entry.at == at)
                .map(|entry| ActorId(entry.actor as usize))
        };
        area.positions()
            .flat_map(on)
            .chain(self.large.iter().copied())
    }
}
