//! The top of the Properties panel: what is being edited.

use dungeon_content::assets::Asset;
use dungeon_content::property::actor;
use dungeon_content::{Animation, Resolver, Subject, Value};
use egui::{
    Align, Align2, FontId, Label, Layout, Rect, RichText, Role, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo,
};
use egui_material_icons::icons::*;

use super::Setter;
use crate::pickers::SpriteGallery;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{capitalised, count_subjects, icon_button, paint_chequers, subject_icon};
use crate::workbench::{Command, Pane, Portrait, Request, Workbench, paint_animation};

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, subjects: &[Subject]) {
    let (content, subject) = (bench.content, &subjects[0]);
    let resolver = Resolver::new(content);
    let (title, kind, picture) = match subject {
        _ if subjects.len() > 1 => (
            count_subjects(subjects),
            "Changes apply to all".to_owned(),
            Portrait::Icon(if let Subject::Tile(_) = subject {
                ICON_GRID_VIEW
            } else {
                ICON_GROUP
            }),
        ),
        Subject::Actor(key) => {
            let Some(own) = content.actor(*key) else {
                return;
            };
            let kind = match own.place() {
                _ if own.get(&actor::GRANTER) => "Granter".to_owned(),
                Some((map, at)) => format!("Actor on {map} at {at}"),
                None => "Actor on no map".to_owned(),
            };
            (
                content.describe(subject),
                kind,
                Portrait::of_actor(&resolver.traits(own)),
            )
        }
        Subject::Tile(name) => (
            name.to_string(),
            "Tile".to_owned(),
            Portrait::Sprite(resolver.tile(name).frames),
        ),
        Subject::Map(name) => {
            let size = content.maps().get(name).map(|map| map.size());
            (
                name.to_string(),
                format!("Map of {} cells", size.unwrap_or_default()),
                Portrait::Icon(ICON_MAP),
            )
        }
        Subject::Layer(name, index) => {
            let layer = content
                .maps()
                .get(name)
                .and_then(|map| map.layers().get(*index));
            (
                layer
                    .map(|layer| layer.name().to_string())
                    .unwrap_or_default(),
                format!("Layer of {name}"),
                Portrait::Icon(ICON_LAYERS),
            )
        }
        Subject::Type(name) => (
            name.clone(),
            "Type".to_owned(),
            Portrait::Icon(ICON_CATEGORY),
        ),
        Subject::Conditions(group) => (
            group.clone(),
            "Conditions".to_owned(),
            Portrait::Icon(ICON_TUNE),
        ),
        Subject::Ability(row) => {
            let Some(ability) = content.abilities().rows.get(*row) else {
                return;
            };
            (
                content.describe(subject),
                format!("{}, in abilities.csv", capitalised(ability.kind().name())),
                Portrait::Sprite(ability.frames().clone()),
            )
        }
        Subject::File(path) => (
            content.name_of(subject).unwrap_or_default(),
            match Asset::at(path) {
                Some((kind, _)) => format!("{}, in {path}", capitalised(kind.noun())),
                None if content.catalogues().any(|(_, own)| own == path) => {
                    format!("Catalogue, in {path}")
                }
                None => format!("Track, in {path}"),
            },
            Portrait::Icon(subject_icon(subject)),
        ),
        Subject::Settings => (
            "The game".to_owned(),
            "Select something to see its properties".to_owned(),
            Portrait::Icon(ICON_CASTLE),
        ),
    };

    ui.horizontal(|ui| {
        ui.add_space(GRID);
        let (rect, _) = ui.allocate_exact_size(Vec2::new(10.0 * GRID, 12.0 * GRID), Sense::hover());
        let rect = Rect::from_center_size(rect.center(), Vec2::splat(10.0 * GRID));
        match picture {
            Portrait::Sprite(animation) => {
                paint_chequers(ui.painter(), rect, GRID * 1.25);
                paint_animation(ui, bench, &animation, rect);
            }
            Portrait::Icon(icon) => {
                ui.painter()
                    .rect_filled(rect, theme::RADIUS, tokens(ui).raised);
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    icon.codepoint,
                    FontId::new(6.0 * GRID, icon.font_family()),
                    tokens(ui).quiet,
                );
            }
        }
        if let [Subject::Actor(_)] = subjects {
            sprite_button_ui(ui, bench, subject, rect);
        }
        ui.add_space(GRID);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !matches!(subject, Subject::Settings | Subject::Conditions(_)) {
                egui::Popup::menu(&icon_button(ui, ICON_MORE_VERT, "Actions", false))
                    .show(|ui| bench.subject_items_ui(ui));
            }
            match subject {
                Subject::Map(_) => bench.command_icon_ui(ui, Command::ResizeSubject),
                Subject::Tile(_)
                    if icon_button(ui, ICON_DRAW, "Edit its pixels", false).clicked() =>
                {
                    bench.requests.push(Request::Show(Pane::Tile))
                }
                _ => {}
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add_space(1.5 * GRID);
                ui.add(
                    Label::new(
                        RichText::new(title.replace('\n', " "))
                            .font(dungeon_stage::bold(theme::HEADING_SIZE - 1.0)),
                    )
                    .truncate(),
                );
                ui.add(
                    Label::new(
                        RichText::new(kind)
                            .size(theme::SMALL_SIZE)
                            .color(tokens(ui).quiet),
                    )
                    .truncate(),
                );
            });
        });
    });
}

/// An actor's Sprite is what is set first, and its row is often out of view.
fn sprite_button_ui(ui: &Ui, bench: &mut Workbench<'_>, subject: &Subject, rect: Rect) {
    const LABEL: &str = "Choose its Sprite";
    let response = ui.interact(rect, ui.make_persistent_id(LABEL), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), LABEL));
    let color = match response.hovered() || response.has_focus() {
        true => tokens(ui).accent,
        false => tokens(ui).outline,
    };
    (ui.painter()).rect_stroke(rect, 2.0, (1.0, color), StrokeKind::Outside);
    if response.on_hover_text(LABEL).clicked() {
        let setter = Setter {
            subjects: [subject.clone()].into(),
            name: actor::SPRITE.name.into(),
        };
        let traits = Resolver::new(bench.content).traits_of(subject);
        let opens = (traits.as_ref()).is_some_and(|own| !own.get(&actor::OPEN_SPRITE).is_empty());
        let current = traits
            .map(|own| own.get(&actor::SPRITE))
            .unwrap_or_default();
        bench.open(SpriteGallery::new(current, move |chosen, bench| {
            bench.edit("Set Sprite", move |transaction, _| {
                // A door that is given `gate` opens as `gate_open`, and not as its old self.
                let open = chosen.frame(0).map(|image| format!("{image}_open"));
                let open =
                    open.filter(|open| opens && transaction.content().images().contains(open));
                if let Some(open) = open {
                    let open = Value::Animation(Animation::new([open]));
                    transaction.set_or_inherit(
                        &setter.subjects[0],
                        actor::OPEN_SPRITE.name,
                        Some(open),
                    )?;
                }
                setter.apply(transaction, Some(Value::Animation(chosen)))
            })
        }));
    }
}
