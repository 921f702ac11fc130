// Adds each group of methods to the runtime's handle: to its type, and to its prototype.

import type { DType } from '../../runtime/dtypes.js';
import { MessageMethods } from './message.js';
import { Tensor } from '../../runtime/handle.js';
import { ConversionMethods } from './conversions.js';
import { CopyMethods } from './copy.js';
import { ElementwiseMethods } from './elementwise.js';
import { InspectMethods } from './inspect.js';
import { QuantizeMethods } from './quantize.js';
import { MatmulMethods } from './matmul.js';
import { MathMethods } from './math.js';
import { ReadMethods } from './read.js';
import { RearrangeMethods } from './rearrange.js';
import { ReduceMethods } from './reduce.js';
import { ShiftMethods } from './shifts.js';
import { SortMethods } from './sort.js';
import { ViewMethods } from './views.js';

declare module '../../runtime/handle.js' {
  interface Tensor<D extends DType = DType>
    extends
      InspectMethods<D>,
      ReadMethods<D>,
      ConversionMethods<D>,
      ViewMethods<D>,
      RearrangeMethods<D>,
      ShiftMethods<D>,
      CopyMethods<D>,
      MessageMethods<D>,
      QuantizeMethods<D>,
      ElementwiseMethods<D>,
      MathMethods<D>,
      ReduceMethods<D>,
      MatmulMethods<D>,
      SortMethods<D> {}
}

const groups = [
  InspectMethods,
  ReadMethods,
  ConversionMethods,
  ViewMethods,
  RearrangeMethods,
  ShiftMethods,
  CopyMethods,
  QuantizeMethods,
  ElementwiseMethods,
  MathMethods,
  ReduceMethods,
  SortMethods,
  MatmulMethods,
  MessageMethods,
];

for (const { prototype } of groups) {
  const members: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(prototype);
  Reflect.deleteProperty(members, 'constructor');
  Object.defineProperties(Tensor.prototype, members);
}

export { Tensor };
