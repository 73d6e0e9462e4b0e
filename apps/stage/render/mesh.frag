#version 450
// Writes only which triangle covers a pixel. surfaces.comp does the rest, since a data-centre GPU runs a draw on few of
// its cores.
layout(location = 0) flat in vec4 triangle;
layout(location = 0) out vec4 surface;

void main() { surface = triangle; }
