//! Guesses the time of a variant from those of similar ones, by kernel ridge regression.
//!
//! Only the order of its guesses matters: it decides which neighbours are worth a build.

use super::variant::Axis;

/// What differing on an axis takes from the logarithm of two variants' similarity: so much for any
/// difference, and up to so much more as their values lie further apart.
const COST_OF_A_DIFFERENCE: f64 = 0.05;
const COST_OF_THE_WHOLE_AXIS: f64 = 0.15;
/// How little one measurement is trusted.
const NOISE: f64 = 0.02;
const SWEEPS: usize = 60;

pub struct Model<'a> {
    axes: &'a [Axis],
    /// The indices of each known variant's values, and its weight.
    known: Vec<(Vec<usize>, f64)>,
}

impl<'a> Model<'a> {
    /// `samples` are positions with the logarithms of their times. It takes time and memory by the
    /// square of their number.
    pub fn fit(axes: &'a [Axis], samples: &[(usize, f64)]) -> Self {
        let mean = samples.iter().map(|(_, time)| time).sum::<f64>() / samples.len() as f64;
        let points: Vec<_> = samples.iter().map(|own| indices(axes, own.0)).collect();
        let row_of = |one: &Vec<usize>| -> Vec<f64> {
            let to_other = |other: &Vec<usize>| similarity(axes, one, other);
            points.iter().map(to_other).collect()
        };
        let similarities: Vec<_> = points.iter().map(row_of).collect();

        // Gauss-Seidel: each weight in turn takes up what is wrong with its own variant's guess.
        let mut weights = vec![0.0; samples.len()];
        for _ in 0..SWEEPS {
            for (index, (row, (_, time))) in similarities.iter().zip(samples).enumerate() {
                let guess: f64 = row.iter().zip(&weights).map(|(a, b)| a * b).sum();
                weights[index] += (time - mean - guess - NOISE * weights[index]) / (1.0 + NOISE);
            }
        }
        let known = points.into_iter().zip(weights).collect();
        Self { axes, known }
    }

    /// Less is faster.
    pub fn guess(&self, position: usize) -> f64 {
        let point = indices(self.axes, position);
        let share =
            |(other, weight): &(Vec<usize>, f64)| weight * similarity(self.axes, &point, other);
        self.known.iter().map(share).sum()
    }
}

fn indices(axes: &[Axis], position: usize) -> Vec<usize> {
    axes.iter().map(|axis| axis.index_at(position)).collect()
}

fn similarity(axes: &[Axis], one: &[usize], other: &[usize]) -> f64 {
    let mut distance = 0.0;
    for ((axis, one), other) in axes.iter().zip(one).zip(other) {
        if one != other {
            let apart = one.abs_diff(*other) as f64 / (axis.values.len() - 1) as f64;
            distance += COST_OF_A_DIFFERENCE + COST_OF_THE_WHOLE_AXIS * apart;
        }
    }
    (-distance).exp()
}
