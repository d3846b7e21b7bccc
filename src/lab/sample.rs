//! Samples of the parameters' space, for a sweep that has too many parameters for a full grid.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::Rng;

/// The seed of every sample. It never changes, so that a study file gives the same points for good.
const SEED: u32 = 1;

/// A way to spread points evenly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Sampling {
    /// A Latin hypercube: each parameter's range has one point in each of its equal parts
    Lhs,
    /// Sobol's sequence, scrambled: more points only add to those of fewer
    Sobol,
}

/// Points in the unit cube, with a side for each varied parameter.
pub struct Sample {
    /// For each parameter, where each point is along it.
    sides: Vec<Vec<f64>>,
}

impl Sampling {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lhs => "lhs",
            Self::Sobol => "sobol",
        }
    }
}

impl Sample {
    pub fn new(sampling: Sampling, points: u64, parameters: usize) -> Result<Self> {
        let most = LIMITS.plotted_points;
        if !(2..=most).contains(&points) || !(1..=sobol_burley::NUM_DIMENSIONS as usize).contains(&parameters) {
            return Err(Code::BadParameter.because(format!("A sample has 2 to {most} points, and something to vary.")));
        }
        let mut rng = Rng::new(SEED.into());
        let side = |parameter: usize| match sampling {
            Sampling::Lhs => {
                let mut parts = Vec::from_iter((0..points).map(|part| (part as f64 + rng.fraction()) / points as f64));
                rng.shuffle(&mut parts);
                parts
            }
            Sampling::Sobol => {
                (0..points as u32).map(|point| sobol_burley::sample(point, parameter as u32, SEED).into()).collect()
            }
        };
        Ok(Self { sides: (0..parameters).map(side).collect() })
    }

    pub fn points(&self) -> u64 {
        self.sides[0].len() as u64
    }

    /// How far along a parameter's range a point is, from 0 to below 1.
    pub fn fraction(&self, point: u64, parameter: usize) -> f64 {
        self.sides[parameter][point as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_each_range_has_one_point() {
        for sampling in [Sampling::Lhs, Sampling::Sobol] {
            let sample = Sample::new(sampling, 64, 7).unwrap();
            for parameter in 0..7 {
                let mut parts = Vec::from_iter((0..64).map(|point| (sample.fraction(point, parameter) * 64.0) as u64));
                parts.sort_unstable();
                assert_eq!(parts, Vec::from_iter(0..64), "{sampling:?}");
            }
        }
    }
}
