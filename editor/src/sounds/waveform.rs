//! The picture of a recipe's samples.

use std::sync::{Arc, Mutex, PoisonError};

use dungeon_content::sound::{Recipe, Synth};
use egui::{Align2, FontId, Rangef, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::theme::{self, GRID, tokens};

const COLUMNS: u64 = 256;
/// A long recipe is drawn a piece at a time, so that its sliders stay quick.
const FRAMES_AT_ONCE: u64 = 2 * Synth::SAMPLE_RATE as u64;

struct Waveform {
    recipe: Recipe,
    synth: Synth,
    /// The lowest and the highest sample of each column that is done.
    columns: Vec<Rangef>,
}

impl Waveform {
    fn of(recipe: &Recipe) -> Self {
        Self {
            recipe: recipe.clone(),
            synth: Synth::new(recipe, recipe.is_loop),
            columns: Vec::new(),
        }
    }

    /// Says whether more is left to do.
    fn advance(&mut self) -> bool {
        let frames = self.synth.frame_count().div_ceil(COLUMNS);
        let left = COLUMNS - self.columns.len() as u64;
        for _ in 0..left.min(FRAMES_AT_ONCE / frames) {
            let samples = self.synth.by_ref().take(frames as usize).flatten();
            self.columns
                .push(samples.fold(Rangef::point(0.0), |range, sample| {
                    Rangef::new(range.min.min(sample), range.max.max(sample))
                }));
        }
        (self.columns.len() as u64) < COLUMNS
    }
}

/// `heard` is how many seconds of it have been played, while it plays.
pub(super) fn waveform_ui(ui: &mut Ui, recipe: Option<&Recipe>, heard: Option<f32>) {
    let tokens = tokens(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 18.0 * GRID), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, GRID, tokens.sunken);
    let plot = rect.shrink(GRID);
    painter.hline(plot.x_range(), plot.center().y, (1.0, tokens.line));
    let Some(recipe) = recipe else { return };

    let kept = ui.data_mut(|data| {
        let new = || Arc::new(Mutex::new(Waveform::of(recipe)));
        data.get_temp_mut_or_insert_with(ui.make_persistent_id("waveform"), new)
            .clone()
    });
    let mut waveform = kept.lock().unwrap_or_else(PoisonError::into_inner);
    if waveform.recipe != *recipe {
        *waveform = Waveform::of(recipe);
    }
    if waveform.advance() {
        ui.request_repaint();
    }
    let width = plot.width() / COLUMNS as f32;
    // The root makes quiet sounds large enough to see, and still smaller than loud ones.
    let height =
        |sample: f32| plot.center().y - sample.abs().sqrt().copysign(sample) * plot.height() / 2.0;
    let mut mesh = egui::Mesh::default();
    for (index, column) in waveform.columns.iter().enumerate() {
        let left = plot.left() + index as f32 * width;
        let bar =
            Rect::from_x_y_ranges(left..=left + width, height(column.max)..=height(column.min));
        mesh.add_colored_rect(bar, tokens.accent);
    }
    painter.add(mesh);

    let seconds = waveform.synth.frame_count() as f32 / Synth::SAMPLE_RATE as f32;
    if let Some(heard) = heard {
        let x = plot.left() + (heard / seconds).fract() * plot.width();
        painter.vline(x, plot.y_range(), (1.0, tokens.text));
        ui.request_repaint();
    }
    let length = format!("{seconds:.2} s");
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Waveform, {length}")));
    let font = FontId::proportional(theme::SMALL_SIZE);
    let label = painter.layout_no_wrap(length, font, tokens.quiet);
    let place = Align2::RIGHT_TOP.anchor_size(plot.right_top(), label.size());
    painter.rect_filled(place.expand(GRID / 2.0), GRID / 2.0, tokens.sunken);
    painter.galley(place.min, label, tokens.quiet);
}
