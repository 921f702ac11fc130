// The named parts of an Example or a SequenceExample, on their way to and from cpp/io/bindings/example.cpp.

import { TensorError } from '../runtime/errors.js';
import { callAs } from './call.js';
import { tagOf } from '../runtime/typed-arrays.js';
import type { Tensor } from '../runtime/handle.js';
import { type Bytes, bytesOf } from '../files/bytes.js';
import type { ExampleSpec, FeatureSpec } from './feature-values.js';
import { namedEntries, type Named } from './named.js';
import { quoted, refuseArgument } from '../files/refusals.js';
import { refuseOther } from './lookalike.js';

/** What messages call an entry, the argument that holds the entries, and their spec. */
export interface Wording {
  entry: string;
  values: string;
  spec: string;
}

const about = (op: string, { entry }: Wording, name: string): string => `${op}: ${entry} ${quoted(name)}`;

export function readSpec(op: string, wording: Wording, spec: ExampleSpec): Map<string, FeatureSpec> {
  const specs = new Map(namedEntries<FeatureSpec>(op, wording.spec, spec));
  for (const [name, entry] of specs) {
    if (tagOf(entry) === 'TensorInfo') specs.set(name, { dtype: entry.dtype, shape: entry.shape });
    else if (tagOf(entry) !== 'Object')
      refuseArgument(about(op, wording, name), 'the spec', '{ dtype, shape? }', entry);
  }
  return specs;
}

/** One part, ready to be encoded. The keys are those that messages use. */
export function entriesToEncode<Value>(
  op: string,
  wording: Wording,
  named: Named<Value, object>,
  spec: ExampleSpec | undefined,
  tensorsOf: (about: string, value: Value, spec: FeatureSpec | undefined) => Tensor[],
): object[] {
  const values = new Map(namedEntries<Value>(op, wording.values, named));
  const specs = readSpec(op, wording, spec ?? {});
  for (const name of specs.keys()) {
    if (!values.has(name))
      throw new TensorError(
        'invalid-argument',
        `${about(op, wording, name)}: it is in the spec, but has no value`,
      );
  }
  return Array.from(values, ([name, value]) => ({
    name,
    'the value': tensorsOf(about(op, wording, name), value, specs.get(name)),
    'the spec': specs.get(name),
  }));
}

/** The names and values of each part. A part without specs gives all its entries. */
export function decodeParts<Values extends unknown[]>(
  op: string,
  expected: string,
  bytes: Bytes,
  specs: (Map<string, FeatureSpec> | undefined)[],
): { [Part in keyof Values]: { names: string[]; values: Values[Part][] } } {
  const message = bytesOf(op, 'the example', bytes);
  const wanted = specs.map((part) => part && { names: [...part.keys()], 'the spec': [...part.values()] });
  const parts = callAs<{ names?: string[] }[] | string>(op, 'decodeExample', message, wanted);
  if (typeof parts === 'string') refuseOther(op, expected, message, parts);
  for (const [i, part] of parts.entries()) part.names ??= wanted[i]?.names;
  return parts as never;
}

/** Puts a part's entries on `record`. */
export function withEntries<T extends object>(
  record: T,
  { names, values }: { names: string[]; values: unknown[] },
): T {
  for (const [i, name] of names.entries()) {
    // Removed and defined, not assigned, so that 'dispose' and '__proto__' are names like any other.
    Reflect.deleteProperty(record, name);
    Object.defineProperty(record, name, {
      value: values[i],
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return record;
}
