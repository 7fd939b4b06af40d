//! Cranelift's settings.

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use fsmooth_ir::CpuLevel;

use crate::Error;
use crate::code::Placement;

/// What each level adds to the one below. Cranelift's own presets forget AVX.
const X86_FEATURES: [(CpuLevel, &[&str]); 3] = [
    (CpuLevel::V2, &["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"]),
    (CpuLevel::V3, &["has_avx", "has_avx2", "has_fma", "has_bmi1", "has_bmi2", "has_lzcnt"]),
    (CpuLevel::V4, &["has_avx512f", "has_avx512dq", "has_avx512vl"]),
];

pub fn isa(level: CpuLevel, placement: Placement) -> Result<OwnedTargetIsa, Error> {
    let mut shared = settings::builder();
    for (name, value) in [
        // The IR is optimised already. `speed` takes longer, and gains on some loops but loses on others.
        ("opt_level", "none"),
        ("is_pic", if placement == Placement::Object { "true" } else { "false" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_multi_ret_implicit_sret", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ] {
        shared.set(name, value).map_err(Error::new)?;
    }
    let mut specific = cranelift_native::builder_with_options(false).map_err(Error::new)?;
    for feature in X86_FEATURES.iter().filter(|(least, _)| *least <= level).flat_map(|(_, features)| *features) {
        specific.enable(feature).map_err(Error::new)?;
    }
    specific.finish(settings::Flags::new(shared)).map_err(Error::new)
}
