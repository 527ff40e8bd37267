// What is settled when a call begins: its options, and the kernels and sizes that they stand for.
#pragma once

#include "kernels/kernels.hpp"
#include "machine/machine.hpp"
#include "machine/tuning.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline parallel_layer {

struct Context {
  const Options& options;
  const Kernels& kernels;
  const Tuning tuning;

  // For this machine. Rejects an unknown instruction set, and unusable sizes.
  static Context of(const Options& options) {
    return {options, kernels_named(options.isa), Tuning::of(options)};
  }
};

}  // namespace sievekit::detail::inline parallel_layer
