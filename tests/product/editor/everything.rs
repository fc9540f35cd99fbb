//! Works every command and every button on a real subject, and fails on a refusal.

use std::collections::BTreeSet;

use dungeon_content::Stored;
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::{Key, Role};
use egui_kittest::kittest::NodeT;
use serde_json::json;

/// What needs a file, a server, a sound card or the pointer, or leaves the game. Each has tests of its own.
const APART: [&str; 12] = [
    "Quit",
    "Sign in",
    "Slot",
    "User",
    "Browse",
    "Hear",
    "Play from the pointer",
    "Delete slot",
    "Roll back",
    "Promote",
    "Enlarge",
    "Export",
];

/// `two_rooms` with one of everything.
fn furnished() -> Stored {
    let mut actors: serde_json::Value =
        serde_json::from_str(&text_of(two_rooms().files(), "actor.json")).unwrap();
    let rules = json!([{"When": "interact", "Do": [{"Set": "met"}, {"Ask": "Well?", "Choices": [{"Text": "Yes"}]}]}]);
    let guard = json!({"Unique Name": "Guard", "Map": "hall", "X": 2, "Y": 2, "Sprite": "hero", "Receiver": "Solid", "BGM": "tune", "Rules": rules, "Mood": 3, "Inventory": [{"Name": "Iron Key"}], "Path": [{"X": 2, "Y": 3}]});
    actors.as_array_mut().unwrap().push(guard);
    let sounds = Sample::STARTER
        .files()
        .into_iter()
        .filter(|(path, _)| path.as_str().ends_with(".ogg"));
    let sound = sounds
        .map(|(_, data)| data.bytes().unwrap().to_vec())
        .next()
        .unwrap();
    two_rooms_with(&[
        ("actor.json", actors.to_string().into_bytes()),
        (
            "conditions.json",
            json!({"Types": {"Critter": {"HP": 2}}}).to_string().into(),
        ),
        ("sounds/tune.ogg", sound),
        ("playtests/lost.play", b"expect won".to_vec()),
        ("presets/armed.play", b"seed 1".to_vec()),
    ])
}

struct Worker {
    editor: Driver,
    done: BTreeSet<String>,
}

impl Worker {
    fn new() -> Self {
        let sandbox = Sandbox::default();
        let slot = dungeon_slots::Location::Slot(name("draft"));
        sandbox.put(&slot, "joy", furnished().files());
        Self {
            editor: Driver::start(sandbox, "joy", Some(slot)),
            done: BTreeSet::new(),
        }
    }

    fn labels(&self, roles: &[Role]) -> Vec<String> {
        let nodes = self.editor.harness.root().children_recursive();
        let nodes = nodes.filter(|node| {
            roles.contains(&node.accesskit_node().role()) && !node.accesskit_node().is_disabled()
        });
        let labels = nodes.filter_map(|node| node.accesskit_node().label());
        labels
            .filter(|label| {
                !label.is_empty() && !APART.iter().any(|apart| label.starts_with(apart))
            })
            .collect()
    }

    fn buttons(&self) -> Vec<String> {
        self.labels(&[Role::Button, Role::MenuItem, Role::MenuItemCheckBox])
    }

    fn is_in_dialog(&self) -> bool {
        self.editor
            .harness
            .ctx
            .memory(|memory| memory.top_modal_layer().is_some())
    }

    /// What a click on `opener` brings up.
    fn items_of(&mut self, opener: &str) -> Vec<String> {
        let mut before = self.buttons();
        self.editor.click(opener);
        let mut items = self.buttons();
        items.retain(|item| {
            before
                .iter()
                .position(|old| old == item)
                .map(|index| before.remove(index))
                .is_none()
        });
        self.editor.key(Key::Escape);
        items
    }

    /// Counts the fields called Name. An ability's sheet has one, which stays in view behind a dialog.
    fn name_fields(&mut self) -> usize {
        let labels = self.labels(&[Role::TextInput]);
        labels.iter().filter(|label| *label == "Name").count()
    }

    /// Clicks through `path`, says yes to what that asks, and then takes back what it did.
    fn work(&mut self, path: &[&str]) {
        let steps = self.editor.editor().undo_steps().len();
        let name_fields = self.name_fields();
        self.editor.click_through(path);
        self.done.insert(path.join(" > "));
        if self.is_in_dialog() && self.name_fields() > name_fields {
            self.editor
                .enter("Name", &format!("Fresh{}", self.done.len()));
            assert!(
                !self.editor.has("Name") || !self.is_in_dialog(),
                "{path:?} takes no name"
            );
        } else if self.editor.has("Delete anyway") {
            self.editor.click("Delete anyway");
        } else if self.is_in_dialog() {
            self.editor.key(Key::Enter);
        }
        assert_eq!(self.editor.editor().refusals(), [""; 0], "{path:?}");
        while self.is_in_dialog() || egui::Popup::is_any_open(&self.editor.harness.ctx) {
            self.editor.key(Key::Escape);
        }
        self.editor
            .harness
            .ctx
            .memory_mut(egui::Memory::stop_text_input);
        while self.editor.editor().undo_steps().len() > steps {
            self.editor.ctrl(Key::Z);
        }
    }

    fn stop_playing(&mut self) {
        if self.editor.editor().running_game().is_some() {
            self.editor.key(Key::F5);
        }
    }

    fn select(&mut self, subject: &str) {
        match subject {
            "ground" => self.editor.click(subject),
            "Critter" => self
                .editor
                .click("Conditions panel")
                .enter("Find a condition", subject)
                .click(subject),
            "tune" => self.editor.click_through(&["Sounds panel", subject]),
            _ => self.editor.ctrl(Key::K).type_text(subject).key(Key::Enter),
        };
    }

    /// Each button that is in the window after `prepare`, or that working one of those brings up.
    fn work_buttons(&mut self, prepare: impl Fn(&mut Self)) {
        loop {
            let next = |worker: &Self| {
                let mut buttons = worker.buttons().into_iter();
                buttons.find(|label| !label.ends_with(" panel") && !worker.done.contains(label))
            };
            let Some(button) = next(self).or_else(|| {
                self.stop_playing();
                prepare(self);
                next(self)
            }) else {
                return;
            };
            self.work(&[&button]);
        }
    }

    #[track_caller]
    fn has_worked(&self, paths: &[&str]) {
        for path in paths {
            assert!(
                self.done.contains(*path),
                "{path} is not among {:?}",
                self.done
            );
        }
    }
}

#[test]
fn every_command_works_on_each_kind_of_subject() {
    let mut worker = Worker::new();
    for subject in [
        "Guard", "Solid", "wall", "hall", "ground", "Iron Key", "Critter", "tune",
    ] {
        worker.select(subject);
        for item in worker.items_of("Actions") {
            worker.select(subject);
            worker.work(&["Actions", &item]);
        }
    }
    worker.has_worked(&[
        "Actions > Rename…",
        "Actions > Make a copy",
        "Actions > Replace it on every map…",
        "Actions > Delete from the game",
    ]);
}

#[test]
fn every_command_of_the_menus_works() {
    let mut worker = Worker::new();
    for menu in ["Edit", "Game", "Tools", "View", "Help", "Play", "File"] {
        let prepare = |worker: &mut Worker| {
            worker.stop_playing();
            if menu != "File" {
                worker.select("Guard");
            }
            if menu == "Play" {
                worker
                    .editor
                    .key(Key::F5)
                    .walk(Key::S, 1)
                    .chord(egui::Modifiers::SHIFT, Key::F10);
            }
        };
        prepare(&mut worker);
        for item in worker.items_of(menu) {
            prepare(&mut worker);
            worker.work(&[menu, &item]);
        }
    }
    worker.has_worked(&[
        "Edit > Cut",
        "Game > New Type…",
        "Play > Take over",
        "File > Rename slot…",
    ]);
}

#[test]
fn every_button_of_every_panel_works() {
    let mut worker = Worker::new();
    worker.work_buttons(|worker| worker.select("Guard"));
    let mut panels = worker.labels(&[Role::Button, Role::Tab]);
    panels.retain(|label| label.ends_with(" panel"));
    assert!(panels.len() >= 20, "{panels:?}");
    for panel in &panels {
        worker.work_buttons(|worker| _ = worker.editor.click(panel));
    }
    worker.has_worked(&[
        "Rename the playtest",
        "Delete the playtest",
        "Add a frame",
        "Go to the failing step",
        "Add to Party",
    ]);
}
