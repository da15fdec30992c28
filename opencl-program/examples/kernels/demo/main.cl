#include <poly.h>

kernel void evaluate(global const uint *input, global uint *output, uint scale)
{
    size_t i = get_global_id(0);
    output[i] = scale * power_sum(input[i]);
}
