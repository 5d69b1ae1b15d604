#pragma once

// OpenGL 3.3, straight from the vendor-neutral library. A context must be current for every call.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
