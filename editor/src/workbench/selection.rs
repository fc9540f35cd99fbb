//! What the designer is working on and with. None of it is part of the document.

use std::rc::Rc;

use dungeon_content::language::LanguageCode;
use dungeon_content::{
    ActorKey, Color, Content, Joins, Map, Name, Position, Region, Resolver, Stamp, Subject,
    Surface, same_name,
};

use super::block_marks::BlockMarks;
use super::brushes::PatternBrush;
use super::rule_focus::{CellPick, ChosenBlock, RuleFocus};
use super::selected::{Copied, FloatingSelection};
use super::tool::Tool;
use crate::widgets::FormSearch;

#[derive(Clone)]
pub(crate) struct Selection {
    pub(crate) map: Option<Name>,
    pub(crate) layer: usize,
    pub(crate) actors: Vec<ActorKey>,
    /// The tile that is chosen in the gallery.
    pub(crate) tile: Option<Name>,
    /// The image in the pixel editor: the tile's own, or one of its frames.
    pub(crate) image: Option<Name>,
    /// What the Properties panel shows while no actor is selected. `None` is the game's settings.
    pub(crate) inspected: Option<Subject>,
    /// The name of the playtest that the Playtests panel shows.
    pub(crate) playtest: String,
    pub(crate) tool: Tool,
    pub(crate) options: ToolOptions,
    pub(crate) stamp: Rc<Stamp>,
    /// The terrain that is painted instead of the stamp.
    pub(crate) terrain: Option<String>,
    pub(crate) terrain_is_of_corners: bool,
    /// What is painted instead of the stamp, unless a terrain is.
    pub(crate) pattern: Option<PatternBrush>,
    /// The stamps that were painted with, the newest first.
    pub(crate) recent: Vec<Rc<Stamp>>,
    /// The saved stamp that was taken up last, with its name.
    pub(crate) held_stamp: Option<(String, Copied)>,
    /// The names of what the Palette, Patterns and Flags panels show.
    pub(crate) palette: String,
    pub(crate) pattern_set: String,
    pub(crate) flag: String,
    /// The language that the Languages panel shows.
    pub(crate) catalogue: Option<LanguageCode>,
    /// The language of Play and of previews. `None` is the game's own.
    pub(crate) play_language: Option<LanguageCode>,
    /// Whether the gallery is to scroll to `tile`.
    pub(crate) reveals_tile: bool,
    /// The terrain that was made last. Until it has a tile, the game does not hold it.
    pub(crate) new_terrain: Option<String>,
    /// The row of an ability that has just been added, whose name is to take the keyboard.
    pub(crate) unnamed_ability: Option<usize>,
    /// Whether a Receiver has just been placed, whose first line of text is to take the keyboard.
    pub(crate) has_new_receiver: bool,
    pub(crate) color: Color,
    /// The canvas that commands such as flip and zoom apply to.
    pub(crate) canvas: CanvasKind,
    /// The selected cells and the selected pixels. Neither is ever empty.
    regions: [Option<Rc<Region>>; 2],
    pub(crate) floating: Option<Rc<FloatingSelection>>,
    pub(crate) pending_pick: Option<PendingPick>,
    /// Until the next press of the pointer, the Edit menu is about this block of a rule.
    pub(crate) block: Option<ChosenBlock>,
    pub(crate) rules: RuleFocus,
    pub(crate) marks: BlockMarks,
    /// These stay while other things are selected, so that one property can be looked at on each.
    pub(crate) property_search: FormSearch,
    pub(crate) condition_search: FormSearch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CanvasKind {
    Map,
    Image,
}

#[derive(Clone)]
pub(crate) struct ToolOptions {
    pub(crate) fills_shapes: bool,
    pub(crate) scatters: bool,
    pub(crate) scatter_percent: u8,
    /// Whether the eraser and the blocking brush work by rectangles.
    pub(crate) spans: bool,
    /// Whether a pattern also redraws what was painted by hand.
    pub(crate) paints_over_hand: bool,
    /// Whether a selection on the map is of all layers and of the actors, or of one layer.
    pub(crate) selects_everything: bool,
    /// Whether strokes are mirrored left to right, and top to bottom.
    pub(crate) mirrors: [bool; 2],
}

/// What the next click is being waited for. Esc gives it up.
#[derive(Clone, PartialEq)]
pub(crate) enum PendingPick {
    PlaceActor,
    /// A new Receiver of this Granter.
    PlaceReceiver(ActorKey),
    PortalTarget(Rc<[Subject]>),
    PathPoints(Rc<[Subject]>),
    RuleCell(Rc<CellPick>),
    Paste(Copied),
    /// A picture from the gallery, for this shape of this terrain.
    TerrainTile(String, Joins),
    /// The other end of a door that starts in this cell.
    DoorExit(Name, Position),
}

impl PendingPick {
    pub(crate) fn is_for_actors(&self) -> bool {
        matches!(
            self,
            Self::PlaceActor
                | Self::PlaceReceiver(_)
                | Self::PortalTarget(_)
                | Self::PathPoints(_)
                | Self::RuleCell(_)
        )
    }
}

impl Selection {
    /// Selects the leader and the leader's map.
    pub(crate) fn starting(content: &Content) -> Self {
        let start = content
            .leader()
            .and_then(|leader| content.actor(leader)?.place());
        let mut selection = Self {
            map: start.and_then(|(map, _)| Some(content.maps().entry(map)?.0.clone())),
            layer: 0,
            actors: Vec::new(),
            tile: None,
            image: None,
            inspected: None,
            playtest: String::new(),
            tool: Tool::Actors,
            options: ToolOptions {
                fills_shapes: true,
                scatters: false,
                scatter_percent: 40,
                spans: false,
                paints_over_hand: false,
                selects_everything: true,
                mirrors: [false; 2],
            },
            stamp: Rc::default(),
            terrain: None,
            terrain_is_of_corners: false,
            new_terrain: None,
            pattern: None,
            recent: Vec::new(),
            held_stamp: None,
            palette: String::new(),
            pattern_set: String::new(),
            flag: String::new(),
            catalogue: None,
            play_language: None,
            reveals_tile: false,
            unnamed_ability: None,
            has_new_receiver: false,
            color: Color([0xFF, 0xC4, 0x5E, 0xFF]),
            canvas: CanvasKind::Map,
            regions: [None, None],
            floating: None,
            pending_pick: None,
            block: None,
            rules: RuleFocus::default(),
            marks: BlockMarks::default(),
            property_search: FormSearch::default(),
            condition_search: FormSearch::default(),
        };
        selection.repair(content);
        let first_in_legend = selection
            .map(content)
            .and_then(|(_, map)| content.tile_name(map.legend().first()?));
        if let Some(tile) = first_in_legend.or_else(|| content.images().names().next()) {
            selection.choose_tile(content, tile);
        }
        selection.inspected = None;
        selection.actors = content.leader().into_iter().collect();
        selection
    }

    pub(crate) fn map<'a>(&self, content: &'a Content) -> Option<(&'a Name, &'a Map)> {
        content
            .maps()
            .entry(self.map.as_ref()?)
            .map(|(name, map)| (name, map.as_ref()))
    }

    pub(crate) fn region(&self, canvas: CanvasKind) -> Option<&Rc<Region>> {
        self.regions[canvas as usize].as_ref()
    }

    /// An empty region selects nothing.
    pub(crate) fn set_region(&mut self, canvas: CanvasKind, region: Region) {
        self.floating = None;
        self.regions[canvas as usize] = (!region.is_empty()).then(|| Rc::new(region));
    }

    /// Goes back to the place that `earlier` was at, and keeps the tool and the brush. `with_regions` is for undoing:
    /// a step that is redone may have moved them.
    pub(crate) fn return_to(&mut self, earlier: &Self, with_regions: bool) {
        let Self {
            map,
            layer,
            actors,
            tile,
            image,
            inspected,
            regions,
            ..
        } = earlier.clone();
        self.map = map;
        self.layer = layer;
        self.actors = actors;
        self.tile = tile;
        self.image = image;
        self.inspected = inspected;
        self.floating.clone_from(&earlier.floating);
        self.regions = if with_regions { regions } else { [None, None] };
        // A field that took the keyboard now would take the next Ctrl+Z too.
        self.unnamed_ability = None;
        self.has_new_receiver = false;
    }

    /// What the Properties panel shows.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        match &self.inspected {
            _ if !self.actors.is_empty() => {
                self.actors.iter().copied().map(Subject::Actor).collect()
            }
            // The gallery shows all the tiles of the stamp as chosen.
            Some(Subject::Tile(tile))
                if self
                    .stamp
                    .tiles()
                    .iter()
                    .any(|other| same_name(other, tile)) =>
            {
                let others = self
                    .stamp
                    .tiles()
                    .iter()
                    .filter(|other| !same_name(other, tile));
                let others = others.filter_map(|other| Name::new(other).ok());
                std::iter::once(tile.clone())
                    .chain(others)
                    .map(Subject::Tile)
                    .collect()
            }
            inspected => vec![inspected.clone().unwrap_or(Subject::Settings)],
        }
    }

    pub(crate) fn is_inspecting(&self, subject: &Subject) -> bool {
        self.actors.is_empty() && self.inspected.as_ref() == Some(subject)
    }

    pub(crate) fn inspect(&mut self, subject: Subject) {
        self.actors.clear();
        self.inspected = Some(subject);
    }

    /// Makes the subject the one that is worked on, with its map and layer if it has them.
    pub(crate) fn select(&mut self, content: &Content, subject: Subject) {
        match &subject {
            Subject::Actor(key) => {
                if let Some((map, _)) = content.actor(*key).and_then(|own| own.place()) {
                    self.show_map(content, map);
                }
                return self.actors = vec![*key];
            }
            Subject::Tile(name) => {
                self.reveals_tile = true;
                return self.choose_tile(content, name);
            }
            Subject::Map(name) => self.show_map(content, name),
            Subject::Layer(name, index) => {
                self.show_map(content, name);
                self.layer = *index;
            }
            _ => {}
        }
        self.inspect(subject);
    }

    /// Stays on the layer of the same name, if the map has one.
    pub(crate) fn show_map(&mut self, content: &Content, name: &str) {
        let Some((name, map)) = content.maps().entry(name) else {
            return;
        };
        if self.map.as_ref() != Some(name) {
            let old_layer = self
                .map(content)
                .map(|(_, map)| map.layers().get(self.layer));
            self.layer = old_layer.map_or(self.layer, |layer| {
                layer
                    .and_then(|layer| map.layer_index(layer.name()))
                    .unwrap_or(0)
            });
            self.map = Some(name.clone());
            self.actors.clear();
            if let Some(Subject::Map(_) | Subject::Layer(..)) = self.inspected {
                self.inspected = Some(Subject::Map(name.clone()));
            }
            self.set_region(CanvasKind::Map, Region::default());
            self.pending_pick
                .take_if(|pending_pick| matches!(pending_pick, PendingPick::PathPoints(_)));
        }
    }

    /// Makes the tile the brush, and loads its image into the pixel editor.
    pub(crate) fn choose_tile(&mut self, content: &Content, name: &Name) {
        self.stamp = Rc::new(Stamp::single(name));
        self.terrain = None;
        self.pattern = None;
        self.show_tile(content, name);
    }

    /// Makes the stamp the brush, and shows its tiles in the Properties panel.
    pub(crate) fn choose_stamp(&mut self, content: &Content, stamp: Rc<Stamp>) {
        if let Some(tile) = stamp
            .tiles()
            .first()
            .and_then(|tile| content.tile_name(tile))
        {
            self.choose_tile(content, tile);
            self.stamp = stamp;
        }
    }

    /// Makes the terrain the brush, and shows all its tiles in the Properties panel.
    pub(crate) fn choose_terrain(&mut self, content: &Content, name: &str) {
        let tiles = content
            .terrain(name)
            .map(|terrain| terrain.tiles)
            .unwrap_or_default();
        let row = dungeon_content::Size::new(tiles.len() as u32, 1);
        let stamp = Stamp::from_fn(row, |at| {
            Some((&tiles[at.x as usize].0, Default::default()))
        });
        self.choose_stamp(content, Rc::new(stamp));
        self.terrain = Some(name.to_owned());
        self.terrain_is_of_corners = content
            .terrain(name)
            .is_some_and(|terrain| terrain.is_of_corners());
    }

    pub(crate) fn choose_pattern(&mut self, brush: PatternBrush) {
        self.terrain = None;
        self.pattern = Some(brush);
        self.switch_to_brush();
    }

    pub(crate) fn active_pattern(&self) -> Option<&PatternBrush> {
        self.pattern.as_ref().filter(|_| self.terrain.is_none())
    }

    pub(crate) fn paints_stamp(&self) -> bool {
        self.terrain.is_none() && self.pattern.is_none()
    }

    /// The name of the saved stamp that a click puts down.
    pub(crate) fn stamp_in_hand(&self) -> Option<&str> {
        let (name, copied) = self.held_stamp.as_ref()?;
        matches!(&self.pending_pick, Some(PendingPick::Paste(pasted)) if pasted == copied)
            .then_some(name)
    }

    /// One that is listed already keeps its place, so that the list does not shift under the pointer.
    pub(crate) fn note_stamp_used(&mut self) {
        const MOST_RECENT: usize = 10;
        if self.paints_stamp()
            && !self.stamp.tiles().is_empty()
            && !self.recent.contains(&self.stamp)
        {
            self.recent.insert(0, self.stamp.clone());
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// Works like [`Self::choose_tile`], but leaves the brush as it is.
    pub(crate) fn show_tile(&mut self, content: &Content, name: &Name) {
        let frames = Resolver::new(content).tile(name).frames;
        let mut images =
            std::iter::once(name.as_str()).chain(frames.frames().iter().map(String::as_str));
        self.image = images.find_map(|image| Some(content.images().entry(image)?.0.clone()));
        self.tile = Some(name.clone());
        self.inspect(Subject::Tile(name.clone()));
    }

    /// Changes to the brush, unless the tool in use paints already.
    pub(crate) fn switch_to_brush(&mut self) {
        if !self.tool.paints() {
            self.tool = Tool::Brush;
        }
        self.pending_pick = None;
    }

    /// Selects an actor, or with `toggles` adds it to the selection or takes it out.
    pub(crate) fn choose_actor(&mut self, key: ActorKey, toggles: bool) {
        match self.actors.iter().position(|selected| *selected == key) {
            Some(index) if toggles => _ = self.actors.remove(index),
            None if toggles => self.actors.push(key),
            _ => self.actors = vec![key],
        }
    }

    /// Lets go of whatever an edit or an undo has removed.
    pub(crate) fn repair(&mut self, content: &Content) {
        self.map = self
            .map(content)
            .map(|(name, _)| name)
            .or_else(|| content.maps().names().next())
            .cloned();
        self.layer = self.layer.min(
            self.map(content)
                .map_or(0, |(_, map)| map.layers().len().saturating_sub(1)),
        );
        self.actors.retain(|key| content.actor(*key).is_some());
        self.pending_pick.take_if(
            |pick| matches!(pick, PendingPick::PlaceReceiver(key) if content.actor(*key).is_none()),
        );
        self.marks.follow(content);
        self.tile = self
            .tile
            .as_ref()
            .and_then(|name| content.tile_name(name))
            .cloned();
        // Undoing a new frame goes back to the tile's first.
        let of_tile = self.tile.as_ref().filter(|_| {
            self.image
                .as_ref()
                .is_none_or(|image| !content.images().contains(image))
        });
        let image = of_tile
            .and_then(|tile| {
                Resolver::new(content)
                    .tile(tile)
                    .frames
                    .frame(0)
                    .map(str::to_owned)
            })
            .or_else(|| Some(self.image.as_ref()?.to_string()));
        self.image = image.and_then(|name| Some(content.images().entry(&name)?.0.clone()));
        self.inspected.take_if(|subject| {
            content.properties(subject).is_none() && content.name_of(subject).is_none()
        });
        self.terrain
            .take_if(|terrain| content.terrain(terrain).is_none());
        self.recent.retain(|stamp| {
            stamp
                .tiles()
                .iter()
                .all(|tile| content.tile_name(tile).is_some())
        });
        if self
            .stamp
            .tiles()
            .iter()
            .any(|tile| content.tile_name(tile).is_none())
        {
            self.stamp = Rc::new(
                self.tile
                    .as_ref()
                    .map(|tile| Stamp::single(tile))
                    .unwrap_or_default(),
            );
        }
        let sizes = [
            self.map(content).map(|(_, map)| map.size()),
            self.image
                .as_ref()
                .and_then(|name| content.images().get(name))
                .map(|image| image.size()),
        ];
        for (region, size) in self.regions.iter_mut().zip(sizes) {
            region
                .take_if(|region| !size.is_some_and(|size| size.contains(region.bounds().last())));
        }
    }
}
