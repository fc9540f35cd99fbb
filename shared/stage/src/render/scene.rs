//! What to draw. Positions here are in the map's own pixels.

use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::{
    ActorKey, Animation, Area, Content, Image, Map, Name, Position, Resolver, Size, Surface,
    same_name,
};
use egui::{Pos2, Rect, Vec2, pos2, vec2};

pub struct Scene<'a> {
    pub(super) content: &'a Content,
    pub(super) map_name: &'a Name,
    pub(super) map: &'a Map,
    pub camera: Camera,
    /// How many times animated tiles have changed their frame.
    pub frame: u64,
    /// Their order does not matter.
    pub sprites: Vec<Sprite<'a>>,
    /// Draws every layer but this one fainter.
    pub spotlight: Option<usize>,
    /// Whether layers scroll at the speed of their `Parallax`, as they do in play.
    pub has_parallax: bool,
    /// Whether it draws the layers that are `Editor Only`.
    pub shows_markers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// What is at the top left of the view.
    pub corner: Pos2,
    /// How many pixels of the screen one of the map's takes.
    pub zoom: f32,
}

#[derive(Clone, Copy)]
pub struct Sprite<'a> {
    pub image: &'a Arc<Image>,
    pub rect: Rect,
    /// At a tie, the one that is lower on the screen is in front.
    pub z_index: i32,
    pub opacity: f32,
}

/// An actor where the document puts it, before any play. It holds until the actors or the images change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedActor {
    pub key: ActorKey,
    pub area: Area,
    pub animation: Animation,
    pub z_index: i32,
    pub is_hidden: bool,
    /// This follows from `animation`. It is looked up once, since thousands of actors can be in view.
    images: Vec<Option<Arc<Image>>>,
    /// The image of one that does not move, with its size, so that drawing it follows no pointer.
    still: Option<(Arc<Image>, Size)>,
}

impl<'a> Scene<'a> {
    /// The layers of one of `content`'s maps, with first frames and no sprites.
    pub fn new(content: &'a Content, map_name: &'a Name, map: &'a Map, camera: Camera) -> Self {
        Self {
            content,
            map_name,
            map,
            camera,
            frame: 0,
            sprites: Vec::new(),
            spotlight: None,
            has_parallax: false,
            shows_markers: false,
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            corner: Pos2::ZERO,
            zoom: 1.0,
        }
    }
}

impl Camera {
    /// With `centre` in the middle of a view of `view_pixels`, and the map's pixels on the screen's.
    pub fn centred(centre: Pos2, zoom: f32, view_pixels: Vec2) -> Self {
        Self {
            corner: (centre * zoom - view_pixels / 2.0).round() / zoom,
            zoom,
        }
    }

    /// It is measured in pixels from the top left of the view.
    pub fn view_from_map(self, point: Pos2) -> Vec2 {
        (point - self.corner) * self.zoom
    }

    pub fn map_from_view(self, pixels: Vec2) -> Pos2 {
        self.corner + pixels / self.zoom
    }

    pub fn cell_from_view(self, pixels: Vec2, tile_size: u32) -> Position {
        let cell = (self.map_from_view(pixels) / tile_size as f32).floor();
        Position::new(cell.x as i32, cell.y as i32)
    }
}

impl<'a> Sprite<'a> {
    /// An actor of one cell shows its image at its own size, standing on the middle of the cell's bottom edge.
    /// A larger actor's image is stretched over its cells.
    pub(crate) fn of_actor(
        image: &'a Arc<Image>,
        area: Area,
        tile_size: u32,
        z_index: i32,
    ) -> Self {
        Self::of_size(image, image.size(), area, tile_size, z_index)
    }

    #[inline]
    fn of_size(
        image: &'a Arc<Image>,
        size: Size,
        area: Area,
        tile_size: u32,
        z_index: i32,
    ) -> Self {
        let cells = rect_from_area(area, tile_size);
        let natural = vec2(size.width as f32, size.height as f32);
        let standing = Rect::from_min_size(
            pos2(
                (cells.center().x - natural.x / 2.0).floor(),
                cells.bottom() - natural.y,
            ),
            natural,
        );
        Self {
            image,
            rect: if area.size == Size::ONE {
                standing
            } else {
                cells
            },
            z_index,
            opacity: 1.0,
        }
    }
}

#[inline]
pub(crate) fn rect_from_area(area: Area, tile_size: u32) -> Rect {
    let size = vec2(area.size.width as f32, area.size.height as f32);
    Rect::from_min_size(pos2(area.origin.x as f32, area.origin.y as f32), size) * tile_size as f32
}

impl PlacedActor {
    /// The actors of a map in drawing order, so that the last one under a point is the one that a click means.
    pub fn all_on(content: &Content, map: &str) -> Vec<Self> {
        let resolver = Resolver::new(content);
        let here = content
            .actors()
            .filter(|(_, own)| own.place().is_some_and(|(name, _)| same_name(name, map)));
        let placed = |(key, own)| {
            let traits = resolver.traits(own);
            let animations = traits.get(&actor::ANIMATIONS);
            let facing = traits.get(&actor::FACING);
            let sprite = traits.get(&actor::SPRITE);
            let animation = Animation::for_state(&animations, "idle", &facing)
                .unwrap_or(&sprite)
                .clone();
            let frames = animation.frames().iter();
            let images: Vec<_> = frames.map(|frame| content.image(frame).cloned()).collect();
            Some(Self {
                key,
                area: traits.footprint()?.1,
                still: match &images[..] {
                    [Some(only)] => Some((only.clone(), only.size())),
                    _ => None,
                },
                images,
                animation,
                z_index: traits.get(&actor::Z_INDEX),
                is_hidden: traits.get(&actor::HIDDEN),
            })
        };
        let mut actors: Vec<_> = here.filter_map(placed).collect();
        actors.sort_by_key(|actor| (actor.z_index, actor.area.last().y));
        actors
    }

    /// `None` if it has no image to show.
    #[inline]
    pub fn sprite(&self, tile_size: u32, frame: u64) -> Option<Sprite<'_>> {
        if let Some((image, size)) = &self.still {
            return Some(Sprite::of_size(
                image,
                *size,
                self.area,
                tile_size,
                self.z_index,
            ));
        }
        let image = self.images[frame.checked_rem(self.images.len() as u64)? as usize].as_ref()?;
        Some(Sprite::of_actor(image, self.area, tile_size, self.z_index))
    }

    /// Whether it would cover a pixel. One that would not could only flicker.
    #[inline]
    pub fn shows_at(&self, camera: Camera, tile_size: u32) -> bool {
        (self.area.size.width.max(self.area.size.height) * tile_size) as f32 * camera.zoom >= 1.0
    }
}
