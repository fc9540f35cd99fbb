//! The short messages that events bring up.

use dungeon_content::Format;
use dungeon_content::language::{Saying, Wording};
use dungeon_sim::{Event, Game};

pub(super) fn of(game: &Game, words: &Wording, events: &[Event]) -> Vec<String> {
    let said = events
        .iter()
        .filter_map(|event| message(game, words, event));
    said.chain(findings(game, words, events)).collect()
}

/// What one interaction has found. A game of format 1 gives each thing a line of its own.
fn findings(game: &Game, words: &Wording, events: &[Event]) -> Vec<String> {
    let things = events.iter().filter_map(|event| match event {
        Event::Found { item, amount } if amount.shown() > 1 => {
            Some(format!("{} ×{}", words.text(item), amount.shown()))
        }
        Event::Found { item, .. } => Some(words.text(item).to_owned()),
        Event::FoundEss(ess) => Some(words.say(Saying::Money, &[ess])),
        _ => None,
    });
    let things: Vec<_> = things.collect();
    match things.split_last() {
        Some((last, others)) if !others.is_empty() && game.content().format() == Format::Two => {
            vec![words.say_of(Saying::FoundSeveral, &[&others.join(", "), last])]
        }
        _ => (things
            .iter()
            .map(|thing| words.say_of(Saying::Found, &[thing])))
        .collect(),
    }
}

fn message(game: &Game, words: &Wording, event: &Event) -> Option<String> {
    let about = |saying, actor: &_| words.say(saying, &[&game.view(*actor).display_name]);
    Some(match event {
        Event::KeyTurned {
            actor,
            key,
            lock_left,
        } if lock_left.is_zero() => words.say(Saying::KeyTurns, &[key, actor]),
        Event::KeyTurned { actor, key, .. } => words.say(Saying::KeyWearsOut, &[key, actor]),
        Event::Joined(actor) => about(Saying::Joins, actor),
        Event::Left(actor) => about(Saying::Leaves, actor),
        Event::NoWay { .. } => words.say(Saying::NoWay, &[]),
        Event::Refusal(refusal) => refusal.words(words),
        Event::Toast(text) => game.translate(text, words),
        Event::Move(actor, None) => about(Saying::Attacks, actor),
        Event::Move(actor, Some(ability)) => {
            words.say(Saying::Uses, &[&game.view(*actor).display_name, ability])
        }
        Event::Defeated(actor) if !game.is_real_time() => about(Saying::Falls, actor),
        Event::Victory { .. } => words.say(Saying::FightWon, &[]),
        Event::Fled => words.say(Saying::Fled, &[]),
        Event::Saved => words.say(Saying::Saved, &[]),
        _ => return None,
    })
}
