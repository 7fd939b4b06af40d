# fsmooth_add_library(<target> <file.fs>... [EXPORT <function>...] [PREFIX <prefix>] [CPU <level>] [PORTABLE])
#
# Compiles F~ files into a static library. Whatever links it can include the header, which is named after the last
# file. It is rebuilt when fsc, one of the files, or a file that they load has changed.
#
# PORTABLE goes through C source and the project's own C compiler, as every cross build does.
# Set FSC_EXECUTABLE if fsc is not on the PATH.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

find_program(FSC_EXECUTABLE fsc DOC "The F~ compiler" REQUIRED NO_CMAKE_FIND_ROOT_PATH)

function(fsmooth_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PORTABLE" "PREFIX;CPU" "EXPORT")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fsmooth_add_library(${target}) needs a .fs file, before any of its options")
  endif()

  set(sources)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources "${source}")
  endforeach()
  list(GET sources -1 last)
  cmake_path(GET last STEM LAST_ONLY module)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.fsmooth")
  file(MAKE_DIRECTORY "${folder}")

  if(arg_PORTABLE OR CMAKE_CROSSCOMPILING)
    if(NOT CMAKE_C_COMPILER_LOADED)
      message(FATAL_ERROR "fsmooth_add_library(${target}) compiles C source: add C to the project's languages")
    endif()
    set(options --emit c)
    set(code "${folder}/${module}.c")
  else()
    set(options --emit obj)
    set(code "${folder}/${module}.o")
  endif()
  foreach(option IN ITEMS EXPORT PREFIX CPU)
    if(DEFINED arg_${option})
      string(TOLOWER "--${option}" flag)
      list(JOIN arg_${option} "," value)
      list(APPEND options "${flag}=${value}")
    endif()
  endforeach()

  add_custom_command(
    OUTPUT "${code}" "${folder}/${module}.h"
    COMMAND "${FSC_EXECUTABLE}" ${sources} ${options} -o "${code}" --depfile "${code}.d"
    DEPENDS ${sources} "${FSC_EXECUTABLE}"
    DEPFILE "${code}.d"
    COMMENT "Compiling F~ module ${module}"
    VERBATIM)

  add_library(${target} STATIC "${code}" "${folder}/${module}.h")
  # An object alone tells CMake no language to archive it by.
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  else()
    set(language CXX)
  endif()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${language} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} INTERFACE "${folder}")
  if(UNIX)
    target_link_libraries(${target} INTERFACE m)
  endif()
endfunction()
