//! Fetching memory ahead of a turn. The rules have agents act in an order that has nothing to do with where they stand,
//! so in a large world each turn would wait for its cells. But that order is known before the tick starts.

pub use prefetch_index::prefetch_index as prefetch;

/// How many turns ahead an agent's cells are fetched. That many take about as long as the memory does.
pub const TURNS_AHEAD: usize = 12;

/// Starts to fetch a place among rows of `stride` items, and the places above and below it. Any may be out of bounds.
#[inline(always)]
pub fn prefetch_three_rows<T>(rows: &[T], place: usize, stride: usize) {
    for place in [place.wrapping_sub(stride), place, place + stride] {
        prefetch(rows, place);
    }
}

/// Starts to fetch `length` items from `first` on. Any may be out of bounds.
#[inline(always)]
pub fn prefetch_run<T>(items: &[T], first: usize, length: usize) {
    const LINE_BYTES: usize = 64;
    for place in (0..length).step_by(LINE_BYTES / size_of::<T>()) {
        prefetch(items, first + place);
    }
}
