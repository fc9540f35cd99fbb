//! The cells that rules name, drawn on the map with the blocks that name them.

use dungeon_content::rules::{Address, BlockKind, ListAddress, Spot, Takes, field_of};
use dungeon_content::{
    Area, Content, Name, Position, Resolver, Size, Source, Subject, limits, same_name,
};
use egui::{Painter, Stroke, StrokeKind};
use serde_json::Value as Json;

use super::annotations::{paint_outline, paint_tag};
use super::viewport::Projection;
use crate::theme::overlay;
use crate::widgets::shortened;
use crate::workbench::Workbench;

const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub(super) struct RuleCells {
    /// What `cells` were found in, and whose they are.
    known: Option<(Content, Subject)>,
    cells: Vec<RuleCell>,
}

struct RuleCell {
    /// With none, it is on whichever map the rule runs on.
    map: Option<String>,
    area: Area,
    label: String,
    /// The block, and those that it is inside. An inherited block has none.
    addresses: Vec<Address>,
}

impl RuleCells {
    pub(super) fn paint(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        map: &Name,
        bench: &Workbench<'_>,
    ) {
        let focus = &bench.selection.rules;
        self.update(bench.content, &focus.owner);
        let mut marks = Vec::<(bool, Area, Vec<&str>)>::new();
        let is_here = |cell: &&RuleCell| cell.map.as_ref().is_none_or(|own| same_name(own, map));
        for cell in self.cells.iter().filter(is_here) {
            let is_chosen = focus.block.as_ref().is_some_and(|block| {
                let mut addresses = cell.addresses.iter();
                addresses.any(|address| block.is_at(address))
            });
            match marks.iter_mut().find(|(_, area, _)| *area == cell.area) {
                Some((is_strong, _, labels)) => {
                    *is_strong |= is_chosen;
                    if !labels.contains(&cell.label.as_str()) {
                        labels.push(&cell.label);
                    }
                }
                None => marks.push((is_chosen, cell.area, vec![&cell.label])),
            }
        }
        marks.sort_by_key(|(is_strong, ..)| *is_strong);
        // Away from its owner, a label would not say whose it is.
        let owner = match bench.selection.subjects().contains(&focus.owner) {
            true => String::new(),
            false => format!("{}: ", bench.content.describe(&focus.owner)),
        };
        for (is_strong, area, labels) in marks {
            let rect = projection.screen_from_area(area);
            let color = if is_strong {
                painter.rect_filled(rect, 0.0, overlay::ACCENT.gamma_multiply(0.35));
                paint_outline(painter, rect, overlay::ACCENT);
                overlay::ACCENT
            } else {
                let (fill, line) = (overlay::RULE.gamma_multiply(0.2), overlay::RULE);
                painter.rect(rect, 0.0, fill, Stroke::new(1.0, line), StrokeKind::Inside);
                overlay::RULE
            };
            let label = shortened(&labels.join(", "), LONGEST_LABEL);

            paint_tag(painter, rect, &format!("{owner}{label}"), color);
        }
    }

    fn update(&mut self, content: &Content, owner: &Subject) {
        let holds = |(known, subject): &(Content, Subject)| {
            subject == owner && known.shares_traits_with(content)
        };
        if self.known.as_ref().is_some_and(holds) {
            return;
        }
        self.known = Some((content.clone(), owner.clone()));
        self.cells.clear();
        let Some(traits) = Resolver::new(content).traits_of(owner) else {
            return;
        };
        let home = traits.own().place().map(|(map, _)| map);
        for (source, rules) in traits.rule_lists() {
            let first = self.cells.len();
            self.add(rules, &ListAddress::default(), &mut Vec::new());
            for cell in &mut self.cells[first..] {
                cell.map = cell.map.take().or(home.map(str::to_owned));
                if source != Source::Own {
                    cell.addresses.clear();
                }
            }
        }
    }

    fn add(&mut self, blocks: &Json, list: &ListAddress, addresses: &mut Vec<Address>) {
        for (index, json) in blocks.as_array().into_iter().flatten().enumerate() {
            let Ok(kind) = BlockKind::of(json, list.level()) else {
                continue;
            };
            addresses.push(list.at(index));
            for field in kind.fields() {
                match (field.takes, field_of(json, field.name)) {
                    (Takes::List(_), Some(inner)) => {
                        self.add(inner, &list.at(index).inside(field), addresses)
                    }
                    (Takes::Spot, Some(spot)) if let Ok(Spot::Cell(map, at)) = Spot::read(spot) => {
                        self.cells.push(RuleCell {
                            map,
                            area: area(json, at),
                            label: label(json, kind),
                            addresses: addresses.clone(),
                        });
                    }
                    _ => {}
                }
            }
            addresses.pop();
        }
    }
}

/// A side that only play can work out is drawn as one cell.
fn area(block: &Json, at: Position) -> Area {
    let side = |name| {
        let json = field_of(block, name)?;
        let side = json
            .as_u64()
            .or(json.as_str().and_then(|text| text.trim().parse().ok()))?;
        Some(side.clamp(1, limits::MAP_SIDE.into()) as u32)
    };
    // A cell may be typed far outside any map.
    let near = |axis: i32| axis.clamp(-2 * limits::MAP_SIDE as i32, 2 * limits::MAP_SIDE as i32);
    let origin = Position::new(near(at.x), near(at.y));
    let size = Size::new(side("Width").unwrap_or(1), side("Height").unwrap_or(1));
    Area::between(origin, origin + size.area().last())
}

/// Such as `Teleport` or `Move Guard`.
fn label(block: &Json, kind: BlockKind) -> String {
    let fields = kind.fields().iter();
    let name = fields
        .filter(|field| matches!(field.takes, Takes::Reference(_)))
        .find_map(|field| field_of(block, field.name)?.as_str());
    let label = format!("{} {}", kind.name(), name.unwrap_or_default());
    label.trim_end().to_owned()
}
