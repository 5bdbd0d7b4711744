add_executable(windrow_cli
  bench.cpp block_option.cpp info.cpp main.cpp multiply.cpp operands.cpp plot.cpp report.cpp)
windrow_target(windrow_cli)
# The libraries do the work, and the command compiles much faster like this.
target_compile_options(windrow_cli PRIVATE -O1)
set_target_properties(windrow_cli PROPERTIES OUTPUT_NAME windrow)
target_compile_definitions(windrow_cli PRIVATE WINDROW_VERSION="${PROJECT_VERSION}")
target_link_libraries(windrow_cli PRIVATE
  windrow::windrow windrow::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
