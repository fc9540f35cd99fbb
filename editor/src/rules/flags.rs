//! Every flag, with who sets it and who reads it. A click goes there.

use dungeon_content::rules::{FlagUse, FlagUses};
use dungeon_content::same_name;
use egui::{Align, Layout, Ui};
use egui_material_icons::icons::{ICON_EDIT, ICON_FLAG, ICON_WARNING};

use crate::widgets::{empty_ui, following_rows_ui, heading_ui, icon_button, rows_ui, subject_icon};
use crate::workbench::{ListRow, Prompt, RowIcon, Workbench};

#[derive(Default)]
pub(crate) struct FlagList {
    /// The flags, with the document's change count when they were found.
    flags: Option<(u64, Vec<FlagUses>)>,
}

impl FlagList {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.flags.take_if(|(count, _)| {
            *count != bench.document.change_count() && !bench.document.is_in_gesture()
        });
        let (_, flags) = self
            .flags
            .get_or_insert_with(|| (bench.document.change_count(), bench.content.flags()));
        let Some(chosen) = flags
            .iter()
            .find(|flag| same_name(&flag.name, &bench.selection.flag))
            .or(flags.first())
        else {
            return empty_ui(
                ui,
                ICON_FLAG,
                "A flag remembers what the player has done. Add a Set action to a rule, and read it in an If.",
                |_| {},
            );
        };
        ui.columns_const(|[all, setters, readers]| {
            all.push_id("flags", |ui| {
                following_rows_ui(
                    ui,
                    flags.len(),
                    flags
                        .iter()
                        .position(|flag| std::ptr::eq(flag, chosen))
                        .map(|row| row..row + 1),
                    |ui, index| {
                        let flag = &flags[index];
                        let (icon, detail) =
                            match (flag.setters.is_empty(), flag.readers.is_empty()) {
                                (true, _) => (ICON_WARNING, "never set"),
                                (_, true) => (ICON_FLAG, "never read"),
                                _ => (ICON_FLAG, ""),
                            };
                        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                            if std::ptr::eq(flag, chosen)
                                && icon_button(
                                    ui,
                                    ICON_EDIT,
                                    &format!("Rename the flag {}", flag.name),
                                    false,
                                )
                                .clicked()
                            {
                                let old = flag.name.clone();
                                bench.open(Prompt::for_edit(
                                    "Rename flag",
                                    "Rename",
                                    &flag.name,
                                    move |entered, transaction, _| {
                                        transaction.rename_flag(&old, &entered.text)
                                    },
                                ));
                            }
                            let row = ListRow {
                                leading: RowIcon::Icon(icon),
                                label: &flag.name,
                                detail,
                                is_selected: std::ptr::eq(flag, chosen),
                            };
                            if row.ui(ui, bench).clicked() {
                                bench.selection.flag.clone_from(&flag.name);
                            }
                        });
                    },
                )
            });
            uses_ui(
                setters,
                bench,
                "Set by",
                &chosen.setters.iter().collect::<Vec<_>>(),
            );
            uses_ui(
                readers,
                bench,
                "Read by",
                &chosen
                    .readers
                    .iter()
                    .chain(&chosen.playtests)
                    .collect::<Vec<_>>(),
            );
        });
    }
}

fn uses_ui(ui: &mut Ui, bench: &mut Workbench<'_>, heading: &str, uses: &[&FlagUse]) {
    heading_ui(
        ui,
        &format!("{heading}{}", if uses.is_empty() { " nothing" } else { "" }),
    );
    ui.push_id(heading, |ui| {
        rows_ui(ui, uses.len(), |ui, index| {
            let FlagUse { subject, place } = uses[index];
            let label = &bench.content.describe(subject);
            let row = ListRow {
                leading: RowIcon::Icon(subject_icon(subject)),
                label,
                detail: place,
                is_selected: false,
            };
            if row
                .ui(ui, bench)
                .accessible_name(format!("{heading} {label} {place}"))
                .clicked()
            {
                bench.reveal_at(subject, place);
            }
        })
    });
}
