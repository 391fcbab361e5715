//! Numbers and users' names, made fit to show.

/// A number of any magnitude, to three significant digits.
pub(super) fn number(value: f64) -> String {
    let magnitude = value.abs();
    let digits = if value == 0.0 {
        "0".into()
    } else if (1e-3..1e6).contains(&magnitude) {
        format!("{value:.*}", (2.0 - magnitude.log10().floor()).max(0.0) as usize)
    } else {
        format!("{value:.2e}")
    };
    digits.replace('-', "−")
}

/// Two numbers to two decimals, or as many more as it takes to show which is larger.
pub(super) fn compared(pair: [f64; 2]) -> [String; 2] {
    let with = |decimals: usize| pair.map(|value| format!("{value:.decimals$}"));
    (2..8).map(with).find(|[a, b]| a != b).unwrap_or_else(|| with(2))
}

/// A share in whole percent.
pub(super) fn hundredths(share: f64) -> i32 {
    (100.0 * share).round() as i32
}

/// A share as a percentage, with a decimal if it is under 1%.
pub(super) fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share > 0.0 && share < 0.01), 100.0 * share)
}

/// A name without the characters that XML forbids even when escaped.
pub(super) fn cleaned(name: &str) -> String {
    name.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// About the width of a text in a picture, and seldom less. Fonts cannot be measured here.
pub(super) fn width(text: &str) -> f64 {
    text.chars().map(character_width).sum()
}

fn character_width(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' => 4.0,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 12.0,
        '\u{300}'..='\u{36f}' => 0.0,
        // Emoji, and before them the square scripts of East Asia.
        '\u{1f000}'.. | '\u{2600}'..='\u{27bf}' => 17.0,
        '\u{900}'.. => 13.5,
        _ if character.is_uppercase() => 10.0,
        _ => 7.6,
    }
}

/// A [cleaned] name of at most this [width]. It loses its middle, as long names often differ only
/// at one end.
pub(super) fn fitted(name: &str, most: f64) -> String {
    let name = cleaned(name);
    if width(&name) <= most {
        return name;
    }
    let half = (most - width("…")) / 2.0;
    let fits = |used: &mut f64, character: char| {
        *used += character_width(character);
        (*used <= half).then_some(character)
    };
    let end: Vec<char> = name.chars().rev().scan(0.0, fits).collect();
    name.chars().scan(0.0, fits).chain(['…']).chain(end.into_iter().rev()).collect()
}

/// A count with its noun, such as `1 node` or `12,000 nodes`.
pub(super) fn counted(count: usize, [one, many]: [&str; 2]) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// A count with commas between its thousands.
pub(super) fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// A weight or a degree, in full if it is a count.
pub(super) fn weight(value: f64) -> String {
    if value.fract() == 0.0 && (0.0..1e9).contains(&value) {
        value.to_string()
    } else {
        number(value)
    }
}
