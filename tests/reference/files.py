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


def spellings():
    """(descr, file, array) for each way to spell a dtype that a tensor holds, as np.load reads it."""
    names = [name for name in np.sctypeDict if np.dtype(name).isbuiltin != 2]
    codes = [*np.typecodes["All"], "c", "b1", "i2", "u8", "f4", "f04", "f+4", "f 4", "c8", "S3", "U2"]
    descrs = [*names, *(order + code for code in codes for order in ("", *"<>=|")), "()f4", "1i2", ("<i2", ()), ("f8", 1), ("S", 4)]
    cases = []
    for descr in descrs:
        dtype = np.dtype(descr).base
        if dtype.kind not in "biufcSU" or dtype.char in "gG" or dtype.itemsize == 0:
            continue
        values = np.array([0, 1, 77]).astype(dtype)
        header = repr({"descr": descr, "fortran_order": False, "shape": (3,)}).encode()
        file = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + values.tobytes()
        cases.append((repr(descr), file, _as_tensor(load(file))))
    return cases


def _as_tensor(array):
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], -1)
    return array.astype("U" if array.dtype.kind == "S" else array.dtype.newbyteorder("="))


def _random_dtype(random, depth=0):
    if depth > 0 and (depth == 3 or random.random() < 0.75):
        return np.dtype(random.choice(list("<>")) + random.choice(["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", "c8", "c16", "S3", "U2"]))
    names = random.permutation(["x", "é", "中 文", "it's", 'a"b\'c\\', "\n\x7f\u200b\U000e0001", "__proto__", "7"])
    shapes = [(), (), (), (3,), (1,), (0,)] + [(2, 2)] * (depth == 0)
    fields = [
        (("title " + name, name) if random.random() < 0.2 else name, _random_dtype(random, depth + 1), shapes[random.integers(len(shapes))])
        for name in map(str, names[: random.integers(1, 5)])
    ]
    return np.dtype(fields, align=bool(random.integers(2)))


def _leaves(array, path=()):
    if array.dtype.names is None:
        return [(list(path), array)]
    return [leaf for name in array.dtype.names for leaf in _leaves(array[name], (*path, name))]


def random_selections(seed):
    """A file of a plain or structured array, its fields, and (options, array) for rows of each of its leaves."""
    random = np.random.default_rng(seed)
    dtype = _random_dtype(random, seed % 2 * 3)
    shape = [random.integers(0, 9), *random.integers(1, 4, random.integers(3))]
    array = np.zeros(shape, dtype, order=random.choice(list("CF")))
    cases = []
    for path, leaf in _leaves(array):
        numbers = random.integers(0, 2 if leaf.dtype.kind == "b" else 100, leaf.shape)
        leaf[...] = numbers * (1 + 2j) if leaf.dtype.kind == "c" else numbers
        for start, stop in [(None, None), *random.choice([None, *range(-10, 11)], (2, 2))]:
            cases.append(({"field": path, "start": start, "stop": stop}, _as_tensor(leaf[start:stop])))
    return save(array), dtype.names, cases


def evaluated(expression):
    """The file of the array that an expression gives."""
    import ml_dtypes

    return save(eval(expression, {"np": np, "ml": ml_dtypes}))


def complex_safetensors():
    return save_safetensors([("z", np.array([[1 + 2j], [3 - 4j]], "c8"))], None)


def zip_summary(path):
    """The name and size of each member, after zipfile has verified all checksums."""
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        return [(member.filename, member.file_size) for member in archive.infolist()]
