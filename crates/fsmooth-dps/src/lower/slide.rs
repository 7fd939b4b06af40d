//! Sliding: arrays whose size was not known in advance move down over the temporaries that were made before them.
//!
//! It happens only once the garbage is large beside the arrays. So the copying costs no more than making that garbage
//! did, even for a large array that a long loop rarely replaces, and the region holds a constant multiple of what is live.

use fsmooth_ir::{BinaryOp, Block, CompareOp, Op, Scalar, Value, Values};
use fsmooth_opt::Rewrite;

use super::Lowering;
use super::memory::{Array, Mark};

/// The garbage that is always tolerated, in bytes.
const SLACK: i64 = 256;

impl Lowering<'_> {
    /// Frees everything since the mark but these arrays, if enough has been allocated since the region's top was
    /// `since`. Gives what to measure from next time.
    pub(super) fn slide(&mut self, mark: &Mark, since: Value, arrays: &mut [Array]) -> Value {
        let mut starts = Values::new();
        let mut live = self.builder().intern(0i64);
        for array in arrays.iter() {
            let bytes = self.byte_count(array);
            let builder = self.builder();
            let padded = builder.binary_with(BinaryOp::Add, live, 63);
            let start = builder.binary_with(BinaryOp::And, padded, -64);
            live = builder.binary(BinaryOp::Add, start, bytes);
            starts.push(start);
        }
        let addresses: Values = arrays.iter().map(|array| self.address(array.scalar, array.view)).collect();
        let top = self.mark().top;
        let builder = self.builder();
        // Unsigned, so that a move to another chunk of the region counts as a lot.
        let [now, then] = [top, since].map(|address| builder.emit(Op::Bitcast(Scalar::U64), &[address]));
        let used = builder.binary(BinaryOp::Sub, now, then);
        let doubled = builder.binary_with(BinaryOp::Mul, live, 2);
        let tolerated = builder.binary_with(BinaryOp::Add, doubled, SLACK);
        let tolerated = builder.convert(Scalar::U64, tolerated);
        let is_wasteful = builder.compare(CompareOp::Lt, tolerated, used);

        builder.open();
        let packed = if let [only] = addresses[..] { only } else { self.pack(arrays, &starts, live) };
        self.builder().perform(Op::Release, &[mark.top, mark.limit]);
        let block = self.allocate(Scalar::U8, &[live]);
        self.move_bytes(block, packed, live);
        let mut moved: Values =
            starts.iter().map(|&start| self.builder().emit(Op::Offset(Scalar::U8), &[block, start])).collect();
        moved.push(self.mark().top);
        let slid = self.builder().close(&moved);

        let kept = Block { yields: addresses.into_iter().chain([since]).collect(), ..Block::default() };
        let results = self.builder().branch(is_wasteful, slid, kept);
        arrays.iter_mut().zip(&results).for_each(|(array, &address)| array.view = self.whole(address));
        results[arrays.len()]
    }

    /// Copies the arrays side by side, since they may lie in any order and overlap each other.
    fn pack(&mut self, arrays: &[Array], starts: &[Value], total: Value) -> Value {
        let block = self.allocate(Scalar::U8, &[total]);
        for (array, &start) in arrays.iter().zip(starts) {
            let (from, bytes) = (self.address(array.scalar, array.view), self.byte_count(array));
            let to = self.builder().emit(Op::Offset(Scalar::U8), &[block, start]);
            self.move_bytes(to, from, bytes);
        }
        block
    }
}
