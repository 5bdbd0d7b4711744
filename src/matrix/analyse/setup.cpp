#include "matrix/setup.hpp"

#include "exec/here.hpp"
#include "matrix/analyse/build_layout.hpp"
#include "matrix/analyse/label_rows.hpp"
#include "matrix/analyse/transpose.hpp"
#include "matrix/layout/extract.hpp"

namespace windrow::sparse {

template <class Executor>
void extract_pattern(const Executor& exec, const Layout& layout, IndexWriter offsets,
                     std::int32_t* columns) {
  const Indices own = layout.row_offsets.reader();
  exec.for_each(layout.row_offsets.size(),
                [=] WINDROW_LAMBDA(std::int64_t i) { offsets.set(i, own[i]); });
  for_each_entry(exec, layout, [=] WINDROW_LAMBDA(const Entry& entry) {
    columns[own[entry.row] + entry.position] = entry.column;
  });
}

WINDROW_COMPILE(analyse<Here>)
WINDROW_COMPILE(transpose<Here>)
WINDROW_COMPILE(extract_pattern<Here>)
WINDROW_COMPILE(label_rows<Here>)

}  // namespace windrow::sparse
