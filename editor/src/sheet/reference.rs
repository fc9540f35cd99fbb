//! The button that shows a reference or a choice, and opens what picks another.

use dungeon_content::property::Referent;
use dungeon_content::{Animation, Content};
use egui::{Popup, Response, Ui};
use egui_material_icons::icons::ICON_ARROW_DROP_DOWN;

use crate::theme::{self, GRID, tokens};
use crate::workbench::{Workbench, paint_animation};

/// How the text of a reference is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Plain,
    Dimmed,
    /// It names nothing that the game has.
    Broken,
}

impl Tone {
    pub(crate) fn dimmed_if(is_dimmed: bool) -> Self {
        if is_dimmed { Self::Dimmed } else { Self::Plain }
    }

    pub(crate) fn or_broken(self, content: &Content, referent: Referent, name: &str) -> Self {
        if name.is_empty() || content.has(referent, name) {
            self
        } else {
            Self::Broken
        }
    }
}

/// A button as wide as the room left, which shows what is referred to and opens its picker.
pub(crate) fn reference_button(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    label: &str,
    text: &str,
    sprite: Option<&Animation>,
    tone: Tone,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(
        egui::vec2(ui.available_width(), theme::ROW_HEIGHT),
        egui::Sense::click(),
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label));
    let (tokens, painter) = (tokens(ui), ui.painter_at(rect));
    let outline = if tone == Tone::Broken {
        tokens.danger
    } else {
        tokens.outline
    };
    painter.rect(
        rect,
        theme::RADIUS,
        ui.style().interact(&response).weak_bg_fill,
        egui::Stroke::new(1.0, outline),
        egui::StrokeKind::Inside,
    );
    let (rest, arrow) = rect.split_left_right_at_x(rect.right() - 5.0 * GRID);
    let (picture, rest) = rest.split_left_right_at_x(
        rect.left()
            + if sprite.is_some() {
                7.0 * GRID
            } else {
                2.0 * GRID
            },
    );
    if let Some(sprite) = &sprite {
        paint_animation(ui, bench, sprite, picture.shrink(GRID / 2.0));
    }
    let color = match tone {
        Tone::Broken => tokens.danger,
        Tone::Plain if !text.is_empty() => tokens.text,
        _ => tokens.quiet,
    };
    let mut job = egui::text::LayoutJob::simple_singleline(
        if text.is_empty() { "None" } else { text }.to_owned(),
        egui::FontId::proportional(theme::BODY_SIZE),
        color,
    );
    job.wrap = egui::text::TextWrapping::truncate_at_width(rest.width());
    let galley = painter.layout_job(job);
    painter.galley(
        rest.left_center() - egui::vec2(0.0, galley.size().y / 2.0),
        galley,
        color,
    );
    let font = egui::FontId::new(theme::ICON_SIZE, ICON_ARROW_DROP_DOWN.font_family());
    painter.text(
        arrow.left_center(),
        egui::Align2::LEFT_CENTER,
        ICON_ARROW_DROP_DOWN.codepoint,
        font,
        tokens.quiet,
    );
    if tone != Tone::Broken {
        return response;
    }
    let cause = format!("The game has no {text}. Choose another.");
    ui.accesskit_node_builder(response.id, |node| node.set_description(cause.as_str()));
    response.on_hover_text(cause)
}

/// Gives the choice that was clicked.
pub(crate) fn drop_down_ui<'a>(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    label: &str,
    current: &str,
    choices: &[&'a str],
    is_dimmed: bool,
) -> Option<&'a str> {
    let button = reference_button(ui, bench, label, current, None, Tone::dimmed_if(is_dimmed));
    let list = |ui: &mut Ui| {
        let clicked = choices.iter().copied().filter(|choice| {
            ui.selectable_label(
                *choice == current,
                if choice.is_empty() { "None" } else { choice },
            )
            .clicked()
        });
        clicked.collect::<Vec<_>>().pop()
    };
    Popup::menu(&button)
        .width(button.rect.width())
        .show(list)?
        .inner
}
