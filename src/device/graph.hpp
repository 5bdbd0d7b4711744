#pragma once

namespace windrow {

/// Work that a Device has recorded.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  virtual ~Graph() = default;

  /// Queues the work on that Device's stream.
  virtual void replay() const = 0;
};

}  // namespace windrow
