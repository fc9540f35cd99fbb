//! A leader for a game that has none.

use super::actors::set_id;
use super::{ImportedActor, ImportedTile, Importer};
use crate::exchange::{ImportResult, words};
use crate::property::{Properties, actor, game};
use crate::{
    ActorKey, Cell, Color, Content, Image, Name, Position, Region, Resolver, Size, Subject,
    Surface, Value, Walls,
};

/// How likely it is to be the start, the lowest the likeliest.
fn start_rank(imported: &ImportedActor) -> Option<usize> {
    let ImportedActor {
        label,
        class,
        layer,
        properties,
        ..
    } = imported;
    // Monsters have spawns too, with names and numbers of their own.
    let by_class = words::start_rank(class)
        .filter(|rank| *rank < words::CERTAIN_STARTS || label.is_empty() || properties.is_empty());
    let by_layer = words::start_rank(layer).filter(|_| label.is_empty() && class.is_empty());
    let switches = properties.iter().filter(|(_, json)| **json == true);
    let by_switch = switches.filter_map(|(key, _)| words::start_rank(key.trim_start_matches("is")));
    [words::start_rank(label), by_class, by_layer]
        .into_iter()
        .flatten()
        .chain(by_switch)
        .min()
}

/// The floor nearest to the middle of a map, in its largest open part.
fn open_cell(content: &Content, name: &Name) -> Option<Position> {
    /// A map of more parts than this is mostly specks, and the search stops.
    const MOST_PARTS: usize = 64;
    let map = content.maps().get(name)?;
    let (walls, size) = (Walls::of(map, &Resolver::new(content)), map.size());
    let is_floor = |at: Position| {
        !walls.contain(at)
            && map
                .layers()
                .iter()
                .any(|layer| layer.cells().get(at) != Cell::EMPTY)
    };
    let middle = Position::new(size.width as i32 / 2, size.height as i32 / 2);
    let (mut parts, mut largest) = (Vec::<Region>::new(), None);
    let mut cells_left = size.count();
    for start in size.area().positions().filter(|at| is_floor(*at)) {
        if parts.iter().any(|part| part.contains(start)) {
            continue;
        }
        let part = Region::flood_where(size, start, is_floor);
        let count = part.positions().count() as u64;
        if largest.is_none_or(|(most, _)| count > most) {
            largest = part
                .positions()
                .min_by_key(|at| at.distance(middle))
                .map(|at| (count, at));
        }
        parts.push(part);
        cells_left -= count;
        if parts.len() == MOST_PARTS || largest.is_some_and(|(most, _)| most >= cells_left) {
            break;
        }
    }
    Some(largest.map_or(middle, |(_, at)| at))
}

impl Importer<'_> {
    pub(super) fn find_leader(&mut self) -> ImportResult<()> {
        let Some(first) = self
            .maps
            .read
            .first()
            .filter(|_| self.before.settings().get(&game::PARTY).is_empty())
            .cloned()
        else {
            return Ok(());
        };
        let ranked = self
            .actors
            .arrived
            .iter()
            .filter_map(|(key, imported)| Some((start_rank(imported)?, *key)));
        let key = match ranked.min() {
            Some((_, key)) => key,
            None => self.add_hero(&first)?,
        };
        let content = self.content();
        let Some(mut own) = content.actor(key).cloned() else {
            return Ok(());
        };
        let map = own.place().and_then(|(map, _)| content.maps().get(map));
        if let Some(side) = map
            .map(|map| content.tile_size(map))
            .filter(|_| own.value(actor::SPRITE.name).is_none())
        {
            // It was only a mark of where to start, perhaps a large or a hidden one.
            let sprite = self.animation(&ImportedTile::plain(
                "hero".to_owned(),
                default_hero_image(side),
            ))?;
            own.set(actor::SPRITE.name, Value::Animation(sprite));
            for name in [actor::WIDTH.name, actor::HEIGHT.name, actor::HIDDEN.name] {
                own.remove(name);
            }
        }
        if [own.unique_name(), &own.get(&actor::TYPE)]
            .iter()
            .any(|label| words::says_start_mark(label))
        {
            own.remove(actor::HIDDEN.name);
        }
        let party = Value::Names(vec![own.unique_name().to_owned()]);
        self.edit(|transaction| {
            transaction.change_properties(&Subject::Actor(key), |known| *known = own)?;
            transaction.set_property(&Subject::Settings, game::PARTY.name, Some(party))
        })
    }

    fn add_hero(&mut self, map: &Name) -> ImportResult<ActorKey> {
        let name = self.free_actor_name("Hero")?;
        let content = self.content();
        let landing = content
            .actors()
            .filter_map(|(_, own)| own.get(&actor::PORTAL))
            .find(|portal| crate::same_name(&portal.map, map))
            .map(|portal| portal.position);
        let at = landing
            .or_else(|| open_cell(content, map))
            .unwrap_or_default();
        self.warn(format!(
            "No object is named player, so {name} is added at {at} to start from"
        ));
        let mut hero = Properties::new(actor::ALL);
        hero.set(actor::UNIQUE_NAME.name, Value::Text(name));
        hero.set_place(map, at);
        set_id(&mut hero, map);
        self.edit(|transaction| transaction.add_actor(hero))
    }
}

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
