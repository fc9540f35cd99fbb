//! The flags that say which home a program works in, and as whom.

use std::path::PathBuf;
use std::sync::Arc;

use dungeon_content::Name;

use crate::{Home, LocalStore, RemoteStore, ServerUrl, Store};

#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Connection {
    /// The folder of slots and releases [default: the platform's data folder]
    #[arg(long, global = true, env = "DUNGEON_HOME", value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Whose slots to use [default: the login name, or whoever last signed in to the server]
    #[arg(long, global = true, env = "DUNGEON_USER", value_name = "NAME")]
    pub user: Option<Name>,
    /// Use the slots and releases of this dungeon-server
    #[arg(long, global = true, env = "DUNGEON_SERVER", value_name = "URL")]
    pub server: Option<ServerUrl>,
}

impl Connection {
    /// Nothing is read or sent until the store is used, apart from the kept token.
    pub fn store(&self) -> Arc<dyn Store> {
        match self.remote() {
            Some(store) => Arc::new(store),
            None => Arc::new(LocalStore::new(
                Home::new(self.home.clone()),
                self.user.clone().unwrap_or_else(Home::login_name),
            )),
        }
    }

    /// The store, if it is a server's. `DUNGEON_TOKEN` overrides the kept token.
    pub fn remote(&self) -> Option<RemoteStore> {
        let store = RemoteStore::new(
            Home::new(self.home.clone()),
            self.server.clone()?,
            self.user.clone(),
        );
        Some(
            match std::env::var("DUNGEON_TOKEN")
                .ok()
                .filter(|token| !token.is_empty())
            {
                Some(token) => store.with_token(token),
                None => store,
            },
        )
    }
}
