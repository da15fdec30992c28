//! Makes Oclgrind quote the right line when a kernel faults.
//!
//! It takes the line's number from our `#line` markers, and then quotes that line of the whole
//! text. So we put a listing first, whose line N is a comment that holds line N of each file.

use super::build_log::BuildLog;
use super::renumbering::parse_line_directive;
use std::collections::BTreeMap;

/// What Oclgrind's compiler puts before a line of the whole text.
const NAME_IN_LOG: &str = "input.cl:";
/// A file's own `#line` can give any number.
const MAX_LINES: u32 = 1 << 20;

/// How many lines were put before a text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Listing(u32);

impl Listing {
    /// `text` with its listing.
    pub fn prepend_to(text: &[u8]) -> (Vec<u8>, Self) {
        let lines = code_by_line(text);
        // An empty line ends the listing.
        let length = lines.last_key_value().map_or(0, |(last, _)| last + 1);
        let mut listed = Vec::new();
        for number in 1..=length {
            let files = lines.get(&number);
            for (name, code) in files.into_iter().flatten() {
                listed.extend_from_slice(format!("// {name}: ").as_bytes());
                listed.extend_from_slice(code);
                listed.push(b' ');
            }
            listed.push(b'\n');
        }
        listed.extend_from_slice(text);
        (listed, Self(length))
    }

    /// The log that the text would have had without the listing.
    pub fn hide_in(self, log: BuildLog) -> BuildLog {
        if self.0 == 0 {
            return log;
        }
        let mut rest = log.as_bytes();
        let mut bytes = Vec::new();
        while let Some(start) = memchr::memmem::find(rest, NAME_IN_LOG.as_bytes()) {
            let (before, after) = rest.split_at(start + NAME_IN_LOG.len());
            bytes.extend_from_slice(before);
            let digits = after
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            let line = String::from_utf8_lossy(&after[..digits]).parse::<u32>();
            rest = match line {
                Ok(line) if line > self.0 => {
                    bytes.extend_from_slice((line - self.0).to_string().as_bytes());
                    &after[digits..]
                }
                _ => after,
            };
        }
        bytes.extend_from_slice(rest);
        BuildLog::new(bytes)
    }
}

/// For each line number, the code that each file has there.
fn code_by_line(text: &[u8]) -> BTreeMap<u32, BTreeMap<&str, &[u8]>> {
    let mut lines: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    let mut name = "";
    let mut number = 1;
    for line in text.split(|&byte| byte == b'\n') {
        if let Some((new_number, new_name)) = parse_line_directive(line) {
            number = new_number;
            name = new_name.unwrap_or(name);
            continue;
        }
        let code = without_splice(line);
        if !code.is_empty() && !code.starts_with(b"#") && number <= MAX_LINES {
            let file_name = name.rsplit('/').next().unwrap_or(name);
            lines.entry(number).or_default().insert(file_name, code);
        }
        number = number.saturating_add(1);
    }
    lines
}

/// A backslash at the end of a comment would draw a warning, and take in the next line.
fn without_splice(line: &[u8]) -> &[u8] {
    let mut code = line.trim_ascii();
    while let [before @ .., b'\\'] | [before @ .., b'?', b'?', b'/'] = code {
        code = before.trim_ascii();
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_the_listing_has_that_line_of_every_file() {
        let text = b"#line 2 \"a/h.h\"\n  two;\n#line 1 \"k.cl\"\none;\ndeux; \\\n";
        let (listed, listing) = Listing::prepend_to(text);
        let expected = b"// k.cl: one; \n// h.h: two; // k.cl: deux; \n\n";
        assert_eq!(listed, [&expected[..], text].concat());
        let log = BuildLog::new(b"input.cl:5:3: warning: input.cl: odd".to_vec());
        assert_eq!(
            listing.hide_in(log).to_string(),
            "input.cl:2:3: warning: input.cl: odd"
        );
    }
}
