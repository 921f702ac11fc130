// Which cells leave the heap, and when. It cannot know which tensors were forgotten, so it goes by what a program
// has done. It moves no bytes itself, and so can be tested on traces.
//
// Time is the turnover: the bytes that outlived their youth and were never disposed. It stands still in a program
// that frees what it makes, and runs in one that forgets. A cell is in one of three queues:
// - held: made in a running scope, which will dispose of it. It stays.
// - young: the rest of what is new. Past the budget, the least recently used spill. Disposing a cell that had spilled
//   shows that the budget was too small by its size, and so does the collector's word that it was garbage. Each spill
//   takes half its size off again.
// - old: used again after a spill, or too large for the young. Each has a lease, and spills after so much turnover
//   without a use. So a working set stays without making room for garbage, and leaves when it is garbage itself.

/** What the policy knows of a cell. It writes all but the first two fields. */
export interface Cacheable {
  readonly byteLength: number;
  /** The latest call that used it. */
  readonly lastCall: number;
  queue: Queue<this> | undefined;
  older: this | undefined;
  newer: this | undefined;
  /** The turnover at its last use. */
  usedAt: number;
  /** Above 0 once it counts in the turnover. */
  lease: number;
  hasSpilled: boolean;
  /** Whether `takeRecent` has given it since it last joined a queue. */
  isSeen: boolean;
}

const leastBudget = 32 * 2 ** 20;
/** The heap never shrinks, so only this much of it waits for the collector. */
const mostForGarbage = 256 * 2 ** 20;

/** A small cell costs more than its bytes, on both sides. */
const weightOf = (cell: Cacheable): number => Math.max(cell.byteLength, 256);

export class Queue<Cell extends Cacheable> {
  oldest: Cell | undefined = undefined;
  newest: Cell | undefined = undefined;
  weight = 0;

  append(cell: Cell): void {
    cell.queue = this;
    cell.isSeen = false;
    cell.older = this.newest;
    if (this.newest) this.newest.newer = cell;
    else this.oldest = cell;
    this.newest = cell;
    this.weight += weightOf(cell);
  }

  remove(cell: Cell): void {
    if (cell.older) cell.older.newer = cell.newer;
    else this.oldest = cell.newer;
    if (cell.newer) cell.newer.older = cell.older;
    else this.newest = cell.older;
    cell.queue = cell.older = cell.newer = undefined;
    this.weight -= weightOf(cell);
  }
}

export class CachePolicy<Cell extends Cacheable> {
  /** Whether a scope is running. */
  isHolding = false;
  spills = 0;

  readonly #held = new Queue<Cell>();
  readonly #young = new Queue<Cell>();
  readonly #old = new Queue<Cell>();
  readonly #moveOffHeap: (cell: Cell) => boolean;
  readonly #heapLimit: () => number;
  #budget = leastBudget;
  #fixedBudget: number | undefined;
  #turnover = 0;
  #agedSinceSweep = 0;

  /** `moveOffHeap` gives false if there is no room elsewhere, and the cell then stays. */
  constructor(moveOffHeap: (cell: Cell) => boolean, heapLimit: () => number) {
    this.#moveOffHeap = moveOffHeap;
    this.#heapLimit = heapLimit;
  }

  /** From now on every cell is young, and nothing adapts. */
  fixBudget(bytes: number): void {
    this.#fixedBudget = bytes;
    for (const queue of [this.#old, this.#held]) while (queue.oldest) this.#requeue(queue.oldest);
  }

  /** The cell has come onto the heap: it is new, or back from a spill. */
  admit(cell: Cell, isHeld = this.isHolding): void {
    const weight = weightOf(cell);
    if (this.#fixedBudget !== undefined) {
      this.#young.append(cell);
    } else if (cell.lease > 0) {
      // Twice the wait that was too long, but never more than would refill the heap.
      const wait = Math.max(cell.lease, this.#turnover - cell.usedAt, leastBudget);
      cell.lease = Math.min(2 * wait, this.#heapLimit());
      this.#old.append(cell);
    } else if (isHeld) {
      this.#held.append(cell);
    } else if (2 * weight > this.#budget) {
      // A spill takes twice the cell's size for a while, so it waits until that much else has come.
      this.#age(weight);
      cell.lease = 2 * weight;
      this.#old.append(cell);
    } else {
      this.#young.append(cell);
    }
    cell.usedAt = this.#turnover;
  }

  use(cell: Cell): void {
    cell.usedAt = this.#turnover;
    const { queue } = cell;
    if (!queue || queue.newest === cell) return;
    queue.remove(cell);
    queue.append(cell);
  }

  /** The cell is pinned, or is about to change its size. */
  withdraw(cell: Cell): void {
    cell.queue?.remove(cell);
  }

  /** The cell's last handle was disposed, wherever its bytes are. */
  forget(cell: Cell): void {
    cell.queue?.remove(cell);
    if (cell.lease > 0) this.#turnover -= weightOf(cell);
    if (cell.hasSpilled) this.#budget = Math.min(this.#budget + weightOf(cell), this.#mostYoung());
  }

  /** The cell is known to be garbage. Nobody disposed of it, so `forget` will learn nothing from it. */
  disown(cell: Cell): Cell {
    [cell.lease, cell.hasSpilled] = [0, false];
    return cell;
  }

  /** The collector has taken the handles of a cell that had spilled. A little patience would have spared the copy. */
  noteNeedlessSpill(bytes: number): void {
    const most = Math.min(mostForGarbage, this.#heapLimit() / 4);
    this.#budget = Math.max(this.#budget, Math.min(this.#budget + 2 * bytes, most));
  }

  /** The cells that no scope holds, and that calls have used since this was last asked. */
  takeRecent(): Cell[] {
    const recent: Cell[] = [];
    for (const queue of [this.#young, this.#old]) {
      for (let cell = queue.newest; cell && !cell.isSeen; cell = cell.older) recent.push(cell);
    }
    for (const cell of recent) cell.isSeen = true;
    return recent;
  }

  /** Whether it holds this cell, or any. */
  holds(cell: Cell | undefined = this.#held.oldest): boolean {
    return cell?.queue === this.#held;
  }

  /** No scope will dispose of this held cell after all, or of any. */
  stopHolding(cell?: Cell): void {
    if (cell) this.#requeue(cell);
    else while (this.#held.oldest) this.#requeue(this.#held.oldest);
  }

  /** Spills what is due, sparing what call `latestCall` used. */
  trim(latestCall: number): void {
    const young = this.#young;
    while (young.oldest && young.weight > (this.#fixedBudget ?? Math.min(this.#budget, this.#mostYoung()))) {
      if (young.oldest.lastCall === latestCall && this.#fixedBudget !== 0) break;
      if (!this.#spill(young.oldest)) break;
    }
    // Leases do not end in order. Looking at all of them this seldom costs little for each byte.
    if (this.#agedSinceSweep <= this.#old.weight / 8) return;
    this.#agedSinceSweep = 0;
    this.#spillFrom(this.#old, latestCall, (cell) => this.#turnover - cell.usedAt > cell.lease);
  }

  /**
   * For a heap that is full: spills the first of the queues that has a cell which `currentCall` does not use. Returns
   * whether there was one.
   */
  makeRoom(currentCall?: number): boolean {
    return [this.#young, this.#held, this.#old].some((queue) =>
      this.#spillFrom(queue, currentCall, () => true),
    );
  }

  /** Returns whether any cell did. */
  spillAll(): boolean {
    const before = this.spills;
    while (this.makeRoom());
    return this.spills > before;
  }

  /** In a small heap this is less than the least budget. */
  #mostYoung(): number {
    return this.#heapLimit() * 0.75;
  }

  #requeue(cell: Cell): void {
    this.withdraw(cell);
    this.admit(cell, false);
  }

  #age(weight: number): void {
    this.#turnover += weight;
    this.#agedSinceSweep += weight;
  }

  #spill(cell: Cell): boolean {
    if (!this.#moveOffHeap(cell)) return false;
    const weight = weightOf(cell);
    this.withdraw(cell);
    if (cell.lease === 0) this.#age(weight);
    cell.lease = Math.max(weight, this.#turnover - cell.usedAt);
    cell.hasSpilled = true;
    this.#budget = Math.max(leastBudget, this.#budget - weight / 2);
    this.spills++;
    return true;
  }

  #spillFrom(queue: Queue<Cell>, sparedCall: number | undefined, isDue: (cell: Cell) => boolean): boolean {
    const before = this.spills;
    for (let cell = queue.oldest, next; cell; cell = next) {
      next = cell.newer;
      if (cell.lastCall !== sparedCall && isDue(cell) && !this.#spill(cell)) break;
    }
    return this.spills > before;
  }
}
