//! Where an actor's own properties say that it leads.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::Importer;
use crate::exchange::words;
use crate::property::{Properties, actor};
use crate::{Content, Name, Portal, Position, Value, fold, same_name};

/// One of these is in the name of a property that says where to go.
const DESTINATION_STEMS: [&str; 17] = [
    "map", "level", "room", "scene", "dest", "target", "area", "zone", "world", "location", "warp",
    "teleport", "portal", "door", "exit", "link", "next",
];
const PLACE_STEMS: [&str; 5] = ["pos", "cell", "coord", "tile", "spawn"];
/// With one of these, it says something else.
const OTHER_STEMS: [&str; 10] = [
    "from", "source", "prev", "offset", "scale", "size", "speed", "dir", "minimap", "home",
];

/// One of an actor's own properties, with the words of its name run together.
struct Field<'a> {
    key: String,
    value: &'a Json,
}

/// Where an actor leads, as far as its properties say.
struct Warp {
    /// As the property has it, such as `maps/cave.tmx`. It is `None` for the actor's own map.
    map: Option<String>,
    cell: Option<[f64; 2]>,
}

fn fields(own: &Properties) -> Vec<Field<'_>> {
    let field = |name: &str, value| Field {
        key: words::words(name.trim_start_matches("Imported ")).concat(),
        value,
    };
    let mut fields = Vec::new();
    for (name, value) in own.iter().filter(|(name, _)| own.row(name).is_none()) {
        let Value::Raw(json) = value else { continue };
        fields.push(field(name, json));
        for (member, json) in json.as_object().into_iter().flatten() {
            fields.push(field(&format!("{name} {member}"), json));
        }
    }
    fields.retain(|field| !OTHER_STEMS.iter().any(|stem| field.key.contains(stem)));
    fields
}

fn number(json: &Json) -> Option<f64> {
    json.as_f64()
        .or_else(|| json.as_str()?.trim().parse().ok())
        .filter(|number: &f64| number.is_finite())
}

fn parts(text: &str) -> Vec<&str> {
    text.split([' ', ',', ';', ':', '(', ')', '[', ']', '"', '\''])
        .filter(|part| !part.is_empty())
        .take(32)
        .collect()
}

fn pair(x: &str, y: &str) -> Option<[f64; 2]> {
    Some([number(&x.into())?, number(&y.into())?])
}

/// The name of a file without its folders, or an ending of Tiled's or LDtk's.
fn stem(path: &str) -> &str {
    let file = path.trim().rsplit(['/', '\\']).next().unwrap_or(path);
    let split = file
        .rsplit_once('.')
        .filter(|(_, ending)| ["tmx", "tmj", "json", "ldtkl"].contains(&&*fold(ending)));
    split.map_or(file, |(stem, _)| stem)
}

impl Field<'_> {
    fn says_destination(&self) -> bool {
        self.key.starts_with("to") && self.key.len() <= 3
            || self.key == "goto"
            || DESTINATION_STEMS.iter().any(|stem| self.key.contains(stem))
    }

    fn text(&self) -> Option<&str> {
        self.value
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }
}

/// Two properties such as `dest_x` and `dest_y`, or one such as `"5, 7"`, with whether their names say that they are a destination.
fn cell_of(fields: &[Field<'_>], is_called_warp: bool) -> Option<([f64; 2], bool)> {
    let two = |x: &Field<'_>| {
        let key = [("column", "row"), ("col", "row"), ("x", "y")]
            .into_iter()
            .find_map(|(across, down)| {
                let after = || {
                    x.key
                        .strip_prefix(across)
                        .map(|rest| format!("{down}{rest}"))
                };
                x.key
                    .strip_suffix(across)
                    .map(|rest| format!("{rest}{down}"))
                    .or_else(after)
            })?;
        // On what is not called a warp, the likes of `patrol_x` are some other place.
        let is_plain = ["x", "col", "column"].contains(&&*x.key)
            || PLACE_STEMS.iter().any(|stem| x.key.contains(stem));
        if !(is_called_warp || is_plain || x.says_destination()) {
            return None;
        }
        Some([
            number(x.value)?,
            number(fields.iter().find(|y| y.key == key)?.value)?,
        ])
    };
    let one = |field: &Field<'_>| {
        let says_place =
            field.says_destination() || PLACE_STEMS.iter().any(|stem| field.key.contains(stem));
        match parts(field.text().filter(|_| says_place)?)[..] {
            [x, y] => pair(x, y),
            _ => None,
        }
    };
    let cells = fields
        .iter()
        .filter_map(|field| Some((two(field).or_else(|| one(field))?, field.says_destination())));
    cells
        .rev()
        .max_by_key(|(_, says_destination)| *says_destination)
}

/// A text such as `teleport cave.tmx,5,7`.
fn command(field: &Field<'_>, is_known: impl Fn(&str) -> bool) -> Option<Warp> {
    let parts = parts(field.text()?);
    let (index, cell) = parts
        .array_windows()
        .enumerate()
        .find_map(|(index, [map, x, y])| {
            Some((index, pair(x, y).filter(|_| map.parse::<f64>().is_err())?))
        })?;
    // A map's name may have spaces in it.
    let known = (0..=index)
        .map(|first| (first, parts[first..=index].join(" ")))
        .find(|(_, map)| is_known(map));
    let has_verb = |first: usize| parts[..first].iter().any(|verb| words::says_warp(verb));
    let (first, map) = known.unwrap_or_else(|| {
        let is_file = stem(parts[index]) != parts[index];
        let first = if is_file && !has_verb(index) {
            0
        } else {
            index
        };
        (first, parts[first..=index].join(" "))
    });
    let is_meant = first == 0 && field.says_destination() || has_verb(first);
    is_meant.then_some(Warp {
        map: Some(map),
        cell: Some(cell),
    })
}

fn middle(own: &Properties) -> Option<Position> {
    Some(
        own.place()?.1
            + Position::new(
                (own.get(&actor::WIDTH) - 1) / 2,
                (own.get(&actor::HEIGHT) - 1) / 2,
            ),
    )
}

pub(super) struct Linker<'a, 'b> {
    importer: &'a Importer<'b>,
    /// The actors of each map, by its folded name.
    on_map: HashMap<String, Vec<&'a Properties>>,
    by_name: HashMap<&'a str, &'a Properties>,
}

impl<'a, 'b> Linker<'a, 'b> {
    pub(super) fn new(importer: &'a Importer<'b>, content: &'a Content) -> Self {
        let mut linker = Self {
            importer,
            on_map: HashMap::new(),
            by_name: HashMap::new(),
        };
        for (_, own) in content.actors() {
            if let Some((map, _)) = own.place() {
                linker
                    .on_map
                    .entry(fold(map).into_owned())
                    .or_default()
                    .push(own);
                linker.by_name.insert(own.unique_name(), own);
            }
        }
        linker
    }

    fn warp(&self, own: &Properties, is_called_warp: bool) -> Option<Warp> {
        let fields = fields(own);
        if let Some(warp) = fields
            .iter()
            .find_map(|field| command(field, |name| self.importer.map_from(stem(name)).is_some()))
        {
            return Some(warp);
        }
        let cell = cell_of(&fields, is_called_warp);
        let class = own.get(&actor::TYPE);
        let is_known = |name: &&str| self.importer.map_from(stem(name)).is_some();
        let mut named = fields
            .iter()
            .filter(|field| field.says_destination())
            .filter_map(Field::text);
        let known = named
            .clone()
            .find(is_known)
            .or(Some(&*class).filter(|class| is_called_warp && is_known(class)));
        let unknown = named.find(|name| {
            parts(name).iter().any(|part| part.parse::<f64>().is_err())
                && !self.by_name.contains_key(name)
        });
        let map = known.or(unknown.filter(|_| is_called_warp));
        let is_within_map =
            is_called_warp && cell.is_some_and(|(_, says_destination)| says_destination);
        (map.is_some() || is_within_map).then(|| Warp {
            map: map.map(str::to_owned),
            cell: cell.map(|(cell, _)| cell),
        })
    }

    /// Numbers that lie off the map as cells are pixels.
    fn cell_on(&self, map: &Name, origin: Position, cell: [f64; 2]) -> Option<Position> {
        let content = self.importer.content();
        let map = content.maps().get(map)?;
        let in_units = |unit: f64| {
            let [x, y] = cell.map(|at| crate::exchange::cutting::whole((at / unit).floor()));
            Some(Position::new(x, y) - origin).filter(|at| map.size().contains(*at))
        };
        in_units(1.0).or_else(|| in_units(content.tile_size(map).into()))
    }

    /// With no cell, it lands on the actor that it names, else on the one that names where it comes from.
    fn arrival(&self, own: &Properties, map: &Name, is_called_warp: bool) -> Option<Position> {
        let there = self.on_map.get(&*fold(map))?;
        let is_called = |other: &Properties, label: &str| {
            let name = other.unique_name();
            same_name(name, label)
                || name.rsplit_once(' ').is_some_and(|(stem, number)| {
                    same_name(stem, label) && number.parse::<u32>().is_ok()
                })
        };
        let has_text = |other: &Properties, is_it: &dyn Fn(&str) -> bool| {
            other
                .iter()
                .any(|(_, value)| matches!(value, Value::Raw(Json::String(text)) if is_it(text)))
        };
        let is_start = |other: &Properties| {
            words::start_rank(other.unique_name())
                .or(words::start_rank(&other.get(&actor::TYPE)))
                .is_some()
        };
        let find = |is_it: &dyn Fn(&Properties) -> bool| {
            there
                .iter()
                .copied()
                .find(|other| !std::ptr::eq(*other, own) && is_it(other))
        };
        let fields = fields(own);
        let says_label = |field: &&Field<'_>| {
            field.says_destination()
                || ["pos", "spawn", "entr", "point", "start"]
                    .iter()
                    .any(|stem| field.key.contains(stem))
        };
        let mut labels = fields
            .iter()
            .filter(says_label)
            .filter_map(Field::text)
            .filter(|label| {
                self.importer
                    .map_from(stem(label))
                    .is_none_or(|(named, _)| named != *map)
            });
        let labelled = labels.find_map(|label| {
            find(&|other| is_called(other, label)).or_else(|| {
                find(&|other| is_start(other) && has_text(other, &|text| same_name(text, label)))
            })
        });
        let home = own.place()?.0;
        let is_home = |text: &str| {
            self.importer
                .map_from(stem(text))
                .is_some_and(|(name, _)| same_name(&name, home))
        };
        let unlabelled = || {
            find(&|other| is_start(other) && has_text(other, &is_home))
                .or_else(|| {
                    find(&|other| has_text(other, &is_home) || is_home(&other.get(&actor::TYPE)))
                })
                .or_else(|| find(&is_start))
                .filter(|_| is_called_warp)
        };
        middle(labelled.or_else(unlabelled)?)
    }

    /// A reference to another actor that is a way in or out too.
    fn partner(&self, own: &Properties) -> Option<Portal> {
        let fields = fields(own);
        let partner = fields
            .iter()
            .filter_map(|field| Some((field, *self.by_name.get(field.text()?)?)))
            .find(|(field, other)| {
                let is_elsewhere =
                    other.place().map(|(map, _)| map) != own.place().map(|(map, _)| map);
                // Two doors in one room are more likely to open together.
                let is_door = [own.unique_name(), &own.get(&actor::TYPE)]
                    .iter()
                    .any(|label| words::has_word(label, &["door"]));
                !std::ptr::eq(*other, own)
                    && (is_elsewhere || !is_door)
                    && (field.says_destination() || words::says_warp(other.unique_name()))
            })?
            .1;
        Some(Portal::new(partner.place()?.0, middle(partner)?))
    }

    /// The error is the name of a map that it cannot lead to.
    pub(super) fn portal(
        &self,
        own: &Properties,
        is_on_warp_layer: bool,
    ) -> Result<Option<Portal>, String> {
        let is_called_warp = is_on_warp_layer
            || [own.unique_name(), &own.get(&actor::TYPE)]
                .iter()
                .any(|label| words::says_warp(label));
        let (Some(Warp { map, cell }), Some((home, _))) =
            (self.warp(own, is_called_warp), own.place())
        else {
            return Ok(self.partner(own).filter(|_| is_called_warp));
        };
        let source = stem(map.as_deref().unwrap_or(home));
        let (map, origin) = self.importer.map_from(source).ok_or(source)?;
        let at = match cell {
            Some(cell) => Some(self.cell_on(&map, origin, cell).ok_or(source)?),
            None => self.arrival(own, &map, is_called_warp),
        };
        match at {
            None if is_called_warp => Err(source.to_owned()),
            _ => Ok(at.map(|at| Portal::new(map.as_str(), at))),
        }
    }
}
