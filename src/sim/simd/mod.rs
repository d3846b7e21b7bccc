//! Runs loops in the widest vectors that this processor has. The results are the same in all of them.

mod bits;

use std::cell::Cell;

pub use bits::Bits;
pub use fearless_simd::Simd;
use fearless_simd::{Level, SimdBase, u64x2};

/// A set of vector instructions that loops can be compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    /// What every processor of its kind has: SSE2, or NEON on Arm.
    Plain,
    Avx2,
    Avx512,
}

thread_local! {
    static CHOSEN: Cell<Vectors> = Cell::new(Vectors::widest());
}

/// A vector of words for the instructions `S`.
pub trait Vector<S: Simd>: Bits + SimdBase<S, Element = u64> {
    /// Loads the first words of a slice.
    #[inline(always)]
    fn load(simd: S, words: &[u64]) -> Self {
        Self::from_slice(simd, &words[..Self::WORDS])
    }
}

impl<S: Simd, V: Bits + SimdBase<S, Element = u64>> Vector<S> for V {}

/// Work that spells out its vectors. It is a trait because a closure cannot be generic.
pub trait VectorWork {
    type Output;

    /// Does the work. It and all that it calls must be `#[inline(always)]`.
    fn run<S: Simd, V: Vector<S>>(self, simd: S) -> Self::Output;
}

impl Vectors {
    fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if Level::new().as_avx512().is_some() {
            return Self::Avx512;
        } else if Level::new().as_avx2().is_some() {
            return Self::Avx2;
        }
        Self::Plain
    }

    /// Returns the sets that this processor can run, the widest last.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Plain, Self::Avx2, Self::Avx512].into_iter().filter(|&vectors| vectors <= Self::widest())
    }

    pub fn chosen() -> Self {
        CHOSEN.get()
    }

    /// Makes worlds that are stepped on this thread use this set. It is for tests and benchmarks.
    pub fn choose(self) {
        CHOSEN.set(self);
    }

    /// Runs plain loops, which the compiler widens to this set.
    ///
    /// Only what is inlined is widened, so `loops` and all that it calls must be `#[inline(always)]`.
    #[inline(always)]
    pub fn widen<T>(self, loops: impl FnOnce() -> T) -> T {
        self.run(PlainLoops(loops))
    }

    /// Runs `work` with this set.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn run<Work: VectorWork>(self, work: Work) -> Work::Output {
        use fearless_simd::{u64x4, u64x8};

        let level = Level::new();
        match (self, level.as_avx512(), level.as_avx2()) {
            (Self::Avx512, Some(simd), _) => run_with::<_, u64x8<_>, _>(simd, work),
            (Self::Avx2, _, Some(simd)) => run_with::<_, u64x4<_>, _>(simd, work),
            _ => run_with::<_, u64x2<_>, _>(level.as_sse2().expect("every x64 has SSE2"), work),
        }
    }

    /// Runs `work` with this set.
    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    pub fn run<Work: VectorWork>(self, work: Work) -> Work::Output {
        fearless_simd::dispatch!(Level::baseline(), simd => run_with::<_, u64x2<_>, _>(simd, work))
    }
}

#[inline(always)]
fn run_with<S: Simd, V: Vector<S>, Work: VectorWork>(simd: S, work: Work) -> Work::Output {
    simd.vectorize(
        #[inline(always)]
        || work.run::<S, V>(simd),
    )
}

struct PlainLoops<Loops>(Loops);

impl<T, Loops: FnOnce() -> T> VectorWork for PlainLoops<Loops> {
    type Output = T;

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, _: S) -> T {
        self.0()
    }
}
