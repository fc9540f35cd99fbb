//! Games of a few cells with rules drawn from the tables of blocks and events, for a search of every input.

use dungeon_content::Format;
use dungeon_content::rules::{BlockKind, Level, Trigger};
use serde_json::{Value, json};

use crate::{Dice, Sketch, at, holding};

const ABILITIES: &str = "Name,Kind,Value,Opens,Target,Battle Stats
Key,key,4,Lock,,
Lock,lock,,,,
Gem,item,2,,,
Potion,item,,,self,heal:1
Zap,ability,,,burst,damage:1 range:1
";
const ITEMS: [&str; 3] = ["Key", "Gem", "Potion"];
const FLAGS: [&str; 2] = ["a", "b"];

/// What it has drawn, so that a test can tell that nothing of the tables is left out.
pub struct TinyGame {
    pub sketch: Sketch,
    pub blocks: Vec<BlockKind>,
    pub events: Vec<Trigger>,
}

struct Drawing {
    format: Format,
    /// The game's own, which Call blocks name.
    called: Vec<Value>,
    dice: Dice,
    names: Vec<String>,
    floor: Vec<(i32, i32)>,
    blocks: Vec<BlockKind>,
    events: Vec<Trigger>,
}

/// A corridor from the Hero to the Goal, with two alcoves and a few actors. Every step takes one tick, and whatever a rule
/// can add is limited by a condition, so that the states can be counted.
pub fn tiny_game(seed: u64, format: Format) -> TinyGame {
    let mut dice = Dice::new(seed);
    let length = 4 + dice.below(2) as i32;
    let alcoves = [0, 1 + dice.below(2) as i32];
    let mut floor: Vec<_> = (0..length).map(|x| (x, 0)).collect();
    floor.extend(alcoves.map(|x| (x, 1)));
    let lower: String = (0..length)
        .map(|x| if alcoves.contains(&x) { '.' } else { '#' })
        .collect();
    let mut sketch = Sketch::drawn(&[&".".repeat(length as usize), &lower], json!({}));
    let names = (0..2 + dice.below(2))
        .map(|index| format!("Actor {index}"))
        .collect();
    let mut drawing = Drawing {
        format,
        called: Vec::new(),
        dice,
        names,
        floor,
        blocks: Vec::new(),
        events: Vec::new(),
    };

    let is_real_time = drawing.dice.below(10) == 0;
    let mut hero =
        json!({"HP": 9, "Attack": 1, "Ess": drawing.dice.one_of(&[0, 0, 4]), "Inventory": []});
    sketch.abilities = ABILITIES.to_owned();
    let mut bag = Vec::new();
    if drawing.dice.below(2) == 0 {
        bag.push(
            json!({"Name": drawing.dice.one_of(&ITEMS), "Amount": drawing.dice.one_of(&[1, 1, 2])}),
        );
    }
    if is_real_time {
        bag.push(json!({"Name": "Zap", "Amount": 1}));
    }
    if drawing.dice.below(8) == 0 {
        // Abilities cannot be dropped, so one slot is left for all else.
        for index in 0..14 - usize::from(is_real_time) {
            sketch.abilities += &format!("Lore {index},ability,,,,\n");
            bag.push(json!({"Name": format!("Lore {index}"), "Amount": 1}));
        }
    }
    hero["Inventory"] = bag.into();
    sketch.place("Hero", "hall", at(0, 0), hero);
    sketch.place("Goal", "hall", at(length - 1, 0), json!({"Goal": true}));

    let gate = (length - 2, 0);
    let mut free: Vec<_> = drawing.floor.clone();
    free.retain(|cell| ![(0, 0), gate, (length - 1, 0)].contains(cell));
    for (index, name) in drawing.names.clone().iter().enumerate() {
        let (actor, (x, y)) = if index == 0 {
            (drawing.gate(), gate)
        } else {
            (
                drawing.actor(),
                drawing.dice.take(&mut free).unwrap_or(gate),
            )
        };
        sketch.place(name, "hall", at(x, y), actor);
    }
    if drawing.dice.below(4) > 0 {
        drawing.add_way_through(&mut sketch);
    }
    for _ in 0..1 + drawing.dice.below(3) {
        drawing.add_rule(&mut sketch);
    }
    let mut form = drawing.actor();
    form["Unique Name"] = "Form".into();
    form["Granter"] = true.into();
    form["Inventory"] = json!([]);
    sketch.actors.push(form);
    sketch.conditions = json!({
        "Movement": {"Step Ticks": 1, "Bump Ticks": 1, "Buffer Ticks": 0, "Actor Step Ticks": 2, "Grace Ticks": 2},
        "Battle": {"Turn Ticks": 0, "Flee Chance": drawing.dice.one_of(&[0, 100])},
        "Field": {"Combat": if is_real_time { "field" } else { "battle" }, "Immune Ticks": 2, "Pull Ticks": 1},
        "Story": {"Text Speed": 0, "Camera Ticks": 1, "Fade Ticks": 1, "Voice Ticks": 1, "Most Steps": 100},
    });
    if format == Format::Two {
        sketch.is_format_2 = true;
        sketch.actors[0]["Growth"] = json!({"Attack": 1});
        for actor in &mut sketch.actors[2..] {
            actor["Item"] = drawing.dice.one_of(&ITEMS).into();
            actor["XP"] = drawing.dice.below(2).into();
        }
        sketch.actors.extend([
            json!({"Unique Name": "Charm", "Granter": true, "Defense": 1, "mark": 1}),
            json!({"Unique Name": "Imp", "Granter": true, "HP": 1, "Attack": 0, "XP": 1}),
        ]);
        sketch.conditions["Rules"] = drawing.called.into();
        sketch.conditions["Growth"] = json!({"Level XP": [1]});
        sketch.conditions["Saves"] = json!({"At Each Map": false});
    }
    TinyGame {
        sketch,
        blocks: drawing.blocks,
        events: drawing.events,
    }
}

impl Drawing {
    fn cell(&mut self) -> Value {
        let (x, y) = self.dice.one_of(&self.floor);
        json!({"X": x, "Y": y})
    }

    fn name(&mut self) -> String {
        self.dice.one_of(&self.names)
    }

    fn gate(&mut self) -> Value {
        match self.dice.below(7) {
            0..=2 => json!({"Type": "Door", "Inventory": holding("Lock", 1.0)}),
            3 | 4 => json!({"Sealed": true}),
            5 => json!({"Blocking": true}),
            _ => self.actor(),
        }
    }

    fn actor(&mut self) -> Value {
        let goods = holding(self.dice.one_of(&["Key", "Key", "Gem", "Potion"]), 1.0);
        match self.dice.below(13) {
            0..=2 => json!({"Pickup": true, "Inventory": goods}),
            3 => json!({"Type": "Chest", "Trade": true, "Inventory": goods}),
            4 => json!({"Blocking": true, "Trade": true, "Inventory": goods}),
            5 => json!({"Hostile": true, "HP": 1, "Attack": 0, "Inventory": goods}),
            6 => json!({"Pushable": true}),
            7 => json!({"Type": "Door", "Inventory": holding("Lock", 1.0)}),
            8 => {
                json!({"Blocking": true, "Movement": "patrol", "Path": [self.cell(), self.cell()]})
            }
            9 => {
                json!({"Hostile": true, "HP": 1, "Attack": 0, "Movement": self.dice.one_of(&["chase", "flee"])})
            }
            10 => {
                let mut landing = self.cell();
                landing["Map"] = "hall".into();
                json!({"Portal": landing})
            }
            11 => json!({"Blocking": true}),
            _ => json!({}),
        }
    }

    /// Lets the second actor open the gate. Left to chance, few games could be won.
    fn add_way_through(&mut self, sketch: &mut Sketch) {
        let is_locked = sketch.actors[2]["Type"] == "Door";
        let helper = &mut sketch.actors[3];
        if is_locked && helper.get("Inventory").is_some() && helper["Type"] != "Door" {
            helper["Inventory"] = holding("Key", 1.0);
            return;
        }
        let action = if is_locked {
            json!({"Give": "Key"})
        } else {
            json!({"Remove": "Actor 0"})
        };
        let mut actions = vec![json!({"Set": "helped"}), action];
        actions.insert(self.dice.below(3), self.action(1));
        let condition = if self.dice.below(2) == 0 {
            "1".to_owned()
        } else {
            self.condition()
        };
        helper["Rules"] = json!([{"When": "interact", "If": format!("not helped and ({condition})"), "Do": actions}]);
    }

    fn add_rule(&mut self, sketch: &mut Sketch) {
        let mut events = Trigger::ALL.to_vec();
        events.retain(|event| event.format() <= self.format && *event != Trigger::Call);
        let mut when = self.dice.one_of(&events);
        if self.dice.below(3) == 0 {
            when = Trigger::Interact;
        }
        self.events.push(when);
        self.blocks.push(BlockKind::When);
        let mut rule = json!({"When": when.name()});
        let mut owner = 2 + self.dice.below(self.names.len());
        match when {
            Trigger::Use => {
                owner = 0;
                rule["With"] = self.dice.one_of(&ITEMS).into();
            }
            Trigger::LevelUp => owner = 0,
            Trigger::Turn if self.dice.below(2) == 0 => owner = 0,
            Trigger::Timer => rule["Every"] = (2 + self.dice.below(2)).into(),
            Trigger::Press | Trigger::Release => sketch.actors[owner]["Plate"] = true.into(),
            _ => {}
        }
        if self.dice.below(2) == 0 {
            rule["If"] = self.condition().into();
        }
        rule["Do"] = self.actions(2);
        match sketch.actors[owner]["Rules"].as_array_mut() {
            Some(rules) => rules.push(rule),
            None => sketch.actors[owner]["Rules"] = json!([rule]),
        }
    }

    fn condition(&mut self) -> String {
        let (item, name) = (self.dice.one_of(&ITEMS), self.name());
        let condition = match self
            .dice
            .below(if self.format == Format::One { 9 } else { 13 })
        {
            9 => "self.mark".to_owned(),
            10 => format!("{}.mark", name.replace(' ', "_")),
            11 => "Hero.mark".to_owned(),
            12 => "Hero.Level > 1".to_owned(),
            0 | 1 => self.dice.one_of(&FLAGS).to_owned(),
            2 | 3 => format!("has(\"{item}\")"),
            4 => format!("amount(\"{item}\") == 1"),
            5 => format!("open(\"{name}\")"),
            6 => format!("present(\"{name}\")"),
            7 => "ess >= 2".to_owned(),
            _ => self.dice.one_of(&["x == 1", "hp(\"Hero\") < 9"]).to_owned(),
        };
        if self.dice.below(3) == 0 {
            format!("not ({condition})")
        } else {
            condition
        }
    }

    fn actions(&mut self, depth: u32) -> Value {
        (0..1 + self.dice.below(2))
            .map(|_| self.action(depth))
            .collect()
    }

    fn action(&mut self, depth: u32) -> Value {
        let mut kinds = BlockKind::all(Level::Actions).to_vec();
        let is_later = self.format == Format::Two && self.dice.below(2) == 0;
        kinds.retain(|kind| (kind.format() == Format::Two) == is_later);
        let usual = [
            BlockKind::Open,
            BlockKind::Open,
            BlockKind::Set,
            BlockKind::Give,
            BlockKind::Take,
            BlockKind::Close,
        ];
        let mut kind = if self.dice.below(3) == 0 {
            self.dice.one_of(&usual)
        } else {
            self.dice.one_of(&kinds)
        };
        if depth == 0
            && matches!(
                kind,
                BlockKind::If
                    | BlockKind::While
                    | BlockKind::Ask
                    | BlockKind::Call
                    | BlockKind::Battle
                    | BlockKind::Puzzle
            )
        {
            kind = BlockKind::Set;
        }
        self.blocks.push(kind);
        let (word, name) = (kind.name(), self.name());
        let (item, flag) = (self.dice.one_of(&ITEMS), self.dice.one_of(&FLAGS));
        let own = format!("{}.mark", name.replace(' ', "_"));
        let (item, flag) = match self.format {
            Format::Two if self.dice.below(3) == 0 => {
                ("{Actor_1.Item}", self.dice.one_of(&["self.mark", &own]))
            }
            _ => (item, flag),
        };
        let only_if = |condition: &str, action: Value| json!({"If": condition, "Do": [action]});
        let done = format!("did_{}", word.replace(' ', "_"));
        let once =
            |action: Value| json!({"If": format!("not {done}"), "Do": [{"Set": done}, action]});
        match kind {
            BlockKind::When | BlockKind::Text => unreachable!("{word} is no action"),
            BlockKind::Say
            | BlockKind::Bubble
            | BlockKind::Toast
            | BlockKind::Banner
            | BlockKind::Picture
            | BlockKind::Objective => json!({word: "Hello"}),
            BlockKind::Ask => {
                self.blocks.push(BlockKind::Text);
                json!({word: "Well?", "Choices": [{"Text": "Yes", "Do": self.actions(depth - 1)}, {"Text": "No"}]})
            }
            BlockKind::Set => {
                json!({word: flag, "To": self.dice.one_of(&["1", "1", "0", "not a"])})
            }
            BlockKind::If => {
                json!({word: self.condition(), "Do": self.actions(depth - 1), "Else": self.actions(depth - 1)})
            }
            BlockKind::Puzzle => {
                json!({word: "twist", "Charges": 1, "Do": self.actions(depth - 1), "Else": self.actions(depth - 1)})
            }
            BlockKind::While => {
                json!({word: "turns < 2", "Do": [{"Set": "turns", "To": "turns + 1"}, self.action(depth - 1)]})
            }
            BlockKind::Stop
            | BlockKind::Win
            | BlockKind::Lose
            | BlockKind::Checkpoint
            | BlockKind::Shake => json!({word: true}),
            BlockKind::Give => once(json!({word: item})),
            BlockKind::Take => json!({word: item}),
            BlockKind::Earn => only_if("ess < 4", json!({word: 2})),
            BlockKind::Pay => json!({word: 2}),
            BlockKind::Heal => json!({word: 9}),
            BlockKind::Hurt if self.dice.below(2) == 0 => json!({word: 99, "Actor": name}),
            BlockKind::Hurt => once(json!({word: self.dice.one_of(&[1, 99])})),
            BlockKind::Open | BlockKind::Close | BlockKind::Remove => {
                json!({word: self.dice.one_of(&[&name, "Actor 0"])})
            }
            BlockKind::Spawn => once(json!({word: "Form", "At": self.cell()})),
            BlockKind::Become => json!({word: "Form", "Actor": name}),
            BlockKind::Teleport => {
                json!({word: self.cell(), "Actor": self.dice.one_of(&[&name, "leader"])})
            }
            BlockKind::Wait => json!({word: 2}),
            BlockKind::Camera => json!({word: self.cell()}),
            BlockKind::Fade => json!({word: "in"}),
            BlockKind::Move => {
                json!({word: self.dice.one_of(&[&name, "leader"]), "To": self.cell(), "Ticks": 1})
            }
            BlockKind::Face => json!({word: "leader", "Way": self.dice.one_of(&["left", "down"])}),
            BlockKind::Voice | BlockKind::Sound | BlockKind::Music => json!({word: "chime"}),
            BlockKind::Roll => once(json!({word: flag, "From": 0, "To": 1})),
            BlockKind::Call => {
                self.events.push(Trigger::Call);
                let actions = self.actions(depth - 1);
                let name = format!("Errand {}", self.called.len());
                self.called
                    .push(json!({"When": "call", "Name": name, "Do": actions}));
                json!({word: name})
            }
            BlockKind::Save => json!({word: true}),
            BlockKind::Note => json!({word: "Mind the gap"}),
            BlockKind::Shop | BlockKind::Join | BlockKind::Leave => json!({word: name}),
            BlockKind::Gain => once(json!({word: 1})),
            BlockKind::Battle => {
                let mut battle =
                    json!({word: self.dice.one_of(&["Imp", &name]), "Do": self.actions(depth - 1)});
                if self.dice.below(2) == 0 {
                    battle["Else"] = self.actions(depth - 1);
                }
                once(battle)
            }
            BlockKind::Use => json!({word: "Attack"}),
            BlockKind::Afflict | BlockKind::Cure => {
                json!({word: "Charm", "Actor": self.dice.one_of(&[&name, "leader"])})
            }
            BlockKind::SetTile => {
                json!({word: self.dice.one_of(&["wall", "floor", "floor"]), "Layer": "ground", "At": {"X": self.dice.below(4), "Y": self.dice.below(2)}})
            }
        }
    }
}
