//! The medians of one workload's runs, and the ratios that have targets.

use crate::contestants::{
    BATCH, C_BINARIES, C_SOURCE, Contestant, ONE_BY_ONE, OPENCL3, PYOPENCL, Sample,
};
use crate::median;
use std::collections::BTreeMap;

pub const WARM: &str = "warm";
pub const COLD: &str = "cold";

/// One figure of a sample.
type Figure = fn(&Sample) -> f64;
const WHOLE: Figure = |sample| sample.whole_seconds;
const FROM_CONTEXT: Figure = |sample| sample.seconds;
const TO_LAUNCH: Figure = |sample| sample.whole_seconds + sample.launch_seconds;
const PEAK: Figure = |sample| sample.peak_mib;

/// By the state of the caches, and the contestant's label.
#[derive(Default)]
pub struct Samples(BTreeMap<(&'static str, &'static str), Vec<Sample>>);

impl Samples {
    pub fn add(&mut self, state: &'static str, contestant: Contestant, sample: Sample) {
        self.0
            .entry((state, contestant.label))
            .or_default()
            .push(sample);
    }

    fn median(&self, state: &'static str, contestant: Contestant, figure: Figure) -> Option<f64> {
        Some(median_of(self.0.get(&(state, contestant.label))?, figure))
    }

    pub fn print(&self) {
        for ((state, label), all) in &self.0 {
            let least = all.iter().map(WHOLE).fold(f64::MAX, f64::min);
            let most = all.iter().map(WHOLE).fold(0.0, f64::max);
            println!(
                "  {state} {label:<20}{:>8.3} s from a context,{:>8.3} s whole ({least:.3} to {most:.3}, {} runs), {:.0} MiB",
                median_of(all, FROM_CONTEXT),
                median_of(all, WHOLE),
                all.len(),
                median_of(all, PEAK),
            );
        }
        self.print_ratio(WARM, BATCH, C_BINARIES);
        self.print_ratio(WARM, BATCH, C_SOURCE);
        self.print_ratio(WARM, ONE_BY_ONE, C_BINARIES);
        self.print_ratio(WARM, ONE_BY_ONE, C_SOURCE);
        self.print_ratio(COLD, ONE_BY_ONE, C_SOURCE);
        self.print_ratio(COLD, BATCH, C_SOURCE);
        self.print_ratio(COLD, C_SOURCE, BATCH);
    }

    pub fn print_against_others(&self) {
        self.print_ratio(WARM, ONE_BY_ONE, PYOPENCL);
        self.print_ratio(WARM, OPENCL3, BATCH);
        self.print_ratio(COLD, ONE_BY_ONE, BATCH);
        let peak = |contestant| self.median(WARM, contestant, PEAK).unwrap();
        for ours in [ONE_BY_ONE, BATCH] {
            let extra = peak(ours) - peak(C_BINARIES);
            println!("  warm, {}: {extra:.1} MiB more than C", ours.label);
        }
    }

    /// Prints nothing if one of the two did not take part.
    fn print_ratio(&self, state: &'static str, over: Contestant, under: Contestant) {
        let ratio =
            |figure| Some(self.median(state, over, figure)? / self.median(state, under, figure)?);
        if let (Some(from_context), Some(whole)) = (ratio(FROM_CONTEXT), ratio(WHOLE)) {
            let what = format!("{state}, {} / {}:", over.label, under.label);
            let launched = ratio(TO_LAUNCH).filter(|launched| *launched != whole);
            let launched = launched.map_or(String::new(), |ratio| {
                format!(",{ratio:>7.2} with a launch")
            });
            println!("  {what:<46}{from_context:>7.2} from a context,{whole:>7.2} whole{launched}");
        }
    }

    /// A line for each contestant and state, with its seconds from a context.
    pub fn to_rows(&self, platform: &str) -> String {
        let mut rows = String::new();
        for ((state, label), all) in &self.0 {
            let seconds = median_of(all, FROM_CONTEXT);
            rows += &format!("{platform}\t{state}\t{label}\t{seconds:.4}\n");
        }
        rows
    }
}

fn median_of(samples: &[Sample], figure: Figure) -> f64 {
    median(samples.iter().map(figure).collect())
}
