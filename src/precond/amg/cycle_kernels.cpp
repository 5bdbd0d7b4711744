#include "precond/amg/cycle_kernels.hpp"

#include "core/pairwise.hpp"
#include "precond/amg/blocks.hpp"
#include "vector/passes_here.hpp"
#include "vector/reductions.hpp"

namespace windrow::multigrid {
namespace {

/// It is biased, so that nothing is smaller than the zero that a reduction starts from.
struct LargestExponent {
  static constexpr int bias = 4096;
  float biased;

  WINDROW_INLINE LargestExponent operator+(const LargestExponent& other) const {
    return {larger(biased, other.biased)};
  }
};

template <class N>
struct FindUnit : vector::Adds<LargestExponent> {
  const N* r;
  const std::int16_t* exponents;
  double* unit;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, vector::Items /*items*/, const Add& add) const {
    const auto values = tile.load(r);
    const auto scalings = tile.load(exponents);
    add(0, [&](int e, Sum largest) {
      return largest + Sum{static_cast<float>(Sum::bias + exponent_of(rough_modulus(values[e])) +
                                              scalings[e])};
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum largest) const {
    constexpr int farthest = 1022;
    const int exponent =
        larger(-farthest, smaller(static_cast<int>(largest.biased) - Sum::bias, farthest));
    unit[0] = power_of_two(exponent);
    unit[1] = power_of_two(-exponent);
  }
};

template <class W, class F>
struct DenseRows {
  static constexpr int parts = 32;

  const W* inverse;
  std::int64_t size;
  int width;
  const F* b;
  F* x;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    W on_stack[parts];  // A thread's scratch memory would have to be allocated.
    W* const sums = Team::is_thread ? on_stack : team.template scratch<W>();
    team.for_each_item([&](std::int64_t item, bool is_real) {
      const int row = static_cast<int>(item) / width;
      const F* const own = b + static_cast<int>(item) % width;
      for (int part = team.lane(); is_real && part < parts; part += team.lanes()) {
        W sum{};
        for (std::int64_t c = part; c < size; c += parts)
          sum = sum + inverse[row * size + c] * convert<W>(own[c * width]);
        sums[part] = sum;
      }
      team.sync();
      if (is_real && team.lane() == 0) x[item] = convert<F>(add_pairwise(sums, parts));
      team.sync();
    });
  }
};

}  // namespace

template <class Executor, class W>
void find_exponents(const Executor& exec, const Gate<W>& gate, std::int16_t* exponents) {
  exec.for_each(gate.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    const int r = static_cast<int>(row) % gate.block_size;
    exponents[row] =
        static_cast<std::int16_t>(exponent_of(real_part(gate.scaling[row * gate.block_size + r])));
  });
}

template <class Executor, class N, class F>
void enter(const Executor& exec, const Gate<InDouble<N>>& gate, const N* r, F* b, double* unit) {
  using W = InDouble<N>;
  vector::reduce(exec, {.length = gate.rows, .vectors_per_item = 2},
                 FindUnit<N>{{}, r, gate.exponents, unit});
  if (gate.block_size == 1 && gate.phases == nullptr) {
    return exec.for_each(gate.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
      b[row] = convert<F>(unit[1] * (real_part(gate.scaling[row]) * convert<W>(r[row])));
    });
  }
  exec.for_each(
      gate.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        const int own = static_cast<int>(row) % gate.block_size;
        W sum{};
        for (std::int64_t other = row - own; other <= row; ++other) {
          const W given = convert<W>(r[other]);
          sum = sum + conjugate(gate.scaling[other * gate.block_size + own]) *
                          (gate.phases != nullptr ? gate.phases[other] * given : given);
        }
        b[row] = convert<F>(unit[1] * sum);
      },
      gate.block_size);
}

template <class Executor, class N, class F>
void leave(const Executor& exec, const Gate<InDouble<N>>& gate, const F* x, N* z,
           const double* unit) {
  using W = InDouble<N>;
  if (gate.block_size == 1) {
    return exec.for_each(gate.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
      z[row] =
          convert<N>(unit[0] * gate.factor * (real_part(gate.scaling[row]) * convert<W>(x[row])));
    });
  }
  exec.for_each(
      gate.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        const int own = static_cast<int>(row) % gate.block_size;
        W sum{};
        for (int c = own; c < gate.block_size; ++c)
          sum = sum + gate.scaling[row * gate.block_size + c] * convert<W>(x[row - own + c]);
        z[row] = convert<N>(unit[0] * gate.factor * sum);
      },
      gate.block_size);
}

template <class Executor, class F>
void multiply_densely(const Executor& exec, const InDouble<F>* inverse, std::int64_t size,
                      int width, const F* b, F* x) {
  using Rows = DenseRows<InDouble<F>, F>;
  exec.run_teams(
      {size * width, Rows::parts, size / 4, is_cpu<Executor> ? 0 : Rows::parts * sizeof(*inverse)},
      Rows{inverse, size, width, b, x});
}

template <class Executor, class F>
void fill_randomly(const Executor& exec, std::int64_t size, F* x) {
  exec.for_each(size, [=] WINDROW_LAMBDA(std::int64_t i) {
    x[i] = from_real<F>(static_cast<RealOf<F>>(static_cast<std::int32_t>(scramble(i))) / (1 << 30) -
                        1);
  });
}

#define WINDROW_INSTANTIATE_WITH(N, F) \
  WINDROW_COMPILE(enter<Here, N, F>) WINDROW_COMPILE(leave<Here, N, F>)
WINDROW_INSTANTIATE_WITH(float, float)
WINDROW_INSTANTIATE_WITH(double, float)
WINDROW_INSTANTIATE_WITH(double, double)
WINDROW_INSTANTIATE_WITH(Complex<float>, Complex<float>)
WINDROW_INSTANTIATE_WITH(Complex<double>, Complex<float>)
WINDROW_INSTANTIATE_WITH(Complex<double>, Complex<double>)
WINDROW_COMPILE_FOR_DOUBLES(find_exponents)
WINDROW_COMPILE_FOR_NUMBERS(multiply_densely)
WINDROW_COMPILE_FOR_NUMBERS(fill_randomly)

}  // namespace windrow::multigrid
