//! A format 1 game keeps its state hash in every release, so a failure here is mended in the code, unless the sample
//! or its playtest was changed on purpose. `dungeon run sample:NAME --script FILE` prints the values.

use dungeon_sim::Script;
use dungeon_test_games::sample_in_format_1;

/// The sample, the playtest, and the tick and the hash at which it ends.
const PINNED: &[(&str, &str, u64, &str)] = &[
    ("catacombs", "win", 8927, "2c52fecb24a3f65630236390f373c053"),
    (
        "moonfall-cove",
        "fainting",
        1924,
        "f55a03e5f413b1865a0fe8392b78e384",
    ),
    (
        "moonfall-cove",
        "jam-recipe",
        470,
        "3dbdb3c70f44646e1fad4b02e3c62ddb",
    ),
    (
        "moonfall-cove",
        "pearl-reset",
        343,
        "b21102d55061bb5872a18fcec5320581",
    ),
    (
        "moonfall-cove",
        "win",
        7234,
        "0f4ca4c7fcc332ba0e7d43711b1bfe41",
    ),
    (
        "moonfall-cove",
        "wrong-lantern-order",
        1504,
        "322ee046dce52cef914cc47454073f5d",
    ),
];

#[test]
fn the_samples_playtests_keep_their_state_hashes() {
    let mut found = Vec::new();
    for sample in ["catacombs", "moonfall-cove"] {
        let stored = sample_in_format_1(sample);
        for (playtest, path, data) in stored.content().playtests() {
            let script = Script::read(path, data.bytes().unwrap()).unwrap();
            let game = script.play(stored.content()).unwrap();
            found.push(format!(
                "{sample} {playtest} {} {}",
                game.ticks(),
                game.hash()
            ));
        }
    }
    let pinned: Vec<_> = PINNED
        .iter()
        .map(|(sample, playtest, ticks, hash)| format!("{sample} {playtest} {ticks} {hash}"))
        .collect();
    assert_eq!(found, pinned);
}
