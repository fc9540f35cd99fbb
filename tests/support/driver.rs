//! Drives the real editor through egui_kittest: widgets by their accessible label, canvases by their cells.

use dungeon_content::{Content, Stored};
use dungeon_editor::{Editor, Launch};
use dungeon_slots::{Connection, Location};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

use crate::{Sandbox, at, name};

pub struct Driver {
    pub harness: Harness<'static, Editor>,
    /// After the harness, so that the editor's last writes end before their folder goes.
    pub sandbox: Sandbox,
}

impl Driver {
    /// The editor as `user` first sees it, in an empty home.
    pub fn first_start(user: &str) -> Self {
        Self::start(Sandbox::default(), user, None)
    }

    /// As `guest`, with `game` open in the slot `draft`.
    pub fn editing(game: &Stored) -> Self {
        let (sandbox, slot) = (Sandbox::default(), Location::Slot(name("draft")));
        sandbox.put(&slot, "guest", game.files());
        Self::start(sandbox, "guest", Some(slot))
    }

    pub fn start(sandbox: Sandbox, user: &str, game: Option<Location>) -> Self {
        let mut connection = Connection::default();
        connection.home = Some(sandbox.path("home"));
        connection.user = Some(name(user));
        Self::connect(sandbox, &connection, game)
    }

    /// As `user` of the sandbox's store, signed in if that is a server.
    pub fn as_user(sandbox: Sandbox, user: &str) -> Self {
        let client = sandbox.client(user);
        let mut connection = Connection::default();
        connection.home = Some(client.home().path().to_owned());
        connection.user = Some(name(user));
        connection.server = client.server().cloned();
        Self::connect(sandbox, &connection, None)
    }

    pub fn connect(sandbox: Sandbox, connection: &Connection, game: Option<Location>) -> Self {
        let launch = Launch::prepare(connection, game).unwrap();
        let builder = Harness::builder()
            .with_size([1440.0, 1000.0])
            .with_step_dt(1.0 / 60.0)
            .allow_missing_glyphs()
            .wgpu();
        let mut driver = Self {
            harness: builder.build_eframe(|creation| {
                dungeon_stage::fills::enable(
                    &creation.egui_ctx,
                    creation.wgpu_render_state.as_ref().unwrap(),
                );
                Editor::new(creation, launch).unwrap()
            }),
            sandbox,
        };
        driver.settle();
        driver
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn content(&self) -> &Content {
        self.editor().content()
    }

    /// Runs frames until queued input is taken, jobs have ended and pop-ups have found their size.
    pub fn settle(&mut self) -> &mut Self {
        self.harness.run_steps(2);
        while self.editor().is_working() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.run_steps(2);
        self
    }

    /// Runs frames until something that another thread is to notice has happened.
    #[track_caller]
    pub fn wait_for(&mut self, has_happened: impl Fn(&Self) -> bool) -> &mut Self {
        let start = std::time::Instant::now();
        while !has_happened(self.settle()) {
            assert!(start.elapsed().as_secs() < 120, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        // It may have happened in the very last frame, which does not show all of it yet.
        self.settle()
    }

    /// Presses keys without waiting for the work that they start, and then the button that ends the wait for it.
    #[track_caller]
    pub fn interrupt(&mut self, keys: &[(Modifiers, Key)], button: &str) -> &mut Self {
        for (modifiers, key) in keys {
            self.harness.key_press_modifiers(*modifiers, *key);
            self.harness.run_steps(2);
        }
        for _ in 0..5 {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.pass_time(1.0);
        }
        // A click that came before the request had left would have nothing to stop.
        while self.has(button) {
            self.node(button).click();
            self.harness.run_steps(2);
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.harness.run_steps(2);
        }
        self.settle()
    }

    /// Ends the editor with no goodbye, as a crash does.
    pub fn abandon(self) -> Sandbox {
        self.sandbox
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Whether any label in the window holds `words`.
    pub fn says(&self, words: &str) -> bool {
        self.harness
            .query_all_by_label_contains(words)
            .next()
            .is_some()
    }

    /// Of several with one label, a control before a caption, and the one in the topmost pop-up.
    #[track_caller]
    pub fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let nodes = self.harness.query_all_by_label(label);
        let found = nodes.max_by_key(|node| {
            !matches!(
                node.accesskit_node().role(),
                Role::Label | Role::Heading | Role::Window | Role::Dialog | Role::Menu
            )
        });
        found.unwrap_or_else(|| {
            let labels: Vec<_> = self
                .harness
                .root()
                .children_recursive()
                .filter_map(|node| node.accesskit_node().label())
                .collect();
            panic!("nothing is labelled {label:?} among {labels:?}")
        })
    }

    /// The middle of a widget, after scrolling to it.
    #[track_caller]
    pub fn locate(&mut self, label: &str) -> Pos2 {
        self.node(label).scroll_to_me();
        let mut last = None;
        loop {
            self.harness.run_steps(2);
            let rect = self.node(label).rect();
            if last.replace(rect) == Some(rect) {
                return rect.center();
            }
        }
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        let point = self.locate(label);
        self.click_at(point, PointerButton::Primary)
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) -> &mut Self {
        let point = self.locate(label);
        self.click_at(point, PointerButton::Secondary)
    }

    /// Clicks each in turn: a menu and its item, say.
    #[track_caller]
    pub fn click_through(&mut self, labels: &[&str]) -> &mut Self {
        for label in labels {
            self.click(label);
        }
        self
    }

    pub fn click_at(&mut self, point: Pos2, button: PointerButton) -> &mut Self {
        // Long after the last click, so that the two do not make a double click.
        self.pass_time(1.0);
        self.button(point, button, true)
            .button(point, button, false)
            .settle()
    }

    pub fn pass_time(&mut self, seconds: f64) {
        if self.editor().running_game().is_none() {
            self.harness.input_mut().time = Some(self.harness.ctx.time() + seconds);
            self.harness.step();
            self.harness.input_mut().time = None;
        }
    }

    pub fn move_to(&mut self, point: Pos2) -> &mut Self {
        self.harness.event(Event::PointerMoved(point));
        self.harness.step();
        self
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) -> &mut Self {
        self.move_to(pos);
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
        self.harness.step();
        self
    }

    /// Does `act` with modifier keys held.
    pub fn holding(
        &mut self,
        modifiers: Modifiers,
        act: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        self.harness.event(Event::ModifiersChanged(modifiers));
        act(self)
            .harness
            .event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle()
    }

    /// The middle of a cell of the map, or of a pixel in the pixel editor.
    pub fn point(&self, x: i32, y: i32) -> Pos2 {
        self.editor().canvas_rect(at(x, y)).unwrap().center()
    }

    pub fn click_cell(&mut self, x: i32, y: i32) -> &mut Self {
        self.click_at(self.point(x, y), PointerButton::Primary)
    }

    pub fn double_click_cell(&mut self, x: i32, y: i32) -> &mut Self {
        let point = self.point(x, y);
        self.click_cell(x, y)
            .button(point, PointerButton::Primary, true)
            .button(point, PointerButton::Primary, false)
            .settle()
    }

    /// Presses on the first cell and moves through the others, without letting go.
    pub fn begin_drag(&mut self, cells: &[(i32, i32)], button: PointerButton) -> &mut Self {
        self.pass_time(1.0);
        self.button(self.point(cells[0].0, cells[0].1), button, true);
        for (x, y) in &cells[1..] {
            self.move_to(self.point(*x, *y));
        }
        self
    }

    pub fn release(&mut self, button: PointerButton) -> &mut Self {
        self.button(
            self.harness.ctx.pointer_latest_pos().unwrap(),
            button,
            false,
        )
        .settle()
    }

    pub fn drag(&mut self, cells: &[(i32, i32)]) -> &mut Self {
        self.begin_drag(cells, PointerButton::Primary)
            .release(PointerButton::Primary)
    }

    pub fn drag_between(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.button(from, PointerButton::Primary, true)
            .move_to(from.lerp(to, 0.5))
            .move_to(to)
            .move_to(to)
            .release(PointerButton::Primary)
    }

    /// A press and its release in one frame, as a trackpad gives them.
    pub fn tap(&mut self, pos: Pos2) -> &mut Self {
        let events = [true, false].map(|pressed| egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.input_mut().events.extend(events);
        self.settle()
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::NONE, key)
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn ctrl(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::COMMAND, key)
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.settle()
    }

    pub fn wheel(&mut self, notches: f32) -> &mut Self {
        let unit = egui::MouseWheelUnit::Line;
        let phase = egui::TouchPhase::Move;
        let source = egui::MouseWheelSource::Unknown;
        self.send(Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, notches),
            phase,
            source,
            modifiers: Modifiers::NONE,
        })
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.send(Event::Text(text.to_owned()))
    }

    /// Replaces the text of a field, and leaves the keyboard in it.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).ctrl(Key::A);
        if text.is_empty() {
            self.key(Key::Backspace)
        } else {
            self.send(Event::Paste(text.to_owned()))
        }
    }

    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.type_into(label, text).key(Key::Enter)
    }

    #[track_caller]
    pub fn choose_tile(&mut self, tile: &str) -> &mut Self {
        self.type_into("Search tiles", tile).click(tile)
    }

    /// Taps a key `count` times in Play, and waits for each step.
    pub fn walk(&mut self, key: Key, count: usize) -> &mut Self {
        for _ in 0..count {
            self.key(key);
            while self.editor().running_game().unwrap().is_busy() {
                self.harness.step();
            }
        }
        self
    }

    /// Lets so many ticks of Play go by.
    pub fn ticks(&mut self, count: usize) -> &mut Self {
        self.harness.run_steps(count);
        self
    }

    pub fn hero(&self) -> (i32, i32) {
        let position = self.editor().running_game().unwrap().position();
        (position.x, position.y)
    }

    /// Saves, and gives what the slot `draft` then holds.
    pub fn saved(&mut self) -> Stored {
        assert!(!self.ctrl(Key::S).editor().is_unsaved());
        self.sandbox.open("guest", "slot:draft")
    }
}
