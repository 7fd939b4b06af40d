// Bends a finger of two bones by a right angle, and prints where three points of its skin end up.
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "hand.h"

namespace {

// A heap context, which turns failures into exceptions. Its memory is used again by each call.
class Context {
public:
    Context() = default;
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;
    ~Context() { fs_context_free(&cx); }

    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) {
        if (function(&cx, arguments...) != FS_OK) throw std::runtime_error(fs_error_message(&cx));
    }

private:
    fs_context cx = fs_context_heap();
};

// A 4 x 4 matrix for each bone, which moves it so far along x.
std::vector<double> translations(std::initializer_list<double> distances) {
    std::vector<double> matrices;
    for (double x : distances) matrices.insert(matrices.end(), {1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    return matrices;
}

}  // namespace

int main() {
    const std::vector<double> angles = {0, 0, 0, 0, 0, 1.5707963267948966};
    const std::vector<int32_t> parent_of = {-1, 0};
    const std::vector<double> at_rest = translations({0, 1}), from_mesh = translations({0, -1});
    const std::vector<double> mesh = {0.5, 0, 0, 1, 1.5, 0, 0, 1, 2, 0, 0, 1};
    const std::vector<double> pull_of_bones = {1, 0, 0.5, 0.5, 0, 1};

    const fs_f64_2d pose = {angles.data(), {2, 3}};
    const fs_i32_1d parents = {parent_of.data(), {2}};
    const fs_f64_3d rest = {at_rest.data(), {2, 4, 4}}, unbind = {from_mesh.data(), {2, 4, 4}};
    const fs_f64_2d vertices = {mesh.data(), {3, 4}}, weights = {pull_of_bones.data(), {3, 2}};

    Context context;
    fs_f64_2d_out out;
    context.call(hand_size, &out, &pose, &parents, &rest, &unbind, &vertices, &weights);
    std::vector<double> skin(out.shape[0] * out.shape[1]);
    out.data = skin.data();
    context.call(hand_dps, &out, &pose, &parents, &rest, &unbind, &vertices, &weights);

    for (std::size_t i = 0; i < skin.size(); i += 3) std::printf("%.2f %.2f %.2f\n", skin[i], skin[i + 1], skin[i + 2]);
}
