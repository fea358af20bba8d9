#include "lammps/core/bind/dumps/dump_snapshot.h"

#include <numeric>

#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "region.h"

namespace mdaccel::lammps {
namespace {

// Holds a dump's sampled columns, each set under its words.
struct SampledDumpColumns : std::map<std::vector<std::string>, AtomColumns> {};

using ThresholdTest = bool (*)(double number, double limit);

// Returns the test that an atom fails a threshold. As in LAMMPS, NaN meets any inequality.
ThresholdTest failure_of(const std::string& comparison) {
  static const std::map<std::string, ThresholdTest> tests{
      {"<", [](double number, double limit) { return number >= limit; }},
      {"<=", [](double number, double limit) { return number > limit; }},
      {">", [](double number, double limit) { return number <= limit; }},
      {">=", [](double number, double limit) { return number < limit; }},
      {"==", [](double number, double limit) { return number != limit; }},
      {"!=", [](double number, double limit) { return number == limit; }},
      {"|^", [](double number, double limit) { return (number == 0) == (limit == 0); }}};
  const auto found = tests.find(comparison);
  return found != tests.end() ? found->second : nullptr;
}

int compare_sort_keys(int a, int b, void* keys) {
  const auto* key = static_cast<const double*>(keys);
  return key[a] < key[b] ? -1 : key[a] > key[b] ? 1 : 0;
}

}  // namespace

bool DumpSnapshot::covers(LAMMPS* lmp, Context& context, const DataMaskSurvey& survey, const DumpRequest& request) {
  const std::vector<std::string> words = request.words();
  const auto is_at_hand = [&](const std::string& word) {
    return is_reference(word) ? survey.can_sample(word) : data_of_dump_attribute(lmp, word).has_value();
  };
  // LAMMPS's threshold on procp1 tests another number than its column holds.
  const auto is_known = [](const DumpRequest::Threshold& threshold) {
    return failure_of(threshold.comparison) != nullptr && threshold.word != "procp1";
  };
  // The words may need three positions, the images, the IDs and the groups besides, and the rank may gain atoms.
  const std::size_t most_columns = words.size() + 6;
  return !request.needs_host_arrays && !request.wraps && !request.refreshes &&
         std::all_of(words.begin(), words.end(), is_at_hand) &&
         std::all_of(request.thresholds.begin(), request.thresholds.end(), is_known) &&
         Snapshot::fits(context, 2 * std::int64_t{lmp->atom->nlocal}, most_columns);
}

DumpSnapshot::DumpSnapshot(LAMMPS* lmp, Sampler& sampler, const void* owner, DumpRequest request)
    : lmp_(lmp),
      sampler_(sampler),
      request_(std::move(request)),
      snapshot_(sampler.session().context(), sampler.system().atoms()),
      owned_(lmp->atom->nlocal) {
  sample(owner);
  for (const std::string& word : request_.columns) columns_.push_back(&number_of(word));
  for (const DumpRequest::Threshold& threshold : request_.thresholds) number_of(threshold.word);
  if (!request_.region.empty()) {
    for (const char* word : {"x", "y", "z"}) number_of(word);
  }
  if (request_.group_bits != 0)
    groups_ = &add_current(snapshot_, sampler.system().atoms().groups, lmp->atom->mask, 1, 0);
  if (request_.sorts_by_id) ids_ = &snapshot_.add(lmp->atom->tag, 1, 0);
}

// The sums of one variable last only until the next is compiled, so each is stored by itself.
void DumpSnapshot::sample(const void* owner) {
  std::vector<std::vector<std::string>> sets(1);
  for (const std::string& word : request_.words()) {
    if (!is_reference(word) || !numbers_.try_emplace(word).second) continue;
    (word[0] == 'v' ? sets.emplace_back() : sets.front()).push_back(word);
  }
  if (numbers_.empty()) return;
  System& system = sampler_.system();
  for (const std::vector<std::string>& words : sets) {
    if (words.empty()) continue;
    const int width = static_cast<int>(words.size());
    AtomColumns& stored = sampler_.own<SampledDumpColumns>(owner)
                              .try_emplace(words, system.program(), system.atoms(), width)
                              .first->second;
    std::vector<Value> values;
    values.reserve(width);
    for (const std::string& word : words) values.push_back(sampler_.of(word));
    stored.store(values, request_.group_bits);
    for (int k = 0; k < width; ++k)
      numbers_[words[k]] = [&column = snapshot_.add(stored.field(), width, k)](int atom) { return column[atom]; };
  }
  // A formula may have failed.
  sampler_.catch_up();
}

const AtomNumber& DumpSnapshot::number_of(const std::string& word) {
  AtomNumber& number = numbers_[word];
  if (!number) number = add_dump_attribute(lmp_, sampler_.system().atoms(), snapshot_, word);
  return number;
}

std::size_t DumpSnapshot::bytes() const { return snapshot_.bytes() + owned_ * sizeof(int); }

void DumpSnapshot::take(SnapshotMemory& memory) {
  snapshot_.take(memory);
  if (sampler_.is_rehearsing()) return;
  sampler_.session().report().note_copy();
  choose();
}

std::vector<int>& DumpSnapshot::chosen() {
  if (!chosen_) {
    std::vector<int>& all = chosen_.emplace(owned_);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  return *chosen_;
}

template <typename Test>
void DumpSnapshot::drop_if(const Test& fails) {
  std::vector<int>& atoms = chosen();
  atoms.erase(std::remove_if(atoms.begin(), atoms.end(), fails), atoms.end());
}

void DumpSnapshot::choose() {
  if (groups_ != nullptr) drop_if([&](int atom) { return (groups_->integer(atom) & request_.group_bits) == 0; });
  if (!request_.region.empty()) {
    LAMMPS_NS::Region* region = lmp_->domain->get_region_by_id(request_.region);
    if (region == nullptr) throw SharedError("region " + request_.region + " of a dump does not exist");
    region->prematch();
    drop_if([region, &x = number_of("x"), &y = number_of("y"), &z = number_of("z")](int atom) {
      return region->match(x(atom), y(atom), z(atom)) == 0;
    });
  }
  for (const DumpRequest::Threshold& threshold : request_.thresholds) {
    drop_if([&threshold, fails = failure_of(threshold.comparison), &number = number_of(threshold.word)](int atom) {
      return fails(number(atom), threshold.value);
    });
  }
}

void DumpSnapshot::fill(std::size_t first, std::size_t length, double* numbers) const {
  for (std::size_t row = first; row < first + length; ++row) {
    const int atom = atom_of(row);
    for (const AtomNumber* column : columns_) *numbers++ = request_.scale * (*column)(atom);
  }
}

void DumpSnapshot::fill_ids(LAMMPS_NS::tagint* ids) const {
  for (std::size_t row = 0; row < count(); ++row)
    ids[row] = static_cast<LAMMPS_NS::tagint>(ids_->integer(atom_of(row)));
}

// IDs without wide gaps need no comparisons.
bool DumpSnapshot::place_by_id() {
  constexpr std::int64_t most_ids_per_atom = 4;
  std::vector<int> by_id(owned_ * most_ids_per_atom + 1, -1);
  std::vector<int>& atoms = chosen();
  for (const int atom : atoms) {
    const auto id = static_cast<std::size_t>(ids_->integer(atom));
    if (id >= by_id.size() || std::exchange(by_id[id], atom) >= 0) return false;
  }
  std::remove_copy(by_id.begin(), by_id.end(), atoms.begin(), -1);
  return true;
}

// LAMMPS's sort is not stable, so no other would put equal numbers in its order.
void DumpSnapshot::sort(int column) {
  if (column == 0 && place_by_id()) return;
  std::vector<int>& atoms = chosen();
  std::vector<double> keys(owned_);
  for (const int atom : atoms) {
    const double key = column == 0 ? (*ids_)[atom] : (*columns_.at(std::abs(column) - 1))(atom);
    keys[atom] = column < 0 ? -key : key;
  }
  LAMMPS_NS::utils::merge_sort(atoms.data(), static_cast<int>(atoms.size()), keys.data(), compare_sort_keys);
}

}  // namespace mdaccel::lammps
