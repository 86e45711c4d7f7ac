// Baseline code that says which of the built modules this CPU can run, before one is imported.
#include <pybind11/pybind11.h>

PYBIND11_MODULE(_cpu, module) {
  module.def("instruction_sets", [] {
    pybind11::list names;
    names.append("baseline");
#if defined(GENKERN_HAS_v3) || defined(GENKERN_HAS_v4)
    // These also ask whether the system saves the wide registers.
    const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#endif
#if defined(GENKERN_HAS_v3)
    if (v3) names.append("x86-64-v3");
#endif
#if defined(GENKERN_HAS_v4)
    if (v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      names.append("x86-64-v4");
    }
#endif
    return names;
  });
}
