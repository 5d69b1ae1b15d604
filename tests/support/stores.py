"""Writes Zarr stores with zarr-python."""

import zarr

KINDS = {"t": "time", "c": "channel", "z": "space", "y": "space", "x": "space"}


def write_image(group, data, axes="tczyx", scale=None, levels=1, units=None, more=None, **options):
    """An OME image in the group's version of Zarr, each level with every other row and column."""
    scale = scale or [1] * data.ndim
    datasets = []
    for level in range(levels):
        steps = [2**level if axis in "yx" else 1 for axis in axes]
        values = data[tuple(slice(None, None, step) for step in steps)]
        group.create_array(str(level), data=values, **options)
        sides = [side * step for side, step in zip(scale, steps, strict=True)]
        datasets.append(
            {"path": str(level), "coordinateTransformations": [{"type": "scale", "scale": sides}]}
        )
    named = [{"name": axis, "type": KINDS[axis]} for axis in axes]
    for axis in named:
        if units and axis["name"] in units:
            axis["unit"] = units[axis["name"]]
    describe(group, {"multiscales": [{"axes": named, "datasets": datasets}], **(more or {})})


def describe(group, ome):
    is_new = group.metadata.zarr_format == 3
    group.attrs.update({"ome": {"version": "0.5", **ome}} if is_new else ome)


def new_group(path, version=2):
    return zarr.open_group(path, mode="w", zarr_format=version)
