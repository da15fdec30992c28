// A picture is WIDTH by HEIGHT pixels, row after row. The host defines both.
#pragma once

// The index of a pixel. Outside the picture, that of the nearest one inside.
static inline int pixel_at(int x, int y) {
    return clamp(y, 0, HEIGHT - 1) * WIDTH + clamp(x, 0, WIDTH - 1);
}
