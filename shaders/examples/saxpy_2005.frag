#version 110
#extension GL_ARB_texture_rectangle : require

uniform sampler2DRect x, y;
uniform float a;

void main() {
    gl_FragColor = a * texture2DRect(x, gl_TexCoord[0].st) + texture2DRect(y, gl_TexCoord[0].st);
}
