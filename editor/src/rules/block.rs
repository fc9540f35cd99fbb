//! One block of a rule: its frame, its head and the lists inside it.

use dungeon_content::rules::{
    BlockKind, Field, Level, Need, Takes, Unreachable, field, field_of, read_block_in,
};
use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Align2, Color32, CursorIcon, FontId, Frame, Label, Layout, Margin, Rect, RichText, Role,
    Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use super::drag::Dragged;
use super::field_rows::FieldRows;
use super::folding::Fold;
use super::{Block, as_list, fields, list_ui, menu, name_of, row_ui};
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{labelled_button, shortened};
use crate::workbench::{BlockAction, ChosenBlock, Workbench};

/// The room before a block's name, for its grip or the arrow that folds it.
const GUTTER: f32 = 4.0 * GRID;
/// In a wide view names take at least this, so that the first fields line up.
const NAME_WIDTH: f32 = 16.0 * GRID;
const UNREACHABLE_OPACITY: f32 = 0.55;

fn color(ui: &Ui, verb: Option<BlockKind>) -> Color32 {
    let tokens = tokens(ui);
    match verb.map(BlockKind::group) {
        None => tokens.danger,
        Some("Rule") => tokens.accent_text,
        _ if verb == Some(BlockKind::Note) => tokens.quiet,
        Some("Party") => tokens.good,
        Some(group) => {
            tokens.kinds[["Talk", "Logic", "Things", "Actors"]
                .iter()
                .position(|known| *known == group)
                .unwrap_or(4)]
        }
    }
}

fn lists(verb: BlockKind) -> impl Iterator<Item = &'static Field> {
    let fields = verb.fields().iter();
    fields.filter(|field| matches!(field.takes, Takes::List(_)))
}

fn paint_icon(ui: &Ui, rect: Rect, icon: MaterialIcon, size: f32, color: Color32) {
    let font = FontId::new(size, icon.font_family());
    let at = rect.left_center() + vec2(GUTTER / 2.0 - 1.0, 0.0);
    ui.painter()
        .text(at, Align2::CENTER_CENTER, icon.codepoint, font, color);
}

impl Block<'_> {
    /// What screen readers, messages and the undo list call one of its fields.
    pub(super) fn label(&self, field: &Field) -> String {
        format!("{} of {}", field.name, self.address)
    }

    /// The chosen block, if that is one of the same subject.
    fn chosen<'b>(&self, bench: &'b Workbench<'_>) -> Option<&'b ChosenBlock> {
        let chosen = bench.selection.block.as_ref();
        chosen.filter(|chosen| chosen.subject == *self.subject)
    }

    /// Says whether it is the chosen block and has this action pending. If so, the action is cleared.
    pub(super) fn take_action(
        &self,
        bench: &mut Workbench<'_>,
        pending_action: BlockAction,
    ) -> bool {
        let is_chosen = self
            .chosen(bench)
            .is_some_and(|chosen| chosen.is_at(self.address));
        let chosen = bench.selection.block.as_mut().filter(|_| is_chosen);
        chosen
            .and_then(|chosen| chosen.pending_action.take_if(|own| *own == pending_action))
            .is_some()
    }

    pub(super) fn ui(
        self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        siblings: usize,
        unreachable: Option<Unreachable>,
    ) {
        let is_rule = self.address.list.level() == Level::Rules;
        let verb = BlockKind::of(self.json, self.address.list.level());
        let kind = verb.as_ref().ok().copied();
        let chosen = self.chosen(bench);
        let is_chosen = chosen.is_some_and(|chosen| chosen.is_at(self.address));
        let is_gone_to = is_chosen && chosen.is_some_and(ChosenBlock::is_gone_to);
        let must_open = is_gone_to || chosen.is_some_and(|chosen| chosen.is_inside(self.address));
        let mut fold = kind.and_then(|kind| lists(kind).next()).map(|list| {
            let starts_folded = is_rule
                && siblings > self.view.most_unfolded
                && field_of(self.json, list.name).is_some();
            let mut fold = Fold::load(ui, starts_folded, self.view.fold_all);
            fold.is_folded &= !must_open;
            fold
        });
        let is_dragged = egui::DragAndDrop::payload::<Dragged>(ui).is_some_and(|dragged| {
            dragged.address == *self.address && dragged.subject == *self.subject
        });
        if is_dragged {
            ui.multiply_opacity(0.4);
        }
        let light = ui.painter().add(Shape::Noop);
        let rect = self.frame_ui(ui, kind, is_chosen, |ui| {
            if let Some(unreachable) = unreachable {
                self.unreachable_ui(ui, bench, unreachable);
                ui.multiply_opacity(UNREACHABLE_OPACITY);
            }
            let is_folded = fold.is_some_and(|fold| fold.is_folded);
            let mut rows = FieldRows::of(ui, self, kind, is_folded);
            self.paint_hover(ui);
            row_ui(ui, |ui| {
                menu::block_menu_ui(ui, bench, self, kind, siblings);
                ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                    self.head_ui(ui, bench, kind, fold.as_mut());
                    rows.first_ui(ui, bench);
                });
            });
            rows.rest_ui(ui, bench);
            match &verb {
                Ok(_) if is_folded => {}
                Ok(verb) => self.body_ui(ui, bench, *verb),
                Err(cause) => fields::fault_ui(ui, &shortened(cause, 120)),
            }
            if is_rule && read_block_in(self.json, Level::Rules, bench.content.format()).is_none() {
                fields::fault_ui(
                    ui,
                    "Play leaves this rule out while a field in it is empty or wrong.",
                );
            }
        });
        self.light_ui(
            ui,
            bench,
            light,
            rect,
            fold.is_some_and(|fold| fold.is_folded),
        );
        if let Some(fold) = fold {
            fold.store(ui);
        }
        if is_gone_to {
            self.arrive(ui, bench, rect);
        }
        if is_chosen {
            menu::run_pending_command(ui, bench, self);
        }
        if is_rule {
            ui.add_space(if self.view.is_wide { 1.5 } else { 1.0 } * GRID);
        }
    }

    /// Draws the block's fill, stripe and outline round what `add` adds, and gives where they are.
    fn frame_ui(
        self,
        ui: &mut Ui,
        verb: Option<BlockKind>,
        is_chosen: bool,
        add: impl FnOnce(&mut Ui),
    ) -> Rect {
        let is_rule = self.address.list.level() == Level::Rules;
        let fill = if is_rule {
            ui.visuals().faint_bg_color
        } else {
            Color32::TRANSPARENT
        };
        let padding = if is_rule && self.view.is_wide { 4 } else { 1 };
        let frame = Frame::new()
            .fill(fill)
            .corner_radius(theme::RADIUS)
            .inner_margin(Margin {
                left: 2 * GRID as i8,
                right: 0,
                top: padding,
                bottom: padding,
            });
        let rect = frame.show(ui, add).response.rect;
        if is_chosen {
            let stroke = Stroke::new(1.0, tokens(ui).accent);
            ui.painter()
                .rect_stroke(rect, theme::RADIUS, stroke, StrokeKind::Inside);
        }
        let stripe = rect.with_max_x(rect.left() + 2.0);
        ui.painter().rect_filled(stripe, 1.0, color(ui, verb));
        rect
    }

    /// In a wide view, lights the head that is about to be drawn while it is pointed at, to lead the eye to its menu.
    fn paint_hover(self, ui: &Ui) {
        let head = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
        if self.view.is_wide && ui.rect_contains_pointer(head) {
            let fill = tokens(ui).raised.gamma_multiply(0.6);
            ui.painter().rect_filled(head, theme::RADIUS, fill);
        }
    }

    /// Scrolls to the block that was gone to, or to as much of its top as fits.
    fn arrive(self, ui: &Ui, bench: &mut Workbench<'_>, rect: Rect) {
        let view = ui.clip_rect();
        let top = rect.with_max_y(rect.bottom().min(rect.top() + 0.8 * view.height()));
        if top.top() < view.top() || top.bottom() > view.bottom() {
            let at_once = egui::style::ScrollAnimation::none();
            ui.scroll_to_rect_animation(top, Some(Align::Center), at_once);
        }
        self.take_action(bench, BlockAction::ComeIntoView);
        // By now a field has taken the keyboard, if any can.
        if ui.memory(|memory| memory.top_modal_layer().is_none()) {
            self.take_action(bench, BlockAction::TakeKeyboard);
        }
    }

    /// The arrow that folds it or else a grip, and its name, by which it is chosen and dragged.
    fn head_ui(
        self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        verb: Option<BlockKind>,
        fold: Option<&mut Fold>,
    ) {
        let (color, font) = (color(ui, verb), dungeon_stage::bold(theme::BODY_SIZE - 0.5));
        let mut name = LayoutJob::default();
        // Problems, the log and the reasons why a rule never runs all call it by its number.
        if self.address.list.level() == Level::Rules {
            let format = TextFormat::simple(font.clone(), tokens(ui).quiet);
            name.append(&format!("{} ", self.address.index + 1), 0.0, format);
        }
        name.append(
            verb.map_or("?", name_of),
            0.0,
            TextFormat::simple(font, color),
        );
        let galley = ui.painter().layout_job(name);
        let least = if self.view.is_wide { NAME_WIDTH } else { 0.0 };
        let width = GUTTER + galley.size().x.max(least) + GRID;
        let (_, whole) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        let (gutter, name) = whole.split_left_right_at_x(whole.left() + GUTTER);
        let handle = match fold {
            Some(fold) => {
                self.fold_ui(ui, gutter, fold);
                name
            }
            None if bench
                .selection
                .marks
                .has_breakpoint(self.subject, self.address) =>
            {
                whole
            }
            None => {
                let quiet = tokens(ui).quiet;
                paint_icon(ui, gutter, ICON_DRAG_INDICATOR, theme::BODY_SIZE, quiet);
                whole
            }
        };
        let at = name.left_center() - vec2(0.0, galley.size().y / 2.0);
        ui.painter().galley(at, galley, color);
        let id = ui.make_persistent_id("handle");
        let response = ui.interact(handle, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            let label = format!("Drag {}", self.address);
            WidgetInfo::labeled(Role::Button, ui.is_enabled(), label)
        });
        if response.clicked() {
            bench.selection.block = Some(ChosenBlock::new(self.subject, self.address, None));
        }
        response.dnd_set_drag_payload(Dragged {
            subject: self.subject.clone(),
            address: self.address.clone(),
        });
        self.breakpoint_ui(ui, bench, gutter);
        let help = verb.map_or("", BlockKind::help);
        response
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(format!("{}\n{help}", self.address).trim_end());
    }

    fn fold_ui(self, ui: &Ui, gutter: Rect, fold: &mut Fold) {
        let (icon, word) = if fold.is_folded {
            (ICON_CHEVRON_RIGHT, "Unfold")
        } else {
            (ICON_EXPAND_MORE, "Fold")
        };
        let label = format!("{word} {}", self.address);
        let place = gutter.with_min_x(gutter.left() - GRID);
        let response = ui.interact(place, ui.make_persistent_id("arrow"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &label));
        let tokens = tokens(ui);
        if response.hovered() || response.has_focus() {
            ui.painter()
                .rect_filled(place, theme::RADIUS, tokens.hovered);
        }
        paint_icon(ui, gutter, icon, theme::ICON_SIZE, tokens.text);
        fold.is_folded ^= response.on_hover_text(label).clicked();
    }

    /// Says why a rule never runs, and offers to move it where it would.
    fn unreachable_ui(self, ui: &mut Ui, bench: &mut Workbench<'_>, unreachable: Unreachable) {
        let (above, advice) = match unreachable {
            Unreachable::Hidden {
                by,
                is_mended_by_moving: true,
            } => (Some(self.address.list.at(by)), ""),
            Unreachable::Hidden { .. } => (None, " Give that one an If."),
            Unreachable::NotForTiles(_) => (None, " Put it on an actor."),
        };
        let color = tokens(ui).accent_text;
        let mut fix_ui = |ui: &mut Ui| {
            if let Some(to) = &above
                && labelled_button(ui, ICON_ARROW_UPWARD, &format!("Move above {to}"))
                    .accessible_name(format!("Move {} above {to}", self.address))
                    .clicked()
            {
                menu::move_block(bench, self, to.clone(), Some(BlockAction::ComeIntoView));
            }
        };
        let has_room = ui.available_width() > 120.0 * GRID;
        ui.horizontal(|ui| {
            ui.label(ICON_WARNING.rich_text().size(theme::BODY_SIZE).color(color));
            let text = RichText::new(format!("Never runs, since {unreachable}.{advice}"));
            ui.add(Label::new(text.size(theme::BODY_SIZE - 1.0).color(color)).wrap());
            if has_room {
                ui.add_space(GRID);
                fix_ui(ui);
            }
        });
        if !has_room {
            fix_ui(ui);
        }
    }

    /// Its mistakes, and the lists inside it.
    fn body_ui(self, ui: &mut Ui, bench: &mut Workbench<'_>, verb: BlockKind) {
        // An empty field already says that it is.
        let is_told = |name: &str| {
            verb.fields().iter().any(|field| {
                field.name == name
                    && (field.takes == Takes::Expression || fields::is_empty(self, field))
            })
        };
        let faults = verb.faults(self.json, bench.content.format()).into_iter();
        for fault in faults.filter(|fault| !is_told(fault.field)) {
            fields::fault_ui(ui, &format!("{}: {}", fault.field, fault.cause));
        }
        let indent = Margin {
            left: if self.view.is_wide { GUTTER as i8 } else { 0 },
            ..Margin::ZERO
        };
        for field in lists(verb).filter(|field| self.shows(field)) {
            let (list, blocks) = (self.address.inside(field), field_of(self.json, field.name));
            ui.push_id(field.name, |ui| {
                Frame::new().inner_margin(indent).show(ui, |ui| {
                    let heading = match (verb, field.need) {
                        (BlockKind::Battle, Need::Optional) => {
                            Some("Else, after a loss or a flight")
                        }
                        (BlockKind::Puzzle, Need::Optional) => Some("Else, after giving up"),
                        (BlockKind::Battle | BlockKind::Puzzle, _) => Some("After a win"),
                        (_, Need::Optional) => Some(field.name),
                        _ => None,
                    };
                    if let Some(heading) = heading {
                        ui.label(
                            RichText::new(heading)
                                .font(dungeon_stage::bold(theme::BODY_SIZE - 0.5))
                                .color(color(ui, Some(verb))),
                        );
                    }
                    list_ui(ui, bench, self.subject, &list, as_list(blocks), self.view);
                });
            });
        }
    }

    /// An optional field shows once it is set, or where the rule's event uses it.
    pub(super) fn shows(self, field: &Field) -> bool {
        let when = field_of(self.json, "When")
            .and_then(serde_json::Value::as_str)
            .unwrap_or_default()
            .to_lowercase();
        let is_of_event = matches!(
            (field.name, when.as_str()),
            ("With", "hit" | "use") | ("Every", "timer") | ("Name", "call")
        );
        // Whom it harms or helps is too easy to take for granted.
        let is_target =
            *field == field::OR_LEADER && field_of(self.json, BlockKind::Teleport.name()).is_none();
        field.need != Need::Optional
            || is_target
            || is_of_event
            || field_of(self.json, field.name).is_some()
    }
}
