// Draws what Godot's PanoramaSkyMaterial draws. The uniforms have its properties' names.
shader_type sky;

#ifdef NEAREST
uniform sampler2D panorama : source_color, filter_nearest, hint_default_black;
#else
uniform sampler2D panorama : source_color, filter_linear, hint_default_black;
#endif
uniform float energy_multiplier = 1.0;

void sky() {
	COLOR = energy_multiplier * texture(panorama, SKY_COORDS).rgb;
}
