/* What lumik_render() should give: a sum in double precision, one point and pixel at a time. */
#ifndef TESTS_REFERENCE_RENDER_H
#define TESTS_REFERENCE_RENDER_H

#include "harness/scene.h"

/* Checks the counts too. */
void assert_rendered(const Scene *scene, const Rendering *actual);

#endif
