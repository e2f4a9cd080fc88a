"""The public names, which `skyvale` hands out. A line here makes a name public."""

from skyvale.core.errors import FileError, ShaderError, SkyvaleError, SkyvaleWarning
from skyvale.formats.gltf import load_model
from skyvale.formats.godot.loading import LoadedSky, load_shader, load_sky, load_texture
from skyvale.formats.godot.saving import save_material
from skyvale.formats.images.writing import save_image
from skyvale.formats.opening import load_scene
from skyvale.formats.placing import place
from skyvale.formats.robotics.calibrations import load_rig
from skyvale.formats.robotics.poses import load_poses, save_poses
from skyvale.formats.toml.writer import save_scene
from skyvale.render.baker import Baker
from skyvale.render.batches import ViewBatch
from skyvale.render.frame import Frame
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.seen import SeenObject
from skyvale.render.renderer import Renderer
from skyvale.render.scatter.collision import CollisionShapes
from skyvale.render.sensors.lidar import Hits, Scan
from skyvale.render.sky.bake import Prefiltered
from skyvale.scene.bed import Bed
from skyvale.scene.biome import Biome, Community, Member, PathNetwork, Undergrowth, Woodland
from skyvale.scene.biomes import biome
from skyvale.scene.calibration import Calibration
from skyvale.scene.camera import Camera, Lens, Sensor, Shutter, opencv_matrices
from skyvale.scene.color import Color
from skyvale.scene.environment import Adjustments, Environment, Fog, Glow
from skyvale.scene.flora import species
from skyvale.scene.footpath import Footpath
from skyvale.scene.georeference import Georeference
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.haze import Haze
from skyvale.scene.lake import Lake
from skyvale.scene.lidar import Lidar
from skyvale.scene.light import DirectionalLight, PointLight, SpotLight
from skyvale.scene.meadow import Herb, Meadow
from skyvale.scene.mesh import Material, Mesh, TextureMapping
from skyvale.scene.motion import CameraKey, CameraPath, Hours
from skyvale.scene.phenology import Climate, Phenology
from skyvale.scene.rig import Mount, Rig
from skyvale.scene.route import Route
from skyvale.scene.scene import Scene
from skyvale.scene.sea import Sea
from skyvale.scene.season import Season
from skyvale.scene.sky import Shader, ShaderMaterial, ShaderTexture, Sky
from skyvale.scene.species import Bark, Foliage, Growth, Species
from skyvale.scene.stones import Stones
from skyvale.scene.terrain import Terrain
from skyvale.scene.textures import Texture
from skyvale.scene.trajectory import Trajectory
from skyvale.scene.trees import Trees
from skyvale.scene.water import Water, water
from skyvale.scene.weather import Weather, weather
from skyvale.scene.wind import Wind
from skyvale.sky.almanac import direction_from_angles, set_clock, set_time_of_day, sun_direction
from skyvale.sky.physical_sky import physical_sky
from skyvale.sky.stock import stock_material
from skyvale.tools.dataset import Dataset, load_sample, save_dataset
from skyvale.tools.film import save_film
from skyvale.tools.recording import save_recording
from skyvale.tools.viewer import Viewer, view
from skyvale.world.animation import scene_at
from skyvale.world.landscape import landscape
from skyvale.world.lightning import lightning_strikes
from skyvale.world.roaming import roam
from skyvale.world.seasons import season_on, set_date
from skyvale.world.trajectories import place_poses, trajectory_of
from skyvale.world.valley import valley
from skyvale.world.weather import set_weather

__all__ = [
    "Adjustments",
    "Baker",
    "Bark",
    "Bed",
    "Biome",
    "Calibration",
    "Camera",
    "CameraKey",
    "CameraPath",
    "Climate",
    "CollisionShapes",
    "Color",
    "Community",
    "Dataset",
    "DirectionalLight",
    "Environment",
    "FileError",
    "Fog",
    "Foliage",
    "Footpath",
    "Frame",
    "Georeference",
    "Glow",
    "Grass",
    "Ground",
    "GroundLayer",
    "Growth",
    "Habitat",
    "Haze",
    "Herb",
    "Hits",
    "Hours",
    "Lake",
    "Lens",
    "Lidar",
    "LoadedSky",
    "Material",
    "Meadow",
    "Member",
    "Mesh",
    "Moment",
    "Mount",
    "PathNetwork",
    "Phenology",
    "PointLight",
    "Prefiltered",
    "Renderer",
    "Rig",
    "Route",
    "Scan",
    "Scene",
    "Sea",
    "Season",
    "SeenObject",
    "Sensor",
    "Shader",
    "ShaderError",
    "ShaderMaterial",
    "ShaderTexture",
    "Shutter",
    "Sky",
    "SkyvaleError",
    "SkyvaleWarning",
    "Species",
    "SpotLight",
    "Stones",
    "Terrain",
    "Texture",
    "TextureMapping",
    "Trajectory",
    "Trees",
    "Undergrowth",
    "ViewBatch",
    "Viewer",
    "Water",
    "Weather",
    "Wind",
    "Woodland",
    "biome",
    "direction_from_angles",
    "label_names",
    "landscape",
    "lightning_strikes",
    "load_model",
    "load_poses",
    "load_rig",
    "load_sample",
    "load_scene",
    "load_shader",
    "load_sky",
    "load_texture",
    "opencv_matrices",
    "physical_sky",
    "place",
    "place_poses",
    "roam",
    "save_dataset",
    "save_film",
    "save_image",
    "save_material",
    "save_poses",
    "save_recording",
    "save_scene",
    "scene_at",
    "season_on",
    "set_clock",
    "set_date",
    "set_time_of_day",
    "set_weather",
    "species",
    "stock_material",
    "sun_direction",
    "trajectory_of",
    "valley",
    "view",
    "water",
    "weather",
]
