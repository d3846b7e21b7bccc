//! The `@COLORS` and `@NAMES` sections. As in Golly, a line that makes no sense in them is passed over.

use super::Line;
use crate::limits::LIMITS;
use crate::sim::Color;

/// What a rule file says about one state.
#[derive(Clone, Default)]
pub struct StateLooks {
    pub color: Option<Color>,
    pub name: Option<String>,
}

pub(super) fn read<'a>(
    states: u16,
    colors: impl Iterator<Item = Line<'a>>,
    names: impl Iterator<Item = Line<'a>>,
) -> Vec<StateLooks> {
    let mut looks = vec![StateLooks::default(); states.into()];
    colors.for_each(|line| read_color(line, &mut looks));
    for (state, name) in names.filter_map(|line| line.text.split_once(char::is_whitespace)) {
        let name = name.trim().chars().filter(|symbol| !symbol.is_control()).take(LIMITS.state_name_chars);
        if let Some(looks) = state.parse().ok().and_then(|state: usize| looks.get_mut(state)) {
            looks.name = Some(String::from_iter(name)).filter(|name| !name.is_empty());
        }
    }
    looks
}

/// Reads a state with its red, green and blue, or two colors between which all states but 0 are spread.
fn read_color(line: Line, looks: &mut [StateLooks]) {
    let color = |red: u8, green: u8, blue: u8| Color(u32::from_be_bytes([0, red, green, blue]));
    match Vec::from_iter(line.text.split_whitespace().map_while(|word| word.parse::<u8>().ok()).take(6))[..] {
        [red, green, blue, last_red, last_green, last_blue] => {
            let (first, last) = (color(red, green, blue), color(last_red, last_green, last_blue));
            let steps = (looks.len() as u32 - 2).max(1);
            (0..).zip(&mut looks[1..]).for_each(|(step, looks)| looks.color = Some(first.toward(last, step, steps)));
        }
        [state, red, green, blue, ..] if usize::from(state) < looks.len() => {
            looks[usize::from(state)].color = Some(color(red, green, blue));
        }
        _ => {}
    }
}
