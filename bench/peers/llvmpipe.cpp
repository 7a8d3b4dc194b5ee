// Draws a glTF scene with Mesa's llvmpipe as a careful OpenGL programmer would: indexed buffers,
// frustum and back-face culling, front-to-back order, one lean shader per material, an optional
// depth pre-pass (--prepass), and no read-back in the timing. Blended meshes come last, back to front,
// with their own triangles unsorted. Prints {"frame_ms": mean}.
#include "gl.h"
#include "scene.h"
#include "shaders.h"

GLuint program(const std::string &defines) {
  static std::map<std::string, GLuint> cache;
  GLuint &p = cache[defines];
  if (p) return p;
  p = link(defines, vertexShader, fragmentShader);
  int unit = 0;
  for (auto name : {"baseMap", "normalMap", "mrMap", "aoMap", "glowMap", "env"}) glUniform1i(glGetUniformLocation(p, name), unit++);
  float sh[27] = {.6, .6, .6, .3, .3, .35, .1, .1, .1, .1, .08, .05};
  glUniform3fv(glGetUniformLocation(p, "sh"), 9, sh);
  return p;
}

GLuint texture(tinygltf::Model &gltf, int index, bool srgb) {
  static std::map<std::pair<int, bool>, GLuint> cache;
  if (index < 0) return 0;
  int source = gltf.textures.at(index).source;
  if (source < 0 || gltf.images.at(source).image.empty()) fail("the peers need every texture to be present, as a PNG or JPEG");
  GLuint &t = cache[{source, srgb}];
  if (t) return t;
  auto &image = gltf.images[source];
  glGenTextures(1, &t), glBindTexture(GL_TEXTURE_2D, t);
  glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width, image.height, 0, GL_RGBA, image.pixel_type, image.image.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return t;
}

// The environment's content does not change the timing; its size and format do.
void bindEnvironment() {
  GLuint t;
  glActiveTexture(GL_TEXTURE5), glGenTextures(1, &t), glBindTexture(GL_TEXTURE_CUBE_MAP, t);
  for (int face = 0; face < 6; face++) {
    std::vector<float> texels(128 * 128 * 3, face == 2 ? 1.5f : .4f);
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_R11F_G11F_B10F, 128, 128, 0, GL_RGB, GL_FLOAT, texels.data());
  }
  glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glActiveTexture(GL_TEXTURE0);
}

struct Draw {
  GLuint vao, shade, depth, maps[5];
  glm::vec4 base;
  glm::vec2 metalRough;
  bool doubleSided, blended;
};

Draw upload(Scene &scene, Primitive &p, bool unlit) {
  tinygltf::Material m = p.material < 0 ? tinygltf::Material() : scene.gltf.materials[p.material];
  auto &pbr = m.pbrMetallicRoughness;
  Draw d{0, 0, 0, {}, glm::vec4(glm::make_vec4(pbr.baseColorFactor.data())), {pbr.metallicFactor, pbr.roughnessFactor}, m.doubleSided, m.alphaMode == "BLEND"};
  int maps[] = {pbr.baseColorTexture.index, m.normalTexture.index, pbr.metallicRoughnessTexture.index, m.occlusionTexture.index, m.emissiveTexture.index};
  const char *names[] = {"BASE", "NORMAL", "MR", "AO", "GLOW"};
  std::string defines = m.alphaMode == "MASK" ? "#define MASK\n" : "";
  for (int i = 0; i < (unlit ? 1 : 5); i++)
    if ((d.maps[i] = texture(scene.gltf, maps[i], i == 0 || i == 4))) defines += std::string("#define ") + names[i] + "\n";
  if (d.blended) defines += "#define BLEND\n";
  if (p.normal.empty()) defines += "#define FLAT\n";
  if (!p.tangent.empty()) defines += "#define TANGENT\n";
  d.shade = program(defines + (unlit ? "#define UNLIT\n" : ""));
  d.depth = program(defines + "#define DEPTH\n");

  GLuint buffers[5], slot = 0;
  glGenVertexArrays(1, &d.vao), glBindVertexArray(d.vao), glGenBuffers(5, buffers);
  for (auto [data, width] : {std::pair{&p.position, 3}, {&p.normal, 3}, {&p.uv, 2}, {&p.tangent, 4}}) {
    if (!data->empty()) {
      glBindBuffer(GL_ARRAY_BUFFER, buffers[slot]), glBufferData(GL_ARRAY_BUFFER, data->size() * 4, data->data(), GL_STATIC_DRAW);
      glVertexAttribPointer(slot, width, GL_FLOAT, false, 0, nullptr), glEnableVertexAttribArray(slot);
    }
    slot++;
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[4]), glBufferData(GL_ELEMENT_ARRAY_BUFFER, p.index.size() * 4, p.index.data(), GL_STATIC_DRAW);
  return d;
}

bool inFrustum(const glm::mat4 &mvp, const Primitive &p) {
  int outside = 63;
  for (int i = 0; i < 8; i++) {
    glm::vec4 c = mvp * glm::vec4(i & 1 ? p.hi.x : p.lo.x, i & 2 ? p.hi.y : p.lo.y, i & 4 ? p.hi.z : p.lo.z, 1);
    outside &= (c.x < -c.w) | (c.x > c.w) << 1 | (c.y < -c.w) << 2 | (c.y > c.w) << 3 | (c.z < -c.w) << 4 | (c.z > c.w) << 5;
  }
  return !outside;
}

int main(int argc, char **argv) {
  Args args(argc, argv);
  Scene scene(args.model);
  openContext(args, GL_SRGB8_ALPHA8), bindEnvironment();
  glEnable(GL_DEPTH_TEST), glDepthFunc(GL_LEQUAL), glEnable(GL_FRAMEBUFFER_SRGB);
  std::vector<Draw> draws;
  for (auto &p : scene.primitives) draws.push_back(upload(scene, p, args.flag["shading"] == "unlit"));

  run(args, [&](int number) {
    glm::vec3 eye = args.eyeAt(number);
    float reach = glm::distance(eye, args.target);
    glm::mat4 view = glm::perspective(args.fov, float(args.width) / args.height, reach / 50, reach * 100) * glm::lookAt(eye, args.target, {0, 1, 0});
    std::multimap<std::pair<bool, float>, Instance> visible;
    for (auto &i : scene.instances)
      if (auto &p = scene.primitives[i.primitive]; inFrustum(view * i.world, p)) {
        float distance = glm::distance(eye, glm::vec3(i.world * glm::vec4((p.lo + p.hi) / 2.f, 1)));
        bool blended = draws[i.primitive].blended;
        visible.emplace(std::pair{blended, blended ? -distance : distance}, i);
      }
    glDepthMask(true), glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    bool prepass = args.flag.count("prepass");
    for (int shade = !prepass; shade < 2; shade++) {
      glColorMask(shade, shade, shade, shade);
      for (auto &[order, i] : visible) {
        Draw &d = draws[i.primitive];
        if (d.blended && !shade) break;
        glDepthMask(!d.blended && !(shade && prepass)), (d.blended ? glEnable : glDisable)(GL_BLEND);
        GLuint p = shade ? d.shade : d.depth;
        glUseProgram(p), glBindVertexArray(d.vao), (d.doubleSided ? glDisable : glEnable)(GL_CULL_FACE);
        glFrontFace(glm::determinant(i.world) < 0 ? GL_CW : GL_CCW);
        for (int unit = 0; unit < 5; unit++) glActiveTexture(GL_TEXTURE0 + unit), glBindTexture(GL_TEXTURE_2D, d.maps[unit]);
        glUniformMatrix4fv(glGetUniformLocation(p, "mvp"), 1, false, glm::value_ptr(view * i.world));
        glUniformMatrix4fv(glGetUniformLocation(p, "world"), 1, false, glm::value_ptr(i.world));
        glUniform4fv(glGetUniformLocation(p, "baseFactor"), 1, &d.base.x);
        glUniform2fv(glGetUniformLocation(p, "mrFactor"), 1, &d.metalRough.x);
        glUniform3fv(glGetUniformLocation(p, "eye"), 1, &eye.x);
        glDrawElements(GL_TRIANGLES, scene.primitives[i.primitive].index.size(), GL_UNSIGNED_INT, nullptr);
      }
    }
  });
}
