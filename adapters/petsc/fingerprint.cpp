#include "fingerprint.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstring>

#include "cpu/threads.hpp"
#include "placement.hpp"

namespace windrow::petsc {
namespace {

/// One to one in each argument, so a change to a single word always shows.
std::uint64_t absorb(std::uint64_t hash, std::uint64_t word) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = (hash ^ word) * odd;
  return (mixed ^ (mixed >> 32)) * odd;
}

std::uint64_t absorb_bytes(std::uint64_t hash, const void* data, std::size_t size) {
  // The lanes do not wait for each other.
  std::array<std::uint64_t, 8> lanes{};
  const auto absorb_block = [&](const std::byte* block) {
    for (std::uint64_t& lane : lanes) {
      std::uint64_t word = 0;
      std::memcpy(&word, block, sizeof word);
      lane = absorb(lane, word);
      block += sizeof word;
    }
  };
  const auto* bytes = static_cast<const std::byte*>(data);
  std::array<std::byte, sizeof lanes> last{};
  const std::size_t whole = size - size % last.size();
  for (std::size_t done = 0; done < whole; done += last.size()) absorb_block(bytes + done);
  std::copy(bytes + whole, bytes + size, last.begin());
  absorb_block(last.data());

  for (const std::uint64_t lane : lanes) hash = absorb(hash, lane);
  return absorb(hash, size);
}

/// A sum over pieces of one size, so that it does not matter how threads share them.
template <class Element>
std::uint64_t hash_of_array(const void* data, std::int64_t count) {
  constexpr std::int64_t piece = 1 << 14;
  std::atomic<std::uint64_t> sum = 0;
  cpu::run_team(cpu::threads_for(placement().host, count / 4), [&](cpu::Worker worker) {
    const auto [begin, end] = worker.share(divide_up(count, piece));
    for (std::int64_t first = begin * piece; first < end * piece; first += piece) {
      sum += absorb_bytes(first, static_cast<const Element*>(data) + first,
                          std::min(piece, count - first) * sizeof(Element));
    }
  });
  return sum;
}

}  // namespace

std::uint64_t hash_of_pattern(const CsrView<PetscScalar>& csr) {
  auto hash = static_cast<std::uint64_t>(csr.cols);
  for (const IndexView& indices : {csr.offsets, csr.columns}) {
    hash = absorb(hash, hash_of_array<PetscInt>(indices.data(), indices.size()));
  }
  return hash;
}

std::uint64_t hash_of_values(const CsrView<PetscScalar>& csr) {
  return hash_of_array<PetscScalar>(csr.values.data(), csr.values.size());
}

std::uint64_t hash_of_sample(const CsrView<PetscScalar>& csr) {
  constexpr std::int64_t samples = 32;
  const std::int64_t count = csr.values.size();
  if (count <= samples) return hash_of_values(csr);
  std::array<PetscScalar, samples> sample{};
  for (std::int64_t i = 0; i < samples; ++i) sample[i] = csr.values.data()[i * count / samples];
  return absorb_bytes(count, sample.data(), sizeof sample);
}

}  // namespace windrow::petsc
