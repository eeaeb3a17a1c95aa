#include "progress.h"

#include "core/waiting.h"
#include "io/system.h"

#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

static struct {
    bool on_terminal;
    double started, next_draw;
    _Atomic int width; /* of what is on the screen */
} bar;

void lk_progress_start(void) {
    bar.on_terminal = lk_is_terminal(stderr);
    bar.started = lk_monotonic_seconds();
    bar.next_draw = bar.started + QUIET_SECONDS;
}

void lk_progress_show(double done) {
    static const char full[] = "##############################";
    if (!bar.on_terminal)
        return;
    const double now = lk_monotonic_seconds();
    if (now < bar.next_draw || done <= 0)
        return;
    bar.next_draw = now + REDRAW_SECONDS;
    const int cells = sizeof full - 1;
    bar.width = fprintf(stderr, "\r[%-*.*s] %3d%% %5.0f s left", cells, (int)(done * cells), full,
                        (int)(done * 100), (now - bar.started) * (1 - done) / done);
}

void lk_progress_erase(void) {
    if (bar.width > 0)
        fprintf(stderr, "\r%*s\r", bar.width, "");
    bar.width = 0;
}
