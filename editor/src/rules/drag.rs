//! Moving a block by dragging it.

use dungeon_content::Subject;
use dungeon_content::rules::{Address, ListAddress};
use egui::{Rect, Stroke, Ui};

use crate::theme::{GRID, tokens};
use crate::workbench::Workbench;

/// What is being dragged.
pub(super) struct Dragged {
    pub(super) subject: Subject,
    pub(super) address: Address,
}

/// Shows where a dragged block would land in this list, and moves it there when it is let go. `rects` are the list's
/// blocks, and then its Add button.
pub(super) fn drop_ui(
    ui: &Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    list: &ListAddress,
    rects: &[Rect],
) {
    let (Some(dragged), Some(pointer)) = (
        egui::DragAndDrop::payload::<Dragged>(ui),
        ui.pointer_latest_pos(),
    ) else {
        return;
    };
    let Some(over) = rects
        .iter()
        .position(|rect| rect.expand(GRID / 2.0).contains(pointer))
    else {
        return;
    };
    let index = (over + usize::from(pointer.y > rects[over].center().y)).min(rects.len() - 1);
    let to = list.at(index);
    let taken = egui::Id::unique("a list has the dragged block");
    // Inner lists end first, so the innermost one under the pointer has it.
    let pass = ui.cumulative_pass_nr();
    if dragged.subject != *subject
        || !dragged.address.may_move_to(&to)
        || ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(taken, 0), pass)) == pass
    {
        return;
    }
    ui.painter().hline(
        rects[index].x_range(),
        rects[index].top() - 1.0,
        Stroke::new(2.0, tokens(ui).accent),
    );
    if ui.input(|input| input.pointer.any_released()) {
        bench.edit(
            format!("Move {}", dragged.address.list.level().noun()),
            move |transaction, _| transaction.move_block(&dragged.subject, &dragged.address, &to),
        );
    }
}
