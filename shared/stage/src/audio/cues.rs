//! Which tracks the game's state and events call for.

use dungeon_content::conditions::sounds;
use dungeon_content::property::Key;
use dungeon_sim::puzzle::PuzzleEvent;
use dungeon_sim::{Event, Game, Mode, Screen};

use super::{Bgm, Channel};
use crate::play::Surroundings;

/// A track, its channel, and whether it ducks the background.
pub(crate) fn of_event(game: &Game, event: &Event) -> Option<(String, Channel, bool)> {
    Some(match event {
        Event::Met(actor) => (game.view(*actor).aura.voice.clone(), Channel::Voice, true),
        Event::Voice(track) => (track.clone(), Channel::Voice, true),
        Event::Sound(track) => (track.clone(), Channel::Effects, false),
        _ => (
            game.content().conditions().get(condition_of(event)?),
            Channel::Effects,
            matches!(event, Event::Victory { .. }),
        ),
    })
}

/// The condition of Sounds that names an event's track.
pub(crate) fn condition_of(event: &Event) -> Option<&'static Key<String>> {
    Some(match event {
        Event::Burst { .. } => &sounds::BURST,
        Event::Line { .. } => &sounds::LINE,
        Event::Lit(_) => &sounds::LIGHT,
        Event::PlateMoved => &sounds::PLATE,
        Event::Fainted => &sounds::FAINT,
        Event::NewObjective => &sounds::OBJECTIVE,
        Event::Stepped => &sounds::STEP,
        Event::Bumped => &sounds::BUMP,
        Event::Pushed => &sounds::PUSH,
        Event::Found { .. } => &sounds::PICKUP,
        Event::KeyTurned { .. } => &sounds::UNLOCK,
        Event::Opened(_) => &sounds::DOOR,
        Event::EnteredMap => &sounds::PORTAL,
        Event::NoWay { .. } | Event::Refusal(_) => &sounds::REFUSE,
        Event::CursorMoved | Event::Adjusted(..) => &sounds::MOVE,
        Event::Chose => &sounds::CHOOSE,
        Event::WentBack => &sounds::BACK,
        Event::Traded(price) if price.is_zero() => &sounds::PICKUP,
        Event::Traded(_) | Event::FoundEss(_) => &sounds::TRADE,
        Event::Equipped => &sounds::EQUIP,
        Event::BattleStarted => &sounds::BATTLE,
        Event::Hurt { .. } => &sounds::HIT,
        Event::LevelUp { .. } => &sounds::LEVEL_UP,
        Event::Joined(_) => &sounds::JOIN,
        Event::Healed { .. } | Event::Restored { .. } => &sounds::HEAL,
        Event::Ailment(..) | Event::StateGiven { .. } => &sounds::AILMENT,
        Event::Defeated(_) => &sounds::DEFEAT,
        Event::Victory { .. } => &sounds::VICTORY,
        Event::Fled => &sounds::FLEE,
        Event::Won => &sounds::WIN,
        Event::Lost => &sounds::LOSE,
        Event::Puzzle(event) => match event {
            PuzzleEvent::Opened => &sounds::UNLOCK,
            PuzzleEvent::Steered => &sounds::MOVE,
            PuzzleEvent::Blocked => &sounds::BUMP,
            PuzzleEvent::Stuck => &sounds::PLATE,
            PuzzleEvent::Missed => &sounds::REFUSE,
            PuzzleEvent::Turned(_) => &sounds::PUSH,
            PuzzleEvent::Charged { .. } => &sounds::HEAL,
            PuzzleEvent::Crumbled(_) => &sounds::DEFEAT,
            PuzzleEvent::Won(_) => &sounds::VICTORY,
            PuzzleEvent::GivenUp => &sounds::BACK,
        },
        _ => return None,
    })
}

pub(crate) fn background(game: &Game, around: &Surroundings) -> Vec<Bgm> {
    let conditions = game.content().conditions();
    let enemies = game.fighters().iter().filter(|fighter| fighter.is_enemy);
    let own_tracks = enemies.map(|enemy| game.view(enemy.id).aura.battle_bgm.clone());
    let track = match game.mode() {
        Mode::Won | Mode::Lost => return Vec::new(),
        _ if !game.fighters().is_empty() => own_tracks
            .chain([game.music().to_owned()])
            .find(|track| !track.is_empty())
            .unwrap_or_else(|| conditions.get(&sounds::BATTLE_MUSIC)),
        Mode::Title | Mode::Help | Mode::Settings | Mode::Paused
            if game.menus()[0].screen == Screen::Title =>
        {
            conditions.get(&sounds::TITLE_MUSIC)
        }
        _ => game.music().to_owned(),
    };
    if track.is_empty() {
        [Channel::Music, Channel::Ambient]
            .into_iter()
            .filter_map(|channel| around.nearest_bgm(game, channel))
            .collect()
    } else {
        vec![Bgm {
            track,
            channel: Channel::Music,
            loops: true,
            crossfades: true,
        }]
    }
}
