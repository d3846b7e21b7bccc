//! The ticks in one frame, as requests and messages have them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::limits::LIMITS;

/// How many ticks a world plays from one frame to the next. It is a power of two, which suits HashLife.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "u64")]
pub struct Leap(u64);

impl Leap {
    pub fn ticks(self) -> u64 {
        self.0
    }
}

impl Default for Leap {
    fn default() -> Self {
        Self(1)
    }
}

impl TryFrom<u64> for Leap {
    type Error = String;

    fn try_from(ticks: u64) -> Result<Self, String> {
        if ticks.is_power_of_two() && ticks <= LIMITS.leap_ticks {
            return Ok(Self(ticks));
        }
        Err(format!("must be a power of two from 1 to 2^{}, such as 64, not {ticks}", LIMITS.leap_ticks.ilog2()))
    }
}
