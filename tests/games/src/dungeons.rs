//! Games made from a seed or a drawing, for the solver's tests and the benchmarks.

use std::collections::BTreeMap;

use dungeon_content::{FileData, Files, GamePath, Position, Stored};
use serde_json::{Value, json};

use crate::at;

/// Numbers from a seed.
pub struct Dice {
    seed: u64,
    rolls: i32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rolls = self.rolls.wrapping_add(1);
        (at(self.rolls, 1).scrambled(self.seed) % bound as u64) as usize
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn take<T>(&mut self, from: &mut Vec<T>) -> Option<T> {
        (!from.is_empty()).then(|| from.swap_remove(self.below(from.len())))
    }
}

/// A game in the making. A map is rows of `#` for wall and anything else for floor.
#[derive(Default)]
pub struct Sketch {
    pub maps: BTreeMap<String, Vec<Vec<u8>>>,
    pub actors: Vec<Value>,
    pub abilities: String,
    pub conditions: Value,
    /// The `World` of those maps that have one. With any, the game is in format 2.
    pub world: BTreeMap<String, Position>,
    /// Puts it in format 2 without any.
    pub is_format_2: bool,
}

impl std::fmt::Display for Sketch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for row in self.maps.values().flatten() {
            writeln!(formatter, "{}", String::from_utf8_lossy(row))?;
        }
        writeln!(formatter, "{}", self.conditions["Rules"])?;
        self.actors
            .iter()
            .try_for_each(|actor| writeln!(formatter, "{actor}"))
    }
}

pub fn holding(item: &str, amount: f64) -> Value {
    json!([{"Name": item, "Amount": amount}])
}

impl Sketch {
    /// One map, `hall`, with maps parted by `|` named `hall`, `cellar` and `attic`. `H` is the Hero, `G` the Goal, `k` a
    /// Key, `D` a door that one fits, and `B` a Pushable. `cast` gives other letters, or adds to those.
    pub fn drawn(rows: &[&str], cast: Value) -> Self {
        let mut sketch = Self {
            abilities: "Name,Kind,Value,Opens\nKey,key,4,Lock\nLock,lock,,\nGem,item,10,\n"
                .to_owned(),
            ..Self::default()
        };
        for (y, row) in rows.iter().enumerate() {
            for (map, row) in ["hall", "cellar", "attic"].into_iter().zip(row.split('|')) {
                sketch
                    .maps
                    .entry(map.to_owned())
                    .or_default()
                    .push(row.into());
                for (x, letter) in row
                    .chars()
                    .enumerate()
                    .filter(|(_, letter)| letter.is_alphabetic())
                {
                    let mut actor = match letter {
                        'H' => json!({"Unique Name": "Hero", "HP": 10, "Attack": 3}),
                        'G' => json!({"Unique Name": "Goal", "Goal": true}),
                        'k' => json!({"Pickup": true, "Inventory": holding("Key", 1.0)}),
                        'D' => json!({"Type": "Door", "Inventory": holding("Lock", 1.0)}),
                        'B' => json!({"Pushable": true}),
                        _ => json!({}),
                    };
                    for (key, value) in cast[letter.to_string()].as_object().into_iter().flatten() {
                        actor[key] = value.clone();
                    }
                    sketch.place(&format!("{letter}{x}"), map, at(x as i32, y as i32), actor);
                }
            }
        }
        sketch
    }

    pub fn place(&mut self, name: &str, map: &str, at: Position, mut actor: Value) {
        if actor.get("Unique Name").is_none() {
            actor["Unique Name"] = name.into();
        }
        actor["Map"] = map.into();
        actor["X"] = at.x.into();
        actor["Y"] = at.y.into();
        self.actors.push(actor);
    }

    /// Places its maps in a row, in the order in which they are drawn, so that they are joined.
    pub fn joined(mut self) -> Self {
        let mut x = 0;
        for name in ["hall", "cellar", "attic"] {
            if let Some(rows) = self.maps.get(name) {
                self.world.insert(name.to_owned(), at(x, 0));
                x += rows[0].len() as i32;
            }
        }
        self
    }

    /// Moves the columns of `hall` from `column` on to a `cellar` that is joined to it, with the actors that stand there.
    pub fn cut_at(mut self, column: usize) -> Self {
        let rows = self
            .maps
            .get_mut("hall")
            .unwrap()
            .iter_mut()
            .map(|row| row.split_off(column))
            .collect();
        self.maps.insert("cellar".to_owned(), rows);
        for actor in &mut self.actors {
            if let Some(x) = actor["X"]
                .as_u64()
                .and_then(|x| x.checked_sub(column as u64))
            {
                actor["Map"] = "cellar".into();
                actor["X"] = x.into();
            }
            let landing = actor["Portal"]["X"]
                .as_u64()
                .and_then(|x| x.checked_sub(column as u64));
            if let Some(x) = landing {
                actor["Portal"]["Map"] = "cellar".into();
                actor["Portal"]["X"] = x.into();
            }
        }
        self.joined()
    }

    pub fn game(&self) -> Stored {
        let mut files = vec![
            (
                "game.json".to_owned(),
                json!({"Format": if self.is_format_2 || !self.world.is_empty() { 2 } else { 1 }, "Party": ["Hero"]})
                    .to_string(),
            ),
            (
                "conditions.json".to_owned(),
                if self.conditions.is_null() {
                    "{}".to_owned()
                } else {
                    self.conditions.to_string()
                },
            ),
            (
                "tiles.json".to_owned(),
                json!({"wall": {"Blocking": true}}).to_string(),
            ),
            (
                "tiles/floor.csv".to_owned(),
                ("#283040,".repeat(15) + "#1B202B\n").repeat(16),
            ),
            (
                "tiles/wall.csv".to_owned(),
                ("#8E99B0,".repeat(15) + "#6A7488\n").repeat(16),
            ),
            ("actor.json".to_owned(), json!(self.actors).to_string()),
            ("abilities.csv".to_owned(), self.abilities.clone()),
        ];
        for (name, rows) in &self.maps {
            let mut map = json!({"Width": rows[0].len(), "Height": rows.len(), "Legend": ["floor", "wall"], "Layers": [{"Name": "ground", "ZIndex": -10}]});
            if let Some(corner) = self.world.get(name) {
                map["World"] = json!({"X": corner.x, "Y": corner.y});
            }
            let row = |row: &Vec<u8>| {
                row.iter()
                    .map(|cell| if *cell == b'#' { "2" } else { "1" })
                    .collect::<Vec<_>>()
                    .join(",")
                    + "\n"
            };
            files.extend([
                (format!("maps/{name}/map.json"), map.to_string()),
                (
                    format!("maps/{name}/ground.csv"),
                    rows.iter().map(row).collect(),
                ),
            ]);
        }
        let files: Files = files
            .into_iter()
            .map(|(path, text)| (GamePath::new(&path), FileData::from(text.into_bytes())))
            .collect();
        Stored::read(files).unwrap()
    }
}

/// A few narrow passages on one map or two, with a handful of everything that the solver models.
pub fn small_dungeon(seed: u64) -> Sketch {
    let (mut dice, mut cells) = (Dice::new(seed), Vec::new());
    let mut sketch = Sketch {
        abilities: "Name,Kind,Value,Opens,Depletion\nKey,key,2,Lock,\nLock,lock,,,\nPick,key,0,Latch,0.5\nLatch,lock,,,\nGem,item,0,,\n".to_owned(),
        conditions: json!({"Movement": {"Step Ticks": 1, "Bump Ticks": 1}, "Battle": {"Turn Ticks": 1}}),
        ..Sketch::default()
    };
    let map_count = 1 + usize::from(dice.below(3) == 0);
    for map in ["hall", "cellar"].into_iter().take(map_count) {
        let (mut rows, mut dug) = (vec![vec![b'#'; 7]; 5], vec![at(3, 2)]);
        rows[2][3] = b'.';
        while dug.len() < 8 + 6 / map_count.pow(2) {
            let next = dice
                .one_of(&dug)
                .step(dice.one_of(&dungeon_content::Direction::ALL));
            let is_narrow = dug.iter().filter(|other| other.distance(next) == 1).count() == 1
                || dice.below(8) == 0;
            if is_narrow
                && (0..7).contains(&next.x)
                && (0..5).contains(&next.y)
                && !dug.contains(&next)
            {
                rows[next.y as usize][next.x as usize] = b'.';
                dug.push(next);
            }
        }
        sketch.maps.insert(map.to_owned(), rows);
        cells.extend(dug.into_iter().map(|at| (map, at)));
    }
    let floor = cells.clone();
    let mut things = vec![
        json!({"Unique Name": "Hero", "HP": 9999, "Attack": 9, "Speed": 9, "Ess": dice.below(4)}),
        json!({"Unique Name": "Gate", "Sealed": true}),
    ];
    things.truncate(1 + usize::from(dice.below(3) == 0));
    let prize = if things.len() > 1 {
        json!({"Open": "Gate"})
    } else {
        json!({"Give": "Pick", "Amount": 0.5})
    };
    things.push(json!({"Goal": true, "Blocking": dice.below(5) == 0}));
    let scarce_key = [
        json!({"Pickup": true, "Inventory": holding("Key", 1.0)}),
        json!({"Type": "Door", "Inventory": holding("Lock", 1.0)}),
    ];
    let has_scarce_key = dice.below(2) == 0;
    things.extend(
        [0, 1, 1]
            .into_iter()
            .filter(|_| has_scarce_key)
            .map(|index| scarce_key[index].clone()),
    );
    for _ in 0..dice.below(4) + if has_scarce_key { 2 } else { 4 } {
        let (key, lock) = dice.one_of(&[("Key", "Lock"), ("Key", "Lock"), ("Pick", "Latch")]);
        let keys = holding(key, dice.one_of(&[1.0, 1.0, 0.5]));
        let (map, landing) = dice.one_of(&floor);
        let once = |action: &Value| json!([{"Set": "done"}, action]);
        things.push(match dice.below(if map_count == 2 { 22 } else { 19 }) {
            0..=3 => json!({"Type": "Door", "Inventory": holding(lock, dice.one_of(&[1.0, 1.0, 1.0, 0.5, 2.0]))}),
            4..=6 => json!({"Pickup": true, "Inventory": keys}),
            7 => json!({"Purge": true, "Blocking": dice.below(2) == 0, "Inventory": [keys[0], {"Name": dice.one_of(&["Gem", "Lock"]), "Amount": 1}]}),
            8 => json!({"Trade": true, "Blocking": true, "Inventory": holding("Key", 1.0)}),
            9 | 10 => json!({"Pushable": true}),
            11 => json!({"Hostile": true, "HP": 1, "Inventory": dice.one_of(&[keys, json!([])]), "Ess": dice.below(2) * 2}),
            12 => json!({"Blocking": true, "Rules": [{"When": "interact", "If": "not done", "Do": [{"Ask": "Which?", "Choices": [{"Text": "This", "Do": once(&prize)}, {"Text": "That", "Do": once(&json!({"Give": key}))}, {"Text": "Later"}]}]}]}),
            13 => json!({"Rules": [{"When": "interact", "If": "has(\"Gem\")", "Do": [{"Take": "Gem"}, prize]}]}),
            14 => json!({"Pickup": true, "Inventory": holding("Gem", 1.0), "Ess": 2}),
            15 => json!({"Rules": [{"When": "step", "If": "not done", "Do": once(&dice.one_of(&[prize.clone(), json!({"Say": "Click."})]))}]}),
            16 if prize.get("Open").is_some() => json!({"Plate": true, "Heavy": dice.below(2) == 0, "Rules": [{"When": "press", "Do": [prize]}, {"When": "release", "Do": [{"Close": "Gate"}]}]}),
            16 | 17 => json!({"Type": "Door"}),
            _ => json!({"Portal": {"Map": map, "X": landing.x, "Y": landing.y}}),
        });
    }
    for (number, thing) in things.into_iter().enumerate() {
        let (map, at) = dice.take(&mut cells).unwrap();
        sketch.place(&format!("Thing {number}"), map, at, thing);
    }
    sketch
}

/// A tree of 10 × 10 rooms. 20 doors have a key each, and 6 keys fit any of 8 more. The Goal is in the furthest room.
pub fn branching_dungeon(seed: u64) -> Sketch {
    const SIDE: i32 = 8;
    let (mut dice, mut rows) = (Dice::new(seed), vec![vec![b'#'; 81]; 81]);
    let mut sketch = Sketch {
        abilities: "Name,Kind,Opens\nKey,key,Lock\nLock,lock,\n".to_owned(),
        ..Sketch::default()
    };
    let middle = |room: Position| at(room.x * SIDE + SIDE / 2, room.y * SIDE + SIDE / 2);
    // Each room with the earlier one that it opens from.
    let mut rooms = vec![(at(4, 4), 0)];
    while rooms.len() < 100 {
        let parent = dice.below(rooms.len());
        let room = rooms[parent]
            .0
            .step(dice.one_of(&dungeon_content::Direction::ALL));
        if (0..10).contains(&room.x)
            && (0..10).contains(&room.y)
            && rooms.iter().all(|(other, _)| *other != room)
        {
            rooms.push((room, parent));
        }
    }
    let way_to = |room: usize| {
        std::iter::successors(Some(room), |room| (*room > 0).then(|| rooms[*room].1))
            .collect::<Vec<_>>()
    };
    let (mut unlocked, mut shared) = ((6..100).collect::<Vec<usize>>(), 0);
    let mut free: Vec<Vec<Position>> = rooms
        .iter()
        .map(|(room, _)| {
            (0..7)
                .map(|x| middle(*room) + at(x - 3, -2))
                .chain((0..7).map(|x| middle(*room) + at(x - 3, 2)))
                .collect()
        })
        .collect();
    let doorway = |room: usize| {
        let (here, there) = (middle(rooms[room].0), middle(rooms[rooms[room].1].0));
        at((here.x + there.x) / 2, (here.y + there.y) / 2)
    };
    for (number, (room, _)) in rooms.iter().enumerate() {
        let floor =
            dungeon_content::Area::between(middle(*room) - at(3, 3), middle(*room) + at(3, 3));
        for cell in floor.positions().chain([doorway(number)]) {
            rows[cell.y as usize][cell.x as usize] = b'.';
        }
    }
    for door in 0..28 {
        let room = dice.take(&mut unlocked).unwrap();
        let (key, lock) = if door < 8 {
            ("Key".to_owned(), "Lock".to_owned())
        } else {
            (format!("Key {door}"), format!("Lock {door}"))
        };
        sketch.place(
            &format!("Door {door}"),
            "hall",
            doorway(room),
            json!({"Type": "Door", "Inventory": holding(&lock, 1.0)}),
        );
        // The shared keys lie near the start, so that every way of spending them is open.
        let hiding_place = dice.below(if door < 8 { 6 } else { room });
        shared += usize::from(door < 8);
        sketch.abilities += &if door < 8 {
            String::new()
        } else {
            format!("{key},key,{lock}\n{lock},lock,\n")
        };
        if door >= 8 || shared <= 6 {
            sketch.place(
                &format!("Pickup {door}"),
                "hall",
                dice.take(&mut free[hiding_place]).unwrap(),
                json!({"Pickup": true, "Inventory": holding(&key, 1.0)}),
            );
        }
    }
    let furthest = (0..100).max_by_key(|room| way_to(*room).len()).unwrap();
    sketch.place("Hero", "hall", middle(rooms[0].0), json!({"HP": 10}));
    sketch.place(
        "Goal",
        "hall",
        middle(rooms[furthest].0),
        json!({"Goal": true}),
    );
    sketch.maps.insert("hall".to_owned(), rows);
    sketch
}
