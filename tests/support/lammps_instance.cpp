#include "tests/support/lammps_instance.h"

#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

#include "library.h"

namespace mdaccel::test {
namespace {

std::filesystem::path build_folder() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

std::vector<std::string> device_flags(const Target& target, const std::string& package) {
  std::vector<std::string> flags{
      "-sf", "gpu", "-pk", "gpu", "0", "api", name_of(target.api), "precision", name_of(target.precision)};
  std::istringstream words(package);
  for (std::string word; words >> word;) flags.push_back(word);
  return flags;
}

void throw_any_error(void* handle) {
  std::array<char, 4096> message{};
  if (lammps_get_last_error_message(handle, message.data(), message.size()) != 0) {
    throw std::runtime_error(message.data());
  }
}

class MpiEnvironment : public testing::Environment {
  void TearDown() override { lammps_mpi_finalize(); }
};
const auto* const mpi_environment = testing::AddGlobalTestEnvironment(new MpiEnvironment);

}  // namespace

const char* const fluid = R"(
  atom_modify map yes
  lattice fcc 0.8442
  region box block 0 5 0 5 0 5
  create_box 2 box
  create_atoms 1 box
  set group all type/fraction 2 0.3 77
  mass * 1.0
  displace_atoms all random 0.04 0.04 0.04 4711
  velocity all create 2.5 2718 loop geom
  pair_style lj/cut 2.5
  pair_coeff * * 1.0 1.0
  neigh_modify every 1 delay 0 check yes
)";

std::filesystem::path lammps_source() { return build_folder() / "lammps-source"; }

std::filesystem::path conformance_parts() { return build_folder() / "tests/conformance/parts"; }

Lammps::Lammps(const std::vector<std::string>& flags) {
  setenv("LAMMPS_PLUGIN_PATH", (build_folder() / "lib").c_str(), 1);
  setenv("LAMMPS_POTENTIALS", (lammps_source() / "potentials").c_str(), 1);
  std::vector<std::string> words{"lmp", "-nocite", "-screen", "none", "-nonbuf", "-log", folder_.path() / "log"};
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  handle_ = lammps_open_no_mpi(static_cast<int>(words.size()), arguments.data(), nullptr);
  if (handle_ == nullptr) throw std::runtime_error("LAMMPS did not start: " + log());
}

Lammps::Lammps(const Target& target, const std::string& package) : Lammps(device_flags(target, package)) {}

Lammps::~Lammps() { lammps_close(handle_); }

void Lammps::run(const std::string& commands) {
  std::istringstream lines(commands);
  for (std::string line; std::getline(lines, line);) {
    lammps_command(handle_, line.c_str());
    throw_any_error(handle_);
  }
}

double Lammps::thermo(const char* keyword) {
  const double value = lammps_get_thermo(handle_, keyword);
  throw_any_error(handle_);
  return value;
}

double Lammps::evaluate(const std::string& formula) {
  run("variable probe equal " + formula);
  const std::unique_ptr<void, void (*)(void*)> value(lammps_extract_variable(handle_, "probe", nullptr), lammps_free);
  throw_any_error(handle_);
  run("variable probe delete");
  return *static_cast<double*>(value.get());
}

double** Lammps::array(const char* name) { return static_cast<double**>(lammps_extract_atom(handle_, name)); }

std::vector<double> Lammps::per_atom(const std::string& name, int width) {
  const int shape = width == 1 ? LMP_TYPE_VECTOR : LMP_TYPE_ARRAY;
  void* data = name.rfind("c_", 0) == 0   ? lammps_extract_compute(handle_, name.c_str() + 2, LMP_STYLE_ATOM, shape)
               : name.rfind("f_", 0) == 0 ? lammps_extract_fix(handle_, name.c_str() + 2, LMP_STYLE_ATOM, shape, 0, 0)
                                          : lammps_extract_atom(handle_, name.c_str());
  throw_any_error(handle_);
  const auto* ids = static_cast<int*>(lammps_extract_atom(handle_, "id"));
  std::map<int, const double*> rows;
  for (int i = 0; i < lammps_extract_setting(handle_, "nlocal"); ++i) {
    rows[ids[i]] = width == 1 ? static_cast<double*>(data) + i : static_cast<double**>(data)[i];
  }
  std::vector<double> values;
  for (const auto& [id, row] : rows) values.insert(values.end(), row, row + width);
  return values;
}

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::string Lammps::log() { return text_of(folder_.path() / "log"); }

std::vector<long> Lammps::last_numbers(const std::string& pattern) {
  const std::regex wanted(pattern);
  std::vector<long> numbers;
  std::istringstream lines(log());
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (!std::regex_search(line, match, wanted)) continue;
    numbers.clear();
    for (std::size_t k = 1; k < match.size(); ++k) numbers.push_back(std::stol(match[k]));
  }
  return numbers;
}

double relative_error(const std::vector<double>& found, const std::vector<double>& expected) {
  if (found.size() != expected.size()) return INFINITY;
  double error = 0;
  double size = 0;
  for (std::size_t k = 0; k < expected.size(); ++k) {
    error += std::pow(found[k] - expected[k], 2);
    size += std::pow(expected[k], 2);
  }
  return error == 0 ? 0 : std::sqrt(error / size);
}

}  // namespace mdaccel::test
