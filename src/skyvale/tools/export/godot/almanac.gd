# $notice
@tool
extends RefCounted
## Where the sun, the moon and the stars are, as skyvale's `set_time_of_day` has them.

const OBLIQUITY := deg_to_rad(23.44)
const EPOCH := 946684800  # The start of the year 2000, in Unix time.

## From world directions to the stars' axes: x to the March equinox, z to the north pole.
var star_axes: Basis
## Unit vectors towards each.
var sun: Vector3
var moon: Vector3
## As a share of the full moon's light. It comes up as the twilight ends.
var moonlight: float


func _init(hour: float, date: String, latitude: float, north: float) -> void:
	var days := (Time.get_unix_time_from_datetime_string(date) - EPOCH) / 86400.0
	days = floorf(days) + (hour - 12.0) / 24.0
	var among_stars := _on_ecliptic(
		280.460 + 0.9856474 * days + 1.915 * _sin(357.528 + 0.9856003 * days), 0.0
	)
	var sidereal := atan2(among_stars.y, among_stars.x) + deg_to_rad(15.0 * (hour - 12.0))
	var pole := _towards(latitude, north)
	var west := _towards(0.0, 270.0 + north)
	var meridian := _towards(90.0 - latitude, 180.0 + north)
	var to_world := Basis(
		cos(sidereal) * meridian + sin(sidereal) * west,
		sin(sidereal) * meridian - cos(sidereal) * west,
		pole
	)
	star_axes = to_world.transposed()
	sun = to_world * among_stars

	var longitude := 218.32 + 13.176396 * days + 6.29 * _sin(135.0 + 13.064993 * days)
	longitude += 0.66 * _sin(235.7 + 24.381498 * days) - 1.27 * _sin(259.3 - 11.316505 * days)
	moon = to_world * _on_ecliptic(longitude, 5.13 * _sin(93.3 + 13.229350 * days))
	var phase := rad_to_deg(moon.angle_to(-sun))
	var magnitudes := 0.026 * phase + 4e-9 * pow(phase, 4.0)  # Allen 1976.
	moonlight = pow(10.0, -0.4 * magnitudes) * smoothstep(0.1, 0.18, -sun.y)


static func _sin(degrees: float) -> float:
	return sin(deg_to_rad(degrees))


static func _towards(elevation: float, bearing: float) -> Vector3:
	var run := _sin(90.0 - elevation)
	return Vector3(run * _sin(bearing), _sin(elevation), -run * _sin(90.0 - bearing))


static func _on_ecliptic(longitude: float, latitude: float) -> Vector3:
	var run := _sin(90.0 - latitude)
	var point := Vector3(run * _sin(90.0 - longitude), run * _sin(longitude), _sin(latitude))
	return point.rotated(Vector3.RIGHT, OBLIQUITY)
