//! An admin's view of the home: what each user stores, their quotas, pruning and backups.

use dungeon_content::Name;
use dungeon_slots::{StoreError, Team, Usage};
use egui::{DragValue, Grid, RichText, ScrollArea, Ui, vec2};

use crate::theme::{GRID, tokens};
use crate::widgets::{buttons_ui, counted, heading_ui, inset_ui, number_ui};
use crate::workbench::{Dialog, Message, Question, Reloading, Session, Workbench};

const USUAL_QUOTA: u32 = 500;

pub(crate) struct StorageDialog {
    usage: Reloading<Vec<Usage>>,
    /// The quota that is being dragged or typed.
    changing: Option<(Name, u32)>,
    days: u32,
}

impl Default for StorageDialog {
    fn default() -> Self {
        Self {
            usage: Reloading::default(),
            changing: None,
            days: 90,
        }
    }
}

impl StorageDialog {
    /// Lists the users again after `change`.
    fn load(
        &mut self,
        bench: &mut Workbench<'_>,
        change: impl FnOnce(&dyn Team) -> Result<(), StoreError> + Send + 'static,
    ) {
        self.usage.start(bench, |store| {
            change(store.team()?).and_then(|()| store.team()?.usage())
        });
    }

    /// Gives the quota that was set.
    fn users_ui(&mut self, ui: &mut Ui) -> Option<(Name, Option<u32>)> {
        let mut set = None;
        for Usage {
            user, bytes, quota, ..
        } in self.usage.get()?
        {
            ui.label(user.as_str());
            let is_over = quota.is_some_and(|quota| *bytes >= u64::from(quota) << 20);
            ui.label(
                RichText::new(Usage::size_in_words(*bytes)).color(if is_over {
                    tokens(ui).danger
                } else {
                    tokens(ui).quiet
                }),
            );
            let mut has_quota = quota.is_some();
            if ui
                .checkbox(&mut has_quota, "Quota")
                .accessible_name(format!("Limit {user}"))
                .changed()
            {
                set = Some((
                    user.clone(),
                    has_quota.then_some(USUAL_QUOTA.max((bytes >> 19) as u32)),
                ));
            }
            if let Some(quota) = *quota {
                let changing = self.changing.as_ref().filter(|(name, _)| name == user);
                let mut value = changing.map_or(quota, |(_, value)| *value);
                let was_changing = changing.is_some();
                let field = DragValue::new(&mut value).range(1..=1 << 20).suffix(" MiB");
                let response = number_ui(ui, field).accessible_name(format!("Quota of {user}"));
                if response.dragged() || response.has_focus() {
                    self.changing = Some((user.clone(), value));
                } else if was_changing || response.changed() {
                    self.changing = None;
                    set = Some((user.clone(), Some(value)));
                }
            }
            ui.end_row();
        }
        set
    }
}

impl Dialog for StorageDialog {
    fn title(&self) -> &str {
        "Storage and backups"
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if !self.usage.has_started() {
            self.load(bench, |_| Ok(()));
        }
        self.usage.advance();
        ui.weak("What each user stores: their slots, and their history. Past a quota, their saves are refused.");
        let mut set = None;
        inset_ui(ui, vec2(ui.available_width(), 42.0 * GRID), |ui| {
            self.usage.status_ui(ui, "Measuring…");
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                set = Grid::new("users")
                    .min_col_width(26.0 * GRID)
                    .show(ui, |ui| self.users_ui(ui))
                    .inner;
            });
        });
        if let Some((user, quota)) = set {
            self.load(bench, move |team| team.set_quota(&user, quota));
        }
        heading_ui(ui, "Old versions");
        ui.horizontal(|ui| {
            let label = ui.label("Remove saves that are older than");
            number_ui(
                ui,
                DragValue::new(&mut self.days)
                    .range(0..=3650)
                    .suffix(" days"),
            )
            .labelled_by(label.id);
            if ui.button("Prune…").clicked() {
                let days = self.days;
                bench.later(move |session| ask_to_prune(session, days));
                ui.close();
            }
        });
        heading_ui(ui, "Backup");
        ui.horizontal(|ui| {
            if ui.button("Back up now").clicked() {
                bench.later(back_up);
            }
            ui.weak("It copies the whole home into its backups folder, while everyone works on.");
        });
        if buttons_ui(ui, |ui| ui.button("Close")).clicked() {
            ui.close();
        }
    }
}

fn ask_to_prune(session: &mut Session, days: u32) {
    let question = Question::new(
        format!(
            "Remove everyone's saves that are older than {}?",
            counted(days as usize, "day")
        ),
        "This cannot be undone. Every publish stays, and each slot's first and newest version, and whatever an offer, an update or an open report rests on.",
    );
    session.ask(question.destructive("Prune", move |session| {
        session.call_team(
            "Pruning…",
            "Nothing was pruned",
            move |team| team.prune(days),
            |session, pruned| {
                session.send(Message::HistoryChanged);
                session.toasts.notice(pruned.to_string());
            },
        );
    }));
}

fn back_up(session: &mut Session) {
    session.call_team("Backing up…", "There is no backup", |team| team.back_up(), |session, path| {
        let store = &session.account.store;
        let place = match store.server() {
            Some(_) => format!("{path}, in the server's home"),
            None => store.home().path().join(path).display().to_string(),
        };
        let text = format!("It is in {place}. Copy it to another disk, and keep it private. To restore it, use that folder as the home.");
        session.ask(Question::new("The backup is made", text).closing_with("Close"));
    });
}
