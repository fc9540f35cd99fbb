//! The Granters that come with the editor. They are an ordinary game, from which one is copied when it is chosen.

use dungeon_content::property::actor;
use dungeon_content::{Animation, Content, Files, GamePath, Resolver, Stored};
use dungeon_stage::paint_image;
use egui::{Role, Sense, Ui, Vec2, WidgetInfo};
use include_dir::{Dir, include_dir};

use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::buttons_ui;
use crate::workbench::{Command, Dialog, ListRow, Message, PendingPick, RowIcon, Tool, Workbench};

static READY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/ready");

const PURPOSES: [(&str, &str); 12] = [
    ("Villager", "Says its Text"),
    ("Sign", "Shows its Text"),
    ("Locked Door", "Takes a Key to open"),
    ("Key", "Is picked up, and opens one Locked Door"),
    ("Slime", "An enemy that wanders"),
    ("Goal", "Wins the game"),
    ("Treasure Chest", "Gives what you fill it with, once"),
    ("Shopkeeper", "Sells what you fill it with, and buys"),
    ("Companion", "Says its Text, and joins the party"),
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

fn sprite_of(game: &Content, granter: &str) -> Option<Animation> {
    let own = game.actor(game.actor_named(granter)?)?;
    (own.get(&actor::GRANTER)).then(|| Resolver::new(game).traits(own).get(&actor::SPRITE))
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
        for (name, purpose) in PURPOSES {
            // A Granter of that name that the game has already is the one that gets placed.
            let (ready, own) = (
                sprite_of(&self.source, name),
                sprite_of(bench.content, name),
            );
            let is_ready = own.is_none() || own == ready;
            let game = if own.is_some() {
                bench.content
            } else {
                &self.source
            };
            let image = own
                .or(ready)
                .and_then(|sprite| game.image(sprite.frame(0)?));
            ui.horizontal(|ui| {
                ui.set_min_height(ROW_HEIGHT + 3.0 * GRID);
                let (place, picture) =
                    ui.allocate_exact_size(Vec2::splat(9.0 * GRID), Sense::CLICK);
                if let Some(image) = image {
                    paint_image(ui.painter(), bench.textures, image, place);
                }
                let row = ListRow {
                    leading: RowIcon::None,
                    label: name,
                    detail: if is_ready {
                        purpose
                    } else {
                        "Places the game's own Granter of this name"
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
