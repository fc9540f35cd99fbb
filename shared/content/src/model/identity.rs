//! What a shipped game is known by.

use std::sync::Arc;

use crate::assets::Asset;
use crate::property::{actor, game};
use crate::{Animation, Content, Image, Resolver, fold, pictures};

impl Content {
    /// The game's Title, or `Dungeon` if it has none.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let title = self.settings.get(&game::TITLE);
        match title.trim() {
            "" => "Dungeon".to_owned(),
            title => title.to_owned(),
        }
    }

    /// What browsers and exported games keep its saves under.
    #[doc(hidden)]
    pub fn id(&self) -> String {
        match self.settings.get(&game::ID).trim() {
            "" => fold(&self.title()).into_owned(),
            id => fold(id).into_owned(),
        }
    }

    /// The picture or the image that its Icon names, or else the leader.
    #[doc(hidden)]
    pub fn icon(&self) -> Option<Arc<Image>> {
        let name = self.settings.get(&game::ICON);
        let picture = self.asset(Asset::Picture, &name);
        let picture = picture.and_then(|(_, data)| pictures::decode(data.bytes().ok()?).ok());
        let image = || self.image(name.trim()).or(self.leader_image()).cloned();
        picture.map(Arc::new).or_else(image)
    }

    /// As it looks from the front.
    fn leader_image(&self) -> Option<&Arc<Image>> {
        let resolver = Resolver::new(self);
        let leader = resolver.traits(self.actor(self.leader()?)?);
        let sprite = leader.get(&actor::SPRITE);
        let animations = leader.get(&actor::ANIMATIONS);
        let front = Animation::for_state(&animations, "idle", "down").unwrap_or(&sprite);
        self.image(front.frame(0)?)
    }
}
