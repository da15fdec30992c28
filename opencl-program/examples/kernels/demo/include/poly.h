#pragma once

/* 1 + x + x^2 + ... up to x^DEGREE, by Horner's rule. The host defines DEGREE. */
uint power_sum(uint x);
