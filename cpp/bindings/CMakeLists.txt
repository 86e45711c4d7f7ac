find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
include(CheckCXXCompilerFlag)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# One module per instruction set. Inside one library the linker would merge the inline functions
# of differently compiled objects, and could pick the one that an older CPU cannot run.
function(genkern_add_core name)
  pybind11_add_module(${name} MODULE NO_EXTRAS ${sources})
  target_link_libraries(${name} PRIVATE genkern::genkern)
  target_compile_definitions(${name} PRIVATE GENKERN_MODULE=${name} EIGEN_DONT_PARALLELIZE
                                             EIGEN_MPL2_ONLY)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${name} PRIVATE binding.hpp)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # These let square roots and selections vectorise. Neither changes a value.
    target_compile_options(${name} PRIVATE -fno-math-errno -fno-trapping-math ${ARGN})
  endif()
  genkern_warnings(${name})
  install(TARGETS ${name} DESTINATION genkern)
endfunction()

set(GENKERN_LEVELS "v3;v4" CACHE STRING "The x86-64 levels that get a module beside the baseline")
set(GENKERN_BASELINE_FLAGS "" CACHE STRING "More compiler options for the baseline module")
pybind11_add_module(_cpu MODULE NO_EXTRAS cpu/cpu.cpp)
genkern_add_core(_core_baseline ${GENKERN_BASELINE_FLAGS})

foreach(level IN LISTS GENKERN_LEVELS)
  check_cxx_compiler_flag(-march=x86-64-${level} GENKERN_COMPILES_${level})
  if(GENKERN_COMPILES_${level})
    genkern_add_core(_core_x86_64_${level} -march=x86-64-${level})
    target_compile_definitions(_cpu PRIVATE GENKERN_HAS_${level})
  endif()
endforeach()

# GCC 12 warns of its own AVX-512 intrinsics, which Eigen uses (its bug 105593).
if(TARGET _core_x86_64_v4 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(_core_x86_64_v4 PRIVATE -Wno-maybe-uninitialized -Wno-uninitialized)
endif()

genkern_warnings(_cpu)
install(TARGETS _cpu DESTINATION genkern)

# The modules hold code of Eigen and pybind11, whose licences ask for these.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/third_party DESTINATION genkern PATTERN *.cmake EXCLUDE)
