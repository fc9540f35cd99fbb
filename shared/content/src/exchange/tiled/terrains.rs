//! Wang sets as terrains. Tiled colours the corners and edges of tiles, and here whole cells belong to a terrain. So each
//! colour becomes a terrain that lies against one other, and has the tiles between the two.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::element::Element;
use crate::exchange::ImportResult;
use crate::exchange::importer::Importer;
use crate::property::tile;
use crate::{Joins, Name, Subject};

/// A variant that Tiled chooses less often than this share of the likeliest is left out, since ours are all as likely.
const LEAST_SHARE: f64 = 0.25;

/// The colours of a tile's edges and corners, clockwise from its top, counted from 1. 0 is none.
type WangId = [usize; 8];

#[derive(Clone)]
pub(super) struct WangSet {
    name: String,
    colors: Vec<String>,
    pub(super) tiles: Vec<WangTile>,
}

#[derive(Clone)]
pub(super) struct WangTile {
    pub(super) id: u32,
    colors: WangId,
    probability: f64,
}

fn numbers(text: &str) -> Vec<Option<usize>> {
    text.split(',')
        .map(|number| number.trim().parse().ok())
        .collect()
}

fn names(parent: &Element, tag: &'static str) -> Vec<String> {
    parent
        .children_named(tag)
        .map(|color| color.get("name").unwrap_or_default().to_owned())
        .collect()
}

impl WangSet {
    /// Takes a tileset's Wang sets out of it, in any of the forms that Tiled has written.
    pub(super) fn take_from(tileset: &mut Element) -> Vec<Self> {
        let lists: Vec<_> = tileset
            .children
            .extract_if(.., |child| {
                matches!(&*child.tag, "wangsets" | "terraintypes")
            })
            .collect();
        let probabilities: BTreeMap<_, _> = tileset
            .children_named("tile")
            .filter_map(|tile| {
                Some((
                    tile.get("id")?,
                    tile.get("probability")?.parse::<f64>().ok()?,
                ))
            })
            .collect();
        let tile = |id: &str, colors: WangId| {
            Some(WangTile {
                id: id.parse().ok()?,
                colors,
                probability: probabilities.get(id).copied().unwrap_or(1.0),
            })
        };
        let mut sets = Vec::new();
        for set in lists.iter().flat_map(|list| list.children_named("wangset")) {
            // Before 1.5, edges and corners had colours of their own, and a tile's were digits from the right.
            let (edges, corners) = (names(set, "wangedgecolor"), names(set, "wangcornercolor"));
            let read = |own: &Element| {
                let text = own.get("wangid")?;
                let mut colors: WangId = match text.strip_prefix("0x") {
                    Some(digits) => u32::from_str_radix(digits, 16)
                        .ok()
                        .map(|id| std::array::from_fn(|place| (id >> (4 * place) & 15) as usize))?,
                    None => numbers(text)
                        .into_iter()
                        .collect::<Option<Vec<_>>>()?
                        .try_into()
                        .ok()?,
                };
                for corner in colors
                    .iter_mut()
                    .skip(1)
                    .step_by(2)
                    .filter(|color| **color > 0)
                {
                    *corner = corner.saturating_add(edges.len());
                }
                tile(own.get("tileid")?, colors)
            };
            let tiles = set.children_named("wangtile").filter_map(read).collect();
            let colors = [names(set, "wangcolor"), edges, corners].concat();
            sets.push(Self {
                name: set.get("name").unwrap_or_default().to_owned(),
                colors,
                tiles,
            });
        }
        for list in lists.iter().filter(|list| list.tag == "terraintypes") {
            let read = |own: &Element| {
                let corners = numbers(own.get("terrain")?)
                    .into_iter()
                    .map(|terrain| terrain.map_or(0, |index| index.saturating_add(1)));
                let [top_left, top_right, bottom_left, bottom_right] =
                    corners.collect::<Vec<_>>().try_into().ok()?;
                tile(
                    own.get("id")?,
                    [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left],
                )
            };
            let tiles = tileset.children_named("tile").filter_map(read).collect();
            sets.push(Self {
                name: tileset.get("name").unwrap_or_default().to_owned(),
                colors: names(list, "terrain"),
                tiles,
            });
        }
        for set in &mut sets {
            set.tiles.retain(|tile| {
                tile.colors != [0; 8]
                    && tile
                        .colors
                        .iter()
                        .all(|color| *color <= set.colors.len().min(255))
            });
        }
        sets
    }

    /// The places that its tiles give a colour: the edges, the corners, or both.
    fn places(&self) -> Vec<usize> {
        let is_used = |first: usize| {
            self.tiles.iter().any(|tile| {
                tile.colors
                    .iter()
                    .skip(first)
                    .step_by(2)
                    .any(|color| *color > 0)
            })
        };
        let used = [is_used(0), is_used(1)];
        (0..8).filter(|place| used[place % 2]).collect()
    }

    /// Each colour with its tiles, and how many tiles are in no terrain.
    fn terrains(&self) -> (BTreeMap<usize, Vec<&WangTile>>, usize) {
        let places = self.places();
        let (mut owned, mut between) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for tile in &self.tiles {
            let mut colors: Vec<_> = places.iter().map(|place| tile.colors[*place]).collect();
            colors.sort_unstable();
            colors.dedup();
            match colors[..] {
                [color] => owned.entry(color).or_default().push(tile),
                [first, second] => between.entry([first, second]).or_default().push(tile),
                _ => {}
            }
        }
        let mut borders: Vec<_> = between.into_iter().collect();
        borders.sort_by_key(|(_, tiles)| Reverse(tiles.len()));
        let mut neighbours = [0; 256];
        for color in borders.iter().flat_map(|(pair, _)| pair) {
            neighbours[*color] += 1;
        }
        let mut has_border = [false; 256];
        for (pair, tiles) in borders {
            // The ground that many lie on leaves the border to them. So does one that it shows in corners alone.
            let lone_corners = |color: usize| {
                tiles
                    .iter()
                    .filter(|tile| places.len() == 8 && tile.has_lone_corner(color))
                    .count()
            };
            let owner = pair
                .into_iter()
                .filter(|color| *color > 0 && !has_border[*color])
                .min_by_key(|color| (neighbours[*color], lone_corners(*color), Reverse(*color)));
            if let Some(owner) = owner {
                has_border[owner] = true;
                owned.entry(owner).or_default().extend(tiles);
            }
        }
        let left_out = self.tiles.len() - owned.values().map(Vec::len).sum::<usize>();
        (owned, left_out)
    }

    /// `tile_of` gives the game's tile for an id.
    pub(super) fn import(
        &self,
        importer: &mut Importer<'_>,
        tile_of: impl Fn(u32) -> Option<Name>,
    ) -> ImportResult<()> {
        let (places, (terrains, mut left_out)) = (self.places(), self.terrains());
        for (color, tiles) in terrains {
            let mut likeliest = std::collections::HashMap::<_, f64>::new();
            for tile in &tiles {
                let most = likeliest.entry(tile.joins(color, &places)).or_default();
                *most = most.max(tile.probability);
            }
            let count = tiles.len();
            let shapes = tiles
                .into_iter()
                .map(|tile| (tile, tile.joins(color, &places)));
            let usual =
                shapes.filter(|(tile, joins)| tile.probability >= LEAST_SHARE * likeliest[joins]);
            let members: Vec<_> = usual
                .filter_map(|(tile, joins)| Some((tile_of(tile.id)?, joins)))
                .collect();
            left_out += count - members.len();
            let is_free = |name: &Name| {
                importer
                    .content()
                    .properties(&Subject::Tile(name.clone()))
                    .is_some_and(|own| own.value(tile::TERRAIN.name).is_none())
            };
            // Its tiles may be taken by an earlier import of it, or by another set that is made of the same.
            if members.iter().filter(|(name, _)| is_free(name)).count() * 2 <= members.len() {
                continue;
            }
            let members: Vec<_> = members
                .into_iter()
                .filter(|(name, _)| is_free(name))
                .collect();
            let wanted = match self.colors[color - 1].trim() {
                "" => format!("{} {color}", self.name),
                name => name.to_owned(),
            };
            let name = importer.free_name(&wanted, |importer, name| {
                importer.content().terrain(name).is_none()
            });
            importer.edit(|transaction| {
                members.iter().try_for_each(|(tile, joins)| {
                    transaction.set_terrain(tile, Some((&name, *joins)))
                })
            })?;
            importer.terrains.push(name);
        }
        if left_out > 0 {
            importer.warn(format!("{left_out} tiles of the Wang set {} are in no terrain: they are rare variants, or a terrain's border against a second other", self.name));
        }
        Ok(())
    }
}

impl WangTile {
    fn has_lone_corner(&self, color: usize) -> bool {
        let has = |place: usize| self.colors[place % 8] == color;
        [1, 3, 5, 7]
            .into_iter()
            .any(|corner| has(corner) && !(has(corner - 1) && has(corner + 1)))
    }

    /// Without colours of its own, an edge goes by the corners at its ends, and a corner by its edges.
    fn joins(&self, color: usize, places: &[usize]) -> Joins {
        let has = |place: usize| self.colors[place % 8] == color;
        Joins::from_fn(|offset| {
            let place = Joins::offsets()
                .position(|other| other == offset)
                .unwrap_or(0);
            if places.contains(&place) {
                has(place)
            } else {
                has(place + 7) || has(place + 1)
            }
        })
    }
}
