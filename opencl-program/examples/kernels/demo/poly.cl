#include <poly.h>

uint power_sum(uint x)
{
    uint sum = 1;
    for (int i = 0; i < DEGREE; i++)
        sum = sum * x + 1;
    return sum;
}
