//! The game's own terms. Rules, scripts and files keep the usual ones.

use crate::property::{Key, Kind, Property, table};

table! {
    group "Words" {
        CURRENCY: String = "Currency", Kind::Text, "What players see Ess called.";
        HP: String = "HP", Kind::Text, "What players see hit points called.";
        MP: String = "MP", Kind::Text, "What players see the points for abilities called.";
        XP: String = "XP", Kind::Text, "What players see experience called.";
        LEVEL: String = "Level", Kind::Text, "What players see a level called.";
        ATTACK: String = "Attack", Kind::Text, "What players see the stat Attack called.";
        DEFENSE: String = "Defense", Kind::Text, "What players see Defense called.";
        SPEED: String = "Speed", Kind::Text, "What players see Speed called.";
    }
}
