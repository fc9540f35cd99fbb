//! Generating a dungeon. `graph` decides which rooms there are and how they lead to one another, `floor` gives them
//! cells, and `furnish` adds them to a game. Only one that passes `proof` is kept.

mod art;
mod floor;
mod furnish;
mod graph;
mod proof;

use dungeon_content::property::actor;
use dungeon_content::{
    Content, Document, EditError, Name, Position, Properties, Resolver, Traits, Transaction,
    numbered, same_name,
};

use floor::Floor;
use furnish::furnish;
use graph::Graph;
use proof::prove;

pub const MOST_ROOMS: u32 = 100;
pub const MOST_KEYS: u32 = art::METALS.len() as u32;
/// Each has fewer and weaker enemies than the one before, and the last has none.
const ATTEMPTS: u32 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DungeonOptions {
    pub map: Name,
    pub seed: u64,
    pub rooms: u32,
    pub keys: u32,
    /// The most passages that close a loop.
    pub loops: u32,
    /// The set that draws it, which needs the values `floor` and `wall`. Without one, a plain set is added.
    pub patterns: Option<String>,
    /// Granters.
    pub enemies: Vec<String>,
    pub treasure: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dungeon {
    /// The game with the dungeon and its playtest in it.
    pub content: Content,
    pub entrance: Position,
    pub end: Position,
    /// How many there are of each kind of thing, with its name.
    counts: [(usize, &'static str, &'static str); 5],
}

/// Numbers from a seed.
struct Dice {
    seed: u64,
    rolls: i32,
}

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.rolls += 1;
        (Position::new(self.rolls, 0).scrambled(self.seed) % bound.max(1) as u64) as usize
    }

    fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.below((most - least + 1).max(1) as usize) as i32
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent as usize
    }

    fn one_of<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }
}

/// The Granters that have a picture and pass `test`.
fn granters(content: &Content, test: impl Fn(&Traits<'_>) -> bool) -> Vec<String> {
    let resolver = Resolver::new(content);
    let suits = |own: &&Properties| {
        own.get(&actor::GRANTER)
            && !resolver.traits(own).get(&actor::SPRITE).is_empty()
            && test(&resolver.traits(own))
    };
    content
        .actors()
        .map(|(_, own)| own)
        .filter(suits)
        .map(|own| own.unique_name().to_owned())
        .collect()
}

impl DungeonOptions {
    pub const USUAL_ROOMS: u32 = 12;

    /// What suits a game and a size. It takes the Granters with the shortest rules, since others belong to a story.
    pub fn new(content: &Content, map: Name, rooms: u32) -> Self {
        let rules_length = |name: &String| {
            let own = content.actor_named(name).and_then(|key| content.actor(key));
            own.map_or(0, |own| {
                Resolver::new(content)
                    .traits(own)
                    .rule_lists()
                    .map(|(_, rules)| rules.to_string().len())
                    .sum::<usize>()
            })
        };
        let plainest = |mut names: Vec<String>| {
            let shortest = names.iter().map(rules_length).min();
            names.retain(|name| Some(rules_length(name)) == shortest);
            names
        };
        Self {
            map,
            seed: 1,
            rooms,
            keys: (rooms / 6).min(MOST_KEYS),
            loops: rooms / 4,
            patterns: Self::pattern_sets(content).into_iter().next(),
            enemies: plainest(Self::possible_enemies(content)),
            treasure: plainest(Self::possible_treasure(content)),
        }
    }

    pub fn possible_enemies(content: &Content) -> Vec<String> {
        granters(content, |traits| traits.get(&actor::HOSTILE))
    }

    pub fn possible_treasure(content: &Content) -> Vec<String> {
        granters(content, |traits| {
            traits.get(&actor::PICKUP) || traits.get(&actor::PURGE)
        })
    }

    /// The sets that can draw a dungeon.
    pub fn pattern_sets(content: &Content) -> Vec<String> {
        let sets = content.pattern_sets().unwrap_or_default().into_iter();
        sets.filter(|set| {
            set.value_index("floor")
                .and(set.value_index("wall"))
                .is_some()
        })
        .map(|set| set.name.to_string())
        .collect()
    }

    fn check(&self, content: &Content) -> Result<(), String> {
        if !(2..=MOST_ROOMS).contains(&self.rooms) || self.keys > MOST_KEYS {
            return Err(format!(
                "a dungeon has 2 to {MOST_ROOMS} rooms, and {MOST_KEYS} keys at most"
            ));
        } else if self.keys >= self.rooms {
            return Err(format!(
                "{} keys need at least {} rooms",
                self.keys,
                self.keys + 1
            ));
        } else if let Some(set) = self.patterns.as_ref().filter(|set| {
            !Self::pattern_sets(content)
                .iter()
                .any(|known| same_name(known, set))
        }) {
            return Err(format!(
                "there is no pattern set named \"{set}\" with the values floor and wall"
            ));
        }
        let mut named = self.enemies.iter().chain(&self.treasure);
        match named.find(|name| !content.has(dungeon_content::property::Referent::Granter, name)) {
            Some(name) => Err(format!("there is no Granter named \"{name}\"")),
            None => Ok(()),
        }
    }
}

impl Dungeon {
    /// Gives text such as `12 rooms, 3 loops, 2 keys, 9 enemies, 1 treasure`.
    pub fn summary(&self) -> String {
        let counted = |(count, one, many): (usize, &str, &str)| {
            format!("{count} {}", if count == 1 { one } else { many })
        };
        self.counts.map(counted).join(", ")
    }
}

fn edited<T>(
    content: &Content,
    change: impl FnOnce(&mut Transaction<'_>) -> Result<T, EditError>,
) -> Result<(Content, T), String> {
    let mut document = Document::new(content.clone());
    let value = document
        .edit("", change)
        .map_err(|error| error.to_string())?;
    Ok((document.content().clone(), value))
}

/// Adds a dungeon to a copy of `content`. `goes_on` stops the work by answering `false`.
pub fn generate(
    content: &Content,
    options: &DungeonOptions,
    goes_on: &mut dyn FnMut() -> bool,
) -> Result<Dungeon, String> {
    options.check(content)?;
    let mut setback = String::new();
    for attempt in 0..ATTEMPTS {
        // The rooms stay for two attempts, so that a lost fight does not always cost them.
        let mut dice = Dice {
            seed: Position::new(attempt as i32 / 2, 0).scrambled(options.seed),
            rolls: 0,
        };
        let graph = Graph::grow(options, &mut dice);
        let floor = Floor::lay_out(&graph, &mut dice);
        let danger = 100 - 100 * attempt / (ATTEMPTS - 1);
        let (content, furnished) = edited(content, |transaction| {
            furnish(transaction, options, &graph, &floor, danger, &mut dice)
        })?;
        match prove(&content, &options.map, &furnished, goes_on) {
            Ok(script) => {
                let name = numbered(&options.map, |name| {
                    content
                        .playtests()
                        .any(|(known, ..)| same_name(known, name))
                });
                let (content, ()) = edited(&content, |transaction| {
                    transaction.write_script("playtests", &Name::new(&name)?, &script)
                })?;
                let counts = [
                    (graph.rooms.len(), "room", "rooms"),
                    (graph.loops(), "loop", "loops"),
                    (furnished.keys.len(), "key", "keys"),
                    (furnished.enemies, "enemy", "enemies"),
                    (furnished.treasures, "treasure", "treasures"),
                ];
                return Ok(Dungeon {
                    content,
                    entrance: furnished.entrance,
                    end: furnished.end,
                    counts,
                });
            }
            Err(_) if !goes_on() => return Err("it was stopped".to_owned()),
            Err(cause) => setback = cause,
        }
    }
    Err(format!(
        "the solver proved none of {ATTEMPTS} tries. Of the last: {setback}"
    ))
}
