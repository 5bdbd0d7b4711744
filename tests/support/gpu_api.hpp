#pragma once

// What a user would call the GPU's runtime for. A real GPU and the emulator each provide it.

#include <cstddef>
#include <functional>
#include <memory>

namespace windrow::test {

std::shared_ptr<void> make_stream();

/// Memory that both the host and the GPU can use.
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

int current_gpu();

/// That spoils any capture on it, and then fails itself, which is not reported.
void wait_for_whole_gpu(int index);

/// Records what `work` puts on `stream`, and returns a function that replays it there.
std::function<void()> capture(void* stream, const std::function<void()>& work);

}  // namespace windrow::test
