//! Words and vectors of words under one name, so that a circuit of bit operations is written once for all of them.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::{Simd, SimdBase, u64x2};

/// Bits that go through the same operations together: a `u64`, or a vector of them.
pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize = size_of::<Self>() / size_of::<u64>();

    /// Returns a value of this type in which every word is `word`.
    fn filled(self, word: u64) -> Self;

    /// Applies a truth table to three inputs, where one instruction can. The first input is the highest digit of the
    /// index.
    #[inline(always)]
    fn by_table<const TABLE: i32>(_inputs: [Self; 3]) -> Option<Self> {
        None
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        word
    }
}

impl<S: Simd> Bits for u64x2<S> {
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        Self::splat(self.simd, word)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::_mm512_ternarylogic_epi64;

    use fearless_simd::{Avx2, Avx512, SimdBase, SimdInto, u64x4, u64x8};

    use super::Bits;

    impl Bits for u64x4<Avx2> {
        #[inline(always)]
        fn filled(self, word: u64) -> Self {
            Self::splat(self.simd, word)
        }
    }

    impl Bits for u64x8<Avx512> {
        #[inline(always)]
        fn filled(self, word: u64) -> Self {
            Self::splat(self.simd, word)
        }

        #[inline(always)]
        fn by_table<const TABLE: i32>([a, b, c]: [Self; 3]) -> Option<Self> {
            Some(ternary::<TABLE>(a.simd, a, b, c))
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn ternary<const TABLE: i32>(
            simd: Avx512,
            a: u64x8<Avx512>,
            b: u64x8<Avx512>,
            c: u64x8<Avx512>,
        ) -> u64x8<Avx512> {
            _mm512_ternarylogic_epi64::<TABLE>(a.into(), b.into(), c.into()).simd_into(simd)
        }
    );
}
