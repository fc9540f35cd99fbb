//! Asking why: what is at a cell of a running game, what it would do, and where its values come from.

use dungeon_content::expression::{Datum, Expression};
use dungeon_content::property::actor;
use dungeon_content::rules::{LiveStat, Trigger, field, value_key};
use dungeon_content::{Area, Format, Position, Resolver, Source, Surface, Value, WallCause};

use crate::story::Owner;
use crate::timeline::describe;
use crate::{ActorId, Game};

/// What is at one cell of the leader's map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CellReport {
    /// The one in front first.
    pub tiles: Vec<TileReport>,
    /// Those whose hitboxes cover it, in the order in which a click or a step meets them. The party comes last.
    pub actors: Vec<ActorId>,
    /// The actor that a click is about, and why that one.
    pub winner: Option<(ActorId, String)>,
    /// Everything that keeps the party from stepping there.
    pub blockers: Vec<String>,
    /// What interacting with it now would bring about.
    pub outcome: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileReport {
    pub layer: String,
    pub tile: String,
    pub blocks: bool,
}

/// One property of an actor, as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveValue {
    pub name: String,
    pub value: String,
    /// What it started as, if play has changed it.
    pub was: Option<String>,
    /// The Granter or the Type that gave it.
    pub from: Option<String>,
}

/// One rule of an actor, and whether it would run now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleReport {
    pub label: String,
    pub trigger: Trigger,
    pub condition: Option<String>,
    pub holds: bool,
    /// The values that its If read, or why that could not be worked out.
    pub because: String,
}

fn shown(value: &Value) -> String {
    match value {
        Value::Flag(is_on) => if *is_on { "yes" } else { "no" }.to_owned(),
        Value::Text(text) | Value::Raw(serde_json::Value::String(text)) => text.clone(),
        Value::Names(names) => names.join(", "),
        Value::Animation(animation) => animation.frames().join(", "),
        Value::Animations(states) => states
            .iter()
            .map(|(state, _)| state.as_str())
            .collect::<Vec<_>>()
            .join(", "),
        Value::Inventory(stacks) => listed(
            stacks
                .iter()
                .map(|stack| (stack.name.as_str(), stack.amount)),
        ),
        Value::Portal(portal) => format!("{} {}", portal.map, portal.position),
        Value::Path(points) => points
            .iter()
            .map(Position::to_string)
            .collect::<Vec<_>>()
            .join(" → "),
        Value::Raw(serde_json::Value::Array(items)) => {
            let item = |own: &serde_json::Value| shown(&Value::Raw(own.clone()));
            Vec::from_iter(items.iter().map(item)).join(", ")
        }
        Value::Raw(serde_json::Value::Object(entries)) => {
            let entry = |(name, own): (_, &serde_json::Value)| {
                format!("{name} {}", shown(&Value::Raw(own.clone())))
            };
            Vec::from_iter(entries.iter().map(entry)).join(", ")
        }
        other => other.to_json().to_string(),
    }
}

fn listed<'a>(things: impl Iterator<Item = (&'a str, dungeon_content::Amount)>) -> String {
    let things: Vec<_> = things
        .map(|(name, amount)| format!("{name} ×{amount}"))
        .collect();
    if things.is_empty() {
        "nothing".to_owned()
    } else {
        things.join(", ")
    }
}

impl Game {
    /// Those that have been set, in alphabetical order.
    pub fn flags(&self) -> impl Iterator<Item = (&str, &Datum)> {
        self.state
            .flags
            .values()
            .map(|(name, value)| (name.as_str(), value))
    }

    /// The value of an expression now.
    pub fn evaluate(&self, expression: &str) -> Result<Datum, String> {
        self.scope(None)
            .evaluate(&expression.parse::<Expression>()?)
    }

    /// Finds an actor by its Unique Name, or by a name such as `Rat~2`.
    pub fn find_actor(&self, name: &str) -> Option<ActorId> {
        self.actor_named(name)
    }

    pub fn name_of(&self, actor: ActorId) -> String {
        self.name(self.view(actor).id)
    }

    /// `None` for one that is removed, or that stands on no map.
    pub fn map_of(&self, actor: ActorId) -> Option<&str> {
        Some(&self.play_map(self.state.actors.get(actor.0)?.map?).name)
    }

    pub fn inspect(&self, at: Position) -> CellReport {
        let play_map = self.play_map(self.state.map);
        let area = Area::between(at, at);
        let tile = |number: usize| {
            let layer = &play_map.map.layers()[number];
            let index = layer.cells().get(at).legend_index()?;
            Some(TileReport {
                layer: layer.name().to_string(),
                tile: play_map.map.legend().get(index)?.clone(),
                blocks: play_map
                    .wall_tiles
                    .causes(at)
                    .any(|cause| cause == WallCause::Tile(number)),
            })
        };
        let tiles: Vec<_> = play_map
            .map
            .layer_order()
            .into_iter()
            .rev()
            .filter_map(tile)
            .collect();
        let mut actors = self.actors_in(area);

        let mut blockers: Vec<_> = (!play_map.map.size().contains(at)
            && self.across(self.state.map, at).is_none())
        .then(|| "It is off the map".to_owned())
        .into_iter()
        .collect();
        blockers.extend(
            tiles
                .iter()
                .filter(|tile| tile.blocks)
                .map(|tile| format!("The tile {} on {} is Blocking", tile.tile, tile.layer)),
        );
        for cause in play_map.wall_tiles.causes(at) {
            if let WallCause::Layer(layer) = cause {
                blockers.push(format!(
                    "The layer {} is Blocking",
                    play_map.map.layers()[layer].name()
                ));
            }
        }
        blockers.extend(
            actors
                .iter()
                .filter(|actor| self.blocks(**actor))
                .map(|actor| self.why_blocks(*actor)),
        );

        let mut trial = self.clone();
        (
            trial.state.pages,
            trial.state.battle,
            trial.state.story,
            trial.events,
        ) = Default::default();
        let winner = trial
            .answering(area)
            .map(|actor| (actor, self.why_wins(actor, &actors)));
        trial.run_rules();
        let mut outcome: Vec<_> = trial
            .events
            .iter()
            .filter_map(|event| describe(&trial, event))
            .map(|(_, text)| text)
            .collect();
        if matches!(trial.mode(), crate::Mode::Shop) {
            outcome.push("Its panel opens".to_owned());
        }
        actors.extend(
            self.party()
                .iter()
                .filter(|member| self.area(**member).contains(at)),
        );
        CellReport {
            tiles,
            actors,
            winner,
            blockers,
            outcome,
        }
    }

    pub(crate) fn why_blocks(&self, actor: ActorId) -> String {
        let role = self.role(actor);
        let name = self.name(actor);
        let locks = listed(self.locks(actor).map(|lock| (&*lock.name, lock.amount)));
        if self.is_locked(actor) {
            format!("{name} is locked: {locks}")
        } else if role.is_hostile {
            format!("{name} is Hostile")
        } else if role.is_pushable {
            format!("{name} is Pushable, so it gives way where it has room")
        } else if role.is_sealed {
            format!("{name} is Sealed, and only a rule opens it")
        } else if role.is_door {
            format!("{name} is a Door that is shut")
        } else {
            format!("{name} is Blocking")
        }
    }

    fn why_wins(&self, winner: ActorId, actors: &[ActorId]) -> String {
        let ahead = actors.iter().take_while(|actor| **actor != winner).next();
        let behind = actors.iter().skip_while(|actor| **actor != winner).nth(1);
        match (ahead, behind) {
            (Some(other), _)
                if self.blocks(winner)
                    && !self.blocks(*other)
                    && self.role(*other).z_index == self.role(winner).z_index =>
            {
                format!("it blocks, and {} does not", self.name(*other))
            }
            (Some(other), _) => format!("{} is in front, but does not answer", self.name(*other)),
            (_, Some(other)) if self.role(winner).z_index > self.role(*other).z_index => {
                format!(
                    "its ZIndex is {}, and that of {} is {}",
                    self.role(winner).z_index,
                    self.name(*other),
                    self.role(*other).z_index
                )
            }
            (_, Some(other)) => format!(
                "it ties with {} on ZIndex, and is lower on screen or later in the list",
                self.name(*other)
            ),
            (None, None) => "nothing else is there".to_owned(),
        }
    }

    /// Every property that is set or that play has changed, rules apart.
    pub fn live_values(&self, actor: ActorId) -> Vec<LiveValue> {
        let actor = self.view(actor).id;
        let live = self.actor(actor);
        let stats = self.stats(actor);
        let resolver = Resolver::new(self.content());
        let standing = self.standing_of(actor);
        let Some((_, own)) = self.present_properties(actor.0, live) else {
            return Vec::new();
        };
        let traits = resolver.traits(&own);
        let mut now = vec![
            (
                actor::MAP.name,
                self.map_of(actor).unwrap_or("none").to_owned(),
            ),
            (actor::X.name, live.position.x.to_string()),
            (actor::Y.name, live.position.y.to_string()),
            (actor::FACING.name, live.facing.name().to_owned()),
            (actor::HP.name, stats.hp.to_string()),
            (actor::ATTACK.name, stats.attack.to_string()),
            (actor::DEFENSE.name, stats.defense.to_string()),
            (actor::SPEED.name, stats.speed.to_string()),
            (actor::ESS.name, live.ess.to_string()),
            (
                actor::INVENTORY.name,
                listed(live.inventory.iter().map(|slot| (&*slot.name, slot.amount))),
            ),
        ];
        let mut custom = traits.custom_names();
        if self.world.format == Format::Two {
            now.push((actor::LEVEL.name, standing.level.to_string()));
            now.push((actor::MP.name, standing.mp.to_string()));
            for (key, value) in live
                .values
                .0
                .iter()
                .filter(|(key, _)| LiveStat::named(key).is_none())
            {
                let mut known = custom.iter().copied().chain([actor::DISPLAY_NAME.name]);
                let name = known.find(|name| value_key(name) == *key);
                custom.extend(name.is_none().then_some(key.as_str()));
                now.push((name.unwrap_or(key), value.clone().into_text()));
            }
        }
        let value = |name: &str| {
            let (start, source) = traits.lookup(name);
            let start = start.as_ref().map(shown);
            let is_new = start.is_none();
            let value = now
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, value)| value.clone())
                .or(start.clone())?;
            let was = start.filter(|start| *start != value);
            let from = if let Source::Granter(name) | Source::Type(name) = source {
                Some(name.to_owned())
            } else {
                None
            };
            (source != Source::Default || was.is_some() || is_new).then(|| LiveValue {
                name: name.to_owned(),
                value,
                was,
                from,
            })
        };
        let states = [
            ("Open", live.is_open),
            ("Removed", live.is_removed),
            ("Stunned", live.stunned > 0),
            ("Scared", live.scared > 0),
        ];
        let timed = live.states.iter().map(|state| {
            let turns = state.turns.map(|turns| format!("{turns} more turns"));
            (
                state.name.as_str(),
                turns.unwrap_or_else(|| "until cured".to_owned()),
            )
        });
        let experience =
            (!live.xp.is_zero()).then(|| ("Experience", standing.experience.to_string()));
        let states = states
            .into_iter()
            .filter(|(_, is_so)| *is_so)
            .map(|(name, _)| (name, "yes".to_owned()))
            .chain(timed)
            .chain(experience)
            .map(|(name, value)| LiveValue {
                name: name.to_owned(),
                value,
                was: None,
                from: None,
            });
        let names = actor::ALL
            .iter()
            .map(|row| row.name)
            .filter(|name| own.row(name).is_some() || self.world.format == Format::Two)
            .filter(|name| ![actor::RULES.name, actor::UNIQUE_NAME.name].contains(name));
        states
            .chain(names.chain(custom).filter_map(value))
            .collect()
    }

    /// The rules that its events would ask, the game's among them.
    pub fn live_rules(&self, actor: ActorId) -> Vec<RuleReport> {
        let actor = self.view(actor).id;
        let rules = Trigger::ALL
            .iter()
            .filter(|trigger| **trigger != Trigger::Call)
            .flat_map(|trigger| self.rules_of(Owner::Actor(actor), *trigger));
        let report = |rule: &std::sync::Arc<crate::story::Rule>| {
            let mut scope = self.scope(Some(actor));
            scope.seen = Some(Vec::new());
            let holds = rule
                .block
                .expression(&field::IF)
                .map_or(Ok(true), |condition| {
                    scope.evaluate(condition).map(|value| value.is_true())
                });
            RuleReport {
                label: rule.label.to_string(),
                trigger: rule.trigger,
                condition: rule.condition.clone(),
                holds: holds == Ok(true),
                because: holds
                    .err()
                    .unwrap_or_else(|| scope.seen.unwrap_or_default().join(", ")),
            }
        };
        rules.map(report).collect()
    }
}
