"""Writes and reads files with NumPy and safetensors."""

import io
import warnings
import zipfile

import numpy as np
import safetensors

warnings.filterwarnings("ignore", "Stored array in format|.*created on Python 2")


def _saved(save, *args, **options):
    file = io.BytesIO()
    save(file, *args, **options)
    return file.getvalue()


def _fixed_width(array):
    """The bridge's strings have a dtype that NumPy would pickle."""
    return np.array(array.tolist(), "U").reshape(array.shape) if array.dtype.kind == "T" else array


def npy_variants(array):
    """The array in each header version, byte order and element order."""
    array = _fixed_width(array)
    return [
        _saved(np.lib.format.write_array, array.astype(array.dtype.newbyteorder(end), order=order), version=(major, 0))
        for major in (1, 2, 3)
        for end in "<>"
        for order in "CF"
    ]


def save(array):
    return _saved(np.save, _fixed_width(array))


def save_bytes(values):
    return save(np.array(values, "S"))


def load(file):
    return np.load(io.BytesIO(file))


def load_list(file):
    array = load(file)
    return [array.dtype.str, array.tolist()]


def _foreign():
    return {
        "object": np.array([{"a": 1}, None], object),
        "structured": np.zeros(2, [("é中", "f4"), ("b", "i8")]),
        "complex": np.zeros(2, "c8"),
        "datetime": np.zeros(2, "M8[s]"),
        "void": np.zeros(2, "V2"),
    }


def foreign_npy():
    """Files of the dtypes that no tensor holds."""
    return {name: save(array) for name, array in _foreign().items()}


def savez(members, compress, with_foreign=False):
    arrays = {name: _fixed_width(array) for name, array in members} | (_foreign() if with_foreign else {})
    return _saved(np.savez_compressed if compress else np.savez, **arrays)


class _Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


def make_zip(members, options):
    """A zip of (name, bytes), in the forms that other writers choose."""
    file = _Pipe() if options.get("streamed") else io.BytesIO()
    usual_limit = zipfile.ZIP64_LIMIT
    zipfile.ZIP64_LIMIT = 0 if options.get("zip64") else usual_limit
    try:
        with zipfile.ZipFile(file, "w", getattr(zipfile, options.get("method", "ZIP_DEFLATED"))) as archive:
            archive.comment = options.get("comment", b"")
            for name, content in members:
                with archive.open(name, "w", force_zip64=options.get("zip64", False)) as member:
                    member.write(content)
    finally:
        zipfile.ZIP64_LIMIT = usual_limit
    return file.getvalue()


def loadz(file, names=None):
    """The number of members, and (name, array) for those named or all."""
    with np.load(io.BytesIO(file)) as archive:
        return len(archive.files), [(name, archive[name]) for name in names or archive.files]


def save_safetensors(members, metadata):
    import safetensors.numpy

    return safetensors.numpy.save(dict(members), metadata)


def load_safetensors(file):
    """(name, dtype, shape, bytes) for each tensor, by name."""
    return sorted((name, t["dtype"], t["shape"], t["data"]) for name, t in safetensors.deserialize(file))


def open_safetensors(path):
    with safetensors.safe_open(path, "numpy") as file:
        return file.metadata(), [(name, file.get_tensor(name)) for name in file.keys()]


def accepts_safetensors(files):
    def accepts(file):
        try:
            safetensors.deserialize(file)
        except safetensors.SafetensorError:
            return False
        return True

    return [accepts(file) for file in files]
