// The entries for one record: the features of an Example, and also the lists of a SequenceExample.
import { concat, decodeSequenceExample, scope, stack, type Tensor, tensor, TensorError } from 'tensorlane';
import { describe, type Entry } from './entry.js';
import { previewOf } from './values.js';

interface Feature {
  name: string;
  values: Tensor;
  remark?: string;
  stepStarts?: number[];
}

function featuresOfList(name: string, steps: Tensor[]): Feature[] {
  // An empty step need not say which kind it is.
  const filled = steps.filter((step) => step.size > 0);
  if (filled.some((step) => step.dtype !== filled[0].dtype))
    return steps.map((values, step) => ({ name: `${name}[${step}]`, values }));
  const remark = 'This is a list of a SequenceExample. The first number of an index is the step.';
  if (filled.length === 0) return [{ name, remark, values: tensor([]).reshape([steps.length, 0]) }];
  if (steps.every((step) => step.size === steps[0].size)) return [{ name, remark, values: stack(steps) }];
  let end = 0;
  const stepStarts = steps.map(({ size }) => (end += size) - size);
  return [{ name, remark, stepStarts, values: concat(filled) }];
}

/** An Example reads as a SequenceExample without lists. A record of any other kind has no features. */
function featuresOf(record: Uint8Array): Feature[] {
  try {
    const { context, lists } = decodeSequenceExample(record);
    return [
      ...Object.entries(context).map(([name, values]) => ({ name, values })),
      ...Object.entries(lists).flatMap(([name, steps]) => featuresOfList(name, steps)),
    ];
  } catch (error) {
    if (error instanceof TensorError && error.code === 'format') return [];
    throw error;
  }
}

export const hasFeatures = (record: Uint8Array) => scope(() => featuresOf(record).length > 0);

function featuresOrBytes(record: Uint8Array): Feature[] {
  const features = featuresOf(record);
  const remark = 'This record has no features of a tf.train.Example, so these are its bytes.';
  return features.length > 0 ? features : [{ name: 'bytes', remark, values: tensor(record) }];
}

/** The entries hold the record and no tensor, so there is nothing to free. */
export const entriesOfRecord = (record: Uint8Array): Entry[] =>
  scope(() =>
    featuresOrBytes(record).map(({ name, remark, stepStarts, values }, index) => {
      const info = { dtype: values.dtype, shape: values.shape, stepStarts };
      const read = ({ start, stop }: { start?: number; stop?: number }) =>
        scope(() => featuresOrBytes(record)[index].values.slice(start, stop));
      return {
        name,
        remark,
        description: describe(info),
        preview: previewOf(values),
        stored: { ...info, read },
      };
    }),
  );
