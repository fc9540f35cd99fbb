//! The game with no window.

use dungeon_content::{Direction, Stored};
use dungeon_sim::generate::DungeonOptions;
use dungeon_sim::{
    Action, Game, Input, Mode, Script, SolveOptions, TICKS_PER_SECOND, Timeline, Verdict, solve,
    solve_with,
};
use dungeon_slots::Sample;
use dungeon_tests::{Dice, block_room, branching_dungeon, long_game, sample_game, text_of};
use serde_json::json;

use crate::{inputs, longest, median, report, timed};

fn catacombs() -> Stored {
    Stored::read(Sample::STARTER.files()).expect("it is a game")
}

pub(crate) fn rewind() {
    let mut timeline = Timeline::new(Game::new(catacombs().content(), 0).expect("it starts"));
    let mut dice = Dice::new(1);
    let (length, mut in_world) = (30 * 60 * u64::from(TICKS_PER_SECOND), 0);
    for _ in 0..length {
        let way = Action::Move(dice.one_of(&Direction::ALL));
        let inputs = match (timeline.game().mode(), dice.below(12)) {
            (Mode::World, 0) => vec![Input::Press(way), Input::Release(way)],
            (Mode::Shop, 0) => vec![Input::Press(Action::Cancel)],
            (_, 0) => vec![Input::Press(Action::Confirm)],
            _ => Vec::new(),
        };
        timeline.tick(&inputs);
        in_world += u64::from(timeline.game().mode() == Mode::World);
    }
    assert!(
        in_world > length / 2,
        "the run should be of play, not of a menu"
    );
    let time = longest(
        (0..500)
            .map(|_| dice.below(length as usize) as u64)
            .map(|moment| timed(|| timeline.seek(moment))),
    );
    let peak = crate::mebibytes("VmHWM");
    report(
        "Rewind a 30-minute run",
        format!("{time:.1} ms at worst of 500, in {peak:.0} MiB"),
        "under 50 ms and 200 MiB",
        time < 50.0 && peak < 200.0,
    );
}

pub(crate) fn playtest() {
    let game = catacombs();
    let script: Script = text_of(game.files(), "playtests/win.play")
        .parse()
        .expect("it is a script");
    let play = || script.play(game.content()).expect("it passes").ticks();
    let speed =
        play() as f64 * 1000.0 / f64::from(TICKS_PER_SECOND) / median((0..21).map(|_| timed(play)));
    report(
        "Catacombs' winning playtest",
        format!("{speed:.0}× real time"),
        "2,000×",
        speed >= 2000.0,
    );
}

/// The mean of ten seconds of ticks. Every chaser sees the leader, who walks about.
fn tick_among(count: usize) -> f64 {
    let properties = |index: usize| {
        if index % 10 == 3 {
            json!({"Movement": "chase", "Sight": 4096, "Blocking": true})
        } else {
            json!({"Movement": "wander", "Blocking": true})
        }
    };
    let stored = inputs::random_game(256, vec![inputs::actors(256, count, properties)]);
    let run = |_| {
        let mut game = Game::new(stored.content(), 0).expect("it starts");
        let mut dice = Dice::new(2);
        let mut tick = |tick: u32| {
            let way = Action::Move(dice.one_of(&Direction::ALL));
            game.tick(
                &[Input::Press(way), Input::Release(way)]
                    [..if tick.is_multiple_of(12) { 2 } else { 0 }],
            );
        };
        let time = timed(|| (0..600).for_each(&mut tick)) / 600.0;
        assert_eq!(game.mode(), Mode::World);
        time
    };
    median((0..5).map(run))
}

pub(crate) fn crowd() {
    let (few, many) = (tick_among(1000), tick_among(10_000));
    report(
        "One tick with 10,000 moving actors, a tenth chasing",
        format!("{many:.2} ms, {:.1}× the tick with 1,000", many / few),
        "under 2 ms, at most 12×",
        many < 2.0 && many <= 12.0 * few,
    );
}

pub(crate) fn solver() {
    let settle = |seed| {
        let game = branching_dungeon(seed).game();
        timed(|| {
            let solution = solve(game.content(), &mut |_| true).expect("it starts");
            assert!(
                solution.verdict != Verdict::Unknown && solution.dead_ends_complete,
                "{:?}",
                solution.reasons
            );
        })
    };
    let time = longest((1..=10).map(settle));
    report(
        "Solve 100 rooms with 26 keys and 28 doors",
        format!("{time:.0} ms at worst of 10 dungeons"),
        "under 1 s",
        time < 1000.0,
    );
}

pub(crate) fn generate() {
    let game = dungeon_tests::sample_game("catacombs");
    let mut options = DungeonOptions::new(game.content(), dungeon_tests::name("Deep"), 20);
    let time = longest((1..=10).map(|seed| {
        options.seed = seed;
        timed(|| {
            drop(
                dungeon_sim::generate::generate(game.content(), &options, &mut || true)
                    .expect("one is proved"),
            )
        })
    }));
    report(
        "Generate and prove 20 rooms in Catacombs",
        format!("{time:.0} ms at worst of 10 seeds"),
        "under 1 s",
        time < 1000.0,
    );
}

/// With no help from playtests. The verdict must be `winnable`, and with `is_whole` the list of dead ends complete.
fn report_solve(work: &str, game: &Stored, is_whole: bool, seconds: f64) {
    let mut options = SolveOptions::default();
    options.takes_playtests = false;
    options.is_timed = true;
    options.seeks_dead_ends = is_whole;
    let time = timed(|| {
        let solution = solve_with(game.content(), options, &mut |_| true).expect("it starts");
        assert!(
            solution.verdict == Verdict::Winnable && solution.dead_ends_complete == is_whole,
            "{:?}",
            solution.reasons
        );
    }) / 1000.0;
    let peak = crate::mebibytes("VmHWM");
    report(
        work,
        format!("{time:.2} s, in {peak:.0} MiB"),
        &format!("under {seconds} s"),
        time < seconds,
    );
}

pub(crate) fn verdicts() {
    report_solve(
        "Win Moonfall Cove",
        &sample_game("moonfall-cove"),
        false,
        10.0,
    );
    report_solve(
        "Solve 60 maps with 3,000 actors, to the last dead end",
        &long_game(60).game(),
        true,
        5.0,
    );
    report_solve(
        "Solve a 6×6 room with four blocks, to the last dead end",
        &block_room().game(),
        true,
        10.0,
    );
    report_solve(
        "Win 600 maps with 30,000 actors",
        &long_game(600).game(),
        false,
        60.0,
    );
}
