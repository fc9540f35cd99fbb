//! The bar at the top, with the menus, the slot, Play and the user; and the status bar.

use dungeon_content::{Name, same_name};
use dungeon_slots::{Handed, Location};
use egui::{
    Align, Button, Frame, Label, Layout, Margin, MenuBar, Panel, Popup, Rect, Response, RichText,
    ScrollArea, Ui, UiBuilder, vec2,
};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use crate::changes::describe_version;
use crate::slots::{refresh_lists, switch_game, switch_user};
use crate::theme::{self, GRID, tokens};
use crate::widgets::{counted, heading_ui, labelled_button, primary_button, sentence, shortened};
use crate::workbench::{
    Account, Command, MENUS, Menu, Message, Prompt, SUBJECT_COMMANDS, Session, Status, Workbench,
};

const TRANSPORT_WIDTH: f32 = 42.0 * GRID;

/// What the bars say during one frame.
pub(super) struct Bars {
    game_name: String,
    slot: Option<Name>,
    is_read_only: bool,
    is_unsaved: bool,
    is_saving: bool,
    is_playing: bool,
    saved_at: Option<String>,
}

impl Bars {
    pub(super) fn new(session: &Session, is_playing: bool) -> Self {
        Self {
            game_name: session.game_name(),
            slot: session.slot().cloned(),
            is_read_only: session.game.location.is_read_only(),
            is_unsaved: session.is_unsaved(),
            is_saving: session.is_unsaved() && !session.jobs.is_idle(),
            is_playing,
            saved_at: session.game.saved_at.clone(),
        }
    }

    pub(super) fn title(&self) -> String {
        format!(
            "{}{} – Dungeon",
            self.game_name,
            if self.is_unsaved { " •" } else { "" }
        )
    }

    pub(super) fn top_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, account: &Account) {
        let frame = Frame::new()
            .fill(tokens(ui).frame)
            .inner_margin(Margin::symmetric(2 * GRID as i8, 2 * GRID as i8));
        Panel::top("top bar")
            .frame(frame)
            .show_separator_line(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    let bar = ui.max_rect();
                    let menus = ui.scope_builder(
                        UiBuilder::new().max_rect(bar.with_max_x(bar.left() + GRID)),
                        |ui| menus_ui(ui, bench, account),
                    );
                    ui.advance_cursor_after_rect(menus.response.rect);
                    ui.separator();
                    self.slot_ui(ui, bench, account);

                    let left = (bar.center().x - TRANSPORT_WIDTH / 2.0)
                        .max(ui.cursor().left() + 2.0 * GRID);
                    let transport = Rect::from_min_size(
                        egui::pos2(left, bar.top()),
                        vec2(TRANSPORT_WIDTH, bar.height()),
                    );
                    ui.scope_builder(UiBuilder::new().max_rect(transport), |ui| {
                        self.transport_ui(ui, bench)
                    });
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        self.user_ui(ui, bench, account);
                        news_ui(ui, bench);
                    });
                });
            });
    }

    fn slot_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, account: &Account) {
        let icon = if self.is_read_only {
            ICON_LOCK
        } else {
            ICON_FOLDER
        };
        let response = drop_down(ui, bench, icon, &self.game_name, "Slot");
        Popup::menu(&response.on_hover_text("Your save slots"))
            .width(56.0 * GRID)
            .show(|ui| {
                heading_ui(ui, &format!("Slots of {}", account.store.user()));
                let chosen = choices_ui(ui, ICON_FOLDER, &account.slots, self.slot.as_ref());
                if let Some(slot) = chosen {
                    bench.later(|session| switch_game(session, Location::Slot(slot).into()));
                }
                if !bench.news.shared.is_empty() {
                    heading_ui(ui, "Shared with you");
                }
                ScrollArea::vertical()
                    .id_salt("shared")
                    .max_height(40.0 * GRID)
                    .show(ui, |ui| {
                        for shared in bench.news.shared.iter().cloned() {
                            if menu_item(
                                ui,
                                ICON_FOLDER_SHARED,
                                &format!("{}'s {}", shared.owner, shared.slot),
                                false,
                            ) {
                                bench.later(|session| {
                                    switch_game(session, Handed::Shared(shared).into())
                                });
                            }
                        }
                    });
                ui.separator();
                for entry in MENUS[0].sections[0] {
                    bench.command_item_ui(ui, entry.command);
                }
            });

        let (tokens, is_unsaved) = (tokens(ui), self.is_unsaved);
        let (icon, color) = if is_unsaved {
            (ICON_FIBER_MANUAL_RECORD, tokens.accent)
        } else {
            (ICON_CHECK, tokens.quiet)
        };
        let save = Button::new((icon.rich_text().size(theme::BODY_SIZE).color(color), "Save"))
            .frame_when_inactive(is_unsaved);
        bench.command_ui(ui, Command::Save, |ui| ui.add(save).accessible_name("Save"));
    }

    fn transport_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let (icon, label) = if self.is_playing {
            (ICON_STOP, "Stop")
        } else {
            (ICON_PLAY_ARROW, "Play")
        };
        bench.command_ui(ui, Command::Play, |ui| {
            primary_button(ui, Some(icon), label).accessible_name(format!("{label} the game"))
        });
        bench.command_icon_ui(ui, Command::Freeze);
        bench.command_icon_ui(ui, Command::StepTick);
        bench.command_icon_ui(ui, Command::PlayFrom);
    }

    fn user_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, account: &Account) {
        let command = if account.store.may_publish() {
            Command::Publish
        } else {
            Command::Offer
        };
        bench.command_ui(ui, command, |ui| {
            labelled_button(ui, command.entry().icon, command.entry().label)
        });
        let (user, server) = (&account.store.user(), account.store.server());
        let icon = if server.is_some() {
            ICON_CLOUD
        } else {
            ICON_PERSON
        };
        let response = drop_down(ui, bench, icon, user, "User");
        Popup::menu(&response.on_hover_text("Whose slots are shown"))
            .width(56.0 * GRID)
            .show(|ui| {
                if let Some(server) = server {
                    ui.add(Label::new(RichText::new(format!("{user} on {server}")).weak()).wrap());
                    ui.separator();
                    for command in [Command::SignIn, Command::SignOut, Command::WorkLocally] {
                        bench.command_item_ui(ui, command);
                    }
                    return;
                }
                heading_ui(ui, "Switch to");
                let chosen = choices_ui(ui, ICON_PERSON, &account.users, Some(user));
                if let Some(user) = chosen {
                    bench.later(|session| switch_user(session, user));
                }
                ui.separator();
                if menu_item(ui, ICON_PERSON_ADD, "Another user…", false) {
                    bench.open(Prompt::for_name(
                        "Switch user",
                        "Switch",
                        "",
                        Vec::new(),
                        switch_user,
                    ));
                }
                bench.command_item_ui(ui, Command::SignIn);
            });
    }

    pub(super) fn status_ui(&self, ui: &mut Ui, status: &Status) {
        let tokens = tokens(ui);
        let state = match &self.saved_at {
            _ if self.is_saving => "saving…".to_owned(),
            _ if self.is_read_only => "read-only: Save makes a slot of it".to_owned(),
            _ if self.is_unsaved => "unsaved changes".to_owned(),
            Some(time) => format!("saved {time}"),
            None => "saved".to_owned(),
        };
        let small = |text: &str, color| {
            RichText::new(text)
                .size(theme::SMALL_SIZE + 1.0)
                .color(color)
        };
        let frame = Frame::new()
            .fill(tokens.frame)
            .inner_margin(Margin::symmetric(3 * GRID as i8, 0));
        Panel::bottom("status bar")
            .frame(frame)
            .show_separator_line(false)
            .exact_size(theme::ROW_HEIGHT)
            .show(ui, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.label(small(
                        &state,
                        if self.is_unsaved {
                            tokens.accent_text
                        } else {
                            tokens.quiet
                        },
                    ));
                    if !status.place.is_empty() {
                        ui.label(small(&format!("{}  · ", status.place), tokens.quiet));
                    }
                    ui.add_space(4.0 * GRID);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(small(&status.hint, tokens.quiet)).truncate())
                    });
                });
            });
    }
}

/// What waits for the user, from the right. While nothing does, this is empty.
fn news_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    const MOST_NAMED: usize = 5;
    let (news, tokens) = (bench.news, tokens(ui));
    let chip = |ui: &mut Ui, icon: MaterialIcon, label: &str, color| {
        let icon = icon.rich_text().size(theme::ICON_SIZE - 1.0).color(color);
        // In a narrow window the icon stands alone.
        let text = if ui.available_width() > 42.0 * GRID {
            label
        } else {
            ""
        };
        ui.add(Button::new((icon, RichText::new(text).color(color))).frame_when_inactive(false))
            .accessible_name(label)
    };
    if let Some(cause) = &news.silence {
        let help = format!(
            "{} Your edits are kept on this computer. Click to try again now.",
            sentence(cause)
        );
        if chip(ui, ICON_CLOUD_OFF, "Server out of reach", tokens.danger)
            .on_hover_text(help)
            .clicked()
        {
            bench.send(Message::TeamChanged);
        }
        return;
    }
    let waiting = news
        .offers
        .iter()
        .filter(|offer| offer.is_waiting())
        .count();
    if waiting > 0 {
        let color = if bench.account.store.may_publish() {
            tokens.accent_text
        } else {
            tokens.quiet
        };
        let label = format!("{} waiting", counted(waiting, "offer"));
        bench.command_ui(ui, Command::ShowOffers, |ui| {
            chip(ui, ICON_INBOX, &label, color)
        });
    }
    if let Some((release, publishes)) = &news.behind {
        let lines: Vec<_> = publishes
            .iter()
            .take(MOST_NAMED)
            .map(|version| shortened(&describe_version(version), 140))
            .collect();
        let help = format!(
            "{release} has moved on since this slot came from it:\n{}",
            lines.join("\n")
        );
        if chip(
            ui,
            ICON_MERGE,
            &format!("Update from {release}"),
            tokens.accent_text,
        )
        .on_hover_text(help)
        .clicked()
        {
            bench.send(Message::Command(Command::Update(*release)));
        }
    }
}

fn menus_ui(ui: &mut Ui, bench: &mut Workbench<'_>, account: &Account) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 2.0 * GRID;
        ui.spacing_mut().item_spacing.x = 0.0;
        for menu in MENUS {
            ui.menu_button(menu.title, |ui| {
                ui.set_min_width(56.0 * GRID);
                let room = ui.content_rect().height() - 2.0 * theme::ROW_HEIGHT - 2.0 * GRID;
                ScrollArea::vertical()
                    .max_height(room)
                    .min_scrolled_height(room)
                    .show(ui, |ui| menu_ui(ui, bench, account, menu));
            });
        }
    });
}

fn menu_ui(ui: &mut Ui, bench: &mut Workbench<'_>, account: &Account, menu: &Menu) {
    let is_listed = |command: Command| {
        // These seldom apply, and would make their menus taller than a small window.
        let is_rare = SUBJECT_COMMANDS.iter().any(|own| own.command == command)
            || matches!(
                command,
                Command::Migrate | Command::SignOut | Command::WorkLocally
            );
        (!command.is_for_publishers() || account.store.may_publish())
            && (!is_rare || bench.commands.is_enabled(command))
    };
    let mut sections = Vec::new();
    for section in menu.sections {
        let commands = section.iter().map(|entry| entry.command);
        sections.push(Vec::from_iter(commands.filter(|own| is_listed(*own))));
    }
    sections.retain(|commands| !commands.is_empty());
    for (index, commands) in sections.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for command in commands {
            bench.command_item_ui(ui, command);
        }
    }
}

fn drop_down(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    icon: MaterialIcon,
    text: &str,
    label: &str,
) -> Response {
    let quiet = |icon: MaterialIcon| {
        icon.rich_text()
            .size(theme::ICON_SIZE - 1.0)
            .color(tokens(ui).quiet)
    };
    let shown = shortened(text, 22);
    let response = ui
        .add(Button::new((
            quiet(icon),
            shown,
            quiet(ICON_ARROW_DROP_DOWN),
        )))
        .accessible_name(label);
    if response.clicked() {
        bench.later(refresh_lists);
    }
    response
}

/// Gives the name that was clicked, unless it is the current one.
fn choices_ui(
    ui: &mut Ui,
    icon: MaterialIcon,
    names: &[Name],
    current: Option<&Name>,
) -> Option<Name> {
    let mut chosen = None;
    ScrollArea::vertical()
        .max_height(70.0 * GRID)
        .show(ui, |ui| {
            for name in names {
                let is_current = current.is_some_and(|current| same_name(current, name));
                if menu_item(
                    ui,
                    if is_current { ICON_CHECK } else { icon },
                    name,
                    is_current,
                ) && !is_current
                {
                    chosen = Some(name.clone());
                }
            }
        });
    chosen
}

fn menu_item(ui: &mut Ui, icon: MaterialIcon, label: &str, is_selected: bool) -> bool {
    let icon = icon
        .rich_text()
        .size(theme::ICON_SIZE - 1.0)
        .color(tokens(ui).quiet);
    ui.add(
        Button::new((icon, label))
            .gap(2.0 * GRID)
            .selected(is_selected),
    )
    .accessible_name(label)
    .clicked()
}
