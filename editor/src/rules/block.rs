//! One block of a rule: its head, its fields and the lists inside it.

use dungeon_content::rules::{BlockKind, Field, Level, Need, Takes, field_of};
use egui::{
    Align, Color32, CursorIcon, Frame, Label, Layout, Margin, RichText, Sense, Stroke, Ui, vec2,
};
use egui_material_icons::icons::{ICON_DRAG_INDICATOR, ICON_EXPAND_LESS, ICON_EXPAND_MORE};
use serde_json::Value as Json;

use super::drag::Dragged;
use super::{Block, fields, list_ui, menu, row_ui};
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{icon_button, shortened};
use crate::workbench::{BlockAction, Workbench};

/// With more of its own than this, a subject's rules start folded.
const MOST_UNFOLDED: usize = 3;

fn color(ui: &Ui, verb: Option<BlockKind>) -> Color32 {
    let tokens = tokens(ui);
    match verb.map(BlockKind::group) {
        None => tokens.danger,
        Some("Rule") => tokens.accent_text,
        Some(group) => {
            tokens.kinds[["Talk", "Logic", "Things", "Actors"]
                .iter()
                .position(|known| *known == group)
                .unwrap_or(4)]
        }
    }
}

/// How a block stands to the one that is chosen.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    IsChosen,
    HoldsChosen,
}

impl Block<'_> {
    /// What screen readers, messages and the undo list call one of its fields.
    pub(super) fn label(&self, field: &Field) -> String {
        format!("{} of {}", field.name, self.address)
    }

    /// Gives `None` if it neither is the chosen block nor holds it.
    fn relation(&self, bench: &Workbench<'_>) -> Option<Relation> {
        let chosen = bench
            .selection
            .block
            .as_ref()
            .filter(|chosen| chosen.subject == *self.subject)?;
        let rest = chosen.place.strip_prefix(&self.address.to_string())?;
        if rest.starts_with(|next: char| next.is_ascii_digit()) {
            None
        } else if rest.starts_with(", ") {
            Some(Relation::HoldsChosen)
        } else {
            Some(Relation::IsChosen)
        }
    }

    /// Says whether it is the chosen block and has this action pending. If so, the action is cleared.
    pub(super) fn take_action(
        &self,
        bench: &mut Workbench<'_>,
        pending_action: BlockAction,
    ) -> bool {
        let is_chosen = self.relation(bench) == Some(Relation::IsChosen);
        let chosen = bench.selection.block.as_mut().filter(|_| is_chosen);
        chosen
            .and_then(|chosen| chosen.pending_action.take_if(|own| *own == pending_action))
            .is_some()
    }

    pub(super) fn ui(self, ui: &mut Ui, bench: &mut Workbench<'_>, siblings: usize) {
        let level = self.address.list.level();
        let verb = BlockKind::of(self.json, level);
        let fold = ui.make_persistent_id("is folded");
        let relation = self.relation(bench);
        let mut is_folded = level == Level::Rules
            && relation != Some(Relation::HoldsChosen)
            && ui
                .data(|data| data.get_temp(fold))
                .unwrap_or(siblings > MOST_UNFOLDED && field_of(self.json, "Do").is_some());
        let is_dragged = egui::DragAndDrop::payload::<Dragged>(ui).is_some_and(|dragged| {
            dragged.address == *self.address && dragged.subject == *self.subject
        });
        if is_dragged {
            ui.multiply_opacity(0.4);
        }
        let fill = if level == Level::Rules {
            ui.visuals().faint_bg_color
        } else {
            Color32::TRANSPARENT
        };
        let margin = Margin {
            left: 2 * GRID as i8,
            right: 0,
            top: 1,
            bottom: 1,
        };
        let frame = Frame::new()
            .fill(fill)
            .corner_radius(theme::RADIUS)
            .inner_margin(margin)
            .show(ui, |ui| {
                row_ui(ui, |ui| {
                    menu::block_menu_ui(ui, bench, self, verb.clone().ok(), siblings);
                    if level == Level::Rules {
                        let (icon, word) = if is_folded {
                            (ICON_EXPAND_MORE, "Unfold")
                        } else {
                            (ICON_EXPAND_LESS, "Fold")
                        };
                        is_folded ^=
                            icon_button(ui, icon, &format!("{word} {}", self.address), false)
                                .clicked();
                        ui.data_mut(|data| data.insert_temp(fold, is_folded));
                    }
                    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                        self.head_ui(ui, bench, verb.clone().ok())
                    });
                });
                match &verb {
                    Ok(verb) if is_folded => self.summary_ui(ui, *verb),
                    Ok(verb) => self.body_ui(ui, bench, *verb),
                    Err(cause) => fields::fault_ui(ui, &shortened(cause, 120)),
                }
            });
        if relation == Some(Relation::IsChosen) {
            ui.painter().rect_stroke(
                frame.response.rect,
                theme::RADIUS,
                Stroke::new(1.0, tokens(ui).accent),
                egui::StrokeKind::Inside,
            );
            if self.take_action(bench, BlockAction::ComeIntoView) {
                ui.scroll_to_rect(frame.response.rect, Some(Align::Center));
            }
            menu::run_pending_command(ui, bench, self);
        }
        let stripe = frame
            .response
            .rect
            .with_max_x(frame.response.rect.left() + 2.0);
        ui.painter().rect_filled(stripe, 1.0, color(ui, verb.ok()));
        if level == Level::Rules {
            ui.add_space(GRID);
        }
    }

    /// The handle and the verb, which are dragged, and the first field unless that is a long one.
    fn head_ui(self, ui: &mut Ui, bench: &mut Workbench<'_>, verb: Option<BlockKind>) {
        let name = verb.map_or("?", |verb| {
            if verb == BlockKind::Text {
                "Choice"
            } else {
                verb.name()
            }
        });
        let (color, font) = (color(ui, verb), dungeon_stage::bold(theme::BODY_SIZE - 0.5));
        let galley = ui.painter().layout_no_wrap(name.to_owned(), font, color);
        let (rect, response) = ui.allocate_exact_size(
            vec2(galley.size().x + 4.5 * GRID, ROW_HEIGHT),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::Role::Button,
                ui.is_enabled(),
                format!("Drag {}", self.address),
            )
        });
        let icon = egui::FontId::new(theme::BODY_SIZE, ICON_DRAG_INDICATOR.font_family());
        ui.painter().text(
            rect.left_center(),
            egui::Align2::LEFT_CENTER,
            ICON_DRAG_INDICATOR.codepoint,
            icon,
            tokens(ui).quiet,
        );
        ui.painter().galley(
            rect.left_center() + vec2(3.5 * GRID, -galley.size().y / 2.0),
            galley,
            color,
        );
        if response.clicked() {
            menu::choose(bench, self.subject, self.address, None);
        }
        response.dnd_set_drag_payload(Dragged {
            subject: self.subject.clone(),
            address: self.address.clone(),
        });
        response
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(verb.map_or("", BlockKind::help));
        if let Some(main) = verb
            .map(|verb| &verb.fields()[0])
            .filter(|main| !is_long(main))
        {
            ui.vertical(|ui| fields::ui(ui, bench, self, main));
        }
    }

    fn summary_ui(self, ui: &mut Ui, verb: BlockKind) {
        let text = |name| {
            field_of(self.json, name)
                .and_then(Json::as_str)
                .filter(|text| !text.is_empty())
        };
        let actions = field_of(self.json, "Do")
            .and_then(Json::as_array)
            .into_iter()
            .flatten();
        let verbs: Vec<_> = actions
            .filter_map(|action| BlockKind::of(action, Level::Actions).ok())
            .map(BlockKind::name)
            .collect();
        let conditions = verb.fields()[1..].iter().filter_map(|field| {
            Some(format!(
                "{} {}",
                field.name.to_lowercase(),
                text(field.name)?
            ))
        });
        let summary: Vec<_> = conditions.chain([verbs.join(", ")]).collect();
        ui.add(
            Label::new(
                RichText::new(summary.join(": "))
                    .size(theme::SMALL_SIZE + 0.5)
                    .weak(),
            )
            .truncate(),
        );
    }

    fn body_ui(self, ui: &mut Ui, bench: &mut Workbench<'_>, verb: BlockKind) {
        let (main, rest) = (&verb.fields()[0], &verb.fields()[1..]);
        if is_long(main) {
            fields::ui(ui, bench, self, main);
        }
        for field in rest.iter().filter(|field| self.shows(field)) {
            if let Takes::List(_) = field.takes {
                if field.need == Need::Optional {
                    ui.label(
                        RichText::new(field.name)
                            .font(dungeon_stage::bold(theme::BODY_SIZE - 0.5))
                            .color(color(ui, Some(verb))),
                    );
                }
                let list = self.address.inside(field);
                ui.push_id(field.name, |ui| {
                    list_ui(
                        ui,
                        bench,
                        self.subject,
                        &list,
                        field_of(self.json, field.name),
                    )
                });
            } else {
                ui.horizontal_top(|ui| {
                    let caption = RichText::new(field.name)
                        .size(theme::BODY_SIZE - 1.0)
                        .weak();
                    ui.allocate_ui_with_layout(
                        vec2(0.0, ROW_HEIGHT),
                        Layout::left_to_right(Align::Center),
                        |ui| ui.label(caption),
                    );
                    ui.add_space(GRID / 2.0);
                    ui.vertical(|ui| fields::ui(ui, bench, self, field));
                });
            }
        }
        // An empty field already says that it is.
        let faults = verb.faults(self.json, content.format()).into_iter();
        let is_told = |name: &str| {
            verb.fields().iter().any(|field| {
                field.name == name
                    && (field.takes == Takes::Expression || fields::is_empty(self, field))
            })
        };
        for fault in faults.filter(|fault| !is_told(fault.field)) {
            fields::fault_ui(ui, &format!("{}: {}", fault.field, fault.cause));
        }
    }

    /// An optional field shows once it is set, or where the rule's event uses it.
    fn shows(self, field: &Field) -> bool {
        let when = field_of(self.json, "When")
            .and_then(Json::as_str)
            .unwrap_or_default()
            .to_lowercase();
        let is_of_event = matches!(
            (field.name, when.as_str()),
            ("With", "hit" | "use") | ("Every", "timer")
        );
        field.need != Need::Optional || is_of_event || field_of(self.json, field.name).is_some()
    }
}

/// Whether it needs a line of its own.
fn is_long(field: &Field) -> bool {
    field.takes == Takes::Line
        || field.takes == Takes::Expression && ["If", "While"].contains(&field.name)
}
