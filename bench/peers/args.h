// The command line and the clock that the peers share.
#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <string>

// Args is `MODEL --name=value ...`, with the viewer's flag names.
struct Args {
  std::string model;
  std::map<std::string, std::string> flag;
  int width = 1920, height = 1080, frames, samples;
  glm::vec3 eye, target;
  float fov;

  Args(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
      std::string a = argv[i];
      size_t eq = a.find('=');
      if (a.rfind("--", 0) == 0) flag[a.substr(2, eq - 2)] = eq == a.npos ? "1" : a.substr(eq + 1);
      else model = a;
    }
    sscanf(flag["size"].c_str(), "%dx%d", &width, &height);
    sscanf(flag["eye"].c_str(), "%f,%f,%f", &eye.x, &eye.y, &eye.z);
    sscanf(flag["target"].c_str(), "%f,%f,%f", &target.x, &target.y, &target.z);
    fov = glm::radians(atof(flag["fov"].c_str()));
    frames = atoi(flag["bench"].c_str()), samples = atoi(flag["samples"].c_str());
  }

  // eyeAt turns the eye once around the target, counter-clockwise about +Y, over all frames.
  glm::vec3 eyeAt(int frame) const {
    return target + glm::angleAxis(glm::two_pi<float>() * frame / std::max(frames, 1), glm::vec3(0, 1, 0)) * (eye - target);
  }
};

inline double nowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

[[noreturn]] inline void fail(const std::string &why) {
  fprintf(stderr, "%s\n", why.c_str());
  exit(1);
}
