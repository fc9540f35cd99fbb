//! Real headless Chromium, through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use reqwest::blocking::Client;
use serde_json::{Value as Json, json};

pub struct Browser {
    driver: Child,
    client: Client,
    /// The address of its session.
    session: String,
}

impl Browser {
    /// With a view of this many CSS pixels. One that is taller than it is wide is a phone, at twice the density.
    pub fn new(width: u32, height: u32) -> Self {
        let driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut driver = driver.expect("chromedriver is needed; ./dev test installs it");
        let mut lines = BufReader::new(driver.stdout.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")))
            .unwrap();
        std::thread::spawn(|| lines.count());
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(Duration::from_secs(300));
        let mut browser = Self {
            driver,
            client: client.build().unwrap(),
            session: format!("http://127.0.0.1:{port}/session"),
        };

        let mut flags = vec![
            "--headless",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
        ];
        // It does not start as root without this.
        if Command::new("id").arg("-u").output().unwrap().stdout == b"0\n" {
            flags.push("--no-sandbox");
        }
        // An emulated density alone does not reach a canvas's size in pixels.
        let is_phone = height > width;
        if is_phone {
            flags.push("--force-device-scale-factor=2");
        }
        let wanted =
            json!({"goog:chromeOptions": {"args": flags}, "timeouts": {"script": 240_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        let view = json!({"width": width, "height": height, "deviceScaleFactor": if is_phone { 2 } else { 1 }, "mobile": is_phone});
        browser.devtools("Emulation.setDeviceMetricsOverride", view);
        browser.devtools(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": is_phone, "maxTouchPoints": 5}),
        );
        browser
    }

    /// A command of WebDriver, by its route within the session.
    #[track_caller]
    pub fn post(&self, route: &str, body: Json) -> Json {
        let answer = self
            .client
            .post(format!("{}{route}", self.session))
            .json(&body)
            .send()
            .unwrap();
        let (status, value) = (
            answer.status(),
            answer.json::<Json>().unwrap()["value"].take(),
        );
        assert!(status.is_success(), "{route} {body}: {}", value["message"]);
        value
    }

    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Json) -> Json {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": parameters}),
        )
    }

    /// Runs a script at the start of every page from now on.
    pub fn prepare_pages(&self, script: &str) -> &Self {
        self.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": script}),
        );
        self
    }

    /// Goes to a page, and into its frame if it has one.
    pub fn go(&self, url: &str) -> &Self {
        self.post("/url", json!({"url": url}));
        if self.eval("frames.length") == 1 {
            self.post("/frame", json!({"id": 0}));
        }
        self
    }

    /// Like [`Self::go`], and waits for the game's first frame.
    #[track_caller]
    pub fn play(&self, url: &str) -> &Self {
        self.go(url).wait_until("window.dungeon")
    }

    #[track_caller]
    pub fn eval(&self, expression: &str) -> Json {
        self.post(
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    /// The bound only keeps a failure from hanging.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) -> &Self {
        let start = Instant::now();
        while self.eval(&format!("Boolean({expression})")) != true {
            assert!(start.elapsed().as_secs() < 90, "gave up waiting until {expression}: {}", self.eval("[document.body.innerText, JSON.stringify(window.dungeon?.state()).slice(0, 200)]"));
            std::thread::sleep(Duration::from_millis(20));
        }
        self
    }

    /// Waits until the page shows these words.
    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        self.wait_until(&format!(
            "document.body.innerText.includes({})",
            json!(words)
        ))
    }

    /// Waits until this holds of the game's state, whose keys are its names.
    #[track_caller]
    pub fn reaches(&self, condition: &str) -> &Self {
        self.wait_until(&format!(
            "(({{mode, map, x, y, won, menu, tick, party, actors}}) => {condition})(dungeon.state())"
        ))
    }

    /// Lets the game go on by this many ticks.
    pub fn pass(&self, ticks: u64) -> &Self {
        let now = self.eval("dungeon.state().tick").as_u64().unwrap();
        // A new game starts its count again.
        self.reaches(&format!("tick >= {} || tick < {now}", now + ticks))
    }

    /// Presses each of these keys, such as `ArrowDown Enter`, and lets a step pass after it.
    pub fn keys(&self, keys: &str) -> &Self {
        for key in keys.split(' ') {
            let code = [
                "Enter",
                "Escape",
                "ArrowLeft",
                "ArrowUp",
                "ArrowRight",
                "ArrowDown",
                "F4",
                "Tab",
            ]
            .iter()
            .position(|name| *name == key)
            .unwrap();
            let value = [
                "\u{E006}", "\u{E00C}", "\u{E012}", "\u{E013}", "\u{E014}", "\u{E015}", "\u{E034}",
                "\u{E004}",
            ][code];
            let actions = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": value}));
            self.post(
                "/actions",
                json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
            );
            // Time stands still while a report is written.
            if key != "F4" {
                self.pass(24);
            }
        }
        self
    }

    /// Puts a finger down, or with `None` lifts it.
    pub fn touch(&self, point: Option<(f32, f32)>) -> &Self {
        let points: Vec<_> = point.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        let kind = if point.is_some() {
            "touchStart"
        } else {
            "touchEnd"
        };
        self.devtools(
            "Input.dispatchTouchEvent",
            json!({"type": kind, "touchPoints": points}),
        );
        self
    }

    pub fn tap(&self, point: (f32, f32)) -> &Self {
        self.touch(Some(point)).touch(None).pass(24)
    }

    /// Does something of WebDriver's, such as `click`, to the element with this id.
    pub fn on_element(&self, id: &str, deed: &str, body: Json) -> &Self {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": format!("#{id}")}),
        );
        let element = found
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .as_str()
            .unwrap();
        self.post(&format!("/element/{element}/{deed}"), body);
        self
    }

    /// If `DUNGEON_SCREENSHOTS` names a folder, it is also written there.
    pub fn screenshot(&self, name: &str) -> image::RgbaImage {
        let shot = self.devtools("Page.captureScreenshot", json!({}));
        let png = base64::engine::general_purpose::STANDARD
            .decode(shot["data"].as_str().unwrap())
            .unwrap();
        if let Some(folder) = std::env::var_os("DUNGEON_SCREENSHOTS") {
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}.png")),
                &png,
            )
            .unwrap();
        }
        image::load_from_memory(&png).unwrap().into_rgba8()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.client.delete(&self.session).send();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
