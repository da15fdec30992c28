//! The table at exit, in memory that does not grow with the number of commands.

use super::work::{Route, SpanKind, Work};
use crate::text::printable_line;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// A program that makes up kernels' names without end has the later ones counted together.
const MAX_KERNELS: usize = 4096;
const OTHER_KERNELS: &str = "(all others)";
/// A time counts toward the median with this many of its leading bits, which is within 0.4%.
const MEDIAN_BITS: u32 = 8;
const UNKNOWN: &str = "unknown";

#[derive(Default)]
pub struct Totals {
    kernels: BTreeMap<String, KernelTotal>,
    transfers: BTreeMap<Route, TransferTotal>,
    spans: BTreeMap<SpanKind, Sum>,
}

#[derive(Default)]
struct Sum {
    calls: u64,
    /// Of the calls whose time is known. `None` if there is no such call.
    nanoseconds: Option<u64>,
}

#[derive(Default)]
struct KernelTotal {
    sum: Sum,
    /// How many calls took each time, once that is rounded.
    times: BTreeMap<u64, u64>,
}

#[derive(Default)]
struct TransferTotal {
    sum: Sum,
    bytes: u64,
    timed_bytes: u64,
}

impl Totals {
    pub fn add_command(&mut self, work: &Work, nanoseconds: Option<u64>) {
        match work {
            Work::Launch { kernel, .. } => {
                let has_room =
                    self.kernels.len() < MAX_KERNELS || self.kernels.contains_key(kernel);
                let name = if has_room { kernel } else { OTHER_KERNELS };
                let total = self.kernels.entry(name.to_owned()).or_default();
                total.sum.add(nanoseconds);
                if let Some(nanoseconds) = nanoseconds {
                    *total.times.entry(rounded(nanoseconds)).or_default() += 1;
                }
            }
            &Work::Transfer { route, bytes, .. } => {
                let total = self.transfers.entry(route).or_default();
                total.sum.add(nanoseconds);
                total.bytes += bytes as u64;
                total.timed_bytes += nanoseconds.map_or(0, |_| bytes as u64);
            }
        }
    }

    pub fn add_span(&mut self, kind: SpanKind, nanoseconds: u64) {
        self.spans.entry(kind).or_default().add(Some(nanoseconds));
    }

    /// The one that took longest comes first.
    fn kernel_rows(&self) -> Vec<Row> {
        let mut kernels = Vec::from_iter(&self.kernels);
        kernels.sort_by_key(|(_, total)| Reverse(total.sum.nanoseconds));
        let times = kernels
            .iter()
            .filter_map(|(_, total)| total.sum.nanoseconds);
        let all: f64 = times.map(|nanoseconds| nanoseconds as f64).sum();
        let row = |(name, total): (&String, &KernelTotal)| {
            let share = |own| format!("{:.1}%", 100.0 * own as f64 / all.max(1.0));
            let share = total.sum.nanoseconds.map_or(UNKNOWN.to_owned(), share);
            total.sum.row(name, [time(total.median()), share])
        };
        kernels.into_iter().map(row).collect()
    }

    fn transfer_rows(&self) -> Vec<Row> {
        let row = |(route, total): (&Route, &TransferTotal)| {
            let name = match route {
                Route::ToDevice => "to the device",
                Route::ToHost => "to the host",
                Route::OnDevice => "on the device",
                Route::Mapped => "mapped",
            };
            let rate = match total.sum.nanoseconds {
                _ if *route == Route::Mapped => String::new(),
                Some(time @ 1..) => format!("{:.2} GB/s", total.timed_bytes as f64 / time as f64),
                _ => UNKNOWN.to_owned(),
            };
            total.sum.row(name, [total.bytes.to_string(), rate])
        };
        self.transfers.iter().map(row).collect()
    }

    fn program_rows(&self) -> Vec<Row> {
        let row = |(kind, sum): (&SpanKind, &Sum)| {
            let name = match kind {
                SpanKind::Build => "built",
                SpanKind::BuildInWorker => "built in a worker",
                SpanKind::CacheHit => "cache hits",
                SpanKind::Load | SpanKind::DriverCall => return None,
            };
            Some(sum.row(name, Default::default()))
        };
        self.spans.iter().filter_map(row).collect()
    }
}

type Row = [String; 5];

impl Sum {
    fn add(&mut self, nanoseconds: Option<u64>) {
        self.calls += 1;
        if let Some(more) = nanoseconds {
            self.nanoseconds = Some(self.nanoseconds.unwrap_or(0).saturating_add(more));
        }
    }

    fn row(&self, name: &str, [fourth, fifth]: [String; 2]) -> Row {
        let (calls, total) = (self.calls.to_string(), time(self.nanoseconds));
        [printable_line(name), calls, total, fourth, fifth]
    }
}

impl KernelTotal {
    fn median(&self) -> Option<u64> {
        let count: u64 = self.times.values().sum();
        let at = |place: u64| {
            let mut passed = 0;
            self.times.iter().find_map(|(&time, calls)| {
                passed += calls;
                (passed > place).then_some(time)
            })
        };
        Some(at(count.checked_sub(1)? / 2)?.midpoint(at(count / 2)?))
    }
}

/// The middle of the times that have the same leading bits.
fn rounded(nanoseconds: u64) -> u64 {
    let dropped = (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(MEDIAN_BITS);
    (nanoseconds >> dropped << dropped) + (1 << dropped >> 1)
}

fn time(nanoseconds: Option<u64>) -> String {
    let known = |nanoseconds| format!("{:.2?}", Duration::from_nanos(nanoseconds));
    nanoseconds.map_or(UNKNOWN.to_owned(), known)
}

/// Up to three tables, whose columns line up.
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = [
            (
                ["kernel", "calls", "total", "median", "share"],
                self.kernel_rows(),
            ),
            (
                ["transfer", "calls", "total", "bytes", "rate"],
                self.transfer_rows(),
            ),
            (["programs", "count", "total", "", ""], self.program_rows()),
        ];
        let names = tables.iter().flat_map(|(_, rows)| rows);
        let width = names.map(|row| row[0].chars().count()).max().unwrap_or(0);
        // A formatter takes no width past 65,535.
        let width = width.clamp("programs".len(), 60);
        for (heading, rows) in tables.iter().filter(|(_, rows)| !rows.is_empty()) {
            writeln!(f)?;
            for [name, a, b, c, d] in [&heading.map(String::from)].into_iter().chain(rows) {
                let line = format!("{name:<width$} {a:>9} {b:>10} {c:>12} {d:>12}");
                writeln!(f, "{}", line.trim_end())?;
            }
        }
        writeln!(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic::Location;

    fn launch(kernel: &str) -> Work {
        let (kernel, size, caller) = (kernel.to_owned(), String::new(), Location::caller());
        Work::Launch {
            kernel,
            size,
            caller,
        }
    }

    #[test]
    fn table_has_each_kernels_share_and_each_routes_rate() {
        let mut totals = Totals::default();
        for (kernel, time) in [("b", 10), ("b", 20), ("b", 220), ("c", 750)] {
            totals.add_command(&launch(kernel), Some(time));
        }
        totals.add_command(&launch("a\x1b"), None);
        totals.add_command(&Work::transfer("write", Route::ToDevice, 3000), Some(1000));
        let table = totals.to_string();
        let rows = table.lines().filter(|line| !line.is_empty());
        let rows = rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
        assert_eq!(
            Vec::from_iter(rows),
            [
                "kernel calls total median share",
                "c 1 750.00ns 750.00ns 75.0%",
                "b 3 250.00ns 20.00ns 25.0%",
                "a\u{241b} 1 unknown unknown unknown",
                "transfer calls total bytes rate",
                "to the device 1 1.00µs 3000 3.00 GB/s",
            ]
        );
    }

    #[test]
    fn endless_times_and_names_take_bounded_memory() {
        let mut totals = Totals::default();
        for time in 0..100_000 {
            totals.add_command(&launch("k"), Some(time * 1000));
            totals.add_command(&launch(&time.to_string()), Some(1));
        }
        assert_eq!(totals.kernels.len(), MAX_KERNELS + 1);
        let kernel = &totals.kernels["k"];
        assert!(kernel.times.len() < 2000);
        assert!(kernel.median().unwrap().abs_diff(50_000_000) < 200_000);
    }
}
