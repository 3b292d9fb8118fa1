//! Estimates the width of text, so that a layout needs no browser and is the same everywhere.

/// The width in pixels at this font size. It errs on the wide side for common sans-serif fonts.
pub fn width(text: &str, font_size: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * font_size
}

fn ems(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | '|' | '\'' | ' ' => 0.3,
        'f' | 'r' | 't' | '[' | ']' | '(' | ')' | '/' | '\\' => 0.41,
        '_' | '-' | '"' | '*' | '›' | '·' => 0.52,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.92,
        'a'..='z' => 0.58,
        _ if c < '\u{2000}' => 0.69,
        _ => 1.05,
    }
}

/// The text, with its middle left out if it is too wide: both ends of an address matter.
pub fn clip(text: &str, font_size: f64, max_width: f64) -> String {
    if width(text, font_size) <= max_width {
        return text.to_owned();
    }
    let half = (max_width / font_size - ems('…')) / 2.0;
    let fitting = |chars: &mut dyn Iterator<Item = char>| -> usize {
        let mut used = 0.0;
        let fits = |&c: &char| {
            used += ems(c);
            used <= half
        };
        chars.take_while(fits).map(char::len_utf8).sum()
    };
    let (head, tail) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// As many of the items as fit, and how many do not: `a, b +3`.
pub fn list(items: &[String], font_size: f64, max_width: f64) -> String {
    let spelt = |count: usize| match items.len() - count {
        0 => items.join(", "),
        more => format!("{} +{more}", items[..count].join(", ")),
    };
    let fitting = (2..=items.len()).map(spelt).take_while(|it| width(it, font_size) <= max_width);
    fitting.last().unwrap_or_else(|| clip(&spelt(items.len().min(1)), font_size, max_width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        let items = ["one", "two", "three"].map(String::from);
        let lists = [200.0, 65.0, 40.0].map(|max_width| list(&items, 10.0, max_width));
        assert_eq!(lists, ["one, two, three", "one, two +1", "one +2"]);
    }

    #[test]
    fn clipping_keeps_both_ends_within_the_width() {
        let clipped = clip(&format!("aws_{}[\"日本語\"]", "ö".repeat(200)), 10.0, 150.0);
        assert!(clipped.starts_with("aws_ö") && clipped.ends_with("[\"日本語\"]"), "{clipped}");
        assert!(width(&clipped, 10.0) <= 150.0);
        assert_eq!(clip("short", 10.0, 150.0), "short");
    }
}
