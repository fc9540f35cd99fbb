//! Picks a reference from what exists, so that none is typed.

use std::collections::HashMap;

use dungeon_content::conditions::TREASURE;
use dungeon_content::property::{Referent, actor};
use dungeon_content::{Animation, Column, Content, GamePath, Properties, Resolver, same_name};
use egui::{Response, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{
    ICON_CATEGORY, ICON_FLAG, ICON_LABEL, ICON_MAP, ICON_MUSIC_NOTE, ICON_SEARCH_OFF,
};

use super::Choose;
use super::listen::listen_ui;
use crate::canvas::Thumbnail;
use crate::theme::{self, GRID};
use crate::widgets::{
    CELL_SIZE, DialogSearch, buttons_ui, counted, empty_ui, fit_cells, gallery_ui, list_room,
    matches_search, takes_enter,
};
use crate::workbench::{Dialog, GalleryCell, ListRow, Portrait, Workbench};

/// Chooses one ability, actor, Granter, tile, map, track or Type by name.
pub(crate) struct Picker {
    title: &'static str,
    /// What to do if there is nothing to choose.
    advice: &'static str,
    choices: Vec<Choice>,
    current: String,
    search: DialogSearch,
    referent: Referent,
    /// Whether it offers to choose nothing, which is the empty name.
    offers_none: bool,
    thumbnails: HashMap<String, Thumbnail>,
    choose: Option<Choose<String>>,
}

struct Choice {
    name: String,
    detail: String,
    picture: Portrait,
}

impl Choice {
    fn is_word(&self) -> bool {
        matches!(self.picture, Portrait::Icon(icon) if icon.codepoint == ICON_LABEL.codepoint)
    }
}

impl Picker {
    pub(crate) fn new(
        content: &Content,
        referent: Referent,
        current: &str,
        choose: impl FnOnce(String, &mut Workbench<'_>) + 'static,
    ) -> Self {
        let (title, advice) = match referent {
            Referent::Ability => (
                "Abilities Gallery",
                "Add an ability in the Abilities panel first.",
            ),
            Referent::Template => ("Choose a Granter or a Type", ""),
            Referent::Flag => ("Choose a flag", "Set one in a rule first."),
            Referent::Actor | Referent::Speaker => {
                ("Choose an actor", "Place an actor on a map first.")
            }
            Referent::Granter => ("Choose a Granter", "Game > New Granter makes one."),
            Referent::Image | Referent::Tile => ("Choose a tile", "Draw a tile first."),
            Referent::Map => ("Choose a map", "Make a map first."),
            Referent::Track => ("Choose a track", "Add a sound in the Sounds panel first."),
            Referent::Type => ("Choose a Type", ""),
        };
        Self {
            title,
            advice,
            choices: choices(content, referent),
            current: current.to_owned(),
            referent,
            offers_none: false,
            thumbnails: HashMap::new(),
            search: DialogSearch::default(),
            choose: Some(Box::new(choose)),
        }
    }

    /// Chooses among the characters that images are named for, and gives that one's animations by state.
    pub(crate) fn of_characters(
        content: &Content,
        choose: impl FnOnce(Vec<(String, Animation)>, &mut Workbench<'_>) + 'static,
    ) -> Self {
        let characters = content.characters();
        let choice = |(name, states): &(String, Vec<(String, Animation)>)| {
            let standing = Animation::for_state(states, "idle", "down").unwrap_or(&states[0].1);
            Choice {
                name: name.clone(),
                detail: counted(states.len(), "animation"),
                picture: Portrait::Sprite(standing.clone()),
            }
        };
        let choices = characters.iter().map(choice).collect();
        let picker = Self::new(content, Referent::Image, "", move |chosen, bench| {
            if let Some((_, states)) = characters.into_iter().find(|(name, _)| *name == chosen) {
                choose(states, bench);
            }
        });
        Self {
            title: "Choose a character",
            advice: "No images are named like pip_walk_up_1.",
            choices,
            ..picker
        }
    }

    /// Moves a map, or the actors on it, to the top. Words such as `self` stay above those.
    fn put_first(&mut self, map: &str) {
        match self.referent {
            Referent::Actor | Referent::Speaker => self
                .choices
                .sort_by_key(|choice| (!choice.is_word()).then(|| !same_name(&choice.detail, map))),
            Referent::Map => self
                .choices
                .sort_by_key(|choice| !same_name(&choice.name, map)),
            _ => {}
        }
    }

    /// For a property or a field of that name, lists the recipes last that do not suit it: effects where it takes
    /// music, and loops anywhere else.
    pub(crate) fn for_field(mut self, content: &Content, field: &str) -> Self {
        if self.referent == Referent::Track {
            let takes_music = field.ends_with("BGM") || field.ends_with("Music");
            self.choices.sort_by_cached_key(|choice| {
                let recipe = content.recipe(&GamePath::new(&choice.detail));
                matches!(recipe, Some(Ok(recipe)) if recipe.is_loop != takes_music)
            });
        }
        self
    }

    pub(crate) fn or_none(self) -> Self {
        Self {
            offers_none: true,
            ..self
        }
    }

    /// Words that stand for something, each with what it means, above the other choices.
    pub(crate) fn with_words(mut self, words: &[(&str, &str)]) -> Self {
        let choice = |(name, detail): &(&str, &str)| Choice {
            name: (*name).to_owned(),
            detail: (*detail).to_owned(),
            picture: Portrait::Icon(ICON_LABEL),
        };
        self.choices.splice(..0, words.iter().map(choice));
        self
    }

    /// Adds what another kind of name could be, below the rest.
    pub(crate) fn and(mut self, content: &Content, referent: Referent) -> Self {
        self.choices.extend(choices(content, referent));
        self
    }

    pub(crate) fn advising(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    /// Leaves out the names for which `is_offered` says no.
    pub(crate) fn only(mut self, is_offered: impl Fn(&str) -> bool) -> Self {
        self.choices.retain(|choice| is_offered(&choice.name));
        self
    }
}

fn choices(content: &Content, referent: Referent) -> Vec<Choice> {
    let resolver = Resolver::new(content);
    let choice = |name: &str, detail: String, picture| Choice {
        name: name.to_owned(),
        detail,
        picture,
    };
    let actor = |own: &Properties| {
        choice(
            own.unique_name(),
            own.get(&actor::MAP),
            Portrait::of_actor(&resolver.traits(own)),
        )
    };
    let actors = content.actors().map(|(_, own)| own);
    let mut choices: Vec<_> = match referent {
        Referent::Ability => {
            let detail =
                |ability: &dungeon_content::Ability| match ability.cell(Column::Description) {
                    "" => ability.kind().name().to_owned(),
                    description => format!("{description}  ·  {}", ability.kind().name()),
                };
            content
                .abilities()
                .rows
                .iter()
                .map(|ability| {
                    choice(
                        ability.name(),
                        detail(ability),
                        Portrait::Sprite(ability.frames().clone()),
                    )
                })
                .collect()
        }
        Referent::Template => [Referent::Granter, Referent::Type]
            .into_iter()
            .flat_map(|referent| self::choices(content, referent))
            .collect(),
        Referent::Flag => content
            .names_of(referent)
            .iter()
            .map(|name| choice(name, String::new(), Portrait::Icon(ICON_FLAG)))
            .collect(),
        Referent::Actor | Referent::Speaker => actors
            .filter(|own| !own.get(&actor::GRANTER))
            .map(actor)
            .collect(),
        Referent::Granter => actors
            .filter(|own| own.get(&actor::GRANTER))
            .map(actor)
            .collect(),
        Referent::Image | Referent::Tile => content
            .tile_names()
            .into_iter()
            .map(|name| {
                choice(
                    name,
                    String::new(),
                    Portrait::Sprite(resolver.tile(name).frames),
                )
            })
            .collect(),
        Referent::Map => content
            .maps()
            .iter()
            .map(|(name, map)| choice(name, map.size().to_string(), Portrait::Icon(ICON_MAP)))
            .collect(),
        Referent::Track => content
            .tracks()
            .map(|(name, path)| choice(name, path.to_string(), Portrait::Icon(ICON_MUSIC_NOTE)))
            .collect(),
        // Choosing Treasure raises a game of format 1.
        Referent::Type => content
            .type_names()
            .into_iter()
            .chain(Some(TREASURE).filter(|name| !content.has(referent, name)))
            .map(|name| choice(name, String::new(), Portrait::Icon(ICON_CATEGORY)))
            .collect(),
    };
    choices.retain(|choice| !choice.name.is_empty());
    choices
}

impl Dialog for Picker {
    fn title(&self) -> &str {
        self.title
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if !self.search.has_started
            && let Some(map) = &bench.selection.map
        {
            self.put_first(map);
        }
        self.search.ui(ui);
        let shown: Vec<_> = self
            .choices
            .iter()
            .filter(|choice| {
                matches_search(
                    &format!("{} {}", choice.name, choice.detail),
                    &self.search.text,
                )
            })
            .collect();
        let exact = shown
            .iter()
            .find(|choice| same_name(&choice.name, self.search.text.trim()));
        let mut chosen = exact
            .or(shown.first())
            .filter(|_| !self.search.text.is_empty() && takes_enter(ui))
            .map(|choice| choice.name.clone());
        let has_words = self.choices.iter().any(Choice::is_word);
        let is_gallery = !has_words
            && matches!(
                self.referent,
                Referent::Tile | Referent::Image | Referent::Map
            );
        let height = if is_gallery {
            self.choices.len().div_ceil(6).clamp(2, 4) as f32 * CELL_SIZE.y
        } else {
            self.choices.len().clamp(5, 14) as f32 * theme::ROW_HEIGHT
        };
        let room = list_room(ui, height);
        ui.allocate_ui(room, |ui| {
            ui.set_min_size(room);
            if shown.is_empty() {
                return empty_ui(
                    ui,
                    ICON_SEARCH_OFF,
                    if self.choices.is_empty() {
                        self.advice
                    } else {
                        "Nothing matches."
                    },
                    |_| {},
                );
            }
            let mut choice_ui = |ui: &mut Ui, choice: &Choice| {
                let is_selected = same_name(&choice.name, &self.current);
                let response = match (self.referent, &choice.picture) {
                    (Referent::Map, _) => map_ui(
                        ui,
                        bench,
                        self.thumbnails.entry(choice.name.clone()).or_default(),
                        &choice.name,
                        is_selected,
                    ),
                    (_, Portrait::Sprite(animation)) if is_gallery => GalleryCell {
                        animation,
                        label: &choice.name,
                        is_selected,
                    }
                    .ui(ui, bench),
                    (_, picture) => {
                        let leading = picture.row_icon();
                        let row = |ui: &mut Ui| {
                            if self.referent == Referent::Track {
                                listen_ui(ui, bench, &choice.name, &GamePath::new(&choice.detail));
                            }
                            ListRow {
                                leading,
                                label: &choice.name,
                                detail: &choice.detail,
                                is_selected,
                            }
                            .ui(ui, bench)
                        };
                        ui.horizontal(row).inner
                    }
                };
                if response.clicked() {
                    chosen = Some(choice.name.clone());
                }
            };
            if is_gallery {
                return gallery_ui(ui, shown.len(), None, |ui, index| {
                    choice_ui(ui, shown[index])
                });
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                theme::ROW_HEIGHT,
                shown.len(),
                |ui, rows| shown[rows].iter().for_each(|choice| choice_ui(ui, choice)),
            );
        });
        let (is_cancelled, is_none) = buttons_ui(ui, |ui| {
            (
                ui.button("Cancel").clicked(),
                self.offers_none && ui.button("Choose none").clicked(),
            )
        });
        let chosen = chosen.or(is_none.then(String::new));
        if is_cancelled || chosen.is_some() {
            if self.referent == Referent::Track {
                bench.speaker.stop();
            }
            ui.close();
        }
        if let Some(name) = chosen
            && let Some(choose) = self.choose.take()
        {
            choose(name, bench);
        }
    }
}

/// A map's thumbnail with its name below.
fn map_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    thumbnail: &mut Thumbnail,
    name: &str,
    is_selected: bool,
) -> Response {
    let (response, picture) = GalleryCell::frame_ui(ui, name, is_selected);
    if let Some(map) = bench.content.maps().get(name) {
        thumbnail.paint(
            ui.painter(),
            bench,
            name,
            fit_cells(map.size(), picture.expand2(vec2(2.5 * GRID, 0.0))),
            0,
        );
    }
    response
}
