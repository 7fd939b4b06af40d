//! The memory from which running code allocates its arrays.

use std::ffi::c_void;
use std::io;
use std::ops::Range;

use crate::Error;

/// A mapping as large as the machine's memory, whose pages cost nothing until they are touched. So it never has to
/// grow, and an array that could not fit fails at once as out of memory.
pub struct Region {
    start: *mut c_void,
    size: usize,
}

/// Less than this is not worth starting with.
const SMALLEST: usize = 1 << 20;

impl Region {
    pub fn reserve() -> Result<Region, Error> {
        let mut size = usable_memory();
        loop {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
            // SAFETY: a new anonymous mapping disturbs nothing.
            let start =
                unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
            if start != libc::MAP_FAILED {
                let region = Region { start, size };
                region.prefer_huge_pages();
                return Ok(region);
            }
            size /= 2;
            if size < SMALLEST {
                return Err(Error::new(io::Error::last_os_error()));
            }
        }
    }

    pub(super) fn bytes(&mut self) -> Range<*mut u8> {
        self.start.cast()..self.start.wrapping_byte_add(self.size).cast()
    }

    /// Large arrays then fault far less often. The start is left alone, so that a small program clears no huge page.
    fn prefer_huge_pages(&self) {
        // SAFETY: the advice changes no contents, and the range lies in the mapping. A refusal does no harm.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(
                self.start.wrapping_byte_add(SMALLEST),
                self.size.saturating_sub(SMALLEST),
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `reserve` made, and nothing points into it between calls.
        unsafe { libc::munmap(self.start, self.size) };
    }
}

// SAFETY: the region owns its mapping, which belongs to no thread.
unsafe impl Send for Region {}

/// The machine's memory or the container's share, but at most half of a limited address space: the compiler needs some.
fn usable_memory() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: these calls only report, and the first into a valid place.
    let physical = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        libc::sysconf(libc::_SC_PHYS_PAGES) as usize * libc::sysconf(libc::_SC_PAGESIZE) as usize
    };
    let container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    physical.min(container.unwrap_or(usize::MAX)).min((limit.rlim_cur / 2) as usize)
}
