#pragma once

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "genkern/data/sequences.hpp"

namespace genkern {

/// Symbol k is `letters[k]`. A letter's other case stands for it, unless that is a letter too.
inline SequencesPtr make_sequences(const std::vector<std::string>& strings,
                                   std::string_view letters) {
  std::vector<Symbol> codes(256, -1);
  for (std::size_t k = 0; k < letters.size(); ++k) {
    const auto letter = static_cast<unsigned char>(letters[k]);
    // One letter of UTF-8 would otherwise pass for several.
    if (letter > 127) detail::fail("the alphabet must be ASCII; give other letters as symbols");
    if (letters.find(letters[k]) != k) detail::fail("the alphabet repeats '", letters[k], "'");
    for (const int other : {std::tolower(letter), std::toupper(letter)}) {
      if (codes[other] < 0) codes[other] = static_cast<Symbol>(k);
    }
    codes[letter] = static_cast<Symbol>(k);
  }
  std::vector<std::vector<Symbol>> sequences;
  for (const std::string& string : strings) {
    std::vector<Symbol>& symbols = sequences.emplace_back();
    for (const char letter : string) {
      if (symbols.emplace_back(codes[static_cast<unsigned char>(letter)]) >= 0) continue;
      detail::fail("sample ", sequences.size() - 1, " has '", letter, "', which is not in the ",
                   "alphabet ", letters);
    }
  }
  return make_sequences(sequences,
                        Alphabet{static_cast<Symbol>(letters.size()), {}, std::string(letters)});
}

}  // namespace genkern
