// Every map has the bits of plain loops over one vector after another, however its vectors alias.

#include "support/reference.hpp"
#include "support/vector_pool.hpp"

namespace windrow::test {
namespace {

/// One random call.
template <class T>
struct Trial {
  Trial(int seed, const char* tuning)
      : device(test_device({.tuning = tuning})),
        random(seed),
        count(random.among({0, 1, 2, 3, 5, 17})),
        terms(random.among({0, 1, 2, 4, 18})),
        aliased(seed % 2 == 1),
        pool(device, random, aliased ? 5 : count * (2 * terms + 3) + 1,
             count * terms > 40 ? 70 : random.among({0, 1, 31, 256, 257, 1023, 2500})) {}

  Indices pick(int size) {
    Indices indices(size);
    for (int& index : indices) index = aliased ? random.between(0, 4) : next++;
    return indices;
  }

  std::vector<Indices> pick_grid(int row_size) {
    std::vector<Indices> rows(terms);
    for (Indices& row : rows) row = pick(row_size);
    return rows;
  }

  /// Returns `size` new numbers, and points `view` at them on the host or on the device.
  std::vector<T> draw(int size, VectorView<const T>& view) {
    numbers.push_back(random.vector<T>(size));
    placed.emplace_back(device, numbers.back(), true);
    view = random.one_in(2) ? VectorView<const T>(numbers.back()) : placed.back();
    return numbers.back();
  }

  Device device;
  Random random;
  int count;
  int terms;
  bool aliased;
  Pool<T> pool;
  int next = 0;
  std::vector<std::vector<T>> numbers;
  std::vector<Placed<T>> placed;
};

template <class T>
Scalar<T> as_scalar(VectorView<const T> number) {
  return {number.data(), number.memory()};
}

template <class Test>
void for_each_map_trial(const Test& test) {
  for_each_type([&]<class T>() {
    for (int seed = 0; seed < 3 * seed_count(); ++seed) {
      SCOPED_TRACE(seed);
      // Short vectors are thus also treated as long ones are.
      Trial<T> trial(seed, seed % 4 < 2 ? "" : "cached=1,items=32");
      test(trial, trial.pool, trial.pool.host, VectorView<const T>{});
      ASSERT_TRUE(trial.pool.agrees());
    }
  });
}

template <class T>
using View = VectorView<const T>;

TEST(VectorMaps, Fill) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& /*host*/, View<T> view) {
    const Indices Z = trial.pick(trial.count);
    const T c = trial.draw(1, view)[0];
    fill_each(trial.device, as_scalar(view), pool.list(Z));
    for (const int z : Z) pool.expect(z, [&](auto /*i*/) { return c; });
  });
}

TEST(VectorMaps, Scale) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& host, View<T> view) {
    const Indices X = trial.pick(trial.count);
    const Indices Z = trial.pick(trial.count);
    const auto c = trial.draw(trial.count, view);
    scale_each(trial.device, view, pool.list(X), pool.list(Z));
    for (int j = 0; j < trial.count; ++j) {
      pool.expect(Z[j], [&](auto i) { return fused(c[j], host[X[j]][i], T{}); });
    }
  });
}

TEST(VectorMaps, LinearSum) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& host, View<T> view) {
    const Indices X = trial.pick(trial.count);
    const Indices Y = trial.pick(trial.count);
    const Indices Z = trial.pick(trial.count);
    const T a = trial.draw(1, view)[0];
    const Scalar<T> given_a = as_scalar(view);
    const T b = trial.draw(1, view)[0];
    linear_sum_each(trial.device, given_a, pool.list(X), as_scalar(view), pool.list(Y),
                    pool.list(Z));
    for (int j = 0; j < trial.count; ++j) {
      pool.expect(Z[j],
                  [&](auto i) { return fused(a, host[X[j]][i], fused(b, host[Y[j]][i], T{})); });
    }
  });
}

TEST(VectorMaps, ScaleAdd) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& host, View<T> view) {
    const Indices X = trial.pick(trial.count);
    const auto Y = trial.pick_grid(trial.count);
    const auto Z = trial.random.one_in(3) ? Y : trial.pick_grid(trial.count);
    const auto c = trial.draw(trial.terms, view);
    if (trial.count == 1) {
      const auto y = [&](std::int64_t k) { return pool[Y[k][0]]; };
      const auto z = [&](std::int64_t k) { return pool[Z[k][0]]; };
      scale_add_multi(trial.device, view, pool[X[0]], {trial.terms, y}, {trial.terms, z});
    } else {
      scale_add_multi_each(trial.device, view, pool.list(X), pool.grid(Y), pool.grid(Z));
    }
    for (int j = 0; j < trial.count; ++j) {
      for (int k = 0; k < trial.terms; ++k) {
        pool.expect(Z[k][j], [&](auto i) { return fused(c[k], host[X[j]][i], host[Y[k][j]][i]); });
      }
    }
  });
}

TEST(VectorMaps, LinearCombination) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& host, View<T> view) {
    // Terms may repeat, but an output is at most its own first term.
    if (trial.aliased) trial.count = std::min(trial.count, 2);
    auto X = trial.pick_grid(trial.count);
    const Indices Z = trial.aliased ? counting(3, trial.count) : trial.pick(trial.count);
    for (Indices& row : X) {
      for (int& x : row) x = trial.aliased ? x % 3 : x;
    }
    if (trial.terms > 0 && trial.random.one_in(2)) X[0] = Z;
    const auto c = trial.draw(trial.terms, view);
    if (trial.count == 1) {
      const auto x = [&](std::int64_t k) { return pool[X[k][0]]; };
      linear_combination(trial.device, view, {trial.terms, x}, pool[Z[0]]);
    } else {
      linear_combination_each(trial.device, view, pool.grid(X), pool.list(Z));
    }
    for (int j = 0; j < trial.count; ++j) {
      pool.expect(Z[j], [&](auto i) {
        T sum{};
        for (int k = 0; k < trial.terms; ++k) sum = fused(c[k], host[X[k][j]][i], sum);
        return sum;
      });
    }
  });
}

TEST(VectorMaps, SingleVectors) {
  for_each_map_trial([]<class T>(Trial<T>& trial, Pool<T>& pool, auto& host, View<T> view) {
    if (host.size() < 3) return;
    const Indices picked = trial.pick(3);
    const int x = picked[0];
    const int y = picked[1];
    const int z = picked[2];
    const T c = trial.draw(1, view)[0];

    multiply_elements(trial.device, pool[x], pool[y], pool[z]);
    pool.expect(z, [&](auto i) { return fused(host[x][i], host[y][i], T{}); });
    linear_sum(trial.device, as_scalar(view), pool[z], 1, pool[y], pool[y]);
    pool.expect(y, [&](auto i) { return fused(c, host[z][i], host[y][i]); });
    scale(trial.device, c, pool[y], pool[x]);
    pool.expect(x, [&](auto i) { return fused(c, host[y][i], T{}); });
    ASSERT_TRUE(pool.agrees());
    copy(trial.device, pool[x], pool[z]);
    host[z] = host[x];
    fill(trial.device, 3, pool[y]);
    pool.expect(y, [](auto /*i*/) { return T(3); });
  });
}

TEST(VectorMaps, MoreVectorsThanOneUploadHolds) {
  const Device device = test_device();
  Random random(1);
  constexpr int count = 1000;
  Pool<std::complex<double>> pool(device, random, count + 1, 3);
  const auto c = random.vector<std::complex<double>>(count);
  linear_combination(device, c, pool.list(counting(1, count)), pool[0]);
  pool.expect(0, [&](auto i) {
    std::complex<double> sum;
    for (int k = 0; k < count; ++k) sum = fused(c[k], pool.host[k + 1][i], sum);
    return sum;
  });
  EXPECT_TRUE(pool.agrees());
}

}  // namespace
}  // namespace windrow::test
