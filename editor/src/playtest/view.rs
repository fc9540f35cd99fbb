//! The Map panel during Play: a bar, the game, and its timeline.

use dungeon_content::same_name;
use egui::emath::GuiRounding;
use egui::{Align, Button, Label, Layout, Painter, Rect, RichText, Ui, UiBuilder, vec2};

use super::playing::{AskWhyTarget, Playing};
use super::prospect::prospect_ui;
use super::timeline;
use crate::canvas::{Findings, MapCanvas, paint_outline, paint_tag, sense_ui};
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{labelled_button, sentence};
use crate::workbench::{ClickMode, Command, Overlay, Pane, Request, Workbench};

/// Narrower bars, as beside the Rules panel, have icons in the place of words.
pub(super) const NARROWEST_FULL_BAR: f32 = 130.0 * GRID;
const BAR_HEIGHT: f32 = theme::ROW_HEIGHT + 2.0 * GRID;

pub(crate) fn play_ui(
    ui: &mut Ui,
    canvas: &mut MapCanvas,
    bench: &mut Workbench<'_>,
    playing: &mut Playing,
    findings: &Findings<'_>,
) {
    playing.share_language(bench);
    let (top, rest) = ui
        .max_rect()
        .split_top_bottom_at_y(ui.max_rect().top() + BAR_HEIGHT);
    let (view, bottom) = rest.split_top_bottom_at_y(rest.bottom() - BAR_HEIGHT);
    let mut part = |name: &str, rect: Rect, layout| {
        ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout))
    };
    bar_ui(
        &mut part(
            "bar",
            top.shrink2(vec2(GRID, 0.0)),
            Layout::left_to_right(Align::Center),
        ),
        bench,
        playing,
    );
    let strip = view.with_max_y(view.top() + BAR_HEIGHT);
    let view = if playing.prospect.is_some() {
        view.with_min_y(strip.bottom())
    } else {
        view
    };
    prospect_ui(
        &mut part(
            "prospect",
            strip.shrink2(vec2(GRID, 0.0)),
            Layout::right_to_left(Align::Center),
        ),
        bench,
        playing,
    );
    let ui = &mut part("view", view, Layout::top_down(Align::Min));
    let timeline_ui = &mut part(
        "timeline",
        bottom.shrink2(vec2(GRID, 0.0)),
        Layout::left_to_right(Align::Center),
    );
    ui.shrink_clip_rect(view);

    playing
        .stage
        .set_hands_off(playing.click_mode != ClickMode::Play);
    playing
        .stage
        .set_bare(playing.click_mode == ClickMode::Edit);
    if playing.click_mode == ClickMode::Edit {
        let is_here = bench
            .selection
            .map
            .as_ref()
            .is_some_and(|map| same_name(map, playing.stage.game().map().0));
        canvas.tools_over_ui(ui, bench, findings, |ui, bench| {
            if !is_here {
                return None;
            }
            // The game keeps its whole view, under the tools' bars, so that the map does not move.
            let room = ui.max_rect();
            let mut whole = ui.new_child(UiBuilder::new().max_rect(view));
            whole.shrink_clip_rect(room);
            let (rect, mut camera) = playing.stage.ui(&mut whole, bench.gpu);
            let corner = room.min.round_to_pixels(ui.pixels_per_point());
            camera.corner += (corner - rect.min) * ui.pixels_per_point() / camera.zoom;
            Some(camera)
        });
    } else {
        game_ui(ui, canvas, bench, playing, findings);
    }
    let lost_at = playing
        .prospect
        .as_ref()
        .and_then(|prospect| prospect.lost_at());
    timeline::ui(timeline_ui, bench, &mut playing.stage, lost_at);
}

fn game_ui(
    ui: &mut Ui,
    canvas: &mut MapCanvas,
    bench: &mut Workbench<'_>,
    playing: &mut Playing,
    findings: &Findings<'_>,
) {
    let shows_heat = bench.shows(Overlay::Heat);

    let shown = playing.stage.ui(ui, bench.gpu);
    let (game, painter) = (playing.stage.game(), ui.painter_at(shown.0));
    let (name, map) = game.map();
    let projection = canvas
        .viewport
        .follow(ui, shown, map.size(), game.content().tile_size(map));
    if shows_heat && playing.stage.fighter_places().is_empty() {
        (findings.paint_heat)(&painter, &projection, name);
    }
    bench.status.hint = match (playing.click_mode, playing.stage.timeline().is_live()) {
        (ClickMode::AskWhy, _) => "Click anything to see its live values, what blocks it and what wins the click. The keys still play.",
        _ if playing.paused_at.is_some() => "Paused at a breakpoint. F9 goes on, F10 plays one tick, and Shift+F10 shows the moment before.",
        (_, true) => "Arrows, WASD or a click walk, and Enter interacts. Drag the timeline to rewind. F5 stops.",
        (_, false) => "This is the past. F9 plays it on, F6 takes over from here, and Shift+F6 replays it on the edited level.",
    }
    .to_owned();
    if playing.click_mode != ClickMode::AskWhy {
        return;
    }

    if !playing.stage.fighter_places().is_empty() {
        return fighters_ui(ui, &painter, playing, bench.requests);
    }
    let response = sense_ui(ui, shown.0, "Ask why").on_hover_cursor(egui::CursorIcon::Help);
    if let Some(at) = response
        .hover_pos()
        .map(|point| projection.cell_from_screen(point))
    {
        paint_outline(&painter, projection.screen_from_cell(at), overlay::LIGHT);
        bench.status.place = at.to_string();
        if response.clicked() {
            let report = game.inspect(at);
            playing.asked = Some(AskWhyTarget::Cell(
                at,
                report
                    .winner
                    .map(|(actor, _)| actor)
                    .or(report.actors.first().copied())
                    .map(|actor| game.name_of(actor)),
            ));
            bench.requests.push(Request::Show(Pane::Live));
        }
    }
    // Every hitbox, so that what cannot be seen can be asked about.
    for actor in game
        .actors_in_view()
        .filter(|actor| !actor.area.intersection(projection.visible()).is_empty())
    {
        let color = if actor.is_hidden {
            overlay::LINK
        } else {
            overlay::LIGHT
        };
        painter.rect_stroke(
            projection.screen_from_area(actor.area),
            0.0,
            (1.0, color.gamma_multiply(0.6)),
            egui::StrokeKind::Inside,
        );
    }
    if let Some(AskWhyTarget::Cell(at, name)) = &playing.asked {
        let actor = name
            .as_deref()
            .and_then(|name| game.find_actor(name))
            .filter(|actor| game.map_of(*actor) == Some(game.map().0));
        let rect = actor.map_or(projection.screen_from_cell(*at), |actor| {
            projection.screen_from_area(game.view(actor).area)
        });
        paint_outline(&painter, rect, overlay::ACCENT);
        if let Some(actor) = actor {
            paint_tag(&painter, rect, &game.name_of(actor), overlay::ACCENT);
        }
    }
}

/// A battle hides the map, so only its fighters can be asked about.
fn fighters_ui(ui: &mut Ui, painter: &Painter, playing: &mut Playing, requests: &mut Vec<Request>) {
    sense_ui(ui, painter.clip_rect(), "Ask why");
    for (fighter, rect) in playing.stage.fighter_places() {
        let name = playing.stage.game().name_of(*fighter);
        let response = sense_ui(ui, *rect, &format!("Ask about {name}"))
            .on_hover_cursor(egui::CursorIcon::Help);
        let color = match &playing.asked {
            Some(AskWhyTarget::Fighter(asked)) if *asked == name => overlay::ACCENT,
            _ if response.hovered() => overlay::LIGHT,
            _ => overlay::LIGHT.gamma_multiply(0.4),
        };
        paint_outline(painter, *rect, color);
        if response.clicked() {
            playing.asked = Some(AskWhyTarget::Fighter(name));
            requests.push(Request::Show(Pane::Live));
        }
    }
}

fn bar_ui(ui: &mut Ui, bench: &mut Workbench<'_>, playing: &Playing) {
    let is_narrow = ui.available_width() < NARROWEST_FULL_BAR;
    for (click_mode, label) in [
        (ClickMode::Play, "Play"),
        (ClickMode::AskWhy, "Ask why"),
        (ClickMode::Edit, "Edit"),
    ] {
        let entry = Command::SetClickMode(click_mode).entry();
        let is_on = bench.commands.is_on(Command::SetClickMode(click_mode));
        if is_narrow && !is_on {
            bench.command_icon_ui(ui, entry.command);
            continue;
        }
        let button = Button::new((entry.icon.rich_text().size(theme::ICON_SIZE - 1.0), label))
            .selected(is_on)
            .frame_when_inactive(is_on);
        bench.command_ui(ui, entry.command, |ui| {
            ui.add(button).accessible_name(entry.label)
        });
    }
    ui.separator();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        bench.command_icon_ui(ui, Command::Enlarge);
        bench.command_icon_ui(ui, Command::Report);
        if playing.visited.is_none() && is_narrow {
            bench.command_icon_ui(ui, Command::Record);
        } else if playing.visited.is_none() {
            let entry = Command::Record.entry();
            bench.command_ui(ui, entry.command, |ui| {
                labelled_button(ui, entry.icon, entry.label)
            });
        } else if playing.report.is_some() {
            bench.command_ui(ui, Command::Replay, |ui| {
                labelled_button(ui, Command::Replay.entry().icon, "Replay it on my level")
            });
        }
        bench.command_icon_ui(ui, Command::SolveFromHere);
        bench.language_ui(ui, &playing.stage);
        let tokens = tokens(ui);
        let failure = playing
            .script
            .as_ref()
            .and_then(|script| script.failure.as_ref())
            .filter(|_| playing.stage.timeline().is_live());
        let (text, color) = match (&playing.refusal, &playing.script, failure) {
            (Some(error), ..) => (
                format!("The edit waits: {}", sentence(error)),
                tokens.danger,
            ),
            _ if let Some(place) = &playing.paused_at => (
                format!("Paused at {}. F9 goes on.", place.address),
                tokens.accent_text,
            ),
            _ if let Some(open) = &playing.report => (open.words.clone(), tokens.accent_text),
            (_, Some(script), Some(error)) => (
                format!(
                    "{} fails at line {} on {}",
                    script.name, error.line, playing.title
                ),
                tokens.danger,
            ),
            (_, Some(script), _) => (
                format!("Replaying {} on {}", script.name, playing.title),
                tokens.accent_text,
            ),
            _ => (
                format!(
                    "Playing {}{}",
                    playing.title,
                    if bench.document.is_unsaved() && playing.visited.is_none() {
                        ", with unsaved edits"
                    } else {
                        ""
                    }
                ),
                tokens.accent_text,
            ),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(text).color(color)).truncate())
        });
    });
}
