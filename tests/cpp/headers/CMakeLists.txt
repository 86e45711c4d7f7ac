# The target `headers`: a unit for each header alone, linked to one that includes them all.
set(root ${PROJECT_SOURCE_DIR}/cpp/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
set(units)
set(all_includes)
foreach(header IN LISTS headers)
  # A released path must still give, by itself, the names that released.cpp lists beside it.
  file(STRINGS ../released.cpp released REGEX "^#include \"${header}\"")
  string(REGEX REPLACE "^.*//" "" names "${released}")
  string(REGEX REPLACE " ([^ ]+)" "using genkern::\\1;\n" uses "${names}")
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\nnamespace {\n${uses}}\n")
  list(APPEND units ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  string(APPEND all_includes "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT all.cpp CONTENT "${all_includes}int main() {}\n")

add_executable(headers ${CMAKE_CURRENT_BINARY_DIR}/all.cpp ${units})
target_link_libraries(headers PRIVATE genkern::genkern)
genkern_warnings(headers)
