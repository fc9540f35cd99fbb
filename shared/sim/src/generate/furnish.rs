//! Adds a dungeon to a game: its map, its keys and doors, and whoever lives there.

use dungeon_content::property::{actor, game, map};
use dungeon_content::{
    Ability, AbilityKind, ActorKey, Amount, Animation, Area, Column, Direction, EditError, Name,
    Position, Properties, Resolver, Stack, Subject, Surface, Token, Transaction, Value, WallCause,
    Walls, numbered,
};

use super::floor::{Floor, Ground, middle};
use super::graph::{Graph, Purpose};
use super::{Dice, DungeonOptions, art};

pub(super) struct Furnished {
    pub(super) entrance: Position,
    pub(super) end: Position,
    pub(super) end_actor: ActorKey,
    pub(super) keys: Vec<ActorKey>,
    pub(super) enemies: usize,
    pub(super) treasures: usize,
    /// Whether the game had no party, so that the dungeon has its hero and its Goal.
    pub(super) is_whole_game: bool,
}

struct Furnisher<'a, 't> {
    transaction: &'a mut Transaction<'t>,
    options: &'a DungeonOptions,
    floor: &'a Floor,
    dice: &'a mut Dice,
    taken: Vec<Position>,
}

/// `danger` is in percent, and scales how many enemies there are and how strong.
pub(super) fn furnish(
    transaction: &mut Transaction<'_>,
    options: &DungeonOptions,
    graph: &Graph,
    floor: &Floor,
    danger: u32,
    dice: &mut Dice,
) -> Result<Furnished, EditError> {
    draw(transaction, options, floor)?;
    let is_whole_game = transaction
        .content()
        .settings()
        .get(&game::PARTY)
        .is_empty();
    let mut furnisher = Furnisher {
        transaction,
        options,
        floor,
        dice,
        taken: Vec::new(),
    };
    let last_room = graph
        .rooms
        .iter()
        .position(|room| room.purpose == Purpose::End)
        .unwrap_or(0);
    let entrance = middle(floor.rooms[0]).step(Direction::Down);
    let end = middle(floor.rooms[last_room]);
    let end_actor = furnisher.add_ends(entrance, end, is_whole_game)?;

    let mut keys = Vec::new();
    for (link, passage) in graph.links.iter().zip(&floor.passages) {
        if let Some(number) = link.lock {
            let room = graph
                .rooms
                .iter()
                .position(|room| room.purpose == Purpose::Key(number))
                .unwrap_or(0);
            keys.push(furnisher.add_lock(number, passage, middle(floor.rooms[room]))?);
        }
    }
    let depths = graph.distances(0);
    let deepest = depths.iter().copied().max().unwrap_or(1).max(1);
    let (mut enemies, mut treasures) = (0, 0);
    for (index, room) in graph.rooms.iter().enumerate().skip(1) {
        let depth = (100 * depths[index] / deepest) as u32;
        let area = floor.rooms[index];
        let is_nook = room.purpose == Purpose::Plain && graph.degree(index) == 1;
        if is_nook || room.purpose == Purpose::End || furnisher.dice.chance(12) {
            treasures += furnisher.add_treasure(area, depth)?;
        }
        if danger == 0 {
            continue;
        }
        let way_in = graph
            .links
            .iter()
            .position(|link| link.rooms[1] == index && link.lock.is_none());
        // A key is guarded: whoever wants it has to fight.
        if let Some(passage) = way_in
            .map(|link| &floor.passages[link])
            .filter(|_| matches!(room.purpose, Purpose::Key(_)))
        {
            enemies += furnisher.add_enemy(passage.last().copied(), depth * danger / 200, true)?;
        }
        for _ in 0..1 + usize::from(area.size.count() > 60) {
            if room.purpose == Purpose::End
                || furnisher
                    .dice
                    .chance(danger * if is_nook { 80 } else { 50 } / 100)
            {
                let at = furnisher.open_cell(area);
                enemies += furnisher.add_enemy(at, depth * danger / 100, false)?;
            }
        }
    }
    Ok(Furnished {
        entrance,
        end,
        end_actor,
        keys,
        enemies,
        treasures,
        is_whole_game,
    })
}

fn draw(
    transaction: &mut Transaction<'_>,
    options: &DungeonOptions,
    floor: &Floor,
) -> Result<(), EditError> {
    let name = &options.map;
    let content = transaction.content().clone();
    transaction.add_map(name, floor.cells.size())?;
    let sets = content.pattern_sets().unwrap_or_default();
    let set = match &options.patterns {
        Some(set) => set.clone(),
        None => {
            let set = Name::new(&numbered("Dungeon", |name| {
                sets.iter()
                    .any(|set| dungeon_content::same_name(&set.name, name))
            }))?;
            transaction.add_starter_patterns(&set)?;
            set.to_string()
        }
    };
    let has_water = sets.iter().any(|own| {
        dungeon_content::same_name(&own.name, &set) && own.value_index("water").is_some()
    });
    let value = |at| match floor.cells.get(at) {
        Ground::Floor => "floor",
        Ground::Pool if has_water => "water",
        Ground::Pool | Ground::Wall => "wall",
    };
    for wanted in ["wall", "floor", "water"]
        .into_iter()
        .filter(|wanted| has_water || *wanted != "water")
    {
        transaction.paint_plan(
            name,
            &set,
            Some(wanted),
            floor
                .cells
                .size()
                .area()
                .positions()
                .filter(|at| value(*at) == wanted),
        )?;
    }
    clear_floor(transaction, name, floor)?;
    // It is lit as the place where the game starts is.
    let start = content
        .leader()
        .and_then(|leader| content.maps().get(content.actor(leader)?.place()?.0));
    let darkness = start
        .and_then(|start| start.properties.value(map::DARKNESS.name))
        .cloned();
    transaction.set_property(&Subject::Map(name.clone()), map::DARKNESS.name, darkness)
}

/// Takes away whatever blocks of what the set scattered on the floor, as it could stand in a corridor.
fn clear_floor(
    transaction: &mut Transaction<'_>,
    name: &Name,
    floor: &Floor,
) -> Result<(), EditError> {
    let content = transaction.content().clone();
    let Some(map) = content.maps().get(name) else {
        return Ok(());
    };
    let walls = Walls::of(map, &Resolver::new(&content));
    for at in map
        .size()
        .area()
        .positions()
        .filter(|at| floor.cells.get(*at) == Ground::Floor && walls.contain(*at))
    {
        for WallCause::Tile(layer) | WallCause::Layer(layer) in walls.causes(at) {
            transaction.paint(name, layer, None, [at])?;
        }
    }
    Ok(())
}

impl Furnisher<'_, '_> {
    fn add(
        &mut self,
        name: &str,
        at: Position,
        values: Vec<(&str, Value)>,
    ) -> Result<ActorKey, EditError> {
        let content = self.transaction.content();
        let name = numbered(name, |name| content.actor_named(name).is_some());
        let mut own = Properties::new(actor::ALL);
        // Not at random, so that one seed always gives the same files.
        own.set(
            actor::ID.name,
            Value::Text(format!("{}/{name}", self.options.map)),
        );
        own.set(actor::UNIQUE_NAME.name, Value::Text(name));
        own.set_place(&self.options.map, at);
        for (property, value) in values {
            own.set(property, value);
        }
        self.taken.push(at);
        self.transaction.add_actor(own)
    }

    /// The game's image of one of these names, or else `drawing` under the first.
    fn sprite(
        &mut self,
        names: &[&str],
        drawing: &art::Drawing,
        metal: usize,
    ) -> Result<Animation, EditError> {
        let content = self.transaction.content();
        if let Some(known) = names.iter().find(|name| content.image(name).is_some()) {
            return Ok(Animation::new([known]));
        }
        let name = Name::new(&numbered(names[0], |name| {
            content.tile_name(name).is_some()
        }))?;
        let image = art::image(drawing, metal, content.settings().get(&game::TILE_SIZE));
        self.transaction
            .add_image(&name, image)
            .map(|()| Animation::new([name.as_str()]))
    }

    /// Gives the actor at the end.
    fn add_ends(
        &mut self,
        entrance: Position,
        end: Position,
        is_whole_game: bool,
    ) -> Result<ActorKey, EditError> {
        let map = &self.options.map;
        let stairs = |sprite| {
            vec![
                (actor::SPRITE.name, Value::Animation(sprite)),
                (actor::Z_INDEX.name, Value::Integer(-1)),
                (actor::LIGHT.name, Value::Amount(Amount::whole(2))),
            ]
        };
        let up = self.sprite(&["stairs_up"], &art::STAIRS_UP, 0)?;
        self.add(
            &format!("{map} Entrance"),
            entrance.step(Direction::Down),
            stairs(up),
        )?;
        let mut down = stairs(self.sprite(&["stairs_down"], &art::STAIRS_DOWN, 0)?);
        self.taken.push(entrance);
        if is_whole_game {
            down.push((actor::GOAL.name, Value::Flag(true)));
            let look = match self.transaction.content().characters().into_iter().next() {
                Some((_, animations)) => animations,
                None => vec![("idle".to_owned(), self.sprite(&["hero"], &art::HERO, 3)?)],
            };
            let stats = [
                (actor::HP.name, 30),
                (actor::ATTACK.name, 5),
                (actor::DEFENSE.name, 1),
                (actor::SPEED.name, 5),
                (actor::LIGHT.name, 4),
            ];
            let hero = Subject::Actor(
                self.add(
                    "Hero",
                    entrance,
                    stats
                        .map(|(name, amount)| (name, Value::Amount(Amount::whole(amount))))
                        .into(),
                )?,
            );
            self.transaction.set_animations(&hero, look)?;
            let party = Value::Names(
                self.transaction
                    .content()
                    .name_of(&hero)
                    .into_iter()
                    .collect(),
            );
            self.transaction
                .set_property(&Subject::Settings, game::PARTY.name, Some(party))?;
        }
        self.add(&format!("{map} End"), end, down)
    }

    /// Adds a door and its key, each with a row of the abilities. Gives the key's actor.
    fn add_lock(
        &mut self,
        number: usize,
        passage: &[Position],
        key_at: Position,
    ) -> Result<ActorKey, EditError> {
        let metal = art::METALS[number].0;
        let key_sprite = self.sprite(
            &[&format!("{}_key", metal.to_lowercase())],
            &art::KEY,
            number,
        )?;
        let door_sprite = self.sprite(
            &[&format!("{}_door", metal.to_lowercase())],
            &art::DOOR,
            number,
        )?;
        // Another dungeon's key must not open this one's doors.
        let abilities = self.transaction.content().abilities();
        let [key, lock] = ["Key", "Lock"].map(|noun| {
            numbered(&format!("{metal} {noun}"), |name| {
                abilities.get(name).is_some()
            })
        });
        let description = format!(
            "Opens the {} door of {}",
            metal.to_lowercase(),
            self.options.map
        );
        self.transaction.change_abilities(|table| {
            for (name, kind, sprite) in [
                (&key, AbilityKind::Key, &key_sprite),
                (&lock, AbilityKind::Lock, &door_sprite),
            ] {
                let mut row = Ability::default();
                row.set_cell(Column::Name, name)?;
                row.set_cell(Column::Kind, kind.name())?;
                if kind == AbilityKind::Key {
                    row.set_cell(Column::Opens, &lock)?;
                    row.set_cell(Column::Description, &description)?;
                }
                row.set_frames(sprite.clone());
                table.rows.push(row.into());
            }
            Ok(())
        })?;
        let holding = |item: &str| {
            (
                actor::INVENTORY.name,
                Value::Inventory(vec![Stack::new(item, Amount::ONE)]),
            )
        };
        let glow = (actor::LIGHT.name, Value::Amount(Amount::whole(2)));
        let door = vec![
            (actor::TYPE.name, Value::Text("Door".to_owned())),
            (actor::SPRITE.name, Value::Animation(door_sprite)),
            holding(&lock),
            glow.clone(),
        ];
        self.add(&format!("{metal} Door"), passage[0], door)?;
        self.add(
            &key,
            key_at,
            vec![
                (actor::PICKUP.name, Value::Flag(true)),
                (actor::SPRITE.name, Value::Animation(key_sprite)),
                holding(&key),
                glow,
            ],
        )
    }

    /// A cell of a room that passes `test`, and has nobody in or beside it.
    fn free_cell(&mut self, room: Area, test: impl Fn(Position) -> bool) -> Option<Position> {
        let is_free = |at: &Position| {
            self.floor.is_floor(*at)
                && test(*at)
                && self.taken.iter().all(|other| other.distance(*at) > 2)
        };
        let cells: Vec<_> = room.positions().filter(is_free).collect();
        self.dice.one_of(&cells).copied()
    }

    /// A cell with floor all round, so that what stands there bars no way.
    fn open_cell(&mut self, room: Area) -> Option<Position> {
        let floor = self.floor;
        self.free_cell(room, |at| {
            Area::between(at - Position::new(1, 1), at + Position::new(1, 1))
                .positions()
                .all(|near| floor.is_floor(near))
        })
    }

    /// Gives how many it added. `depth` is in percent.
    fn add_treasure(&mut self, room: Area, depth: u32) -> Result<usize, EditError> {
        let floor = self.floor;
        // Against the back wall, away from any passage.
        let has_back = |at: Position| {
            (-1..=1).all(|x| {
                floor.cells.get(at + Position::new(x, -1)) == Ground::Wall
                    && floor.is_floor(at + Position::new(x, 0))
                    && floor.is_floor(at + Position::new(x, 1))
            })
        };
        let at = self
            .free_cell(room, has_back)
            .or_else(|| self.open_cell(room));
        let Some(at) = at else { return Ok(0) };
        let ess = (
            actor::ESS.name,
            Value::Amount(Amount::whole(5 + depth / 5 + self.dice.below(10) as u32)),
        );
        let Some(granter) = self.dice.one_of(&self.options.treasure) else {
            let sprite = Value::Animation(self.sprite(&["coins"], &art::COINS, 0)?);
            return self
                .add(
                    "Coins",
                    at,
                    vec![
                        (actor::PICKUP.name, Value::Flag(true)),
                        (actor::SPRITE.name, sprite),
                        ess,
                    ],
                )
                .map(|_| 1);
        };
        let content = self.transaction.content();
        let traits = content
            .actor_named(granter)
            .and_then(|key| content.actor(key))
            .map(|own| Resolver::new(content).traits(own));
        let mut values = vec![(actor::RECEIVER.name, Value::Names(vec![granter.clone()]))];
        if traits.is_some_and(|traits| {
            traits.get(&actor::INVENTORY).is_empty() && traits.get(&actor::ESS).is_zero()
        }) {
            let remedies: Vec<_> = content
                .abilities()
                .rows
                .iter()
                .filter(|row| row.kind() == AbilityKind::Item && row.tokens().has(Token::Heal))
                .collect();
            values.push(ess);
            if let Some(remedy) = self.dice.one_of(&remedies) {
                values.push((
                    actor::INVENTORY.name,
                    Value::Inventory(vec![Stack::new(remedy.name(), Amount::ONE)]),
                ));
            }
        }
        self.add(granter, at, values).map(|_| 1)
    }

    /// Gives how many it added. `strength` is in percent, from the weakest of the chosen Granters to the strongest.
    fn add_enemy(
        &mut self,
        at: Option<Position>,
        strength: u32,
        is_guard: bool,
    ) -> Result<usize, EditError> {
        let content = self.transaction.content();
        let might = |name: &&String| {
            let traits = content
                .actor_named(name)
                .and_then(|key| content.actor(key))
                .map(|own| Resolver::new(content).traits(own));
            traits.map_or(0, |traits| {
                traits
                    .get(&actor::HP)
                    .shown()
                    .saturating_mul(traits.get(&actor::ATTACK).shown())
            })
        };
        let mut granters: Vec<_> = self.options.enemies.iter().collect();
        granters.sort_by_cached_key(might);
        let rank = (granters.len() * strength as usize / 101).saturating_sub(self.dice.below(2));
        let Some((at, granter)) = at.zip(granters.get(rank)) else {
            return Ok(0);
        };
        let mut values = vec![(
            actor::RECEIVER.name,
            Value::Names(vec![granter.to_string()]),
        )];
        // Where fights have no turns, a party may have nothing to fight with.
        if is_guard
            && content
                .conditions()
                .get(&dungeon_content::conditions::field::COMBAT)
                == "field"
        {
            return Ok(0);
        } else if is_guard {
            values.push((actor::MOVEMENT.name, Value::Text("still".to_owned())));
        }
        self.add(granter, at, values).map(|_| 1)
    }
}
