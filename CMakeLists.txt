cmake_minimum_required(VERSION 3.21)
project(genkern VERSION 0.2.0 LANGUAGES CXX)

option(GENKERN_OPENMP "Link OpenMP, if the compiler has it" ON)
option(GENKERN_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(GENKERN_BUILD_PYTHON "Build the Python extension modules" OFF)
option(GENKERN_BUILD_TESTS "Build the C++ tests" OFF)
option(GENKERN_WERROR "Treat warnings in genkern's own targets as errors" OFF)

include(third_party/eigen.cmake)

add_library(genkern INTERFACE)
add_library(genkern::genkern ALIAS genkern)
target_include_directories(genkern INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
target_compile_features(genkern INTERFACE cxx_std_17)
target_link_libraries(genkern INTERFACE Eigen3::Eigen)

if(GENKERN_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    # An installed copy looks again, since its user's compiler may be another.
    target_link_libraries(genkern INTERFACE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
  endif()
endif()

function(genkern_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             -Wno-sign-conversion $<$<BOOL:${GENKERN_WERROR}>:-Werror>)
  endif()
endfunction()

if(GENKERN_INSTALL)
  include(cmake/install.cmake)
endif()

if(GENKERN_BUILD_PYTHON)
  add_subdirectory(cpp/bindings)
endif()

if(GENKERN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
