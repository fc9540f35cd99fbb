//! Frames of the editor.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dungeon_content::Surface;
use dungeon_tests::at;
use egui::{Event, Key, Modifiers, Pos2, vec2};

use crate::window::{Cost, Window};
use crate::{inputs, longest, median, report};

const CTRL: Modifiers = Modifiers::COMMAND;
const NONE: Modifiers = Modifiers::NONE;

fn open(side: u32) -> Window {
    Window::editing(inputs::random_game(side, Vec::new()))
}

fn cell(window: &Window, x: u32, y: u32) -> egui::Rect {
    window
        .editor
        .canvas_rect(at(x as i32, y as i32))
        .expect("the map is shown")
}

fn zoom_to_16_pixels(window: &mut Window) {
    while cell(window, 0, 0).width() < 15.9 {
        window.key(CTRL, Key::Equals);
        window.settle();
    }
}

/// One stroke that paints new cells on every frame.
fn stroke(window: &mut Window, middle: Pos2) -> Vec<Cost> {
    let point = |step: i32| {
        middle
            + vec2(
                ((step % 20 - 10) * 17) as f32,
                ((step / 20 - 3) * 17) as f32,
            )
    };
    window.key(NONE, Key::B);
    window.button(point(0), true);
    let costs = (1..40)
        .map(|step| window.frame(vec![Event::PointerMoved(point(step))]))
        .collect();
    window.button(point(39), false);
    assert_eq!(window.editor.undo_steps(), ["Paint"]);
    window.key(CTRL, Key::Z);
    window.settle();
    costs
}

pub(crate) fn paint() {
    let (mut small, mut huge) = (open(128), open(4096));
    let (middle, mut costs) = (cell(&small, 64, 64).center(), [const { Vec::new() }; 3]);
    zoom_to_16_pixels(&mut small);
    // In turns, so that the machine's moods fall on all alike.
    for _ in 0..3 {
        huge.key(CTRL, Key::Num0);
        huge.settle();
        costs[2].extend(stroke(&mut huge, middle));
        zoom_to_16_pixels(&mut huge);
        costs[1].extend(stroke(&mut huge, middle));
        costs[0].extend(stroke(&mut small, middle));
    }
    let [small, near, far] = costs.map(|costs| {
        (
            median(costs.iter().map(|cost| cost.own)),
            median(costs.iter().map(|cost| cost.all)),
        )
    });
    for (work, (own, all), most) in [
        ("A frame while painting, 4096² against 128²", near, 1.2),
        ("The same with all of 4096² in view", far, 2.0),
    ] {
        let text = format!(
            "{own:.2} ms our own, {:.2}×; {all:.1} ms in all, {:.2}×",
            own / small.0,
            all / small.1
        );
        report(
            work,
            text,
            &format!("within {most}×"),
            own <= most * small.0 && all <= most * small.1,
        );
    }
}

pub(crate) fn frames() {
    let mut window = open(128);
    let middle = cell(&window, 64, 64).center();
    zoom_to_16_pixels(&mut window);
    let painting = median(
        (0..3)
            .flat_map(|_| stroke(&mut window, middle))
            .map(|cost| cost.all),
    );
    window.key(NONE, Key::F5);
    window.settle();
    assert!(window.editor.running_game().is_some());
    // The leader walks, so that the whole scene is drawn afresh.
    let walking = (0..120).map(|frame| {
        window
            .key(NONE, [Key::ArrowRight, Key::ArrowDown][frame / 60])
            .all
    });
    let playing = median(walking);
    report(
        "A whole frame of the editor",
        format!("{painting:.0} ms while painting, {playing:.0} ms in Play"),
        "33 ms",
        painting.max(playing) <= 33.0,
    );
}

pub(crate) fn patterns() {
    let [mut small, mut huge] = [128, 4096].map(|side| Window::editing(inputs::planned_game(side)));
    let (middle, mut costs) = (cell(&small, 64, 64).center(), [const { Vec::new() }; 2]);
    for window in [&mut small, &mut huge] {
        zoom_to_16_pixels(window);
        window.find("floor · Crypt");
        window.key(NONE, Key::Enter);
        window.settle();
    }
    for _ in 0..3 {
        costs[0].extend(stroke(&mut small, middle));
        costs[1].extend(stroke(&mut huge, middle));
    }
    let [small, huge] = costs.map(|costs| median(costs.iter().map(|cost| cost.own)));
    report(
        "A frame while painting with 40 pattern rules, 4096² against 128²",
        format!("{huge:.2} ms our own, {:.2}×", huge / small),
        "within 1.2×",
        huge <= 1.2 * small,
    );
}

pub(crate) fn lists() {
    let mut window = Window::editing(inputs::long_lists());
    let middle = cell(&window, 128, 128).center();
    let hover = |window: &mut Window| {
        median((0..40).map(|step| {
            window
                .frame(vec![Event::PointerMoved(middle + vec2(step as f32, 0.0))])
                .own
        }))
    };
    let whole_map = hover(&mut window);
    zoom_to_16_pixels(&mut window);
    let near = hover(&mut window);
    window.find("Thing 2500");
    window.key(NONE, Key::Enter);
    window.settle();
    let table = hover(&mut window);
    let text = format!(
        "{near:.1} ms at 100%, {whole_map:.1} ms with all actors in view, {table:.1} ms in the ability table"
    );
    report(
        "A frame with 10,000 actors, 5,000 images and 5,000 abilities",
        text,
        "under 4 ms",
        longest([near, whole_map, table]) < 4.0,
    );
}

pub(crate) fn huge() {
    let mut window = open(4096);
    window.key(CTRL, Key::Minus);
    window.key(NONE, Key::U);
    window.settle();
    let corners = [
        cell(&window, 0, 0).center() - vec2(4.0, 4.0),
        cell(&window, 4095, 4095).center() + vec2(4.0, 4.0),
    ];
    let is_even = |window: &Window| {
        let cells = window
            .editor
            .content()
            .maps()
            .get("world")
            .expect("it is there")
            .layers()[0]
            .cells();
        (0..4096).all(|step| cells.get(at(step, 4095 - step)) == cells.get(at(0, 0)))
    };
    let mut round = |_| {
        window.button(corners[0], true);
        let fill = [window.button(corners[1], false), window.frame(Vec::new())];
        assert!(is_even(&window));
        window.settle();
        let undo = [window.key(CTRL, Key::Z), window.frame(Vec::new())];
        assert!(!is_even(&window));
        window.settle();
        [fill, undo]
    };
    // The frame that makes the edit, and the one that shows it.
    let rounds: Vec<_> = (0..5).map(&mut round).collect();
    let [fill, undo] = [0, 1].map(|which| {
        median(
            rounds
                .iter()
                .map(|round| round[which][0].stall + round[which][1].stall),
        )
    });
    let drawing = median(
        rounds
            .iter()
            .flatten()
            .map(|[_, shown]| shown.all - shown.stall),
    );
    let text = format!(
        "{fill:.0} ms and {undo:.0} ms, and {drawing:.1} ms for the adapter to draw the frame"
    );
    report(
        "Overwrite a 4096² layer with one tile, and undo it",
        text,
        "under 100 ms each",
        fill.max(undo) < 100.0,
    );

    let mut play = |_| {
        let time = window.key(NONE, Key::F5).own + window.frame(Vec::new()).own;
        assert!(window.editor.running_game().is_some());
        window.key(NONE, Key::F5);
        window.settle();
        time
    };
    let times: Vec<_> = (0..6).map(&mut play).collect();
    let text = format!(
        "{:.1} ms the first time, then {:.1} ms",
        times[0],
        median(times[1..].iter().copied())
    );
    report(
        "From Play to its first frame, at 4096²",
        text,
        "under 16 ms of our own",
        longest(times) < 16.0,
    );
}

pub(crate) fn stalls() {
    let mut window = open(4096);
    let middle = cell(&window, 2048, 2048).center();
    let mut own = 0.0;
    let mut worst = |first: Cost, window: &mut Window| {
        let costs: Vec<_> = window.settle().into_iter().chain([first]).collect();
        own = longest(costs.iter().map(|cost| cost.own).chain([own]));
        longest(costs.iter().map(|cost| cost.stall))
    };
    window.key(NONE, Key::B);
    window.button(middle, true);
    window.frame(vec![Event::PointerMoved(middle + vec2(9.0, 9.0))]);
    let check = worst(window.button(middle, false), &mut window);
    let save = worst(window.key(CTRL, Key::S), &mut window);
    assert!(!window.editor.is_unsaved());
    let solve = worst(window.key(CTRL | Modifiers::SHIFT, Key::R), &mut window);
    window.find("Publish");
    let review = worst(window.key(NONE, Key::Enter), &mut window);
    let publish = worst(window.key(NONE, Key::Enter), &mut window).max(review);
    assert!(
        window
            .sandbox
            .open("joy", "public:alpha")
            .content()
            .maps()
            .contains("world")
    );
    let text = format!(
        "save {save:.1} ms, publish {publish:.1} ms, check {check:.1} ms, solve {solve:.1} ms; at most {own:.1} ms of it our own"
    );
    report(
        "The UI thread's longest stall, at 4096²",
        text,
        "under 8 ms",
        longest([save, publish, check, solve]) < 8.0,
    );
}

pub(crate) fn idle() {
    let (mut window, requests) = (open(128), Arc::new(AtomicUsize::new(0)));
    std::thread::sleep(std::time::Duration::from_secs(1));
    window.settle();
    let counter = requests.clone();
    window
        .context
        .set_request_repaint_callback(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    window.frame(Vec::new());
    std::thread::sleep(std::time::Duration::from_secs(10));
    let count = requests.load(Ordering::Relaxed) + usize::from(window.wants_repaint);
    report(
        "An idle editor",
        format!("{count} repaints in 10 s"),
        "none",
        count == 0,
    );
}
