// These are dump dcd and xtc, of the EXTRA-DUMP package.
#include "dump_dcd.h"
#include "dump_xtc.h"
#include "lammps/core/bind/dumps/background_dump.h"
#include "xdr_compat.h"

namespace mdaccel::lammps {
namespace {

// Binds a style whose rows are positions, wrapped or not.
template <typename CpuStyle>
class TrajectoryDump : public InBackground<CpuStyle> {
 public:
  using InBackground<CpuStyle>::InBackground;

  DumpRequest request() const override {
    DumpRequest request(*this);
    request.columns = LAMMPS_NS::utils::split_words(this->unwrap_flag != 0 ? "xu yu zu" : "x y z");
    return request;
  }

 protected:
  /// Returns x, y, z of each atom of all parts.
  static std::vector<double> joined(const std::vector<FrameRows>& parts) {
    std::vector<double> numbers;
    for (const FrameRows& rows : parts) {
      const std::size_t start = numbers.size();
      numbers.resize(start + rows.count * rows.width);
      rows.fill(0, rows.count, numbers.data() + start);
    }
    return numbers;
  }
};

// A frame of CHARMM's format ends in one Fortran record of floats for each axis.
class DcdDump : public TrajectoryDump<LAMMPS_NS::DumpDCD> {
 public:
  using TrajectoryDump::TrajectoryDump;

 private:
  void encode(Frame& frame, const std::vector<FrameRows>& parts) override {
    frame.pieces.emplace_back([parts](std::string& bytes) {
      const auto append = [&](auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof(value)); };
      const std::vector<double> positions = joined(parts);
      const auto length = static_cast<std::uint32_t>(positions.size() / 3 * sizeof(float));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        append(length);
        for (std::size_t k = axis; k < positions.size(); k += 3) append(static_cast<float>(positions[k]));
        append(length);
      }
    });
    frame.finish = [frames = ++nframes, step = update->ntimestep](std::FILE* file) {
      // The file's header has its number of frames and its last step at these places.
      constexpr long place_of_frames = 8;
      constexpr long place_of_step = 20;
      for (const auto& [place, value] : {std::pair<long, bigint>{place_of_frames, frames}, {place_of_step, step}}) {
        const auto word = static_cast<std::uint32_t>(value);
        std::fseek(file, place, SEEK_SET);
        std::fwrite(&word, sizeof(word), 1, file);
      }
      std::fseek(file, 0, SEEK_END);
    };
  }
};

// LAMMPS's compressor for GROMACS's format can be reached only through the style. So a frame in flight has the style's
// stream and its array of floats to itself, and the next frame waits for it. The queue's frames end one at a time, as
// the scratch memory that all such dumps share requires.
class XtcDump : public TrajectoryDump<LAMMPS_NS::DumpXTC> {
 public:
  using TrajectoryDump::TrajectoryDump;

  DumpRequest request() const override {
    DumpRequest request = TrajectoryDump::request();
    request.scale = sfactor;
    return request;
  }

 private:
  void write_header(bigint rows) override {
    wait_for_own_frames();
    TrajectoryDump::write_header(rows);
  }

  void encode(Frame& frame, const std::vector<FrameRows>& parts) override {
    wait_for_own_frames();
    frame.file = reinterpret_cast<std::FILE*>(xd->x_private);
    frame.finish = [this, parts](std::FILE* /*file*/) {
      const std::vector<double> positions = joined(parts);
      // Under `header no`, LAMMPS does not follow the number of atoms.
      if (positions.size() != 3 * static_cast<std::size_t>(natoms)) throw Error("the number of atoms has changed");
      std::copy(positions.begin(), positions.end(), coords);
      write_frame();
    };
  }
};

}  // namespace

extern "C" void mdaccel_register_EXTRA_DUMP(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  replace_dump<DcdDump>(lmp, "dcd");
  replace_dump<XtcDump>(lmp, "xtc");
}

}  // namespace mdaccel::lammps
