//! What the designer is working on and with. None of it is part of the document.

use std::rc::Rc;

use dungeon_content::{ActorKey, Color, Content, Map, Name, Resolver, Stamp, Subject};

use crate::canvas::Tool;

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
    pub(crate) tool: Tool,
    pub(crate) stamp: Rc<Stamp>,
    pub(crate) color: Color,
    /// The canvas that commands such as flip and zoom apply to.
    pub(crate) canvas: CanvasKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CanvasKind {
    Map,
    Image,
}

impl Selection {
    /// On the leader and the leader's map.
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
            tool: Tool::Actors,
            stamp: Rc::default(),
            color: Color([0xFF, 0xC4, 0x5E, 0xFF]),
            canvas: CanvasKind::Map,
        };
        selection.repair(content);
        let first_in_legend = selection
            .map(content)
            .and_then(|(_, map)| content.tile_name(map.legend().first()?));
        if let Some(tile) = first_in_legend.or_else(|| content.images().names().next()) {
            selection.choose_tile(content, tile);
        }
        selection.inspected = None;
        selection.actors.extend(content.leader());
        selection
    }

    pub(crate) fn map<'a>(&self, content: &'a Content) -> Option<(&'a Name, &'a Map)> {
        content
            .maps()
            .entry(self.map.as_ref()?)
            .map(|(name, map)| (name, map.as_ref()))
    }

    /// What the Properties panel shows.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        if self.actors.is_empty() {
            return vec![self.inspected.clone().unwrap_or(Subject::Settings)];
        }
        self.actors.iter().copied().map(Subject::Actor).collect()
    }

    pub(crate) fn inspect(&mut self, subject: Subject) {
        self.actors.clear();
        self.inspected = Some(subject);
    }

    /// Stays on the layer of the same name, if the map has one.
    pub(crate) fn show_map(&mut self, content: &Content, name: &str) {
        let Some((name, map)) = content.maps().entry(name) else {
            return;
        };
        if self.map.as_ref() != Some(name) {
            let old_layer = self
                .map(content)
                .and_then(|(_, map)| map.layers().get(self.layer));
            self.layer = old_layer
                .and_then(|layer| map.layer_index(layer.name()))
                .unwrap_or(0);
            self.map = Some(name.clone());
            self.actors.clear();
        }
    }

    /// Makes the tile the brush, and loads its image into the pixel editor.
    pub(crate) fn choose_tile(&mut self, content: &Content, name: &Name) {
        self.stamp = Rc::new(Stamp::single(name));
        self.show_tile(content, name);
    }

    /// Like [`Self::choose_tile`], but leaves the brush as it is.
    pub(crate) fn show_tile(&mut self, content: &Content, name: &Name) {
        let frames = Resolver::new(content).tile(name).frames;
        let mut images =
            std::iter::once(name.as_str()).chain(frames.frames().iter().map(String::as_str));
        self.image = images.find_map(|image| Some(content.images().entry(image)?.0.clone()));
        self.tile = Some(name.clone());
        self.inspect(Subject::Tile(name.clone()));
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
        self.tile = self
            .tile
            .as_ref()
            .and_then(|name| content.tile_name(name))
            .cloned();
        self.image = self
            .image
            .as_ref()
            .and_then(|name| Some(content.images().entry(name)?.0.clone()));
        self.inspected
            .take_if(|subject| content.properties(subject).is_none());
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
    }
}
