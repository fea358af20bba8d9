#include "lib/forces/pair/pair_parameter_table.h"

#include <bitset>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// The table then still has at most 2^32 bytes.
constexpr int most_types = 4096;
constexpr std::size_t most_words = 31;

}  // namespace

PairParameterTable::PairParameterTable(const PairPotential& potential, const NumberFormat& format,
                                       bool skips_idle_pairs, ParameterLife life) {
  const int types = potential.type_count();
  if (types > most_types) throw Error("a pair potential takes at most " + std::to_string(most_types) + " atom types");
  const std::size_t word_bytes = format.real_bytes();
  const std::size_t words = potential.pair_parameters(0, 0, format).size() / word_bytes;
  if (words > most_words) throw Error("a pair formula takes at most " + std::to_string(most_words) + " parameters");

  KernelParams all;
  std::bitset<most_words> varies;
  for (int k = 0; k < types * types; ++k) {
    const KernelParams pair = potential.pair_parameters(k / types, k % types, format);
    append(all, pair);
    if (skips_idle_pairs && potential.cutoff(k / types, k % types) == 0) continue;
    if (uniform.empty()) uniform = pair;
    for (std::size_t word = 0; word < words; ++word) {
      if (std::memcmp(&pair[word * word_bytes], &uniform[word * word_bytes], word_bytes) != 0) varies.set(word);
    }
  }
  if (life == ParameterLife::changing) {
    uniform.clear();
    for (std::size_t word = 0; word < words; ++word) varies.set(word);
  }
  uniform.resize(words * word_bytes);

  varying_words = static_cast<std::uint32_t>(varies.to_ulong());
  while (static_cast<std::size_t>(row_words) < varies.count()) row_words *= 2;
  for (std::size_t pair = 0; pair < all.size() / uniform.size() && varies.any(); ++pair) {
    for (std::size_t word = 0; word < words; ++word) {
      const std::byte* first = &all[(pair * words + word) * word_bytes];
      if (varies[word]) rows.insert(rows.end(), first, first + word_bytes);
    }
    rows.resize((pair + 1) * row_words * word_bytes);
  }
}

}  // namespace mdaccel
