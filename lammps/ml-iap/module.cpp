// The styles whose base classes are in LAMMPS's ML-IAP package.
#include <typeinfo>

#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/bispectrum_pair.h"
#include "mliap_descriptor_snap.h"
#include "mliap_model_linear.h"
#include "mliap_model_nn.h"
#include "mliap_model_quadratic.h"
#include "pair_mliap.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::MLIAPDescriptorSNAP;
using LAMMPS_NS::MLIAPModelLinear;
using LAMMPS_NS::MLIAPModelNN;
using LAMMPS_NS::MLIAPModelQuadratic;

struct DescriptorMembers : MLIAPDescriptorSNAP {
  friend SnapSettings<DescriptorMembers>;
};

struct NetworkMembers : MLIAPModelNN {
  static SnapNetwork of(const MLIAPModelNN& model) {
    // LAMMPS takes any other word for linear.
    constexpr std::array<int, 5> kinds{LINEAR_LAYER, SIGMOID_LAYER, TANH_LAYER, RELU_LAYER, LINEAR_LAYER};
    SnapNetwork network;
    for (int k = 0; k < model.nlayers; ++k)
      network.layers.push_back(
          {(model.*&NetworkMembers::nnodes)[k], kinds.at((model.*&NetworkMembers::activation)[k])});
    for (int e = 0; e < model.nelements; ++e) {
      const double* const* scales = (model.*&NetworkMembers::scale)[e];
      network.elements.push_back({scales[0], scales[1], model.coeffelem[e]});
    }
    return network;
  }

  /// Returns whether the file has the parameters for all the nodes that it names.
  static bool is_whole(const MLIAPModelNN& model) {
    int inputs = model.ndescriptors;
    int parameters = 0;
    for (const SnapNetwork::Layer& layer : of(model).layers)
      parameters += layer.nodes * (std::exchange(inputs, layer.nodes) + 1);
    return parameters > 0 && parameters <= model.nparams;
  }
};

/// Binds pair_style mliap with the descriptor sna.
class PairMliapGpu : public BispectrumPair<LAMMPS_NS::PairMLIAP> {
 public:
  using BispectrumPair::BispectrumPair;

 private:
  template <typename Model>
  bool model_is() const {
    return typeid(*model) == typeid(Model);
  }

  std::string unsupported_model() const override {
    if (descriptor == nullptr || model == nullptr || typeid(*descriptor) != typeid(MLIAPDescriptorSNAP))
      return "a descriptor other than sna";
    if (!model_is<MLIAPModelLinear>() && !model_is<MLIAPModelQuadratic>() && !model_is<MLIAPModelNN>())
      return "a model other than linear, quadratic and nn";
    // The CPU style has the error for the first two.
    const int count = descriptor->ndescriptors;
    const bool fits = model->ndescriptors == count && model->nelements == descriptor->nelements &&
                      (!model_is<MLIAPModelQuadratic>() || model->nparams >= (count + 1) * (count + 2) / 2) &&
                      (!model_is<MLIAPModelNN>() || NetworkMembers::is_whole(static_cast<MLIAPModelNN&>(*model)));
    return fits ? "" : "a model that does not fit its descriptor";
  }

  SnapDescriptor read_descriptor() const override {
    return SnapSettings<DescriptorMembers>::of(static_cast<const MLIAPDescriptorSNAP&>(*descriptor));
  }

  SharedSnapModel read_model() const override {
    if (model_is<MLIAPModelNN>())
      return neural_snap(read_descriptor(), NetworkMembers::of(static_cast<MLIAPModelNN&>(*model)));
    return (model_is<MLIAPModelLinear>() ? linear_snap : quadratic_snap)(read_descriptor(), model->coeffelem);
  }
};

}  // namespace

extern "C" void mdaccel_register_ML_IAP(void* handle) { add_pair<PairMliapGpu>(static_cast<LAMMPS*>(handle), "mliap"); }

}  // namespace mdaccel::lammps
