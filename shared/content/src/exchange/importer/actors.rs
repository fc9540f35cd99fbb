//! Objects and entities as actors, and a leader for a game that has none.

use super::{ImportedActor, ImportedTile, Importer};
use crate::exchange::BUILT_INTO_OBJECTS;
use crate::exchange::ImportResult;
use crate::model::JsonObject;
use crate::name::same_key;
use crate::property::{Properties, actor, game};
use crate::{
    Area, Color, Image, Name, Position, Resolver, Size, Subject, Surface, Value, fold, limits,
};

impl Importer<'_> {
    /// Reserves a name, so that others can refer to the actor before it is added.
    pub(in crate::exchange) fn actor_name(&mut self, wanted: &str) -> ImportResult<String> {
        if self.actor_names.len() >= limits::ACTORS {
            return Err(format!("a game has {} actors at most", limits::ACTORS).into());
        }
        let wanted: String = wanted
            .replace(char::is_control, " ")
            .trim()
            .chars()
            .take(limits::NAME_CHARACTERS)
            .collect();
        let mut name = wanted.clone();
        while !self.actor_names.insert(fold(&name).into_owned()) {
            let number = self.numbers.entry(format!("actor:{wanted}")).or_insert(1);
            *number += 1;
            name = format!("{wanted} {number}");
        }
        Ok(name)
    }

    pub(in crate::exchange) fn add_actor(
        &mut self,
        map: &Name,
        imported: ImportedActor,
    ) -> ImportResult<&mut Properties> {
        self.count_property_bytes(&imported.properties)?;
        let mut own = self.properties(actor::ALL, &imported.properties, &BUILT_INTO_OBJECTS);
        let bounds = self
            .content()
            .maps()
            .get(map)
            .map_or(Size::ONE, |map| map.size())
            .area();
        let mut area = imported.area.intersection(bounds);
        if area.is_empty() {
            let Position { x, y } = imported.area.origin;
            area = Area::new(
                Position::new(x.clamp(0, bounds.last().x), y.clamp(0, bounds.last().y)),
                Size::ONE,
            );
        }
        if area != imported.area {
            self.warn(format!(
                "{} is not wholly on {map}, and is brought inside",
                imported.name
            ));
        }
        own.set(actor::UNIQUE_NAME.name, Value::Text(imported.name));
        own.set_place(map, area.origin);
        if area.size != Size::ONE {
            own.set_size(area.size);
        }
        if !imported.class.trim().is_empty() {
            let class = Name::nearest(&imported.class);
            if self
                .content()
                .properties(&Subject::Type(class.to_string()))
                .is_none()
            {
                self.edit(|transaction| transaction.add_type(&class, Properties::new(actor::ALL)))?;
            }
            own.set(actor::TYPE.name, Value::Text(class.to_string()));
        }
        if let Some(sprite) = &imported.sprite {
            own.set(
                actor::SPRITE.name,
                Value::Animation(self.animation(sprite)?),
            );
        }
        Ok(self.actors.push_mut(own))
    }

    /// A game that had nobody to play as gets someone.
    pub(super) fn find_leader(&mut self) -> ImportResult<()> {
        let Some((name, map)) = self
            .maps
            .first()
            .and_then(|name| self.content().maps().entry(name))
            .filter(|_| self.before.settings().get(&game::PARTY).is_empty())
        else {
            return Ok(());
        };
        let name = name.clone();
        let map = map.clone();
        let is_called = |own: &Properties, word: &str| {
            same_key(own.unique_name(), word) || same_key(&own.get(&actor::TYPE), word)
        };
        let found = LEADER_WORDS
            .iter()
            .find_map(|word| self.actors.iter().position(|own| is_called(own, word)));
        if found.is_none() {
            let resolver = Resolver::new(self.content());
            let blocks: Vec<_> = map
                .legend()
                .iter()
                .map(|tile| resolver.tile_traits(tile).get(&actor::BLOCKING))
                .collect();
            let is_floor = |at: &Position| {
                map.layers()
                    .iter()
                    .filter_map(|layer| layer.cells().get(*at).legend_index())
                    .map(|tile| blocks[tile])
                    .max()
                    == Some(false)
            };
            let middle = Position::new(map.size().width as i32 / 2, map.size().height as i32 / 2);
            let at = map
                .size()
                .area()
                .positions()
                .filter(is_floor)
                .min_by_key(|at| at.distance(middle))
                .unwrap_or(middle);
            let hero = ImportedActor {
                name: self.actor_name("Hero")?,
                class: String::new(),
                area: Area::new(at, Size::ONE),
                sprite: None,
                properties: JsonObject::new(),
            };
            self.warn(format!(
                "No object is named player, so {} is added at {at} to start from",
                hero.name
            ));
            self.add_actor(&name, hero)?;
        }
        let index = found.unwrap_or(self.actors.len() - 1);
        if self.actors[index].value(actor::SPRITE.name).is_none() {
            let sprite = self.animation(&ImportedTile::plain(
                "hero".to_owned(),
                default_hero_image(self.content().tile_size(&map)),
            ))?;
            self.actors[index].set(actor::SPRITE.name, Value::Animation(sprite));
        }
        let party = Value::Names(vec![self.actors[index].unique_name().to_owned()]);
        self.edit(|transaction| {
            transaction.set_property(&Subject::Settings, game::PARTY.name, Some(party))
        })
    }
}

/// What other tools' users call the actor that play starts as.
const LEADER_WORDS: [&str; 6] = [
    "player",
    "hero",
    "player start",
    "player spawn",
    "start",
    "spawn",
];

/// A figure for a leader who came with no picture.
fn default_hero_image(side: u32) -> Image {
    const ROWS: [&str; 16] = [
        "................",
        ".....oooooo.....",
        "....oaaaaaao....",
        "....oaccccao....",
        "....ococcoco....",
        "....occcccco....",
        ".....occcco.....",
        "....oorrrroo....",
        "...ocrrrrrrco...",
        "...ocrrrrrrco...",
        "....oraaaaro....",
        "....orrrrrro....",
        "....orroorro....",
        "....occoocco....",
        ".....oo..oo.....",
        "................",
    ];
    Image::from_fn(Size::new(side, side), |at| {
        match ROWS[(at.y * 16 + 8) as usize / side as usize].as_bytes()
            [(at.x * 16 + 8) as usize / side as usize]
        {
            b'o' => Color([0x14, 0x1B, 0x30, 0xFF]),
            b'a' => Color([0xFF, 0xC4, 0x5E, 0xFF]),
            b'c' => Color([0xF2, 0xEC, 0xD8, 0xFF]),
            b'r' => Color([0xFF, 0x7E, 0x6B, 0xFF]),
            _ => Color::TRANSPARENT,
        }
    })
}
