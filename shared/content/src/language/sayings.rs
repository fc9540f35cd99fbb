//! The table of Dungeon's own text for players. Catalogues know each by its English, so rewording one marks every
//! game's translation of it as changed.

use strum::VariantArray;

macro_rules! sayings {
    ($($place:literal { $($saying:ident $english:literal;)* })*) => {
        /// A name in `{ }` is a [`Term`](super::Term) if it has a capital, and otherwise a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
        pub enum Saying { $($(#[doc = $english] $saying,)*)* }

        impl Saying {
            pub fn english(self) -> &'static str {
                const ALL: &[&str] = &[$($($english,)*)*];
                ALL[self as usize]
            }

            /// Where a player sees it.
            pub(super) fn place(self) -> &'static str {
                match self { $($(Self::$saying)|* => $place,)* }
            }
        }
    };
}

sayings! {
    "A row of the title, pause or ending card" {
        Continue "Continue";
        NewGame "New game";
        Help "How to play";
        Settings "Settings";
        Credits "Credits";
        Quit "Quit";
        Back "Back";
        Resume "Resume";
        Save "Save";
        SaveAs "Save as";
        Load "Load";
        Journal "Journal";
        ToTitle "Back to the title";
        PlayAgain "Play again";
        StartAgain "Start again";
    }
    "A card" {
        By "by {author}";
        Paused "Paused";
        Victory "Victory!";
        WonIn "{title} won in {time}";
        Defeated "Defeated";
        PartyHasFallen "The whole party has fallen";
        More "More";
        Page "{page} of {pages}";
    }
    "The list of saves" {
        Automatic "Automatic";
        SaveNumber "Save {number}";
        Empty "Empty";
        Latest "latest";
        Replace "Replace this save?";
    }
    "The journal" {
        Objective "Objective";
        Done "done";
    }
    "Settings" {
        General "General";
        Pace "Text and speed";
        LanguageAndPace "Language and text";
        Controls "Controls";
        Language "Language";
        Music "Music";
        Ambient "Ambient";
        Effects "Effects";
        Voices "Voices";
        ReducedMotion "Reduced motion";
        FullScreen "Full screen";
        ButtonLabels "Button labels";
        On "On";
        Off "Off";
        TextSpeed "Text speed";
        TextSize "Text size";
        BattleSpeed "Battle speed";
        Slow "Slow";
        Normal "Normal";
        Fast "Fast";
        Fastest "Fastest";
        AtOnce "At once";
        Small "Small";
        Large "Large";
        Largest "Largest";
        GamesOwnControls "Use the game's own";
        PressAKey "Press a key or a button";
    }
    "A control, or a hint of what it does" {
        Up "Up";
        Down "Down";
        Left "Left";
        Right "Right";
        Confirm "Confirm";
        Cancel "Cancel";
        Party "Party";
        Pause "Pause";
        FirstAbility "First ability";
        SecondAbility "Second ability";
        Next "Next";
        Skip "Skip";
        Interact "Interact";
        Hurry "Hurry";
        Choose "Choose";
        NextTab "Next tab";
        Ok "OK";
        Arrows "Arrows";
        Space "Space";
        Tap "Tap";
        Stick "Stick";
        DPad "D-pad";
    }
    "How to play" {
        Click "Click or tap";
        HelpWalk "Walk. Walk into a thing to open or push it.";
        HelpClick "Walk there, or choose a row.";
        HelpConfirm "Interact with what is ahead, or choose.";
        HelpParty "Use, equip and share the party's things.";
        HelpCancel "Go back, or pause to save.";
        HelpAbilities "Use your abilities, or click their icons.";
        HelpTouch "Enemies hurt by touch. Keep your distance.";
        HelpBattle "In a battle, choose an action and then its target.";
        HelpShops "{Currency} pays in shops.";
        HelpCurrency "{Currency} pays in shops, and for strong abilities.";
    }
    "The HUD" {
        Overlay "Overlay";
        Rankings "Rankings";
        BestFinishes "Best finishes";
        NoFinishes "Win to set a time";
        Money "{amount} {Currency}";
        Caption "{speaker}: {text}";
    }
    "The Party Panel" {
        Sort "Sort";
        Use "Use";
        Equip "Equip";
        Unequip "Unequip";
        Give "Give";
        Drop "Drop";
        Equipped "equipped";
        GiveTo "Give {item} to";
        UseOn "Use {item} on";
        CarriesNothing "Nothing is carried";
        HpOf "{now}/{full} {HP}";
        MpOf "{now}/{full} {MP}";
        MpCost "{amount} {MP}";
        LevelNumber "{Level} {number}";
        Xp "{amount} {XP}";
        XpToGo "{amount} {XP} to go";
        WithIt "{name}:";
        WithoutIt "{name} without it:";
        NoChange "no change";
    }
    "A shop or a chest" {
        Buy "Buy";
        Sell "Sell";
        Take "Take";
        PutAway "Put away";
        TakeAll "Take all";
        Close "Close";
        TheParty "The party";
        NothingHere "There is nothing here";
    }
    "What an item or an ability does" {
        AddsDamage "+{amount} damage";
        AddsHp "+{amount} {HP}";
        AddsMp "+{amount} {MP}";
        AddsAttack "+{amount} {Attack}";
        AddsDefense "+{amount} {Defense}";
        AddsSpeed "+{amount} {Speed}";
        Stuns "stuns for {turns}";
        Poisons "poisons for {turns}";
        ForTurns "for {turns} turns";
        Chance "{percent}% chance";
    }
    "A battle" {
        Attack "Attack";
        Flee "Flee";
        TurnOf "{name}'s turn";
        OnWhom "{action}: on whom?";
        NextTurns "Next: {names}";
        WeakTo "weak to {elements}";
        ResistsElements "resists {elements}";
        StunLeft "stun {turns}";
        PoisonLeft "poison {turns}";
        Attacks "{name} attacks";
        Uses "{name} uses {ability}";
        Falls "{name} falls";
        FightWon "The fight is won";
        Fled "The party gets away";
    }
    "What floats up from a fighter" {
        Stunned "stunned";
        Poisoned "poisoned";
        Cured "cured";
        Immune "immune";
        Weak "weak!";
        Resists "resists";
        Miss "miss";
        AddsMoney "+{amount} {Currency}";
    }
    "After a battle" {
        AddsXp "+{amount} {XP}";
        ReachedLevel "Reached {Level} {number}!";
        Learned "Learned {ability}";
    }
    "A message" {
        Found "Found {thing}";
        FoundSeveral "Found {things} and {last}";
        KeyTurns "{key} turns in {actor}";
        KeyWearsOut "{key} wears out, and {actor} still holds";
        Joins "{name} joins the party";
        Leaves "{name} leaves the party";
        NoWay "There is no way there";
        Saved "Saved";
    }
    "Why something cannot be done" {
        NoSave "There is no save yet";
        NoSavingInBattle "There is no saving in a battle";
        NoSavingInScene "There is no saving in the middle of a scene";
        NobodyToGiveTo "There is nobody to give it to";
        CannotFlee "The way is barred!";
        IsLocked "{actor} is locked";
        IsShut "{actor} is shut";
        IsEmpty "{actor} is empty";
        TooFewMp "{ability} takes {cost} {MP}, and there is {left} {MP}";
        NoRoom "No room for {thing}";
        CannotPartWith "{item} cannot be parted with";
        NotReady "{ability} is not ready";
        CannotBeUsed "{item} cannot be used";
        ForBattles "{ability} is for battles";
        NotNeeded "{target} does not need {item}";
        TooDearToUse "{ability} costs {cost} {Currency}, and there is {purse} {Currency}";
        TooDearToBuy "{item} costs {price} {Currency}, and {buyer} has {purse} {Currency}";
        PurseIsFull "{actor} cannot carry any more {Currency}";
        CannotPay "That costs {cost} {Currency}, and there is {purse} {Currency}";
        TooFew "That takes {amount} {item}";
    }
    "The twisting puzzle" {
        PuzzleGoal "Fill each square around the core";
        Charges "Charges";
        NextPiece "Next piece";
        Balance "Balance";
        Rotate "Rotate";
        Slam "Slam";
        ShakeOff "Shake off";
        GiveUp "Give up";
        HelpSteer "Move, rotate and lower the piece.";
        HelpSlam "Slam it down to its ghost.";
        HelpShake "Shake off the cells that cover a gap.";
        HelpGiveUp "Pause, or give up.";
        HelpSides "Push a piece into a side, and it sticks there.";
        HelpTurning "A heavy side turns down when a piece sticks.";
        Missed "Missed. It comes again";
        Spilled "No room for {thing}. It lies at your feet";
    }
    "A button of the web page" {
        LeaveFullScreen "Leave full screen";
        DownloadSave "Download save";
        LoadSave "Load save";
    }
}

impl Saying {
    pub(super) fn is_of_the_puzzle(self) -> bool {
        self.place() == Self::GiveUp.place()
    }

    pub(super) fn is_one(text: &str) -> bool {
        Self::VARIANTS.iter().any(|own| own.english() == text)
    }
}
