//! The Granters that come with the editor. They are an ordinary game, from which one is copied when it is chosen.

use dungeon_content::property::{Referent, actor};
use dungeon_content::{Content, Files, GamePath, Resolver, Stored};
use dungeon_stage::paint_image;
use egui::{Role, Sense, Ui, Vec2, WidgetInfo};
use include_dir::{Dir, include_dir};

use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::buttons_ui;
use crate::workbench::{Command, Dialog, ListRow, Message, PendingPick, RowIcon, Tool, Workbench};

static READY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/ready");

const PURPOSES: [(&str, &str); 10] = [
    ("Villager", "Says its Text"),
    ("Sign", "Shows its Text"),
    ("Locked Door", "Takes a Key to open"),
    ("Key", "Is picked up, and opens one Locked Door"),
    ("Slime", "An enemy that wanders"),
    ("Goal", "Wins the game"),
    ("Treasure Chest", "Gives what you fill it with, once"),
    ("Inn", "Heals the party for its Price"),
    ("Lever", "Opens and closes another actor"),
    ("Save Point", "Saves, and is where the party wakes up"),
];

pub(crate) struct ReadyDialog {
    source: Content,
}

impl ReadyDialog {
    pub(crate) fn new() -> Self {
        let mut files = Files::new();
        for file in READY.files().chain(READY.dirs().flat_map(Dir::files)) {
            files.insert(
                GamePath::new(&file.path().to_string_lossy()),
                file.contents().into(),
            );
        }
        let source = Stored::read(files).map(|game| game.content().clone());
        Self {
            source: source.unwrap_or_default(),
        }
    }

    fn choose(&self, bench: &mut Workbench<'_>, name: &'static str) {
        let source = self.source.clone();
        if bench.selection.map.is_some() {
            bench.send(Message::Command(Command::Use(Tool::Actors)));
        }
        bench.edit(
            format!("Add the Granter {name}"),
            move |transaction, selection| {
                let key = transaction.take_granter_of(&source, name)?;
                selection.actors = vec![key];
                selection.pending_pick = selection
                    .map
                    .as_ref()
                    .map(|_| PendingPick::PlaceReceiver(key));
                Ok(())
            },
        );
    }
}

impl Dialog for ReadyDialog {
    fn title(&self) -> &str {
        "Ready Granters"
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.weak("Choose one, and click the map to place it. The Granter and its pictures join your game, and are yours to change.");
        let resolver = Resolver::new(&self.source);
        for (name, purpose) in PURPOSES {
            let own = self
                .source
                .actor_named(name)
                .and_then(|key| self.source.actor(key));
            let sprite = own.map(|own| resolver.traits(own).get(&actor::SPRITE));
            let image = sprite.and_then(|sprite| self.source.image(sprite.frame(0)?));
            ui.horizontal(|ui| {
                ui.set_min_height(ROW_HEIGHT + 3.0 * GRID);
                let (place, picture) =
                    ui.allocate_exact_size(Vec2::splat(9.0 * GRID), Sense::CLICK);
                if let Some(image) = image {
                    paint_image(ui.painter(), bench.textures, image, place);
                }
                let is_known = bench.content.has(Referent::Granter, name);
                let row = ListRow {
                    leading: RowIcon::None,
                    label: name,
                    detail: if is_known {
                        "The game has it; places another"
                    } else {
                        purpose
                    },
                    is_selected: false,
                };
                let row = row.ui(ui, bench).accessible_name(format!("Ready {name}"));
                picture.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Picture of {name}"))
                });
                if row.clicked() || picture.clicked() {
                    self.choose(bench, name);
                    ui.close();
                }
            });
        }
        if buttons_ui(ui, |ui| ui.button("Cancel").clicked()) {
            ui.close();
        }
    }
}
