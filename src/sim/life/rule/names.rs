//! The names that the Life community has given to rules. Histories hold them, so none may change its meaning.

/// The named rules that the page offers.
pub const NAMED_RULES: [(&str, &str); 25] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Replicator", "B1357/S1357"),
    ("Fredkin", "B1357/S02468"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Morley", "B368/S245"),
    ("Amoeba", "B357/S1358"),
    ("Diamoeba", "B35678/S5678"),
    ("Anneal", "B4678/S35678"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("Brian's Brain", "B2/S/C3"),
    ("Star Wars", "B2/S345/C4"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("WireWorld", "WireWorld"),
    ("Langton's ant", "Langtons-Ant"),
];

/// Further rules that patterns from the forums and from MCell name. A name that stands for two rules is left out.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("AntiLife", "B0123478/S01234678"), ("Assimilation", "B345/S4567"), ("Bacteria", "B34/S456"),
    ("Blinkers", "B345/S2"), ("Bugs", "B3567/S15678"), ("Coagulations", "B378/S235678"), ("Conway", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"), ("Conway's Life", "B3/S23"), ("Corrosion of Conformity", "B3/S124"),
    ("DotLife", "B3/S023"), ("DrighLife", "B367/S23"), ("DryFlock", "B37/S12"), ("EightLife", "B3/S238"),
    ("Electrified Maze", "B45/S12345"), ("Flakes", "B3/S012345678"), ("Flock", "B3/S12"), ("Game of Life", "B3/S23"),
    ("Gems", "B3457/S4568"), ("Gems Minor", "B34578/S456"), ("Geology", "B3578/S24678"), ("Gnarl", "B1/S1"),
    ("Grounded Life", "B35/S23"), ("H-Trees", "B1/S012345678"), ("Hexagonal Life", "B2/S34H"), ("HighFlock", "B36/S12"),
    ("Holstein", "B35678/S4678"), ("HoneyLife", "B38/S238"), ("Iceballs", "B25678/S5678"),
    ("Invertamaze", "B028/S0124"), ("IronLife", "B36/S238"), ("Live Free or Die", "B2/S0"), ("LongLife", "B345/S5"),
    ("LowDeath", "B368/S238"), ("LowLife", "B3/S13"), ("Maze with Mice", "B37/S12345"),
    ("Mazectric with Mice", "B37/S1234"), ("Move", "B368/S245"), ("Pedestrian Flock", "B38/S12"),
    ("Persian Rug", "B234/S"), ("Plow World", "B378/S012345678"), ("Pseudo Life", "B357/S238"),
    ("Pulsar Life", "B3/S238"), ("Rings 'n' Slugs", "B56/S14568"), ("Serviettes", "B234/S"),
    ("Slow Blob", "B367/S125678"), ("SnowLife", "B3/S1237"), ("Stains", "B3678/S235678"), ("Star Trek", "B3/S0248"),
    ("Vote", "B5678/S45678"), ("Walled Cities", "B45678/S2345"),

    ("GlideLife", "B34ek5ak/S2-c34z"), ("Goat Flock", "B2in3/S123a"), ("LeapLife", "B2n3/S23-q"),
    ("Omosso", "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n"), ("Salad", "B2i34c/S2-i3"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"), ("tDryLife", "B37/S2-i34q"), ("tHighLife", "B36/S2-i34q"),
    ("Travelling Ts", "B3/S23-a5"), ("Wild Seas", "B2c3-cekq4ikt5i8/S2-in3-acky4aijry5eiky6i"),

    ("Banners", "2367/3457/5"), ("BelZhab", "23/23/8"), ("Bloomerang", "234/34678/24"), ("Bombers", "345/24/25"),
    ("Brain 6", "6/246/3"), ("Burst", "0235678/3468/9"), ("Caterpillars", "124567/378/4"),
    ("Chenille", "05678/24567/6"), ("Circuit Genesis", "2345/1234/8"), ("Cooties", "23/2/8"),
    ("Ebb & Flow", "012478/36/18"), ("Faders", "2/2/25"), ("Fireworks", "2/13/21"), ("Flaming Starbows", "347/23/8"),
    ("Frogs", "12/34/3"), ("Frozen Spirals", "356/23/6"), ("Glisserati", "035678/245678/7"), ("Lava", "12345/45678/8"),
    ("Lines", "012345/458/3"), ("Living on the Edge", "345/3/6"), ("Meteor Guns", "01245678/3/8"),
    ("Nova", "45678/2478/25"), ("OrthoGo", "3/2/4"), ("Prairie on Fire", "345/34/6"), ("RainZha", "2/23/8"),
    ("Rake", "3467/2678/6"), ("SediMental", "45678/25678/4"), ("Snake", "03467/25/6"), ("SoftFreeze", "13458/38/6"),
    ("Spirals", "2/234/5"), ("Sticks", "3456/2/6"), ("Swirl", "23/34/8"), ("ThrillGrill", "1234/34/48"),
    ("Transers", "345/26/5"), ("Wanderers", "345/34678/5"), ("Worms", "3467/25/6"), ("Xtasy", "1456/2356/16"),

    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"), ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"), ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"), ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// The rule with this name, whatever its case, spaces and punctuation.
pub fn rule_called(name: &str) -> Option<&'static str> {
    // No name has a slash, and most texts that come here are counts.
    if name.contains('/') {
        return None;
    }
    let bare = |name: &str| name.to_lowercase().replace('&', "and").replace([' ', '\'', '’', '-', '_'], "");
    let name = bare(name);
    NAMED_RULES.iter().chain(OTHER_NAMES).find(|(known, _)| bare(known) == name).map(|&(_, rule)| rule)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::life::Rules;

    #[test]
    fn every_name_is_read_as_its_rule() {
        for (name, rule) in NAMED_RULES.iter().chain(OTHER_NAMES) {
            assert_eq!(name.to_uppercase().parse::<Rules>().unwrap(), rule.parse().unwrap(), "{name}");
        }
    }
}
