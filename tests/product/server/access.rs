//! Who may do what.

use dungeon_slots::{Manifest, Release, Sample, Store};

use super::*;

/// Every route behind a token, with the status that another user gets when it names something of joy's.
const ROUTES: [(&str, u16); 41] = [
    ("GET /api/me", 200),
    ("GET /api/slots", 200),
    ("GET /api/deleted-slots", 200),
    ("GET /api/slots/secret", 404),
    ("GET /api/slots/secret/stamp", 404),
    ("GET /api/slots/secret/history", 404),
    ("GET /api/slots/secret/history/1", 404),
    ("POST /api/slots/secret/save", 400),
    ("POST /api/slots/secret/restore", 404),
    ("POST /api/slots/secret/rename", 404),
    ("DELETE /api/slots/secret", 404),
    ("GET /api/releases/alpha/stamp", 200),
    ("GET /api/releases/alpha/history", 200),
    ("GET /api/releases/alpha/history/1", 200),
    ("POST /api/missing", 200),
    ("POST /api/contents", 404),
    ("POST /api/publish", 403),
    ("POST /api/rollback", 403),
    ("GET /api/news", 200),
    ("POST /api/game", 404),
    ("POST /api/game/contents", 400),
    ("GET /api/slots/secret/standing/alpha", 404),
    ("GET /api/offers", 200),
    ("POST /api/offers", 404),
    ("POST /api/offers/1/decline", 403),
    ("POST /api/offers/1/withdraw", 404),
    ("POST /api/accept", 403),
    ("GET /api/slots/secret/sharing", 404),
    ("POST /api/slots/secret/sharing", 404),
    ("POST /api/slots/secret/link", 404),
    ("POST /api/slots/secret/revoke", 404),
    ("GET /api/shared", 200),
    ("GET /api/reports", 200),
    ("POST /api/reports", 404),
    ("GET /api/reports/1", 404),
    ("POST /api/reports/1/answer", 404),
    ("GET /api/usage", 403),
    ("POST /api/quota", 403),
    ("POST /api/prune", 403),
    ("POST /api/backup", 403),
    ("POST /api/logout", 200),
];

fn login(server: &Server, user: &str, password: &str) -> reqwest::blocking::RequestBuilder {
    server
        .request("POST /api/login")
        .json(&json!({"user": user, "password": password}))
}

#[test]
fn every_route_refuses_the_wrong_user() {
    let sandbox = Sandbox::served(&[]);
    let server = sandbox.server();
    let joy = sandbox.client("joy");
    let game = game_with("plans.txt", "joy's secret");
    put(&*joy, "secret", &game);
    let hash = json!(Manifest::of(&game))["plans.txt"].clone();
    let (team, secret) = (joy.team().unwrap(), name("secret"));
    let report = crate::team::report_on(
        &dungeon_content::Stored::read(game.clone()).unwrap(),
        "secret",
    );
    team.offer(&secret, Release::Alpha, "secret").unwrap();
    team.send_report(&"slot:secret".parse().unwrap(), &report)
        .unwrap();
    server.token("sam");
    team.share(&secret, &name("sam"), true).unwrap();
    let link = team.add_link(&secret, 1).unwrap();
    let body = json!({
        "user": "joy", "slot": "secret", "name": "stolen", "version": 1, "hashes": [hash], "bytes": 0, "allow_problems": true,
        "game": {"offer": 1}, "offer": 1, "note": "", "shared": true, "days": 1, "token": link.token, "closed": true,
        "on": "shared:joy/secret", "report": report,
    });
    let stranger = server.token("stranger");
    for game in [
        json!({"offer": 1}),
        json!({"offer_base": 1}),
        json!({"report": 1}),
        json!({"shared": {"owner": "joy", "slot": "secret"}}),
        json!({"slot_base": ["secret", "alpha"]}),
    ] {
        let body = json!({"game": game, "version": link.token, "hashes": [hash]});
        for route in ["POST /api/game", "POST /api/game/contents"] {
            assert_eq!(
                send(server.request(route).json(&body).bearer_auth(&stranger)).0,
                404,
                "{route} {game}"
            );
        }
    }
    for route in [
        "GET /play/{}",
        "GET /play/{}/",
        "GET /play/{}/index.html",
        "POST /play/{}/report",
    ] {
        let guess = route.replace("{}", hash.as_str().unwrap());
        assert_eq!(send(server.request(&guess).json(&report)).0, 404, "{route}");
    }
    let (guest, revoked) = (server.token("guest"), server.token("admin"));
    server.user("revoke admin").succeeded();
    for (route, status) in ROUTES {
        assert_eq!(send(server.request(route).json(&body)).0, 401, "{route}");
        for token in ["", "nonsense", &revoked, &link.token.to_string()] {
            assert_eq!(
                send(server.request(route).json(&body).bearer_auth(token)).0,
                401,
                "{route}"
            );
        }
        let answer = send(server.request(route).json(&body).bearer_auth(&guest));
        assert!(
            answer.0 == status && (status != 200 || !answer.1.contains("secret")),
            "{route}: {answer:?}"
        );
        assert!(
            route != "POST /api/missing" || answer.1.contains(hash.as_str().unwrap()),
            "it gave away what joy has"
        );
    }
    assert_eq!(
        send(server.request("GET /api/me").bearer_auth(&guest)).0,
        401
    );
    // A publisher has no more right to another's slot, and a save reaches only the caller's own.
    assert_eq!(
        send(
            server
                .request("POST /api/publish")
                .json(&body)
                .bearer_auth(server.token("admin"))
        )
        .0,
        404
    );
    put(&*sandbox.client("guest"), "secret", &Sample::EMPTY.files());
    assert!(
        joy.read(&crate::store::slot("secret")).unwrap() == game
            && joy.history(&crate::store::slot("secret")).unwrap().len() == 1
    );
    assert_eq!(
        sandbox.open("joy", "public:alpha").files(),
        &Sample::STARTER.files()
    );

    let as_joy = server
        .request("POST /api/publish")
        .bearer_auth(server.token("joy"));
    assert_eq!(
        send(as_joy.json(&json!({"slot": "secret", "release": "official"}))).0,
        200
    );
    assert_eq!(
        joy.read(&dungeon_slots::Place::Release(Release::Official))
            .unwrap(),
        game
    );
}

#[test]
fn the_wrong_user_is_tried_on_every_route_that_the_manual_has() {
    let manual = include_str!("../../../docs/server.md");
    for route in manual
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
    {
        let route = route
            .replace("GAME", "slots/SLOT")
            .replace("SLOT", "secret")
            .replace("RELEASE", "alpha")
            .replace("/N", "/1");
        let is_tried =
            route == "POST /api/login" || ROUTES.iter().any(|(tried, _)| *tried == route);
        assert!(is_tried || !route.contains(" /api/"), "{route}");
    }
}

#[test]
fn passwords_and_tokens_are_stored_hashed_and_guessing_is_slowed() {
    let sandbox = Sandbox::served(&[]);
    let server = sandbox.server();
    for password in ["", "admin"] {
        assert_eq!(send(login(server, "admin", password)).0, 401);
    }
    let token = server.token("joy");
    let stored =
        String::from_utf8_lossy(&std::fs::read(sandbox.path("home/accounts.sqlite")).unwrap())
            .into_owned();
    assert!(
        stored.contains("$argon2id$") && !stored.contains(PASSWORD) && !stored.contains(&token)
    );
    server
        .user("add JOY --password-stdin")
        .refused(1, "already a user");
    assert_eq!(server.user("list").stdout, "joy\tpublisher\t1\n");
    server.user("password joy --password-stdin").succeeded();
    assert_eq!(
        send(server.request("GET /api/slots").bearer_auth(token)).0,
        401
    );

    let guess = |number| {
        send(login(server, "Joy", "a guess").header("X-Forwarded-For", format!("10.0.0.{number}")))
            .0
    };
    assert_eq!(
        [1, 2, 3, 4, 5, 6].map(guess),
        [401, 401, 401, 401, 401, 429]
    );
    assert!(
        login(server, "joy", PASSWORD)
            .send()
            .unwrap()
            .headers()
            .contains_key("Retry-After")
    );
    let other = server.token("guest");
    server.user("remove guest").succeeded();
    assert_eq!(
        send(server.request("GET /api/slots").bearer_auth(other)).0,
        401
    );
}

#[test]
fn a_token_expires() {
    let sandbox = Sandbox::served(&["--token-seconds", "1000"]);
    let joy = sandbox.client("joy");
    let accounts = rusqlite::Connection::open(sandbox.path("home/accounts.sqlite")).unwrap();
    let age = |seconds: u32| {
        accounts
            .execute("UPDATE tokens SET expires = expires - ?", [seconds])
            .map(|_| joy.slots())
            .unwrap()
    };
    assert!(age(500).is_ok());
    assert_eq!(
        age(500).unwrap_err().to_string(),
        "the sign-in has expired or was revoked"
    );
}

#[test]
fn login_keeps_a_token_that_the_environment_overrides() {
    let sandbox = Sandbox::served(&[]);
    let joy = sandbox.server().token("joy");
    sandbox
        .server()
        .user("add guest --password-stdin")
        .succeeded();
    let login = |password: &str| {
        Outcome::of(
            assert_cmd::Command::from(sandbox.command("login --password-stdin"))
                .write_stdin(password),
        )
    };
    sandbox
        .dungeon("slots list")
        .refused(1, "login --password-stdin");
    login("wrong\n").refused(1, "the name or the password is wrong");
    login(&format!("{PASSWORD}\r\n")).succeeded();
    sandbox.dungeon("copy public:alpha slot:draft").succeeded();
    assert!(
        sandbox
            .path(&Sandbox::slot_file("guest", "draft", "game.json"))
            .exists()
            && !sandbox.read("client/logins.json").contains(PASSWORD)
    );
    #[cfg(unix)]
    for file in ["client/logins.json", "home/accounts.sqlite"] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&sandbox.path(file).metadata().unwrap()) & 0o077,
            0,
            "{file}"
        );
    }
    assert_eq!(
        Outcome::of(
            assert_cmd::Command::from(sandbox.command("slots list")).env("DUNGEON_TOKEN", joy)
        )
        .succeeded()
        .stdout,
        ""
    );
    sandbox.dungeon("logout").succeeded();
    assert!(
        sandbox
            .server()
            .user("list")
            .stdout
            .contains("guest\tdesigner\t0")
    );
}

#[test]
fn no_path_or_name_leads_out_of_its_folder() {
    let sandbox = Sandbox::served(&[]);
    let (server, assets) = (sandbox.server(), "/public/alpha/Dungeon/assets");
    put(
        &*sandbox.client("joy"),
        "secret",
        &game_with("plans.txt", "precious"),
    );
    for file in [
        "home/public/alpha/Dungeon/beside.txt",
        "home/public/alpha/Dungeon/assets/.hidden",
        "home/public/GE/pad.txt",
        "outside.txt",
    ] {
        sandbox.write(file, "precious");
    }
    let token = server.token("guest");
    put(&*sandbox.client("guest"), "mine", two_rooms().files());
    #[cfg(unix)]
    for (target, link) in [
        ("outside.txt", "home/public/alpha/Dungeon/assets/link.txt"),
        ("outside.txt", "home/public/GE/link.txt"),
        (
            "outside.txt",
            &Sandbox::slot_file("guest", "mine", "link.txt"),
        ),
        (
            &Sandbox::slot_file("joy", "secret", ""),
            "home/public/alpha/Dungeon/assets/folder",
        ),
        (
            "home/local-private/users/joy/Dungeon/saves/secret",
            "home/local-private/users/guest/Dungeon/saves/linked",
        ),
    ] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    let outside = sandbox.path("outside.txt").display().to_string();
    let public = [
        "../beside.txt",
        "%2e%2e/beside.txt",
        "..%2Fbeside.txt",
        "%252e%252e/beside.txt",
        "..%5Cbeside.txt",
        ".hidden",
        "link.txt",
        "folder/plans.txt",
        "game.json%00",
        &outside,
    ];
    let private = [
        "..",
        "%2e%2e%2f%2e%2e%2f%2e%2e%2fjoy%2fDungeon%2fsaves%2fsecret",
        "linked",
        "linked/history",
        "%ff",
    ];
    let others = [
        "/public/../home.json",
        "/public/alpha/Dungeon/beside.txt",
        "/home.json",
        "/accounts.sqlite",
        "/public/GE/pad.txt",
    ];
    let refuses = |path: &str| {
        let answer = get_verbatim(server, path, &token);
        let home = sandbox.path("home").display().to_string();
        assert!(
            answer.starts_with("HTTP/1.1 4")
                && !answer.contains("precious")
                && !answer.contains(&home),
            "{path}: {answer}"
        );
    };
    for path in &public {
        refuses(&format!("{assets}/{path}"));
    }
    for path in &private {
        refuses(&format!("/api/slots/{path}"));
    }
    others.into_iter().for_each(refuses);
    let mine = sandbox
        .client("guest")
        .read(&crate::store::slot("mine"))
        .unwrap();
    assert!(
        mine.values()
            .flat_map(|data| data.bytes())
            .all(|bytes| *bytes != "precious")
    );

    sandbox.write("home/home.json", r#"{"ge_paths": true}"#);
    assert_eq!(
        send(server.request("GET /public/GE/pad.txt")),
        (200, "precious".to_owned())
    );
    [
        "/public/GE/link.txt",
        "/public/GE/../alpha/Dungeon/beside.txt",
        "/public/GE/%2e%2e/%2e%2e/home.json",
    ]
    .into_iter()
    .for_each(refuses);
}

/// A save's body, made by hand as the manual describes it.
fn bundle(head: &Value, claimed_length: u64, contents: &[u8]) -> Vec<u8> {
    let head = head.to_string();
    let parts = [
        &(head.len() as u64).to_le_bytes(),
        head.as_bytes(),
        &claimed_length.to_le_bytes(),
        contents,
    ];
    zstd::encode_all(parts.concat().as_slice(), 1).unwrap()
}

#[test]
fn a_save_is_refused_for_a_bad_path_another_users_contents_or_its_size() {
    let sandbox = Sandbox::served(&["--largest-game", "1"]);
    let server = sandbox.server();
    let token = sandbox.server().token("guest");
    let secret = game_with("game.json", "{ }");
    put(&*sandbox.client("joy"), "secret", &secret);
    let [own, joys] = [&game_with("game.json", "{}"), &secret]
        .map(|game| json!(Manifest::of(game))["game.json"].clone());
    let save = |body: Vec<u8>| {
        send(
            server
                .request("POST /api/slots/mine/save")
                .bearer_auth(&token)
                .body(body),
        )
    };
    let with = |path: &str, hash: &Value| json!({"mode": "replace", "files": {"game.json": own, path: hash}});
    for path in [
        "../x",
        "/x",
        "a/../../x",
        "..\\x",
        "a\\..\\x",
        "C:/x",
        ".git/config",
        "a//b",
        "a\u{0}",
        "",
    ] {
        let (status, text) = save(bundle(&with(path, &own), 2, b"{}"));
        assert!(
            status == 400 && text.contains("is not a path"),
            "{path}: {text}"
        );
    }
    assert!(
        save(bundle(&with("x", &joys), 2, b"{}"))
            .1
            .contains("does not bring it")
    );
    assert_eq!(save(bundle(&with("x", &own), u64::MAX, b"{}")).0, 413);
    assert_eq!(
        save(bundle(&with("x", &own), 2 << 20, &vec![0; 2 << 20])).0,
        413
    );
    assert_eq!(
        send(server.request("POST /api/login").body("x".repeat(9000))).0,
        413
    );
    assert!(sandbox.store("guest").slots().unwrap().is_empty());
    assert_eq!(save(bundle(&with("x", &own), 2, b"{}")).0, 200);

    let guest = sandbox.client("guest");
    let grow = |file: &str| {
        guest.save_slot(
            &name("mine"),
            &crate::store::writing(file, &file.repeat(600_000)),
        )
    };
    assert!(grow("a").is_ok());
    for file in ["b", "cc"] {
        assert_eq!(
            grow(file).unwrap_err().to_string(),
            "a game on this server has 1 MiB at most"
        );
    }
}

#[test]
fn a_client_refuses_a_path_or_a_file_that_a_server_should_not_send() {
    let sandbox = Sandbox::default();
    let hash = json!(Manifest::of(&game_with("game.json", "{}")))["game.json"].clone();
    let paths = [
        "../escaped.txt",
        "/escaped.txt",
        "a/../../escaped.txt",
        "..\\escaped.txt",
        ".git/hooks/x",
    ];
    for (path, contents, words) in paths
        .map(|path| (path, "{}", "is not a path"))
        .into_iter()
        .chain([("a.txt", "other", "is not the file")])
    {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let listing = json!({"hash": hash, "files": {"game.json": hash, path: hash}});
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut request = [0; 4096];
                let count = stream.read(&mut request).unwrap();
                let body = if String::from_utf8_lossy(&request[..count]).contains("?raw") {
                    contents.to_owned()
                } else {
                    listing.to_string()
                };
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
            }
        });
        sandbox
            .dungeon(&format!("copy http://{address}/public/alpha copied"))
            .refused(1, words);
        assert!(!sandbox.path("copied").exists() && !sandbox.path("escaped.txt").exists());
    }
}
