// Dumps in the background. A run repeats bit for bit, so a second one in which LAMMPS writes has the same numbers.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <regex>
#include <thread>

#include "library.h"
#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

using DumpFiles = std::map<std::string, std::string>;

const std::string dumped_melt = melt + R"(
  group one type 1
  region ball sphere 2 2 2 2
  compute kinetic all ke/atom
)";
const std::string every_place = " x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz";

long frames_in(const std::string& text) {
  const std::regex header("ITEM: TIMESTEP");
  return std::distance(std::sregex_iterator(text.begin(), text.end(), header), std::sregex_iterator());
}

// Returns dcd and xtc dumps, if the host has them.
std::string trajectory_dumps(const std::string& settings = "unwrap no") {
  if (lammps_config_has_package("EXTRA-DUMP") == 0) return "";
  return "\ndump dcd all dcd 5 all.dcd\ndump xtc all xtc 5 all.xtc\ndump few one xtc 5 one.xtc\ndump_modify dcd " +
         settings + "\ndump_modify xtc precision 100000 sfactor 0.3 " + settings + "\n";
}

class Dumps : public OnTarget {
 protected:
  // Returns the files that an input leaves, while LAMMPS still has them open.
  static DumpFiles files_of(const std::string& input, const char* threads, const std::function<void(Lammps&)>& check) {
    const VariableInEnvironment setting("MDACCEL_DUMP_THREADS", threads);
    const InScratchFolder scratch;
    Lammps lammps(GetParam());
    lammps.run(input);
    if (check) check(lammps);
    if (std::string_view(threads) == "0") std::fflush(nullptr);
    DumpFiles files;
    for (const auto& file : std::filesystem::directory_iterator(".")) {
      std::string& bytes = files[file.path().filename()] = text_of(file.path());
      // The title of a dcd file has the time of day.
      if (const std::size_t remark = bytes.find("REMARKS Created"); remark != std::string::npos)
        bytes.erase(remark, 80);
    }
    return files;
  }

  static DumpFiles expect_bytes_of_lammps(const std::string& input, const std::function<void(Lammps&)>& check = {}) {
    const DumpFiles expected = files_of(input, "0", {});
    DumpFiles found = files_of(input, "3", check);
    EXPECT_EQ(found.size(), expected.size());
    for (const auto& [name, bytes] : expected) {
      const std::string& own = found[name];
      const std::size_t same = std::mismatch(bytes.begin(), bytes.end(), own.begin(), own.end()).first - bytes.begin();
      const std::size_t from = same - std::min<std::size_t>(same, 60);
      EXPECT_EQ(own.substr(from, 120), bytes.substr(from, 120)) << name << ", from byte " << from;
      EXPECT_GT(bytes.size(), 100U) << name;
    }
    return found;
  }

  // Returns the bytes that each further frame of a dump brings to the host, for each atom.
  static long bytes_per_atom(const std::string& input, const std::string& dump) {
    Lammps lammps(GetParam());
    lammps.run(input + "\ndump film " + dump + "\nrun 0");
    long bytes = 0;
    // The three runs have 1, 1 and 6 frames.
    for (const auto& [interval, weight] : {std::pair{"6", 1}, {"6", -2}, {"1", 1}}) {
      lammps.run(std::string("dump_modify film every ") + interval + "\nrun 6");
      bytes += weight * lammps.last_numbers("to the device, (\\d+) to the host").at(0);
    }
    EXPECT_EQ(lammps.steps_with_copies(), 6);
    return bytes / 5 / static_cast<long>(lammps.thermo("atoms"));
  }
};

class DumpsInEveryPrecision : public Dumps {};

TEST_P(DumpsInEveryPrecision, EveryStyleHasTheBytesOfLammps) {
  const std::string input = dumped_melt + trajectory_dumps("unwrap yes") + R"(
    dump atom all atom 5 atom
    dump images one atom 5 images.bin
    dump_modify images image yes scale no time yes units yes
    dump xyz all xyz 5 xyz
    dump custom all custom 5 custom id type x y z vx vy vz fx fy fz
    dump exact all custom 5 exact.bin id proc procp1 mass vz fx)" +
                            every_place + "\nrun 20";
  const DumpFiles files = expect_bytes_of_lammps(input, [](Lammps& lammps) {
    EXPECT_EQ(lammps.steps_with_copies(), 4);
    EXPECT_THAT(lammps.log(), testing::Not(testing::HasSubstr("needed in mid-run")));
  });
  EXPECT_EQ(frames_in(files.at("custom")), 5);
}
MDACCEL_INSTANTIATE_AS(Single, DumpsInEveryPrecision, Precision::single);
MDACCEL_INSTANTIATE_AS(Mixed, DumpsInEveryPrecision, Precision::mixed);

TEST_P(Dumps, SettingsHaveTheBytesOfLammps) {
  expect_bytes_of_lammps(dumped_melt + trajectory_dumps() + R"(
    labelmap atom 1 Light 2 Heavy
    fix own all property/atom i_flag d_spin d2_pair 2
    variable ramp atom 0.1*id
    set group all d_spin v_ramp i_flag 3 d2_pair[2] v_ramp
    group inside dynamic all region ball every 3
    variable swing equal 0.1*step
    region moving block 0 2 INF INF INF INF move v_swing NULL NULL
    variable odd equal step%2
    variable later equal stride(3,30,7)
    variable speed atom sqrt(vx^2+vy^2+vz^2)
    variable lead atom x-xcm(all,x)

    dump names all custom 5 names id element typelabel i_flag d_spin d2_pair[2] x
    dump_modify names element Ar Krypton colname x where sort id time yes units yes
    dump formats one custom 5 formats id type x y z vx vy element
    dump_modify formats format line "%8d %-3d %12.4f %e %+.3g %a 100%%%g %5s" format 4 %.17g buffer no flush no
    dump classes all custom 5 classes id vx
    dump_modify classes format int %06d format float %20.15g header no
    dump line all atom 5 line
    dump_modify line format line "%d; %d; %.3f %.9g" image yes sort -3
    dump labels one xyz 5 labels
    dump_modify labels types labels format line "%-6s %8.3f %8.3f %8.3f" time yes
    dump ties all custom 5 ties type id
    dump_modify ties sort 1
    dump chosen all custom 5 chosen id vx
    dump_modify chosen thresh id > 400 thresh none thresh vx > 0 thresh xs <= 0.7 thresh type != 2 thresh ix |^ 1
    dump sampled one custom 5 sampled id c_kinetic v_speed v_lead
    dump_modify sampled thresh c_kinetic >= 2 thresh v_speed < 4 sort -2
    dump nobody all custom 5 nobody id x
    dump_modify nobody thresh id == 0 sort id
    dump regional all custom 5 regional id
    dump_modify regional region moving
    dump dynamic inside atom 5 dynamic
    dump_modify dynamic sort id
    dump each all atom 2 each.*
    dump_modify each pad 4 maxfiles 3 units yes
    dump rank all custom 10 rank.%.*.lammpsbin id x
    dump skipping all custom 3 skipping id c_kinetic
    dump_modify skipping skip v_odd delay 7
    dump varying all xyz 5 varying
    dump_modify varying every v_later first yes element Ar Kr
    dump timed all atom 5 timed
    dump_modify timed every/time 0.033 append yes
    run 20
    dump_modify names element Ne Xe
    dump_modify chosen thresh vy < 0
    run 5 pre no
    delete_atoms region ball compress no
    )" + (trajectory_dumps().empty() ? "" : "undump dcd\n") +
                         "run 5");
}

TEST_P(Dumps, FramesFromTheHostsArraysHaveTheBytesOfLammps) {
  expect_bytes_of_lammps(dumped_melt + trajectory_dumps("pbc yes") + R"(
    compute volume all cluster/atom 1.1
    variable far atom c_moved[4]>0.1
    compute moved all displace/atom refresh far
    variable noise atom random(0,1,5)
    dump wrapped all custom 4 wrapped id x vy
    dump_modify wrapped pbc yes sort id skip v_never
    variable never equal 0
    dump changed all custom 3 changed id x
    dump_modify changed thresh vx > LAST
    dump noisy one custom 5 noisy.* id v_noise c_volume c_kinetic
    dump_modify noisy delay 6
    dump fresh all custom 7 fresh id c_moved[4]
    dump_modify fresh thresh c_moved[4] > 0.1 refresh c_moved
    dump wide all custom 5 wide id x
    dump_modify wide format 2 %100g buffer no
    run 20)");
}

TEST_P(Dumps, ATiltedBoxThatChangesHasTheBytesOfLammps) {
  expect_bytes_of_lammps(dumped_melt + R"(
    change_box all triclinic xy final 1 xz final -0.5 yz final 0.7 remap units box
    set group one image 3 -2 1
    fix shear all deform 1 xy erate 0.1 z erate 0.05
    dump atom all atom 5 atom.bin
    dump custom all custom 5 custom.bin id)" +
                         every_place + "\ndump text all atom 5 text" + trajectory_dumps("unwrap yes") + "\nrun 10");
}

TEST_P(Dumps, AGeneralBoxHasTheBytesOfLammps) {
  expect_bytes_of_lammps(R"(
    lattice custom 1.1 a1 1 0.1 0.2 a2 -0.1 1 0.1 a3 0.1 -0.2 1 basis 0 0 0 triclinic/general
    create_box 1 NULL 0 7 0 7 0 7
    create_atoms 1 box
    mass 1 1
    velocity all create 1 7 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    fix move all nve
    dump atom all atom 5 atom
    dump_modify atom triclinic/general yes scale no
    dump custom all custom 3 custom.bin id xu vy fz
    dump_modify custom triclinic/general yes
    run 10)");
}

TEST_P(Dumps, CompressedFilesHaveTheBytesOfLammps) {
  if (lammps_config_has_gzip_support() == 0) GTEST_SKIP() << "this LAMMPS cannot compress";
  const DumpFiles files = expect_bytes_of_lammps(dumped_melt + R"(
    dump each all atom 1 each.*.gz
    dump whole all xyz 2 whole.gz
    run 12
    undump whole
    shell "gzip -d *.gz")");
  EXPECT_EQ(frames_in(files.at("each.12")), 1);
}

TEST_P(Dumps, ADumpOnTheHostCostsOnlyOnItsOwnSteps) {
  const InScratchFolder scratch;
  Lammps lammps(GetParam());
  lammps.run("atom_style bond\n" + dumped_melt + R"(
    compute piece all fragment/atom
    dump rare all custom 20 rare id c_piece
    dump often all cfg 10 often.* mass type xs ys zs c_kinetic
    dump_modify often element Ar Kr
    run 15)");
  EXPECT_EQ(lammps.steps_with_copies(), 2);
  EXPECT_THAT(text_of("often.10"), testing::Not(testing::HasSubstr("nan")));
}

TEST_P(Dumps, SpinningAtomsHaveTheBytesOfLammps) {
  expect_bytes_of_lammps("atom_style hybrid sphere dipole molecular\n" + std::string(fluid) + R"(
    set group all dipole/random 7 1.5 omega 1 2 3 charge 0.25 mol 4
    set type 2 diameter 0.7
    fix move all nve/sphere update dipole
    dump all all custom 5 all.bin id mol mass q radius diameter mux muy muz mu omegax omegaz tqy
    run 10)");
}

TEST_P(Dumps, AMinimizationHasTheBytesOfLammps) {
  const DumpFiles files =
      expect_bytes_of_lammps(dumped_melt + "dump film all custom 3 film id x fx\nminimize 0 0 10 100");
  EXPECT_EQ(frames_in(files.at("film")), 4);
}

TEST_P(Dumps, ASnapshotCopiesOnlyItsColumns) {
  // The lists then take no part, and the compute on the host that wants them belongs to another dump.
  const std::string input = dumped_melt + R"(
    neigh_modify once yes
    compute other all fragment/atom
    dump rare all custom 1000 /dev/null id c_other
    variable double atom 2*c_kinetic+fx)";
  const std::string with_bonds = "atom_style bond\n" + input;
  EXPECT_EQ(bytes_per_atom(with_bonds, "all custom 6 /dev/null id type"), 0);
  EXPECT_EQ(bytes_per_atom(with_bonds, "all custom 6 /dev/null id type x y vz"), 24);
  // The status comes with the wait for these two, and takes a few bytes for each atom of so small a system.
  EXPECT_LT(bytes_per_atom(with_bonds, "all custom 6 /dev/null id c_kinetic v_double"), 24);
}

// Is a pipe in the place of a dump's file. It takes a few frames, and the rest stay in flight until the log of the run
// has some words.
class StalledFile {
 public:
  StalledFile(
      Lammps& lammps, const std::string& words, const std::function<void()>& meanwhile = [] {}) {
    mkfifo("stalled", S_IRUSR | S_IWUSR);
    const int pipe = open("stalled", O_RDONLY | O_NONBLOCK);
    text_ = std::async(std::launch::async, [this, &lammps, words, meanwhile, pipe] {
      for (int k = 0; k < 6000 && lammps.log().find(words) == std::string::npos; ++k) pause();
      EXPECT_THAT(lammps.log(), testing::HasSubstr(words));
      // A run that failed to wait for its frames gets the time to show that.
      for (int k = 0; k < 10; ++k) pause();
      EXPECT_FALSE(has_returned_);
      meanwhile();
      std::string text;
      for (bool is_last = false; !is_last; pause()) {
        is_last = has_returned_;
        std::array<char, 65536> piece{};
        for (ssize_t size = 0; (size = read(pipe, piece.data(), piece.size())) > 0;) text.append(piece.data(), size);
      }
      close(pipe);
      return text;
    });
  }
  ~StalledFile() { has_returned_ = true; }

  /// Returns all that was written. The run must have returned.
  std::string text() {
    has_returned_ = true;
    return text_.get();
  }

 private:
  static void pause() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

  std::atomic<bool> has_returned_ = false;
  std::future<std::string> text_;
};

class DumpsInFlight : public OnTarget {
 protected:
  DumpsInFlight() {
    // Four of these frames overfill a pipe.
    lammps_.run(dumped_melt + "variable now equal step\nthermo 1\nthermo_style custom step\n" +
                "thermo_modify flush yes format int at-%d\ndump film all custom 2 stalled id x y z vx vy vz");
  }

  InScratchFolder scratch_;
  Lammps lammps_{GetParam()};
};

TEST_P(DumpsInFlight, AreWrittenBeforeTheRunReturns) {
  StalledFile file(lammps_, "at-12");
  lammps_.run("run 12");
  EXPECT_EQ(frames_in(file.text()), 7);
}

TEST_P(DumpsInFlight, AreBounded) {
  StalledFile file(lammps_, "at-16", [&] { EXPECT_THAT(lammps_.log(), testing::Not(testing::HasSubstr("at-27"))); });
  lammps_.run("run 40");
  EXPECT_EQ(frames_in(file.text()), 21);
}

TEST_P(DumpsInFlight, AreWrittenBeforeALaterRestartFile) {
  StalledFile file(lammps_, "at-10", [] { EXPECT_FALSE(std::filesystem::exists("restart.11")); });
  lammps_.run("restart 11 restart\nrun 12");
  EXPECT_EQ(frames_in(file.text()), 7);
  EXPECT_TRUE(std::filesystem::exists("restart.11"));
}

TEST_P(DumpsInFlight, AreWrittenWhenFixHaltEndsTheRun) {
  StalledFile file(lammps_, "Fix halt condition");
  lammps_.run("fix stop all halt 1 v_now >= 11 error continue\nrun 40");
  EXPECT_EQ(frames_in(file.text()), 6);
}

TEST_P(DumpsInFlight, AreWrittenWhenFixHaltRaisesAnError) {
  StalledFile file(lammps_, "ERROR");
  EXPECT_THAT([&] { lammps_.run("fix stop all halt 1 v_now >= 11 error hard\nrun 40"); }, fails_saying("Fix halt"));
  EXPECT_EQ(frames_in(file.text()), 6);
}

TEST_P(DumpsInFlight, AreWrittenWhenAColumnFails) {
  StalledFile file(lammps_, "at-11");
  EXPECT_THAT([&] { lammps_.run("variable bad atom x/(step-11)\ndump bad all custom 11 bad id v_bad\nrun 40"); },
              fails_saying("Divide by 0"));
  EXPECT_EQ(frames_in(file.text()), 6);
  EXPECT_EQ(frames_in(text_of("bad")), 1);
}

TEST_P(DumpsInFlight, AreWrittenWhenAnotherFileIsFull) {
  StalledFile file(lammps_, "at-9");
  EXPECT_THAT([&] { lammps_.run("dump full all xyz 9 /dev/full\ndump_modify full delay 1\nrun 9"); },
              fails_saying("Error writing dump full: No space left on device, in file /dev/full"));
  EXPECT_EQ(frames_in(file.text()), 5);
}

TEST_P(Dumps, AFullDiskIsAnErrorThatNamesTheFile) {
  const InScratchFolder scratch;
  std::vector<std::string> styles{"atom", "xyz"};
  if (!trajectory_dumps().empty()) styles.insert(styles.end(), {"dcd", "xtc"});
  Lammps lammps(GetParam());
  lammps.run(dumped_melt);
  for (const std::string& style : styles) {
    // The first of these fails in the set-up.
    for (const std::string delay : {"0", "$(step+1)"}) {
      lammps.run("dump film all " + style + " 1 /dev/full");
      EXPECT_THAT([&] { lammps.run("dump_modify film delay " + delay + "\nrun 3"); },
                  fails_saying("No space left on device, in file /dev/full"))
          << style;
      lammps.run("undump film");
    }
  }
  std::filesystem::create_symlink("/dev/full", "frame.002");
  EXPECT_THAT([&] { lammps.run("reset_timestep 0\ndump film all atom 1 frame.*\ndump_modify film pad 3\nrun 3"); },
              fails_saying("in file frame.002"));
  EXPECT_EQ(frames_in(text_of("frame.001")), 1);
}

TEST_P(Dumps, ASettingOfThreadsMustBeANumber) {
  const VariableInEnvironment setting("MDACCEL_DUMP_THREADS", "many");
  Lammps lammps(GetParam());
  EXPECT_THAT([&] { lammps.run(melt + "dump film all atom 1 /dev/null\nrun 1"); },
              fails_saying("MDACCEL_DUMP_THREADS must be a number"));
}

MDACCEL_INSTANTIATE(Dumps, Precision::mixed);
MDACCEL_INSTANTIATE(DumpsInFlight, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
