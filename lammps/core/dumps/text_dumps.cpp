// These are dump atom, custom and xyz, as text or in LAMMPS's binary form.
#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "label_map.h"
#include "lammps/core/bind/dumps/background_dump.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(LabelMap, typelabel, std::vector<std::string>);

namespace {

using PrintedAs = LineFormat::Argument::Type;

// Returns the format of a whole line, or null if it has not been set up or is one for printf alone.
std::shared_ptr<const LineFormat> format_of_line(const char* format,
                                                 const std::vector<LineFormat::Argument>& arguments) {
  auto line = std::make_shared<LineFormat>();
  return format != nullptr && line->append(format, arguments) ? line : nullptr;
}

class AtomDump : public InBackground<LAMMPS_NS::DumpAtom> {
 public:
  using InBackground::InBackground;

  DumpRequest request() const override {
    DumpRequest request(*this);
    request.columns = words_;
    request.needs_host_arrays = is_general_;
    return request;
  }

 private:
  // These settings take effect only here.
  void init_style() override {
    DumpAtom::init_style();
    words_ = LAMMPS_NS::utils::split_words(std::string(scale_flag != 0 ? "id type xs ys zs" : "id type x y z") +
                                           (image_flag != 0 ? " ix iy iz" : ""));
    is_general_ = triclinic_general != 0;
  }

  bool has_encoding() const override { return !words_.empty() && (binary != 0 || line_format()); }

  std::shared_ptr<const LineFormat> line_format() const override {
    if (binary != 0) return nullptr;
    std::vector<LineFormat::Argument> arguments{
        {0, sizeof(LAMMPS_NS::tagint) > sizeof(int) ? PrintedAs::big_integer : PrintedAs::integer}};
    for (int column = 1; column < size_one; ++column)
      arguments.push_back({column, column >= 2 && column < 5 ? PrintedAs::floating : PrintedAs::integer});
    return format_of_line(format, arguments);
  }

  std::vector<std::string> words_;
  bool is_general_ = false;
};

class XyzDump : public InBackground<LAMMPS_NS::DumpXYZ> {
 public:
  using InBackground::InBackground;

  DumpRequest request() const override {
    DumpRequest request(*this);
    request.columns = {"id", "type", "x", "y", "z"};
    return request;
  }

 private:
  bool has_encoding() const override { return line_format() != nullptr; }

  std::shared_ptr<const LineFormat> line_format() const override {
    if (typenames == nullptr) return nullptr;
    return format_of_line(format, {{1, PrintedAs::name, {typenames + 1, typenames + ntypes + 1}},
                                   {2, PrintedAs::floating},
                                   {3, PrintedAs::floating},
                                   {4, PrintedAs::floating}});
  }
};

class CustomDump : public InBackground<LAMMPS_NS::DumpCustom> {
 public:
  using InBackground::InBackground;

  DumpRequest request() const override {
    DumpRequest request(*this);
    request.columns = LAMMPS_NS::utils::split_words(columns_default);
    request.thresholds = thresholds_;
    request.needs_host_arrays = is_general_ || nthreshlast > 0;
    return request;
  }

 private:
  void init_style() override {
    DumpCustom::init_style();
    is_set_up_ = true;
    is_general_ = triclinic_general != 0;
  }

  // LAMMPS keeps a threshold only as codes that its header does not name.
  int modify_param(int count, char** words) override {
    const int taken = DumpCustom::modify_param(count, words);
    if (nthresh == 0) thresholds_.clear();
    if (nthresh > static_cast<int>(thresholds_.size()))
      thresholds_.push_back({words[1], words[2], thresh_last[nthresh - 1] < 0 ? thresh_value[nthresh - 1] : 0});
    return taken;
  }

  bool has_encoding() const override { return is_set_up_ && (binary != 0 || line_format()); }

  std::shared_ptr<const LineFormat> line_format() const override {
    if (binary != 0) return nullptr;
    auto line = std::make_shared<LineFormat>();
    for (int column = 0; column < nfield; ++column) {
      if (vtype[column] == STRING2 && atom->lmap == nullptr) return nullptr;
      if (!line->append(vformat[column], {argument_of(column)})) return nullptr;
    }
    line->append("\n");
    return line;
  }

  LineFormat::Argument argument_of(int column) const {
    const int type = vtype[column];
    if (type == STRING) return {column, PrintedAs::name, {typenames + 1, typenames + ntypes + 1}};
    if (type == STRING2) return {column, PrintedAs::name, typelabel_of(*atom->lmap)};
    if (type == DOUBLE) return {column, PrintedAs::floating};
    return {column, type == BIGINT && sizeof(bigint) > sizeof(int) ? PrintedAs::big_integer : PrintedAs::integer};
  }

  std::vector<DumpRequest::Threshold> thresholds_;
  bool is_set_up_ = false;
  bool is_general_ = false;
};

}  // namespace

void add_text_dumps(LAMMPS* lmp) {
  replace_dump<AtomDump>(lmp, "atom");
  replace_dump<CustomDump>(lmp, "custom");
  replace_dump<XyzDump>(lmp, "xyz");
}

}  // namespace mdaccel::lammps
