shader_type sky;
#include "res://parts.gdshaderinc"

uniform sampler2D ramp : source_color, repeat_disable;
uniform sampler2D layers[4];
uniform sampler3D billows;
uniform vec3 tints[2] : source_color;
uniform mat3 turn;
uniform ivec2 cell;
uniform bvec2 shown;

void sky() {
	vec3 view = turn * EYEDIR;
	COLOR = banded(ramp, view.y) * tints[0] + tints[1] * texture(billows, view).r;
}
