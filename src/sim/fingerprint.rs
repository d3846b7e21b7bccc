//! The hash of a world, the same on every machine.

use xxhash_rust::xxh3::Xxh3Default;

use super::Point;

/// Numbers go to the hasher about this many bytes at a time. One by one is slower, and gives the same hash.
const BATCH_BYTES: usize = 2048;

/// A hasher that a model feeds its state to.
#[derive(Default)]
pub struct Fingerprint {
    hasher: Xxh3Default,
    pending: Vec<u8>,
}

impl Fingerprint {
    #[inline]
    pub fn number(&mut self, number: impl Into<u64>) {
        self.pending.extend_from_slice(&number.into().to_le_bytes());
        if self.pending.len() >= BATCH_BYTES {
            self.flush();
        }
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn point(&mut self, at: Point) {
        self.number(u64::from(at.x) << 32 | u64::from(at.y));
    }

    /// Adds bytes. Their length goes first, so that two runs of bytes cannot be taken for one.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.count(bytes.as_ref().len());
        self.flush();
        self.hasher.update(bytes.as_ref());
    }

    pub fn finish(mut self) -> String {
        self.flush();
        format!("{:016x}", self.hasher.digest())
    }

    fn flush(&mut self) {
        self.hasher.update(&self.pending);
        self.pending.clear();
    }
}
