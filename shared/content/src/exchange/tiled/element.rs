//! Any Tiled file, XML or JSON, as one kind of tree.

use std::collections::BTreeMap;
use std::fmt::Write;

use quick_xml::events::{BytesStart, Event};
use serde_json::value::RawValue;

use crate::exchange::{ImportResult, Refusal};
use crate::file::line_at;
use crate::limits;

/// The most elements and attributes that one file may have. The cells of a layer are text, and do not count.
const MOST_VALUES: usize = 1 << 21;

#[derive(Clone, Default)]
pub(super) struct Element {
    pub(super) tag: String,
    attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
    pub(super) text: String,
    /// Where it starts in its file.
    pub(super) offset: usize,
}

struct Parser<'a> {
    text: &'a str,
    values: usize,
}

impl Element {
    pub(super) fn parse(text: &str) -> ImportResult<Self> {
        let mut parser = Parser { text, values: 0 };
        if !text.trim_start().starts_with('{') {
            return parser.xml();
        }
        let mut root = parser.json("", serde_json::from_str(text)?, 0)?;
        let guess = if root
            .children
            .iter()
            .any(|child| child.tag == "image" || child.tag == "tile")
        {
            "tileset"
        } else {
            "map"
        };
        root.tag = root
            .remove("type")
            .filter(|tag| ["map", "tileset", "template"].contains(&&**tag))
            .unwrap_or_else(|| guess.to_owned());
        Ok(root)
    }

    pub(super) fn new(tag: &str) -> Self {
        Self {
            tag: tag.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn children_named(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<String> {
        let index = self
            .attributes
            .iter()
            .position(|(known, _)| known == name)?;
        Some(self.attributes.remove(index).1)
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.attributes.push((name.to_owned(), value.to_owned()));
    }

    pub(super) fn or_set(&mut self, name: &str, value: &str) {
        if self.get(name).is_none() {
            self.set(name, value);
        }
    }

    pub(super) fn write(&self, xml: &mut String) {
        let escape = quick_xml::escape::escape;
        // Writing to a string cannot fail.
        let _ = write!(xml, "<{}", self.tag);
        for (name, value) in self.attributes.iter().filter(|(name, _)| {
            name.bytes().all(|byte| byte.is_ascii_lowercase()) && !name.is_empty()
        }) {
            let _ = write!(xml, " {name}=\"{}\"", escape(value));
        }
        // The crate loses its place after a reference to a tileset that has an end tag.
        if self.children.is_empty() && self.text.is_empty()
            || self.tag == "tileset" && self.get("source").is_some()
        {
            return xml.push_str("/>");
        }
        let _ = write!(
            xml,
            ">{}",
            if self.children.is_empty() {
                escape(&self.text)
            } else {
                "".into()
            }
        );
        for child in &self.children {
            child.write(xml);
        }
        let _ = write!(xml, "</{}>", self.tag);
    }
}

impl<'a> Parser<'a> {
    fn refusal(&self, offset: usize, cause: impl Into<String>) -> Refusal {
        Refusal::at(line_at(self.text, offset), cause)
    }

    fn count(&mut self, offset: usize, values: usize, depth: usize) -> ImportResult<()> {
        self.values += values;
        if depth > limits::NESTING {
            return Err(self.refusal(
                offset,
                format!("this is nested more than {} deep", limits::NESTING),
            ));
        }
        if self.values > MOST_VALUES {
            return Err(self.refusal(
                offset,
                format!("a Tiled file has {MOST_VALUES} values at most, apart from its cells"),
            ));
        }
        Ok(())
    }

    fn xml(&mut self) -> ImportResult<Element> {
        let mut reader = quick_xml::Reader::from_str(self.text);
        let mut open = Vec::<Element>::new();
        reader.expand_empty_elements(true);
        loop {
            let offset = reader.buffer_position();
            let invalid = |error: quick_xml::Error| {
                Refusal::at(
                    line_at(self.text, offset),
                    format!(
                        "this is not valid XML, or it is cut off ({})",
                        error.to_string().chars().take(100).collect::<String>()
                    ),
                )
            };
            let is_in_cells = open
                .last()
                .is_some_and(|parent| parent.tag == "data" || parent.tag == "chunk");
            match (reader.read_event().map_err(invalid)?, open.last_mut()) {
                // The oldest encoding has an element for each cell. As text, they take a tenth of the memory.
                (Event::Start(start), Some(parent))
                    if is_in_cells && start.name().as_ref() == b"tile" =>
                {
                    parent.text += element_of(&start)
                        .map_err(invalid)?
                        .get("gid")
                        .unwrap_or("0");
                    parent.text.push(',');
                    reader.read_to_end(start.name()).map_err(invalid)?;
                }
                (Event::Start(start), _) => {
                    let element = Element {
                        offset,
                        ..element_of(&start).map_err(invalid)?
                    };
                    self.count(offset, 2 + element.attributes.len(), open.len())?;
                    open.push(element);
                }
                (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.children.push(child),
                    (root, _) => {
                        return root.ok_or_else(|| self.refusal(offset, "this is not valid XML"));
                    }
                },
                (Event::Text(text), Some(parent)) => {
                    parent.text += &text.unescape().map_err(invalid)?
                }
                (Event::CData(text), Some(parent)) => {
                    parent.text += &String::from_utf8_lossy(&text)
                }
                (Event::Eof, None) => {
                    return Err("this is neither XML nor JSON, so it is no file of Tiled's".into());
                }
                (Event::Eof, Some(_)) => return Err(self.refusal(offset, "the file is cut off")),
                _ => {}
            }
        }
    }

    fn offset_of(&self, raw: &RawValue) -> usize {
        raw.get()
            .as_ptr()
            .addr()
            .saturating_sub(self.text.as_ptr().addr())
    }

    /// Parses one level of a list or an object.
    fn open<T: serde::Deserialize<'a>>(
        &mut self,
        raw: &'a RawValue,
        depth: usize,
    ) -> ImportResult<T> {
        let offset = self.offset_of(raw);
        // Its parts take more memory than their text, so they are counted before they are kept.
        let mut level = 0;
        let mut parts = 2;
        let mut in_string = false;
        let mut is_escaped = false;
        for byte in raw.get().bytes() {
            match byte {
                b'"' if !is_escaped => in_string = !in_string,
                b'{' | b'[' if !in_string => level += 1,
                b'}' | b']' if !in_string => level -= 1,
                b',' if !in_string && level == 1 => parts += 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        self.count(offset, parts, depth)?;
        serde_json::from_str(raw.get())
            .map_err(|error| self.refusal(offset, Refusal::from(error).cause))
    }

    /// Properties as one object of names and values, as Tiled wrote them before 1.2.
    fn old_properties(&mut self, raw: &'a RawValue, depth: usize) -> ImportResult<Element> {
        let mut properties = Element::new("properties");
        for (name, raw) in self.open::<BTreeMap<String, &RawValue>>(raw, depth)? {
            let mut property = Element::new("property");
            let text: Option<String> = serde_json::from_str(raw.get()).ok();
            property.set("name", &name);
            property.set("type", if text.is_some() { "string" } else { "json" });
            property.set("value", text.as_deref().unwrap_or(raw.get()));
            properties.children.push(property);
        }
        Ok(properties)
    }

    /// Reads JSON into the element that Tiled would have written for it in XML.
    fn json(&mut self, tag: &str, raw: &'a RawValue, depth: usize) -> ImportResult<Element> {
        let mut element = Element {
            offset: self.offset_of(raw),
            ..Element::new(tag)
        };
        let mut data = Element {
            offset: element.offset,
            ..Element::new("data")
        };
        let mut image = Element::new("image");
        // Before 1.2, what a tile has lay in two objects by its id.
        let mut old_tiles = BTreeMap::new();
        for (key, raw) in self.open::<BTreeMap<String, &RawValue>>(raw, depth)? {
            let child = match (&*key, raw.get().as_bytes()[0]) {
                ("layers", b'[') => "layer",
                ("tilesets", b'[') => "tileset",
                ("tiles", b'[') => "tile",
                ("objects", b'[') => "object",
                ("chunks", b'[') => "chunk",
                ("animation", b'[') => "frame",
                ("wangsets", b'[') => "wangset",
                ("colors", b'[') => "wangcolor",
                ("edgecolors", b'[') => "wangedgecolor",
                ("cornercolors", b'[') => "wangcornercolor",
                ("wangtiles", b'[') => "wangtile",
                ("terrains", b'[') => "terrain",
                ("wangid" | "terrain", b'[') => {
                    element.set(&key, raw.get().trim_matches(['[', ']']));
                    continue;
                }
                ("polygon" | "polyline", b'[') => "point",
                ("properties", b'[') => "property",
                ("value", b'[') => "item",
                ("value", b'{') => {
                    element.set("type", "json");
                    element.set("value", raw.get());
                    continue;
                }
                ("tileoffset" | "objectgroup" | "text" | "tileset" | "object", b'{') => {
                    element.children.push(self.json(&key, raw, depth + 1)?);
                    continue;
                }
                ("data", b'[') => {
                    raw.get()
                        .trim_matches(['[', ']'])
                        .clone_into(&mut data.text);
                    continue;
                }
                ("properties", b'{') => {
                    element.children.push(self.old_properties(raw, depth + 1)?);
                    continue;
                }
                ("tileproperties" | "tiles", b'{') => {
                    for (id, raw) in self.open::<BTreeMap<String, &RawValue>>(raw, depth)? {
                        let parts = if key == "tiles" {
                            self.json("tile", raw, depth + 1)?
                        } else {
                            Element {
                                children: vec![self.old_properties(raw, depth + 1)?],
                                ..Element::default()
                            }
                        };
                        let tile: &mut Element = old_tiles.entry(id).or_default();
                        tile.attributes.extend(parts.attributes);
                        tile.children.extend(parts.children);
                    }
                    continue;
                }
                (_, b'[' | b'{' | b'n') => continue,
                (key, _) => {
                    let value = match raw.get() {
                        "true" => "1".to_owned(),
                        "false" => "0".to_owned(),
                        text => serde_json::from_str(text).unwrap_or_else(|_| text.to_owned()),
                    };
                    match key {
                        "data" => data.text = value,
                        "text" => element.text = value,
                        "encoding" | "compression" => data.set(key, &value),
                        "image" if value.is_empty() => {}
                        "image" => image.set("source", &value),
                        "transparentcolor" => image.set("trans", &value),
                        "ellipse" | "point" | "capsule" => {
                            if value == "1" {
                                element.children.push(Element::new(key));
                            }
                        }
                        _ => element.attributes.push((key.to_owned(), value)),
                    }
                    continue;
                }
            };
            let mut list = Element::new(&key);
            for raw in self.open::<Vec<&RawValue>>(raw, depth)? {
                list.children.push(self.json(child, raw, depth + 1)?);
            }
            match child {
                "chunk" => data.children = list.children,
                "frame" | "wangset" | "property" => element.children.push(list),
                "terrain" => element.children.push(Element {
                    tag: "terraintypes".to_owned(),
                    ..list
                }),
                "point" => {
                    let points: Vec<_> = list
                        .children
                        .drain(..)
                        .map(|point| {
                            ["x", "y"]
                                .map(|axis| point.get(axis).unwrap_or("0").to_owned())
                                .join(",")
                        })
                        .collect();
                    list.set("points", &points.join(" "));
                    element.children.push(list);
                }
                _ => element.children.append(&mut list.children),
            }
        }
        for (id, mut tile) in old_tiles {
            "tile".clone_into(&mut tile.tag);
            tile.set("id", &id);
            element.children.push(tile);
        }
        if tag == "layer" {
            let kind = element.remove("type").unwrap_or_default();
            element.tag = ["objectgroup", "imagelayer", "group"]
                .into_iter()
                .find(|known| *known == kind)
                .unwrap_or(tag)
                .to_owned();
        }
        match &*element.tag {
            "chunk" => element.text = data.text,
            "layer" => element.children.push(data),
            _ if image.get("source").is_some() => element.children.push(image),
            _ => {}
        }
        // Layers and objects refer to tilesets, which must come first.
        element.children.sort_by_key(|child| child.tag != "tileset");
        Ok(element)
    }
}

fn element_of(start: &BytesStart<'_>) -> Result<Element, quick_xml::Error> {
    /// No element of Tiled's has so many, and finding one by name takes a look at each.
    const MOST_ATTRIBUTES: usize = 64;
    let mut element = Element::new(&String::from_utf8_lossy(start.name().as_ref()));
    for attribute in start.attributes().take(MOST_ATTRIBUTES) {
        let attribute = attribute?;
        element.attributes.push((
            String::from_utf8_lossy(attribute.key.as_ref()).into_owned(),
            attribute.unescape_value()?.into_owned(),
        ));
    }
    Ok(element)
}
