//! Stretches in which nothing happens: the player is held before a picture that stands still, or walks and waits with
//! nothing to meet.

use dungeon_content::Subject;
use dungeon_content::conditions::battle;
use dungeon_sim::{Event, Game, Mode, TICKS_PER_SECOND};
use egui::{Pos2, Rect};

use super::Tick;
use super::frame::World;
use super::score::{Fault, Finding, seconds};

const LONGEST_HELD: u32 = 3 * TICKS_PER_SECOND;
const LONGEST_FREE: u32 = 20 * TICKS_PER_SECOND;
/// So many lose all the points.
const TOO_MANY: f64 = 4.0;

#[derive(Default)]
pub(super) struct Lulls {
    /// The camera's corner, where the sprites are, and how dark the view is. Their frames may change in a lull.
    last_picture: Option<(Pos2, Vec<Rect>, f32)>,
    ticks: u32,
    /// Where the lull that is under way became too long.
    place: Option<Fault>,
    /// Each place with its longest.
    found: Vec<(Fault, u32)>,
}

impl Lulls {
    pub(super) fn watch(&mut self, tick: &Tick<'_>, is_last: bool) {
        let game = tick.stage.game();
        let is_held = game.mode() != Mode::World && game.is_busy() && game.speech().is_none();
        let picture = is_held.then(|| {
            let world = World::of(tick.stage);
            let places = world.sprites.into_iter().map(|(_, place)| place);
            (
                (world.camera.corner * world.camera.zoom).round(),
                places.collect(),
                tick.stage.hud.story.darkness,
            )
        });
        let is_still = self.last_picture == picture;
        self.last_picture = picture;
        let is_routine = |event: &Event| {
            matches!(
                event,
                Event::Tried(_) | Event::Stepped | Event::Bumped | Event::RuleFired(..)
            )
        };
        let is_quiet = (is_held || game.mode() == Mode::World)
            && is_still
            && game.events().iter().all(is_routine);
        if is_quiet {
            self.ticks += 1;
            if self.ticks > if is_held { LONGEST_HELD } else { LONGEST_FREE } {
                self.place.get_or_insert_with(|| fault(game));
            }
        }
        if !is_quiet || is_last {
            let ticks = std::mem::take(&mut self.ticks);
            if let Some(place) = self.place.take() {
                match self.found.iter_mut().find(|(known, _)| *known == place) {
                    Some((_, longest)) => *longest = ticks.max(*longest),
                    None => self.found.push((place, ticks)),
                }
            }
        }
    }

    pub(super) fn finding(self) -> Finding {
        let fault = |(fault, ticks): (Fault, u32)| {
            let text = format!("Nothing happens for {}. {}", seconds(ticks), fault.text);
            (Fault { text, ..fault }, 1.0 / TOO_MANY)
        };
        Finding {
            name: "Empty stretches",
            most: 10,
            seen: match self.found.iter().map(|(_, ticks)| *ticks).max() {
                Some(longest) => format!(
                    "{} found; the longest was {}",
                    self.found.len(),
                    seconds(longest)
                ),
                None => "none".to_owned(),
            },
            value: Some(self.found.len() as f64),
            faults: self.found.into_iter().map(fault).collect(),
        }
    }
}

fn fault(game: &Game) -> Fault {
    let block = game
        .blocks_waiting()
        .pop()
        .filter(|_| game.mode() == Mode::Cutscene);
    match block.and_then(|own| Some((own.owner.subject(game.content())?, own.address))) {
        Some((subject, address)) => Fault {
            text: "Shorten it, or let something move or be said".to_owned(),
            subject,
            property: address.to_string(),
        },
        None if game.mode() == Mode::Battle => {
            Fault::of_condition(&battle::TURN_TICKS, "Lower Turn Ticks".to_owned())
        }
        None => Fault {
            text: "Shorten the walk or the playtest's wait, or put something on the way".to_owned(),
            subject: Subject::Map(game.map().0.clone()),
            property: String::new(),
        },
    }
}
