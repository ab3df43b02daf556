// a x + b y, four values to a fragment.

uniform sampler2D x, y;
uniform float a, b;

vec4 gather(ivec2 at) { return a * texel(x, at) + b * texel(y, at); }
