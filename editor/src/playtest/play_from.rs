//! Play from a chosen place, with a chosen party, things and flags. Those can be kept as a preset.

use std::cell::RefCell;
use std::rc::Rc;

use dungeon_content::property::{Referent, game};
use dungeon_content::{Amount, Subject, same_name};
use dungeon_sim::{Script, Setup};
use egui::{DragValue, Grid, ScrollArea, TextEdit, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE, ICON_DELETE, ICON_MY_LOCATION, ICON_SAVE};

use crate::pickers::{CellPicker, Picker};
use crate::theme::GRID;
use crate::widgets::{
    ability_ui, combo_box, confirm_ui, error_ui, icon_button, labelled_button, number_ui,
};
use crate::workbench::{Dialog, PlayMessage, Prompt, Workbench};

pub(crate) struct PlayFromDialog {
    /// Pickers change it when they close.
    setup: Rc<RefCell<Setup>>,
    preset: String,
    /// The last set-up that was tried, and whether it can start.
    last_check: Option<(Setup, Result<(), String>)>,
}

fn amount_ui(ui: &mut Ui, label: &str, amount: &mut Amount) {
    let mut number: f64 = amount.to_string().parse().unwrap_or_default();
    if number_ui(
        ui,
        DragValue::new(&mut number)
            .range(0.0..=1e9)
            .speed(0.1)
            .max_decimals(6)
            .custom_formatter(|_, _| amount.to_string()),
    )
    .accessible_name(label)
    .changed()
    {
        *amount = format!("{number:.6}").parse().unwrap_or(*amount);
    }
}

/// A row for each entry, with a button that removes it.
fn list_ui<T>(
    ui: &mut Ui,
    entries: &mut Vec<T>,
    mut row_ui: impl FnMut(&mut Ui, &mut T) -> String,
) {
    entries.retain_mut(|entry| {
        let row = ui.horizontal(|ui| {
            let name = row_ui(ui, entry);
            icon_button(ui, ICON_CLOSE, &format!("Remove {name}"), false).clicked()
        });
        !row.inner
    });
}

impl PlayFromDialog {
    pub(crate) fn new(setup: Rc<RefCell<Setup>>) -> Self {
        Self {
            setup,
            preset: String::new(),
            last_check: None,
        }
    }

    fn add_ui(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        label: &str,
        referent: Referent,
        add: impl FnOnce(&mut Setup, String) + 'static,
    ) {
        if labelled_button(ui, ICON_ADD, label).clicked() {
            let setup = self.setup.clone();
            bench.open(Picker::new(bench.content, referent, "", move |name, _| {
                add(&mut setup.borrow_mut(), name)
            }));
        }
    }

    fn preset_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        // One that has just been saved becomes the chosen one.
        let text = self.setup.borrow().to_string();
        let is_this = |data: &dungeon_content::FileData| {
            data.bytes()
                .is_ok_and(|bytes| String::from_utf8_lossy(bytes).lines().eq(text.lines()))
        };
        if let Some((name, ..)) = bench
            .content
            .presets()
            .find(|(.., data)| self.preset.is_empty() && !text.is_empty() && is_this(data))
        {
            name.clone_into(&mut self.preset);
        }
        let current = bench
            .content
            .presets()
            .find(|(name, ..)| same_name(name, &self.preset));
        let list = combo_box("preset")
            .width(40.0 * GRID)
            .selected_text(current.map_or("None", |(name, ..)| name))
            .show_ui(ui, |ui| {
                if ui.selectable_label(current.is_none(), "None").clicked() {
                    self.preset.clear();
                    *self.setup.borrow_mut() = Setup::default();
                }
                for (name, path, data) in bench.content.presets() {
                    if ui
                        .selectable_label(same_name(name, &self.preset), name)
                        .clicked()
                    {
                        match Script::of_file(path, data) {
                            Ok(script) => {
                                name.clone_into(&mut self.preset);
                                *self.setup.borrow_mut() = script.setup();
                            }
                            Err(error) => bench.refuse(format!("{path}: {error}")),
                        }
                    }
                }
            });
        list.response.accessible_name("Preset");
        if labelled_button(ui, ICON_SAVE, "Save as a preset…").clicked() {
            bench.open(Prompt::for_edit(
                "Save preset",
                "Save the preset",
                &self.preset,
                move |entered, transaction, _| {
                    transaction.write_script("presets", &entered.name()?, &text)
                },
            ));
        }
        if let Some((name, path, _)) = current
            && icon_button(ui, ICON_DELETE, "Delete the preset", false).clicked()
        {
            let subject = Subject::File(path.clone());
            bench.edit(
                format!("Delete the preset {name}"),
                move |transaction, _| transaction.remove(&subject),
            );
        }
    }

    fn start_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, setup: &mut Setup) {
        let text = setup
            .start
            .as_ref()
            .map_or("Where the leader stands".to_owned(), |(map, at)| {
                format!("{map}  {at}")
            });
        if labelled_button(ui, ICON_MY_LOCATION, &text)
            .accessible_name("Pick the start")
            .clicked()
        {
            let (map, at) = setup.start.clone().unzip();
            let map = map
                .or(bench.selection.map.as_ref().map(ToString::to_string))
                .unwrap_or_default();
            let shared = self.setup.clone();
            bench.open(CellPicker::new(map, at, move |map, at, _| {
                shared.borrow_mut().start = Some((map.to_owned(), at))
            }));
        }
        if setup.start.is_some()
            && icon_button(ui, ICON_CLOSE, "Start where the leader stands", false).clicked()
        {
            setup.start = None;
        }
        ui.checkbox(&mut setup.is_from_title, "Title card first");
    }

    fn rows_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let mut row = |label: &str, add: &mut dyn FnMut(&mut Ui)| {
            ui.vertical(|ui| {
                ui.horizontal(|ui| {
                    ui.add(egui::Label::new(egui::RichText::new(label).weak()).extend())
                })
            });
            ui.vertical(add);
            ui.end_row();
        };
        row("Preset", &mut |ui| {
            _ = ui.horizontal(|ui| self.preset_ui(ui, bench))
        });
        let mut setup = self.setup.borrow().clone();
        row("Start", &mut |ui| {
            _ = ui.horizontal(|ui| self.start_ui(ui, bench, &mut setup))
        });
        row("Party", &mut |ui| {
            let own = bench.content.settings().get(&game::PARTY);
            let mut party = if setup.party.is_empty() {
                own.clone()
            } else {
                setup.party.clone()
            };
            list_ui(ui, &mut party, |ui, name| {
                ui.label(&*name);
                name.clone()
            });
            setup.party = if party == own {
                Vec::new()
            } else {
                party.clone()
            };
            self.add_ui(
                ui,
                bench,
                "Add a member",
                Referent::Actor,
                move |setup, name| {
                    setup.party = party
                        .into_iter()
                        .filter(|other| *other != name)
                        .chain([name.clone()])
                        .collect()
                },
            );
        });
        row("Extra things", &mut |ui| {
            list_ui(ui, &mut setup.gifts, |ui, (item, amount)| {
                amount_ui(ui, &format!("Amount of {item}"), amount);
                ability_ui(ui, bench.textures, bench.content, item, item);
                item.clone()
            });
            self.add_ui(
                ui,
                bench,
                "Add an item",
                Referent::Ability,
                |setup, item| setup.gifts.push((item, Amount::ONE)),
            );
        });
        row("Ess", &mut |ui| {
            ui.horizontal(|ui| {
                let mut is_chosen = setup.ess.is_some();
                ui.checkbox(&mut is_chosen, "Set the purse");
                setup.ess = is_chosen.then(|| setup.ess.unwrap_or_default());
                if let Some(ess) = &mut setup.ess {
                    amount_ui(ui, "Purse", ess);
                }
            });
        });
        row("Flags", &mut |ui| {
            list_ui(ui, &mut setup.flags, |ui, (flag, value)| {
                ui.label(format!("{flag} ="));
                ui.add(
                    TextEdit::singleline(value)
                        .desired_width(24.0 * GRID)
                        .return_key(None),
                )
                .accessible_name(format!("Starting value of {flag}"));
                flag.clone()
            });
            self.add_ui(ui, bench, "Add a flag", Referent::Flag, |setup, flag| {
                setup.flags.push((flag, "1".to_owned()))
            });
        });
        row("Seed", &mut |ui| {
            _ = number_ui(ui, DragValue::new(&mut setup.seed).speed(0.1))
                .accessible_name("Seed of the run")
        });
        *self.setup.borrow_mut() = setup;
    }
}

impl Dialog for PlayFromDialog {
    fn title(&self) -> &str {
        "Play from here"
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let height = ui.content_rect().height() - 60.0 * GRID;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                Grid::new("set-up")
                    .num_columns(2)
                    .spacing([4.0 * GRID, 3.0 * GRID])
                    .show(ui, |ui| self.rows_ui(ui, bench))
            });
        let setup = self.setup.borrow().clone();
        self.last_check.take_if(|(tried, _)| *tried != setup);
        let (_, last_check) = self.last_check.get_or_insert_with(|| {
            (
                setup.clone(),
                setup
                    .start(bench.content)
                    .map(drop)
                    .map_err(|error| error.cause),
            )
        });
        match last_check {
            Ok(()) => {
                _ = ui.weak("Shift+F5 starts at the pointer with the same party, things and flags.")
            }
            Err(cause) => error_ui(ui, cause),
        }

        if confirm_ui(ui, "Start", last_check.is_ok()) {
            bench.send(PlayMessage::Start(setup.into()));
        }
    }
}
