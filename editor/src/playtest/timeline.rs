//! The run as a strip, with a mark for each event. Dragging it rewinds.

use dungeon_sim::{EntryKind, clock};
use dungeon_stage::Stage;
use egui::{Align, Color32, Layout, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::view::NARROWEST_FULL_BAR;
use crate::theme::{self, GRID, tokens};
use crate::widgets::primary_button;
use crate::workbench::{Command, Workbench};

/// How near a mark the pointer must be for it to be meant, in points.
const SNAP: f32 = GRID;

pub(crate) fn entry_color(ui: &Ui, kind: EntryKind) -> Color32 {
    let tokens = tokens(ui);
    match kind {
        EntryKind::Travel => tokens.kinds[0],
        EntryKind::Progress => tokens.good,
        EntryKind::Fight => tokens.accent_text,
        EntryKind::Trouble => tokens.danger,
        EntryKind::Rule => tokens.kinds[1],
        EntryKind::Edit => tokens.text,
        _ => tokens.quiet,
    }
}

/// From `lost_at` on, the game could not be won.
pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, stage: &mut Stage, lost_at: Option<u64>) {
    let moment = stage.timeline().moment();
    let end = *stage.timeline().span().end();
    let speed = stage.speed();
    let has_room_for_time = ui.available_width() >= NARROWEST_FULL_BAR;
    for command in [Command::Rewind, Command::StepBack, Command::Replay] {
        bench.command_icon_ui(ui, command);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        bench.command_icon_ui(ui, Command::Faster);
        ui.add_sized(
            [5.0 * GRID, theme::ROW_HEIGHT],
            egui::Label::new(speed.to_string()),
        );
        bench.command_icon_ui(ui, Command::Slower);
        // It keeps its room while it does not apply, so that the strip does not move under a drag.
        bench.command_ui(ui, Command::TakeOver, |ui| {
            if ui.is_enabled() {
                primary_button(ui, None, "Take over")
            } else {
                ui.button("Take over")
            }
        });
        let time = if stage.is_frozen() {
            format!("{}, tick {moment}", clock(moment))
        } else {
            format!("{} / {}", clock(moment), clock(end))
        };
        let time = egui::RichText::new(time).weak();
        if has_room_for_time {
            ui.add_sized([29.0 * GRID, theme::ROW_HEIGHT], egui::Label::new(time))
                .on_hover_text(format!("Tick {moment} of {end}"));
        }
        strip_ui(ui, stage, lost_at);
    });
}

fn strip_ui(ui: &mut Ui, stage: &mut Stage, lost_at: Option<u64>) {
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), theme::ROW_HEIGHT),
        Sense::CLICK | Sense::DRAG,
    );
    let timeline = stage.timeline();
    let tokens = tokens(ui);
    let track = rect.shrink2(vec2(2.0 * GRID, 2.5 * GRID));
    let (first, last) = (*timeline.span().start(), *timeline.span().end());
    response.widget_info(|| WidgetInfo::slider(true, timeline.moment() as f64, "Timeline"));
    let length = (last - first).max(1) as f32;
    let x_of =
        |moment: u64| track.left() + track.width() * moment.saturating_sub(first) as f32 / length;
    let (painter, head) = (ui.painter(), x_of(timeline.moment()));
    painter.rect_filled(track, 2.0, tokens.sunken);
    painter.rect_filled(track.with_max_x(head), 2.0, tokens.hovered);
    if let Some(moment) = lost_at {
        painter.rect_filled(track.with_min_x(x_of(moment)), 2.0, tokens.danger);
    }
    let marks = timeline.marks().iter().filter(|mark| mark.moment >= first);
    for mark in marks.clone() {
        painter.rect_filled(
            Rect::from_center_size(
                pos2(x_of(mark.moment), rect.center().y),
                vec2(2.0, 3.0 * GRID),
            ),
            1.0,
            entry_color(ui, mark.kind),
        );
    }
    painter.circle(
        pos2(head, rect.center().y),
        1.5 * GRID,
        tokens.accent,
        (1.5, tokens.panel),
    );

    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
        return;
    };
    let gap = |mark: &&dungeon_sim::Entry| (x_of(mark.moment) - pointer.x).abs();
    let near = marks
        .filter(|mark| gap(mark) <= SNAP && !response.dragged() && !response.drag_stopped())
        .min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let moment = near.map_or(
        first
            + (((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0) * length).round()
                as u64,
        |mark| mark.moment,
    );
    let text = format!("{}  {}", clock(moment), near.map_or("", |mark| &mark.text));
    let response = response.on_hover_text_at_pointer(text.trim_end());
    // A quick click can be over within one frame.
    if (response.is_pointer_button_down_on() || response.clicked())
        && (moment != timeline.moment() || !stage.is_frozen())
    {
        stage.seek(moment);
    }
}
