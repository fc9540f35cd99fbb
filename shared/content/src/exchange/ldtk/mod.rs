//! LDtk projects: each level becomes a map, and each entity an actor. `tiles` lays out tile layers, `values` IntGrids, and
//! `patterns` makes a pattern set of the auto-layers that read each, with `rules` for one rule.

mod entities;
mod file;
mod patterns;
mod rules;
mod tiles;
mod values;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexSet;

use super::cutting::whole;
use super::importer::{ActorName, Importer, MapName, MarkKind};
use super::map_builder::{LayerStyle, MapBuilder, Z_STEP};
use super::sources::beside;
use super::{ImportResult, words};
use crate::model::JsonObject;
use crate::{Image, Name, Position, limits};
use file::{Definitions, Layer, Level, Project, World};

struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    path: &'a Path,
    definitions: &'a Definitions,
    /// The picture of each tileset that was asked for. One that is lost is `None`.
    sheets: HashMap<i64, Option<Rc<Image>>>,
    /// The tilesets that layers paint with.
    painted: IndexSet<i64>,
    /// The actors' names, by the iids of their entities.
    names: HashMap<String, String>,
    sets: HashMap<patterns::SetKey, Option<Rc<patterns::ImportedSet>>>,
}

/// A level with what has been reserved for it.
struct Planned<'a> {
    level: &'a Level,
    name: MapName,
    /// For each entity, from the lowest layer up, its actor's name and whether it blocks. It is `None` for a wall.
    actors: Vec<Option<(ActorName, bool)>>,
}

/// The project's worlds, with the levels that have files of their own read in.
fn read_worlds(
    importer: &mut Importer<'_>,
    path: &Path,
    mut worlds: Vec<World>,
) -> ImportResult<Vec<World>> {
    let mut bytes_left = limits::FILE_BYTES;
    let mut first_refusal = None;
    for world in &mut worlds {
        world.levels.retain_mut(|level| {
            let file = level
                .external_rel_path
                .as_ref()
                .filter(|_| level.layer_instances.is_none());
            let Some(file) = file.map(|file| beside(path, file)) else {
                return true;
            };
            match read_level(importer, &file, &mut bytes_left) {
                Ok(read) => *level = read,
                Err(refusal) => {
                    importer.warn(format!("{} is left out: {refusal}", file.display()));
                    first_refusal.get_or_insert(refusal.in_file(&file));
                    return false;
                }
            }
            true
        });
    }
    match first_refusal {
        Some(refusal) if worlds.iter().all(|world| world.levels.is_empty()) => Err(refusal),
        _ => Ok(worlds),
    }
}

fn read_level(importer: &Importer<'_>, file: &Path, bytes_left: &mut u64) -> ImportResult<Level> {
    let too_much = || {
        format!(
            "a project's levels have {} MiB at most in all",
            limits::FILE_BYTES >> 20
        )
    };
    let text = Some(file)
        .filter(|_| *bytes_left > 0)
        .map(|file| importer.text(file))
        .ok_or_else(too_much)??;
    *bytes_left = bytes_left.saturating_sub(text.len() as u64);
    Ok(serde_json::from_str(&text)?)
}

pub(super) fn import(
    importer: &mut Importer<'_>,
    path: &Path,
    given_name: Option<&Name>,
) -> ImportResult<()> {
    let Project {
        defs,
        levels,
        mut worlds,
        default_grid_size,
        layout,
    } = serde_json::from_str(&importer.text(path)?)?;
    worlds.insert(0, World { layout, levels });
    let worlds = read_worlds(importer, path, worlds)?;
    let levels = || worlds.iter().flat_map(|world| &world.levels);
    if levels().next().is_none() {
        return Err("the project has no levels".into());
    }
    importer.set_walls_explicit(false);
    let mut reader = Reader {
        importer,
        path,
        definitions: &defs,
        sheets: HashMap::new(),
        painted: IndexSet::new(),
        names: HashMap::new(),
        sets: HashMap::new(),
    };
    let mut planned = Vec::new();
    for level in levels() {
        let wanted = match given_name {
            Some(name) if levels().nth(1).is_none() => name.clone(),
            Some(name) => Name::nearest(&format!("{name} {}", level.identifier)),
            None => Name::nearest(&level.identifier),
        };
        let name = reader.importer.map_name(&wanted, &level.identifier, path)?;
        planned.push(Planned {
            level,
            actors: reader.plan_entities(level, &name)?,
            name,
        });
    }
    for (done, level) in planned.iter().enumerate() {
        (reader.importer.sources.progress)(done, planned.len());
        reader
            .level(level, default_grid_size.unwrap_or(16))
            .map_err(|refusal| match refusal.file {
                Some(_) => refusal,
                None => format!("in the level {}, {refusal}", level.name.name).into(),
            })?;
    }
    reader.add_palettes()?;
    let mut rest = &planned[..];
    for world in &worlds {
        place_world(
            importer,
            world.layout.as_deref(),
            rest.split_off(..world.levels.len()).unwrap_or_default(),
        )?;
    }
    importer.warn("Background colours are left out");
    Ok(())
}

/// Each depth of a world lies apart from the others.
fn place_world(
    importer: &mut Importer<'_>,
    layout: Option<&str>,
    levels: &[Planned<'_>],
) -> ImportResult<()> {
    let mut depths = BTreeMap::<_, Vec<_>>::new();
    let mut next = Position::ZERO;
    for Planned { level, name, .. } in levels {
        let Some(map) = importer.content().maps().get(&name.name).cloned() else {
            continue;
        };
        let corner = match (layout, level.world_x.zip(level.world_y)) {
            (Some("LinearHorizontal"), _) => {
                let after = next + Position::new(map.size().width as i32, 0);
                std::mem::replace(&mut next, after)
            }
            (Some("LinearVertical"), _) => {
                let after = next + Position::new(0, map.size().height as i32);
                std::mem::replace(&mut next, after)
            }
            (_, Some((x, y))) => {
                let [x, y] = [x, y].map(|pixels| {
                    whole((pixels / f64::from(importer.content().tile_size(&map))).round())
                });
                Position::new(x, y)
            }
            _ => continue,
        };
        let depth = level.world_depth.unwrap_or(0);
        depths
            .entry((depth != 0, depth))
            .or_default()
            .push((name.name.clone(), corner));
    }
    depths
        .values()
        .try_for_each(|corners| importer.place_maps(corners))
}

impl Reader<'_, '_> {
    fn level(&mut self, planned: &Planned<'_>, default_grid: i32) -> ImportResult<()> {
        let Planned { level, name, .. } = planned;
        let drawn = level
            .layers()
            .filter(|layer| layer.tiles().next().is_some() || layer.values().next().is_some());
        let side = drawn
            .map(|layer| i64::from(layer.grid_size))
            .min()
            .unwrap_or(default_grid.into());
        let cells =
            [level.px_wid, level.px_hei].map(|pixels| (i64::from(pixels) + side - 1) / side.max(1));
        let mut builder = MapBuilder::new(self.importer, name, cells, side)?;
        if let Some(file) = &level.bg_rel_path {
            self.importer.warn(format!(
                "The background picture of {}, {file}, is left out",
                name.name
            ));
        }
        let level_of_actors = level
            .layers()
            .position(|layer| layer.kind == "Entities")
            .unwrap_or(level.layers().count());
        let z_index = |rank: usize| {
            ((rank as i32 - level_of_actors as i32) * Z_STEP).clamp(-999_000, 999_000)
        };
        let layers: Vec<_> = level
            .layers()
            .enumerate()
            .map(|(rank, layer)| (layer, z_index(rank)))
            .collect();
        let sets = self.pattern_sets(level, &layers, builder.tile_size)?;
        let has_scenery = level.layers().any(|layer| layer.tiles().next().is_some());
        let mut actors = planned.actors.iter();
        for (layer, z_index) in layers {
            let style = self.style_of(layer);
            let has_tiles = layer.tileset.is_some() || !layer.is_int_grid();
            if layer.kind == "Entities" {
                self.entities(&mut builder, layer, z_index, &mut actors)?;
            } else if has_tiles {
                let drawing = sets
                    .iter()
                    .find_map(|set| set.drawings.get(&layer.layer_def_uid?));
                self.tile_layers(&mut builder, layer, z_index, &style, drawing)?;
            }
            if layer.is_int_grid() {
                let set = sets
                    .iter()
                    .find(|set| Some(set.source) == layer.layer_def_uid);
                let name = super::importer::with_suffix(
                    &layer.name,
                    if has_tiles { " values" } else { "" },
                );
                let mut given = JsonObject::new();
                // LDtk shows the values' colours only where no rule draws tiles for them.
                let style = match set {
                    Some(set) => {
                        given.insert(
                            crate::property::layer::PATTERNS.name.to_owned(),
                            set.name.as_str().into(),
                        );
                        LayerStyle {
                            opacity: 0.0,
                            ..LayerStyle::PLAIN
                        }
                    }
                    None if has_tiles => LayerStyle {
                        is_hidden: true,
                        ..style
                    },
                    None => LayerStyle {
                        is_marker: has_scenery && words::says_marker(&layer.name),
                        ..style
                    },
                };
                self.values(&mut builder, layer, set.is_some())?;
                builder.finish_layer(self.importer, &name, z_index, &style, &given)?;
            }
        }
        let fields = self.fields(&level.field_instances, &|at| at)?;
        builder.finish(self.importer, name, &fields)?;
        if sets.is_empty() {
            return Ok(());
        }
        // LDtk draws nothing under a tile that hides it. Those gaps would count as painted by hand, and show once it is gone.
        self.importer
            .edit(|transaction| transaction.draw_hidden_cells(&name.name))
    }

    fn style_of(&mut self, layer: &Layer) -> LayerStyle {
        let parallax = self.definitions.of(layer).map_or([0.0; 2], |own| {
            [own.parallax_factor_x, own.parallax_factor_y]
        });
        // What blocks in an IntGrid is its values, and an auto-layer follows those.
        let seems_wall =
            matches!(&*layer.kind, "Tiles" | "Entities") && words::says_wall_layer(&layer.name);
        let blocks = !layer.is_int_grid()
            && self
                .importer
                .blocks(MarkKind::Layer, &layer.name, seems_wall)
                == Some(true);
        let kinds: IndexSet<_> = layer.tiles().map(|tile| tile.src).collect();
        LayerStyle {
            opacity: layer.opacity.unwrap_or(1.0),
            is_hidden: layer.visible == Some(false),
            offset: [0.0; 2],
            parallax: parallax.map(|factor| 1.0 - factor),
            blocks,
            is_marker: blocks
                && words::says_marker(&layer.name)
                && kinds.len() <= LayerStyle::MOST_MARKS,
        }
    }
}
