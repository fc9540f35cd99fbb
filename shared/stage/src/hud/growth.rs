//! Levels, experience and MP, and what equipment would change.

use dungeon_content::Amount;
use dungeon_content::conditions::growth::SPOILS_TIME;
use dungeon_content::language::{Saying, Term, Wording};
use dungeon_sim::{ActorId, Event, Game, Mode, Stats};
use egui::{Align, Align2, Rect, vec2};

use super::canvas::{Canvas, share, take_left, take_top};
use crate::play::Feel;

const MOST_MEMBERS: usize = 6;

/// What the party has just gained. Play goes on under it.
#[derive(Default)]
pub(super) struct Spoils {
    since: Option<u64>,
    experience: Amount,
    /// What a level has brought each member.
    gains: Vec<(ActorId, String)>,
}

/// Each stat that differs, with its name and both values.
fn differences(before: Stats, after: Stats) -> impl Iterator<Item = (Term, Amount, Amount)> {
    let all = [
        (Term::Hp, before.full_hp, after.full_hp),
        (Term::Attack, before.attack, after.attack),
        (Term::Defense, before.defense, after.defense),
        (Term::Speed, before.speed, after.speed),
    ];
    all.into_iter().filter(|(_, before, after)| before != after)
}

impl Spoils {
    /// Its time runs only while it `is_seen`.
    pub(super) fn tick(
        &mut self,
        game: &Game,
        feel: &Feel,
        words: &Wording,
        events: &[Event],
        is_seen: bool,
    ) {
        if self
            .since
            .is_some_and(|since| feel.progress(game, since, &SPOILS_TIME) >= 1.0)
        {
            *self = Self::default();
        }
        for event in events {
            match event {
                // On the map every blow would bring it up.
                Event::Experience(_) if game.is_real_time() => continue,
                Event::Experience(more) => self.experience = self.experience.saturating_add(*more),
                Event::LevelUp {
                    actor,
                    level,
                    before,
                    more_mp,
                } if game.party().contains(actor) => {
                    self.gains
                        .push((*actor, words.say(Saying::ReachedLevel, &[level])));
                    let gains = differences(*before, game.stats(*actor));
                    let gains = gains.map(|(term, old, new)| {
                        let saying = match term {
                            Term::Attack => Saying::AddsAttack,
                            Term::Defense => Saying::AddsDefense,
                            Term::Speed => Saying::AddsSpeed,
                            _ => Saying::AddsHp,
                        };
                        words.say(saying, &[&new.saturating_sub(old)])
                    });
                    let mut gains: Vec<_> = gains.collect();
                    if !more_mp.is_zero() {
                        gains.push(words.say(Saying::AddsMp, &[more_mp]));
                    }
                    if !gains.is_empty() {
                        self.gains.push((*actor, gains.join("  ")));
                    }
                }
                Event::Learned { actor, ability } => self
                    .gains
                    .push((*actor, words.say(Saying::Learned, &[ability]))),
                Event::Restarted => {
                    *self = Self::default();
                    continue;
                }
                _ => continue,
            }
            self.since = Some(feel.now);
        }
        if !is_seen && self.since.is_some() {
            self.since = Some(feel.now);
        }
    }

    pub(super) fn ui(&self, canvas: &mut Canvas<'_>) {
        let Some(since) = self.since.filter(|_| canvas.game.mode() == Mode::World) else {
            return;
        };
        let (game, unit) = (canvas.game, canvas.unit);
        let age = canvas.feel.progress(game, since, &SPOILS_TIME);
        let members = &game.party()[..game.party().len().min(MOST_MEMBERS)];
        let gains = self
            .gains
            .iter()
            .filter(|(actor, _)| members.contains(actor));
        let head = if self.experience.is_zero() { 0.0 } else { 2.0 };
        let height = 1.0 + head + 3.0 * members.len() as f32 + 1.3 * gains.count() as f32;
        let rect =
            Align2::RIGHT_CENTER.align_size_within_rect(vec2(18.0, height) * unit, canvas.room);
        canvas.painter.set_opacity(((1.0 - age) * 10.0).min(1.0));
        canvas.frame(rect);
        canvas.in_reading_order(rect, |canvas| self.gains_ui(canvas, rect, members));
        canvas.painter.set_opacity(1.0);
    }

    fn gains_ui(&self, canvas: &mut Canvas<'_>, rect: Rect, members: &[ActorId]) {
        let (game, unit) = (canvas.game, canvas.unit);
        let mut rest = rect.shrink2(vec2(0.7, 0.5) * unit);
        if !self.experience.is_zero() {
            let text = canvas.say(Saying::AddsXp, &[&self.experience]);
            canvas.label(
                take_top(&mut rest, 2.0 * unit),
                Align::Min,
                &text,
                1.2,
                canvas.look.magic,
            );
        }
        for member in members {
            rest.min.y += 0.7 * unit;
            let mut line = take_top(&mut rest, 2.3 * unit);
            canvas.sprite(take_left(&mut line, 2.6 * unit), canvas.portrait(*member));
            let name = take_top(&mut line, 1.6 * unit);
            let level = canvas.say(Saying::LevelNumber, &[&game.standing_of(*member).level]);
            let level = canvas.label(name, Align::Max, &level, 0.85, canvas.look.quiet);
            canvas.text(
                name.with_max_x(level.left()),
                Align::Min,
                canvas.name_of(*member),
                canvas.bold(1.0),
                canvas.look.text,
            );
            canvas.experience_bar(take_top(&mut line, 0.4 * unit), *member);
            for (_, text) in self.gains.iter().filter(|(actor, _)| actor == member) {
                let place = take_top(&mut rest, 1.3 * unit).with_min_x(line.left());
                canvas.label(place, Align::Min, text, 0.85, canvas.look.accent);
            }
        }
    }
}

impl Canvas<'_> {
    fn experience_bar(&self, rect: Rect, actor: ActorId) {
        let standing = self.game.standing_of(actor);
        let share = standing.span.map_or(1.0, |(start, end)| {
            share(
                standing.experience.saturating_sub(start),
                end.saturating_sub(start),
            )
        });
        self.bar(rect, share, self.look.accent);
    }

    /// Empty for one who has no MP.
    pub(super) fn mp_of(&self, actor: ActorId) -> String {
        let standing = self.game.standing_of(actor);
        match standing.full_mp.is_zero() {
            true => String::new(),
            false => self.say(
                Saying::MpOf,
                &[&standing.mp.shown(), &standing.full_mp.shown()],
            ),
        }
    }

    /// Each state with the turns that it has left.
    pub(super) fn states_of(&self, actor: ActorId) -> String {
        let states = self
            .game
            .states_of(actor)
            .map(|(name, state)| match state.turns {
                Some(turns) if turns > 0 => format!("{} {turns}", self.words.text(name)),
                _ => self.words.text(name).to_owned(),
            });
        states.collect::<Vec<_>>().join(", ")
    }

    /// The height in units of [`Self::standing`], which is the same for the whole party.
    pub(super) fn standing_height(&self) -> f32 {
        let any = |text: fn(&Self, ActorId) -> String| {
            self.game
                .party()
                .iter()
                .any(|member| !text(self, *member).is_empty())
        };
        2.0 * f32::from(self.game.shows_levels() || any(Self::mp_of))
            + 1.3 * f32::from(any(Self::states_of))
    }

    /// A member's level, experience, MP and states, as far as the game has them.
    pub(super) fn standing(&self, mut rect: Rect, member: ActorId) {
        let unit = self.unit;
        let standing = self.game.standing_of(member);
        let mp = self.mp_of(member);
        let mut line = take_top(&mut rect, 1.3 * unit);
        let mut bars = take_top(&mut rect, 0.3 * unit);
        if self.game.shows_levels() {
            let width = line.width() * if mp.is_empty() { 1.0 } else { 0.66 };
            let (place, bar) = (take_left(&mut line, width), take_left(&mut bars, width));
            let level = self.label(
                place,
                Align::Min,
                &self.say(Saying::LevelNumber, &[&standing.level]),
                0.85,
                self.look.text,
            );
            let text = match standing.span {
                Some((_, next)) => {
                    self.say(Saying::XpToGo, &[&next.saturating_sub(standing.experience)])
                }
                None => self.say(Saying::Xp, &[&standing.experience]),
            };
            self.label(
                place.with_min_x(level.right() + unit / 3.0),
                Align::Max,
                &text,
                0.8,
                self.look.quiet,
            );
            self.experience_bar(bar, member);
            bars.min.x += 0.6 * unit;
        } else if mp.is_empty() {
            rect.min.y = line.top().max(rect.bottom() - 1.3 * unit);
        }
        if !mp.is_empty() {
            self.label(line, Align::Max, &mp, 0.8, self.look.magic);
            self.bar(bars, share(standing.mp, standing.full_mp), self.look.magic);
        }
        self.label(
            rect,
            Align::Min,
            &self.states_of(member),
            0.85,
            self.look.state,
        );
    }

    /// What putting an item on, or taking it off, would do to each of these. Says whether it is equipment.
    pub(super) fn equipment_changes(
        &self,
        mut rect: Rect,
        item: &str,
        wearers: &[ActorId],
    ) -> bool {
        let mut is_equipment = false;
        for wearer in wearers {
            let Some(after) = self.game.stats_with(*wearer, item) else {
                continue;
            };
            is_equipment = true;
            let actor = self.game.view(*wearer);
            let is_worn = actor
                .inventory
                .iter()
                .any(|slot| slot.is_equipped && *slot.name == *item);
            let mut parts = vec![(
                self.say(
                    if is_worn {
                        Saying::WithoutIt
                    } else {
                        Saying::WithIt
                    },
                    &[&actor.display_name],
                ),
                self.look.text,
            )];
            for (term, old, new) in differences(self.game.stats(*wearer), after) {
                parts.push((
                    format!("{} {old} › {new}", self.words.term(term)),
                    if new > old {
                        self.look.good
                    } else {
                        self.look.bad
                    },
                ));
            }
            if parts.len() == 1 {
                parts.push((self.say(Saying::NoChange, &[]), self.look.quiet));
            }
            for (text, color) in parts {
                if rect.width() > 2.0 * self.unit {
                    rect.min.x =
                        self.label(rect, Align::Min, &text, 0.85, color).right() + 0.6 * self.unit;
                }
            }
            rect.min.x += 0.6 * self.unit;
        }
        is_equipment
    }
}
