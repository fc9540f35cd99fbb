//! A web host as plain as itch.io: an uploaded zip under a deep path, in a frame, with no special header.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub const FRAMED_FOLDER: &str = "/html/8675309/Upload%201/";

pub struct Host {
    address: String,
    site: Arc<Mutex<Site>>,
}

#[derive(Default)]
struct Site {
    files: HashMap<String, Vec<u8>>,
    requests: Vec<String>,
}

impl Host {
    pub fn of(zip: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = Self {
            address: listener.local_addr().unwrap().to_string(),
            site: Arc::default(),
        };
        host.upload(zip);
        let site = host.site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = site.clone();
                std::thread::spawn(move || answer(stream, &site));
            }
        });
        host
    }

    /// Replaces the game.
    pub fn upload(&self, zip: &Path) {
        let mut zip = zip::ZipArchive::new(std::fs::File::open(zip).unwrap()).unwrap();
        let files = &mut self.site.lock().unwrap().files;
        files.clear();
        for index in 0..zip.len() {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            files.insert(String::from_utf8_lossy(file.name_raw()).into_owned(), bytes);
        }
    }

    /// Loses the files whose names end so.
    pub fn lose(&self, ending: &str) {
        self.site
            .lock()
            .unwrap()
            .files
            .retain(|name, _| !name.ends_with(ending));
    }

    pub fn file(&self, name: &str) -> Vec<u8> {
        self.site.lock().unwrap().files[name].clone()
    }

    /// The names of the game's files that have been asked for.
    pub fn requests(&self) -> Vec<String> {
        self.site.lock().unwrap().requests.clone()
    }

    /// Of the page round the frame.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

fn answer(mut stream: TcpStream, site: &Mutex<Site>) -> Option<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let header: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = header.first()?.split(' ').nth(1)?;
    let body = match path.strip_prefix(FRAMED_FOLDER) {
        Some(name) => {
            let mut site = site.lock().unwrap();
            site.requests.push(name.to_owned());
            site.files.get(name).cloned()
        }
        None => (path == "/").then(|| {
            format!(r#"<!doctype html><meta name="viewport" content="width=device-width"><iframe src="{FRAMED_FOLDER}index.html" allow="fullscreen; gamepad" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>"#).into_bytes()
        }),
    };
    let media_type = match path.rsplit('.').next() {
        Some("html" | "/") => "text/html",
        Some("js") => "text/javascript",
        _ => "application/octet-stream",
    };
    let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    let header = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[header.as_bytes(), &body].concat()).ok()
}
