//! Draws the results files of `startup` as one panel of bars for each driver and state.

use std::fs;

const PANEL: f64 = 430.0;
const HEIGHT: f64 = 185.0;
const LABELS: f64 = 125.0;
const BARS: f64 = 235.0;

pub fn svg(files: &[&str]) -> String {
    let mut body = String::new();
    for (index, file) in files.iter().enumerate() {
        let text = fs::read_to_string(file).unwrap();
        let rows: Vec<Vec<&str>> = text
            .lines()
            .map(|line| line.split('\t').collect())
            .collect();
        for (column, state) in ["warm", "cold"].into_iter().enumerate() {
            let mut bars: Vec<(&str, f64)> = rows
                .iter()
                .filter(|row| row[1] == state)
                .map(|row| (row[2], row[3].parse().unwrap()))
                .collect();
            bars.sort_by(|left, right| left.1.total_cmp(&right.1));
            let (x, top) = (10.0 + PANEL * column as f64, 22.0 + HEIGHT * index as f64);
            body += &format!(
                "<text x='{x}' y='{top}' font-weight='bold'>{}, {state}</text>\n",
                rows[0][0]
            );
            for (place, (label, seconds)) in bars.iter().enumerate() {
                let (y, width) = (
                    top + 10.0 + 19.0 * place as f64,
                    BARS * seconds / bars[bars.len() - 1].1,
                );
                let (colour, start, base) = (
                    if label.starts_with("ours") {
                        "#1f6fb5"
                    } else {
                        "#aab2ba"
                    },
                    x + LABELS,
                    y + 11.0,
                );
                body += &format!("<text x='{x}' y='{base}'>{label}</text>");
                body += &format!(
                    "<rect x='{start}' y='{y}' width='{width:.1}' height='14' fill='{colour}'/>"
                );
                body += &format!(
                    "<text x='{:.1}' y='{base}'>{seconds:.*} s</text>\n",
                    start + width + 5.0,
                    if *seconds < 1.0 { 3 } else { 1 }
                );
            }
        }
    }
    let size = format!(
        "width='{}' height='{}'",
        2.0 * PANEL,
        HEIGHT * files.len() as f64
    );
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' {size} font-family='sans-serif' font-size='12'>\n<rect {size} fill='white'/>\n{body}</svg>\n"
    )
}
