//! A compilation is short and touches tens of megabytes, so page faults would take a sixth of its time.

/// Enough for a large kernel, and small enough that glibc will serve it from the heap.
const WARM_BYTES: usize = 30 << 20;

/// Asks for huge pages under the start of this thread's heap. Only those that are touched cost memory.
pub fn prefer_huge_pages() {
    const PAGE: usize = 4096;
    // SAFETY: these settings only tune the allocator, and the advice covers a block of our own and changes no contents.
    // If any of it is refused, the heap stays as it was.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, (WARM_BYTES + PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * WARM_BYTES as i32);
        let block = libc::malloc(WARM_BYTES);
        if !block.is_null() {
            libc::madvise(block.byte_add(block.align_offset(PAGE)), WARM_BYTES - PAGE, libc::MADV_HUGEPAGE);
        }
        libc::free(block);
    }
}
