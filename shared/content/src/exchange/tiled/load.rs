//! Hands files to the `tiled` crate. That reads only XML and trusts it: it unpacks cells with no bound, sets room aside
//! for whatever count a tileset claims, and follows templates in circles. So each file is parsed here first, and the
//! crate gets a safe copy, without the cells.

use std::cell::{Cell, RefCell};
use std::io::Cursor;
use std::path::Path;

use super::cells::Cells;
use super::element::Element;
use crate::exchange::importer::{Importer, PROPERTY_BYTES};
use crate::exchange::{ImportResult, Refusal};
use crate::file::line_at;

/// The most tilesets and templates that one map may refer to.
const MOST_FILES: usize = 4096;

pub(super) struct Loaded {
    pub(super) map: tiled::Map,
    /// The first gid of each of the map's tilesets.
    pub(super) first_gids: Vec<u32>,
    /// The cells of each tile layer, in the order of the file.
    pub(super) cells: Vec<Cells>,
    /// Whether the file is a tileset, for which an empty map stands in.
    pub(super) is_tileset: bool,
}

#[derive(Default)]
struct Findings {
    first_gids: Vec<u32>,
    cells: Vec<Cells>,
    has_terrains: bool,
    template_uses: usize,
}

pub(super) fn load(importer: &mut Importer<'_>, path: &Path) -> ImportResult<Loaded> {
    let findings = RefCell::new(Findings::default());
    let files = Cell::new(0);
    let is_tileset = Cell::new(false);
    let read = |file: &Path| {
        let text = importer.text(file)?;
        let mut root = Element::parse(&text)?;
        match (files.replace(files.get() + 1), &*root.tag) {
            (0, "map") | (1..MOST_FILES, "tileset" | "template") => {}
            (0, "tileset") => {
                is_tileset.set(true);
                root.set("firstgid", "1");
                let mut map =
                    Element::parse(r#"<map width="1" height="1" tilewidth="1" tileheight="1"/>"#)?;
                map.children.push(root);
                root = map;
            }
            (MOST_FILES.., _) => {
                return Err(format!("a map refers to {MOST_FILES} files at most").into());
            }
            (0, _) => return Err("this is neither a map nor a tileset of Tiled's".into()),
            _ => return Err("this is neither a tileset nor a template of Tiled's".into()),
        }
        if root.tag == "map" {
            require_square_grid(&mut root)
                .map_err(|cause| Refusal::at(line_at(&text, root.offset), cause))?;
        }
        // The crate copies a template into each object that uses it.
        if root.tag == "template"
            && text.len().saturating_mul(findings.borrow().template_uses) > PROPERTY_BYTES
        {
            return Err(format!(
                "its copies in the map's objects could take more than {} MiB",
                PROPERTY_BYTES >> 20
            )
            .into());
        }
        let is_map = root.tag == "map";
        sanitise(&mut root, &text, is_map, &mut findings.borrow_mut())?;
        let mut xml = String::new();
        root.write(&mut xml);
        Ok(Cursor::new(xml))
    };
    let map = tiled::Loader::with_reader(|file: &Path| {
        read(file).map_err(|refusal: Refusal| refusal.in_file(file))
    })
    .load_tmx_map(path);
    let map = map.map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => err
            .downcast::<Refusal>()
            .map_or_else(|other| other.to_string().into(), |refusal| *refusal),
        error => format!(
            "it, or a file that it refers to, is not as Tiled writes it: {}",
            error.to_string().chars().take(200).collect::<String>()
        )
        .into(),
    })?;
    let Findings {
        first_gids,
        cells,
        has_terrains,
        ..
    } = findings.into_inner();
    if has_terrains {
        importer.warn("Terrain sets (Wang sets) are left out; their tiles come along, and the Terrains panel makes a brush of them");
    }
    Ok(Loaded {
        map,
        first_gids,
        cells,
        is_tileset: is_tileset.get(),
    })
}

fn require_square_grid(map: &mut Element) -> Result<(), String> {
    map.or_set("orientation", "orthogonal");
    map.or_set("version", "1.0");
    if let Some(missing) = ["width", "height", "tilewidth", "tileheight"]
        .into_iter()
        .find(|name| map.get(name).is_none())
    {
        return Err(format!("it has no {missing}, so it is no map of Tiled's"));
    }
    let [orientation, width, height] = ["orientation", "tilewidth", "tileheight"].map(|name| {
        map.get(name)
            .unwrap_or_default()
            .chars()
            .take(20)
            .collect::<String>()
    });
    if orientation != "orthogonal" {
        return Err(format!(
            "the map is {orientation}, and only orthogonal maps can be imported"
        ));
    }
    if width != height {
        return Err(format!(
            "its cells are {width}×{height} pixels, and only square cells can be imported"
        ));
    }
    Ok(())
}

/// Makes an element safe for the crate to read. `is_in_map` is false inside a tileset or a template, where nothing may
/// lead on to a template.
fn sanitise(
    element: &mut Element,
    text: &str,
    is_in_map: bool,
    findings: &mut Findings,
) -> ImportResult<()> {
    match &*element.tag {
        "tileset" => {
            // The crate takes an element that it cannot read for a reference to a file.
            if element.get("source").is_none() {
                element.set("tilecount", "0");
                element.set("columns", "0");
            }
            findings.has_terrains |= element.children.iter().any(|child| {
                matches!(&*child.tag, "wangsets" | "terraintypes") && !child.children.is_empty()
            });
            element.children.retain(|child| child.tag != "wangsets");
        }
        "imagelayer" => element
            .children
            .retain(|child| child.tag != "image" || child.get("source") != Some("")),
        "image" if element.get("source").is_none() => {
            return Err(Refusal::at(
                line_at(text, element.offset),
                "a picture is stored inside this file; save it as a PNG of its own",
            ));
        }
        "image" => {
            for name in ["width", "height"] {
                element.set(name, "0");
            }
        }
        "object" if !is_in_map => _ = element.remove("template"),
        "object" => findings.template_uses += usize::from(element.get("template").is_some()),
        // The crate would round numbers to 32 bits. Its kind for a file's name carries any value as JSON instead.
        "property" | "item" => match (
            element.get("type").unwrap_or_default(),
            element.get("value").unwrap_or_default(),
        ) {
            ("int" | "float" | "json", _) => element.set("type", "file"),
            ("bool", value) => element.set(
                "value",
                if matches!(value, "1" | "true") {
                    "true"
                } else {
                    "false"
                },
            ),
            ("object" | "class" | "list", _) => {}
            _ => element.set("type", "string"),
        },
        "layer" if is_in_map => {
            let cells = Cells::take_from(element, text)?;
            findings.cells.push(cells);
        }
        "map" => findings.first_gids.extend(
            element
                .children
                .iter()
                .filter(|child| child.tag == "tileset")
                .map(|tileset| {
                    tileset
                        .get("firstgid")
                        .and_then(|gid| gid.parse().ok())
                        .unwrap_or(1)
                }),
        ),
        _ => {}
    }
    // The crate passes over what it does not know, and a layer in there would have cells here and none there.
    let holds_layers = is_in_map && matches!(&*element.tag, "map" | "group");
    element.children.retain(|child| {
        (holds_layers || !matches!(&*child.tag, "layer" | "group"))
            && child.tag != "map"
            && child.tag.bytes().all(|byte| byte.is_ascii_lowercase())
            && !child.tag.is_empty()
    });
    let is_in_map = is_in_map && element.tag != "tileset";
    element
        .children
        .iter_mut()
        .try_for_each(|child| sanitise(child, text, is_in_map, findings))
}
