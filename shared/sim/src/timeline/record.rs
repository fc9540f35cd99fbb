//! A run as a script. It is written twice: by what the player did, with no regard to time, and tick by tick. The first
//! reads better and survives more edits, so it is used if playing it ends the same way.

use dungeon_content::rules::word_for;
use dungeon_content::{Amount, Content};

use super::{Happening, Timeline, describe};
use crate::script::{Lines, quoted};
use crate::{Action, Event, Game, Input, Mode, Script};

impl Timeline {
    /// The run up to this moment, with `note` as a comment and its outcome as `expect` lines. `content` is the level
    /// that it is to be a playtest of. Fails if the start of the run has been forgotten.
    pub fn record(&self, note: &str, content: &Content) -> Result<String, String> {
        let Some((0, start)) = self.snapshots.front() else {
            return Err(
                "this run is longer than Rewind Minutes, so its start is forgotten".to_owned(),
            );
        };
        let mut game = start.clone();
        let mut plain = Lines::default();
        let mut exact = Lines::default();
        let mut happenings = self.happenings.iter().peekable();
        for moment in 0..self.moment {
            let mut inputs = Vec::new();
            while let Some((_, happening)) = happenings.next_if(|(at, _)| *at == moment) {
                inputs.extend(happening.apply(&mut game));
                let line = match happening {
                    Happening::Input(_) => continue,
                    Happening::Follow(name) => format!("follow {}", quoted(name)),
                    Happening::Edit(_) => "# The level was edited here.".to_owned(),
                    Happening::Flag(name, value) => {
                        let line = format!("force {name} {}", one_line(&value.to_string()));
                        plain.push(line.clone());
                        line
                    }
                };
                exact.push_once(line);
            }
            write_exactly(&mut exact, &game, &inputs);
            let before = (!inputs.is_empty()).then(|| (game.mode(), game.menu()));
            game.tick(&inputs);
            write_plainly(&mut plain, &game, before, &inputs);
            let mut marks = game
                .events
                .iter()
                .filter_map(|event| describe(&game, event))
                .filter(|(kind, _)| kind.is_marked());
            if let Some((_, text)) = marks.next() {
                for lines in [&mut plain, &mut exact] {
                    lines.push(format!("expect {}  # {}", place(&game), one_line(&text)));
                }
            }
        }
        let note = note
            .lines()
            .map(|line| format!("# {}\n", one_line(line)))
            .collect::<String>();
        let outcome = outcome(start, &game);
        let script =
            |lines: &Lines| format!("{note}{}{lines}\n# How it ended.\n{outcome}", self.setup);
        let passes = |text: &String| {
            let played = text
                .parse::<Script>()
                .and_then(|script| script.play(content));
            played.is_ok_and(|again| {
                again.purse() == game.purse() && again.party().len() == game.party().len()
            })
        };
        Ok(Some(script(&plain))
            .filter(passes)
            .unwrap_or_else(|| script(&exact)))
    }

    /// The run up to this moment, as its set-up and every input at its tick. Playing that gives the same hash, unless
    /// the level was edited on the way.
    pub(crate) fn inputs_as_script(&self) -> String {
        let mut lines = Lines::default();
        let mut written = 0;
        for (moment, happening) in self.forgotten.iter().chain(&self.happenings[..self.next]) {
            let line = match happening {
                Happening::Input(Input::Press(action)) => format!("hold {}", action.name()),
                Happening::Input(Input::Release(action)) => format!("release {}", action.name()),
                Happening::Input(Input::WalkTo(at)) => format!("follow {} {}", at.x, at.y),
                Happening::Input(Input::Visit(at)) => format!("click {} {}", at.x, at.y),
                Happening::Input(Input::Point(row)) => format!("point {}", row + 1),
                Happening::Input(Input::Choose(row)) => format!("pick {}", row + 1),
                Happening::Follow(name) => format!("follow {}", quoted(name)),
                Happening::Flag(name, value) => {
                    format!("force {name} {}", one_line(&value.to_string()))
                }
                Happening::Edit(_) => continue,
            };
            lines.wait(moment - std::mem::replace(&mut written, *moment));
            lines.push(line);
        }
        lines.wait(self.moment - written);
        format!("{}{lines}", self.setup)
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn place(game: &Game) -> String {
    format!(
        "map == {} and x == {} and y == {}",
        quoted(game.map().0),
        game.position().x,
        game.position().y
    )
}

/// One tick, of a game that is about to have it. An input that can change nothing is left out.
fn write_exactly(lines: &mut Lines, game: &Game, inputs: &[Input]) {
    let mut held = game.state.controls.held.clone();
    let menu = (!inputs.is_empty()).then(|| game.menu()).flatten();
    let holds_nothing = menu.is_some() || game.mode() == Mode::Puzzle;
    let label = |row: usize| {
        menu.as_ref()
            .and_then(|menu| menu.rows.get(row))
            .map(|row| one_line(&row.label))
    };
    // Whether the last line, a `hold`, may as well be a `press`, which takes the tick.
    let mut written = Vec::new();
    let mut is_tap = false;
    for input in inputs {
        match *input {
            Input::Press(action) => {
                written.push(format!("hold {}", action.name()));
                is_tap = !matches!(action, Action::Move(_)) || holds_nothing && inputs.len() == 1;
                held.extend(if let Action::Move(direction) = action {
                    Some(direction)
                } else {
                    None
                });
            }
            Input::Release(Action::Move(direction)) if held.contains(&direction) => {
                is_tap = written.last() == Some(&format!("hold {}", direction.name()));
                if !is_tap {
                    written.push(format!("release {}", direction.name()));
                }
                if is_tap && input != &inputs[inputs.len() - 1] {
                    written.push(format!("release {}", direction.name()));
                    is_tap = false;
                }
            }
            Input::Release(_) => {}
            Input::WalkTo(at) | Input::Visit(at) => {
                written.push(format!(
                    "{} {} {}",
                    if *input == Input::Visit(at) {
                        "click"
                    } else {
                        "follow"
                    },
                    at.x,
                    at.y
                ));
                is_tap = false;
            }
            Input::Point(row) | Input::Choose(row) => {
                let Some(label) = label(row) else { continue };
                is_tap = *input == Input::Choose(row);
                written.push(format!("point {}  # {label}", row + 1));
                if is_tap {
                    written.push("hold confirm".to_owned());
                }
            }
        }
    }
    let tap = written
        .pop_if(|_| is_tap)
        .map(|line| line.replacen("hold", "press", 1));
    for line in written {
        lines.push(line);
    }
    match tap {
        Some(line) => lines.push(line),
        None => lines.count("wait".to_owned()),
    }
}

/// One tick, of a game that has just had it. `before` is what the inputs met.
fn write_plainly(
    lines: &mut Lines,
    game: &Game,
    before: Option<(Mode, Option<crate::Menu>)>,
    inputs: &[Input],
) {
    match before {
        Some((_, Some(menu))) if game.events.contains(&Event::Chose) => {
            let chosen = inputs.iter().find_map(|input| {
                if let Input::Choose(row) = input {
                    Some(*row)
                } else {
                    None
                }
            });
            if let Some(row) = menu.rows.get(chosen.unwrap_or(menu.cursor)) {
                lines.push(format!("choose {}", quoted(&game.script_label(row))));
            }
        }
        Some((mode @ (Mode::Dialogue | Mode::Cutscene), None))
            if game.events.contains(&Event::Skipped)
                || mode == Mode::Dialogue && inputs.contains(&Input::Press(Action::Confirm)) =>
        {
            lines.push_once("read".to_owned())
        }
        Some((Mode::Puzzle, _)) if game.mode() == Mode::Paused => {
            lines.push("press pause".to_owned())
        }
        Some((mode, menu)) if mode == Mode::World || menu.is_some() => {
            for input in inputs {
                if let Input::Press(
                    action @ (Action::Cancel
                    | Action::Pause
                    | Action::Party
                    | Action::Field1
                    | Action::Field2),
                ) = input
                {
                    lines.push(format!("press {}", action.name()));
                }
            }
        }
        _ => {}
    }
    for event in &game.events {
        match event {
            Event::Tried(Action::Move(direction)) => {
                lines.count(format!("move {}", direction.name()))
            }
            event if event.is_puzzle_won() => lines.push("solve-puzzle".to_owned()),
            Event::Tried(action) => lines.push(format!("press {}", action.name())),
            _ => {}
        }
    }
}

/// Where the party is and what it has, and whatever else differs from the start.
fn outcome(start: &Game, game: &Game) -> String {
    let mode = game
        .evaluate("mode")
        .map(|mode| format!("mode == {mode}"))
        .unwrap_or_default();
    let mut facts = vec![
        if game.mode() == Mode::Won {
            "won".to_owned()
        } else {
            mode
        },
        place(game),
    ];
    if game.purse() != start.purse() {
        facts.push(format!("ess == {}", game.purse()));
    }
    let hurt = game
        .party()
        .iter()
        .filter(|member| game.stats(**member).hp != game.stats(**member).full_hp);
    facts.extend(hurt.map(|member| {
        format!(
            "hp({}) == {}",
            quoted(&game.name(*member)),
            game.actor(*member).hp
        )
    }));
    for member in game
        .party()
        .iter()
        .filter(|member| member.0 < start.world.actors.len().min(game.world.actors.len()))
    {
        if game.level(*member) != start.level(*member) {
            facts.push(format!(
                "{}.Level == {}",
                word_for(&game.name(*member)),
                game.level(*member)
            ));
        }
    }
    let mut items: Vec<_> = start
        .party_slots()
        .chain(game.party_slots())
        .map(|slot| &slot.name)
        .filter(|item| game.world.ability(item).is_some())
        .collect();
    items.sort();
    items.dedup();
    let held = |game: &Game, item: &str| -> Amount { game.amount_held(game.party(), item) };
    facts.extend(
        items
            .into_iter()
            .filter(|item| held(start, item) != held(game, item))
            .map(|item| format!("amount({}) == {}", quoted(item), held(game, item))),
    );
    let doors = game
        .state
        .actors
        .iter()
        .filter(|actor| actor.role.is_door && actor.is_open && actor.made_from.is_none());
    facts.extend(doors.map(|door| format!("open({})", quoted(&door.role.name))));
    facts.extend(game.flags().map(|(name, value)| match value {
        dungeon_content::expression::Datum::Text(text) => format!("{name} == {}", quoted(text)),
        number => format!("{name} == {number}"),
    }));
    facts
        .into_iter()
        .map(|fact| format!("expect {fact}\n"))
        .collect()
}
