// What a user probably meant, for the messages about wrong usage.
#pragma once

#include <span>
#include <string>

namespace sievekit::cli {

// "; did you mean 'NAME'?" for the name that is nearest to the word, or nothing if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> names);

// The arguments that do what these would do for primesieve, or nothing if they are not primesieve's.
std::string from_primesieve(std::span<const std::string> words);

}  // namespace sievekit::cli
