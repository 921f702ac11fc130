"""Writes and reads Examples and TFRecord files with TensorFlow, for `npm run test:tensorflow`."""

import tensorflow as tf

LISTS = {
    "string": ("bytes_list", tf.train.BytesList),
    "float32": ("float_list", tf.train.FloatList),
    "int64": ("int64_list", tf.train.Int64List),
}


def _feature(dtype, values):
    field, kind = LISTS[dtype]
    return tf.train.Feature(**{field: kind(value=values)})


def write(path, compression, rows):
    """Each row is a list of (name, dtype, values)."""
    with tf.io.TFRecordWriter(path, compression.upper()) as writer:
        for row in rows:
            features = tf.train.Features(feature={name: _feature(dtype, values) for name, dtype, values in row})
            writer.write(tf.train.Example(features=features).SerializeToString(deterministic=True))


def read(path, compression, dtypes):
    """The rows, through tf.data and the parser that training uses. `dtypes` is a list of (name, dtype)."""
    spec = {name: tf.io.VarLenFeature(tf.as_dtype(dtype)) for name, dtype in dtypes}
    dataset = tf.data.TFRecordDataset(path, compression.upper())
    examples = dataset.map(lambda record: tf.io.parse_single_example(record, spec))
    return [[(name, dtype, example[name].values.numpy().tolist()) for name, dtype in dtypes] for example in examples]


def sequence_example(context, lists):
    """Both are lists of (name, dtype, values). A list has values for each step."""
    example = tf.train.SequenceExample()
    for name, dtype, values in context:
        example.context.feature[name].CopyFrom(_feature(dtype, values))
    for name, dtype, steps in lists:
        example.feature_lists.feature_list[name].feature.extend(_feature(dtype, values) for values in steps)
    return example.SerializeToString(deterministic=True)


def parse_sequence(record, *parts):
    """The context and the lists, through the parser that training uses. Each part is a list of (name, dtype)."""
    specs = [{name: tf.io.RaggedFeature(tf.as_dtype(dtype)) for name, dtype in part} for part in parts]
    context, lists = tf.io.parse_single_sequence_example(record, *specs)
    return [
        [(name, dtype, context[name].numpy().tolist()) for name, dtype in parts[0]],
        [(name, dtype, lists[name].to_list()) for name, dtype in parts[1]],
    ]


def is_example(record):
    try:
        tf.io.parse_single_example(record, {"a": tf.io.VarLenFeature(tf.int64)})
    except tf.errors.InvalidArgumentError:
        return False
    return True
