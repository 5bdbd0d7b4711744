add_executable(windrow_cli
  bench.cpp block_option.cpp convergence_plot.cpp info.cpp main.cpp memory_need.cpp
  multiply.cpp named_files.cpp operands.cpp pattern_plot.cpp progress_line.cpp
  report.cpp signals.cpp solution.cpp solve.cpp solve_settings.cpp svg.cpp)
windrow_target(windrow_cli)
# The libraries do the work, and the command compiles much faster like this.
target_compile_options(windrow_cli PRIVATE -O1)
set_target_properties(windrow_cli PROPERTIES OUTPUT_NAME windrow)
target_link_libraries(windrow_cli PRIVATE
  windrow::windrow windrow::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
windrow_install_program(windrow_cli)
