//! What a shipped game is known by.

use std::sync::Arc;

use crate::property::{actor, game};
use crate::{Animation, Content, Image, Resolver, fold};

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
        fold(&self.title()).into_owned()
    }

    /// The leader, as it looks from the front.
    #[doc(hidden)]
    pub fn icon(&self) -> Option<&Arc<Image>> {
        let resolver = Resolver::new(self);
        let leader = resolver.traits(self.actor(self.leader()?)?);
        let sprite = leader.get(&actor::SPRITE);
        let animations = leader.get(&actor::ANIMATIONS);
        let front = Animation::for_state(&animations, "idle", "down").unwrap_or(&sprite);
        self.image(front.frame(0)?)
    }
}
