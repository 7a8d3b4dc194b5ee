// An off-screen OpenGL context on llvmpipe, and the timing of frames in it.
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stb/stb_image_write.h>

#include <cstring>
#include <vector>

#include "args.h"

// The frame is drawn into the first. With several samples, it is resolved into the second.
inline GLuint framebuffers[2];

inline void openContext(const Args &args, GLenum color) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
  eglInitialize(display, nullptr, nullptr), eglBindAPI(EGL_OPENGL_API);
  if (!eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, core)) || !glGetString(GL_RENDERER))
    fail("Mesa gives no EGL context: on Debian, install libegl-mesa0 and libgl1-mesa-dri");
  if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe")) fail("OpenGL is not drawn by llvmpipe");
  glGenFramebuffers(2, framebuffers);
  for (int i : {1, 0}) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
    for (auto [format, slot] : {std::pair<GLenum, GLenum>{color, GL_COLOR_ATTACHMENT0}, {GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT}}) {
      GLuint buffer;
      glGenRenderbuffers(1, &buffer), glBindRenderbuffer(GL_RENDERBUFFER, buffer);
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, i == 0 && args.samples > 1 ? args.samples : 0, format, args.width, args.height);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, slot, GL_RENDERBUFFER, buffer);
    }
  }
  glViewport(0, 0, args.width, args.height);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

// link returns a program, and leaves it in use.
inline GLuint link(const std::string &defines, const char *vertex, const char *fragment) {
  GLuint p = glCreateProgram();
  for (auto [kind, body] : {std::pair{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
    const char *source[] = {"#version 410 core\n", defines.c_str(), body};
    GLuint s = glCreateShader(kind);
    glShaderSource(s, 3, source, nullptr), glCompileShader(s), glAttachShader(p, s);
  }
  GLint linked;
  glLinkProgram(p), glGetProgramiv(p, GL_LINK_STATUS, &linked), glUseProgram(p);
  if (!linked) fail("a shader does not link");
  return p;
}

// run times a turn of frames if --bench asks for that, and saves the first if --output does.
template <class Draw> void run(Args &args, Draw draw) {
  auto frame = [&](int number) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]), draw(number);
    if (args.samples > 1) {
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
      glBlitFramebuffer(0, 0, args.width, args.height, 0, 0, args.width, args.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    }
    glFinish();
  };
  for (int i = 0; i < args.frames; i++) frame(i);  // an untimed turn compiles every shader variant
  double start = nowMs();
  for (int i = 0; i < args.frames; i++) frame(i);
  if (args.frames)
    printf("{\"frame_ms\": %.3f, \"version\": \"%s, OpenGL %s\"}\n", (nowMs() - start) / args.frames, glGetString(GL_RENDERER), glGetString(GL_VERSION));

  if (args.flag.count("output")) {
    std::vector<uint8_t> pixels(args.width * args.height * 4);
    frame(0), glReadPixels(0, 0, args.width, args.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    stbi_flip_vertically_on_write(1), stbi_write_png(args.flag["output"].c_str(), args.width, args.height, 4, pixels.data(), 0);
  }
}
