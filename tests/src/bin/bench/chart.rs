//! The manual's pictures.

use opencl_tests::trace;
use std::collections::BTreeSet;
use std::fs;

const PANEL: f64 = 430.0;
const HEIGHT: f64 = 185.0;
const LABELS: f64 = 125.0;
const BARS: f64 = 235.0;

/// The results files of `startup`, as one panel of bars for each driver and state.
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
    picture(2.0 * PANEL, HEIGHT * files.len() as f64, &body)
}

/// The time of nine launches from the middle of a timeline, with a row for each queue.
pub fn timeline(file: &str) -> String {
    const WIDTH: f64 = 780.0;
    const ROW: f64 = 30.0;
    let slices = trace::read(file.as_ref());
    let kernels = trace::of(&slices, "kernel");
    let (start, end) = (
        kernels[kernels.len() / 2].start,
        kernels[kernels.len() / 2 + 9].start,
    );
    let x =
        |time: u64| 70.0 + WIDTH * (time.clamp(start, end) - start) as f64 / (end - start) as f64;
    let queues = BTreeSet::from_iter(kernels.iter().map(|kernel| &kernel.track));
    let mut body = String::new();
    for (row, queue) in queues.iter().enumerate() {
        let (top, base) = (10.0 + ROW * row as f64, 26.0 + ROW * row as f64);
        let (name, _) = queue.split_once(" on ").unwrap();
        body += &format!("<text x='10' y='{base}'>{name}</text>\n");
        for slice in slices.iter().filter(|slice| slice.track == **queue) {
            let (left, width) = (x(slice.start), x(slice.end) - x(slice.start));
            let colour = match &slice.name[..] {
                "write" => "#9cc7ec",
                "read" => "#b5dca6",
                _ => "#d9662b",
            };
            if width > 0.0 {
                body += &format!(
                    "<rect x='{left:.1}' y='{top}' width='{width:.1}' height='24' fill='{colour}'/>\n"
                );
            }
            if width > 40.0 {
                body += &format!(
                    "<text x='{:.1}' y='{base}'>{}</text>\n",
                    left + 4.0,
                    slice.name
                );
            }
        }
    }
    let (bottom, kernel) = (24.0 + ROW * queues.len() as f64, &kernels[0].name);
    let microseconds = (end - start) / 1000;
    body += &format!(
        "<text x='70' y='{bottom}'>{microseconds} µs in all. Orange is the kernel {kernel}.</text>\n"
    );
    picture(WIDTH + 80.0, bottom + 10.0, &body)
}

fn picture(width: f64, height: f64, body: &str) -> String {
    let size = format!("width='{width}' height='{height}'");
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' {size} font-family='sans-serif' font-size='12'>\n<rect {size} fill='white'/>\n{body}</svg>\n"
    )
}
