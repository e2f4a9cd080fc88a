# $notice
@tool
class_name SkyvaleSky
extends WorldEnvironment
## Air, clouds, sun, moon and stars. It takes the place of a scene's WorldEnvironment and its sun.
##
## The rest of the sky's settings, such as the clouds' height, are the shader parameters of
## Environment > Sky > Sky Material.

const Almanac := preload("almanac.gd")
const Recipe := preload("recipe.gd")
const Tables := preload("tables.gd")

const SUN_DIAMETER := $sun_diameter  # Degrees.
const MOON_DIAMETER := $moon_diameter
const MOON_COLOR := Vector3$moon_color
const FULL_MOON := $full_moon  # As a share of the sun's energy.
const DUSK := $dusk  # The sine of the sun's elevation below which there is a moon.

@export_group("Time")
## Solar time, so the sun is highest at 12. Hours past 24 run into the next days.
@export_range(0.0, 24.0, 0.01, "or_greater", "or_less") var hour: float = $hour
## Year, month and day. It gives the sun's path and the moon's phase.
@export var date := "$date":
	set(value):
		if _is_date(value):
			date = value
		elif not Engine.is_editor_hint():  # There, it is set as it is typed.
			push_error("SkyvaleSky: write the date as 2025-12-31, not '%s'." % value)
## The minutes that a whole day takes in the running game. At 0 the hour stands still.
@export_range(0.0, 120.0, 0.1, "or_greater") var minutes_per_day := 0.0
## Degrees north of the equator.
@export_range(-90.0, 90.0, 0.1) var latitude: float = $latitude
## Degrees by which north is turned clockwise from -Z, seen from above.
@export_range(-180.0, 180.0, 0.1) var north := 0.0

@export_group("Weather")
## From 0, clear, to 1, overcast.
@export_range(0.0, 1.0, 0.01) var cloud_cover: float = $cloud_cover
## Metres a second, in the world's x and z.
@export var wind := Vector2($wind_speed, 0.0)
## The optical depth of dust and haze: 0.02 is crisp, and 0.3 milky.
@export_range(0.0, 1.0, 0.005) var aerosol_depth: float = $aerosol_depth
## How far a closed deck of cloud has come over the sky from upwind.
@export_range(0.0, 1.0, 0.01) var overcast := 0.0
## Millimetres an hour. It darkens the deck and hangs curtains under it, but draws no drops.
@export_range(0.0, 50.0, 0.1) var rain := 0.0

@export_group("Light")
@export_range(0.0, 16.0, 0.01) var sun_energy := 1.0
## Whether this node sets the environment's exposure. It is turned on if the node has to make one.
@export var sets_exposure := false
@export_range(0.0, 4.0, 0.01, "or_greater") var day_exposure := 1.0
## The stops by which the exposure rises as the sun goes down.
@export_range(0.0, 12.0, 0.1) var night_exposure := 7.0
## At High, clouds are drawn for every pixel. Otherwise they are drawn at half size.
@export_enum("Low", "Medium", "High") var quality := 1

## The metres that the wind has carried the clouds, in the world's x and z.
var wind_offset := Vector2.ZERO
## The lights that this node turns and tints. Their shadows are yours to set up.
var sun := DirectionalLight3D.new()
var moon := DirectionalLight3D.new()

var _tables := Tables.new()
var _material: ShaderMaterial
var _sent := {}


func _init() -> void:
	sun.light_angular_distance = SUN_DIAMETER
	for light: DirectionalLight3D in [sun, moon]:
		light.shadow_enabled = true
		add_child(light, false, INTERNAL_MODE_FRONT)
	add_child(_tables, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	if environment == null:
		environment = Environment.new()
		environment.tonemap_mode = Environment.TONE_MAPPER_ACES
		environment.tonemap_white = 3.0
		sets_exposure = true
	update()


func _process(delta: float) -> void:
	if not Engine.is_editor_hint():
		wind_offset += wind * delta
		if minutes_per_day > 0.0:
			hour += delta * 24.0 / (60.0 * minutes_per_day)
	update()


## Shows the present settings. It runs by itself in each frame, except while the game is paused.
func update() -> void:
	if environment == null or not is_inside_tree():
		return
	_adopt_material()
	var heavens := Almanac.new(hour, date, latitude, north)
	var has_moon := heavens.sun.y < DUSK
	var moon_energy := sun_energy * FULL_MOON * heavens.moonlight
	var values := _view().merged({
		"cloud_cover": cloud_cover,
		"aerosol_depth": aerosol_depth,
		"star_axes": heavens.star_axes,
		"skyvale_quality": quality,
		"skyvale_wind": wind,
		"skyvale_wind_offset": wind_offset,
		"skyvale_overcast": overcast,
		"skyvale_rain": rain,
		"skyvale_light0_enabled": true,
		"skyvale_light0_direction": heavens.sun,
		"skyvale_light0_color": Vector3.ONE,
		"skyvale_light0_energy": sun_energy,
		"skyvale_light0_size": deg_to_rad(SUN_DIAMETER),
		"skyvale_light1_enabled": has_moon,
		"skyvale_light1_direction": heavens.moon if has_moon else Vector3.ZERO,
		"skyvale_light1_color": MOON_COLOR,
		"skyvale_light1_energy": moon_energy,
		"skyvale_light1_size": deg_to_rad(MOON_DIAMETER),
	})
	for uniform: String in values:  # Any new value makes Godot draw the radiance map again.
		if not is_same(values[uniform], _sent.get(uniform)):
			RenderingServer.material_set_param(_material.get_rid(), uniform, values[uniform])
	_sent = values
	_tables.update(values, _material)
	_shine(sun, heavens.sun, Vector3.ONE * sun_energy)
	_shine(moon, heavens.moon, MOON_COLOR * moon_energy)
	var darkness := pow(smoothstep(-0.3, 0.3, -heavens.sun.y), 1.4)  # From the sun 17° up to 17° down.
	var exposure := day_exposure * pow(2.0, night_exposure * darkness)
	if sets_exposure and not is_equal_approx(exposure, environment.tonemap_exposure):
		environment.tonemap_exposure = exposure


## The environment keeps a material of our shader, with its settings. Any other sky is replaced.
func _adopt_material() -> void:
	var shown := (environment.sky.sky_material if environment.sky else null) as ShaderMaterial
	if shown != null and shown == _material:
		return
	var shader := _tables.shader_of(Recipe.SKY)
	if shown == null or shown.shader != shader:
		shown = ShaderMaterial.new()
		shown.shader = shader
		environment.sky = Sky.new()
		environment.sky.sky_material = shown
		environment.sky.process_mode = Sky.PROCESS_MODE_REALTIME
		environment.background_mode = Environment.BG_SKY
	_material = shown
	_sent = {}
	_tables.connect_to(_material, Recipe.SKY)


func _view() -> Dictionary:
	var viewport := get_viewport()
	if Engine.is_editor_hint():
		viewport = Engine.get_singleton("EditorInterface").get_editor_viewport_3d()
	var camera := viewport.get_camera_3d()
	if camera == null:
		return {}
	var size := Vector2(viewport.get("size")).max(Vector2.ONE) * viewport.scaling_3d_scale
	var pixels := size.y if camera.keep_aspect == Camera3D.KEEP_HEIGHT else size.x
	return {
		"skyvale_position": camera.global_position,
		"skyvale_pixel_angle": 2.0 * tan(deg_to_rad(0.5 * camera.fov)) / pixels,
	}


## `color` is linear. The world has no clouds' shadows, so the light dims as the sky closes.
func _shine(light: DirectionalLight3D, towards: Vector3, color: Vector3) -> void:
	var open := (1.0 - smoothstep(0.55, 1.0, cloud_cover)) * (1.0 - smoothstep(0.4, 0.7, overcast))
	var arriving := _tables.sunlight(towards.y) * Color(color.x, color.y, color.z) * open
	light.light_energy = maxf(arriving.r, maxf(arriving.g, arriving.b))
	light.visible = light.light_energy > 0.0
	light.basis = Basis.looking_at(-towards, Vector3.UP if absf(towards.y) < 0.999 else Vector3.BACK)
	if light.visible:
		light.light_color = Color(arriving / light.light_energy, 1.0).linear_to_srgb()


static func _is_date(text: String) -> bool:
	var parts := Array(text.split("-"))
	if parts.size() != 3 or not parts.all(func(part: String) -> bool: return part.is_valid_int()):
		return false
	var year := int(parts[0])
	var month := int(parts[1])
	var is_leap := year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
	var lengths := [31, 29 if is_leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
	return month >= 1 and month <= 12 and int(parts[2]) in range(1, lengths[month - 1] + 1)
