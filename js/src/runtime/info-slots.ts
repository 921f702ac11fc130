// A C++ TensorInfo as it crosses the tape. Only C++ makes one; this side reads a few fields and hands it back.

/** The dtype's id, the rank, the offset, flags, the shape, the strides, and whatever else C++ keeps. */
export type LayoutSlots = readonly [
  dtype: number,
  rank: number,
  offset: number,
  flags: number,
  ...rest: number[],
];

/** A layout without storage, as an argument or a result of a call. */
export class Layout {
  readonly slots: LayoutSlots;

  constructor(slots: LayoutSlots) {
    this.slots = slots;
  }
}

export const shapeOf = (slots: LayoutSlots): number[] => slots.slice(4, 4 + slots[1]);
export const stridesOf = (slots: LayoutSlots): number[] => slots.slice(4 + slots[1], 4 + 2 * slots[1]);
