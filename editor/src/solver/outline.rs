//! The level as a graph of what opens what. It runs downwards, with the way to the Goal at the left and what is optional
//! beside it.

use dungeon_sim::{Milestone, MilestoneKind, Outline};
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};
use egui_material_icons::{MaterialIcon, icons};

use super::{progress_ui, reveal};
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{empty_ui, error_ui, labelled_button, primary_button};
use crate::workbench::{Command, Message, Overlay, Pane, Request, Solving, Workbench};

const CARD: Vec2 = vec2(58.0 * GRID, 10.0 * GRID);
/// From one card's corner to that of the next.
const PITCH: Vec2 = vec2(CARD.x + 4.0 * GRID, CARD.y + 6.0 * GRID);
/// The room for the headings, and at the left for the lines that pass cards by.
const MARGIN: Vec2 = vec2(8.0 * GRID, 8.0 * GRID);

pub(crate) fn outline_ui(ui: &mut Ui, bench: &mut Workbench<'_>, solving: Option<&Solving>) {
    let Some(solving) = solving else {
        let text = "See what opens what on the way to the Goal, and what is optional.";
        return empty_ui(ui, icons::ICON_ACCOUNT_TREE, text, |ui| {
            bench.command_ui(ui, Command::Solve, |ui| {
                primary_button(ui, None, "Work it out")
            })
        });
    };
    let outline = match solving.result() {
        None => return progress_ui(ui, solving),
        Some(Err(error)) => return error_ui(ui, error),
        Some(Ok(solution)) => &solution.outline,
    };
    ui.horizontal(|ui| {
        if labelled_button(
            ui,
            icons::ICON_FORMAT_LIST_NUMBERED,
            "Show the order on the map",
        )
        .clicked()
        {
            if !bench.shows(Overlay::FloorOrder) {
                bench.send(Message::Command(Command::Toggle(Overlay::FloorOrder)));
            }
            bench.requests.push(Request::Show(Pane::Map));
        }
        if !solving.content.plays_like(bench.content) {
            bench.command_ui(ui, Command::Solve, |ui| {
                labelled_button(ui, icons::ICON_REFRESH, "Work it out again")
            });
            ui.colored_label(tokens(ui).accent_text, "The game has been edited since.");
        }
    });
    ScrollArea::both()
        .auto_shrink(false)
        .show(ui, |ui| graph_ui(ui, bench, outline));
}

/// For each milestone that leads to more floor, its number among those, from 1.
pub(super) fn floor_numbers(outline: &Outline) -> Vec<Option<usize>> {
    let mut numbers = 1..;
    outline
        .milestones
        .iter()
        .map(|milestone| {
            if milestone.opens_floor {
                numbers.next()
            } else {
                None
            }
        })
        .collect()
}

struct Layout {
    /// The corner of each card, from that of the graph.
    corners: Vec<Vec2>,
    /// Where the optional ones begin.
    optional_left: f32,
    size: Vec2,
}

impl Layout {
    /// Each card is in the row below the lowest that it needs.
    fn of(milestones: &[Milestone]) -> Self {
        let mut places: Vec<(usize, usize)> = Vec::new();
        // For each row, how many needed and how many optional cards it has.
        let mut counts: Vec<[usize; 2]> = Vec::new();
        for milestone in milestones {
            let row = milestone
                .needs
                .iter()
                .map(|need| places[*need].0 + 1)
                .max()
                .unwrap_or(0);
            counts.resize(counts.len().max(row + 1), [0; 2]);
            let count = &mut counts[row][usize::from(!milestone.is_needed)];
            places.push((row, *count));
            *count += 1;
        }
        let width =
            |side: usize| counts.iter().map(|row| row[side]).max().unwrap_or(0) as f32 * PITCH.x;
        let optional_left = MARGIN.x
            + if width(0) > 0.0 {
                width(0) + 6.0 * GRID
            } else {
                0.0
            };
        let corner = |(milestone, (row, column)): (&Milestone, &(usize, usize))| {
            let left = if milestone.is_needed {
                MARGIN.x
            } else {
                optional_left
            };
            vec2(left, MARGIN.y) + vec2(*column as f32, *row as f32) * PITCH
        };
        Self {
            corners: milestones.iter().zip(&places).map(corner).collect(),
            optional_left,
            size: vec2(
                optional_left + width(1),
                MARGIN.y + counts.len() as f32 * PITCH.y,
            ),
        }
    }
}

fn graph_ui(ui: &mut Ui, bench: &mut Workbench<'_>, outline: &Outline) {
    let (milestones, tokens) = (&outline.milestones, tokens(ui));
    let layout = Layout::of(milestones);
    let (room, _) = ui.allocate_exact_size(layout.size, Sense::hover());
    let card = |index: usize| Rect::from_min_size(room.min + layout.corners[index], CARD);

    let has_goal = milestones.iter().any(|milestone| milestone.is_needed);
    let heading = |left: f32, text: &str, color| {
        let at = room.min + vec2(left, 2.0 * GRID);
        ui.painter().text(
            at,
            Align2::LEFT_TOP,
            text,
            dungeon_stage::bold(theme::BODY_SIZE),
            color,
        );
    };
    if has_goal {
        heading(MARGIN.x, "The way to the Goal", tokens.accent_text);
    }
    if milestones.iter().any(|milestone| !milestone.is_needed) {
        heading(
            layout.optional_left,
            if has_goal {
                "Optional"
            } else {
                "What can be done. None of it wins."
            },
            tokens.quiet,
        );
    }

    let is_pointed_at = |index: usize| ui.rect_contains_pointer(card(index));
    for (index, milestone) in milestones.iter().enumerate() {
        for &need in milestone
            .needs
            .iter()
            .filter(|need| ui.is_rect_visible(card(**need).union(card(index))))
        {
            let stroke = if is_pointed_at(index) || is_pointed_at(need) {
                Stroke::new(2.5, tokens.text)
            } else if milestone.is_needed {
                Stroke::new(1.5, tokens.accent)
            } else {
                Stroke::new(1.0, tokens.quiet)
            };
            let points = curve(card(need), card(index));
            ui.painter().add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                stroke,
            ));
        }
    }
    for (index, (milestone, number)) in milestones.iter().zip(floor_numbers(outline)).enumerate() {
        if ui.is_rect_visible(card(index)) {
            ui.push_id(index, |ui| {
                card_ui(ui, bench, card(index), milestone, number)
            });
        }
    }
}

/// A line that would run behind the cards of its own column goes round them.
fn curve(from: Rect, to: Rect) -> [Pos2; 4] {
    if from.left() == to.left() && to.top() - from.top() > 1.5 * PITCH.y {
        let out = vec2(-MARGIN.x, 0.0);
        return [
            from.left_center(),
            from.left_center() + out,
            to.left_center() + out,
            to.left_center(),
        ];
    }
    let (start, end) = (from.center_bottom(), to.center_top());
    let gap = PITCH.y - CARD.y;
    [
        start,
        pos2(start.x, start.y + gap),
        pos2(end.x, end.y - gap),
        end,
    ]
}

fn card_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    rect: Rect,
    milestone: &Milestone,
    number: Option<usize>,
) {
    let tokens = tokens(ui);
    let leads_somewhere = milestone.actor.is_some() || milestone.map.is_some();
    let sense = if leads_somewhere {
        Sense::click()
    } else {
        Sense::hover()
    };
    let mut response = ui
        .interact(rect, ui.scope_id().with("card"), sense)
        .accessible_name(&milestone.label)
        .on_hover_text(&milestone.label);
    if leads_somewhere {
        response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    }
    if response.clicked() {
        reveal(bench, milestone.actor.as_deref(), milestone.map.as_deref());
    }
    let fill = if response.hovered() && leads_somewhere {
        tokens.hovered
    } else {
        tokens.raised
    };
    let (edge, mark) = if milestone.is_needed {
        (tokens.accent, tokens.accent_text)
    } else {
        (tokens.line, tokens.quiet)
    };
    let painter = ui.painter();
    painter.rect(rect, theme::RADIUS, fill, (1.0, edge), StrokeKind::Inside);
    let icon = icon_of(milestone.kind);
    let font = FontId::new(theme::ICON_SIZE, icon.font_family());
    painter.text(
        rect.left_center() + vec2(4.0 * GRID, 0.0),
        Align2::CENTER_CENTER,
        icon.codepoint,
        font,
        mark,
    );

    let mut width = rect.width() - 10.0 * GRID;
    if let Some(number) = number {
        let centre = rect.right_center() - vec2(4.0 * GRID, 0.0);
        painter.circle_filled(centre, 2.5 * GRID, overlay::in_order(number));
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            number,
            FontId::proportional(theme::SMALL_SIZE),
            tokens.on_accent,
        );
        width -= 5.0 * GRID;
    }
    let line = |text: &str, size: f32, color: Color32, drop: f32| {
        let mut job = egui::text::LayoutJob::simple_singleline(
            text.to_owned(),
            FontId::proportional(size),
            color,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        let galley = painter.layout_job(job);
        painter.galley(
            rect.left_center() + vec2(8.0 * GRID, drop - galley.size().y / 2.0),
            galley,
            color,
        );
    };
    match &milestone.map {
        Some(map) => {
            line(
                &milestone.label,
                theme::BODY_SIZE,
                tokens.text,
                -1.75 * GRID,
            );
            line(map, theme::SMALL_SIZE, tokens.quiet, 2.0 * GRID);
        }
        None => line(&milestone.label, theme::BODY_SIZE, tokens.text, 0.0),
    }
}

fn icon_of(kind: MilestoneKind) -> MaterialIcon {
    match kind {
        MilestoneKind::Start => icons::ICON_PLAY_ARROW,
        MilestoneKind::Thing => icons::ICON_KEY,
        MilestoneKind::Purchase => icons::ICON_STOREFRONT,
        MilestoneKind::Door => icons::ICON_DOOR_OPEN,
        MilestoneKind::Fight => icons::ICON_SWORDS,
        MilestoneKind::Push => icons::ICON_OPEN_WITH,
        MilestoneKind::Strike => icons::ICON_FLARE,
        MilestoneKind::Talk => icons::ICON_CHAT_BUBBLE,
        MilestoneKind::Travel => icons::ICON_LOGIN,
        MilestoneKind::Goal => icons::ICON_FLAG,
        _ => icons::ICON_BOLT,
    }
}
