// Each kernel writes where it is told to, which may be outside its buffer.

kernel void poke(global const float *in, global float *out, long at) {
    out[at + (long)get_global_id(0)] = in[0];
}

kernel void add(global float *out,
#ifdef SCALED
                float scale,
#endif
                long at) {
    out[at] += 1;
}
