# $notice
@tool
extends Node
## Draws the sky's tables, and draws each again when something that it reads has changed.

const Recipe := preload("recipe.gd")

var _viewports: Array[SubViewport] = []
var _materials: Array[ShaderMaterial] = []
var _values: Array[Dictionary] = []  # Of each table's uniforms.
var _sunlight: Image


func _init() -> void:
	for table: Dictionary in Recipe.TABLES:
		var viewport := SubViewport.new()
		viewport.size = Vector2i(table["size"][0], table["size"][1])
		viewport.disable_3d = true
		viewport.gui_disable_input = true
		viewport.use_hdr_2d = true
		viewport.transparent_bg = true
		viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
		var material := ShaderMaterial.new()
		material.shader = shader_of(table)
		connect_to(material, table)
		var canvas := ColorRect.new()
		canvas.size = viewport.size
		canvas.material = material
		viewport.add_child(canvas)
		if _viewports:  # Godot draws a viewport before the one that holds it.
			viewport.add_child(_viewports[-1])
		_viewports.append(viewport)
		_materials.append(material)
		_values.append({})
		for uniform: Dictionary in material.shader.get_shader_uniform_list():
			_values[-1][uniform["name"]] = null
	add_child(_viewports[-1])


func shader_of(entry: Dictionary) -> Shader:
	return load(get_script().resource_path.get_base_dir().path_join(entry["shader"]))


## Gives a material the tables that its entry in the recipe names. They are not saved with it.
func connect_to(material: ShaderMaterial, entry: Dictionary) -> void:
	for uniform: String in entry["tables"]:
		var texture := _viewports[entry["tables"][uniform]].get_texture()
		RenderingServer.material_set_param(material.get_rid(), uniform, texture.get_rid())
	for uniform: String in entry["switches"]:
		RenderingServer.material_set_param(material.get_rid(), uniform, entry["switches"][uniform])


## Passes each value on to the tables that have a uniform of its name. The sky has the others.
func update(values: Dictionary, sky: ShaderMaterial) -> void:
	var stale: Array[int] = []
	for index in _viewports.size():
		var changed: bool = Recipe.TABLES[index]["tables"].values().any(stale.has)
		for uniform: String in _values[index]:
			var value: Variant = values.get(uniform, sky.get_shader_parameter(uniform))
			if not is_same(value, _values[index][uniform]):
				_values[index][uniform] = value
				_materials[index].set_shader_parameter(uniform, value)
				changed = true
		if changed:
			stale.append(index)
			_viewports[index].render_target_update_mode = SubViewport.UPDATE_ONCE
	var has_news := RenderingServer.frame_post_draw.is_connected(_read_sunlight)
	if _viewports.size() - 1 in stale and not has_news:
		RenderingServer.frame_post_draw.connect(_read_sunlight, CONNECT_ONE_SHOT)


## The share of a light's colour that reaches the ground. `rise` is the sine of its elevation.
func sunlight(rise: float) -> Color:
	if _sunlight == null:  # The first frame has not been drawn yet.
		return Color.WHITE if rise > 0.0 else Color.BLACK
	var width := _sunlight.get_width()
	var texel := clampf((0.5 + 0.5 * signf(rise) * sqrt(absf(rise))) * width - 0.5, 0.0, width - 1.001)
	return _sunlight.get_pixel(int(texel), 0).lerp(_sunlight.get_pixel(int(texel) + 1, 0), texel - int(texel))


func _read_sunlight() -> void:
	_sunlight = _viewports[-1].get_texture().get_image()
