//! Catalogues: `dungeon translate`, `dungeon run --language`, the checks, and GNU gettext's own tools.

use dungeon_content::language::{LanguageCode, Saying, Status, Wording};
use dungeon_content::merge::{Choices, Merge};
use dungeon_content::{Stored, Subject};
use dungeon_sim::{Game, Save};
use dungeon_tests::*;
use serde_json::{Value, json};

const GREETING: &str = "Hello, {leader}. You have {ess} Ess.";
const FILE: &str = "game/languages/fr.po";

fn french() -> LanguageCode {
    "fr".parse().unwrap()
}

fn talker(greeting: &str) -> Stored {
    let choices = json!([{"Text": "Pay {ess + 2}"}, {"Text": "No"}]);
    let odd = "\nA \"quote\", a \\ and a\ttab, {{braces} and 100%s.\nTwo lines\n";
    cook(
        json!([{"Objective": "Bring {coins + 3} coins"}, {"Ask": greeting, "Choices": choices}, {"Say": odd, "Speaker": "The Pot"}, {"Set": "coins"}]),
        json!([]),
    )
}

fn translated(game: &Stored, pairs: &[(&str, &str)]) -> Stored {
    edited(game, |transaction| {
        transaction.update_catalogue(&french(), |catalogue| {
            for (source, translation) in pairs {
                assert!(
                    catalogue.messages().any(|own| own.source() == *source),
                    "{source}"
                );
                catalogue.translate(source, translation);
            }
        })
    })
}

fn in_french() -> Stored {
    let pairs = [
        (GREETING, "{ ess } Ess pour {leader} !"),
        ("Hero", "Héros"),
        ("Pay {ess + 2}", "Payer {ess+2}"),
        ("Bring {coins + 3} coins", "Apporte {coins + 3} pièces"),
        ("Resume", "Reprendre"),
    ];
    translated(&talker(GREETING), &pairs)
}

fn message(game: &Stored, source: &str) -> (String, Status) {
    let catalogue = game.content().updated_catalogue(&french()).unwrap();
    let found = catalogue
        .messages()
        .find(|own| own.source() == source)
        .unwrap();
    (found.translation().to_owned(), found.status())
}

#[cfg(target_os = "linux")]
fn gettext(sandbox: &Sandbox, command: &str) {
    let mut words = command.split(' ');
    let mut program = assert_cmd::Command::new(words.next().unwrap());
    Outcome::of(program.args(words).current_dir(sandbox.path(""))).succeeded();
}

#[test]
fn a_catalogue_has_the_games_text_and_ours_with_speaker_and_place() {
    let sandbox = Sandbox::with_game(&talker(GREETING));
    let printed = sandbox
        .dungeon("translate game --language fr")
        .succeeded()
        .stdout;
    assert!(printed.starts_with("languages/fr.po: 0 of "), "{printed}");
    let text = sandbox.read(FILE);
    let entry = format!(
        "#. Speaker: Cook\n#. Place: Cook, rule 1, action 2\nmsgid \"{GREETING}\"\nmsgstr \"\""
    );
    assert!(text.contains(&entry), "{text}");
    for source in [
        "Hero",
        "Cook",
        "The Pot",
        "hall",
        "No",
        "New game",
        "Ess",
        "{amount} {Currency}",
    ] {
        assert!(text.contains(&format!("msgid \"{source}\"")), "{source}");
    }
    sandbox.dungeon("translate game --language FR").succeeded();
    assert_eq!(sandbox.read(FILE), text);
    sandbox
        .dungeon("translate game --language ../fr")
        .refused(2, "is not the code of a language");
    sandbox
        .dungeon("translate nowhere --language fr")
        .refused(1, "nowhere");
    assert!(!sandbox.path("nowhere").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn msgfmt_accepts_our_catalogues_and_we_read_what_msgmerge_writes() {
    for game in [
        in_french(),
        sample_game("catacombs"),
        sample_game("moonfall-cove"),
    ] {
        // Long, and of letters that a careless fold would cut in two.
        let filled = edited(&game, |transaction| {
            transaction.update_catalogue(&french(), |catalogue| {
                for own in catalogue.clone().messages() {
                    catalogue.translate(
                        own.source(),
                        &format!("{} {}", "é漢\"\\".repeat(30), own.source()),
                    );
                }
            })
        });
        let sandbox = Sandbox::with_game(&filled);
        gettext(&sandbox, "msgfmt --check -o fr.mo game/languages/fr.po");
        gettext(
            &sandbox,
            "msgcat --sort-output --width=40 -o game/languages/fr.po game/languages/fr.po",
        );
        let printed = sandbox
            .dungeon("translate game --language fr")
            .succeeded()
            .stdout;
        assert!(printed.ends_with("translated (100%)\n"), "{printed}");
        assert_eq!(
            sandbox.read(FILE),
            text_of(filled.files(), "languages/fr.po")
        );
    }

    let reworded = "Hello there, {leader}. You have {ess} Ess.";
    let sandbox = Sandbox::with_game(&translated(&talker(reworded), &[]));
    sandbox.write("old.po", text_of(in_french().files(), "languages/fr.po"));
    gettext(
        &sandbox,
        "msgmerge --previous -o game/languages/fr.po old.po game/languages/fr.po",
    );
    let merged = Stored::read(files_of(&sandbox.path("game"))).unwrap();
    assert_eq!(problems(&merged), [""; 0]);
    assert_eq!(
        message(&merged, "Hero"),
        ("Héros".to_owned(), Status::Translated)
    );
    assert_eq!(
        message(&merged, reworded),
        ("{ ess } Ess pour {leader} !".to_owned(), Status::Changed)
    );
    sandbox.dungeon("translate game --language fr").succeeded();
    gettext(&sandbox, "msgfmt --check -o fr.mo game/languages/fr.po");
}

#[test]
fn an_update_marks_a_changed_line_and_keeps_the_translation_of_one_that_is_gone() {
    let carried = |from: &Stored, to: Stored| {
        let file = text_of(from.files(), "languages/fr.po");
        translated(&with_files(&to, &[("languages/fr.po", file)]), &[])
    };
    let reworded = "Well met, {leader}. You have {ess} Ess.";
    let changed = carried(&in_french(), talker(reworded));
    assert_eq!(message(&changed, reworded).1, Status::Changed);
    assert!(
        text_of(changed.files(), "languages/fr.po")
            .contains(&format!("#. Was: {GREETING}\n#, fuzzy\n"))
    );
    let wording = Wording::in_language(changed.content(), &french());
    assert_eq!(
        wording.filled(reworded, &["Hero".into(), "1".into()]),
        "Well met, Héros. You have 1 Ess."
    );
    assert_eq!(translated(&changed, &[]).files(), changed.files());

    let silent = carried(&changed, cook(json!([]), json!([])));
    let back = carried(&silent, talker(GREETING));
    assert_eq!(message(&back, GREETING), message(&in_french(), GREETING));
}

#[test]
fn a_run_in_a_language_gains_what_is_shown_and_differs_in_nothing_else() {
    let sandbox = Sandbox::with_game(&in_french());
    sandbox.write("talk.play", "move right\n");
    let run = |flags: &str| sandbox.dungeon(&format!("run game --script talk.play{flags}"));
    let mut shown = run(" --language fr_CA").succeeded().json();
    let mut take = |part: &str| {
        shown[part]
            .as_object_mut()
            .unwrap()
            .shift_remove("shown")
            .unwrap()
    };
    assert_eq!(take("dialogue"), "0 Ess pour Héros !");
    assert_eq!(take("menu"), json!(["Payer 2", "No"]));
    assert_eq!(shown, run("").succeeded().json());
    assert_eq!(
        shown["hash"],
        play(&talker(GREETING), "move right").unwrap().hash()
    );
    run(" --language de").refused(1, "the game has no languages/de.po");
}

#[test]
fn a_saved_objective_is_shown_in_any_language() {
    let game = in_french();
    let played = play(
        &game,
        "move right; choose No; read; press pause; choose Save",
    )
    .unwrap();
    let mut loaded = Game::new(game.content(), 0).unwrap();
    loaded.offer_save(Save::from_bytes(&played.last_save().unwrap().to_bytes()).unwrap());
    loaded.show_title();
    loaded.tick(&[dungeon_sim::Input::Choose(0)]);
    let wording = Wording::in_language(game.content(), &french());
    assert_eq!(loaded.objective(), "Bring 3 coins");
    assert_eq!(
        loaded.translate(loaded.objective(), &wording),
        "Apporte 3 pièces"
    );
}

#[test]
fn check_warns_of_lost_values_and_missing_letters_by_line() {
    let pairs = [
        (GREETING, "Salut, {leader}."),
        ("Pay {ess + 2}", "Payer {prix}"),
        ("No", "いいえ"),
    ];
    let game = translated(&talker(GREETING), &pairs);
    let text = text_of(game.files(), "languages/fr.po");
    let line = |source: &str| {
        1 + text
            .lines()
            .position(|line| line == format!("msgid \"{source}\""))
            .unwrap()
    };
    let expected = [
        (GREETING, "has lost {ess}"),
        (
            "Pay {ess + 2}",
            "has {prix} and has lost {ess + 2}, so it is not used",
        ),
        ("No", "has the letters い え"),
    ];
    assert_eq!(problems(&game).len(), expected.len());
    for (problem, (source, words)) in problems(&game).iter().zip(expected) {
        assert!(
            problem.starts_with(&format!("languages/fr.po:{}: warning", line(source))),
            "{problem}"
        );
        assert!(problem.contains(words), "{problem}");
    }
    let wording = Wording::in_language(game.content(), &french());
    assert_eq!(wording.filled("Pay {ess + 2}", &["2".into()]), "Pay 2");
}

#[test]
fn a_damaged_catalogue_is_named_and_never_written_over() {
    let shift_jis = b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=Shift_JIS\\n\"\n\nmsgid \"No\"\nmsgstr \"\x82\xA2\"\n";
    let cases: [(&[u8], &str); 7] = [
        (b"msgid \"No\"\nmsgstr \"H\\303\\251\"\n", "--no-escape"),
        (b"msgid \"No\"\nmsgstr \"Non\n", "fr.po:2:"),
        (b"msgid \"No\"\nmsgstr \"Il dit \"non\"\"\n", "fr.po:2:"),
        (b"msgid \"No\"\n\nmsgid \"Hero\"\nmsgstr \"x\"", "fr.po:1:"),
        (b"msgid \"No\"\nmsgstr[4000000000] \"x\"\n", "from 0 to 5"),
        (b"No = Non\n", "fr.po:1:"),
        (shift_jis, "Shift_JIS"),
    ];
    for (bytes, words) in cases {
        let game = with_files(&talker(GREETING), &[("languages/fr.po", bytes)]);
        assert!(
            matches!(&problems(&game)[..], [only] if only.contains(words)),
            "{:?}",
            problems(&game)
        );
        assert_eq!(game.content().languages().len(), 1);
        let sandbox = Sandbox::with_game(&game);
        sandbox
            .dungeon("translate game --language fr")
            .refused(1, "languages/fr.po");
        assert_eq!(std::fs::read(sandbox.path(FILE)).unwrap(), bytes);
        sandbox.write("talk.play", "move right\n");
        let run = sandbox
            .dungeon("run game --script talk.play --language fr")
            .succeeded();
        assert_eq!(run.json()["menu"]["shown"][1], "No");
    }
}

#[test]
fn a_renamed_flag_keeps_its_lines_translated_and_two_translators_merge() {
    let base = translated(&in_french(), &[("Found {thing}", "{thing} trouvé")]);
    let renamed = edited(&base, |transaction| {
        transaction.rename_flag("coins", "thing")
    });
    let renamed = edited(&renamed, |transaction| {
        transaction.rename_flag("thing", "gold")
    });
    let expected = ("Apporte {gold + 3} pièces".to_owned(), Status::Translated);
    assert_eq!(message(&renamed, "Bring {gold + 3} coins"), expected);
    assert_eq!(message(&renamed, "Found {thing}").0, "{thing} trouvé");

    let mine = translated(&base, &[("No", "Non"), ("Cook", "Chef")]);
    let theirs = translated(&base, &[("Quit", "Quitter"), ("Cook", "Cuistot")]);
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    let conflicts: Vec<_> = merge.conflicts.iter().map(ToString::to_string).collect();
    assert!(
        matches!(&conflicts[..], [only] if only.contains("Chef, against Cuistot")),
        "{conflicts:?}"
    );
    assert_eq!(
        [message(&merge.game, "No").0, message(&merge.game, "Quit").0],
        ["Non", "Quitter"]
    );
    let differences = dungeon_content::diff::between(&base, &mine);
    assert!(
        differences
            .iter()
            .any(|own| format!("{own:?}").contains("Non"))
    );
}

#[test]
fn a_game_in_another_language_needs_only_ours_translated_into_it_and_only_its_own_into_english() {
    let language = Some(dungeon_content::Value::Text("fr".into()));
    let game = edited(&talker(GREETING), |transaction| {
        transaction.set_property(&Subject::Settings, "Language", language)
    });
    let has = |code: &str| {
        let texts = game.content().source_texts(&code.parse().unwrap());
        [GREETING, "New game"].map(|text| texts.iter().any(|own| own.text == text))
    };
    assert_eq!(
        [has("fr"), has("en"), has("de")],
        [[false, true], [true, false], [true, true]]
    );
}

#[test]
fn a_player_gets_the_nearest_form_of_a_language() {
    let offered =
        ["en", "pt_BR", "pt", "zh_CN", "zh_TW"].map(|code| code.parse::<LanguageCode>().unwrap());
    for (wanted, given) in [
        ("pt-br", json!("pt_BR")),
        ("pt-PT", json!("pt")),
        ("zh-Hant-HK", json!("zh_TW")),
        ("zh", json!("zh_CN")),
        ("de", Value::Null),
    ] {
        let best = wanted
            .parse::<LanguageCode>()
            .unwrap()
            .best_among(&offered)
            .map(LanguageCode::as_str);
        assert_eq!(json!(best), given, "{wanted}");
    }
}

#[test]
fn the_japanese_and_arabic_of_the_tests_have_all_of_our_text_with_its_values() {
    for path in ["languages/ja.po", "languages/ar.po"] {
        let game = with_files(
            &two_rooms(),
            &[(path, std::fs::read(fixture(path)).unwrap())],
        );
        let (code, _) = game.content().catalogues().next().unwrap();
        let catalogue = game.content().updated_catalogue(&code).unwrap();
        let texts = game.content().source_texts(&code);
        let ours: Vec<_> = texts
            .iter()
            .zip(catalogue.messages())
            .filter(|(text, _)| text.origin.is_none())
            .collect();
        assert!(
            ours.iter()
                .any(|(text, _)| text.text == Saying::TooFew.english())
        );
        for (text, message) in ours {
            assert_eq!(
                (message.status(), message.fault()),
                (Status::Translated, None),
                "{}",
                text.text
            );
        }
    }
}

#[test]
fn a_word_is_translated_once_though_its_translation_is_a_word_of_the_game() {
    let game = cook(json!([{"Say": "Poison"}, {"Say": "Gift"}]), json!([]));
    let game = translated(
        &game,
        &[
            ("Poison", "Gift"),
            ("Gift", "Geschenk"),
            ("Ess", "Gift"),
            ("Found {thing}", "{thing} gefunden"),
        ],
    );
    let words = Wording::in_language(game.content(), &french());
    assert_eq!(words.say(Saying::Money, &[&30]), "30 Gift");
    assert_eq!(words.say(Saying::Found, &[&"Poison"]), "Gift gefunden");
    assert_eq!(words.filled("{item}!", &["Poison".to_owned()]), "Gift!");
}

#[test]
fn a_merge_asks_before_it_drops_a_translation_that_is_marked_to_be_checked() {
    let with =
        |entry: &str| with_files(&talker(GREETING), &[("languages/fr.po", entry.as_bytes())]);
    let base = with("msgid \"Hero\"\nmsgstr \"Heros\"\n");
    let mine = with("# She is a woman\n#, fuzzy\nmsgid \"Hero\"\nmsgstr \"Heroine\"\n");
    let theirs = with("msgid \"Hero\"\nmsgstr \"Heros.\"\n");
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    assert_eq!(merge.conflicts.len(), 1);
    let bytes = merge
        .game
        .content()
        .updated_catalogue(&french())
        .unwrap()
        .to_bytes();
    assert!(
        String::from_utf8(bytes)
            .unwrap()
            .contains("# She is a woman")
    );
}

#[test]
fn a_translation_finds_its_line_though_that_was_reworded_meanwhile() {
    let (old, new) = ("Welcome to my kitchen", "Welcome to my kitchen!");
    for first in ["", "Bienvenu"] {
        let base = translated(&talker(old), &[(old, first)]);
        let file = base
            .content()
            .updated_catalogue(&french())
            .unwrap()
            .to_bytes();
        let theirs = translated(&with_files(&talker(new), &[("languages/fr.po", file)]), &[]);
        let mine = translated(&base, &[(old, "Bienvenue")]);
        let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
        assert_eq!(
            message(&merge.game, new),
            ("Bienvenue".to_owned(), Status::Changed)
        );
    }
}

#[test]
fn what_a_line_reads_from_another_actor_is_to_be_translated_too() {
    let actor = json!({"Unique Name": "Old Tower", "Display Name": "Tall tower", "Mood": "grumpy"});
    let game = cook(
        json!([{"Say": "{Old_Tower.Display_Name} is {Old_Tower.Mood}"}]),
        json!([actor]),
    );
    let settings = json!({"Format": 2, "Party": ["Hero"]}).to_string();
    let game = with_files(&game, &[("game.json", settings)]);
    for text in ["Tall tower", "grumpy"] {
        assert_eq!(message(&game, text).1, Status::Missing);
    }
}
