# A project of its own, which takes genkern in the way that GENKERN_FROM names.
cmake_minimum_required(VERSION 3.21)
project(genkern_examples LANGUAGES CXX)

set(GENKERN_FROM subdirectory CACHE STRING "subdirectory, fetch or package")
get_filename_component(repository ../.. ABSOLUTE)

if(GENKERN_FROM STREQUAL subdirectory)
  add_subdirectory(${repository} genkern)
elseif(GENKERN_FROM STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(genkern GIT_REPOSITORY ${repository} GIT_TAG HEAD)
  FetchContent_MakeAvailable(genkern)
else()
  find_package(genkern 0.1 REQUIRED)
endif()

enable_testing()
foreach(name first families own_kernel own_term)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE genkern::genkern)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
