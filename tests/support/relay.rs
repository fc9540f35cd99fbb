//! Stands between a client and the test's own server, to count what travels and to break the connection.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Relay {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    bytes: usize,
    /// Breaks at the request that holds this text: in the middle of it, or with `true` once the server has answered.
    trap: Option<(&'static str, bool)>,
    is_sprung: bool,
    is_down: bool,
    /// Takes requests, and passes nothing on.
    is_silent: bool,
}

impl Relay {
    pub fn to(server: &crate::Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = server.address.clone();
        let relay = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = relay.state.clone();
        std::thread::spawn(move || {
            for (client, server) in listener
                .incoming()
                .filter_map(|client| client.ok().zip(TcpStream::connect(&address).ok()))
            {
                for (from, to, is_request) in [(&client, &server, true), (&server, &client, false)]
                {
                    let from = from.try_clone().unwrap();
                    let to = to.try_clone().unwrap();
                    let state = state.clone();
                    std::thread::spawn(move || pass_on(from, to, is_request, &state));
                }
            }
        });
        relay
    }

    /// In both directions, since it was last asked.
    pub fn take_count(&self) -> usize {
        std::mem::take(&mut self.state.lock().unwrap().bytes)
    }

    /// It stays down until [`Self::mend`].
    pub fn break_at(&self, request: &'static str, lets_it_arrive: bool) {
        self.state.lock().unwrap().trap = Some((request, lets_it_arrive));
    }

    /// Like a server that has hung, until [`Self::mend`].
    pub fn fall_silent(&self) {
        self.state.lock().unwrap().is_silent = true;
    }

    pub fn mend(&self) {
        *self.state.lock().unwrap() = State::default();
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, is_request: bool, state: &Mutex<State>) {
    let mut buffer = vec![0; 1 << 16];
    to.set_nodelay(true).unwrap();
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let (mut bytes, mut state) = (&buffer[..count], state.lock().unwrap());
        state.bytes += count;
        if state.is_silent {
            continue;
        }
        state.is_down |= state.is_sprung && !is_request;
        if state.is_down {
            break;
        }
        if let Some((text, lets_it_arrive)) = state.trap.filter(|_| is_request)
            && String::from_utf8_lossy(bytes).contains(text)
        {
            state.is_sprung = true;
            state.is_down = !lets_it_arrive;
            bytes = &bytes[..count - usize::from(!lets_it_arrive)];
        }
        let is_down = state.is_down;
        drop(state);
        if to.write_all(bytes).is_err() || is_down {
            break;
        }
    }
    let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
}
