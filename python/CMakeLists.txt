find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# NOMINSIZE: at -Os GCC omits vzeroupper, and scalar code after a vector loop is then far slower.
nanobind_add_module(
  _native NOMINSIZE NB_SUPPRESS_WARNINGS
  native/arrays.cpp native/distributed.cpp native/errors.cpp native/explain.cpp
  native/linear.cpp native/minimize.cpp native/model.cpp native/module.cpp native/online.cpp
  native/sample.cpp native/structure.cpp native/svm.cpp native/table.cpp native/text.cpp
  native/tuning.cpp)
set_target_properties(_native PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_native PRIVATE margent::margent)
margent_carry_runtime(_native)
# Otherwise another utf8proc or C++ runtime in the same process could take the place of the module's.
target_link_options(_native PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
install(TARGETS _native LIBRARY DESTINATION margent)
