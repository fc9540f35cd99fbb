//! Hands files to the `tiled` crate. That reads only XML and trusts it: it unpacks cells with no bound, sets room aside
//! for whatever count a tileset claims, and follows templates in circles. So each file is parsed here first, and the
//! crate gets a safe copy, without the cells.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::Engine;

use super::NAME_PROPERTY;
use super::cells::Cells;
use super::element::Element;
use super::terrains::WangSet;
use crate::exchange::importer::{Importer, PROPERTY_BYTES};
use crate::exchange::sources::{beside, tidy};
use crate::exchange::{ImportResult, Refusal};
use crate::file::line_at;
use crate::limits;

/// The most tilesets and templates that one map may refer to, and the most text that they may have in all.
const MOST_FILES: usize = 4096;
const MOST_BYTES: usize = 1 << 25;

pub(in crate::exchange) struct Loaded {
    pub(super) map: tiled::Map,
    pub(super) findings: Findings,
}

/// What the crate is not told, or does not tell.
#[derive(Default)]
pub(super) struct Findings {
    /// One for each of the map's tilesets.
    pub(super) tilesets: Vec<TilesetFindings>,
    /// The cells of each tile layer, in the order of the file.
    pub(super) cells: Vec<Cells>,
    /// The pictures that are stored inside the files, by the paths that stand for them.
    pub(super) pictures: HashMap<PathBuf, Vec<u8>>,
    /// Whether the file is a tileset, for which an empty map stands in.
    pub(super) is_tileset: bool,
    pub(super) is_our_export: bool,
    templates: HashSet<PathBuf>,
    template_uses: usize,
    files: usize,
    bytes: usize,
    warnings: Vec<String>,
}

pub(super) struct TilesetFindings {
    pub(super) first_gid: u32,
    /// It is the same for one tileset in any map.
    pub(super) identity: u64,
    pub(super) wang_sets: Vec<WangSet>,
}

/// The file that an element is from.
#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

pub(in crate::exchange) fn load(importer: &mut Importer<'_>, path: &Path) -> ImportResult<Loaded> {
    let findings = RefCell::new(Findings::default());
    let read = |file: &Path| {
        let findings = &mut *findings.borrow_mut();
        let root = if findings.files == 0 {
            findings.files += 1;
            read_map(importer, file, findings)?
        } else {
            let tag = if findings.templates.contains(file) {
                "template"
            } else {
                "tileset"
            };
            let mut part = read_part(importer, file, tag, findings)?;
            // The crate is strict about them, and only those of the map's own tilesets are wanted.
            WangSet::take_from(&mut part);
            part
        };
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
    let mut findings = findings.into_inner();
    if findings.cells.iter().map(Cells::claimed).sum::<u64>() > limits::GAME_CELLS {
        return Err(format!(
            "with this map the game has more than {} cells",
            limits::GAME_CELLS
        )
        .into());
    }
    // A fault in them is found before the game is changed, so that a folder can do without this map.
    let lowest = findings
        .tilesets
        .iter()
        .map(|tileset| tileset.first_gid)
        .min()
        .unwrap_or(u32::MAX);
    for cells in &findings.cells {
        let mut stray = None;
        cells.for_each(|_, gid| {
            stray = stray.or(Some(gid.number()).filter(|number| *number < lowest))
        })?;
        if let Some(number) = stray {
            return Err(cells.refusal(format!("tile {number} is in no tileset")));
        }
    }
    for warning in findings.warnings.drain(..) {
        importer.warn(warning);
    }
    Ok(Loaded { map, findings })
}

/// Gives a map with all its tilesets inside it.
fn read_map(
    importer: &Importer<'_>,
    path: &Path,
    findings: &mut Findings,
) -> ImportResult<Element> {
    let text = importer.text(path)?;
    let mut map = Element::parse(&text)?;
    if map.tag == "tileset" {
        findings.is_tileset = true;
        let tileset = std::mem::replace(
            &mut map,
            Element::parse(r#"<map width="1" height="1" tilewidth="1" tileheight="1"/>"#)?,
        );
        map.children.push(tileset);
    } else if map.tag != "map" {
        return Err("this is neither a map nor a tileset of Tiled's".into());
    }
    require_square_grid(&mut map)
        .map_err(|cause| Refusal::at(line_at(&text, map.offset), cause))?;
    let file = File { path, text: &text };
    let tilesets: Vec<_> = map
        .children
        .extract_if(.., |child| child.tag == "tileset")
        .collect();
    sanitise(&mut map, file, true, findings)?;
    let mut inlined = Vec::new();
    for mut tileset in tilesets {
        let first_gid = tileset
            .remove("firstgid")
            .and_then(|gid| gid.parse().ok())
            .unwrap_or(1);
        if let Some(source) = tileset.remove("source") {
            tileset = read_part(importer, &beside(path, &source), "tileset", findings)?;
            rebase_pictures(&mut tileset, Path::new(&source));
        } else {
            sanitise(&mut tileset, file, false, findings)?;
        }
        let (mut xml, mut identity) = (String::new(), DefaultHasher::new());
        tileset.write(&mut xml);
        (&xml, path.parent().map(tidy)).hash(&mut identity);
        findings.is_our_export |= xml.contains(NAME_PROPERTY);
        findings.tilesets.push(TilesetFindings {
            first_gid,
            identity: identity.finish(),
            wang_sets: WangSet::take_from(&mut tileset),
        });
        tileset.set("firstgid", &first_gid.to_string());
        inlined.push(tileset);
    }
    map.children.splice(..0, inlined);
    Ok(map)
}

/// Reads a tileset or a template. Tiled opens a map that has lost one, so an empty one then stands in.
fn read_part(
    importer: &Importer<'_>,
    path: &Path,
    tag: &str,
    findings: &mut Findings,
) -> ImportResult<Element> {
    let text = importer.text(path);
    let length = text.as_ref().map_or(0, String::len);
    findings.files += 1;
    findings.bytes += length;
    if findings.files > MOST_FILES || findings.bytes > MOST_BYTES {
        return Err(format!(
            "a map refers to {MOST_FILES} files at most, of {} MiB in all",
            MOST_BYTES >> 20
        )
        .into());
    }
    // The crate copies a template into each object that uses it.
    if tag == "template" && length.saturating_mul(findings.template_uses) > PROPERTY_BYTES {
        return Err(format!(
            "its copies in the map's objects could take more than {} MiB",
            PROPERTY_BYTES >> 20
        )
        .into());
    }
    let part = text.and_then(|text| {
        let mut part = Element::parse(&text)?;
        if part.tag != tag {
            return Err(format!("this is no {tag} of Tiled's").into());
        }
        sanitise(&mut part, File { path, text: &text }, false, findings)?;
        Ok(part)
    });
    part.or_else(|refusal| {
        let loss = if tag == "template" {
            "its objects have only what the map gives them"
        } else {
            "its tiles are blank"
        };
        findings
            .warnings
            .push(format!("{}: {refusal}, so {loss}", path.display()));
        let mut empty = Element::new(tag);
        empty.set(
            "name",
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        );
        empty
            .children
            .extend((tag == "template").then(|| Element::new("object")));
        sanitise(&mut empty, File { path, text: "" }, false, findings).map(|()| empty)
    })
}

/// Makes the paths of a tileset's pictures start where the path of the tileset itself does.
fn rebase_pictures(element: &mut Element, tileset: &Path) {
    if let Some(source) = element.get("source").filter(|_| element.tag == "image") {
        element.set("source", &beside(tileset, source).to_string_lossy());
    }
    for child in &mut element.children {
        rebase_pictures(child, tileset);
    }
}

/// Gives a picture that is stored inside its file a path of its own.
fn take_picture(image: &mut Element, file: File<'_>, findings: &mut Findings) {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{stem} picture {}.stored", image.offset);
    let letters: Vec<_> = image
        .children_named("data")
        .flat_map(|data| data.text.bytes())
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    let bytes = base64::prelude::BASE64_STANDARD
        .decode(letters)
        .unwrap_or_default();
    findings
        .pictures
        .insert(tidy(&beside(file.path, &name)), bytes);
    image.children.clear();
    image.set("source", &name);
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
    file: File<'_>,
    is_in_map: bool,
    findings: &mut Findings,
) -> ImportResult<()> {
    // Tiled 1.9 alone wrote it so, and the crate lets a template's hide it.
    if let Some(class) = element
        .get("class")
        .filter(|_| element.tag == "object")
        .map(str::to_owned)
    {
        element.set("type", &class);
    }
    for color in ["backgroundcolor", "color", "tintcolor", "trans"] {
        if element
            .get(color)
            .is_some_and(|text| text.parse::<tiled::Color>().is_err())
        {
            element.remove(color);
        }
    }
    element.children.retain(|child| {
        child.tag != "property" || child.get("name").is_some_and(|name| !name.is_empty())
    });
    match &*element.tag {
        // The crate takes an element that it cannot read for a reference to a file.
        "tileset" if element.get("source").is_none() => {
            for name in ["tilecount", "columns"] {
                element.set(name, "0");
            }
            for name in ["tilewidth", "tileheight"] {
                element.or_set(name, "1");
            }
        }
        "image" => {
            match element.get("source").filter(|source| !source.is_empty()) {
                Some(source) => element.set("source", &source.replace('\\', "/")),
                None => take_picture(element, file, findings),
            }
            for name in ["width", "height"] {
                element.set(name, "0");
            }
        }
        "object" => {
            if let Some(template) = element.remove("template").filter(|_| is_in_map) {
                element.set("template", &template.replace('\\', "/"));
                findings.templates.insert(beside(file.path, &template));
                findings.template_uses += 1;
            }
        }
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
            ("object", id) if id.parse::<u32>().is_err() => element.set("value", "0"),
            ("object" | "class" | "list", _) => {}
            _ => element.set("type", "string"),
        },
        "layer" if is_in_map => {
            let cells = Cells::take_from(element, file.text)?;
            findings.cells.push(cells);
        }
        _ => {}
    }
    // The crate passes over what it does not know, and a layer in there would have cells here and none there.
    let holds_layers = is_in_map && matches!(&*element.tag, "map" | "group");
    element.children.retain(|child| {
        (holds_layers || !matches!(&*child.tag, "layer" | "group"))
            && child.tag != "map"
            && (child.tag != "image"
                || child.get("source").is_some_and(|source| !source.is_empty())
                || !child.children.is_empty())
            && child.tag.bytes().all(|byte| byte.is_ascii_lowercase())
            && !child.tag.is_empty()
    });
    let is_in_map = is_in_map && element.tag != "tileset";
    element
        .children
        .iter_mut()
        .try_for_each(|child| sanitise(child, file, is_in_map, findings))
}
