"""Plays models' animations. Each frame's vertices are posed once, in their place on the GPU."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Texture, Work, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Bounding, Geometry, runs_of, starts_of
from skyvale.scene.armature import STEP, WEIGHT, Armature, Clip, Skin
from skyvale.scene.mesh import Mesh

_POSE = "render/meshes/pose.wgsl"
_BATCH, _BATCHES_A_ROW = count_of(_POSE, "BATCH"), count_of(_POSE, "BATCHES_A_ROW")
_MOST_JOINTS = 1 << 20  # Their matrices, at two times, fill the least buffer that WebGPU binds.


class _Play(NamedTuple):
    """A clip as it runs. All parts of a model share one."""

    armature: int  # Its id.
    clip: int
    speed: float
    start: float
    loop: bool


def play_of(mesh: Mesh) -> _Play | None:
    if mesh.skin is None or mesh.animation is None:
        return None
    armature, timing = mesh.skin.armature, (mesh.animation_speed, mesh.animation_start)
    return _Play(id(armature), armature.clip_index(mesh.animation), *timing, mesh.animation_loop)


class _Posing(Work[None]):
    scope: Scope
    steps: tuple[tuple[str, tuple[int, int]], ...]
    bounding: Bounding

    def record(self, commands: Commands) -> None:
        commands.step("mesh poses")
        for entry, threads in self.steps:
            commands.dispatch(self.scope.kernel(commands.gpu, entry), threads, self.scope)
        self.bounding.record(commands)


class Poses:
    """The bindings of pose.wgsl. Skins and clips stay uploaded while the same ones are in use."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self.are_playing = gpu, False
        self._skins: dict[tuple[int, int], tuple[Skin, Array | None]] = {}
        self._clips: dict[tuple[int, int], Armature] = {}

    def take(self, meshes: list[Mesh], geometry: Geometry) -> None:
        skins = {index: skin for index, mesh in enumerate(meshes) if (skin := mesh.playing)}
        self.are_playing, self._geometry = bool(skins), geometry
        self._posed: Any = None
        self._work: _Posing | None = None
        self._shifts: Texture | None = None
        if not skins:
            self._skins, self._clips, self._scope = {}, {}, Scope()
            return
        plays = {index: play for index in skins if (play := play_of(meshes[index]))}
        armatures = {plays[index]: skin.armature for index, skin in skins.items()}
        pairs = [(skin, meshes[index].second_uvs) for index, skin in skins.items()]
        keys = [(id(skin), id(uvs)) for skin, uvs in pairs]
        if (used := dict(zip(keys, pairs, strict=True))).keys() != self._skins.keys():
            self._take_skins(used)
        if (clips := {p[:2]: each for p, each in armatures.items()}).keys() != self._clips.keys():
            self._take_clips(clips)

        sizes = np.array([len(a.parents) + len(a.morph_weights) for a in armatures.values()])
        bone_counts = np.array([len(skin.bones) for skin in skins.values()])
        if max(sizes.sum(), bone_counts.sum()) > _MOST_JOINTS:
            raise SkyvaleError(f"the models that are animated may have {_MOST_JOINTS:,} joints")
        player, track = runs_of(sizes)
        first_tracks = np.array([self._first_tracks[play[:2]] for play in armatures])
        first_locals = dict(zip(armatures, starts_of(sizes).tolist(), strict=False))
        locals_at = np.array([first_locals[play] for play in plays.values()])
        first_vertex, first_bind, first_morph = np.array(
            [self._first_sources[key] for key in keys]
        ).T
        owner, bone = runs_of(bone_counts)
        joints = np.concatenate([skin.bones for skin in skins.values()])
        bones = [locals_at[owner], joints, first_bind[owner] + bone, 0 * bone]

        firsts, counts = (each[list(skins), 0] for each in (geometry.firsts, geometry.counts))
        owner, place = runs_of(-(-counts // _BATCH))
        batches, skipped = np.zeros(len(owner), struct_type(f"{_POSE}:Batch")), _BATCH * place
        weights_at = [len(skin.armature.parents) + skin.first_morph for skin in skins.values()]
        targets = [0 if skin.morphs is None else len(skin.morphs) for skin in skins.values()]
        batches["source"], batches["vertex"] = first_vertex[owner], firsts[owner]
        batches["first"], batches["count"] = skipped, counts[owner]
        batches["bone"], batches["morph"] = starts_of(bone_counts)[owner], first_morph[owner]
        batches["weight"] = (locals_at + weights_at)[owner]
        batches["targets"] = np.array(targets)[owner]

        self._speeds, self._starts, self._loops = np.array([play[2:] for play in armatures]).T
        self._seconds = np.array([a.clips[play.clip].seconds for play, a in armatures.items()])
        self._counts = len(player), len(bone), len(batches)
        gpu = self._gpu
        self._times = Buffer(gpu, 8 * len(armatures))
        self._clusters = Buffer(gpu, geometry.clusters_of(list(skins)))
        self._scope = (self._skin_scope | self._clip_scope) | Scope(
            clip_times=self._times,
            track_jobs=Buffer(gpu, np.array([player, first_tracks[player] + track], np.uint32).T),
            bone_jobs=Buffer(gpu, np.array(bones, np.uint32).T),
            batches=Buffer(gpu, batches),
            joints=Buffer(gpu, 2 * 64 * len(player)),
            bones=Buffer(gpu, 2 * 48 * len(bone)),
            posed_out=geometry.vertices,
        )

    def pose(self, world: World, shifts: Texture | None) -> None:
        """At the world's time. `shifts` takes each vertex's move since its earlier moment."""
        times = world.time, world.previous.time * world.options.time_scale
        if self._posed == (times, shifts):
            return
        self._posed = times, shifts
        played = (np.array(times)[:, None] - self._starts) * self._speeds
        looped = played % np.maximum(self._seconds, 1e-9)
        self._times.write(np.where(self._loops, looped, played).T.astype(np.float32))
        if self._work is None or shifts is not self._shifts:
            self._work, self._shifts = self._plan(shifts), shifts
        world.commands.run(self._work)

    def _plan(self, shifts: Texture | None) -> _Posing:
        geometry, (tracks, bones, batches) = self._geometry, self._counts
        counts = {"tracks": tracks, "bones": bones, "batches": batches}
        scope = self._scope | Scope(
            _POSE,
            HAS_TANGENTS=geometry.has_tangents,
            pose_layout=uniform_of(f"{_POSE}:PoseLayout", **counts, vertices=geometry.vertex_room),
        )
        if shifts:
            scope |= Scope("render/meshes/pose_flow.wgsl", shifts_out=shifts)
        moments, rows = 2 if shifts else 1, -(-batches // _BATCHES_A_ROW)
        steps = (
            ("sample_tracks", (tracks, moments)),
            ("place_bones", (bones, moments)),
            ("pose_vertices", (_BATCH * min(batches, _BATCHES_A_ROW), rows)),
        )
        return _Posing(scope, steps, geometry.bounding(self._clusters))

    def _take_skins(self, skins: dict[tuple[int, int], tuple[Skin, Array | None]]) -> None:
        sources = [_sources(*pair) for pair in skins.values()]
        binds = [skin.binds for skin, _ in skins.values()]
        morphs = [np.zeros(0) if s.morphs is None else s.morphs.ravel() for s, _ in skins.values()]
        firsts = [starts_of([*map(len, each)]).tolist() for each in (sources, binds, morphs)]
        self._skins = skins
        self._first_sources = dict(zip(skins, zip(*firsts, strict=True), strict=False))
        self._skin_scope = Scope(
            sources=Buffer(self._gpu, np.concatenate(sources, dtype=sources[0].dtype)),
            binds=Buffer(self._gpu, np.concatenate(binds)),
            morphs=Buffer(self._gpu, np.concatenate(morphs, dtype=np.float32)),
        )

    def _take_clips(self, clips: dict[tuple[int, int], Armature]) -> None:
        tracks, times, values = zip(
            *(_tracks(each, each.clips[index]) for (_, index), each in clips.items()), strict=True
        )
        firsts = (starts_of([*map(len, each)]) for each in (times, values))
        for own, first_time, first_value in zip(tracks, *firsts, strict=False):
            own[:, :3, :2] += first_time, first_value
        self._clips = clips
        self._first_tracks = dict(zip(clips, starts_of([*map(len, tracks)]), strict=False))
        self._clip_scope = Scope(
            tracks=Buffer(self._gpu, np.concatenate(tracks).astype(np.uint32)),
            key_times=Buffer(self._gpu, np.concatenate(times)),
            key_values=Buffer(self._gpu, np.concatenate(values)),
        )


def _sources(skin: Skin, second_uvs: Array | None) -> Array:
    sources = np.zeros(len(skin.vertices), struct_type(f"{_POSE}:Source"))
    sources["position"] = skin.vertices
    sources["normal"] = 0.0 if skin.normals is None else skin.normals
    sources["tangent"] = 0.0 if skin.tangents is None else skin.tangents
    sources["influences"][:, : skin.weights.shape[1]] = skin.influences
    sources["weights"][:, : skin.weights.shape[1]] = skin.weights
    sources["second_uv"] = 0.0 if second_uvs is None else second_uvs
    return sources


def _tracks(armature: Armature, clip: Clip) -> tuple[Array, Array, Array]:
    """A `Track` for each joint and then each morph weight, and the times and values of its keys.

    What the clip leaves alone has one key, with its value at rest.
    """
    joints, weights = len(armature.parents), armature.morph_weights
    rest = np.zeros((joints + len(weights), 3, 4), np.float32)
    rest[:joints], rest[joints:, 0, 0] = armature.rest, weights
    tracks = np.zeros((len(rest), 4, 4), np.int64)
    tracks[:, :3, 1] = len(clip.values) + np.arange(3 * len(rest)).reshape(-1, 3)
    tracks[:, :3, 2:] = 1, STEP
    tracks[:joints, 3, 0] = armature.parents + 1
    target, moved, kind, time, value, keys = clip.channels.T
    rows = np.column_stack([time, value, keys, kind])
    tracks[target + joints * (moved == WEIGHT), moved * (moved != WEIGHT)] = rows
    times = np.append(clip.times, np.float32(0.0))  # Never empty.
    return tracks, times, np.concatenate([clip.values, rest.reshape(-1, 4)])
