//! A mean with its 95% interval, from numbers that are not kept.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use utoipa::ToSchema;

const Z: f64 = 1.959_964;

/// A running mean and variance, by Welford's method, which loses no digits to a large mean.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mean {
    count: u64,
    mean: f64,
    squares: f64,
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Estimate {
    pub mean: f64,
    /// The 95% interval. One run gives none.
    #[schema(required)]
    pub low: Option<f64>,
    #[schema(required)]
    pub high: Option<f64>,
}

impl Mean {
    pub fn add(&mut self, number: f64) {
        let before = number - self.mean;
        self.count += 1;
        self.mean += before / self.count as f64;
        self.squares += before * (number - self.mean);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn value(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// The sample's standard deviation.
    pub fn deviation(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.squares / (self.count - 1) as f64).sqrt())
    }

    /// Returns the mean with its interval by Student's t.
    pub fn estimate(&self) -> Option<Estimate> {
        let count = self.count as f64;
        let reach = (self.count > 1).then(|| t_factor(self.count - 1) * (self.squares / (count - 1.0) / count).sqrt());
        (self.count > 0).then(|| Estimate::around(self.mean, self.mean, reach))
    }

    /// Returns the mean of zeros and ones with Wilson's interval. Student's t would be certain after three runs that
    /// agree.
    pub fn share(&self) -> Option<Estimate> {
        let (share, weight) = (self.mean, Z * Z / self.count as f64);
        let reach = (weight * (share * (1.0 - share) + weight / 4.0)).sqrt() / (1.0 + weight);
        (self.count > 0).then(|| Estimate::around(share, (share + weight / 2.0) / (1.0 + weight), Some(reach)))
    }
}

impl Estimate {
    fn around(mean: f64, middle: f64, reach: Option<f64>) -> Self {
        let size = mean.abs() + reach.unwrap_or(0.0);
        // Four decimals, or more where those would leave a small stat with fewer than three digits.
        let unit = (4..20).map(|decimals| 10f64.powi(decimals)).find(|unit| size * unit >= 100.0).unwrap_or(1e4);
        // Adding zero turns -0 into 0.
        let rounded = |number: f64| (number * unit).round() / unit + 0.0;
        let end = |sign: f64| reach.map(|reach| rounded(middle + sign * reach));
        Self { mean: rounded(mean), low: end(-1.0), high: end(1.0) }
    }
}

/// Writes it as in `41.5 ±2.3`, or `0.90 (0.60–0.98)` where the interval is lopsided.
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let digits = if self.high.unwrap_or(self.mean) <= 1.0 && self.mean >= -1.0 { 2 } else { 1 };
        write!(out, "{:.digits$}", self.mean)?;
        match self.low.zip(self.high) {
            Some((low, high)) if (low + high - 2.0 * self.mean).abs() > 0.005 => write!(out, " ({low:.2}–{high:.2})"),
            Some((_, high)) => write!(out, " ±{:.digits$}", high - self.mean),
            None => Ok(()),
        }
    }
}

/// Returns Student's t for a 95% interval. Each takes a search, so it is cached. From a thousand degrees of freedom on,
/// they differ by less than a thousandth.
fn t_factor(freedom: u64) -> f64 {
    static KNOWN: [OnceLock<f64>; 1001] = [const { OnceLock::new() }; 1001];
    let freedom = freedom.min(1000);
    let find = || StudentsT::new(0.0, 1.0, freedom as f64).expect("there is some freedom").inverse_cdf(0.975);
    *KNOWN[freedom as usize].get_or_init(find)
}
