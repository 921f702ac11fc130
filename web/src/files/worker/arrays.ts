// The entries for one array of a .npy, .npz or safetensors file. The library asks for an option where an array is no
// plain tensor. A visitor cannot pass one, so every way to read the array becomes an entry.
import {
  type ArraySelection,
  type DType,
  type ReadOptions,
  type Tensor,
  TensorError,
  type TensorInfo,
} from 'tensorlane';
import { describe, type Entry } from './entry.js';

export interface ArrayInFile {
  isScattered?: boolean;
  info: (selection: ArraySelection) => TensorInfo | Promise<TensorInfo>;
  read: (options: ArraySelection & ReadOptions) => Promise<Tensor>;
  readValue?: (selection: ArraySelection, position: number) => Promise<Tensor>;
}

interface Reading {
  selection: ArraySelection;
  label: string;
  remark?: string;
  /** For a packed dtype, which cannot be sliced. */
  widened?: DType;
}

const guess = (dtype: DType, widened?: DType): Reading => ({
  selection: { dtype },
  label: `, if it is ${dtype}`,
  remark: `The file does not name the dtype, as happens with JAX and ml_dtypes. Here its bytes are read as ${dtype}.`,
  widened,
});

/** The readings that may answer a refusal. */
function readingsAfter({ message }: TensorError): Reading[] {
  if (message.includes("complex: 'pairs'")) {
    const remark = 'These are complex numbers. The last axis holds the real part, then the imaginary part.';
    return [{ selection: { complex: 'pairs' }, label: ', complex', remark }];
  }
  const time = /([Mm])8(?:\[(\w+)\])?' is a datetime/.exec(message);
  if (time) {
    const [label, since] = time[1] === 'M' ? ['dates', ' since 1970'] : ['durations', ''];
    const remark = `These are ${label}, as counts of the unit “${time[2] ?? 'generic'}”${since}. The lowest int64 stands for “not a time”.`;
    return [{ selection: { dtype: 'int64' }, label: `, ${label}`, remark }];
  }
  return [
    guess('bfloat16'),
    guess('float8e4m3fn'),
    guess('int4', 'int8'),
    guess('uint4', 'uint8'),
    guess('uint2', 'uint8'),
  ];
}

async function infoOrRefusal(
  array: ArrayInFile,
  selection: ArraySelection,
): Promise<TensorInfo | TensorError> {
  try {
    return await array.info(selection);
  } catch (error) {
    if (error instanceof TensorError) return error;
    throw error;
  }
}

function entryOf(array: ArrayInFile, name: string, info: TensorInfo, reading: Reading): Entry {
  const { selection, label, remark, widened } = reading;
  const stored = { dtype: widened ?? info.dtype, shape: info.shape as readonly number[] };
  return {
    name,
    description: describe({ ...stored, dtype: info.dtype }) + label,
    remark,
    stored: {
      ...stored,
      isScattered: array.isScattered,
      read: (options) => array.read({ ...selection, ...options }),
      readValue: array.readValue?.bind(array, selection),
    },
  };
}

/** A structured array gives an entry for each of its fields, with a name such as `points.position.x`. */
export async function* entriesOfArray(
  array: ArrayInFile,
  name: string,
  path: string[] = [],
): AsyncGenerator<Entry> {
  const field = path.length > 0 ? path : undefined;
  const fullName = [name, ...path].join('.');
  const plain = await infoOrRefusal(array, { field });
  if (!(plain instanceof TensorError)) {
    if (!plain.fields) yield entryOf(array, fullName, plain, { selection: { field }, label: '' });
    for (const inner of plain.fields ?? []) yield* entriesOfArray(array, name, [...path, inner]);
    return;
  }
  const entries: Entry[] = [];
  for (const reading of plain.code === 'dtype' ? readingsAfter(plain) : []) {
    const selection = { ...reading.selection, field };
    const info = await infoOrRefusal(array, selection);
    if (!(info instanceof TensorError))
      entries.push(entryOf(array, fullName, info, { ...reading, selection }));
  }
  yield* entries.length > 0 ? entries : [{ name: fullName, description: 'cannot be read', stored: plain }];
}
