// Draws a .splat file with llvmpipe as web viewers do: a counting sort by depth for each frame, and a
// quad along each splat's axes, blended back to front. Prints {"frame_ms": mean}.
#include <fstream>
#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

#include "gl.h"

const char *vertexShader = R"(
uniform samplerBuffer splats; uniform mat4 view; uniform vec2 halfSize; uniform float focal;
flat out vec4 color; out vec2 sigmas;
void main() {
  int first = gl_VertexID & ~3;
  vec3 p = (view * texelFetch(splats, first)).xyz, a = texelFetch(splats, first + 1).xyz, b = texelFetch(splats, first + 2).xyz;
  color = texelFetch(splats, first + 3);
  mat3 toRows = transpose(mat3(view)), covariance = mat3(a.x, a.y, a.z, a.y, b.x, b.y, a.z, b.y, b.z);
  float scale = focal / -p.z;
  vec3 x = toRows * vec3(1, 0, -p.x / p.z) * scale, y = toRows * vec3(0, 1, -p.y / p.z) * scale;
  float xx = dot(x, covariance * x) + .3, xy = dot(x, covariance * y), yy = dot(y, covariance * y) + .3;
  float mean = (xx + yy) / 2, spread = length(vec2((xx - yy) / 2, xy)), angle = atan(2 * xy, xx - yy + 1e-9) / 2;
  vec2 axis = vec2(cos(angle), sin(angle));
  sigmas = vec2((gl_VertexID & 1) * 6 - 3, (gl_VertexID & 2) * 3 - 3);
  vec2 offset = axis * sigmas.x * sqrt(mean + spread) + vec2(-axis.y, axis.x) * sigmas.y * sqrt(mean - spread);
  gl_Position = vec4((p.xy * scale + offset) / halfSize, 0, 1);
})";

const char *fragmentShader = R"(
flat in vec4 color; in vec2 sigmas; out vec4 result;
void main() { result = vec4(color.rgb, color.a * exp(-dot(sigmas, sigmas) / 2)); })";

struct Record {
  glm::vec3 center, scale;
  uint8_t color[4], rotation[4];
};

int main(int argc, char **argv) {
  Args args(argc, argv);
  std::vector<glm::vec4> splats;  // for each: its center, the upper half of its covariance, and its color
  std::ifstream file(args.model, std::ios::binary);
  for (Record r; file.read((char *)&r, sizeof r);) {
    auto part = [&](int i) { return r.rotation[i] - 128.f; };
    glm::mat3 axes = glm::mat3_cast(glm::normalize(glm::quat(part(0), part(1), part(2), part(3)))) * glm::mat3(glm::scale(glm::mat4(1), r.scale));
    glm::mat3 c = axes * glm::transpose(axes);
    splats.insert(splats.end(), {{r.center, 1}, {c[0], 0}, {c[1][1], c[1][2], c[2][2], 0}, glm::vec4(r.color[0], r.color[1], r.color[2], r.color[3]) / 255.f});
  }
  if (splats.empty()) fail("the file has no splats");

  openContext(args, GL_RGBA8), glEnable(GL_BLEND), glClearColor(0, 0, 0, 1);
  GLuint p = link("", vertexShader, fragmentShader), vao, buffers[2], texture;
  glGenVertexArrays(1, &vao), glBindVertexArray(vao), glGenBuffers(2, buffers), glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBindBuffer(GL_TEXTURE_BUFFER, buffers[0]), glBufferData(GL_TEXTURE_BUFFER, splats.size() * 16, splats.data(), GL_STATIC_DRAW);
  glGenTextures(1, &texture), glBindTexture(GL_TEXTURE_BUFFER, texture), glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffers[0]);
  glUniform2f(glGetUniformLocation(p, "halfSize"), args.width / 2.f, args.height / 2.f);
  glUniform1f(glGetUniformLocation(p, "focal"), args.height / 2.f / tan(args.fov / 2));

  std::vector<uint32_t> indices, keys(splats.size() / 4);
  run(args, [&](int number) {
    const uint32_t steps = 1 << 16;
    glm::mat4 view = glm::lookAt(args.eyeAt(number), args.target, {0, 1, 0});
    glm::vec4 ahead = -glm::transpose(view)[2];
    float reach = glm::distance(args.eye, args.target);
    std::vector<uint32_t> starts(steps + 2);
    for (size_t i = 0; i < keys.size(); i++) {
      float depth = glm::dot(ahead, splats[4 * i]);
      keys[i] = depth > reach / 50 ? uint32_t((steps - 1) * reach / (reach + depth)) : steps;  // the last key is not drawn
      starts[keys[i] + 1]++;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    indices.resize(6 * starts[steps]);
    for (uint32_t i = 0; i < keys.size(); i++)
      if (keys[i] < steps) {
        uint32_t *to = &indices[6 * starts[keys[i]]++];
        for (uint32_t corner : {0, 1, 2, 2, 1, 3}) *to++ = 4 * i + corner;
      }
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, indices.size() * 4, indices.data(), GL_STREAM_DRAW);
    glUniformMatrix4fv(glGetUniformLocation(p, "view"), 1, false, &view[0][0]);
    glClear(GL_COLOR_BUFFER_BIT), glDrawElements(GL_TRIANGLES, indices.size(), GL_UNSIGNED_INT, nullptr);
  });
}
