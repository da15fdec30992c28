//! Keeps a source, a log or a file's name from driving the terminal that shows it.

/// Unicode has a picture for each ASCII control character, from here on.
const CONTROL_PICTURES: u32 = 0x2400;

/// `text` with each control character but tab and newline made visible.
pub fn printable(text: &str) -> String {
    let show = |c: char| match c {
        '\t' | '\n' => c,
        '\0'..'\x20' => {
            char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        _ if c.is_control() || reorders_text(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(show).collect()
}

/// Whether it changes the direction or the line of the text around it, and shows nothing itself.
pub fn reorders_text(c: char) -> bool {
    matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}

/// The same on one line, where a semicolon parts what were lines.
pub fn printable_line(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    printable(&lines.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_shown_and_not_obeyed() {
        assert_eq!(printable("\x1b[0m\u{9b}\té\n"), "␛[0m\u{fffd}\té\n");
        assert_eq!(printable("a\u{202e}lc.b"), "a\u{fffd}lc.b");
    }
}
