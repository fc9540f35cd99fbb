//! Starting a game with another's art and sound.

use super::{Edit, EditError, Transaction};
use crate::file::layout;
use crate::property::{Referent, actor, game};
use crate::{ActorKey, Content, Properties, Subject};

impl Transaction<'_> {
    /// Brings a Granter of another game with what it needs, unless this game has one of that name. Its images grow
    /// to suit this game's cells. Gives the one that the game has now.
    #[doc(hidden)]
    pub fn take_granter_of(&mut self, source: &Content, name: &str) -> Result<ActorKey, EditError> {
        let before = self.content().clone();
        if let Some(key) = before
            .actor_named(name)
            .filter(|_| before.has(Referent::Granter, name))
        {
            return Ok(key);
        }
        let own = source.actor_named(name).and_then(|key| source.actor(key));
        let own = own.ok_or_else(|| EditError::Missing(name.to_owned()))?;
        if before.format() < source.format() {
            self.raise_format()?;
        }
        let key = self.add_actor(own.clone())?;
        let wanted = own
            .references()
            .into_iter()
            .map(|found| (found.referent, found.name));
        self.copy_dependencies(source, wanted.collect())?;
        let [side, source_side] =
            [&before, source].map(|game| game.settings().get(&game::TILE_SIZE).unsigned_abs());
        for (name, image) in source.images().iter() {
            if side >= 2 * source_side
                && self.content().images().contains(name)
                && !before.images().contains(name)
            {
                self.apply(Edit::Image(name.clone(), Some(image.as_icon(side).into())))?;
            }
        }
        Ok(key)
    }

    /// Takes the images, tiles, palettes, stamps, patterns and tracks of `source`. Of its Granters, Types and abilities
    /// come only those that the tiles and stamps need.
    pub fn take_art_of(&mut self, source: &Content) -> Result<(), EditError> {
        let tile_size = source.settings().value(game::TILE_SIZE.name).cloned();
        self.set_property(&Subject::Settings, game::TILE_SIZE.name, tile_size)?;
        for (path, kept) in source
            .kept_files()
            .filter(|(path, _)| layout::is_brush(path))
        {
            self.apply(Edit::File(path.clone(), Some(kept.clone())))?;
        }
        let mut wanted = Vec::new();
        wanted.extend(
            source
                .tile_names()
                .into_iter()
                .map(|tile| (Referent::Tile, tile.to_string())),
        );
        wanted.extend(
            source
                .images()
                .names()
                .map(|image| (Referent::Image, image.to_string())),
        );
        wanted.extend(
            source
                .tracks()
                .map(|(track, _)| (Referent::Track, track.to_owned())),
        );
        for (_, stamp) in source.saved_stamps() {
            let references = stamp.actors().iter().flat_map(Properties::references);
            wanted.extend(references.map(|found| (found.referent, found.name)));
        }
        // Tiles go first: one whose image is here already would count as copied, without its properties.
        wanted.sort_by_key(|(referent, _)| *referent == Referent::Tile);
        self.copy_dependencies(source, wanted)?;

        for (group, own) in source
            .conditions()
            .groups()
            .filter(|(group, _)| *group != actor::RULES.group)
        {
            for found in own.references() {
                if matches!(found.referent, Referent::Track | Referent::Image) {
                    self.set_property(
                        &Subject::Conditions(group.to_owned()),
                        found.property,
                        own.value(found.property).cloned(),
                    )?;
                }
            }
        }
        Ok(())
    }
}
