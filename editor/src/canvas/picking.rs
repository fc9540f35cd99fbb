//! The picker, which any tool has on the right button.

use std::rc::Rc;

use dungeon_content::property::layer;
use dungeon_content::{Area, Content, Position, Stamp, Surface};

use super::mark::Target;
use crate::workbench::Selection;

/// Takes a colour or a stamp. Where the current layer has nothing, it looks at the others, from the top.
pub(super) fn pick_material(
    content: &Content,
    selection: &mut Selection,
    target: &Target,
    from: Position,
    to: Position,
) {
    match target {
        Target::Image(name) => {
            let Some(image) = content
                .images()
                .get(name)
                .filter(|image| image.size().contains(to))
            else {
                return;
            };
            selection.color = image.get(to);
        }
        Target::Layer(name, current) => {
            let Some(map) = content.maps().get(name) else {
                return;
            };
            let area = Area::between(from, to).intersection(map.size().area());
            let is_shown = |index: &usize| !map.layers()[*index].properties.get(&layer::HIDDEN);
            let layers = std::iter::once(*current)
                .chain(map.layer_order().into_iter().rev().filter(is_shown));
            let mut stamps = layers.map(|layer| (layer, Stamp::cut_from(map, layer, area)));
            let Some((layer, stamp)) = stamps.find(|(_, stamp)| !stamp.tiles().is_empty()) else {
                return;
            };
            selection.choose_stamp(content, Rc::new(stamp));
            selection.layer = layer;
        }
    }
    selection.switch_to_brush();
}
