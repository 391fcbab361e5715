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

/// At most `length` characters of a name, without those that XML forbids even when escaped.
pub(super) fn shortened(name: &str, length: usize) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let shown = name.chars().map(|c| if is_forbidden(c) { '\u{fffd}' } else { c });
    match name.chars().nth(length) {
        Some(_) => shown.take(length - 1).chain(['…']).collect(),
        None => shown.collect(),
    }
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
    if value.fract() == 0.0 && value < 1e9 { value.to_string() } else { number(value) }
}
