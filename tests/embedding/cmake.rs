//! `cmake/FSmooth.cmake`, and the examples that use it.

use std::path::Path;

use crate::{FSC, Folder, block_of, in_package, outcome_of, output_of};

fn configure(folder: &Folder, project: &Path) {
    output_of(folder.command("cmake").arg("-S").arg(project).args(["-B", "build", &format!("-DFSC_EXECUTABLE={FSC}")]));
}

#[test]
fn the_examples_print_what_their_readmes_say() {
    for example in ["bundle", "hand"] {
        let folder = Folder::new();
        configure(&folder, &in_package(&format!("examples/{example}")));
        folder.run("cmake --build build");
        assert_eq!(
            folder.run(&format!("./build/{example}")),
            block_of(&format!("examples/{example}/README.md"), "text")
        );
    }
}

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(test C)
include(FSmooth.cmake)
fsmooth_add_library(native native.fs EXPORT answer PREFIX native_)
fsmooth_add_library(portable portable.fs PORTABLE)
add_executable(app main.c)
target_link_libraries(app PRIVATE native portable)
"#;

const HOST: &str = r#"
#include <stdio.h>
#include "native.h"
#include "portable.h"
int main(void) {
    fs_context cx = {0};
    int32_t first, second;
    return native_answer_dps(&cx, &first, 1) || answer_dps(&cx, &second, 2) || !printf("%d %d", first, second);
}
"#;

#[test]
fn a_target_is_rebuilt_when_a_loaded_file_changes() {
    let folder = Folder::copy_of("cmake");
    folder.write("CMakeLists.txt", PROJECT);
    folder.write("main.c", HOST);
    for kernel in ["native.fs", "portable.fs"] {
        folder.write(kernel, "#load \"the base.fs\"\nlet answer (x: int) = x + Base.value");
    }
    configure(&folder, Path::new("."));
    for (value, expected) in [(10, "11 12"), (20, "21 22")] {
        folder.write("the base.fs", &format!("module Base\nlet value = {value}"));
        folder.run("cmake --build build");
        assert_eq!(folder.run("./build/app"), expected);
    }
    assert!(!folder.run("cmake --build build").contains("Compiling F~"));
}

#[test]
fn a_depfile_replaces_no_other_output() {
    let folder = Folder::new();
    folder.write("kernel.fs", "let f (x: int) = x");
    let (status, _, message) = outcome_of(folder.command(FSC).args(["kernel.fs", "--depfile", "./kernel.h"]));
    assert!(status == Some(1) && message.contains("two of the outputs"), "{message}");
    assert!(!folder.path("kernel.o").exists() && !folder.path("kernel.h").exists());
}
